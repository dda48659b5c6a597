"""Results about the degree distribution."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..arrays.options import check_choice
from ..display import attachment_plots, attachment_text
from ..numerics import zeta
from .tables import label_index, with_reasons

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.axes import Axes

    from ..numerics.rivals import Law


@dataclass(frozen=True, eq=False)
class PowerLaw:
    """A discrete power law fitted to the degrees from ``xmin`` up.

    Attributes
    ----------
    alpha, se : float
        The exponent, and its standard error given ``xmin``.
    xmin : int
    distance : float
        The Kolmogorov-Smirnov distance between the tail and the fit.
    pvalue : float
        The bootstrap goodness of fit; small values rule the power law out. NaN with no draws.
    n, n_tail : int
        How many values are positive, and how many are at least ``xmin``.
    draws : int
        The bootstrap samples behind ``pvalue``.
    histogram : Series
        The count of each positive value.
    """

    alpha: float
    xmin: int
    se: float
    distance: float
    pvalue: float
    n: int
    n_tail: int
    draws: int
    histogram: pd.Series = field(repr=False)
    _rivals: dict[str, Law] = field(default_factory=dict, init=False, repr=False)

    def pmf(self, values: Sequence[float] | np.ndarray, law: str = "power_law") -> np.ndarray:
        """The probabilities of whole ``values`` within the tail, under the fit or a rival."""
        x = np.asarray(values, float)
        mass = np.zeros(x.shape)
        mass[x >= self.xmin] = np.exp(self._log_pmf(x[x >= self.xmin], law))
        return mass

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Likelihood ratio tests against each rival on the same tail, fitted on first use.

        A positive ``log_ratio`` favors the power law. ``favors`` names the better law where
        ``pvalue`` is under 0.05, and is "neither" otherwise.
        """
        from ..numerics.rivals import NESTING, RIVALS, likelihood_ratio

        x, counts = self._tail
        rows: list[list[object]] = []
        reasons = {}
        for name in RIVALS:
            gaps = self._log_pmf(x, "power_law") - self._log_pmf(x, name)
            if not np.isfinite(gaps).all():
                rows.append([np.nan, np.nan, np.nan, None, {}])
                reasons[name] = "Its probabilities underflow on this tail."
                continue
            ratio, z, pvalue = likelihood_ratio(gaps, counts, name in NESTING)
            favors = "neither" if pvalue >= 0.05 else "power_law" if ratio > 0 else name
            params = {key: float(value) for key, value in self._rivals[name].params.items()}
            rows.append([ratio, z, pvalue, favors, params])
        columns = ["log_ratio", "z", "pvalue", "favors", "params"]
        return with_reasons(pd.DataFrame(rows, label_index(RIVALS, "rival"), columns), reasons)

    def summary(self) -> str:
        """The fit and its comparisons, as text."""
        return attachment_text.power_law_summary(self)

    def plot(
        self, ax: Axes | None = None, *, rivals: Sequence[str] = ("lognormal", "exponential")
    ) -> Axes:
        """The share of nodes at or above each degree, with the fit and the named rivals."""
        return attachment_plots.plot_power_law(self, ax, rivals)

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "_rivals": {}}  # fitted laws are closures, which do not pickle

    @property
    def _tail(self) -> tuple[np.ndarray, np.ndarray]:
        tail = self.histogram[self.histogram.index >= self.xmin]
        return tail.index.to_numpy(float), tail.to_numpy()

    def _log_pmf(self, x: np.ndarray, law: str) -> np.ndarray:
        if law == "power_law":
            return zeta.log_pmf(x, self.alpha, float(self.xmin))
        from ..numerics.rivals import RIVALS, fit_rival

        check_choice("law", law, ["power_law", *RIVALS])
        if law not in self._rivals:
            self._rivals[law] = fit_rival(law, *self._tail, float(self.xmin), self.alpha)
        with np.errstate(all="ignore"):
            return self._rivals[law].log_pmf(x)


@dataclass(frozen=True, eq=False)
class DegreeTest:
    """Maoz's χ² test of the whole degree distribution against a power law.

    Attributes
    ----------
    gamma : float
        The exponent in [0.5, 4] with the least χ².
    statistic, df, pvalue
        Pearson's χ² on counts, its degrees of freedom and its p-value.
    n : int
        The nodes of positive degree.
    shares_gamma, shares_statistic : float
        The same fit with shares in place of counts, as in the paper. It is descriptive only: the
        statistic has no χ² distribution, so it has no p-value.
    table : DataFrame
        The pooled cells: ``first`` and ``last`` degree, ``observed`` and ``expected`` nodes.
    histogram : Series
        The count of each positive degree.
    """

    gamma: float
    statistic: float
    df: int
    pvalue: float
    n: int
    shares_gamma: float
    shares_statistic: float
    table: pd.DataFrame = field(repr=False)
    histogram: pd.Series = field(repr=False)

    def summary(self) -> str:
        """The test as text."""
        return attachment_text.degree_test_summary(self)

    def plot(self, ax: Axes | None = None) -> Axes:
        """The share of nodes at each degree, with the best power law."""
        return attachment_plots.plot_degree_test(self, ax)
