"""A fitted LSGM in words and as a table."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .page import sections_html
from .sections import Section, sections_text

if TYPE_CHECKING:
    from ..arrays.terms import Term
    from ..results.fit import Fit

LEVEL = 0.05


@dataclass(frozen=True, repr=False)
class Summary:
    """Prints as text, and shows as HTML in a notebook."""

    title: str
    sections: list[Section]

    def __repr__(self) -> str:
        return sections_text(self.title, self.sections)

    def _repr_html_(self) -> str:
        return sections_html(self.title, self.sections)

    as_text, as_html = __repr__, _repr_html_


def interpretation(name: str, term: "Term", eta: float, pvalue: float) -> str:
    sign, meaning = ("positive", term.meanings[0]) if eta > 0 else ("negative", term.meanings[1])
    if np.isnan(pvalue):
        return f"{name}: η was not tested. A {sign} η would mean {meaning}."
    if pvalue >= LEVEL:
        return f"{name}: no evidence of dependence (p = {pvalue:.2g})."
    return f"{name}: η is {sign}, which means {meaning}."


def summary(fit: "Fit", alpha: float) -> Summary:
    table = fit.table(alpha)
    grid = [
        ["", *table.columns],
        *([str(n), *(f"{v:.4g}" for v in r)] for n, r in table.iterrows()),
    ]
    findings = list(fit.interpretation.values())
    return Summary(
        "LSGM", [Section("fit", "Estimates", findings, [grid], fit.diagnostics.sentences)]
    )
