"""The observed network against the model's draws."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays.options import check_choice
from .axes import axes_or_new
from .gof_text import label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ..results.gof import GoodnessOfFit

_MOST_BARS = 25
_WIDE = 150  # a distribution with more values than this gets logarithmic axes


def plot_gof(gof: GoodnessOfFit, which: str | None, ax: Axes | None) -> Any:
    if which is not None or ax is not None:
        check_choice("which", which or "degree", [*gof.distributions, *gof.statistics.index])
        ax = axes_or_new(ax, figsize=(5.6, 3.6))
        _panel(ax, gof, which or "degree")
        ax.legend(frameon=False)
        return ax
    import matplotlib.pyplot as plt

    numbers = list(gof.statistics.index[gof.statistics["observed"].notna()])
    shown = [name for name in gof.distributions if "edges" in numbers or name == "strength"]
    shown = shown or list(gof.distributions)  # a complete graph's degrees say nothing
    rows = -(-len(shown) // 2), -(-len(numbers) // 4)
    heights = 2.9 * rows[0], 1.9 * rows[1]
    figure = plt.figure(figsize=(10, sum(heights)), layout="constrained")
    halves = figure.add_gridspec(2, 1, height_ratios=heights)
    for part, names in (
        (halves[0].subgridspec(rows[0], 2), shown),
        (halves[1].subgridspec(rows[1], 4), numbers),
    ):
        for place, name in enumerate(names):
            _panel(figure.add_subplot(part[place]), gof, name)
    figure.axes[0].legend(frameon=False)
    return figure


def _panel(ax: Axes, gof: GoodnessOfFit, name: str) -> None:
    if name in gof.distributions:
        _distribution(ax, gof.distributions[name])
        ax.set_ylabel("edges" if name == "shared_partners" else "nodes")
    else:
        _histogram(ax, gof.simulated[name].dropna().to_numpy(), gof.statistics.loc[name])
    ax.set_xlabel(label(name))
    ax.spines[["top", "right"]].set_visible(False)


def _distribution(ax: Axes, table: pd.DataFrame) -> None:
    shown = np.flatnonzero(table["observed"] + table["upper"])
    table = table.iloc[shown.min() : shown.max() + 1] if len(shown) else table
    band: dict[str, Any] = {"color": "C0", "alpha": 0.25, "linewidth": 0, "label": "95% of draws"}
    ax.fill_between(table.index, table["lower"], table["upper"], **band)
    ax.plot(table["mean"], color="C0", label="mean of draws")
    style = "o-" if len(table) <= _WIDE else "."
    ax.plot(table["observed"], style, color="black", markersize=3, linewidth=1, label="observed")
    if len(table) > _WIDE:
        ax.set_xscale("symlog", linthresh=1, linscale=0.3)
        ax.set_yscale("symlog", linthresh=1, linscale=0.3)
        ax.set_xlim(left=table.index[0])
    else:
        ax.locator_params(integer=table.index.dtype.kind == "i", min_n_ticks=1)
    ax.set_ylim(bottom=0)


def _histogram(ax: Axes, values: np.ndarray, row: pd.Series) -> None:
    ax.set_ylabel("draws")
    if not len(values):
        return
    if row["fixed"]:
        ax.axvline(row["observed"], color="black", label="observed")
        box = {"facecolor": ax.get_facecolor(), "linewidth": 0}
        ax.text(0.5, 0.5, "held fixed", ha="center", bbox=box, transform=ax.transAxes)
        ax.set(xticks=[row["observed"]], yticks=[], ylabel="")
        return
    # Every draw lacks some observed triangle, so the observed share of 1 is no yardstick.
    marked = [] if row.name == "triangles_reproduced" else [row["observed"]]
    reach = np.append(values, marked)
    bins: Any = np.histogram_bin_edges(reach, _MOST_BARS)
    if whole := row.name != "triangles_reproduced" and (reach % 1 == 0).all():
        width = np.ptp(reach) // _MOST_BARS + 1
        bins = np.arange(reach.min() - 0.5, reach.max() + width, width)
        ax.set_xlim(bins[0] - width / 2, bins[-1] + width / 2)
    ax.hist(values, bins, color="C0", alpha=0.5, label="draws")
    for observed in marked:
        ax.axvline(observed, color="black", label="observed")
    ax.locator_params("x", nbins=4, integer=whole, min_n_ticks=1)
    ax.locator_params("y", nbins=4, integer=True)
