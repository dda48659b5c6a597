"""Plots of mixing tables, random-graph tests and statistics over time."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays.options import check_choice
from ..errors import InputError
from ..results.baseline import RandomGraphTest
from ..results.homophily import Homophily
from .axes import axes_or_new, plain_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["plot_mixing", "plot_panel", "plot_random_graph_test"]

MOST_GROUPS = 30
MOST_ANNOTATED = 10


def plot_mixing(result: Homophily, ax: "Axes | None" = None) -> "Axes":
    """A heat map of each mixing cell's share of ties, coloured by its excess over chance.

    Chance is the product of the cell's margins. Past 30 groups, those with the most ties are shown.

    Examples
    --------
    >>> import networkx as nx, nx_lsgm as lsgm
    >>> ax = plot_mixing(lsgm.homophily(nx.karate_club_graph(), "club", permutations=0))
    """
    if not isinstance(result, Homophily):
        raise InputError("plot_mixing takes the result of homophily for one graph.")
    table = result.mixing
    shares = table.to_numpy()
    rows, columns = shares.sum(1), shares.sum(0)
    shown = np.sort(np.argsort(-(rows + columns), kind="stable")[:MOST_GROUPS])
    shares = shares[np.ix_(shown, shown)]
    excess = 100 * (shares - np.outer(rows[shown], columns[shown]))
    # The floor keeps a slight excess pale.
    limit = max(np.abs(excess).max(), 15 * rows.max() * columns.max())

    ax = axes_or_new(ax)
    image = ax.imshow(excess, cmap="RdBu", vmin=-limit, vmax=limit, aspect="auto")
    ax.figure.colorbar(image, ax=ax, label="Points above chance")
    labels = [plain_label(label, 24) for label in table.index[shown]]
    size = "medium" if len(shown) <= MOST_ANNOTATED else "x-small"
    ax.set_xticks(range(len(shown)), labels, size=size)
    ax.set_yticks(range(len(shown)), labels, size=size)
    if isinstance(table.index[0], pd.Interval):
        ax.set_xticks(range(len(shown)), [label.replace(" to ", "\nto ") for label in labels])
    elif len(shown) * max(map(len, labels)) > 36:
        for label in ax.get_xticklabels():
            label.set(rotation=45, ha="right", rotation_mode="anchor")
    if len(shown) <= MOST_ANNOTATED:
        for (row, column), share in np.ndenumerate(shares):
            colour = "white" if abs(excess[row, column]) > 0.6 * limit else "black"
            size = "medium" if len(shown) <= 6 else "x-small"
            ax.text(column, row, f"{share:.1%}", ha="center", va="center", c=colour, size=size)
    name = plain_label(result.attribute, 24)
    title = f"Mixing by {name}: coefficient {result.coefficient:.3f}"
    if len(shown) < len(table):
        title += f"\n(the {len(shown)} largest of {len(table)} groups)"
    ends = (" of source", " of target") if result.directed else ("", "")
    ax.set(title=title, ylabel=name + ends[0], xlabel=name + ends[1])
    return ax


def plot_random_graph_test(result: RandomGraphTest, ax: "Axes | None" = None) -> "Axes":
    """A histogram of the statistic over the random graphs, with a line at the observed value."""
    ax = axes_or_new(ax)
    bins: Any = "auto"
    distinct = np.unique(result.simulated.round(12))
    if len(distinct) <= 40:
        # Bins centred on the few values, so that none is shared or skipped.
        step = np.diff(distinct).min() if len(distinct) > 1 else abs(distinct[0]) / 10 or 1
        if np.ptp(distinct) <= 60 * step:
            bins = np.arange(distinct[0] - step / 2, distinct[-1] + step, step)
    kept = "edge count" if result.null == "edges" else result.null
    ax.hist(result.simulated, bins, color="0.7", label=f"Random graphs, same {kept}")
    ax.axvline(result.observed, color="C3", label=f"Observed (p = {result.pvalue:.3g})")
    ax.set(xlabel=plain_label(result.statistic), ylabel="Graphs")
    ax.margins(y=0.2)
    ax.legend()
    return ax


def plot_panel(
    table: pd.DataFrame | pd.Series | Mapping[Any, pd.DataFrame | pd.Series],
    columns: str | Sequence[str] | None = None,
    ax: Any = None,
) -> Any:
    """Statistics over time, one plot for each column. An undefined value leaves a gap.

    Parameters
    ----------
    table : DataFrame or Series with one row a period, or a mapping from name to such tables
        What a measure returns for a panel. Each table of a mapping is one line.
    columns : str or list of str, optional
        By default a table of homophily shows its coefficient, with a band of 1.96 standard errors;
        a table of random-graph tests, the observed value against the random graphs' 95% range;
        and any other table, all its numeric columns.
    ax : Axes, or one for each column, optional

    Returns
    -------
    Axes, or for several columns an array of them

    Examples
    --------
    >>> import networkx as nx, nx_lsgm as lsgm
    >>> panel = {year: nx.barabasi_albert_graph(year - 1980, 2, seed=1) for year in (2000, 2010)}
    >>> len(plot_panel(lsgm.structure(panel), ["transitivity", "centralization"]))
    2
    """
    from matplotlib.ticker import MaxNLocator

    named = table if isinstance(table, Mapping) else {None: table}
    frames = {name: _frame(part) for name, part in named.items()}
    if not frames:
        raise InputError("There is no table to plot.")
    first = next(iter(frames.values()))
    if columns is None:
        leading = [column for column in ("coefficient", "observed") if column in first]
        columns = leading or list(first.select_dtypes("number"))
    columns = [columns] if isinstance(columns, str) else list(columns)
    for frame in frames.values():
        for column in columns:
            check_choice("Each column", column, frame.columns)
    axes = _grid(len(columns)) if ax is None else np.ravel(ax)
    if len(axes) != len(columns):
        raise InputError(f"There are {len(axes)} axes for {len(columns)} columns.")

    for plot, column in zip(axes, columns, strict=True):
        lines = [_draw_over_time(plot, frame, column, name) for name, frame in frames.items()]
        plot.set(xlabel=plain_label(first.index.name or "period"), ylabel=plain_label(column))
        if pd.api.types.is_integer_dtype(first.index):
            plot.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        elif not pd.api.types.is_numeric_dtype(first.index):
            plot.tick_params("x", rotation=30)
            if len(first) > 8 and not isinstance(_periods(first), pd.DatetimeIndex):
                plot.xaxis.set_major_locator(MaxNLocator(7, integer=True))
        if isinstance(table, Mapping) and plot is axes[0]:
            plot.legend(lines, map(plain_label, frames))
    return axes[0] if len(axes) == 1 else axes


def _frame(table: Any) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame | pd.Series) or table.index.nlevels > 1:
        raise InputError(
            "plot_panel takes tables with one row a period, such as structure(panel). "
            "Pick one level of a longer table with .xs or .unstack."
        )
    return pd.DataFrame(table)


def _periods(frame: pd.DataFrame) -> pd.Index:
    index = frame.index
    if isinstance(index, pd.PeriodIndex):
        return index.to_timestamp()
    if index.inferred_type in ("date", "datetime", "datetime64"):
        return pd.DatetimeIndex(index)
    return index if pd.api.types.is_numeric_dtype(index) else index.map(plain_label)


def _draw_over_time(ax: "Axes", frame: pd.DataFrame, column: str, name: Any) -> Any:
    periods, values = _periods(frame), frame[column].to_numpy(float)
    # Markers keep a period between two gaps visible.
    size = 4 if len(frame) <= 40 else 1.5
    label = None if name is None else plain_label(name)
    (line,) = ax.plot(periods, values, marker="o", markersize=size, linewidth=1.2, label=label)
    band = None
    if column == "coefficient" and "se" in frame:
        band = np.clip(values + np.outer([-1.96, 1.96], frame["se"]), -1, 1)
    elif column == "observed" and "low" in frame and "high" in frame:
        band = frame[["low", "high"]].to_numpy().T
        ax.set_title("Shaded: 95% of random graphs", size="small", loc="right")
    if band is not None:
        ax.fill_between(periods, *band, color=line.get_color(), alpha=0.2, linewidth=0)
    if column == "coefficient":
        ax.axhline(0, color="0.6", linewidth=0.8, zorder=0)
    return line


def _grid(count: int) -> np.ndarray:
    import matplotlib.pyplot as plt

    if count <= 1:
        return np.array([axes_or_new(None)])
    across = 1 if count <= 3 else 2
    down = -(-count // across)
    figure = plt.figure(figsize=(3 + 3.5 * across, 2.2 * down), layout="constrained")
    first = figure.add_subplot(down, across, 1)
    rest = [figure.add_subplot(down, across, place + 1, sharex=first) for place in range(1, count)]
    return np.array([first, *rest])
