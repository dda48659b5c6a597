"""Short chains that show whether a model collapses, or has several phases."""

from typing import Any, NamedTuple

import numpy as np

from .chain import Chain
from .rows import Rows
from .simulation import Sampler, coupled_sites

_STEPS = 3e5  # for one chain
_FEWEST_SWEEPS, _MOST_SWEEPS = 32, 160
_SWEEPS_AT_ONCE = 4
_PUSH = 4.0  # of a typical natural parameter, to disperse the starts
_COLLAPSED_SHARE = 0.25


def is_quick(steps: int) -> bool:
    """Whether a chain with that many steps in a sweep can be judged within the budget."""
    return steps * _FEWEST_SWEEPS <= 4 * _STEPS


def _sweeps(chain: Chain) -> int:
    return int(np.clip(_STEPS / max(chain.steps, 1), _FEWEST_SWEEPS, _MOST_SWEEPS))


def free_totals(sampler: Sampler, rng: Any) -> np.ndarray:
    """The totals of the values in the second half of a short run."""
    chain = sampler.chain(rng)
    half = min(_sweeps(chain) // 2, _FEWEST_SWEEPS)
    chain.run(1, half)
    return sampler.total + chain.run(half)[:, 1]


class Collapse(NamedTuple):
    expected: float  # the total under independence
    reached: float  # the median total of the draws that are far from it


def collapse(rows: Rows, beta: np.ndarray, totals: np.ndarray, factor: float) -> Collapse | None:
    """Whether many ``totals`` lie far from those of independent ties at ``beta``.

    Far is past what ``factor`` times the odds would give, and past chance.
    """
    if rows.family.region is not None:
        return None  # inside its region, a Gaussian field has the mean κ
    level, scale = coupled_sites(rows), rows.family.scale
    shift = np.sqrt(scale) * rows.levels()[: rows.family.coupled].sum(axis=0)

    def total(steps: float) -> float:
        mean = rows.family.moments(beta @ rows.X + steps * shift).mean
        return float(rows.weighted(rows.spread(mean)) @ level)

    expected = total(0)
    chance = 4 * np.sqrt(np.sqrt(scale) * max(total(1e-3) - expected, 0) / 1e-3)
    lowest = min(total(-np.log(factor)), expected - chance)
    highest = max(total(np.log(factor)), expected + chance + 2 * np.sqrt(scale))
    fuller, emptier = totals[~(totals <= highest)], totals[totals < lowest]
    if len(fuller) + len(emptier) < _COLLAPSED_SHARE * len(totals):
        return None
    return Collapse(expected, float(np.median(max(fuller, emptier, key=len))))


class Phases(NamedTuple):
    """Two configurations that chains from opposite starts did not leave."""

    configurations: tuple[Any, Any]
    observed: int  # which of them the observed network is nearer


def phases(sampler: Sampler, direction: np.ndarray, rng: Any) -> Phases | None:
    """Start two chains at opposite ends of ``direction``, and see whether they ever meet."""
    push = _PUSH * np.sqrt(sampler.system.family.scale)
    chains = [sampler.tilted(direction, side * push, rng) for side in (-1, 1)]
    sweeps, trace = _sweeps(chains[0]), np.empty((2, 0))
    while trace.shape[1] < sweeps:
        more = [chain.run(_SWEEPS_AT_ONCE)[:, -1] for chain in chains]
        trace = np.hstack([trace, more])
        if not trace[0].max() < trace[1].min():
            return None
    _, earlier, _, last = (part[1].mean() - part[0].mean() for part in np.array_split(trace, 4, 1))
    settled = trace[:, trace.shape[1] // 2 :]
    if last < 0.75 * earlier or last < 6 * np.sqrt(settled.var(axis=1).mean()):
        return None  # they are slow, but on their way to meet
    low, high = (chain.values() for chain in chains)
    return Phases((low, high), int(np.abs(settled.mean(axis=1)).argmin()))
