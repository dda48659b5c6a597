"""A W that the user has written out, checked and aligned to the dyads."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from ..errors import InputError
from ..numerics.pairs import Pairs, Reserve
from .dyads import DyadSet
from .matrices import Matrix, square_matrix
from .options import require_memory
from .terms import Term

if TYPE_CHECKING:
    from ..numerics.operators.base import Operator

_ROUNDING = 1e-6  # of the largest weight: single precision may leave this much asymmetry
_ROWS = 256  # compared at a time, so that checking a dense W does not triple it


@dataclass(frozen=True, repr=False, eq=False)
class Custom(Term):
    matrix: Matrix
    labels: list[Any] | None  # of the rows
    title: str = "custom"
    is_flipped: bool = False

    @property
    def name(self) -> str:
        return self.title

    @property
    def is_positional(self) -> bool:  # type: ignore[override]
        return self.labels is None

    def operator(self, dyads: DyadSet, exact: bool = False) -> "Operator":
        return _stored(self.among(dyads))

    def pairs(self, dyads: DyadSet, reserve: Reserve) -> Pairs:
        matrix = self.among(dyads)
        reserve(int(matrix.size if sparse.issparse(matrix) else np.count_nonzero(matrix)) // 2)
        upper = sparse.triu(sparse.coo_array(matrix), format="coo")
        return Pairs(upper.row, upper.col, upper.data)

    def among(self, dyads: DyadSet) -> Matrix:
        """W in the order of ``dyads``."""
        if self.labels is None:
            matrix = _part(self.matrix, self._by_position(dyads))
        else:
            rows = self._by_label(dyads)
            if dyads.is_panel and len(self.labels[0]) == 2:  # one W serves every period
                blocks = (_part(self.matrix, rows[a:b]) for a, b in pairwise(dyads.start))
                return sparse.block_diag(list(map(sparse.csr_array, blocks)), format="csr")
            matrix = _part(self.matrix, rows)
        _check_periods(matrix, dyads)
        return matrix

    def _by_position(self, dyads: DyadSet) -> np.ndarray:
        size, (place, listed) = self.matrix.shape[0], dyads.places()
        if size == listed:
            return place
        if size == len(dyads):
            return np.argsort(np.argsort(place))
        raise InputError(
            f"W has {size:,} rows, but there are {listed:,} dyads. It needs a row for each pair of "
            f"nodes at risk of a tie, in the order of flip(G, potential=True), or labels."
        )

    def _by_label(self, dyads: DyadSet) -> np.ndarray:
        assert self.labels is not None
        widths = {len(label) if isinstance(label, tuple) else 0 for label in self.labels}
        if widths != {2} and not (dyads.is_panel and widths == {3}):
            form = "(period, source, target) or " * dyads.is_panel + "(source, target)"
            raise InputError(
                f"W's labels must be dyads, as tuples {form}, not such as {self.labels[0]!r}. "
                f"Relabel it, or pass a plain array to match by position."
            )
        row = {label: i for i, label in enumerate(self.labels)}
        if not dyads.directed:
            row = {(*label[:-2], label[-1], label[-2]): i for label, i in row.items()} | row
        for i, label in enumerate(self.labels):
            if row[label] != i or not (
                dyads.directed or row[*label[:-2], label[-1], label[-2]] == i
            ):
                hint = "" if dyads.directed else " In an undirected graph, order does not count."
                raise InputError(f"W has two rows for the dyad {label!r}.{hint} Keep one.")
        nodes = np.fromiter(dyads.nodes, object, len(dyads.nodes))
        parts = [nodes[dyads.source], nodes[dyads.target]]
        if widths == {3}:
            parts.insert(0, np.fromiter(dyads.periods, object).repeat(np.diff(dyads.start)))
        rows = np.array([row.get(label, -1) for label in zip(*parts, strict=True)], int)
        if len(lost := np.flatnonzero(rows < 0)):
            remedy = "Add their rows, or leave them out with `dyads`."
            if self.is_flipped:
                remedy = "The model needs the non-edges too: use flip(G, ..., potential=True)."
            raise InputError(
                f"W has no row for the dyad {dyads.describe(lost[0])} ({len(lost):,} such dyads). "
                f"{remedy}"
            )
        return rows


def custom_term(W: Any, name: str = "custom") -> Custom:
    """Check and copy ``W``. A mapping gives each period its own labelled W."""
    if isinstance(W, Custom):
        return W
    if isinstance(W, Term):
        raise InputError(f"W must be a matrix. {W.name} reads a graph: pass it to fit as it is.")
    if isinstance(W, Mapping) and not sparse.issparse(W):
        return _by_period(W, name)
    matrix, index = square_matrix(W)
    labels = None if index is None or not len(index) else list(index)
    if isinstance(W, pd.DataFrame):
        numbered = [axis.equals(pd.RangeIndex(len(W))) for axis in W.axes]
        if all(numbered):
            labels = None
        elif any(numbered):
            labels = list(W.columns if numbered[0] else W.index)
        elif set(W.columns) != set(W.index) and any(isinstance(c, tuple) for c in W.index):
            raise InputError("W's rows and columns have different labels. Give them the same.")
    return Custom(_symmetric(matrix, labels), labels, name, isinstance(W, nx.Graph))


def array_operator(W: Any, size: int) -> "Operator":
    """``W`` among ``size`` sites, matched by position."""
    matrix = custom_term(W).matrix
    if matrix.shape[0] != size:
        raise InputError(
            f"W has {matrix.shape[0]:,} rows, but y has {size:,} values. It needs one for each."
        )
    return _stored(matrix)


def _stored(matrix: Matrix) -> "Operator":
    from ..numerics.operators.stored import Stored

    return Stored(matrix)


def _by_period(W: Mapping[Any, Any], name: str) -> Custom:
    terms = {period: custom_term(part) for period, part in W.items()}
    terms = {period: term for period, term in terms.items() if term.matrix.shape[0]}
    if not terms or not all(t.labels and isinstance(t.labels[0], tuple) for t in terms.values()):
        raise InputError("A W by period must hold flipped graphs or DataFrames labelled by dyad.")
    labels = [(period, *label) for period, term in terms.items() for label in term.labels or ()]
    matrix = sparse.block_diag([sparse.csr_array(t.matrix) for t in terms.values()], format="csr")
    return Custom(matrix, labels, name, all(term.is_flipped for term in terms.values()))


def _symmetric(matrix: Matrix, labels: list[Any] | None) -> Matrix:
    """A copy without the asymmetry of rounding. Raises if there is more."""
    if not matrix.size:
        return matrix
    tolerance = _ROUNDING * max(matrix.max(), -matrix.min())
    step = matrix.shape[0] if sparse.issparse(matrix) else _ROWS
    for low in range(0, matrix.shape[0], step):
        uneven = abs(matrix[low : low + step] - matrix[:, low : low + step].T) > tolerance
        if uneven.sum():
            i, j = (int(axis[0]) for axis in uneven.nonzero())
            raise _asymmetry(matrix, low + i, j, labels)
    require_memory(8 * matrix.size, "A copy of W", "Use a sparse W, or a term such as distance.")
    even = matrix + matrix.T
    even *= 0.5
    return even


def _asymmetry(matrix: Matrix, i: int, j: int, labels: list[Any] | None) -> InputError:
    a, b = (i, j) if labels is None else (labels[i], labels[j])
    found = (
        f"W is not symmetric: W[{a!r}, {b!r}] is {matrix[i, j]:g} and W[{b!r}, {a!r}] is "
        f"{matrix[j, i]:g}, so no joint distribution has these conditionals."
    )
    sums = matrix.sum(axis=1)
    if np.allclose(sums[sums != 0], 1, atol=1e-3):
        return InputError(f"{found} It looks row-standardized. Pass the weights as they were.")
    return InputError(f"{found} Use (W + W.T) / 2 if that is what you mean.")


def _part(matrix: Matrix, rows: np.ndarray) -> Matrix:
    if np.array_equal(rows, np.arange(matrix.shape[0])):
        return matrix
    return matrix[np.ix_(rows, rows)] if isinstance(matrix, np.ndarray) else matrix[rows][:, rows]


def _check_periods(matrix: Matrix, dyads: DyadSet) -> None:
    for first, last in pairwise(dyads.start[:-1]):
        i, j = matrix[first:last, last:].nonzero()
        if len(i):
            raise InputError(
                f"W ties {dyads.describe(first + i[0])} to {dyads.describe(last + j[0])}, but "
                f"only dyads of one period can be tied. Set those weights to zero, and use "
                f"lagged() in the formula for the past."
            )
