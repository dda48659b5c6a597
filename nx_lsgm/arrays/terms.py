"""Dependence terms: each turns a set of dyads into an operator."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..numerics.pairs import Pairs, Reserve, in_groups, near, reversed_dyads, with_a_shared_node
from .dyads import DyadSet
from .formula import formula_attributes, term_values, usable_rows
from .formula_syntax import parse
from .numbers import only_numbers
from .options import require_memory

if TYPE_CHECKING:  # operators import numba, which naming a term should not wait for
    from ..numerics.cells import Cells
    from ..numerics.operators.base import Operator
    from ..numerics.operators.cellwise import Cellwise

_WIDEST = 1e15  # the samplers square distances in single precision


class Term(ABC):
    """How one dyad is tied to another. Make one with `distance`, `shared_node` and their kin."""

    # What a positive η says, and what a negative one says.
    meanings: tuple[str, str] = (
        "clustering: ties attract ties among dyads that W joins",
        "balancing: ties repel ties among dyads that W joins",
    )
    clustering_sign = 1
    is_positional = False  # whether it finds a dyad by its place among all those at risk
    is_paired = False  # whether it ties each dyad to just one other

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def operator(self, dyads: DyadSet, exact: bool = False) -> "Operator":
        """W among ``dyads``. Unless ``exact``, a large one may be approximated."""

    def pairs(self, dyads: DyadSet, reserve: Reserve) -> Pairs:
        """W written out, among the dyads of one graph."""
        raise InputError(
            f"{self.name} does not tie dyads in pairs, so it has no flipped graph. "
            f"Use it in fit or simulate."
        )

    def usable(self, dyads: DyadSet, missing: str) -> np.ndarray:
        """Which dyads have all that the term reads. Raises unless ``missing="drop"``."""
        keep = np.ones(len(dyads), bool)
        for attr in self.attributes():
            absent = pd.isna(dyads.node_values(attr, missing).array)
            if absent.any():
                keep &= ~(absent[dyads.source] | absent[dyads.target])
        return keep

    def attributes(self) -> tuple[Hashable, ...]:
        return ()

    def cell_attributes(self, frame: DyadSet) -> Sequence[Hashable] | None:
        """The attributes by which `cellwise` needs nodes told apart, or None if it cannot work."""
        return None

    def cellwise(self, cells: "Cells", examples: DyadSet) -> "Cellwise":
        """W among all the dyads of ``cells``, given one dyad of each."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.name


