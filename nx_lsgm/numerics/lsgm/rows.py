"""One network, as the estimators see it: a row a dyad, or a row for many dyads that are alike."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from .family import Family


class Centring(ABC):
    """A term's field on the rows when each cell's dyads take their baseline mean, κ."""

    @abstractmethod
    def expand(self, kappa: np.ndarray, V: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The field, and its derivative as κ moves along each row of ``V``."""

    def remember(self, kappa: np.ndarray, V: np.ndarray) -> None:  # noqa: B027
        """A hint that `expand` will often be asked for these."""

    @abstractmethod
    def adjoint(self, kappa: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """The gradient in κ of the field's product with ``totals``, a vector on the rows."""

    @abstractmethod
    def gram(self, y: np.ndarray, V: np.ndarray) -> np.ndarray:
        """V W Vᵀ over all dyads, each taking its row's entries. W is the derivative at ``y``."""

    def among(self, sites: np.ndarray, weight: np.ndarray) -> "Centring | None":
        """On a sample of the rows that each stand for ``weight``, or None if it cannot be had."""
        return None

    def curvature(self, totals: np.ndarray, V: np.ndarray) -> np.ndarray | float:
        """The second derivatives, along the rows of ``V``, of what `adjoint` differentiates."""
        return 0.0


@dataclass(frozen=True, eq=False)
class Rows:
    """A cell is a distinct row of the design. Arrays are flat over layers (see `family`)."""

    family: Family
    X: np.ndarray  # by coefficient and cell
    cell: np.ndarray | None  # by row; None if each row is a cell
    y: np.ndarray
    weight: np.ndarray | None  # how many dyads a row stands for; only with one layer
    observed: np.ndarray  # each term's field on each row
    centrings: list[Centring]

    def spread(self, V: np.ndarray) -> np.ndarray:
        """Values by cell as values by row."""
        return V if self.cell is None else V.take(self.cell, axis=-1)

    def weighted(self, V: np.ndarray) -> np.ndarray:
        return V if self.weight is None else V * self.weight

    def levels(self) -> np.ndarray:
        """The indicator of each layer, by cell."""
        layers = self.family.layers
        return np.repeat(np.eye(layers), self.X.shape[1] // layers, axis=1)
