"""Rivals of the power law, fitted to the same tail, and likelihood ratio tests against them.

Each law is conditioned on x ≥ q, and is fitted to the tail's histogram.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

_UNDERFLOW = 1e-290


class Law(NamedTuple):
    """A fitted law. ``log_pmf(x)`` is its log probability given x ≥ q."""

    params: dict[str, float]
    log_pmf: Callable[[np.ndarray], np.ndarray]


class _Sample(NamedTuple):
    x: np.ndarray
    shares: np.ndarray
    q: float
    alpha: float

    @property
    def mean(self) -> float:
        return float(self.shares @ self.x)


def fit_rival(name: str, x: np.ndarray, counts: np.ndarray, q: float, alpha: float) -> Law:
    """The maximum likelihood fit of a rival. ``alpha``, the power law's, gives starting values."""
    with np.errstate(all="ignore"):
        return RIVALS[name](_Sample(x, counts / counts.sum(), q, alpha))


def likelihood_ratio(
    gaps: np.ndarray, counts: np.ndarray, nested: bool
) -> tuple[float, float, float]:
    """The sum of log-likelihood gaps, Vuong's standardized sum, and the two-sided p-value.

    Where the rival contains the power law, the p-value comes from χ² on one degree of freedom.
    """
    ratio = float(counts @ gaps)
    if nested:
        return min(ratio, 0.0), np.nan, float(special.chdtrc(1, max(-2 * ratio, 0)))
    z = ratio / np.sqrt(counts @ (gaps - ratio / counts.sum()) ** 2)
    return ratio, float(z), float(2 * special.ndtr(-abs(z)))


def _maximize(
    sample: _Sample,
    law: Callable[..., Law],
    starts: list[list[float]],
    bounds: list[tuple[float, float]],
) -> Law:
    from scipy.optimize import minimize

    def loss(point: np.ndarray) -> float:
        value = -sample.shares @ law(*point).log_pmf(sample.x)
        return value if np.isfinite(value) and value > 0 else 1e300

    def search(start: np.ndarray) -> np.ndarray:
        simplex = np.vstack([start, start + 0.3 * np.eye(len(start))])
        options = {"xatol": 1e-5, "fatol": 1e-10, "initial_simplex": simplex}
        return minimize(loss, start, method="Nelder-Mead", bounds=bounds, options=options).x

    low, high = np.transpose(bounds)
    best = min((search(np.clip(start, low, high)) for start in starts), key=loss)
    return law(*search(best))  # a fresh simplex frees a search that flattened against a bound


def _lognormal(sample: _Sample) -> Law:
    import powerlaw

    def law(slope: float, log_sigma: float) -> Law:
        # The slope at q stays put as the law nears a power law, while mu runs off.
        sigma = np.exp(log_sigma)
        params = {"mu": np.log(sample.q) - slope * sigma * max(sigma, 1), "sigma": sigma}
        rounded = powerlaw.Lognormal(xmin=sample.q, discrete=True, parameters=params, verbose=0)

        def log_pmf(x: np.ndarray) -> np.ndarray:
            mass = rounded.pdf(x)
            return np.where(mass > _UNDERFLOW, np.log(mass), -np.inf)

        return Law(params, log_pmf)

    logs = np.log(sample.x / sample.q)
    centre = sample.shares @ logs
    spread = np.sqrt(sample.shares @ (logs - centre) ** 2)
    starts = [[-centre / spread / max(spread, 1), np.log(spread)], [sample.alpha - 1, 0.0]]
    return _maximize(sample, law, starts, [(-1e3, 1e3), (-20, 5)])


def _exponential(sample: _Sample) -> Law:
    # In logarithms: powerlaw floors probabilities at 1e-307, which a hub falls below.
    rate = np.log1p(1 / (sample.mean - sample.q))
    return Law({"rate": rate}, lambda x: np.log(-np.expm1(-rate)) - rate * (x - sample.q))


