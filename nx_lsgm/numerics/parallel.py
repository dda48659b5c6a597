"""Independent tasks over joblib workers."""

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import joblib
from tqdm.auto import tqdm

T = TypeVar("T")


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
    results = joblib.Parallel(n_jobs=n_jobs or -1, prefer="threads", return_as="generator")(
        joblib.delayed(function)(task, *shared) for task in tasks
    )
    hidden = not sys.stderr.isatty() if progress is None else not progress
    return list(tqdm(results, label, len(tasks), leave=False, disable=hidden, delay=2))
