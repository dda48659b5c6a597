"""W among dyads that are not listed: it acts on values by cell, and on sets of ties."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..cells import Cells, cell_of
from ..generic import implements, prefetch
from ..tie_set import ends_of, expect_in, holds, insert, remove, reverse_of, tie_set
from .base import expect, field, shift
from .totals import Totals, TotalsForm

if TYPE_CHECKING:
    from ..lsgm.census import Census

_FEW_CELLS = 128


class Cellwise(ABC):
    """A symmetric W with a zero diagonal. Vectors are the rows of arrays."""

    reads_degrees = reads_reverse = False

    def __init__(self, cells: Cells) -> None:
        self.cells = cells

    def product(self, V: np.ndarray) -> np.ndarray:
        """`apply`, from a table where the cells are few."""
        return V @ self._table if len(self.cells.size) <= _FEW_CELLS else self.apply(V)

    @cached_property
    def _table(self) -> np.ndarray:
        return self.apply(np.eye(len(self.cells.size)))

    def among(self, cells: Cells, old: np.ndarray) -> "Cellwise":
        """This W among finer ``cells``, each a part of the ``old`` one."""
        return type(self)(cells)

    @abstractmethod
    def apply(self, V: np.ndarray) -> np.ndarray:
        """W times each row of ``V``, where a cell's dyads all have one value."""

    @abstractmethod
    def observed(self, census: "Census") -> np.ndarray:
        """W times the ties, on each row."""

    @abstractmethod
    def gram(self, census: "Census", V: np.ndarray) -> np.ndarray:
        """V W Vᵀ, where a row's dyads all have one value."""

    @abstractmethod
    def form(self, room: int) -> Any:
        """A NamedTuple for `field` and `shift`, with no ties yet and room for so many."""


class Reversing(Cellwise):
    reads_reverse = True

    def apply(self, V: np.ndarray) -> np.ndarray:
        return V[:, self.cells.of_pairs(*self.cells.examples()[::-1])]

    def observed(self, census: "Census") -> np.ndarray:
        return census.reverse

    def gram(self, census: "Census", V: np.ndarray) -> np.ndarray:
        return (V * census.weight) @ V[:, census.reversed_rows()].T

    def form(self, room: int) -> "ReverseForm":
        return ReverseForm(tie_set(np.empty(0, np.uint64), room))


class SharingANode(Cellwise):
    """The two ends' totals count a dyad itself twice, and its reverse twice for a weight of 1."""

    reads_degrees = True

    def __init__(self, cells: Cells) -> None:
        super().__init__(cells)
        self.reads_reverse = cells.directed
        self.reversing = Reversing(cells) if cells.directed else None
        self.kinds = Totals([cells.first, cells.second], 1 / np.diff(cells.start))

    def apply(self, V: np.ndarray) -> np.ndarray:
        out = _on_cells(self.kinds, self.cells, V) - 2 * V
        return out - self.reversing.apply(V) if self.reversing else out

    def observed(self, census: "Census") -> np.ndarray:
        return census.degrees - 2 * census.y - census.reverse

    def gram(self, census: "Census", V: np.ndarray) -> np.ndarray:
        totals = census.node_totals(V)
        out = totals @ totals.T - 2 * (V * census.weight) @ V.T
        return out - self.reversing.gram(census, V) if self.reversing else out

    def form(self, room: int) -> Any:
        degrees = DegreeForm(np.zeros(len(self.cells.kind), np.int32))
        return ArcForm(degrees, self.reversing.form(room)) if self.reversing else degrees


class InClasses(Cellwise):
    """``classes`` is the term's W among one dyad of each cell."""

    def __init__(self, cells: Cells, classes: Totals) -> None:
        super().__init__(cells)
        self.classes = classes

    def among(self, cells: Cells, old: np.ndarray) -> "InClasses":
        return InClasses(cells, self.classes.among(old))

    def apply(self, V: np.ndarray) -> np.ndarray:
        return _on_cells(self.classes, self.cells, V) - self.classes.diagonal * V

    def observed(self, census: "Census") -> np.ndarray:
        means = census.cell_totals(census.y[None]) / self.cells.size
        total = _on_cells(self.classes, self.cells, means)[0]
        return total[census.cell] - self.classes.diagonal[census.cell] * census.y

    def gram(self, census: "Census", V: np.ndarray) -> np.ndarray:
        totals = census.cell_totals(V)
        own = (V * census.weight * self.classes.diagonal[census.cell]) @ V.T
        return _on_cells(self.classes, self.cells, totals / self.cells.size) @ totals.T - own

    def form(self, room: int) -> "ClassForm":
        return ClassForm(self.cells, self.classes.form(1))


def _on_cells(bins: Totals, cells: Cells, V: np.ndarray) -> np.ndarray:
    """The signed totals of each cell's bins over all dyads, a dyad's own value included."""
    return bins.apply(V * cells.size) + bins.diagonal * V * cells.size


class DegreeForm(NamedTuple):
    degree: np.ndarray


class ReverseForm(NamedTuple):
    ties: np.ndarray


class ArcForm(NamedTuple):
    degrees: DegreeForm
    reverse: ReverseForm


class ClassForm(NamedTuple):
    cells: Cells
    classes: TotalsForm


@implements(expect, DegreeForm)
def _degree_expect(form: DegreeForm, site: int) -> None:
    for node in ends_of(site):
        prefetch(form.degree, node)


@implements(expect, ReverseForm)
def _reverse_expect(form: ReverseForm, site: int) -> None:
    expect_in(form.ties, site)


@implements(expect, ArcForm)
def _arc_expect(form: ArcForm, site: int) -> None:
    expect(form.degrees, site)
    expect(form.reverse, site)


@implements(field, DegreeForm)
def _degree_field(form: DegreeForm, layer: int, site: int) -> float:
    u, v = ends_of(site)
    return float(form.degree[u] + form.degree[v])


@implements(shift, DegreeForm)
def _degree_shift(form: DegreeForm, layer: int, site: int, change: float) -> None:
    for node in ends_of(site):
        form.degree[node] += np.int32(change)


@implements(field, ReverseForm)
def _reverse_field(form: ReverseForm, layer: int, site: int) -> float:
    return 1.0 if holds(form.ties, reverse_of(site)) else 0.0


@implements(shift, ReverseForm)
def _reverse_shift(form: ReverseForm, layer: int, site: int, change: float) -> None:
    if change > 0:
        insert(form.ties, site)
    else:
        remove(form.ties, site)


@implements(field, ArcForm)
def _arc_field(form: ArcForm, layer: int, site: int) -> float:
    return field(form.degrees, layer, site) - field(form.reverse, layer, site)


@implements(shift, ArcForm)
def _arc_shift(form: ArcForm, layer: int, site: int, change: float) -> None:
    shift(form.degrees, layer, site, change)
    shift(form.reverse, layer, site, change)


@implements(field, ClassForm)
def _class_field(form: ClassForm, layer: int, site: int) -> float:
    return field(form.classes, layer, cell_of(form.cells, site))


@implements(shift, ClassForm)
def _class_shift(form: ClassForm, layer: int, site: int, change: float) -> None:
    shift(form.classes, layer, cell_of(form.cells, site), change)
