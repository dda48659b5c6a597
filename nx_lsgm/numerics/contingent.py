"""Maoz's contingent homophily index, and the table of its levels against those of the tie."""

from dataclasses import dataclass

import numpy as np

from . import mixing
from .compiler import compiled

UNKNOWN = 3  # the level of a pair whose index cannot be computed
_ROUNDING = 1e-9  # 1/2 + 1/6 must count as 2/3


@dataclass(frozen=True, eq=False)
class Similarity:
    """The traits of a set of nodes. NaN is missing."""

    values: np.ndarray  # trait by node, scaled so that a gap of 1 or more means nothing in common
    weights: np.ndarray  # trait by node: the node traits, then the dyadic ones

    def index(self, source: np.ndarray, target: np.ndarray, dyadic: np.ndarray) -> np.ndarray:
        """Σ weight × similarity, as ``source`` sees ``target``. The ends broadcast."""
        total = np.zeros(np.broadcast_shapes(source.shape, target.shape))
        for values, weights in zip(self.values, self.weights, strict=False):
            total += weights[source] * np.maximum(1 - np.abs(values[source] - values[target]), 0)
        for values, weights in zip(dyadic, self.weights[len(self.values) :], strict=True):
            total += weights[source] * values
        return np.minimum(total, 1)


def upper_third(index: np.ndarray) -> float:
    """The value from which up there are most nearly a third of the positive values."""
    values = np.sort(index[index >= _ROUNDING])
    if not len(values):
        return 1.0
    starts = np.flatnonzero(np.diff(values, prepend=0) >= _ROUNDING)
    if len(starts) > 1:  # the lowest value would leave no lower two thirds
        starts = starts[1:]
    return float(values[starts[np.abs(3 * starts - 2 * len(values)).argmin()]])


def levels(index: np.ndarray, cut: float, graded: bool) -> np.ndarray:
    """Zero, low and high as 0, 1 and 2. Against binary ties, not high and high as 0 and 1."""
    level = (index >= max(cut - _ROUNDING, _ROUNDING)).astype(np.int8)
    if graded:
        level += index >= _ROUNDING
    level[np.isnan(index)] = UNKNOWN
    return level


def table_and_error(
    forward: np.ndarray, backward: np.ndarray, tie: np.ndarray, size: int
) -> tuple[np.ndarray, float]:
    """The table in which each dyad puts a half at each of its two levels, and the jackknife."""
    counts = np.bincount((forward * size + backward) * size + tie, minlength=size**3)
    kinds = np.flatnonzero(counts)
    one, other, column = np.unravel_index(kinds, (size, size, size))
    entries = np.zeros((len(kinds), size, size))
    for row in (one, other):
        entries[np.arange(len(kinds)), row, column] += 0.5
    table = np.tensordot(counts[kinds], entries, 1)
    return table, mixing.jackknife_error(coefficients(table - entries), counts[kinds])


def coefficients(tables: np.ndarray) -> np.ndarray:
    product = (tables.sum(2) * tables.sum(1)).sum(1)
    return mixing.from_sums(np.trace(tables, axis1=1, axis2=2), product, tables.sum((1, 2)))


def correlations(tables: np.ndarray) -> np.ndarray:
    """Pearson's correlation between the two levels, in each of a stack of tables."""
    level = np.arange(tables.shape[1])
    with np.errstate(divide="ignore", invalid="ignore"):
        margins = np.stack([tables.sum(2), tables.sum(1)])
        gaps = level - (margins @ level / margins.sum(2))[..., None]
        spread = np.sqrt((margins * gaps**2).sum(2).prod(0))
        return np.einsum("di,dij,dj->d", gaps[0], tables, gaps[1]) / spread


@dataclass(frozen=True, eq=False)
class Shuffler:
    """The table after nodes swap places in the network, taking all their traits along."""

    level: np.ndarray  # node by node
    source: np.ndarray
    target: np.ndarray
    tie: np.ndarray
    size: int
    sides: list[np.ndarray]  # nodes move only within these
    # If every pair is at risk, the table's row sums are fixed, and only ties need be listed.
    totals: np.ndarray | None

    def __call__(self, count: int, rng: np.random.Generator) -> np.ndarray:
        places = np.zeros((count, len(self.level)), np.int64)
        for nodes in self.sides:
            places[:, nodes] = rng.permuted(np.tile(nodes, (count, 1)), axis=1)
        counts = np.zeros((count, UNKNOWN + 1, self.size), np.int64)
        _count(self.level, self.source, self.target, self.tie, places, counts)
        tables = counts[:, : self.size].astype(float)
        if self.totals is not None:
            tables[:, :, 0] = self.totals - tables.sum(2)
        return tables


@compiled()
def _count(
    level: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    tie: np.ndarray,
    places: np.ndarray,
    tables: np.ndarray,
) -> None:
    for draw in range(len(places)):
        place, table = places[draw], tables[draw]
        for dyad in range(len(source)):
            table[level[place[source[dyad]], place[target[dyad]]], tie[dyad]] += 1
