"""The search for the best of the pseudolikelihood's several maxima."""

from functools import partial
from typing import NamedTuple

import numpy as np

from .family import Family
from .linearized import Linearized, level_direction, level_scan
from .newton import Summit, ascend, positive_inverse
from .pseudolikelihood import Linear, Pseudolikelihood, climb
from .rows import Rows
from .thinning import thinned

_CERTAIN = 1e-8  # a value with less variance than this is predicted perfectly


class Optima(NamedTuple):
    summits: list[Summit]  # the chosen one first, then the others from the highest down
    tied: int  # how many are as high as the first, itself included
    unbounded: bool  # whether the pseudolikelihood passes them all on the way to infinity
    family: Family  # at whose scale the summits' values were found


def search(rows: Rows, beta: np.ndarray, cheaper: Rows | None = None) -> Optima:
    """From the independent fit ``beta``.

    Many rows are explored on a sample, or else with a ``cheaper`` W, and then climbed.
    """
    if (sample := thinned(rows, beta) or cheaper) is not None:
        rough = _ranked(sample, _explore(sample, beta))
        if not rough.unbounded:
            optima = _ranked(rows, [climb(rows, summit.params) for summit in rough.summits])
            if not optima.unbounded:
                return optima
    return _ranked(rows, _explore(rows, beta))


def _explore(rows: Rows, beta: np.ndarray) -> list[Summit]:
    """Climb from ``beta``, and from other levels of κ."""
    start, linear = np.concatenate([beta, np.zeros(len(rows.centrings))]), Linearized(rows, beta)
    found = [climb(rows, start)]
    middle, direction = _coupled_mean(rows, rows.spread(beta @ rows.X)), level_direction(rows)
    for shift in rows.family.trial_levels(np.array([-5.0, -2.5, 0.0, 2.5]), middle) - middle:
        found.append(climb(rows, _with_best_eta(rows, beta + shift * direction)))
    # β ↦ Xβ − ηWκ(β) can fold, so that one η fits about as well at several intercepts.
    for point in branches(rows, np.concatenate([beta, linear.eta]), linear):
        found.append(climb(rows, point))
    found = plausible(rows, found)
    best = max(found, key=lambda summit: (summit.converged, summit.value))
    found += [climb(rows, point) for point in branches(rows, best.params, linear)]
    return found


def _ranked(rows: Rows, found: list[Summit]) -> Optima:
    found = plausible(rows, found)
    summits = distinct([summit for summit in found if summit.converged and _is_peak(summit)])
    summits = [summit for summit in summits if not _is_plateau(rows, summit)]
    top = summits[0].value if summits else -np.inf
    slack = 1e-7 + 1e-11 * abs(top)
    tied = [summit for summit in summits if summit.value > top - slack]
    # Among ties, take the baseline on the side of one half where the data are.
    side = 1 if _coupled_mean(rows, rows.y) < rows.family.halfway else -1
    tied.sort(key=lambda summit: side * _mean_baseline(rows, summit.params))
    unbounded = not summits or max(summit.value for summit in found) > top + 1e-3
    return Optima(tied + summits[len(tied) :], len(tied), unbounded, rows.family)


def branches(rows: Rows, params: np.ndarray, linear: Linearized) -> list[np.ndarray]:
    """Starts near each maximum over the intercept, for the slopes and η of ``params``."""
    p = len(rows.X)
    middle = _coupled_mean(rows, rows.spread(params[:p] @ rows.X))
    # No fold exists unless the terms return much of a rise in κ where κ is steepest.
    typical = linear.total_variance / rows.weighted(np.ones(len(rows.y))).sum()
    echo = abs(params[p:] @ linear.echo) * max(rows.family.steepest / typical, 1)
    if echo < 0.5 or not rows.family.steepest:
        return []
    reach = min(4 * echo, 1e6) + 6
    far = np.geomspace(8, max(reach, 9), 8)
    levels = np.concatenate([-far[::-1], np.linspace(-7, 7, 29), far])
    levels = rows.family.trial_levels(levels, _coupled_mean(rows, linear.baseline))
    return level_scan(rows, params, levels - middle)


def plausible(rows: Rows, summits: list[Summit]) -> list[Summit]:
    family, p = rows.family, len(rows.X)
    return [s for s in summits if family.is_plausible(s.params[:p] @ rows.X, rows.y)] or summits


def distinct(summits: list[Summit]) -> list[Summit]:
    """The different maxima, highest first."""
    kept: list[Summit] = []
    for summit in sorted(summits, key=lambda summit: -summit.value):
        free = len(summit.information)
        gaps = ((summit.params - other.params)[:free] for other in kept)
        if all(abs(gap @ summit.information @ gap) > 1e-4 for gap in gaps):
            kept.append(summit)
    return kept


def _is_peak(summit: Summit) -> bool:
    product = positive_inverse(summit.information) @ summit.information
    return bool(np.trace(product) > len(product) - 1.5)


def _is_plateau(rows: Rows, summit: Summit) -> bool:
    """Whether a leap has ended so far along a separating direction that the slope rounds to 0."""
    p = len(rows.X)
    size = np.append(np.ones(p), summit.params[p:])  # takes out the units of W
    if (
        rows.family.has_scale
        or np.linalg.eigvalsh(summit.information * np.outer(size, size))[0] > 1
    ):
        return False
    # Is there a direction that moves only rows whose values are all but certain?
    point = Pseudolikelihood(rows, summit.params)
    J = point.J / np.maximum(np.linalg.norm(point.J, axis=1, keepdims=True), 1e-300)
    values, vectors = np.linalg.eigh(rows.weighted(J) @ J.T)
    kept = values > 1e-13 * values[-1]
    moves = (vectors[:, kept] / np.sqrt(values[kept])).T @ J
    return bool((np.linalg.eigvalsh(point.information(moves)) < _CERTAIN).any())


def _mean_baseline(rows: Rows, params: np.ndarray) -> float:
    kappa = rows.family.moments(params[: len(rows.X)] @ rows.X).mean
    return _coupled_mean(rows, rows.spread(kappa))


def _coupled_mean(rows: Rows, values: np.ndarray) -> float:
    coupled = len(values) // rows.family.layers * rows.family.coupled
    return float(np.average(values[:coupled], weights=rows.weight))


def _with_best_eta(rows: Rows, beta: np.ndarray) -> np.ndarray:
    zero = np.zeros(len(rows.centrings))
    point = Pseudolikelihood(rows, np.concatenate([beta, zero]), derivatives=False)
    at = partial(Linear, rows, point.J[len(beta) :], point.natural, 0.0)
    return np.concatenate([beta, ascend(at, zero, tolerance=1e-2).params])
