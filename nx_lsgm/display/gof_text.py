"""Goodness of fit in words and as a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..wording import LEVEL, counted, format_pvalue, number
from .sections import Section
from .summary import Summary

if TYPE_CHECKING:
    from ..results.gof import GoodnessOfFit


def label(name: str) -> str:
    return name.replace("_degree", "-degree").replace("_", " ")


def gof_summary(gof: GoodnessOfFit) -> Summary:
    table, draws = gof.statistics, len(gof.simulated)
    grid = [["", "observed", "simulated", "95% of draws", "p"]]
    for name, row in table.iterrows():
        span = f"{number(row['lower'])} to {number(row['upper'])}"
        spread = ["held fixed", ""] if row["fixed"] else [span, format_pvalue(row["pvalue"])]
        if not np.isnan(row["observed"]):
            grid.append([label(str(name)), number(row["observed"]), number(row["mean"]), *spread])
    missed, findings = table[table["pvalue"] < LEVEL], []
    for word, side in (("low", 1), ("high", -1)):
        if len(names := missed.index[side * (missed["observed"] - missed["mean"]) > 0]):
            findings.append(f"The draws are too {word} in {', '.join(map(label, names))}.")
    if len(names := gof.distribution_pvalues.index[gof.distribution_pvalues < LEVEL]):
        findings.append(f"The draws miss the distribution of {' and of '.join(map(label, names))}.")
    if 2 / (draws + 1) >= LEVEL:
        findings.append("These are too few draws to show a misfit. Take 100 or more.")
    findings = findings or ["No statistic of the observed network is unusual among the draws."]
    title = f"The observed network and {counted(draws, 'draw')}"
    return Summary("Goodness of fit", [Section("gof", title, findings, [grid], list(gof.notes))])
