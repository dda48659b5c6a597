"""Draws from a model, with a warning if they cannot be trusted. Both `simulate`s end here."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..arrays.options import Seed, check_choice, check_count, check_jobs, check_sweeps, generator
from ..numerics.parallel import one_blas_thread

if TYPE_CHECKING:
    from ..model.specification import Model


class Run(NamedTuple):
    draws: int
    burn_in: int | None
    thin: int | None
    fixed: bool
    rng: np.random.Generator
    workers: dict[str, Any]

    @classmethod
    def checked(
        cls, draws: Any, burn_in: Any, thin: Any, fixed: Any, seed: Seed, n_jobs: Any, progress: Any
    ) -> "Run":
        check_choice("fixed_edges", fixed, (True, False))
        workers = {"n_jobs": check_jobs(n_jobs), "progress": progress}
        count, sweeps = check_count("draws", draws, 1), check_sweeps(burn_in, thin)
        return cls(count, *sweeps, bool(fixed), generator(seed), workers)


def networks(
    model: "Model", params: np.ndarray, run: Run, independent: np.ndarray | None = None
) -> list[Any]:
    """Draws in the form of the input."""
    return sample(model, params, run, model.network, independent)


def sample(
    model: "Model",
    params: np.ndarray,
    run: Run,
    use: Callable[[Any], Any],
    independent: np.ndarray | None = None,
) -> list[Any]:
    """``use`` of each draw at the inner ``params``."""
    from ..numerics.lsgm.simulation import Sampler, draw, schedule

    with one_blas_thread():
        fresh = independent is None and not run.fixed
        sampler = Sampler(model.system, params, model.y, run.fixed, fresh)
        plan = schedule(sampler, run.burn_in, run.thin, run.rng)
        drawn = draw(sampler, run.draws, plan, run.rng, use, label="Simulating", **run.workers)
    return drawn.results
