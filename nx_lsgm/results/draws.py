"""Draws from a model, with a warning if they cannot be trusted. Both `simulate`s end here."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..arrays.options import Seed, check_choice, check_count, check_jobs, check_sweeps, generator
from ..errors import ConvergenceWarning, DegeneracyWarning, warn
from ..numerics.parallel import one_blas_thread
from ..wording import amount, number

if TYPE_CHECKING:
    from ..model.models import Model

# A free chain has collapsed once its odds of a tie are off by this factor. Dependence may move
# them some way from κ, but a fitted model should match the data.
FAR_FROM_DATA, FAR_FROM_BASELINE = 2.0, 3.0
_CLOSER = 4  # draws for a mean by dyad: one dyad forgets far sooner than the network's totals


class Run(NamedTuple):
    draws: int
    burn_in: int | None
    thin: int | None
    fixed: bool
    rng: np.random.Generator
    workers: dict[str, Any]
    restart: bool = False  # from the start, for each draw
    averaged: bool = False  # whether only the mean of the draws is wanted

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
    """``use`` of each draw at the inner ``params``.

    A fit gives the β of its ``independent`` model, and its chains start from the data.
    """
    from ..numerics.lsgm.simulation import Sampler, draw, restarting, schedule
    from ..numerics.lsgm.stability import collapse

    with one_blas_thread():
        fresh = independent is None and not run.fixed
        sampler = Sampler(model.system, params, model.y, run.fixed, fresh)
        if run.restart:
            plan = restarting(run.burn_in)
        else:
            plan = schedule(sampler, run.burn_in, run.thin, run.rng)
        if run.averaged and run.thin is None:
            plan = plan._replace(thin=-(-plan.thin // _CLOSER))
        drawn = draw(sampler, run.draws, plan, run.rng, use, label="Simulating", **run.workers)
        beta = params[: len(model.system.to_beta)] if independent is None else independent
        factor = FAR_FROM_BASELINE if independent is None else FAR_FROM_DATA
        far = collapse(sampler.rows, beta, sampler.total + drawn.trace[:, 0], factor)
    if far is not None and not run.fixed:
        reference = "κ gives" if independent is None else "the data have"
        warn(
            f"The chain collapsed to networks with about {amount(far.reached, is_binary(model))}, "
            f"where {reference} {number(far.expected)}: the model is degenerate at these "
            f"parameters. Pass fixed_edges=True, or use a weaker η.",
            DegeneracyWarning,
        )
    elif not plan.settled:
        warn(
            f"The chain mixes too slowly to measure, so the draws may resemble its start and each "
            f"other. Pass a burn_in above {plan.burn_in:,} and a thin above {plan.thin:,}.",
            ConvergenceWarning,
        )
    return drawn.results


def is_binary(model: "Model") -> bool:
    """Whether each statistic of a dyad is a tie's presence, so that their total counts edges."""
    return model.system.family.name in ("bernoulli", "multinomial")
