"""The checks that every fit runs on itself. Each is budgeted by steps, and none by the clock."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from ..numerics.lsgm import stability
from ..numerics.lsgm.chain import CollapseError
from ..numerics.lsgm.curve import Curve
from ..numerics.lsgm.estimation import Estimates, Estimator
from ..numerics.lsgm.optima import Optima
from ..numerics.lsgm.persistence import Persistence, persistence
from ..numerics.lsgm.pseudolikelihood import Pseudolikelihood
from ..numerics.lsgm.simulation import Sampler
from ..numerics.lsgm.spectrum import Spectrum, spectrum_of
from ..results.diagnostics import Diagnostics
from ..results.draws import FAR_FROM_DATA, is_binary
from ..wording import LEVEL
from .models import Model
from .phase_names import contrast_phases, density_phases

_TERM = {
    "informative": True,
    "bounded": True,
    "lower": np.nan,
    "upper": np.nan,
    "clustering": np.nan,
    "balancing": np.nan,
    "balancing_undetectable": False,
    "abrupt": False,
    "mc_error": np.nan,
    "effective_draws": np.nan,
}
_STRONGER = 1.2
_NO_PHASES = pd.DataFrame({"observed": np.empty(0, bool)}, pd.Index([], name="phase"))


def diagnose(
    model: Model, estimator: Estimator, estimates: Estimates, optima: Optima | None, rng: Any
) -> Diagnostics:
    found: dict[str, Any] = {
        "calibrated": bool(estimates.curves),
        "binary": is_binary(model),
        "dropped": dict(model.dropped),
        "lagged": "no previous period" in model.dropped,
        "self_loops": 0 if model.dyads is None else model.dyads.self_loops,
        "persistence": _persistence(model, estimator, estimates.params),
    }
    spectrum, region = None, model.system.family.region
    if optima is not None:
        found |= _maxima(optima, estimates, len(estimator.beta)) | _bootstrap(estimates)
        found["approximations"] = _approximations(model, estimator, estimates)
        if estimates.draws or stability.is_quick(model.system.free_steps(model.y)):
            spectrum = spectrum_of(*estimator.for_checks, estimator.beta)
            if region is None:
                found |= _degeneracy(model, estimator, estimates, rng)
            if region is None and spectrum is not None:
                with suppress(CollapseError):  # the phases of a collapsing model stay unknown
                    found |= _phases(model, estimator, estimates, spectrum, rng)
        if region is not None:  # a Gaussian field has one phase, and the mean κ
            eta = estimates.params[len(estimator.beta) :]
            found |= {"degenerate": False, "at_edge": region.at_edge(eta)}
    if model.system.family.name == "poisson":
        found["dispersion"] = _dispersion(estimator, estimates.params)
    separated = optima is not None and optima.unbounded
    by_term = [_term(model, k, estimates, spectrum, separated) for k in range(len(model.terms))]
    terms = pd.DataFrame(by_term, model.dependence, list(_TERM))
    if terms["effective_draws"].count():
        found["effective_draws"] = float(terms["effective_draws"].min())
    return Diagnostics(terms, **found)


def _term(
    model: Model, k: int, estimates: Estimates, spectrum: Spectrum | None, separated: bool
) -> dict[str, Any]:
    row, sign = dict(_TERM), model.terms[k].clustering_sign
    if spectrum is not None:
        row["balancing"], row["clustering"] = spectrum.critical(k)[::sign]
    if estimates.signs is not None:
        row["informative"] = bool(estimates.signs[k])
    if not estimates.curves:
        return row
    if (curve := estimates.curves[k]) is None:
        return row | {"informative": False, "bounded": False, "lower": -np.inf, "upper": np.inf}
    eta, ends = curve.estimate(), curve.interval(0.05)
    balancing_end, clustering_end = ends[::sign]
    if (region := model.system.family.region) is not None:
        ends = tuple(region.clipped(estimates.params[len(model.covariates) :], k, *ends))
    row["lower"], row["upper"] = ends
    # At an extreme statistic the curve levels off at a half, and crosses it only by rounding.
    runs_off = separated and np.isinf(ends[int(eta > 0)])
    row["bounded"] = np.isfinite(curve.crossing(0.5)) and not runs_off
    row["abrupt"] = curve.is_abrupt
    past = np.isinf(balancing_end) or sign * balancing_end < sign * row["balancing"]
    row["balancing_undetectable"] = past and sign * clustering_end >= 0
    if row["bounded"]:
        row["mc_error"] = curve.error(eta)
        row["effective_draws"] = curve.effective(eta) if isinstance(curve, Curve) else np.nan
    return row


def _maxima(optima: Optima, estimates: Estimates, p: int) -> dict[str, Any]:
    summits = optima.summits
    gaps = [
        max(summits[0].value - rival.value, 0.0)
        for rival in summits[1:]
        if (rival.params[p:] * summits[0].params[p:] < 0).any()
    ]
    return {
        "maxima": len(summits),
        "tied_maxima": optima.tied,
        "rival_gap": min(gaps, default=None),
        "separated": optima.unbounded,
        "branches": estimates.branches if estimates.curves else optima.tied,
    }


def _bootstrap(estimates: Estimates) -> dict[str, Any]:
    if (drawn := estimates.bootstrap) is None:
        return {}
    return {
        "burn_in": drawn.plan.burn_in,
        "thin": drawn.plan.thin,
        "settled": drawn.plan.settled,
        "draws": len(drawn.estimates),
        "failed_refits": int(np.isnan(drawn.estimates[:, 0]).sum()),
        "effective_draws": drawn.draws.effective,
    }


def _approximations(model: Model, estimator: Estimator, estimates: Estimates) -> dict[str, str]:
    everywhere = model.system.approximations
    in_chains = estimator.for_chains[0].approximations if estimates.draws else everywhere
    found = {}
    for name, always, chained in zip(model.dependence, everywhere, in_chains, strict=True):
        uses = [always] if always else []
        uses += [f"{chained}, in the chains that test η"] if chained != always else []
        if uses:
            found[name] = "; ".join(uses)
    return found


def _degeneracy(
    model: Model, estimator: Estimator, estimates: Estimates, rng: Any
) -> dict[str, Any]:
    if estimates.bootstrap is None and not stability.is_quick(model.system.free_steps(model.y)):
        return {}  # a free chain is costly, and a calibrated fit does not rely on one
    sampler = _sampler(estimator, estimates.params, fixed=False)
    stopped = {"degenerate": True, "stopped": True, "observed_edges": sampler.total}
    if estimates.bootstrap is None:
        try:
            totals = stability.free_totals(sampler, rng)
        except CollapseError as collapse:
            return stopped | {"simulated_edges": float(collapse.ties)}
    elif (ties := estimates.bootstrap.stopped_at) is not None:
        return stopped | {"simulated_edges": float(ties)}
    else:
        totals = sampler.total + estimates.bootstrap.draws.trace[:, 0]
    far = stability.collapse(estimator.rows, estimator.beta, totals, FAR_FROM_DATA)
    return {
        "degenerate": far is not None,
        "observed_edges": sampler.total,
        "simulated_edges": float(totals.mean()) if far is None else far.reached,
    }


def _phases(
    model: Model, estimator: Estimator, estimates: Estimates, spectrum: Spectrum, rng: Any
) -> dict[str, Any]:
    """Of the chain that the fit simulates with. Only a free one can differ in density."""
    sampler = _sampler(estimator, estimates.params, fixed=bool(estimates.curves))
    level = spectrum.on_rows(spectrum.level)
    with suppress(CollapseError):  # a large sparse graph has no room for a dense phase
        if not sampler.fixed and (found := stability.phases(sampler, 2 * level, rng)):
            return {"phases": density_phases(model, found)}
    gain, direction = spectrum.weakest_contrast(estimates.params[len(estimator.beta) :])
    if gain > 0 and (found := stability.phases(sampler, direction, rng)):
        return {"phases": contrast_phases(model, found)}
    # Near the critical value, a small error in η decides whether there are phases.
    if gain * _STRONGER > 1 and (estimates.eta_pvalues < LEVEL).any():
        params = estimates.params.copy()
        params[len(estimator.beta) :] *= _STRONGER
        sampler = _sampler(estimator, params, sampler.fixed)
        if found := stability.phases(sampler, direction, rng):
            return {"phases": contrast_phases(model, found), "phase_strength": _STRONGER}
    return {"phases": _NO_PHASES.copy()}


def _sampler(estimator: Estimator, params: np.ndarray, fixed: bool) -> Sampler:
    system, rows = estimator.for_checks
    return Sampler(system, params, estimator.y, fixed, rows=rows)


def _persistence(model: Model, estimator: Estimator, params: np.ndarray) -> Persistence | None:
    if (dyads := model.dyads) is None or len(dyads.periods) < 2:
        return None
    mean = Pseudolikelihood(estimator.rows, params, derivatives=False).moments.mean
    return persistence(estimator.rows.y, mean, *model.sequels())


def _dispersion(estimator: Estimator, params: np.ndarray) -> float:
    moments = Pseudolikelihood(estimator.rows, params, derivatives=False).moments
    return float(((estimator.y - moments.mean) ** 2).sum() / moments.variance.sum())
