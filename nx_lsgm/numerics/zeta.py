"""The discrete power law p(x) ∝ x^−α on x ≥ q: its normalizer, estimate and survival function.

Everything uses Z(α, q) = Σ_k (1 + k/q)^−α, which is Hurwitz's ζ times q^α. Unlike ζ it cannot
underflow on the steep, short tails that a search over q visits.
"""

import numpy as np

# Euler-Maclaurin summation: this many terms are added one by one, and the rest is an integral
# with corrections B_2j / (2j)!. The relative error is about 1e-10 at worst.
_TERMS = 8
_CORRECTIONS = (1 / 12, -1 / 720, 1 / 30240, -1 / 1209600)


def scaled_zeta(alpha: np.ndarray | float, q: np.ndarray | float) -> np.ndarray:
    total = 1 + sum(np.exp(-alpha * np.log1p(k / q)) for k in range(1, _TERMS))
    end = q + _TERMS
    rest, rising = end / (alpha - 1) + 0.5, alpha / end
    for j, correction in enumerate(_CORRECTIONS):
        rest = rest + correction * rising
        rising = rising * ((alpha + 2 * j + 1) / end) * ((alpha + 2 * j + 2) / end)
    return total + np.exp(-alpha * np.log1p(_TERMS / q)) * rest


def log_moments(alpha: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and variance of log(x/q), from Z and its first two derivatives in α."""
    end = q + _TERMS
    pole = end / (alpha - 1)
    rest, slope, bend = pole + 0.5, -pole / (alpha - 1), 2 * pole / (alpha - 1) ** 2
    rising, inverses, squares = np.ones_like(alpha), np.zeros_like(alpha), np.zeros_like(alpha)
    for j in range(2 * len(_CORRECTIONS) - 1):
        rising = rising * (alpha + j) / end
        inverses, squares = inverses + 1 / (alpha + j), squares + 1 / (alpha + j) ** 2
        if j % 2 == 0:
            term = _CORRECTIONS[j // 2] * rising
            rest, slope = rest + term, slope + term * inverses
            bend = bend + term * (inverses**2 - squares)
    log = np.log1p(_TERMS / q)
    weight = np.exp(-alpha * log)
    total = 1 + weight * rest
    first = weight * (log * rest - slope)
    second = weight * (log**2 * rest - 2 * log * slope + bend)
    for k in range(1, _TERMS):
        log = np.log1p(k / q)
        weight = np.exp(-alpha * log)
        total, first, second = total + weight, first + weight * log, second + weight * log**2
    mean = first / total
    return mean, second / total - mean**2


def estimate_alpha(mean_log: np.ndarray, q: np.ndarray) -> np.ndarray:
    """The maximum likelihood α of samples whose mean of log(x/q) is ``mean_log``."""
    alpha = 1 + 1 / (mean_log - np.log1p(-0.5 / q))
    unsettled = np.arange(len(alpha))
    for _ in range(100):
        current = alpha[unsettled]
        mean, variance = log_moments(current, q[unsettled])
        # Newton's method on the logarithm of the mean, which is nearly straight in a steep tail.
        step = np.log(mean / mean_log[unsettled]) * mean / variance
        alpha[unsettled] = np.maximum(current + step, (1 + current) / 2)
        unsettled = unsettled[np.abs(step) > 1e-5 * (current - 1)]
        if not len(unsettled):
            break
    return alpha


def log_pmf(x: np.ndarray, alpha: float, q: float) -> np.ndarray:
    return -alpha * np.log(x / q) - np.log(scaled_zeta(alpha, q))


def survival(x: np.ndarray, alpha: float, q: float) -> np.ndarray:
    """P(X ≥ x)."""
    return np.exp(log_pmf(x, alpha, q)) * scaled_zeta(alpha, x)
