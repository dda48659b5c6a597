"""Plots of degree distributions and attachment kernels."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..numerics import zeta
from ..numerics.degree_test import power_shares
from .attachment_text import describe_pvalue, kernel_base
from .axes import axes_or_new

if TYPE_CHECKING:
    from collections.abc import Sequence

    from matplotlib.axes import Axes

    from ..results.attachment import AttachmentKernel
    from ..results.power_law import DegreeTest, PowerLaw

_DATA = {"color": "0.25", "marker": "o", "markersize": 4, "linestyle": ""}
_LONGEST_RIVAL_CURVE = 1_000_000


def plot_power_law(fit: PowerLaw, ax: Axes | None, rivals: Sequence[str]) -> Axes:
    degrees = fit.histogram.index.to_numpy(float)
    at_least = fit.histogram.to_numpy()[::-1].cumsum()[::-1] / fit.n
    share = fit.n_tail / fit.n
    steps = fit.xmin + np.arange(min(degrees[-1] - fit.xmin + 1, _LONGEST_RIVAL_CURVE))
    masses = {
        name: fit.pmf(steps, name) for name in ([rivals] if isinstance(rivals, str) else rivals)
    }
    ax = _log_axes(ax, "Degree", "Share of nodes with at least this degree")
    ax.plot(degrees, at_least, label="observed", **_DATA)  # type: ignore[arg-type]
    grid = np.unique(np.geomspace(fit.xmin, degrees[-1], 200).round())
    curve = share * zeta.survival(grid, fit.alpha, float(fit.xmin))
    ax.plot(grid, curve, linewidth=2, label=f"power law, α = {fit.alpha:.2f}")
    shown = (grid[grid <= steps[-1]] - fit.xmin).astype(int)
    for name, mass in masses.items():
        curve = share * np.maximum(1 - np.cumsum(mass) + mass, 1e-15)
        ax.plot(steps[shown], curve[shown], "--", label=name.replace("_", " "))
    ax.axvline(fit.xmin, color="0.6", linestyle=":", label=f"xmin = {fit.xmin}")
    ax.set_ylim(at_least[-1] / 3, 1.5)
    ax.legend(loc="lower left")
    return ax


def plot_degree_test(test: DegreeTest, ax: Axes | None) -> Axes:
    ax = _log_axes(ax, "Degree", "Share of nodes with this degree")
    degrees = test.histogram.index.to_numpy()
    ax.plot(degrees, test.histogram / test.n, label="observed", **_DATA)  # type: ignore[arg-type]
    ends = power_shares(test.gamma, degrees[-1])[[0, -1]]
    ax.plot([1, degrees[-1]], ends, linewidth=2, label=f"power law, γ = {test.gamma:.2f}")
    ax.set_title(f"χ² = {test.statistic:,.1f}, df = {test.df}, {describe_pvalue(test.pvalue)}")
    ax.legend()
    return ax


def plot_kernel(fit: AttachmentKernel, ax: Axes | None) -> Axes:
    ax = _log_axes(ax, kernel_base(fit).strip("()").capitalize(), "Relative rate of new ties")
    table = fit.binned().query("gained > 0")
    base, rate = table["degree"].to_numpy() + fit.offset, table["kernel"].to_numpy()
    spread = np.exp(1.96 / np.sqrt(table["gained"].to_numpy()))
    bars = [rate - rate / spread, rate * spread - rate]
    ax.errorbar(base, rate, bars, label="observed, 95% interval", **_DATA)  # type: ignore[arg-type]
    ends = fit.kernel.index.to_numpy()[[0, -1]] + fit.offset
    low, high = fit.conf_int()
    label = f"exponent {fit.exponent:.2f} ({low:.2f} to {high:.2f})"
    ax.plot(ends, ends**fit.exponent, linewidth=2, label=label)
    pivot = np.exp(np.average(np.log(base), weights=table["gained"]))
    for exponent, style, name in (1, "--", "linear"), (0, ":", "uniform"):
        line = pivot**fit.exponent * (ends / pivot) ** exponent
        ax.plot(ends, line, style, color="0.6", label=name, zorder=1)
    ax.legend()
    return ax


def _log_axes(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    from matplotlib.ticker import LogFormatter

    ax = axes_or_new(ax)
    ax.set(xscale="log", yscale="log", xlabel=xlabel, ylabel=ylabel)
    ax.xaxis.set_major_formatter(LogFormatter())
    ax.xaxis.set_minor_formatter(LogFormatter(minor_thresholds=(1.5, 0.5)))
    return ax
