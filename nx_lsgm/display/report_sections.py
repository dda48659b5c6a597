"""A report's findings in words. Each sentence claims what its test shows, and no more."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..wording import LEVEL, counted, number
from .coefficient_plot import coefficient_picture
from .sections import Grid, Plot, Section
from .structure_plots import plot_panel

if TYPE_CHECKING:
    from ..results.baseline import RandomGraphTest
    from ..results.homophily import Homophily
    from ..results.report import Report

MOST_PERIODS_SHOWN = 12
MOST_PLOTS = 4
_TRENDS = ("nodes", "edges", "density", "components", "transitivity", "centralization")
_NULLS = {"edges": "with as many nodes and ties", "degrees": "with the same degrees"}
# What is said when a statistic is lower than in random graphs, like theirs, and higher.
_CLAIMS = {
    "transitivity": (
        "Triangles close less often than",
        "Triangles do not close clearly more or less often than",
        "Triangles close more often than",
    ),
    "centralization": (
        "The best-connected node stands out less than",
        "The best-connected node does not stand out clearly more or less than",
        "The best-connected node stands out more than",
    ),
    "components": (
        "There are fewer separate pieces than",
        "There are not clearly more or fewer separate pieces than",
        "There are more separate pieces than",
    ),
}


def report_sections(report: Report) -> list[Section]:
    parts = [_overview, _trends, _structure, _attachment, _homophily, _model]
    sections = [section for part in parts if (section := part(report)) is not None]
    for section in sections:
        place = section.remarks if section.findings else section.findings
        place += [
            f"Skipped {item.what}. {item.reason}"
            for item in report.skipped
            if item.section == section.key
        ]
    return sections


def _pvalue(value: float) -> str:
    return "undefined" if np.isnan(value) else "<0.0001" if value < 1e-4 else f"{value:.2g}"


def _period(period: Any) -> str:
    return str(period).removesuffix(" 00:00:00")


def _when(report: Report) -> str:
    return "" if report.period is None else f" in {_period(report.period)}"


def _latest(report: Report) -> pd.Series:
    table = report.structure
    return table if isinstance(table, pd.Series) else table.iloc[table.index.get_loc(report.period)]


def _overview(report: Report) -> Section:
    row, kind = _latest(report), "directed" if report.directed else "undirected"
    size = f"{counted(row['nodes'], 'node')} and {counted(row['edges'], f'{kind} tie')}"
    findings = [f"The network has {size}{_when(report)}."]
    if isinstance(report.structure, pd.DataFrame):
        periods = report.structure.index
        span = f"{_period(periods[0])} to {_period(periods[-1])}"
        findings.insert(0, f"The panel has {counted(len(periods), 'period')}, {span}.")
    if row["components"] > 1:
        findings.append(
            f"It is in {row['components']:,.0f} separate pieces, counting "
            f"{counted(row['isolates'], 'isolate')}. The largest has "
            f"{counted(row['largest_component'], 'node')}."
        )
    elif row["edges"]:
        findings.append("It is all in one piece.")
    if row["edges"]:
        findings.append(f"Of the pairs of nodes, {number(100 * row['density'])}% have a tie.")
    return Section("overview", "Overview", findings, remarks=list(report.notes))


def _structure(report: Report) -> Section:
    section = Section("structure", f"Structure{_when(report)}")
    grid = [["", "observed", "random graphs", "mean", "95% range", "z", "p"]]
    for test in report.baseline:
        if np.isnan(test.pvalue):
            section.remarks.append(test.undefined["pvalue"])
            continue
        section.findings.append(_against_random(test))
        span = f"{number(test.low)} to {number(test.high)}"
        cells = number(test.observed), f"same {test.null}", number(test.mean), span
        z = "" if np.isnan(test.z) else f"{test.z:,.1f}"
        grid.append([test.statistic, *cells, z, _pvalue(test.pvalue)])
        if test.statistic != "components":
            section.plots.append((section.findings[-1], test.plot))
    section.remarks[:] = dict.fromkeys(section.remarks)
    if len(grid) > 1:
        draws = max(test.draws for test in report.baseline)
        section.tables.append(grid)
        section.remarks.append(
            f"Each row is a test of its own against {draws} random graphs, so no p is under "
            f"{_pvalue(2 / (draws + 1))}."
        )
    else:
        row = _latest(report)
        measured = [[name, number(row[name])] for name in _CLAIMS]
        section.tables.append([["", "observed"], *measured])
    return section


def _against_random(test: RandomGraphTest) -> str:
    side = int(np.sign(test.observed - test.mean)) if test.pvalue < LEVEL else 0
    return f"{_CLAIMS[test.statistic][side + 1]} in random graphs {_NULLS[test.null]}."


def _attachment(report: Report) -> Section:
    found = report.attachment
    verdict = f"{found.verdict.capitalize()}. {found.reason}"
    plots: list[Plot] = []
    if found.kernel is not None:
        plots.append(("The rate of new ties by degree", found.kernel.plot))
    if found.power_law is not None:
        plots.append(("The degree distribution", partial(found.power_law.plot, rivals=())))
    title = "Preferential attachment"
    return Section("attachment", title, [verdict], [], list(found.evidence), plots)


def _homophily(report: Report) -> Section:
    section = Section("homophily", f"Homophily{_when(report)}")
    table = report.homophily
    if table.empty:
        return section
    grid = [["", "scale", "coefficient", "se", "p", "adjusted p", "nodes"]]
    shown: dict[Any, bool] = {}
    for result, adjusted in zip(report.mixing, table["adjusted"], strict=True):
        name = result.attribute
        cells = f"{result.coefficient:.3f}", number(result.se), _pvalue(result.pvalue)
        grid.append([str(name), result.scale, *cells, _pvalue(adjusted), f"{result.nodes:,}"])
        if name not in shown and result.dropped:
            lack = counted(result.dropped, "node")
            section.remarks.append(f"Left out {lack} without {name!r}, and their ties.")
        if adjusted < LEVEL and not shown.get(name):
            section.findings.append(_mixing_sentence(result))
            if len(section.plots) < MOST_PLOTS:
                section.plots.append((section.findings[-1], result.plot))
        shown[name] = shown.get(name, False) or adjusted < LEVEL
    if unclear := [repr(name) for name in shown if not shown[name]]:
        section.findings.append(
            f"There is no clear sign that ties follow {', '.join(unclear)}. That does not show "
            f"that they ignore {'it' if len(unclear) == 1 else 'them'}."
        )
    section.tables.append(grid)
    if table.index.has_duplicates:
        section.remarks.append("Whole numbers may be amounts or labels, so both are tested.")
    section.remarks.append(
        f"The coefficient is near 0 by chance, and 1 if only like nodes are tied. The adjusted p "
        f"allows for {counted(table['pvalue'].count(), 'test')} (Holm). A pattern does not show "
        f"its cause: like nodes may choose each other, meet more often, or grow alike."
    )
    return section


def _mixing_sentence(result: Homophily) -> str:
    # Hubs pull the coefficient below zero by chance, so its sign alone does not give the side.
    excess = result.coefficient - np.median(result.simulated)
    alike = excess > 0
    if result.scale == "nominal":
        likeness = "the same" if alike else "different"
    else:
        likeness = "similar" if alike else "dissimilar"
    more = "slightly more" if abs(excess) < 0.1 else "more"
    return (
        f"Nodes with {likeness} {result.attribute!r} are tied {more} often than by chance "
        f"(coefficient {result.coefficient:.2f})."
    )


def _model(report: Report) -> Section:
    section, fit = Section("model", "Dependence among ties (LSGM)"), report.fit
    if fit is None:
        return section
    interval = fit.conf_int()
    grid = [["", "estimate", "95% interval", "p"]]
    for name, estimate in fit.params.items():
        span = " to ".join(map(number, interval.loc[name]))
        grid.append([str(name), number(estimate), span, _pvalue(fit.pvalues[name])])
    section.findings.extend(fit.interpretation.values())
    section.tables.append(grid)
    section.remarks.extend(fit.diagnostics.sentences)
    section.remarks.append(
        "Coefficients are on the log odds of a tie. Differences among nodes that the model leaves "
        "out, such as how active they are, can look like dependence."
    )
    if report.formula not in ("1", "lagged()"):
        section.remarks.append(
            "The attributes are in the model because they showed homophily above, so their "
            "p-values are no fresh evidence."
        )
    section.plots.append(coefficient_picture(fit))
    return section


def _trends(report: Report) -> Section | None:
    table, mixing = report.structure, report.homophily_trends
    if not isinstance(table, pd.DataFrame) or mixing is None or len(table) < 2:
        return None
    series = {name: table[name] for name in _TRENDS}
    series |= {f"homophily on {name}": mixing[name] for name in mixing.columns[:MOST_PLOTS]}
    section = Section("trends", "Trends")
    for name, values in series.items():
        if values.count() > 1:
            section.findings.append(_trend_sentence(name, values.dropna()))
            if name != "nodes":
                section.plots.append((section.findings[-1], partial(_plot_trend, name, values)))
    rows = np.unique(np.linspace(0, len(table) - 1, MOST_PERIODS_SHOWN).round().astype(int))
    section.tables.append(_by_period(table[list(_TRENDS)].iloc[rows]))
    if len(rows) < len(table):
        section.remarks.append(f"The table shows {len(rows)} of the {len(table)} periods.")
    section.remarks.append(
        "Trends are described and not tested, since one period carries over into the next."
    )
    return section


def _plot_trend(name: str, values: pd.Series, ax: Any) -> None:
    plot_panel(values.rename(name), ax=ax)


def _by_period(table: pd.DataFrame) -> Grid:
    rows = [[_period(period), *map(number, row)] for period, row in table.iterrows()]
    return [["period", *table.columns], *rows]


def _trend_sentence(name: str, values: pd.Series) -> str:
    def point(place: Any) -> str:
        return f"{number(values.iloc[place])} in {_period(values.index[place])}"

    name = f"The number of {name}" if values.dtype.kind == "i" else name[0].upper() + name[1:]
    first, last = values.iloc[0], values.iloc[-1]
    if values.nunique() == 1:
        return f"{name} stayed at {number(first)}."
    verb = "went" if number(first) == number(last) else "rose" if last > first else "fell"
    turns = [f"a peak of {point(values.argmax())}"] * bool(values.max() > max(first, last))
    turns += [f"a low of {point(values.argmin())}"] * bool(values.min() < min(first, last))
    aside = f", with {' and '.join(turns)}" if turns else ""
    return f"{name} {verb} from {point(0)} to {point(-1)}{aside}."
