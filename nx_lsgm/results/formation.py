"""Regressions whose rows are dyads: the formation logit and the model of clique overlap."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from ..arrays.options import check_alpha
from .tables import coefficient_table


@dataclass(frozen=True, eq=False, repr=False)
class DyadicRegression:
    """What both models have.

    Attributes
    ----------
    params : Series
    errors : str
        The kind of standard errors.
    df : int
        The degrees of freedom of the t tests: one fewer than the nodes, pairs or rows.
    nobs, nodes, self_loops : int
        The dyad-periods and distinct nodes that were used, and the self-loops left out.
    dropped : dict
        The number of dyad-periods left out for each reason.
    undefined : dict
        The reason for each standard error that is NaN.
    """

    params: pd.Series
    covariance: pd.DataFrame
    fitted: pd.Series
    errors: str
    df: int
    nobs: int
    nodes: int
    self_loops: int
    dropped: dict[str, int]
    undefined: dict[str, str]

    @property
    def bse(self) -> pd.Series:
        return pd.Series(np.sqrt(np.diag(self.covariance)), self.params.index)

    @property
    def tvalues(self) -> pd.Series:
        return self.params / self.bse

    @property
    def pvalues(self) -> pd.Series:
        return 2 * stdtr(self.df, -self.tvalues.abs())

    def cov_params(self) -> pd.DataFrame:
        return self.covariance.copy()

    def conf_int(self, alpha: float = 0.05) -> pd.DataFrame:
        """The ``lower`` and ``upper`` ends of each interval of level 1 − ``alpha``."""
        check_alpha(alpha)
        reach = stdtrit(self.df, 1 - alpha / 2) * self.bse
        return pd.DataFrame({"lower": self.params - reach, "upper": self.params + reach})

    def predict(self) -> pd.Series:
        """The fitted mean of each dyad-period in the sample."""
        return self.fitted.copy()

    def table(self, alpha: float = 0.05) -> pd.DataFrame:
        """Each parameter's ``estimate``, ``se``, ``lower``, ``upper`` and ``pvalue``."""
        return coefficient_table(self, alpha)

    def summary(self) -> str:
        """The model as text."""
        from ..display.formation_text import regression_text

        return regression_text(self)

    __repr__ = summary

    def _repr_html_(self) -> str:
        from ..display.formation_text import regression_html

        return regression_html(self)


@dataclass(frozen=True, eq=False, repr=False)
class FormationLogit(DyadicRegression):
    """The result of ``formation_logit``.

    Attributes
    ----------
    pif : float
        The improvement in fit: (share correct − modal share)/(1 − modal share), where a tie is
        predicted above a probability of one half. For rare ties it is often 0.
    pseudo_r2 : float
        McFadden's: 1 − log likelihood / that of an intercept alone.
    baseline : float
        The probability of a tie with every column at its mean.
    effects : DataFrame
        The probability as each variable goes from ``low`` to ``high`` with the rest at their
        means, and its ``percent_change``. The reason for a NaN is in ``.attrs["undefined"]``.
    knots : list
        The knots of the spline. ``since_tie[k]`` is its height at knot k, above the first knot.
    notes : list
        What was warned of.
    """

    outcome: str
    ties: int
    log_likelihood: float
    pseudo_r2: float
    pif: float
    baseline: float
    effects: pd.DataFrame
    knots: list[float]
    notes: list[str]


@dataclass(frozen=True, eq=False, repr=False)
class OverlapModel(DyadicRegression):
    """The result of ``clique_overlap_gee``.

    Attributes
    ----------
    correlation : float
        The working correlation between two periods of one dyad; 0 if none was estimated.
    """

    standardized: bool
    family: str
    correlation: float
