"""Goodness of fit: the observed network beside the model's draws."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..display.gof_plots import plot_gof
from ..display.gof_text import gof_summary
from ..display.summary import Summary
from ..errors import UndefinedError
from ..numerics.fit_statistics import measure
from .draws import Run, sample
from .value_measures import ValueMeasures

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from ..model.models import Model

Measures = tuple[dict[str, float], dict[str, np.ndarray]]  # numbers, and histograms


@dataclass(frozen=True, eq=False, repr=False)
class GoodnessOfFit:
    """Statistics of the observed network, and their spread over the model's draws.

    Each table has the columns ``observed``, ``mean``, ``lower`` and ``upper``; the last two
    bound the central 95% of the draws. A panel's counts are summed over the periods in the model,
    and its centralization is their mean.

    Attributes
    ----------
    statistics : DataFrame
        ``edges``, ``triangles`` (transitive triples if directed), ``triangles_reproduced`` (the
        share of the observed triangles that a draw has), ``degree_variance``, ``components``,
        ``isolates`` and degree ``centralization``; ``pvalue`` is twice the smaller tail of the
        draws, and ``fixed`` marks what the sampler held at its observed value. Amounts and grades
        add ``total_value``, ``value_variance`` and ``strength_variance``, where a node's strength
        is the sum of its ties' values. Grades and kinds add the edges and the degree variance of
        each level. A complete graph has only these.
    distributions : dict of DataFrame
        The nodes by ``degree`` (and by ``in_degree`` and ``out_degree``), and the edges by
        ``shared_partners``. For amounts and grades, also the nodes by ``strength``, in bins.
    distribution_pvalues : Series
        For each of those, the share of draws whose cumulative counts stray as far from their mean
        as the observed ones do.
    simulated : DataFrame
        The statistics of each draw.
    fixed_edges : bool
    """

    statistics: pd.DataFrame
    distributions: dict[str, pd.DataFrame]
    distribution_pvalues: pd.Series
    simulated: pd.DataFrame
    fixed_edges: bool
    notes: tuple[str, ...]

    @property
    def degree(self) -> pd.DataFrame:
        return self.distributions["degree"]

    @property
    def shared_partners(self) -> pd.DataFrame:
        return self.distributions["shared_partners"]

    def plot(self, which: str | None = None, *, ax: "Axes | None" = None) -> Any:
        """A figure of everything; or the axes of one distribution or statistic, by its name."""
        return plot_gof(self, which, ax)

    def summary(self) -> Summary:
        """The tables and what they show: text, or HTML in a notebook."""
        return gof_summary(self)

    def __repr__(self) -> str:
        return str(self.summary())

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()


def goodness_of_fit(
    model: "Model", params: np.ndarray, independent: np.ndarray, run: Run
) -> GoodnessOfFit:
    if model.dyads is None:
        raise UndefinedError(
            "gof compares graphs, and this model was fitted to arrays. Compare simulate() with y."
        )
    ties = model.ties(model.y)
    valued = None if model.outcome.is_binary else ValueMeasures(model, _first_period(model))
    measured = partial(_measures, model, model.dyads.keys(ties.source, ties.target), valued)
    numbers, histograms = measured(model.y)
    drawn = sample(model, params, run, measured, independent)
    observed, simulated = pd.Series(numbers), pd.DataFrame([draw[0] for draw in drawn], dtype=float)
    for table in (simulated, observed):
        table["triangles_reproduced"] /= numbers["triangles"] or np.nan

    statistics = _beside(observed.to_numpy(), simulated.to_numpy()).set_axis(observed.index)
    tied = np.isclose(simulated, observed, rtol=1e-9)
    tail = np.minimum(((simulated < observed) | tied).sum(), ((simulated > observed) | tied).sum())
    statistics["pvalue"] = np.minimum(2 * (tail + 1) / (run.draws + 1), 1)
    statistics["fixed"] = statistics.index.isin(valued.held if valued else ["edges"]) & run.fixed
    untested = statistics["fixed"] | observed.isna() | (observed.index == "triangles_reproduced")
    statistics.loc[untested, "pvalue"] = np.nan

    distributions, pvalues = {}, pd.Series(np.nan, list(histograms))
    for name, histogram in histograms.items():
        counts = [histogram, *(draw[1][name] for draw in drawn)]
        width = max(map(len, counts))
        padded = np.array([np.pad(count, (0, width - len(count))) for count in counts])
        distributions[name] = _beside(padded[0], padded[1:]).rename_axis(name)
        cumulative = padded.cumsum(axis=1)
        strays = np.abs(cumulative - cumulative.mean(axis=0)).max(axis=1)
        pvalues[name] = (strays >= strays[0]).mean()
    if valued and "strength" in distributions:
        distributions["strength"].index = pd.Index(valued.centres, name="strength")
    if valued and valued.is_complete:
        statistics = statistics.loc[list(valued.of(ties)[0])]
        simulated = simulated[statistics.index]
    return GoodnessOfFit(statistics, distributions, pvalues, simulated, run.fixed, _notes(model))


def _beside(observed: np.ndarray, simulated: np.ndarray) -> pd.DataFrame:
    lower, upper = np.quantile(simulated, [0.025, 0.975], axis=0)
    columns = {"observed": observed, "mean": simulated.mean(axis=0)}
    return pd.DataFrame(columns | {"lower": lower, "upper": upper})


def _first_period(model: "Model") -> int:
    """Earlier ones are only there for lagged() to read."""
    assert model.dyads is not None
    return int(np.argmax(np.diff(model.dyads.start) > 0))


def _measures(
    model: "Model", observed_keys: np.ndarray, valued: ValueMeasures | None, y: Any
) -> Measures:
    assert model.dyads is not None
    start, ties = model.dyads.node_start[_first_period(model) :], model.ties(y)
    also_observed = np.isin(model.dyads.keys(ties.source, ties.target), observed_keys)
    bounds, periods = np.searchsorted(ties.source, start), []
    for t, size in enumerate(np.diff(start)):
        rows = slice(bounds[t], bounds[t + 1])
        ends = ties.source[rows] - start[t], ties.target[rows] - start[t]
        periods.append(measure(int(size), *ends, model.dyads.directed, also_observed[rows]))
    numbers = {name: sum(period.counts[name] for period in periods) for name in periods[0].counts}
    pooled = {name: np.hstack([p.samples[name] for p in periods]) for name in periods[0].samples}
    defined = [p.centralization for p in periods if not np.isnan(p.centralization)]
    numbers["degree_variance"] = float(pooled["degree"].var())
    numbers["centralization"] = float(np.mean(defined)) if defined else np.nan
    histograms = {name: np.bincount(values, minlength=1) for name, values in pooled.items()}
    more_numbers, more_histograms = valued.of(ties) if valued else ({}, {})
    return numbers | more_numbers, histograms | more_histograms


def _notes(model: "Model") -> tuple[str, ...]:
    assert model.dyads is not None
    notes, dropped = [], dict(model.dropped)
    if model.dyads.is_panel:
        notes.append("Counts are summed over the periods, and centralization is their mean.")
    if dropped.pop("no previous period", 0):
        notes.append("Each period is drawn given the observed one before it.")
    if dropped:
        notes.append("Dyads that the model leaves out stay as observed in every draw.")
    return tuple(notes)
