"""Logistic regression by Newton's method, with a check that the maximum exists."""

from dataclasses import dataclass, replace

import numpy as np

from .rank import dependent_columns, triangular_factor, well_conditioned

_BLOCK = 4096  # rows at a time, so that the work arrays stay in the cache
_MAX_STEPS = 200
_PILOT_ROWS = 40_000


@dataclass(frozen=True, eq=False)
class Logit:
    """A fitted logit. If ``separated`` lists any columns, no maximum exists and they are why."""

    params: np.ndarray
    covariance: np.ndarray  # the inverse of the information
    log_likelihood: float  # without binomial coefficients
    converged: bool
    separated: tuple[int, ...] = ()


def logit(
    X: np.ndarray,
    y: np.ndarray,
    trials: np.ndarray | None = None,
    offset: np.ndarray | None = None,
    start: np.ndarray | None = None,
) -> Logit:
    """Maximize Σ y·a − trials·log(1 + exp a), with a = Xβ + offset, for X of full rank.

    ``y`` counts each row's successes, out of one trial unless ``trials`` is given.
    """
    if start is None and len(X) > 4 * _PILOT_ROWS:
        start = _pilot(X, y, trials, offset)
    beta = np.zeros(X.shape[1]) if start is None else np.array(start, float)
    value, score, information = _derivatives(X, y, trials, offset, beta)
    if not well_conditioned(information):
        if not well_conditioned(X.T @ X):
            return _in_orthogonal_basis(X, y, trials, offset)
        if beta.any():
            return logit(X, y, trials, offset, np.zeros_like(beta))

    for _ in range(_MAX_STEPS):
        covariance = _inverse(information)
        step = covariance @ score
        gain = score @ step
        if gain < 1e-9:
            # A Newton step that moves no row's log odds by 1 proves that a maximum exists.
            move = np.abs(X @ step).max(initial=0)
            if move < 1e-6 and well_conditioned(information):
                return Logit(beta + step, covariance, value, True)
            if move > 0.5 or move < 1e-6:
                columns = _separating_columns(X, y, trials, offset, beta)
                if columns or move < 1e-6:
                    return Logit(beta + step, covariance, value, not columns, columns)
        for _ in range(60):
            tried = _derivatives(X, y, trials, offset, beta + step)
            if tried[0] >= value - 1e-11 * abs(value):
                break
            step /= 2
        else:
            break
        beta = beta + step
        value, score, information = tried
    columns = _separating_columns(X, y, trials, offset, beta)
    return Logit(beta, covariance, value, bool(gain < 1e-9) and not columns, columns)


def _derivatives(
    X: np.ndarray,
    y: np.ndarray,
    trials: np.ndarray | None,
    offset: np.ndarray | None,
    beta: np.ndarray,
) -> tuple[float, np.ndarray, np.ndarray]:
    """The log likelihood, its gradient and the information."""
    value, score, information = 0.0, np.zeros(len(beta)), np.zeros((len(beta), len(beta)))
    for first in range(0, len(X), _BLOCK):
        rows = slice(first, first + _BLOCK)
        block, count = X[rows], 1.0 if trials is None else trials[rows]
        odds = block @ beta if offset is None else block @ beta + offset[rows]
        # Working with the less likely outcome keeps tiny probabilities exact.
        ratio = np.exp(-np.abs(odds))
        likely = 1 / (1 + ratio)
        unlikely = count * ratio * likely
        surprise = y[rows] - count * (odds >= 0)
        value += surprise @ odds - (count * np.log1p(ratio)).sum()
        score += (surprise + np.where(odds >= 0, unlikely, -unlikely)) @ block
        information += (block.T * (unlikely * likely)) @ block
    return float(value), score, information


def _inverse(information: np.ndarray) -> np.ndarray:
    length = np.sqrt(np.maximum(information.diagonal(), 1e-300))
    scale = length * length[:, None]
    values, vectors = np.linalg.eigh(information / scale)
    return (vectors / np.maximum(values, 1e-15)) @ vectors.T / scale


def _pilot(
    X: np.ndarray, y: np.ndarray, trials: np.ndarray | None, offset: np.ndarray | None
) -> np.ndarray | None:
    """A start from a sample of the rows, which saves most passes over all of them."""
    rows = np.sort(np.random.default_rng(0).integers(len(X), size=_PILOT_ROWS))
    if dependent_columns(X[rows]):
        return None
    fit = logit(X[rows], y[rows], *(a if a is None else a[rows] for a in (trials, offset)))
    return fit.params if fit.converged else None


def _in_orthogonal_basis(
    X: np.ndarray, y: np.ndarray, trials: np.ndarray | None, offset: np.ndarray | None
) -> Logit:
    """The fit for nearly collinear columns, such as a year and its square."""
    if dependent_columns(X):
        raise np.linalg.LinAlgError("The columns of X are collinear.")
    back = np.linalg.inv(triangular_factor(X))
    fit = logit(X @ back, y, trials, offset)
    beta = back @ fit.params
    columns = fit.separated and (_separating_columns(X, y, trials, offset, beta) or fit.separated)
    return replace(fit, params=beta, covariance=back @ fit.covariance @ back.T, separated=columns)


def _separating_columns(
    X: np.ndarray,
    y: np.ndarray,
    trials: np.ndarray | None,
    offset: np.ndarray | None,
    beta: np.ndarray,
) -> tuple[int, ...]:
    """The columns that only the perfectly predicted rows determine."""
    odds = X @ beta + (0 if offset is None else offset)
    success, failure = y > 0, y < (1 if trials is None else trials)
    uncertain = (success & (odds < 16)) | (failure & (odds > -16))
    free = dependent_columns(X[uncertain])
    if not free:
        return ()
    involved = sorted(set(free).union(*free.values()))
    constant = {j for j in involved if np.ptp(X[:, j]) == 0}
    if not (success.any() and failure.any()):
        return tuple(constant or involved)
    varying = [j for j in involved if j not in constant]
    alone = [j for j in varying if _splits(X[success, j], X[failure, j])]
    return tuple(alone or varying or involved)


def _splits(a: np.ndarray, b: np.ndarray) -> bool:
    return bool(a.min() >= b.max() or b.min() >= a.max())
