"""Draws from the model at given parameters, in chains that any number of workers can share."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..parallel import advance, run_tasks
from .chain import Chain, Statistics
from .mixing import correlation_time
from .pseudolikelihood import Pseudolikelihood
from .rows import Rows
from .system import System

_MOST_CHAINS = 16
_TILTING_SWEEPS, _SLIDING_SWEEPS = 8, 32
_STEPS_PER_ADVANCE = 1_000_000
_PILOT_SWEEPS, _PILOT_STEPS = 2048, 3e7  # the pilot run stops at either


def coupled_sites(rows: Rows) -> np.ndarray:
    """1 on the rows whose values add up to a network's total, and 0 on the others."""
    return rows.spread(rows.levels()[: rows.family.coupled].sum(axis=0))


class Sampler:
    """Its chains follow the total of the values, and then each term's centred statistic.

    These count from their values at ``start``. A ``fresh`` chain first forgets ``start``, by one
    sweep without dependence. ``rows`` saves finding the rows of ``start`` again.
    """

    def __init__(
        self,
        system: System,
        params: np.ndarray,
        start: Any,
        fixed: bool,
        fresh: bool = False,
        rows: Rows | None = None,
    ) -> None:
        self.system, self.start, self.fixed, self.fresh = system, start, fixed, fresh
        self.rows = rows = rows or system.rows(start)
        point, count = Pseudolikelihood(rows, params, derivatives=False), len(rows.centrings)
        centres = rows.observed - point.J[len(rows.X) :]
        self.baseline = rows.spread(point.baseline)
        base = self.baseline - point.eta @ centres
        total = coupled_sites(rows)
        loading = np.column_stack([point.eta, np.zeros(count), np.eye(count)])
        self.statistics = Statistics(np.vstack([base, total, -centres]), loading)
        self.total = float(rows.weighted(rows.y) @ total)
        # Swaps are proposed where ties are now uncertain, which κ need not show.
        self.variance = None
        if fixed and system.family.layers == 1:
            self.variance = point.moments.variance + 1e-300
            if rows.cell is not None:
                counts = np.bincount(rows.cell, rows.weight)
                self.variance = np.bincount(rows.cell, rows.weighted(self.variance)) / counts

    def chain(self, rng: np.random.Generator) -> Chain:
        if self.fresh:
            return self.from_independent(self.baseline, 1, self.statistics, rng)
        return self._chain(self.start, self.statistics, rng)

    def tilted(self, direction: np.ndarray, push: float, rng: np.random.Generator) -> Chain:
        """A chain from values pushed along ``direction``, whose total along it comes last."""
        tracked, loading, _ = self.statistics
        both = Statistics(np.vstack([tracked, direction]), np.pad(loading, [(0, 0), (0, 1)]))
        natural = self.baseline + push * direction
        return self.from_independent(natural, _TILTING_SWEEPS if self.fixed else 1, both, rng)

    def from_independent(self, natural: np.ndarray, sweeps: int, of: Statistics, rng: Any) -> Chain:
        """A chain from where some sweeps without dependence lead, at these natural parameters."""
        tracked, loading = of.tracked.copy(), of.loading.copy()
        tracked[0], loading[:, 0] = natural, 0
        first = self._chain(self.start, Statistics(tracked, loading), rng)
        first.run(1, sweeps if self.fixed else sweeps * self.system.forgetting)
        chain = self._chain(first.values(), of, rng)
        chain.ledger.state[:] = first.ledger.state
        return chain

    def _chain(self, start: Any, of: Statistics, rng: np.random.Generator) -> Chain:
        return self.system.chain(start, of, rng, fixed=self.fixed, variance=self.variance)


class Schedule(NamedTuple):
    burn_in: int
    thin: int
    settled: bool = True  # False if the pilot run was too short to measure the mixing
    restart: bool = False  # whether each draw has a chain of its own


def restarting(burn_in: int | None) -> Schedule:
    """For a model that slides from the start to one of two phases, so that draws show both."""
    return Schedule(_SLIDING_SWEEPS if burn_in is None else burn_in, 1, restart=True)


def schedule(sampler: Sampler, burn_in: int | None, thin: int | None, rng: Any) -> Schedule:
    """The sweeps that the user chose, and the others from the mixing of a pilot run."""
    if burn_in is not None and thin is not None:
        return Schedule(burn_in, thin)
    chain = sampler.chain(rng)
    most = np.clip(_PILOT_STEPS / max(chain.steps, 1), 48, _PILOT_SWEEPS)
    trace = chain.run(48)
    while True:
        lead = len(trace) // 3
        time = max(correlation_time(series) for series in trace[lead:, 1:].T)
        settled = len(trace) - lead >= 20 * time
        if settled or len(trace) >= most:
            break
        trace = np.vstack([trace, chain.run(len(trace))])
    return Schedule(
        max(lead, int(10 * time), 20) if burn_in is None else burn_in,
        int(np.ceil(1.5 * time)) if thin is None else thin,
        settled or len(trace) >= 10 * time,
    )


class Draws(NamedTuple):
    results: list[Any]
    trace: np.ndarray  # by draw: the change from the start in the sampler's statistics
    effective: float  # how many independent draws they are worth


def draw(
    sampler: Sampler,
    draws: int,
    plan: Schedule,
    rng: np.random.Generator,
    use: Callable[[Any], Any] | None = None,
    **workers: Any,
) -> Draws:
    """``use`` of each of ``draws`` configurations. The seed fixes them, whatever the workers."""
    # More chains share the work and sample more phases, but each needs its own burn-in.
    count = min(draws // 8, max(draws * plan.thin // (2 * plan.burn_in + 1), 2), _MOST_CHAINS)
    count = draws if plan.restart else max(count - count % 2, 1)
    lengths = list(map(len, np.array_split(range(draws), count)))
    tasks = list(zip(lengths, rng.spawn(count), strict=True))
    sweeps = [plan.burn_in + length * plan.thin for length in lengths]
    parts = run_tasks(_one_chain, tasks, sampler, plan, use, work=sweeps, **workers)
    traces = [trace for _, trace in parts]
    trace = np.vstack(traces)
    effective = draws / max(correlation_time(series) for series in trace.T)
    return Draws([result for results, _ in parts for result in results], trace, effective)


def _one_chain(
    task: tuple[int, Any], sampler: Sampler, plan: Schedule, use: Callable[[Any], Any] | None
) -> tuple[list[Any], np.ndarray]:
    count, rng = task
    chain = sampler.chain(rng)
    _sweep(chain, plan.burn_in)
    results, trace = [], np.empty((count, len(chain.ledger.state)))
    for row in trace:
        row[:] = _sweep(chain, plan.thin)
        results.append(chain.values() if use is None else use(chain.values()))
    return results, trace[:, 1:]


def _sweep(chain: Chain, sweeps: int) -> np.ndarray:
    """The statistics after that many sweeps, which move the progress bar as they go."""
    at_once = max(_STEPS_PER_ADVANCE // max(chain.steps, 1), 1)
    for done in range(0, sweeps, at_once):
        chain.run(1, count := min(at_once, sweeps - done))
        advance(count)
    return chain.ledger.state
