"""Ties whose value is an amount: any number, or a count."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError, NotEstimableError
from .checks import check_design, check_varies, checked_baseline
from .options import check_count
from .outcomes import Outcome, refuse

if TYPE_CHECKING:
    from ..numerics.lsgm.family import Family
    from ..numerics.operators.base import Operator

_LARGEST_COUNT = 1e12


class Continuous(Outcome):
    """Inside, values are in a unit near their spread, so that the user's unit does not matter."""

    options = ("scale",)
    effect = "the mean value"

    def __init__(self, weight: str | None, scale: Any = 1.0) -> None:
        super().__init__(weight)
        if isinstance(scale, bool) or not isinstance(scale, Real) or not 0 < float(scale) < np.inf:
            raise InputError(f"scale is a variance, and must be a positive number, not {scale!r}.")
        self.variance, self.coefficients = float(scale), 0

    def encode(self, values: np.ndarray, describe: Callable[[int], str]) -> np.ndarray:
        refuse(np.abs(values) > 1e100, values, describe, "that is too large. Rescale the values.")
        # Dividing by a power of 2 loses nothing, and zeros stay zeros unless all values are remote.
        self.unit = float(2 ** np.round(np.log2(values.std() or np.sqrt(self.variance))))
        middle = float(np.round(np.median(values) / self.unit))
        self.origin = middle if abs(middle) > 4 else 0.0
        return values / self.unit - self.origin

    def decode(self, y: np.ndarray) -> np.ndarray:
        return (y + self.origin) * self.unit

    def check_estimable(
        self, X: np.ndarray, values: np.ndarray, names: Sequence[str], counts: np.ndarray | None
    ) -> None:
        check_varies(values)
        check_design(X, names)
        X = X / np.abs(X).max(axis=0)
        residuals = values - X @ np.linalg.lstsq(X, values)[0]
        if len(X) == len(names) or residuals.std() < 1e-7 * values.std():
            raise NotEstimableError(
                "The covariates predict every value exactly, so there is no variance to model. "
                "Remove the term that repeats the values."
            )
        self.coefficients = len(names)
        self.variance = float(residuals @ residuals / (len(X) - len(names)))

    def family(self, operators: Sequence["Operator"] = ()) -> "Family":
        from ..numerics.lsgm.gaussian import Gaussian
        from ..numerics.lsgm.region import Region

        scale = self.variance / self.unit**2
        return Gaussian(Region(operators), scale, self.origin, self.unit, self.coefficients)


class Counts(Outcome):
    options = ("bound",)
    effect = "the log of the mean count"

    def __init__(self, weight: str | None, bound: Any = None) -> None:
        super().__init__(weight)
        self.bound = None if bound is None else check_count("bound", bound, 1)
        self.largest = 0.0  # of the counts and their means

    def encode(self, values: np.ndarray, describe: Callable[[int], str]) -> np.ndarray:
        odd = (values < 0) | (values % 1 != 0) | (values > _LARGEST_COUNT)
        reason = (
            'a count is a whole number from 0 to 1e12. For other numbers, use family="gaussian".'
        )
        refuse(odd, values, describe, reason)
        if self.bound is not None:
            reason = f"the bound is {self.bound}. Raise it, or leave it out."
            refuse(values > self.bound, values, describe, reason)
        self.largest = float(values.max(initial=0))
        return values

    def labelled(self, values: np.ndarray) -> np.ndarray:
        return values.astype(np.int64)

    def check_estimable(
        self, X: np.ndarray, values: np.ndarray, names: Sequence[str], counts: np.ndarray | None
    ) -> None:
        from ..numerics.lsgm.poisson import Poisson

        check_varies(values)
        check_design(X, names)
        family = Poisson(self.bound or int(1e3 * _LARGEST_COUNT))
        self.largest = max(self.largest, np.exp(checked_baseline(family, X, values, names).max()))

    def family(self, operators: Sequence["Operator"] = ()) -> "Family":
        from ..numerics.lsgm.poisson import Poisson, far_bound

        return Poisson(self.bound or far_bound(self.largest))

    def family_at(self, family: Any, baseline: np.ndarray) -> "Family":
        from ..numerics.lsgm.poisson import far_bound

        if self.bound is not None:
            return family
        if baseline.max() > np.log(_LARGEST_COUNT):
            raise InputError(
                f"These params give a dyad a mean count of exp({baseline.max():.4g}). They are on "
                f"the log scale: lower them, or set a bound."
            )
        return replace(family, bound=max(family.bound, far_bound(np.exp(baseline.max()))))
