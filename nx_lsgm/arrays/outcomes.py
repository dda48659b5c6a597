"""Tie values as a family's statistics, and back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np

from ..errors import InputError
from .checks import checked_logit
from .graph import Panel

if TYPE_CHECKING:
    from ..numerics.lsgm.family import Family
    from ..numerics.operators.base import Operator


class Outcome(ABC):
    """A value is one number a dyad, and 0 where there is no edge.

    An outcome learns its levels, unit or bound from the data, so a model calls its methods in the
    order below.
    """

    is_binary = False
    options: tuple[str, ...] = ()  # what the constructor takes from the user
    effect: str  # what a coefficient is added to

    def __init__(self, weight: str | None = None) -> None:
        self.weight = weight  # the edge attribute that holds the value

    def edge_codes(self, data: nx.Graph | Panel) -> Mapping[Any, int] | None:
        """The number that stands for each label on the edges, or None if they carry numbers."""
        return None

    def site_codes(self, y: Any) -> Any:
        """The user's array as numbers."""
        return y

    def kinds(self) -> dict[float, str] | None:
        """What each value is called, if values have no order."""
        return None

    @abstractmethod
    def encode(self, values: np.ndarray, describe: Callable[[int], str]) -> np.ndarray:
        """The flat statistics. ``describe`` names a dyad whose value the family does not allow."""

    @abstractmethod
    def check_estimable(
        self, X: np.ndarray, values: np.ndarray, names: Sequence[str], counts: np.ndarray | None
    ) -> None:
        """Raise unless the independent model has an estimate. A row may be ``counts`` dyads."""

    @abstractmethod
    def family(self, operators: Sequence["Operator"] = ()) -> "Family": ...

    def family_at(self, family: Any, baseline: np.ndarray) -> "Family":
        """``family``, made ready to simulate these natural parameters."""
        return family

    def names(self, covariates: list[str]) -> list[str]:
        """The names of the family's β, for a design with these columns."""
        return covariates

    def level_codes(self) -> dict[float, str]:
        """The values that the family allows, if they are few, and what each is called."""
        return {}

    def level_names(self) -> list[str]:
        return list(self.level_codes().values())

    def decode(self, y: np.ndarray) -> np.ndarray:
        return y

    def means(self, y: np.ndarray) -> np.ndarray:
        """From mean statistics, each dyad's mean value, or its chance of each of the levels."""
        return self.decode(y)

    def amounts(self, values: np.ndarray) -> tuple[np.ndarray, str]:
        """Two rows of values as numbers that can be added up, and a note on what these count."""
        return values, ""

    def labelled(self, values: np.ndarray) -> np.ndarray:
        """Values as the user wrote them."""
        return values


class Binary(Outcome):
    is_binary = True
    effect = "the log odds of a tie"

    def encode(self, values: np.ndarray, describe: Callable[[int], str]) -> np.ndarray:
        reason = "a binary tie is 0 or 1. Choose a family for valued ties, or leave out `weight`."
        refuse((values != 0) & (values != 1), values, describe, reason)
        return values

    def check_estimable(
        self, X: np.ndarray, values: np.ndarray, names: Sequence[str], counts: np.ndarray | None
    ) -> None:
        checked_logit(X, values if counts is None else values * counts, names, counts)

    def family(self, operators: Sequence["Operator"] = ()) -> "Family":
        from ..numerics.lsgm.family import Bernoulli

        return Bernoulli()


def refuse(bad: np.ndarray, values: np.ndarray, describe: Callable[[int], str], why: str) -> None:
    """Raise if any value is ``bad``."""
    if bad.any():
        first = int(bad.argmax())
        raise InputError(f"Dyad {describe(first)} has the value {values[first]:g}, but {why}")