def _truncated_power_law(sample: _Sample) -> Law:
    # powerlaw's normalizer for this law goes through mpmath, and makes one fit take seconds.
    q = sample.q
    listed = q + np.arange(2000)
    nodes, weights = np.polynomial.legendre.leggauss(200)

    def law(alpha: float, log_rate: float) -> Law:
        rate = np.exp(log_rate)

        def log_weight(x: np.ndarray) -> np.ndarray:
            return -alpha * np.log(x / q) - rate * (x - q)

        # Terms past the listed ones change slowly enough to integrate, over log x.
        edge = listed[-1] + 0.5
        half = np.log1p(50 / (rate * edge)) / 2
        far = edge * np.exp(half * (nodes + 1))
        total = np.exp(log_weight(listed)).sum() + half * weights @ (far * np.exp(log_weight(far)))
        return Law({"alpha": alpha, "rate": rate}, lambda x: log_weight(x) - np.log(total))

    starts = [[sample.alpha, -np.log(sample.x[-1]) - 1], [0.5, -np.log(sample.mean - q)]]
    return _maximize(sample, law, starts, [(0, 2 * sample.alpha), (-60, 4)])


def _beta_law(q: float, alpha: float, shift: float) -> Callable[[np.ndarray], np.ndarray]:
    return lambda x: special.betaln(x + shift, alpha) - special.betaln(q + shift, alpha - 1)


def _yule(sample: _Sample) -> Law:
    def law(log_excess: float) -> Law:
        alpha = 1 + np.exp(log_excess)
        return Law({"alpha": alpha}, _beta_law(sample.q, alpha, 0))

    return _maximize(sample, law, [[np.log(sample.alpha - 1)]], [(-10, 20)])


def _waring(sample: _Sample) -> Law:
    def law(log_excess: float, log_scale: float) -> Law:
        alpha, shift = 1 + np.exp(log_excess), np.exp(log_excess + log_scale) - sample.q
        return Law({"alpha": alpha, "shift": shift}, _beta_law(sample.q, alpha, shift))

    start = [np.log(sample.alpha - 1), np.log(sample.q / (sample.alpha - 1))]
    return _maximize(sample, law, [start], [(-10, 12), (-15, 30)])


def _poisson(sample: _Sample) -> Law:
    q = sample.q

    def law(log_mean: float) -> Law:
        mean = np.exp(log_mean)

        def log_mass(x: np.ndarray | float) -> np.ndarray:
            return x * log_mean - mean - special.gammaln(x + 1)

        tail = special.gammainc(q, mean)
        if tail > _UNDERFLOW:
            log_tail = np.log(tail)
        else:
            log_tail = log_mass(q) + np.log(special.hyp1f1(1, q + 1, mean))
        return Law({"mean": mean}, lambda x: log_mass(x) - log_tail)

    return _maximize(sample, law, [[np.log(sample.mean)]], [(-20, 700)])


def _negative_binomial(sample: _Sample) -> Law:
    q = sample.q

    def law(log_size: float, log_odds: float) -> Law:
        size, log_miss = np.exp(log_size), special.log_expit(log_odds)
        log_hit = special.log_expit(-log_odds)

        def log_mass(x: np.ndarray | float) -> np.ndarray:
            return x * log_miss + size * log_hit - np.log(x) - special.betaln(x, size)

        tail = special.betaincc(size, q, np.exp(log_hit))
        if tail > _UNDERFLOW:
            log_tail = np.log(tail)
        else:
            log_tail = log_mass(q) + np.log(special.hyp2f1(1, q + size, q + 1, np.exp(log_miss)))
        return Law({"size": size, "p": np.exp(log_hit)}, lambda x: log_mass(x) - log_tail)

    starts = [[0.0, np.log(sample.mean - q)], [5.0, np.log(sample.mean) - 5]]
    return _maximize(sample, law, starts, [(-20, 14), (-30, 60)])


RIVALS = {
    "lognormal": _lognormal,
    "exponential": _exponential,
    "truncated_power_law": _truncated_power_law,
    "yule": _yule,
    "waring": _waring,
    "poisson": _poisson,
    "negative_binomial": _negative_binomial,
}
NESTING = ("truncated_power_law",)
