"""The contingent homophily index, and its agreement with the ties."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import InputError, UndefinedError
from .tables import label_index

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DIRECTIONS = ("homophily_forward", "homophily_backward")


def _column(name: str, doc: str) -> Any:
    def read(self: "ContingentHomophily") -> Any:
        return self.table[name] if self.is_panel else self.table[name].iloc[0].item()

    return property(read, doc=doc)


@dataclass(frozen=True, eq=False, repr=False)
class ContingentHomophily:
    """The result of ``contingent_homophily``. For a panel, each estimate is a Series by period.

    Attributes
    ----------
    index : DataFrame
        One row a dyad: its labels, the columns of ``dyads``, and ``homophily``, the index as the
        source sees the target. In an undirected graph ``homophily`` is the mean of the two
        directions, which are ``homophily_forward`` and ``homophily_backward``.
    table : DataFrame
        One row a period: the estimates, the ``cut``, and the ``dyads`` used and ``dropped``.
    """

    index: pd.DataFrame
    table: pd.DataFrame
    _counts: dict[Any, np.ndarray] = field(repr=False)
    directed: bool

    coefficient = _column("coefficient", "1 if the levels of index and tie agree; 0 by chance.")
    se = _column("se", "The jackknife standard error, from leaving out one dyad at a time.")
    variance = _column("variance", "The coefficient's variance if independent dyads ignore traits.")
    statistic = _column("statistic", "Maoz's T: the coefficient over the root of ``variance``.")
    pvalue = _column("pvalue", "From shuffling the nodes.")
    correlation = _column("correlation", "Of the two levels: positive if ties rise with the index.")
    correlation_pvalue = _column("correlation_pvalue", "From the same shuffles.")
    dropped = _column("dropped", "The number of dyads that lack a trait.")

    @property
    def is_panel(self) -> bool:
        return self.table.index.tolist() != [None]

    @property
    def undefined(self) -> dict[Any, Any]:
        """The reason for each estimate that is NaN; by period for a panel."""
        reasons = self.table.attrs["undefined"]
        return reasons if self.is_panel else reasons.get(None, {})

    def counts(self, period: Any = None) -> pd.DataFrame:
        """Dyads by level of the index and of the tie. An undirected dyad is half in each view."""
        if self._checked(period) not in self._counts:
            raise UndefinedError(self.undefined[period]["coefficient"])
        table = self._counts[period]
        index, tie = ["not high", "high"], ["none", "tie"]
        if len(table) == 3:
            index, tie = ["zero", "low", "high"], ["none", "low", "high"]
        return pd.DataFrame(table, pd.Index(index, name="index"), pd.Index(tie, name="tie"))

    def matrix(self, period: Any = None) -> pd.DataFrame:
        """The index as each row's node sees each column's. Pairs not at risk are NaN."""
        rows = self.index
        if self._checked(period) is not None:
            rows = rows[rows["period"].isin([period])]
        codes, labels = pd.factorize(pd.concat([rows["source"], rows["target"]]))
        source, target = codes.reshape(2, -1)
        values = np.full((len(labels), len(labels)), np.nan)
        values[source, target] = rows["homophily" if self.directed else "homophily_forward"]
        if not self.directed:
            values[target, source] = rows["homophily_backward"]
        return pd.DataFrame(values, label_index(labels, "source"), label_index(labels, "target"))

    def summary(self) -> str:
        """The estimates as text."""
        from ..display.contingent_text import contingent_summary

        return contingent_summary(self)

    __repr__ = summary

    def plot(self, ax: "Axes | None" = None, **style: Any) -> "Axes":
        """A panel's coefficient over time; for a graph, the share of ties by level of the index."""
        from ..display.contingent_plots import plot_contingent

        return plot_contingent(self, ax, **style)

    def _checked(self, period: Any) -> Any:
        if period not in (periods := self.table.index.tolist()):
            choice = f"one from {periods[0]!r} to {periods[-1]!r}" if self.is_panel else "none"
            raise InputError(f"There is no period {period!r}. Pass {choice}.")
        return period
