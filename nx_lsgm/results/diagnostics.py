"""How far a fit can be trusted."""

from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..display.diagnostic_text import Finding, findings
from ..display.sections import Section, sections_text
from .json_data import json_data

if TYPE_CHECKING:
    from ..numerics.lsgm.persistence import Persistence


@dataclass(frozen=True, eq=False, repr=False)
class Diagnostics:
    """What a fit measured about itself. None means that a check does not apply or was not run.

    Attributes
    ----------
    sentences : list of str
        All of the following in words, as the summary shows them.
    warnings : list of Warning
        Those that the fit raised.
    terms : DataFrame
        By dependence term: whether the data are ``informative`` on η, whether its estimate is
        ``bounded``, its 95% interval if calibrated (``lower``, ``upper``), the critical η on the
        ``clustering`` and the ``balancing`` side, whether ``balancing_undetectable``, whether the
        model is ``abrupt`` in η, the ``mc_error`` and the ``effective_draws``.
    maxima, tied_maxima : int
        The local maxima of the pseudolikelihood, and how many are as high as the best.
    rival_gap : float
        How far the log pseudolikelihood of the best maximum with other signs of η falls short.
    separated : bool
        Whether the pseudolikelihood rises without end, so that the MPLE does not exist.
    branches : int
        How many values of β fit about equally well at the estimated η.
    at_edge : bool
        For Gaussian ties, whether η was held back to where a joint distribution exists.
    dispersion : float
        For counts, their variance about the conditional means over that of the model.
    degenerate : bool
        Whether a chain with a free number of edges ends far from the observed number.
    observed_edges, simulated_edges : float
        Those two numbers. For valued ties, the totals of the values.
    stopped : bool
        Whether that chain, on a large sparse graph, was stopped as it passed ``simulated_edges``.
    phases : DataFrame
        A row for each phase that chains from dispersed starts stayed in, named by what tells them
        apart. ``observed`` marks the one nearest the data. Empty if the chains met.
    phase_strength : float
        The multiple of the estimated η at which they were found: 1, or 1.2 if the fitted model
        has one phase but is close to splitting.
    effective_draws : float
        How many independent draws the bootstrap, or the least precise η, rests on.
    draws, failed_refits, burn_in, thin : int
        Of the bootstrap.
    settled : bool
        False if the bootstrap's chain was too slow for its mixing to be measured.
    persistence : Persistence
        In a panel: the ``correlation`` of a dyad's residuals in consecutive periods, its ``z``,
        the share of ties ``kept`` and the share ``expected``.
    lagged : bool
        Whether the model takes the previous period as given.
    dropped : dict
        How many dyads were left out, by reason.
    self_loops : int
    approximations : dict
        By term, how the W that was used differs from the exact one.
    """

    terms: pd.DataFrame
    calibrated: bool = False
    binary: bool = True
    maxima: int = 1
    tied_maxima: int = 1
    rival_gap: float | None = None
    separated: bool = False
    branches: int = 1
    at_edge: bool = False
    dispersion: float | None = None
    degenerate: bool | None = None
    observed_edges: float | None = None
    simulated_edges: float | None = None
    stopped: bool = False
    phases: pd.DataFrame | None = None
    phase_strength: float = 1.0
    effective_draws: float | None = None
    draws: int = 0
    failed_refits: int = 0
    burn_in: int | None = None
    thin: int | None = None
    settled: bool = True
    persistence: "Persistence | None" = None
    lagged: bool = False
    dropped: dict[str, int] = field(default_factory=dict)
    self_loops: int = 0
    approximations: dict[str, str] = field(default_factory=dict)

    @property
    def findings(self) -> list[Finding]:
        return findings(self)

    @property
    def sentences(self) -> list[str]:
        return [finding.sentence for finding in self.findings]

    @property
    def warnings(self) -> list[Warning]:
        return [category(sentence) for sentence, category in self.findings if category]

    def to_dict(self) -> dict[str, Any]:
        """Plain data, with None for NaN and infinity."""
        data = {item.name: getattr(self, item.name) for item in fields(self)}
        data["terms"] = self.terms.to_dict("index")
        data["phases"] = None if self.phases is None else self.phases.to_dict("index")
        data["persistence"] = self.persistence and self.persistence._asdict()
        data["warnings"] = [type(warning).__name__ for warning in self.warnings]
        return json_data(data | {"sentences": self.sentences})

    def __repr__(self) -> str:
        sentences = self.sentences or ["Nothing to report."]
        return sections_text("LSGM", [Section("diagnostics", "Diagnostics", sentences)])
