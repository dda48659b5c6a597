"""The paper's parametric bootstrap: refit the model to its own draws."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .chain import CollapseError
from .pseudolikelihood import Pseudolikelihood, climb
from .simulation import Draws, Sampler, Schedule, draw, schedule
from .system import System


class Bootstrap(NamedTuple):
    estimates: np.ndarray  # by draw; NaN where no maximum was found
    draws: Draws
    plan: Schedule
    stopped_at: int | None = None  # the ties at which a collapsing chain ended the bootstrap


def bootstrap(
    system: System,
    y: Any,
    params: np.ndarray,
    draws: int,
    burn_in: int | None,
    thin: int | None,
    rng: np.random.Generator,
    **workers: Any,
) -> Bootstrap:
    sampler = Sampler(system.watched(y), params, y, fixed=False)
    start = Pseudolikelihood(sampler.rows, params)
    for centring in sampler.rows.centrings:  # every refit's first step
        centring.remember(start.kappa.mean, start.along)
    refit, plan = partial(_refit, system, params), Schedule(0, 0)
    try:
        plan = schedule(sampler, burn_in, thin, rng)
        drawn = draw(sampler, draws, plan, rng, refit, label="Bootstrap", **workers)
    except CollapseError as collapse:
        failed = np.full((draws, len(params)), np.nan)
        return Bootstrap(failed, Draws([], np.empty((0, 1)), 0.0), plan, collapse.ties)
    return Bootstrap(np.array(drawn.results), drawn, plan)


def _refit(system: System, params: np.ndarray, y: Any) -> np.ndarray:
    """From the estimate, so that the spread is that of one maximum and not of several."""
    summit = climb(system.rows(y), params, tolerance=1e-3)
    return summit.params if summit.converged else np.full(len(params), np.nan)
