"""Plots of contingent homophily."""

from typing import Any

from matplotlib.axes import Axes

from ..results.contingent import ContingentHomophily
from .axes import axes_or_new, plain_label


def plot_contingent(result: ContingentHomophily, ax: Axes | None, **style: Any) -> Axes:
    ax = axes_or_new(ax)
    if not result.is_panel:
        counts = result.counts()
        shares = counts.div(counts.sum(axis=1), axis=0).drop(columns="none")
        shares.plot.bar(ax=ax, stacked=True, rot=0, legend=len(shares.columns) > 1, **style)
        ax.set(xlabel="Level of the homophily index", ylabel="Share of dyads with a tie")
        return ax
    periods = result.table.index
    x = periods if periods.dtype.kind in "iufM" else [plain_label(period) for period in periods]
    (line,) = ax.plot(x, result.coefficient, **style)
    ax.plot(x, result.coefficient.where(result.pvalue < 0.05), ".", color=line.get_color())
    ax.axhline(0, color="grey", linewidth=0.8)
    ax.set(xlabel="Period", ylabel="Homophily coefficient", title="Dots mark p < 0.05")
    return ax
