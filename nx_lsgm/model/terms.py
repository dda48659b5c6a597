"""Dependence terms: the ways in which one dyad can be tied to another.

Each defines a symmetric matrix W among dyads, with a zero diagonal. In a panel, only dyads of one
period are tied. `flip` shows a term as a graph; `fit` and `simulate` give it a coefficient, η.
"""

from collections.abc import Hashable
from numbers import Real
from typing import Any

from ..arrays.options import check_choice
from ..arrays.terms import Matched, Placed, Reciprocal, SameClass, SharedNode, Term, Triangles
from ..arrays.weights import custom_term
from ..errors import InputError

__all__ = [
    "between",
    "custom",
    "distance",
    "proximity",
    "reciprocal",
    "same_class",
    "shared_node",
    "triangles",
    "within",
]


def distance(*attrs: Hashable, order: str = "sorted") -> Term:
    """The Euclidean distance between dyads, each placed at its two ends' values of ``attrs``.

    A negative η means clustering, and a positive one balancing.

    A directed dyad is placed at (source, target). An undirected one has no first end:
    ``order="sorted"`` takes the nearer of the two ways to match the ends, so that labels cannot
    change a result, and ``order="label"`` puts the smaller label first.

    >>> distance("ideology")
    distance(ideology)
    """
    return Placed(_checked("distance", attrs, order), order)


def proximity(
    *attrs: Hashable,
    radius: float | None = None,
    bandwidth: float | None = None,
    order: str = "sorted",
) -> Term:
    """Nearness of dyads at `distance` d: 1 if d ≤ ``radius``, or exp(−d²/2h²) at ``bandwidth`` h.

    Give one of the two. A positive η means clustering.

    >>> proximity("ideology", radius=0.25)
    proximity(ideology, radius=0.25)
    """
    if (radius is None) == (bandwidth is None):
        raise InputError("proximity needs exactly one of radius= and bandwidth=.")
    width = bandwidth if radius is None else radius
    if not isinstance(width, Real) or not 0 <= width < float("inf") or bandwidth == 0:
        raise InputError(f"A radius or bandwidth must be a positive number, not {width!r}.")
    sizes = (None if size is None else float(size) for size in (radius, bandwidth))
    return Placed(_checked("proximity", attrs, order), order, *sizes)


def shared_node() -> Term:
    """1 between dyads that share a node, whatever their directions.

    On an undirected graph this is the line graph. A positive η makes degrees more unequal.
    """
    return SharedNode()


def within(attr: Hashable) -> Term:
    """1 between dyads whose four ends have one value of ``attr``.

    Each group is about one observation of η, so two or three groups say little.
    """
    return Matched(attr, across=False)


def between(attr: Hashable) -> Term:
    """1 between dyads that each lie inside a group of ``attr``, but in different groups."""
    return Matched(attr, across=True)


def same_class(term: str) -> Term:
    """1 between dyads on which a formula term has the same non-zero value.

    >>> same_class("either(major)")
    same_class(either(major))
    """
    if not isinstance(term, str):
        raise InputError(f'same_class takes a formula term such as "either(major)", not {term!r}.')
    return SameClass(term)


def reciprocal() -> Term:
    """1 between (u, v) and (v, u), in a directed graph."""
    return Reciprocal()


def triangles() -> Term:
    """A third-order term for binary ties: Σ (y_j y_l − κ_j κ_l) over the triangles on a dyad.

    In a directed graph, a triangle is a transitive triple: i→j, j→k and i→k. The term has no
    matrix, so `flip` does not take it.
    """
    return Triangles()


def custom(W: Any, *, name: str = "custom") -> Term:
    """Weights of your own among dyads: symmetric, with a zero diagonal. They are copied.

    A flipped graph, or a DataFrame whose rows and columns are ``(source, target)`` tuples, is
    matched to the dyads by label, either way round if they are undirected. It must cover every
    dyad at risk, as ``flip(G, ..., potential=True)`` does, and may cover more. In a panel it
    serves every period; for weights that change, pass a mapping from period to W, or label the
    rows ``(period, source, target)``.

    A dense or sparse array is matched by position. Its rows follow the rows of ``dyads`` if that
    is given, and else ``list(flip(G, potential=True))``, with the model's ``bipartite`` and one
    period after another. Dyads that the model then drops lose their rows.

    ``name`` labels the coefficient.

    >>> custom([[0, 1, 0], [1, 0, 2], [0, 2, 0]], name="border")
    border
    """
    return custom_term(W, str(name))


def _checked(function: str, attrs: tuple[Hashable, ...], order: str) -> tuple[Hashable, ...]:
    check_choice("order", order, ("sorted", "label"))
    if not attrs or not all(isinstance(attr, Hashable) for attr in attrs):
        raise InputError(f'{function} takes names of node attributes, as in {function}("x", "y").')
    return attrs
