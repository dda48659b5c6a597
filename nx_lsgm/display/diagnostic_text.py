"""A fit's diagnostics in words, each with the warning that it calls for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..errors import (
    ConvergenceWarning,
    DataWarning,
    DegeneracyWarning,
    IdentificationWarning,
    LSGMWarning,
    PersistenceWarning,
    PhaseWarning,
)
from ..wording import amount, counted, number

if TYPE_CHECKING:
    from ..results.diagnostics import Diagnostics

_CLOSE_RIVAL = 2.0  # in log pseudolikelihood
_MANY_FAILED = 0.1
_FEWEST_EFFECTIVE = 10
_OVERDISPERSED = 1.5


class Finding(NamedTuple):
    sentence: str
    category: type[LSGMWarning] | None = None


def findings(found: Diagnostics) -> list[Finding]:
    """The gravest come first."""
    parts = [_degeneracy, _phases, _terms, _persistence, _maxima, _bootstrap, _precision, _inputs]
    listed = [finding for part in (_family, *parts) for finding in part(found)]
    return sorted(listed, key=lambda finding: finding.category is None)


def _family(found: Diagnostics) -> Iterator[Finding]:
    if found.at_edge:
        yield Finding(
            "The data ask for more dependence than Gaussian ties with a joint distribution can "
            "have, so η stops at the edge of that range, and its interval runs past it. Its "
            "p-value stands, but its size does not. Add covariates that explain the pattern, such "
            "as the nodes' sizes.",
            IdentificationWarning,
        )
    if found.dispersion is not None and found.dispersion > _OVERDISPERSED:
        yield Finding(
            f"The counts vary {number(found.dispersion)} times as much as a Poisson allows, so "
            f"the covariates' standard errors are too small. Add covariates, or model the log "
            f'counts with family="gaussian" or their grades with "ordinal".',
            DataWarning,
        )


def _degeneracy(found: Diagnostics) -> Iterator[Finding]:
    if found.simulated_edges is None or found.observed_edges is None:
        if len(found.terms) and not found.calibrated and found.degenerate is None:
            yield Finding("With no draws, the model was not checked for degeneracy or phases.")
        return
    drawn = amount(found.simulated_edges, found.binary)
    about = "over" if found.stopped else "about"
    compared = f"{about} {drawn}, against {number(found.observed_edges)} observed"
    if found.degenerate and found.calibrated:
        held = "number of edges" if found.binary else "set of values"
        yield Finding(
            f"With the {held} left free, the model is unstable: one chain drifted to {compared}. "
            f"η is estimated with that held fixed, and simulate and gof hold it fixed too."
        )
    elif found.degenerate:
        yield Finding(
            f"The fitted model is degenerate: it simulates networks with {compared}. Its draws "
            f"do not resemble the data, and its bootstrap says little. Use "
            f'method="calibrated", or simulate with fixed_edges=True.',
            DegeneracyWarning,
        )
    elif not found.calibrated:
        yield Finding(f"The fitted model simulates networks with {compared}.")


def _phases(found: Diagnostics) -> Iterator[Finding]:
    if (table := found.phases) is None:
        return
    if table.empty:
        yield Finding("Chains from opposite starts came together: no second phase was found.")
        return
    levels = " and ".join(map(number, table.iloc[:, 0]))
    named = (
        f"{' and '.join(table.index)} ({table.columns[0]}: {levels}). The observed network is "
        f"nearer the {'first' if table['observed'].iloc[0] else 'second'}"
    )
    if found.phase_strength > 1:
        yield Finding(
            f"The fitted model is close to splitting. Its chains still mix, but with η "
            f"{found.phase_strength - 1:.0%} stronger it has two phases, {named}."
        )
    else:
        yield Finding(
            f"The fitted model has at least two phases, {named}. A chain lingers in the phase "
            f"where it starts, and the fit's draws start from the data. The model does not say why "
            f"that phase arose; a covariate might.",
            # Without clear dependence, the phases may be no more than the noise in η.
            None if found.calibrated and _all_span_zero(found) else PhaseWarning,
        )


def _all_span_zero(found: Diagnostics) -> bool:
    return bool(((found.terms["lower"] <= 0) & (found.terms["upper"] >= 0)).all())


def _terms(found: Diagnostics) -> Iterator[Finding]:
    terms = found.terms
    extreme = ", ".join(terms.index[terms["informative"] & ~terms["bounded"]])
    for name, term in terms.iterrows():
        if extreme and not term["informative"]:
            yield Finding(
                f"{name} could not be tested beside {extreme}, whose statistic is as extreme as "
                f"it can be (separation). Remove that term. If every tie is returned, model the "
                f"network as undirected.",
                IdentificationWarning,
            )
        elif not term["informative"]:
            yield Finding(
                f"The data hold no information on {name}: the number of ties and the other terms "
                f"already determine its statistic, as happens with few groups. Its η could be "
                f"anything. Remove the term, or use more groups or periods.",
                IdentificationWarning,
            )
        elif found.calibrated:
            yield from _interval(str(name), term)


def _interval(name: str, term: Any) -> Iterator[Finding]:
    sides = [side for side, end in (("below", "lower"), ("above", "upper")) if np.isinf(term[end])]
    if sides:
        opened = f"The interval of {name} is open {' and '.join(sides)}: the data cannot bound η"
        opened += " on either side." if len(sides) == 2 else " on that side."
        if term["bounded"]:
            yield Finding(opened)
        else:
            yield Finding(
                f"{opened} No simulated network was more extreme than the observed one, so the "
                f"size of the estimate means nothing. Report the interval.",
                IdentificationWarning,
            )
    if term["balancing_undetectable"]:
        yield Finding(
            f"Balancing in {name} could not have been detected: the interval reaches past the "
            f"critical η of {number(term['balancing'])}, where the model turns unstable. A panel "
            f"of many periods can show it."
        )
    if term["abrupt"]:
        yield Finding(
            f"Near the estimate of {name}, the model leaps from networks with less of this "
            f"dependence than the observed one to networks with more. No η makes the data "
            f"typical, and the interval only locates the leap. Draws fall in either phase. Look at "
            f"gof, and try other terms.",
            PhaseWarning,
        )


def _persistence(found: Diagnostics) -> Iterator[Finding]:
    if (measured := found.persistence) is None:
        return
    evidence = f"a dyad's residuals in consecutive periods correlate at {measured.correlation:.2f}"
    if not measured.is_clear:
        yield Finding(f"Ties show no clear persistence beyond the model: {evidence}.")
        return
    if found.binary:
        evidence += (
            f", and {measured.kept:.0%} of ties last another period where the model expects "
            f"{measured.expected:.0%}"
        )
    remedy = "Add a longer lag, such as lagged(2)" if found.lagged else "Add lagged()"
    yield Finding(
        f"Ties persist across periods: {evidence}. The model treats periods as independent, so "
        f"its intervals are too narrow. {remedy} to the formula.",
        PersistenceWarning,
    )


def _maxima(found: Diagnostics) -> Iterator[Finding]:
    serious = None if found.calibrated else IdentificationWarning
    if found.branches > 1:
        widened = "Its standard errors span them, and η is not affected."
        chosen = "Fit.optima lists them, and the one shown has κ on the data's side of its range."
        yield Finding(
            f"β is not identified: {found.branches} values of it fit about equally well, since "
            f"the dependence can offset a change of the baseline. "
            f"{widened if found.calibrated else chosen}",
            serious,
        )
    if found.separated:
        yield Finding(
            "The pseudolikelihood has no maximum (separation), so the MPLE column is blank. The "
            "calibrated estimates do not need one."
        )
    elif found.rival_gap is not None and found.rival_gap < _CLOSE_RIVAL:
        yield Finding(
            f"The pseudolikelihood has {found.maxima} maxima, and a rival with another sign of η "
            f"is only {found.rival_gap:.2g} lower, so the MPLE's sign is in doubt. Fit.optima "
            f"lists them.",
            serious,
        )
    elif found.maxima > (1 if found.calibrated else found.tied_maxima):
        tied = f"one of the {found.tied_maxima} that tie for " * (found.tied_maxima > 1)
        yield Finding(
            f"The pseudolikelihood has {found.maxima} maxima, and the MPLE is {tied}the highest. "
            f"Fit.optima lists them."
        )


def _bootstrap(found: Diagnostics) -> Iterator[Finding]:
    if not found.draws:
        return
    failed, left = found.failed_refits, found.draws - found.failed_refits
    count = f"{failed:,} of the {found.draws:,} bootstrap refits failed"
    if failed and left < 2:
        yield Finding(f"{count}, so there are no standard errors.", ConvergenceWarning)
    elif failed > _MANY_FAILED * found.draws:
        yield Finding(
            f"{count}: those draws have no finite estimate. The standard errors describe only "
            f"the other {left:,}, and so understate the uncertainty.",
            ConvergenceWarning,
        )
    elif failed:
        yield Finding(f"{count}, and the standard errors leave them out.")
    else:
        yield Finding(f"None of the {found.draws:,} bootstrap refits failed.")


def _precision(found: Diagnostics) -> Iterator[Finding]:
    if (effective := found.effective_draws) is None or (found.degenerate and found.draws):
        return
    worth = f"about {counted(round(effective), 'independent draw')}"
    if found.calibrated:
        errors = found.terms["mc_error"].dropna().items()
        listed = ", ".join(f"{error:.2g} for {name}" for name, error in errors)
        sentence = f"Each η rests on {worth} or more."
        sentence += f" The Monte Carlo error is {listed}." if listed else ""
        slow = effective < _FEWEST_EFFECTIVE
    else:
        sentence = (
            f"The bootstrap is worth {worth} (burn-in of {found.burn_in:,} sweeps, then a draw "
            f"every {found.thin:,})."
        )
        slow = not found.settled or effective < min(2 * _FEWEST_EFFECTIVE, found.draws / 5)
    if slow:
        yield Finding(
            f"{sentence} The chain mixes slowly: raise draws or thin.", ConvergenceWarning
        )
    else:
        yield Finding(sentence)


def _inputs(found: Diagnostics) -> Iterator[Finding]:
    if found.dropped:
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in found.dropped.items())
        yield Finding(
            f"The model leaves out {counted(sum(found.dropped.values()), 'dyad')} ({reasons})."
        )
    if found.self_loops:
        yield Finding(f"The model leaves out {counted(found.self_loops, 'self-loop')}.")
    if found.lagged:
        yield Finding("With lagged(), each period is drawn given the observed one before it.")
    for name, how in found.approximations.items():
        yield Finding(f"The W of {name} is approximated: {how}.")
