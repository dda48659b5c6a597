"""Pearson's χ² test of a degree histogram against p(k) ∝ k^−γ on 1, ..., the largest degree."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

GAMMA_RANGE = (0.5, 4.0)
SMALLEST_EXPECTED = 5


class PooledFit(NamedTuple):
    gamma: float
    statistic: float
    first_degree: np.ndarray
    observed: np.ndarray
    expected: np.ndarray


def power_shares(gamma: float, largest: int) -> np.ndarray:
    weights = np.arange(1.0, largest + 1) ** -gamma
    return weights / weights.sum()


def fit_counts(counts: np.ndarray) -> PooledFit:
    """The minimum χ² fit, where ``counts[k - 1]`` nodes have degree k."""
    largest, total = len(counts), counts.sum()
    # Cells are fixed before χ² is minimized, or the search would favour a γ with fewer cells.
    pilot = _best_gamma(lambda gamma: -counts @ np.log(power_shares(gamma, largest)))
    starts = _cell_starts(total * power_shares(pilot, largest))
    observed = np.add.reduceat(counts, starts)

    def expected(gamma: float) -> np.ndarray:
        return total * np.add.reduceat(power_shares(gamma, largest), starts)

    gamma = _best_gamma(lambda gamma: _pearson(observed, expected(gamma)))
    fitted = expected(gamma)
    return PooledFit(gamma, _pearson(observed, fitted), starts + 1, observed, fitted)


def fit_shares(counts: np.ndarray) -> tuple[float, float]:
    """γ and Pearson's sum with shares in place of counts, and nothing pooled."""
    shares = counts / counts.sum()

    def distance(gamma: float) -> float:
        return _pearson(shares, power_shares(gamma, len(shares)))

    gamma = _best_gamma(distance)
    return gamma, distance(gamma)


def _pearson(observed: np.ndarray, expected: np.ndarray) -> float:
    return float(np.sum((observed - expected) ** 2 / expected))


def _best_gamma(loss: Callable[[float], float]) -> float:
    from scipy.optimize import minimize_scalar

    inside = minimize_scalar(loss, bounds=GAMMA_RANGE, method="bounded").x
    return float(min([*GAMMA_RANGE, inside], key=loss))


def _cell_starts(expected: np.ndarray) -> np.ndarray:
    """Where cells begin when neighbours are merged until each expects enough nodes."""
    below = np.concatenate([[0], np.cumsum(expected)])
    starts = [0]
    while True:
        start = int(np.searchsorted(below, below[starts[-1]] + SMALLEST_EXPECTED))
        if start >= len(expected) or below[-1] - below[start] < SMALLEST_EXPECTED:
            return np.array(starts)
        starts.append(start)
