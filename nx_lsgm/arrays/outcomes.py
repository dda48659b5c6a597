"""Tie values as a family's statistics, and back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..errors import InputError
from .checks import checked_logit
from .options import check_choice

if TYPE_CHECKING:
    from ..numerics.lsgm.family import Family


class Outcome(ABC):
    """A value is one number a dyad, and 0 where there is no edge."""

    weight: str | None = None  # the edge attribute that holds it

    @abstractmethod
    def family(self) -> "Family": ...

    @abstractmethod
    def check_estimable(
        self, X: np.ndarray, values: np.ndarray, names: Sequence[str], counts: np.ndarray | None
    ) -> None:
        """Raise unless the independent model has an estimate. A row may be ``counts`` dyads."""

    def encode(self, values: np.ndarray, describe: Callable[[int], str]) -> np.ndarray:
        """The flat statistics. ``describe`` names a dyad whose value the family does not allow."""
        return values

    def decode(self, y: np.ndarray) -> np.ndarray:
        return y

    def names(self, covariates: list[str]) -> list[str]:
        """The names of the family's β, for a design with these columns."""
        return covariates


class Binary(Outcome):
    def family(self) -> "Family":
        from ..numerics.lsgm.family import Bernoulli

        return Bernoulli()

    def check_estimable(
        self, X: np.ndarray, values: np.ndarray, names: Sequence[str], counts: np.ndarray | None
    ) -> None:
        checked_logit(X, values if counts is None else values * counts, names, counts)

    def encode(self, values: np.ndarray, describe: Callable[[int], str]) -> np.ndarray:
        if len(bad := np.flatnonzero((values != 0) & (values != 1))):
            raise InputError(
                f"Dyad {describe(int(bad[0]))} has the value {values[bad[0]]:g}, but a binary tie "
                f"is 0 or 1. Choose a family for valued ties, or leave out `weight`."
            )
        return values


def outcome(family: str) -> Outcome:
    check_choice("family", family, ("bernoulli",))
    return Binary()
