"""All the dyads among nodes of a few kinds, without a list of them."""

from typing import NamedTuple

import numpy as np

from .generic import inline
from .lsgm.streams import below
from .tie_set import ends_of, site_ends, site_of


class Cells(NamedTuple):
    """Cell c holds every dyad from a node of kind ``first[c]`` to one of kind ``second[c]``."""

    directed: bool
    kind: np.ndarray  # by node
    members: np.ndarray  # the nodes, kind by kind
    start: np.ndarray  # of each kind in `members`
    period_start: np.ndarray  # by kind: the nodes of its period, as a range
    period_end: np.ndarray
    first: np.ndarray
    second: np.ndarray
    size: np.ndarray  # by cell: its dyads
    offset: np.ndarray
    table: np.ndarray  # at offset[a] + b: the cell of the kinds a and b of one period, or -1

    def of_pairs(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        return self.table[self.offset[self.kind[source]] + self.kind[target]]

    def of_sites(self, sites: np.ndarray) -> np.ndarray:
        return self.of_pairs(*site_ends(sites))

    def examples(self) -> tuple[np.ndarray, np.ndarray]:
        """The ends of one dyad of each cell."""
        second = self.start[self.second] + (self.first == self.second)
        return self.members[self.start[self.first]], self.members[second]

    def take(self, keep: np.ndarray) -> "Cells":
        renumbered = np.append(np.where(keep, np.cumsum(keep) - 1, -1), -1).astype(np.int32)
        first, second, size = self.first[keep], self.second[keep], self.size[keep]
        return self._replace(first=first, second=second, size=size, table=renumbered[self.table])

    def split(self) -> tuple["Cells", np.ndarray]:
        """The same dyads with a few nodes of each kind set apart, and each new cell's old one."""
        nodes, apart = np.diff(self.start), np.empty(len(self.kind), np.int64)
        few = np.sqrt(nodes).astype(int)
        apart[self.members] = np.arange(len(apart)) < np.repeat(self.start[1:] - few, nodes)
        kind = np.unique(2 * self.kind.astype(np.int64) + apart, return_inverse=True)[1]
        cells = all_cells(kind, np.union1d(self.period_start, self.period_end), self.directed)
        old = self.of_pairs(*cells.examples())
        return cells.take(old >= 0), old[old >= 0]

    def pool(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Cells repeated about as ``weights`` says, and a dyad's chance in a draw from them."""
        size = max(2 * len(weights), 1024)
        repeats = np.ceil(size * weights / weights.sum() + 1e-9).astype(np.int64)
        pool = np.repeat(np.arange(len(weights), dtype=np.uint32), repeats)
        return pool, repeats / len(pool) / self.size


def all_cells(kind: np.ndarray, node_start: np.ndarray, directed: bool) -> Cells:
    """Kinds are numbered in the order of the periods, and none is in two."""
    head_count = np.bincount(kind)
    members, start = np.argsort(kind, kind="stable"), np.append(0, np.cumsum(head_count))
    period = np.searchsorted(node_start, members[start[:-1]], "right") - 1
    low, high = (np.searchsorted(period, period, side) for side in ("left", "right"))
    offset = np.cumsum(high - low) - high
    first = np.repeat(np.arange(len(head_count)), high - low)
    second = np.arange(len(first)) - offset[first]
    size = head_count[first] * (head_count[second] - (first == second)).astype(float)
    table = np.arange(len(first))
    if not directed:
        size *= (1 + np.sign(second - first)) / 2
        table = offset[np.minimum(first, second)] + np.maximum(first, second)
    nodes = kind.astype(np.uint32), members.astype(np.uint32), start
    periods = node_start[period], node_start[period + 1]
    return Cells(directed, *nodes, *periods, first, second, size, offset, table).take(size > 0)


@inline
def cell_of(cells: Cells, site: int) -> int:
    u, v = ends_of(site)
    return cells.table[np.uint64(cells.offset[cells.kind[u]] + cells.kind[v])]


@inline
def dyad_between(cells: Cells, u: int, v: int) -> int:
    return site_of(u, v) if cells.directed else site_of(min(u, v), max(u, v))


@inline
def random_dyad(cells: Cells, cell: int, stream: np.ndarray) -> int:
    a, b = np.uint64(cells.first[cell]), np.uint64(cells.second[cell])
    i = np.int64(below(stream, cells.start[a + np.uint64(1)] - cells.start[a]))
    j = np.int64(below(stream, cells.start[b + np.uint64(1)] - cells.start[b] - (a == b)))
    j += (a == b) & (j >= i)
    u, v = np.uint64(cells.start[a] + i), np.uint64(cells.start[b] + j)
    return dyad_between(cells, cells.members[u], cells.members[v])