@dataclass(frozen=True, repr=False)
class Placed(Term):
    """Dyads are points: their ends' values of ``attrs``."""

    attrs: tuple[Hashable, ...]
    order: str
    radius: float | None = None
    bandwidth: float | None = None

    @property
    def is_distance(self) -> bool:
        return self.radius is None and self.bandwidth is None

    @property
    def name(self) -> str:
        options = {"radius": self.radius, "bandwidth": self.bandwidth}
        parts = [
            *map(str, self.attrs),
            *(f"{k}={v:g}" for k, v in options.items() if v is not None),
        ]
        parts += ["order=label"] * (self.order == "label")
        return f"{'distance' if self.is_distance else 'proximity'}({', '.join(parts)})"

    @property
    def clustering_sign(self) -> int:  # type: ignore[override]
        return -1 if self.is_distance else 1

    @property
    def meanings(self) -> tuple[str, str]:  # type: ignore[override]
        space = " and ".join(map(str, self.attrs))
        near = f"clustering: ties form near other ties in {space}"
        far = f"balancing: ties form far from other ties in {space}"
        return (far, near) if self.is_distance else (near, far)

    def attributes(self) -> tuple[Hashable, ...]:
        return self.attrs

    def places(self, dyads: DyadSet) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each node's values, and which node comes first and second in each dyad."""
        values = np.column_stack([self._numbers(dyads, attr) for attr in self.attrs])
        source, target = dyads.source, dyads.target
        if dyads.directed:
            return values, source, target
        rank = values[:, 0] if self.order == "sorted" else _label_ranks(dyads)
        ordered = rank[source] <= rank[target]
        return values, np.where(ordered, source, target), np.where(ordered, target, source)

    def operator(self, dyads: DyadSet, exact: bool = False) -> "Operator":
        from ..numerics.operators.placement import placed
        from ..numerics.operators.shapes import Bell, Distance, Radius, Shape

        mirrored = self.order == "sorted" and not dyads.directed
        shape: Shape = Distance(mirrored)
        if self.radius is not None:
            shape = Radius(mirrored, self._reach**2)
        elif self.bandwidth is not None:
            shape = Bell(mirrored, 0.5 / self.bandwidth**2)
        what = f"{self.name} among {len(dyads):,} dyads"
        reserve = partial(require_memory, what=what, remedy="Use fewer attributes or dyads.")
        values, first, second = self.places(dyads)
        span = np.ptp(values, axis=0).max() if len(values) else 0
        if span and not 1 / _WIDEST < span < _WIDEST:
            raise InputError(
                f"The values in {self.name} span {span:.3g}, which is too extreme to compute "
                f"with. Rescale the attribute: that changes only the unit of η."
            )
        return placed(shape, values, first, second, dyads.node_start, exact, reserve)

    def pairs(self, dyads: DyadSet, reserve: Reserve) -> Pairs:
        values, first, second = self.places(dyads)
        points = np.hstack([values[first], values[second]])
        mirrored = self.order == "sorted" and not dyads.directed and len(self.attrs) > 1
        first, second, distance = near(points, mirrored, self._reach, reserve)
        if self.bandwidth is None:
            return Pairs(first, second, distance if self.is_distance else None)
        weight = np.exp(-0.5 * (distance / self.bandwidth) ** 2)
        return Pairs(*(part[weight > 0] for part in (first, second, weight)))

    @property
    def _reach(self) -> float:
        """The distance past which the weight is zero."""
        if self.radius is not None:  # a dyad exactly at the radius is within it, despite rounding
            return self.radius * (1 + 5e-11)
        return np.inf if self.bandwidth is None else 39 * self.bandwidth  # where exp underflows

    def _numbers(self, dyads: DyadSet, attr: Hashable) -> np.ndarray:
        raw, used = dyads.node_values(attr, "drop"), dyads.at_risk()
        values = only_numbers(raw)
        if len(bad := np.flatnonzero(used & ~np.isfinite(values))):
            raise InputError(
                f"{self.name} needs finite numbers, but node {dyads.describe_node(bad[0])} has "
                f"{attr}={raw.tolist()[bad[0]]!r}. Convert it, or use within() for categories."
            )
        return np.where(used, values, values[used.argmax()] if used.any() else 0)


def _label_ranks(dyads: DyadSet) -> np.ndarray:
    ids, by_label = dyads.node_ids()
    try:
        ordered = sorted(by_label)  # type: ignore[type-var]
    except TypeError:
        raise InputError(
            'order="label" needs node labels that can be sorted. Relabel the nodes, or use '
            'order="sorted".'
        ) from None
    return np.argsort([by_label[label] for label in ordered])[ids]


@dataclass(frozen=True, repr=False)
class SharedNode(Term):
    name = "shared_node"
    meanings = (
        "clustering: ties gather on nodes that have ties, so degrees are more unequal",
        "balancing: ties avoid nodes that have ties, so degrees are more equal",
    )

    def operator(self, dyads: DyadSet, exact: bool = False) -> "Operator":
        from ..numerics.operators.totals import sharing_a_node

        return sharing_a_node(dyads.source, dyads.target, len(dyads.nodes), dyads.directed)

    def pairs(self, dyads: DyadSet, reserve: Reserve) -> Pairs:
        return with_a_shared_node(dyads.source, dyads.target, reserve)

    def cell_attributes(self, frame: DyadSet) -> Sequence[Hashable]:
        return ()

    def cellwise(self, cells: "Cells", examples: DyadSet) -> "Cellwise":
        from ..numerics.operators.cellwise import SharingANode

        return SharingANode(cells)


@dataclass(frozen=True, repr=False)
class Reciprocal(Term):
    name = "reciprocal"
    is_paired = True
    meanings = ("clustering: ties tend to be returned", "balancing: ties tend not to be returned")

    def operator(self, dyads: DyadSet, exact: bool = False) -> "Operator":
        from ..numerics.operators.totals import reversing

        return reversing(*self._ends(dyads), len(dyads.nodes))

    def pairs(self, dyads: DyadSet, reserve: Reserve) -> Pairs:
        return reversed_dyads(*self._ends(dyads), reserve)

    def cell_attributes(self, frame: DyadSet) -> Sequence[Hashable]:
        self._ends(frame)
        return ()

    def cellwise(self, cells: "Cells", examples: DyadSet) -> "Cellwise":
        from ..numerics.operators.cellwise import Reversing

        return Reversing(cells)

    def _ends(self, dyads: DyadSet) -> tuple[np.ndarray, np.ndarray]:
        if not dyads.directed:
            raise InputError(
                "reciprocal() needs a directed graph. Use a DiGraph, or drop the term."
            )
        return dyads.source, dyads.target


