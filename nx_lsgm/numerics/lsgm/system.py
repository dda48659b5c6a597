"""A model without its parameters or its data: the family, the design and the terms."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property, partial
from typing import Any, Self

import numpy as np

from ..operators.base import Operator
from ..rank import triangular_factor
from .chain import Chain, Statistics, SwapChain, loaded, uncommon
from .family import Bernoulli, Family
from .rows import Centring, Rows
from .samplers import Listed
from .screened import gibbs_chain

_MOST_CELLS = 512
_MOST_STORED = 3e7  # numbers in a table of products


class System(ABC):
    """Inside, the design is orthonormal, so that no unit of measurement matters.

    ``to_beta`` turns coefficients on that design into the user's. A configuration ``y`` is in
    whatever form the system keeps it.
    """

    family: Family
    to_beta: np.ndarray
    approximations: list[str | None]
    forgetting = 1  # the sweeps in which a free chain without dependence forgets its start

    @abstractmethod
    def rows(self, y: Any) -> Rows: ...

    @abstractmethod
    def movable(self, y: Any) -> int:
        """How many sites lack the commonest value."""

    @abstractmethod
    def chain(
        self, y: Any, of: Statistics, rng: Any, *, fixed: bool, variance: np.ndarray | None = None
    ) -> Chain:
        """A chain from ``y``, following statistics given on ``rows(y)``.

        ``variance``, by cell, tells a ``fixed`` chain where ties come and go most readily.
        """

    def for_long_chains(self, y: Any) -> Self:
        return self

    def watched(self, y: Any) -> Self:
        """This system for free chains that should resemble ``y``, and need not be followed far."""
        return self

    def with_contrasts(self) -> Self:
        """This system, with rows among which ties can shift in every way that the terms favour."""
        return self

    @abstractmethod
    def free_steps(self, y: Any) -> int:
        """The steps in a free chain's sweep from ``y``."""

    def with_family(self, family: Family) -> Self:
        other = copy(self)
        other.family = family
        return other

    def to_user(self, params: np.ndarray) -> np.ndarray:
        """Inner parameters (β, then η) as the user's, along the last axis."""
        p = len(self.to_beta)
        return np.concatenate([params[..., :p] @ self.to_beta.T, params[..., p:]], axis=-1)

    def from_user(self, params: np.ndarray) -> np.ndarray:
        p = len(self.to_beta)
        return np.concatenate([np.linalg.solve(self.to_beta, params[:p]), params[p:]])


