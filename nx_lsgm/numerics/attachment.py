"""The attachment kernel A(k) = (k + offset)^θ, fitted to the ties that nodes gain step by step.

Given the total gained in a step, a node's expected share is proportional to A at its degree. Two
things would bias the plain multinomial fit, and both are allowed for. Degrees rise during a step,
so A is read halfway along each degree's expected rise. And a node can gain ties with older nodes
only where it has none yet, which holds back the hubs of a dense graph.
"""

from typing import NamedTuple

import numpy as np

from ..errors import UndefinedError

EXPONENT_LIMIT = 8.0


class Step(NamedTuple):
    """The nodes that could gain ties between two moments."""

    nodes: np.ndarray
    degree: np.ndarray  # at the start
    gained: np.ndarray
    kept: float  # the net rise in degree for each tie gained; under 1 where ties also end
    internal: float  # the share of gains that join two of these nodes
    ceiling: int  # the degree of a node that is tied to all earlier nodes


class KernelFit(NamedTuple):
    exponent: float
    se: float
    nodes: int
    degree: np.ndarray
    at_risk: np.ndarray
    gained: np.ndarray
    expected: np.ndarray


class UnboundedExponent(UndefinedError):
    """New ties go to the very lowest, or the very highest, degrees alone."""

    def __init__(self, message: str, rising: bool = False, events: int = 0) -> None:
        super().__init__(message)
        self.rising, self.events = rising, events


def fit_kernel(steps: list[Step], offset: float) -> KernelFit:
    from scipy.optimize import brentq

    steps = [step if offset else _without_zeros(step) for step in steps]
    steps = [step for step in steps if step.gained.any()]
    if not steps:
        raise UndefinedError(
            "No node that had a tie gained another later, so there is no attachment to measure."
        )
    cells = _Cells(steps, offset)
    if np.bincount(cells.step, cells.room > 0).max() < 2:
        raise UndefinedError(
            "Too few distinct degrees: whenever ties formed, the nodes that could gain one all "
            "had the same degree."
        )
    for limit, side in (-EXPONENT_LIMIT, "lowest"), (EXPONENT_LIMIT, "highest"):
        if cells.score(limit) * limit > -1e-9:
            raise UnboundedExponent(
                f"New ties go almost only to the nodes of {side} degree, so the exponent is "
                f"beyond {limit:g}.",
                rising=limit > 0,
                events=int(cells.gained.sum()),
            )
    exponent = brentq(cells.score, -EXPONENT_LIMIT, EXPONENT_LIMIT, xtol=1e-8)
    expected = cells.expected(exponent)
    se, nodes = _standard_error(steps, cells, exponent, expected)
    degree, place = np.unique(cells.degree, return_inverse=True)
    sums = (np.bincount(place, column) for column in (cells.size, cells.gained, expected))
    return KernelFit(exponent, se, nodes, degree, *sums)


def _without_zeros(step: Step) -> Step:
    keep = step.degree > 0
    return step._replace(nodes=step.nodes[keep], degree=step.degree[keep], gained=step.gained[keep])


class _Cells:
    """The nodes of each step, grouped by degree."""

    def __init__(self, steps: list[Step], offset: float) -> None:
        parts = []
        for number, step in enumerate(steps):
            size = np.bincount(step.degree)
            degree = np.flatnonzero(size)
            size, gained = size[degree], np.bincount(step.degree, step.gained)[degree]
            free = np.maximum(step.ceiling - degree, gained / size)
            room = 1 - step.internal + step.internal * free / np.average(free, weights=size)
            parts.append((np.full(len(degree), number), degree, size, gained, room))
        self.step, self.degree, self.size, self.gained, self.room = map(
            np.concatenate, zip(*parts, strict=True)
        )
        self.base = self.degree + float(offset)
        self.kept = np.array([step.kept for step in steps])[self.step]
        self.total = self.step_sum(self.gained)

    def step_sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.step, values)[self.step]

    def expected(self, exponent: float) -> np.ndarray:
        """The ties that each cell should gain. The rise and the rate depend on each other."""
        rise = np.zeros(len(self.base))
        for _ in range(25):
            weight = self.size * self.room * (self.base + rise / 2) ** exponent
            expected = self.total * weight / self.step_sum(weight)
            rise = (rise + self.kept * expected / self.size) / 2
        return expected

    def score(self, exponent: float) -> float:
        return float((self.gained - self.expected(exponent)) @ np.log(self.base))


def _standard_error(
    steps: list[Step], cells: _Cells, exponent: float, expected: np.ndarray
) -> tuple[float, int]:
    """The larger of the multinomial error and one clustered by node, and the number of nodes."""
    logs = np.log(cells.base)
    centred = logs - cells.step_sum(expected * logs) / cells.total
    n = max(step.nodes[-1] for step in steps) + 1
    scores, seen = np.zeros(n), np.zeros(n, bool)
    bounds = np.searchsorted(cells.step, np.arange(len(steps) + 1))
    each = expected / cells.size
    for step, start, stop in zip(steps, bounds, bounds[1:], strict=False):
        cell_of = np.zeros(cells.degree[stop - 1] + 1, int)
        cell_of[cells.degree[start:stop]] = np.arange(start, stop)
        cell = cell_of[step.degree]
        scores[step.nodes] += (step.gained - each[cell]) * centred[cell]
        seen[step.nodes] = True
    slope = (cells.score(exponent - 1e-4) - cells.score(exponent + 1e-4)) / 2e-4
    variance = max(scores @ scores, expected @ centred**2)
    return float(np.sqrt(variance) / abs(slope)), int(seen.sum())


def tail_spread(values: np.ndarray, counts: np.ndarray) -> tuple[int, float, float]:
    """The median degree; the variance above it over a geometric law's; and that ratio's z-score.

    Uniform attachment gives a geometric tail, and so a ratio of 1. Preferential attachment gives
    a larger one, and random graphs and lattices a smaller one.
    """
    start = np.searchsorted(np.cumsum(counts), counts.sum() / 2)
    excess, weights = values[start:] - values[start], counts[start:]
    mean = np.average(excess, weights=weights)
    if mean == 0:
        return int(values[start]), 0.0, -np.inf
    ratio = np.average((excess - mean) ** 2, weights=weights) / (mean * (mean + 1))
    return int(values[start]), float(ratio), float((ratio - 1) * np.sqrt(weights.sum()) / 2)
