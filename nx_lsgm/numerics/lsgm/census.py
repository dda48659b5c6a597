"""The dyads of one sparse network, counted by all that the terms can read of them."""

import numpy as np

from ..cells import Cells
from ..generic import loop
from ..tie_set import site_ends, site_ids


class Census:
    """A row holds the dyads with one cell, sum of their ends' degrees, tie and reverse tie.

    Row c is in cell c, for each cell. Degrees and reverse ties count as 0 unless asked for.
    """

    def __init__(self, cells: Cells, ties: np.ndarray, by_degree: bool, by_reverse: bool) -> None:
        self.cells, self.ties, self.by_reverse = cells, ties, by_reverse
        source, target = site_ends(ties)
        self.degree = np.bincount(np.append(source, target), minlength=len(cells.kind)) * by_degree
        # A group is the nodes with one kind and degree. Even with hubs there are few.
        width = int(self.degree.max()) + 1
        keys, self.group, size = np.unique(
            cells.kind.astype(np.int64) * width + self.degree, False, True, True
        )
        kind, degree = np.divmod(keys, width)
        start = np.searchsorted(kind, np.arange(len(cells.start)))
        highest = degree[start[1:] - 1]
        # A slot is a cell and a sum of degrees, and a key is a slot and the two ties.
        self.offset = np.append(0, np.cumsum(highest[cells.first] + highest[cells.second] + 1))
        self.slots = slots = int(self.offset[-1])
        self.groups = cells, self.offset, start, degree, size.astype(float)

        self.near = source, target, self._keys(source, target, True)
        if by_reverse:
            lone = self.near[2] < 2 * slots
            back = target[lone], source[lone], self._slots(target[lone], source[lone]) + 2 * slots
            self.near = tuple(map(np.append, self.near, back))  # type: ignore[assignment]
        counts = np.bincount(self.near[2], minlength=(4 if by_reverse else 2) * slots).astype(float)
        _over_dyads(*self.groups, counts, np.empty(0))
        counts[:slots] -= counts[slots:].reshape(-1, slots).sum(axis=0)

        keys = np.flatnonzero(counts)
        cell = np.searchsorted(self.offset, keys % slots, "right") - 1
        leader = np.empty(len(cells.size), np.intp)
        leader[cell] = np.arange(len(cell))
        order = np.append(leader, np.delete(np.arange(len(cell)), leader))
        keys, self.cell = keys[order], cell[order]
        self.row = np.zeros(len(counts), np.int32)
        self.row[keys] = np.arange(len(keys))
        state, slot = np.divmod(keys, slots)
        self.weight, self.degrees = counts[keys], slot - self.offset[self.cell]
        self.y, self.reverse = (state & 1).astype(float), (state >> 1).astype(float)

    def _slots(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        first = self.offset[self.cells.of_pairs(source, target)]
        return first + self.degree[source] + self.degree[target]

    def _tied(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        sites = site_ids(source, target)
        return np.append(self.ties, np.uint64(0))[self.ties.searchsorted(sites)] == sites

    def _keys(self, source: np.ndarray, target: np.ndarray, tied: np.ndarray | bool) -> np.ndarray:
        state = tied + 2 * self._tied(target, source) if self.by_reverse else tied
        return self._slots(source, target) + self.slots * state

    def rows_of(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        return self.row[self._keys(source, target, self._tied(source, target))]

    def reversed_rows(self) -> np.ndarray:
        """For each row, the row of its dyads' reverses."""
        cell = self.cells.of_pairs(*self.cells.examples()[::-1])[self.cell]
        state = (2 * self.y + self.reverse).astype(np.int64)
        return self.row[self.offset[cell] + self.degrees + self.slots * state]

    def cell_totals(self, V: np.ndarray) -> np.ndarray:
        """Each row of ``V``, summed over the dyads of each cell."""
        return np.stack([np.bincount(self.cell, v * self.weight) for v in V])

    def node_totals(self, V: np.ndarray) -> np.ndarray:
        """Each row of ``V``, summed over the dyads of each node."""
        source, target, keys = self.near
        totals = np.empty((len(V), len(self.group)))
        for total, v in zip(totals, V, strict=True):
            # First as if there were no ties, and then with what each tie changes.
            untied, by_group = v[self.row[: self.slots]], np.zeros(self.group.max() + 1)
            _over_dyads(*self.groups, untied, by_group)
            change = v[self.row[keys]] - untied[keys % self.slots]
            total[:] = by_group[self.group]
            total += np.bincount(source, change, len(total))
            total += np.bincount(target, change, len(total))
        return totals


@loop
def _over_dyads(
    cells: Cells,
    offset: np.ndarray,
    start: np.ndarray,
    degree: np.ndarray,
    size: np.ndarray,
    by_slot: np.ndarray,
    by_group: np.ndarray,
) -> None:
    """Add the values ``by_slot`` to a node of each group. With no groups, count dyads by slot."""
    for cell in range(len(cells.size)):
        a, b = cells.first[cell], cells.second[cell]
        share = 0.5 if a == b and not cells.directed else 1.0
        for g in range(start[a], start[a + 1]):
            for h in range(start[b], start[b + 1]):
                slot = offset[cell] + degree[g] + degree[h]
                if len(by_group):
                    by_group[g] += share * by_slot[slot] * (size[h] - (g == h))
                    by_group[h] += share * by_slot[slot] * (size[g] - (g == h))
                else:
                    by_slot[slot] += share * size[g] * (size[h] - (g == h))
