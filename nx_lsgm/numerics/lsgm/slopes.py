"""β and the covariance of all parameters, once each η has been calibrated."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, ndtr, ndtri

from .calibration import Reading
from .family import times
from .linearized import Linearized, level_direction
from .newton import Summit, positive_inverse
from .optima import branches, distinct, plausible
from .pseudolikelihood import Pseudolikelihood, climb, fitted_family
from .rows import Rows

_SIGMA = np.sqrt(3)  # Gauss-Hermite's three points: 0 with weight 2/3, and ±√3 with 1/6 each
_NEARLY_TIED = 2.0  # in log pseudolikelihood
_LEAST_SHARE = 0.25  # of the independent variance that a score can have
_MOST_ECHO = 0.5
_DRIFT_LEVEL = 0.001


class Calibrated(NamedTuple):
    params: np.ndarray
    covariance: np.ndarray
    branches: int  # how many values of β fit about equally well


def complete(linear: Linearized, curves: list[Reading]) -> Calibrated:
    """β maximizes the pseudolikelihood at the calibrated η. Its variance allows for η's."""
    rows, beta, count = linear.rows, linear.beta, len(curves)
    p = len(beta)
    eta = np.array([curve.estimate() if curve else 0.0 for curve in curves])
    region = rows.family.region
    eta = region.inside(eta) if region else eta
    rivals = _profiles(rows, linear, np.concatenate([beta, eta]))
    params = min((rival.params for rival in rivals), key=lambda x: np.linalg.norm(x[:p] - beta))
    gaps = np.array([rival.params[:p] - params[:p] for rival in rivals])
    rows = replace(rows, family=fitted_family(rows, params))
    central = sandwich(rows, params)
    spread = gaps.T @ gaps / len(rivals) + central * 2 / 3

    errors, loads, highest = np.full(count, np.inf), np.zeros((p, count)), eta * linear.echo
    for k, curve in enumerate(curves):
        if curve is None:
            spread += central / (3 * count)
            continue
        lower, upper = curve.interval(0.05)
        errors[k] = (upper - lower) / (2 * ndtri(0.975))
        shifts = []
        for side in (-_SIGMA, _SIGMA):
            moved = params.copy()
            moved[p + k] = curve.crossing(ndtr(side))
            if np.isinf(moved[p + k]):
                moved[p + k] = eta[k]
            if region:
                moved[p:] = region.inside(moved[p:])
            highest[k] = max(highest[k], moved[p + k] * linear.echo[k])
            moved = climb(rows, moved, slice(p), 1e-3).params
            shifts.append(moved[:p] - params[:p])
            spread += sandwich(rows, moved) / (6 * count)
        loads[:, k] = (shifts[1] - shifts[0]) / (2 * _SIGMA)
        spread += np.outer(*[shifts[1] + shifts[0]] * 2) / 12

    length = np.sqrt(linear.eta_covariance.diagonal())
    correlation = linear.eta_covariance / length / length[:, None]
    factor = np.vstack([loads, np.diag(np.where(np.isinf(errors), 0, errors))])
    covariance = factor @ correlation @ factor.T
    covariance[:p, :p] += spread
    if highest.sum() > 0:
        covariance[:p, :p] += _drift_doubt(linear, params)
    covariance[:p, :p] += _level_doubt(linear, covariance[:p, :p], highest.sum())
    covariance[np.arange(p, p + count), np.arange(p, p + count)] = errors**2
    return Calibrated(params, covariance, len(rivals))


def _profiles(rows: Rows, linear: Linearized, start: np.ndarray) -> list[Summit]:
    """The best values of β at the η of ``start``."""
    free = slice(len(rows.X))
    found = [climb(rows, start, free, 1e-6)]
    found += [climb(rows, point, free, 1e-6) for point in branches(rows, found[0].params, linear)]
    found = distinct(plausible(rows, found))
    return [summit for summit in found if summit.value > found[0].value - _NEARLY_TIED]


def sandwich(rows: Rows, params: np.ndarray) -> np.ndarray:
    """The covariance of β's estimate at a known η.

    The residuals of two dyads given all others have a covariance of about −η w times both of their
    variances. The pseudolikelihood's own curvature leaves that out.
    """
    p, point = len(rows.X), Pseudolikelihood(rows, params)
    bread = point.information(point.J[:p])
    scores = times(point.moments.variance, point.J[:p])
    meat = bread.copy()
    for eta, centring in zip(point.eta, rows.centrings, strict=True):
        meat -= eta * centring.gram(rows.y, scores) / rows.family.scale
    values, vectors = np.linalg.eigh(positive_inverse(bread))
    root = vectors * np.sqrt(np.abs(values))
    shares, axes = np.linalg.eigh(root.T @ meat @ root)
    axes = root @ axes
    return (axes * np.maximum(shares, 0 if rows.family.region else _LEAST_SHARE)) @ axes.T


def _drift_doubt(linear: Linearized, params: np.ndarray) -> np.ndarray:
    """The square of the slopes' bias, if attraction has carried the density far from κ.

    The drifts then act as omitted covariates, and fit far better than chance would let them.
    """
    rows, p = linear.rows, len(linear.beta)
    free, _ = linear.profile(params[p:])
    gain = free.value - Pseudolikelihood(rows, params, derivatives=False).value
    if 2 * gain < chdtri(len(linear.drifts) + 1, _DRIFT_LEVEL):
        return np.zeros((p, p))
    moved = free.params[: len(linear.contrasts)] - linear.along_contrasts(params[:p])
    bias = moved @ linear.to_contrasts[:, :p]
    return np.outer(bias, bias)


def _level_doubt(linear: Linearized, covariance: np.ndarray, echo: float) -> np.ndarray:
    """What the intercept's variance lacks, if ties may attract as much as the data allow.

    Attraction spreads the number of ties, which was held fixed, so the estimate cannot show it.
    """
    rows, level = linear.rows, linear.levels[:1]
    weights = times(linear.variance, level)[0]
    total = weights @ level[0]
    mean = rows.spread(rows.X) @ weights / total
    wanted = rows.family.scale / total / (1 - min(echo, _MOST_ECHO))
    direction = level_direction(rows)
    return max(wanted - mean @ covariance @ mean, 0) * np.outer(direction, direction)