@dataclass(frozen=True, repr=False)
class Triangles(Term):
    name = "triangles"
    meanings = (
        "clustering: ties tend to close triangles",
        "balancing: ties tend to leave triangles open",
    )

    def operator(self, dyads: DyadSet, exact: bool = False) -> "Operator":
        from ..numerics.operators import triangles

        size = len(dyads.nodes) * int(np.diff(dyads.node_start).max()) / 2
        require_memory(size, f"triangles() on {len(dyads.nodes):,} nodes", "Use a smaller graph.")
        ends = dyads.source, dyads.target
        return triangles.Triangles(*ends, dyads.start, dyads.node_start, dyads.directed)


class Classed(Term):
    """Joins the dyads of one class, or those of different classes."""

    across = False

    @abstractmethod
    def classes(self, dyads: DyadSet) -> np.ndarray:
        """Each dyad's class, or -1 for none."""

    def operator(self, dyads: DyadSet, exact: bool = False) -> "Operator":
        from ..numerics.operators.base import block_of
        from ..numerics.operators.totals import in_one_class, in_two_classes

        build = in_two_classes if self.across else in_one_class
        return build(self.classes(dyads), block_of(dyads.start))

    def pairs(self, dyads: DyadSet, reserve: Reserve) -> Pairs:
        return in_groups(self.classes(dyads), reserve, self.across)

    def cell_attributes(self, frame: DyadSet) -> Sequence[Hashable] | None:
        return self.attributes()

    def cellwise(self, cells: "Cells", examples: DyadSet) -> "Cellwise":
        from ..numerics.operators.cellwise import InClasses

        classes: Any = self.operator(examples)
        return InClasses(cells, classes)


@dataclass(frozen=True, repr=False)
class Matched(Classed):
    """A dyad's class is the value of ``attr`` that both of its ends have."""

    attr: Hashable
    across: bool

    @property
    def name(self) -> str:
        return f"{'between' if self.across else 'within'}({self.attr})"

    @property
    def meanings(self) -> tuple[str, str]:  # type: ignore[override]
        where = f"ties inside one {self.attr} group"
        whom = "ties inside the other groups" if self.across else "more ties inside that group"
        return f"clustering: {where} encourage {whom}", f"balancing: {where} discourage {whom}"

    def attributes(self) -> tuple[Hashable, ...]:
        return (self.attr,)

    def classes(self, dyads: DyadSet) -> np.ndarray:
        try:
            codes = pd.factorize(dyads.node_values(self.attr, "drop"))[0]
        except TypeError:
            raise InputError(
                f"{self.name} needs one category a node, such as a word or a number, not a list."
            ) from None
        return np.where(codes[dyads.source] == codes[dyads.target], codes[dyads.source], -1)


@dataclass(frozen=True, repr=False)
class SameClass(Classed):
    term: str

    @property
    def name(self) -> str:
        return f"same_class({self.term})"

    @property
    def meanings(self) -> tuple[str, str]:  # type: ignore[override]
        where = f"among dyads with the same {self.term}"
        return f"clustering: ties attract ties {where}", f"balancing: ties repel ties {where}"

    def usable(self, dyads: DyadSet, missing: str) -> np.ndarray:
        factors = [factor for term in parse(self.term) for factor in term]
        return usable_rows(dyads, factors, missing)[0]

    def cell_attributes(self, frame: DyadSet) -> Sequence[Hashable] | None:
        return formula_attributes(frame, self.term)

    def classes(self, dyads: DyadSet) -> np.ndarray:
        values = term_values(dyads, self.term, "drop") if len(dyads) else np.empty(0)
        return np.where(values == 0, -1, pd.factorize(values)[0])


def as_terms(dependence: Any) -> list[Term]:
    terms = list(dependence) if isinstance(dependence, list | tuple) else [dependence]
    for term in terms:
        if not isinstance(term, Term):
            hint = "Call it, as in shared_node()." if callable(term) else "Wrap a W in custom()."
            raise InputError(
                f"dependence takes terms such as shared_node() or distance('age'), or [] for none, "
                f"not {type(term).__name__}. {hint}"
            )
    return terms


def term_names(terms: Sequence[Term], taken: Sequence[str] = ()) -> list[str]:
    """The terms' names, numbered where one repeats."""
    names = list(taken)
    for term in terms:
        options = (f"{term.name} {i}" if i > 1 else term.name for i in range(1, len(names) + 2))
        names.append(next(name for name in options if name not in names))
    return names[len(taken) :]
