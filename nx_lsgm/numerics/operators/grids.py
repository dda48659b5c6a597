"""Exact products with a proximity, through the table of all first ends by all second ends.

A squared distance between dyads is the sum of those between their ends, so n nodes need about n³
steps where their dyads would need n⁴. That fails where ends may be matched in two ways.
"""

import numpy as np
from scipy.spatial.distance import cdist

from ..generic import loop
from ..parallel import checkpoint
from .shapes import Bell, Shape, reach


class Grid:
    """Among the points of one block."""

    def __init__(self, shape: Shape, ends: np.ndarray, first: np.ndarray, second: np.ndarray):
        self.nodes, self.place = len(ends), first * len(ends) + second
        squared, self.reach = cdist(ends, ends, "sqeuclidean"), reach(shape)
        self.bell = None
        if isinstance(shape, Bell):
            self.bell = np.exp(-shape.rate * squared) * (squared <= 2 * self.reach)
            self.steps = 0.1 * self.nodes**3  # in weights computed: BLAS is that much faster
            return
        u, v = np.nonzero(squared <= self.reach)
        order = np.argsort(-squared[u, v], kind="stable")
        self.pairs = u[order].astype(np.uint32), v[order].astype(np.uint32), squared[u, v][order]
        own = np.argsort(u[order[::-1]], kind="stable")  # by node, and nearest first
        start = np.searchsorted(u, np.arange(self.nodes + 1))
        self.neighbours = start, self.pairs[1][::-1][own], self.pairs[2][::-1][own]
        self.steps = float(self.nodes * len(u))

    def product(self, values: np.ndarray) -> np.ndarray:
        """The weights, a point's own among them, times ``values``."""
        checkpoint()
        table = np.bincount(self.place, values, self.nodes**2).reshape(self.nodes, -1)
        if self.bell is not None:
            return (self.bell @ table @ self.bell).ravel()[self.place]
        out = np.zeros(table.shape)
        _sum_discs(*self.pairs, *self.neighbours, self.reach, table, np.empty(self.nodes), out)
        return out.ravel()[self.place]


def grid(shape: Shape, points: np.ndarray) -> Grid | None:
    """None if the ends are matched in two ways, or if the table would be mostly empty."""
    half, count = len(points) // 2, points.shape[1]
    if half > 1 and shape.mirrored:
        return None
    ends = np.hstack([points[:half], points[half:]])
    code = np.zeros(2 * count, np.int64)
    for axis in ends:
        levels = np.unique(axis)
        _, example, code = np.unique(code * len(levels) + levels.searchsorted(axis), True, True)
    if len(example) ** 2 > 16 * count:
        return None
    return Grid(shape, ends[:, example].T, code[:count], code[count:])


@loop
def _sum_discs(
    here: np.ndarray,
    there: np.ndarray,
    squared: np.ndarray,
    start: np.ndarray,
    neighbour: np.ndarray,
    gap: np.ndarray,
    limit: float,
    table: np.ndarray,
    running: np.ndarray,
    out: np.ndarray,
) -> None:
    """As the second ends come nearer, the first ends may be farther apart: add their rows."""
    for node in range(len(table)):
        running[:] = 0
        entry, sums = start[node], out[node]
        for pair in range(len(squared)):
            while entry < start[node + 1] and gap[entry] + squared[pair] <= limit:
                added = table[neighbour[entry]]
                for column in range(len(running)):
                    running[column] += added[column]
                entry += 1
            sums[here[pair]] += running[there[pair]]
