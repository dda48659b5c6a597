"""Independent tasks over joblib workers."""

import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar
from uuid import uuid4

import joblib
from threadpoolctl import ThreadpoolController
from tqdm.auto import tqdm

T = TypeVar("T")

_abandoned: set[str] = set()
_current = threading.local()


def run_tasks(
    function: Callable[..., T],
    tasks: Sequence[Any],
    *shared: Any,
    n_jobs: int | None = None,
    progress: bool | None = False,
    label: str = "",
) -> list[T]:
    """``[function(task, *shared) for task in tasks]``, on threads or on the configured backend.

    Give each task its own random stream, and split the work without regard to ``n_jobs``: then a
    seed gives the same result for any number of workers. ``progress=None`` shows a bar on a
    terminal once the run proves long.
    """
    run = uuid4().hex
    hidden = not sys.stderr.isatty() if progress is None else not progress
    try:
        if n_jobs == 1 or len(tasks) < 2:
            results: Any = (function(task, *shared) for task in tasks)
        else:
            results = joblib.Parallel(n_jobs or -1, prefer="threads", return_as="generator")(
                joblib.delayed(_run)(run, function, task, *shared) for task in tasks
            )
        if hidden:
            return list(results)
        return list(tqdm(results, label, len(tasks), leave=False, delay=2))
    except BaseException:
        _abandoned.add(run)
        raise


def _run(run: str, function: Callable[..., T], *arguments: Any) -> T:
    _current.run = run
    return function(*arguments)


def checkpoint() -> None:
    """Stop a task whose caller has given up. Ctrl-C itself reaches only the main thread."""
    if getattr(_current, "run", None) in _abandoned:
        del _current.run
        raise InterruptedError


def one_blas_thread() -> AbstractContextManager[Any]:
    """Small products run ten times slower when BLAS threads compete with the workers."""
    return _controller().limit(limits=1, user_api="blas")


_controller = cache(ThreadpoolController)