def orthonormal(X: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The transposed design with unit mean squares, and the matrix that undoes that."""
    R = triangular_factor(X * np.sqrt(counts / counts.sum())[:, None])
    size = np.linalg.norm(R, axis=0)
    full_rank = (np.abs(R.diagonal()) > 1e-11 * size).all()  # only a simulation's design may not be
    to_beta = np.linalg.inv(R) if full_rank else np.eye(len(R))
    return np.ascontiguousarray(to_beta.T @ X.T), to_beta


class ListedSystem(System):
    """Every dyad is a site, and ``y`` is a flat array."""

    def __init__(self, family: Family, X: np.ndarray, operators: Sequence[Operator]) -> None:
        self.family, self.operators, self.size = family, list(operators), len(X)
        self.approximations = [operator.approximation for operator in operators]
        X, cell = _distinct_rows(X)
        counts = np.ones(len(X)) if cell is None else np.bincount(cell).astype(float)
        self.X, self.to_beta = orthonormal(family.design(X), np.tile(counts, family.layers))
        first = len(X) * np.arange(family.layers)
        self.cell = None if cell is None else np.add.outer(first, cell).ravel()

    @cached_property
    def centrings(self) -> list[Centring]:
        cells = self.X.shape[1]
        small = self.cell is not None and cells * len(self.cell) <= _MOST_STORED
        return [
            (_Tabled if small and op.is_linear and cells <= op.cost else _Direct)(self, op)
            for op in self.operators
        ]

    def on_layers(self, product: Callable[[np.ndarray], np.ndarray], V: np.ndarray) -> np.ndarray:
        """An operator's ``product`` with each coupled layer of flat rows, and zero elsewhere."""
        coupled = self.family.coupled * self.size
        out = product(V[:, :coupled].reshape(-1, self.size)).reshape(len(V), coupled)
        return out if coupled == V.shape[1] else np.pad(out, [(0, 0), (0, V.shape[1] - coupled)])

    def rows(self, y: np.ndarray) -> Rows:
        fields = [self.on_layers(operator.fields, y[None]) for operator in self.operators]
        observed = np.reshape(fields, (len(fields), len(y)))
        return Rows(self.family, self.X, self.cell, y, None, observed, self.centrings)

    def movable(self, y: np.ndarray) -> int:
        return len(uncommon(y.reshape(self.family.layers, -1))[0])

    def free_steps(self, y: np.ndarray) -> int:
        return self.size

    def chain(
        self, y: Any, of: Statistics, rng: Any, *, fixed: bool, variance: np.ndarray | None = None
    ) -> Chain:
        if not fixed:
            return gibbs_chain(self.family, self.operators, y, of, rng)
        values = np.array(y, float).reshape(self.family.layers, -1)
        pool, proposals = np.arange(self.size, dtype=np.uint32), None
        if variance is not None and isinstance(self.family, Bernoulli) and np.ptp(variance) > 0:
            variance = variance if self.cell is None else variance[self.cell]
            proposals = np.maximum(np.rint(2 * variance / variance.mean()), 1).astype(np.int64)
            pool = np.repeat(pool, proposals)
        terms = loaded(self.family, self.operators, values)
        return SwapChain(
            self.family, Listed(values, pool), terms, *uncommon(values), proposals, of, rng
        )

    def for_long_chains(self, y: np.ndarray) -> Self:
        ties = int(np.count_nonzero(y[: self.size]))
        operators = [operator.for_long_chains(ties) for operator in self.operators]
        if all(new is old for new, old in zip(operators, self.operators, strict=True)):
            return self
        other = copy(self)
        other.operators, other.approximations = operators, [op.approximation for op in operators]
        vars(other).pop("centrings", None)
        return other


def _distinct_rows(X: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
    """The distinct rows and each row's place among them, or X and None if they are many."""
    size = np.maximum(np.abs(X[:: len(X) // 4096 + 1]).max(axis=0), 1e-100)
    keys = np.zeros(len(X))
    for column, mix in zip(X.T, np.random.default_rng(0).random(len(size)) / size, strict=True):
        keys += column * mix
    if len(np.unique(keys[:: len(X) // 4096 + 1])) <= _MOST_CELLS:
        distinct = np.unique(keys)
        cell, example = distinct.searchsorted(keys), np.empty(len(distinct), np.intp)
        example[cell] = np.arange(len(X))
        if np.array_equal(X[example][cell], X):
            return X[example], cell
    return X, None


class _Direct(Centring):
    weight: np.ndarray | None = None  # of each site, in a sample
    _remembered: tuple[np.ndarray, np.ndarray] | None = None

    def __init__(self, system: ListedSystem, operator: Operator) -> None:
        self.operator, self.cell, self.on_layers = operator, system.cell, system.on_layers

    def _spread(self, V: np.ndarray) -> np.ndarray:
        return V if self.cell is None else V.take(self.cell, axis=-1)

    def _slopes(self, at: np.ndarray, V: np.ndarray) -> np.ndarray:
        return self.on_layers(partial(self.operator.slopes, at), V)

    def expand(self, kappa: np.ndarray, V: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        stacked = self._spread(np.vstack([kappa, V]))
        if self._remembered is not None and np.array_equal(stacked, self._remembered[0]):
            out = self._remembered[1]
        else:
            out = self._slopes(
                stacked[0], stacked if self.weight is None else stacked * self.weight
            )
        # By Euler's theorem, a field of degree d is its own slope over d.
        return out[0] / (1 if self.operator.is_linear else 2), out[1:]

    def remember(self, kappa: np.ndarray, V: np.ndarray) -> None:
        if self.cell is None:
            stacked = np.vstack([kappa, V])
            self._remembered = stacked, self._slopes(kappa, stacked)

    def adjoint(self, kappa: np.ndarray, totals: np.ndarray) -> np.ndarray:
        out = self._slopes(self._spread(kappa), totals[None])[0]
        out = out if self.weight is None else out * self.weight
        return out if self.cell is None else np.bincount(self.cell, out, len(kappa))

    def gram(self, y: np.ndarray, V: np.ndarray) -> np.ndarray:
        return V @ self._slopes(y, V).T

    def curvature(self, totals: np.ndarray, V: np.ndarray) -> np.ndarray | float:
        # A sum over triangles treats its three sides alike.
        return 0.0 if self.operator.is_linear else self.gram(totals, self._spread(V))

    def among(self, sites: np.ndarray, weight: np.ndarray) -> Centring | None:
        if (operator := self.operator.among(sites)) is None:
            return None
        other = copy(self)
        other.operator, other.cell = operator, None if self.cell is None else self.cell[sites]
        other.on_layers, other.weight = lambda product, V: product(V), weight
        return other


class _Tabled(_Direct):
    """With few cells, W times each cell's indicator is found once."""

    def __init__(self, system: ListedSystem, operator: Operator) -> None:
        super().__init__(system, operator)
        self.table = self.on_layers(operator.apply, self._spread(np.eye(system.X.shape[1])))

    def expand(self, kappa: np.ndarray, V: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        out = np.vstack([kappa, V]) @ self.table
        return out[0], out[1:]

    def adjoint(self, kappa: np.ndarray, totals: np.ndarray) -> np.ndarray:
        return self.table @ totals

    def among(self, sites: np.ndarray, weight: np.ndarray) -> Centring:
        other = copy(self)
        other.table = self.table[:, sites]
        return other
