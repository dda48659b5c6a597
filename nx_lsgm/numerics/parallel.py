"""Independent tasks over joblib workers: threads, unless `joblib.parallel_config` sets others."""

import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, TypeVar
from uuid import uuid4

import joblib
from joblib.parallel import get_active_backend
from threadpoolctl import ThreadpoolController
from tqdm import TqdmWarning

with warnings.catch_warnings(action="ignore", category=TqdmWarning):  # a text bar will do
    from tqdm.auto import tqdm

T = TypeVar("T")

_BAR = "{l_bar}{bar}| {elapsed}, {remaining} to go"
_abandoned: set[str] = set()
_bars: dict[str, tqdm] = {}
_current = threading.local()


def run_tasks(
    function: Callable[..., T],
    tasks: Sequence[Any],
    *shared: Any,
    n_jobs: int | None = None,
    progress: bool | None = False,
    label: str = "",
    work: Sequence[int] | None = None,
) -> list[T]:
    """``[function(task, *shared) for task in tasks]``, on threads or on the configured backend.

    Give each task its own random stream, and split the work without regard to ``n_jobs``: then a
    seed gives the same result for any number of workers. ``progress=None`` shows a bar on a
    terminal or in a notebook, once the run proves long. ``work`` is each task's part of the bar
    (see `advance`).
    """
    job = _Job(function, shared)
    if getattr(_current, "run", None):  # inside a task, the workers are already busy
        return list(map(job, tasks))
    run, work = uuid4().hex, work or [1] * len(tasks)
    if (sys.stderr.isatty() or "ipykernel" in sys.modules) if progress is None else progress:
        delay = 2 if progress is None else 0
        _bars[run] = tqdm(desc=label, total=sum(work), leave=False, delay=delay, bar_format=_BAR)
    calls, results = [partial(_run, run, task) for task in tasks], []
    try:
        with one_blas_thread():
            for (result, shown), size in zip(_spread(calls, job, n_jobs), work, strict=True):
                results.append(result)
                _show(run, size - shown)
        return results
    except BaseException:
        _abandoned.add(run)
        raise
    finally:
        if run in _bars:
            _bars.pop(run).close()


def _spread(calls: Sequence[Callable[..., T]], job: "_Job", n_jobs: int | None) -> Iterator[T]:
    backend, configured = get_active_backend()
    n_jobs = n_jobs or configured or -1
    if n_jobs == 1 or len(calls) < 2 or (_is_dask(backend) and backend.effective_n_jobs(-1) == 1):
        return (call(job) for call in calls)
    held = _on_cluster(backend.client, job) if _is_dask(backend) else job
    workers = joblib.Parallel(n_jobs, prefer="threads", return_as="generator")
    return workers(joblib.delayed(call)(held) for call in calls)


def _is_dask(backend: Any) -> bool:
    return hasattr(backend, "client")


class _Job:
    """What all the tasks of a run share."""

    def __init__(self, function: Callable[..., Any], shared: tuple) -> None:
        self.function, self.shared = function, shared

    def __call__(self, task: Any) -> Any:
        return self.function(task, *self.shared)

    def itself(self) -> "_Job":
        return self


def _on_cluster(client: Any, job: _Job) -> Any:
    """Send ``job`` once, as a task's result: unlike scattered data, that outlives a worker."""
    import dask

    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}):
        return client.submit(job.itself, pure=False)


def _run(run: str, task: Any, job: _Job) -> tuple[Any, int]:
    """The result, and how much of the task's work the bar has shown."""
    _current.run, _current.shown = run, 0
    try:
        with one_blas_thread():
            return job(task), _current.shown
    finally:
        _current.run = None


def advance(work: int) -> None:
    """Move the bar from inside a task. One in another process moves it only when it ends."""
    if (run := getattr(_current, "run", "")) in _bars:
        _current.shown += work
        _show(run, work)


def _show(run: str, work: int) -> None:
    if (bar := _bars.get(run)) is not None:
        with bar.get_lock():
            bar.update(work)


def checkpoint() -> None:
    """Stop a task whose caller has given up. Ctrl-C itself reaches only the main thread."""
    if getattr(_current, "run", None) in _abandoned:
        raise InterruptedError


_blas_lock = threading.Lock()
_blas_limits: list[Any] = []  # one for each user; the first knows the process's own setting
_controller = cache(ThreadpoolController)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Small products run ten times slower when BLAS threads compete with the workers.

    The limit is the whole process's, so it is lifted when the last thread leaves.
    """
    with _blas_lock:
        _blas_limits.append(
            None if _blas_limits else _controller().limit(limits=1, user_api="blas")
        )
    try:
        yield
    finally:
        with _blas_lock:
            if limit := _blas_limits.pop():
                limit.restore_original_limits()
