"""Estimates with their intervals."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays.options import check_choice
from ..errors import InputError
from .axes import axes_or_new, plain_label
from .sections import Plot

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["plot_coefficients"]


def plot_coefficients(
    fit: Any,
    terms: str | Sequence[str] | None = None,
    *,
    alpha: float = 0.05,
    ax: "Axes | None" = None,
) -> "Axes":
    """Each estimate with its interval, for one model or several side by side.

    A point is filled if its interval excludes zero, and an open interval ends in an arrow. The
    figures are printed at the right, since η is often too small to read off the axis.

    Parameters
    ----------
    fit : result, or mapping from name to result
        A ``Fit``, or anything else with ``params`` and ``conf_int``.
    terms : str or list of str, optional
        The coefficients to show, from the top. By default, all but the intercept.
    alpha : float
        The intervals have level 1 − ``alpha``.
    ax : Axes, optional

    Examples
    --------
    >>> import networkx as nx, nx_lsgm as lsgm
    >>> fit = lsgm.fit(nx.karate_club_graph(), "same(club)", dependence=lsgm.shared_node(), seed=1)
    >>> plot_coefficients(fit).get_yticklabels()[0].get_text()
    'same(club)'
    """
    fits = fit if isinstance(fit, Mapping) else {None: fit}
    tables = {name: _estimates(result, alpha) for name, result in fits.items()}
    if not tables:
        raise InputError("There is no fit to plot.")
    known = list(dict.fromkeys(term for table in tables.values() for term in table.index))
    shown = [terms] if isinstance(terms, str) else list(terms or ())
    for term in shown:
        check_choice("Each term", term, known)
    shown = shown or [term for term in known if term != "Intercept"] or known

    cells = np.concatenate([table.reindex(shown).to_numpy().ravel() for table in tables.values()])
    finite = np.append(cells[np.isfinite(cells)], 0)
    margin = (0.25 if np.isinf(cells).any() else 0.06) * (np.ptp(finite) or 1)
    limits = finite.min() - margin, finite.max() + margin
    ax = axes_or_new(ax, figsize=(7, 1.3 + len(shown) * (0.15 + 0.35 * len(tables))))
    ax.axvline(0, color="0.6", linewidth=0.8)
    figures, handles = {}, []
    for place, table in enumerate(tables.values()):
        colour, shift = f"C{place}", 0.7 * ((place + 0.5) / len(tables) - 0.5)
        handles += ax.plot([], [], "o-", color=colour)
        for row, term in enumerate(shown):
            if term in table.index:
                figures[row + shift] = _draw(ax, row + shift, table.loc[term], limits, colour)
    ax.set_yticks(range(len(shown)), [plain_label(term, 36) for term in shown])
    ax.set(xlim=limits, ylim=(len(shown) - 0.5, -0.5))
    ax.set_xlabel(f"Estimate and {100 * (1 - alpha):g}% interval")
    right = ax.secondary_yaxis("right")
    right.set_yticks(list(figures), list(figures.values()), size="small")
    right.tick_params(length=0)
    if isinstance(fit, Mapping):
        names = map(plain_label, fits)
        ax.legend(handles, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False)
    return ax


def coefficient_picture(fit: Any) -> Plot:
    return "The coefficients with their 95% intervals", lambda ax: plot_coefficients(fit, ax=ax)


def _estimates(fit: Any, alpha: float) -> pd.DataFrame:
    if not hasattr(fit, "params") or not hasattr(fit, "conf_int"):
        raise InputError(f"plot_coefficients takes a fitted model, not a {type(fit).__name__}.")
    params = pd.Series(fit.params)
    return pd.DataFrame(np.column_stack([params, fit.conf_int(alpha)]), params.index, dtype=float)


def _draw(ax: "Axes", y: float, row: pd.Series, limits: tuple[float, float], colour: str) -> str:
    """Draw one estimate, and return its figures."""
    estimate, lower, upper = row
    inset = 0.015 * (limits[1] - limits[0])
    point, *ends = np.clip(row, limits[0] + inset, limits[1] - inset)
    ax.plot(ends, [y, y], color=colour, linewidth=2)
    for bound, end, arrow in zip((lower, upper), ends, "<>", strict=True):
        if np.isinf(bound):
            ax.plot(end, y, arrow, color=colour)
    if np.isfinite(estimate):
        face = colour if lower > 0 or upper < 0 else "white"
        ax.plot(point, y, "o", color=colour, markerfacecolor=face)
    interval = "" if np.isnan(lower) else f"\n({lower:.3g}, {upper:.3g})"
    return f"{estimate:.3g}{interval}".replace("inf", "∞").replace("-", "−")
