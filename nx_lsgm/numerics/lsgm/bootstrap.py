"""The paper's parametric bootstrap: refit the model to its own draws."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .pseudolikelihood import climb
from .simulation import Draws, Sampler, Schedule, draw, schedule
from .system import System


class Bootstrap(NamedTuple):
    estimates: np.ndarray  # by draw; NaN where no maximum was found
    draws: Draws
    plan: Schedule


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
    sampler = Sampler(system, params, y, fixed=False)
    plan = schedule(sampler, burn_in, thin, rng)
    refit = partial(_refit, system, params)
    drawn = draw(sampler, draws, plan, rng, refit, label="Bootstrap", **workers)
    return Bootstrap(np.array(drawn.results), drawn, plan)


def _refit(system: System, params: np.ndarray, y: Any) -> np.ndarray:
    """From the estimate, so that the spread is that of one maximum and not of several."""
    summit = climb(system.rows(y), params, tolerance=1e-3)
    return summit.params if summit.converged else np.full(len(params), np.nan)
