"""A model of a sparse network whose dyads fall into few cells, so that none need be listed."""

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np

from ..cells import Cells, cell_of, random_dyad
from ..generic import implements
from ..operators.cellwise import Cellwise, Reversing
from ..tie_set import expect_in, holds, insert, remove, reverse_of, tie_set
from .births import BirthChain, loaded_terms
from .census import Census
from .chain import Chain, Statistics, SwapChain
from .family import Bernoulli
from .rows import Centring, Rows
from .samplers import exchange, expect_site, propose, row_of, take_up, value_of
from .streams import below, uniform
from .system import System, orthonormal

_REVERSE_SHARE = 0.3  # of the proposals, where ties may be returned far more often than by chance


class UnlistedSystem(System):
    """``X`` has a row a cell, and ``y`` is the sorted ids of the ties (see `tie_set`).

    A chain's statistics must be the same throughout a cell. A free one may hold ``most`` ties.
    """

    forgetting = 12

    def __init__(self, cells: Cells, X: np.ndarray, terms: Sequence[Cellwise], most: int) -> None:
        self.family, self.cells, self.terms, self.most = Bernoulli(), cells, list(terms), most
        self.approximations = [None] * len(terms)
        self.X, self.to_beta = orthonormal(X, cells.size)

    def census(self, y: np.ndarray) -> Census:
        by_degree = any(term.reads_degrees for term in self.terms)
        return Census(self.cells, y, by_degree, any(term.reads_reverse for term in self.terms))

    def rows(self, y: np.ndarray) -> Rows:
        census = self.census(y)
        observed = np.reshape([term.observed(census) for term in self.terms], (-1, len(census.y)))
        centrings: list[Centring] = [_ByCell(term, census) for term in self.terms]
        return Rows(self.family, self.X, census.cell, census.y, census.weight, observed, centrings)

    def movable(self, y: np.ndarray) -> int:
        return len(y)

    def free_steps(self, y: np.ndarray) -> int:
        return 3 * len(y) + len(self.cells.kind)

    def watched(self, y: np.ndarray) -> Self:
        other = copy(self)
        other.most = 10 * len(y) + 1000
        return other

    def with_contrasts(self) -> Self:
        # Every eigenvalue of a term has an eigenvector that is constant on these cells.
        other = copy(self)
        other.cells, old = self.cells.split()
        other.X, other.terms = self.X[:, old], [term.among(other.cells, old) for term in self.terms]
        return other

    def chain(
        self, y: Any, of: Statistics, rng: Any, *, fixed: bool, variance: np.ndarray | None = None
    ) -> Chain:
        cells, reverses = self.cells, any(isinstance(term, Reversing) for term in self.terms)
        of = of._replace(tracked=of.tracked[:, : len(cells.size)].copy())  # see `Census`
        if not fixed:
            return BirthChain(cells, self.terms, y, of, rng, reverses, self.most)
        weights = cells.size * (1 if variance is None else variance)
        pool, chance = cells.pool(weights / weights.sum() + 0.1 * cells.size / cells.size.sum())
        share = _REVERSE_SHARE * reverses
        if reverses:  # a second row for each cell: its dyads whose reverse is a tie
            chance = np.append(chance, chance + share / (1 - share) / max(len(y), 1))
            of = of._replace(tracked=np.tile(of.tracked, 2))
        space = Unlisted(cells, y, tie_set(y, len(y)), pool, share, np.zeros(16, np.uint64))
        terms = loaded_terms(self.terms, y, len(y))
        chain = _Swaps(self.family, space, terms, y.copy(), (0.0,), chance, of, rng)
        chain.space = space._replace(ties=chain.active)
        return chain


class _Swaps(SwapChain):
    def values(self) -> np.ndarray:
        return np.sort(self.active)


class _ByCell(Centring):
    def __init__(self, term: Cellwise, census: Census) -> None:
        self.term, self.census = term, census

    def expand(self, kappa: np.ndarray, V: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        out = self.term.product(np.vstack([kappa, V])).take(self.census.cell, axis=1)
        return out[0], out[1:]

    def adjoint(self, kappa: np.ndarray, totals: np.ndarray) -> np.ndarray:
        count = self.term.cells.size
        return count * self.term.product(np.bincount(self.census.cell, totals)[None] / count)[0]

    def gram(self, y: np.ndarray, V: np.ndarray) -> np.ndarray:
        return self.term.gram(self.census, V)


class Unlisted(NamedTuple):
    """A space for `samplers.swaps`, which asks only about one tie and the latest proposal."""

    cells: Cells
    ties: np.ndarray  # the chain's own list, which it keeps up to date
    table: np.ndarray
    pool: np.ndarray
    reverse_share: float
    proposed: np.ndarray  # the latest proposal, its value, and that of the tie


@implements(propose, Unlisted)
def _propose(space: Unlisted, stream: np.ndarray) -> int:
    return random_dyad(space.cells, space.pool[below(stream, len(space.pool))], stream)


@implements(expect_site, Unlisted)
def _expect_site(space: Unlisted, tracked: np.ndarray, site: int) -> None:
    expect_in(space.table, site)


@implements(take_up, Unlisted)
def _take_up(space: Unlisted, site: int, stream: np.ndarray) -> int:
    if space.reverse_share and uniform(stream) < space.reverse_share:
        site = reverse_of(space.ties[below(stream, len(space.ties))])
    space.proposed[0], space.proposed[1], space.proposed[2] = site, holds(space.table, site), 1
    return site


@implements(row_of, Unlisted)
def _row_of(space: Unlisted, site: int) -> int:
    row = cell_of(space.cells, site)
    if space.reverse_share:
        # The move back starts from where the proposed dyad is a tie.
        back = reverse_of(site)
        if back == space.proposed[0] or holds(space.table, back):
            row += len(space.cells.size)
    return row


@implements(value_of, Unlisted)
def _value_of(space: Unlisted, layer: int, site: int) -> float:
    return 1.0 if space.proposed[1 if site == space.proposed[0] else 2] else 0.0


@implements(exchange, Unlisted)
def _exchange(space: Unlisted, a: int, b: int) -> None:
    remove(space.table, a)
    insert(space.table, b)
    space.proposed[1], space.proposed[2] = 1, 0
