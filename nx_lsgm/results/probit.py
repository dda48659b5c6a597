"""The fitted spatial probit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from ..arrays.options import check_alpha
from ..display.probit_text import probit_summary
from .tables import coefficient_table


@dataclass(frozen=True, eq=False, repr=False)
class SpatialProbit:
    """Estimates of y* = ηWy* + Xβ + ε.

    Attributes
    ----------
    params : Series
        The betas, then ``eta``.
    effects : DataFrame
        The average ``direct``, ``indirect`` and ``total`` effect of each varying column of X on
        P(y = 1), each with its standard error.
    llf : float
        The simulated log likelihood.
    eta_range : tuple of float
        The open interval in which the model exists.
    draws, effective_draws
        The importance samples, and how many equally weighted ones they are worth.
    converged : bool
    warnings : tuple of str
    """

    params: pd.Series
    effects: pd.DataFrame
    llf: float
    nobs: int
    eta_range: tuple[float, float]
    row_standardized: bool
    draws: int
    effective_draws: float
    converged: bool
    warnings: tuple[str, ...]
    _covariance: np.ndarray
    _probabilities: pd.Series

    @property
    def bse(self) -> pd.Series:
        """Standard errors, from the curvature of the log likelihood."""
        return pd.Series(np.sqrt(self._covariance.diagonal()), self.params.index)

    @property
    def pvalues(self) -> pd.Series:
        """Two-sided Wald p-values."""
        return 2 * special.ndtr(-(self.params / self.bse).abs())

    def cov_params(self) -> pd.DataFrame:
        """The covariance of the estimates."""
        return pd.DataFrame(self._covariance, self.params.index, self.params.index, copy=True)

    def conf_int(self, alpha: float = 0.05) -> pd.DataFrame:
        """Wald intervals at level 1 − ``alpha``. That of η is cut to its valid range."""
        check_alpha(alpha)
        margin = special.ndtri(1 - alpha / 2) * self.bse
        table = pd.DataFrame({"lower": self.params - margin, "upper": self.params + margin})
        table.loc["eta"] = table.loc["eta"].clip(*self.eta_range)
        return table

    def predict(self) -> pd.Series:
        """P(y = 1) at each site, given X and none of the other outcomes."""
        return self._probabilities.copy()

    def table(self, alpha: float = 0.05) -> pd.DataFrame:
        """Each parameter's ``estimate``, ``se``, ``lower``, ``upper`` and ``pvalue``."""
        return coefficient_table(self, alpha)

    def summary(self) -> str:
        """The estimates and effects, as text."""
        return probit_summary(self)

    __repr__ = summary
