"""A fitted LSGM in words and as a table."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..wording import LEVEL, SMALLEST_P, figure, format_pvalue
from .sections import Grid, Section
from .summary import Summary

if TYPE_CHECKING:
    from ..arrays.terms import Term
    from ..results.fit import Fit

_CALIBRATED = (
    "Each η has the interval and p-value of a simulated test, and they agree. MPLE is the maximum "
    "pseudolikelihood estimate of Chyzh and Kaiser, for comparison."
)
_BOOTSTRAP = (
    "Standard errors are the spread of a parametric bootstrap. For η they, and the interval, can "
    "suggest dependence where there is none: go by its p-value, which comes from simulation "
    "under no dependence."
)


def interpretation(name: str, term: Term, eta: float, pvalue: float, tested: float) -> str:
    """``tested`` has the sign of η that the test favours, and is 0 with no information."""
    sign, meaning = _direction(term, eta)
    if np.isnan(pvalue):
        return f"{name} was not tested. If real, its {sign} η would mean {meaning}."
    if not tested and pvalue == 1:
        return f"{name}: these data cannot show whether there is clustering or balancing."
    evidence = f"p {'' if pvalue < SMALLEST_P else '= '}{format_pvalue(pvalue)}"
    if pvalue >= LEVEL:
        return (
            f"{name} shows no clear dependence ({evidence}). If real, its {sign} η would mean "
            f"{meaning}."
        )
    if tested * eta < 0:
        return (
            f"{name} has a {sign} estimate, which misleads: the test ({evidence}) finds "
            f"{_direction(term, tested)[1]}."
        )
    return f"{name} has a {sign} η ({evidence}), which means {meaning}."


def _direction(term: Term, eta: float) -> tuple[str, str]:
    return ("positive", term.meanings[0]) if eta > 0 else ("negative", term.meanings[1])


def summary(fit: Fit, alpha: float, data: str, effect: str) -> Summary:
    """``data`` says what the model was fitted to, and ``effect`` what a coefficient adds to."""
    checked = fit.diagnostics
    if not fit.dependence_names:
        title, remarks = "Independent ties, by maximum likelihood", []
    elif checked.calibrated:
        title, remarks = "Calibrated estimates", [_CALIBRATED]
    else:
        title, remarks = "Maximum pseudolikelihood", [_BOOTSTRAP] * bool(fit.draws)
    kind = "pseudolikelihood" if fit.dependence_names else "likelihood"
    fitted = f"{data} Family: {_family(fit)}. Log {kind}: {fit.log_pl:,.2f}."
    if fit.family != "bernoulli":
        fitted += f" Coefficients add to {effect}."
    sections = [Section("estimates", title, [], [_grid(fit, alpha)], [fitted, *remarks])]
    if fit.dependence_names:
        sections.append(Section("dependence", "Dependence", list(fit.interpretation.values())))
    if checked.sentences:
        sections.append(Section("diagnostics", "Diagnostics", checked.sentences))
    return Summary("Local structure graph model", sections)


def _family(fit: Fit) -> str:
    if fit.family == "gaussian":
        return f"gaussian, with a conditional variance of {figure(fit.scale)}"
    if fit.levels:
        return f"{fit.family}, with the levels {', '.join(fit.levels)}"
    return fit.family if fit.bound is None else f"{fit.family}, truncated at {fit.bound:,}"


def _grid(fit: Fit, alpha: float) -> Grid:
    table, terms = fit.table(alpha), fit.diagnostics.terms
    if fit.diagnostics.calibrated:
        table.loc[terms.index[~terms["informative"]], "estimate"] = np.nan
    columns = {"estimate": table["estimate"].map(figure)}
    if fit.draws or not fit.dependence_names:
        ends = zip(table["lower"].map(figure), table["upper"].map(figure), strict=True)
        columns["SE"] = table["se"].map(figure)
        columns[f"{100 * (1 - alpha):g}% interval"] = [a and f"{a} to {b}" for a, b in ends]
        columns["p"] = table["pvalue"].map(format_pvalue)
    if fit.diagnostics.calibrated:
        columns["MPLE"] = table["mple"].map(figure)
    return [["", *columns], *map(list, zip(table.index, *columns.values(), strict=True))]
