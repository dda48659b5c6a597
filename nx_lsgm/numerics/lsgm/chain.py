"""A Markov chain over listed sites, run in short calls so that it can be interrupted."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...errors import TooLargeError
from ..operators.base import Operator
from ..parallel import checkpoint
from . import samplers
from .family import Family
from .streams import new_stream

_STEPS_PER_CALL = 300_000


class CollapseError(TooLargeError):
    """A free chain over unlisted dyads has passed the number of ``ties`` that it may hold."""

    ties: int


class Statistics(NamedTuple):
    """What a chain follows, as `samplers` describes. Statistic 0 sets the distribution."""

    tracked: np.ndarray  # by statistic and flat row
    loading: np.ndarray  # by term and statistic
    stiffness: np.ndarray | None = None


class Chain(ABC):
    """Statistics start from zero. A sweep visits every site, or proposes two swaps for each tie."""

    steps: int  # in a sweep

    def __init__(
        self, family: Family, terms: tuple, tracked: np.ndarray, loading: np.ndarray, rng: Any
    ) -> None:
        self.family, self.terms, self.stream = family, terms, new_stream(rng)
        by_site = np.moveaxis(tracked.reshape(len(tracked), family.layers, -1), 0, 2)
        self.ledger = samplers.Ledger(
            np.ascontiguousarray(by_site),
            np.ascontiguousarray(loading, float),
            _padded(len(tracked)),
            family.coupled,
            _padded(family.layers * len(terms)).reshape(family.layers, len(terms)),
        )

    @abstractmethod
    def values(self) -> Any:
        """A copy of the present configuration."""

    @abstractmethod
    def advance(self, sweeps: int, trace: np.ndarray) -> None:
        """Fill ``trace`` with the statistics after every ``sweeps`` sweeps."""

    def run(self, records: int, sweeps: int = 1) -> np.ndarray:
        """The statistics after each of ``records`` runs of ``sweeps`` sweeps."""
        trace = np.zeros((records, len(self.ledger.state)))
        at_once = max(_STEPS_PER_CALL // max(self.steps, 1), 1)
        batch = max(at_once // max(sweeps, 1), 1)
        for first in range(0, records, batch):
            for done in range(0, sweeps, at_once):
                checkpoint()
                self.advance(min(at_once, sweeps - done), trace[first : first + batch])
        return trace


def _padded(count: int) -> np.ndarray:
    """Zeros that share no cache line with another thread's."""
    return np.zeros(count + 16)[8:-8]


def loaded(family: Family, operators: Sequence[Operator], values: np.ndarray) -> tuple:
    terms = tuple(operator.form(family.coupled) for operator in operators)
    for layer in range(family.coupled):
        sites = np.flatnonzero(values[layer]).astype(np.uint64)
        samplers.load(terms, layer, sites, values[layer, sites])
    return terms


class GibbsChain(Chain):
    def __init__(
        self, family: Family, operators: Sequence[Operator], y: np.ndarray, of: Statistics, rng: Any
    ) -> None:
        self.y = np.array(y, float).reshape(family.layers, -1)
        super().__init__(family, loaded(family, operators, self.y), of.tracked, of.loading, rng)
        self.steps = self.y.shape[1]
        self._drawing = family.form(), _padded(family.layers), _padded(family.layers)

    def values(self) -> np.ndarray:
        return self.y.flatten()

    def advance(self, sweeps: int, trace: np.ndarray) -> None:
        samplers.gibbs(self.y, self.terms, self.ledger, *self._drawing, self.stream, sweeps, trace)


class SwapChain(Chain):
    """``proposals`` is proportional to how often ``space`` proposes each row's site."""

    def __init__(
        self,
        family: Family,
        space: Any,
        terms: tuple,
        active: np.ndarray,
        common: tuple[float, ...],
        proposals: np.ndarray | None,
        of: Statistics,
        rng: Any,
    ) -> None:
        super().__init__(family, terms, of.tracked, of.loading, rng)
        if proposals is not None:  # the Hastings correction, for binary values
            self.ledger.tracked[0, :, 0] -= (1 - 2 * common[0]) * np.log(proposals)
        self.space, self.active, self.common = space, active.astype(np.uint64), common
        self.stiffness = np.zeros(len(of.tracked)) if of.stiffness is None else of.stiffness
        self.steps = 2 * max(len(active), 8) if len(active) else 0
        self._change = _padded(len(of.tracked))

    def values(self) -> Any:
        return self.space.values.flatten()

    def advance(self, sweeps: int, trace: np.ndarray) -> None:
        model = self.space, self.terms, self.ledger, self.active, self.common, self.stiffness
        coldness, steps = 1 / self.family.scale, sweeps * self.steps
        samplers.swaps(*model, self._change, coldness, self.stream, steps, trace)


def uncommon(values: np.ndarray) -> tuple[np.ndarray, tuple[float, ...]]:
    """The sites that do not have the commonest value, and that value in each layer."""
    keys = np.sqrt(np.arange(1, len(values) + 1) + 0.1) @ values
    _, example, counts = np.unique(keys, return_index=True, return_counts=True)
    site = example[counts.argmax()]
    return np.flatnonzero(keys != keys[site]), tuple(values[:, site].tolist())
