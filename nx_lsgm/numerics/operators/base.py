"""What every dependence term gives the estimators and the samplers."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np


class Operator(ABC):
    """A symmetric W with a zero diagonal, among ``size`` sites. Vectors are the rows of arrays."""

    size: int
    approximation: str | None = None  # how this W differs from the one asked for
    is_linear = True
    cost = 8  # of a product: about how many stored columns could be summed in its time
    steps = 0.0  # the weights that a product computes, if it computes any

    @abstractmethod
    def apply(self, V: np.ndarray) -> np.ndarray:
        """W times each row of ``V``."""

    @abstractmethod
    def form(self, layers: int) -> Any:
        """A NamedTuple for `field` and `shift`, with every site at zero in each of ``layers``."""

    def fields(self, V: np.ndarray) -> np.ndarray:
        """What the other sites add to each site, for each row of values in ``V``."""
        return self.apply(V)

    def slopes(self, at: np.ndarray, V: np.ndarray) -> np.ndarray:
        """The derivative of `fields` at the values ``at``, along each row of ``V``."""
        return self.apply(V)

    def among(self, sites: np.ndarray) -> "Operator | None":
        """W among some of the sites, in rising order, or None if that would save little."""
        return None

    def for_long_chains(self, ties: int) -> "Operator":
        """This W, or a close one whose sampler is faster with ``ties`` sites non-zero."""
        return self


def field(form: Any, layer: int, site: int) -> float:
    """Compiled: what the other sites add to ``site``, whose own value has been shifted out."""
    raise NotImplementedError


def shift(form: Any, layer: int, site: int, change: float) -> None:
    """Compiled: add ``change`` to the value of ``site``."""
    raise NotImplementedError


def expect(form: Any, site: int) -> None:
    """Compiled: start to load what ``site`` will need. A small form can do without."""
    raise NotImplementedError


def block_of(start: np.ndarray) -> np.ndarray:
    """The block of each item, where block b holds the items ``start[b]:start[b + 1]``."""
    return np.repeat(np.arange(len(start) - 1, dtype=np.int32), np.diff(start))
