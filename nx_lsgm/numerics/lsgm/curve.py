"""The chance of a statistic above the observed one, as a function of η.

It rises from 0 to 1. The estimate, the interval and the p-value are all read off it, so they agree.
"""

from itertools import pairwise

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from .windows import Window


class Curve:
    """Pools the windows' draws by reweighting. Beyond ``±limit`` a chain is frozen."""

    def __init__(self, windows: list[Window], limit: float) -> None:
        self.windows, self.limit = sorted(windows, key=lambda window: window.eta), limit
        self.etas = np.array([window.eta for window in self.windows])
        self.t = np.concatenate([window.t for window in self.windows])
        effective = np.array([window.effective for window in self.windows])
        lengths = [len(window.t) for window in self.windows]
        self.worth = np.repeat(effective / lengths, lengths)
        log_normalizers = np.cumsum([0, *(_bridge(a, b) for a, b in pairwise(self.windows))])
        logs = np.outer(self.etas, self.t) + (np.log(effective) - log_normalizers)[:, None]
        top = logs.max(axis=0)
        self.log_density = np.log(self.worth) - top - np.log(np.exp(logs - top).sum(axis=0))
        self.above = _above(self.t)

    def weights(self, eta: float) -> np.ndarray:
        logs = self.log_density + eta * self.t
        weights = np.exp(logs - logs.max())
        return weights / weights.sum()

    def __call__(self, eta: float) -> float:
        return float(self.weights(eta) @ self.above)

    def pvalue(self, eta: float = 0.0) -> float:
        weights = self.weights(eta)
        return float(min(2 * min(weights @ self.above, weights @ (1 - self.above)), 1))

    def crossing(self, chance: float, above: np.ndarray | None = None) -> float:
        """The η at which the curve has that height, or an infinity."""
        above = self.above if above is None else above

        def excess(eta: float) -> float:
            return float(self.weights(eta) @ above - chance)

        if excess(-self.limit) >= 0:
            return -np.inf
        if excess(self.limit) <= 0:
            return np.inf
        return float(brentq(excess, -self.limit, self.limit, xtol=1e-12 * self.limit, rtol=1e-7))

    def estimate(self) -> float:
        """Median-unbiased. If no draw passes the observed value, it is reached half of the time."""
        eta = self.crossing(0.5)
        if np.isinf(eta):
            eta = self.crossing(0.5, 1.0 * (self.t >= 0 if eta > 0 else self.t > 0))
        return float(np.clip(eta, *self.etas[[0, -1]]) if np.isinf(eta) else eta)

    def effective(self, eta: float) -> float:
        """How many independent draws at ``eta`` the windows are worth."""
        return float(1 / (self.weights(eta) ** 2 / self.worth).sum())

    def is_supported(self, eta: float) -> bool:
        """Whether the draws speak for ``eta``, and lie on both sides of the observed value."""
        if np.isinf(eta):
            return False
        near = [_overlap(window, eta) for window in self.windows]
        between = self.etas[0] <= eta <= self.etas[-1]
        close = abs(self.t).min() <= np.sqrt(self.weights(eta) @ self.t**2) / 4
        return bool(close and max(near) > (0.3 if between else 0.6))

    def bound(self, chance: float) -> float:
        """An interval's end. Where the draws skip it, the nearest trial η that was rejected."""
        eta = self.crossing(chance)
        if np.isinf(eta) or self.is_supported(eta):
            return eta
        side = 1 if chance > 0.5 else -1
        rejected = [
            window.eta
            for window in self.windows
            if side * (window.eta - eta) >= 0 and side * (_above(window.t).mean() - chance) > 0
        ]
        if rejected:
            nearest = min(rejected, key=lambda trial: side * trial)
            return eta if nearest * eta <= 0 else nearest  # never disagree with the p-value
        return eta if self.effective(eta) > 10 else side * np.inf

    def interval(self, alpha: float) -> tuple[float, float]:
        return self.bound(alpha / 2), self.bound(1 - alpha / 2)

    def error(self, eta: float) -> float:
        """The Monte Carlo standard error of a crossing at ``eta``."""
        weights = self.weights(eta)
        centred = self.above - weights @ self.above
        slope = weights @ (centred * self.t)
        noise = np.sqrt(((weights * centred) ** 2 / self.worth).sum())
        return float(noise / slope) if slope > 0 else np.nan

    def next_trial(self, eta: float) -> float | None:
        """Where to draw in order to support ``eta``: there, or as near as the draws can reach."""
        if self.etas[0] < eta < self.etas[-1]:
            low, high = self.etas[np.searchsorted(self.etas, eta) - 1 :][:2]
            return float(np.clip(eta, 0.8 * low + 0.2 * high, 0.2 * low + 0.8 * high))
        side = 1 if eta >= self.etas[-1] else -1
        edge = self.windows[-1 if side > 0 else 0]
        if abs(edge.eta) >= self.limit or (not edge.t.any() and edge.eta):
            return None
        reach = min(0.5 / max(edge.t.std(), 1e-300), self.limit)
        while reach < 3 / max(edge.t.std(), 1e-300) and reach < self.limit:
            if _overlap(edge, edge.eta + side * reach) < 0.12:
                break
            reach *= 1.4
        trial = edge.eta + side * max(min(reach, abs(eta - edge.eta)), reach / 4)
        return float(np.clip(trial, -self.limit, self.limit))


def _above(t: np.ndarray) -> np.ndarray:
    return (1 + np.sign(t)) / 2  # a tie counts half


def _overlap(window: Window, eta: float) -> float:
    """The share of a window's draws that still count once reweighted to ``eta``."""
    logs = (eta - window.eta) * window.t
    weights = np.exp(logs - logs.max())
    return float(weights.mean() ** 2 / (weights**2).mean())


def _bridge(low: Window, high: Window) -> float:
    """The log ratio of two windows' normalizing constants, by Bennett's method."""
    gap, odds = high.eta - low.eta, np.log(high.effective / low.effective)
    up, down = gap * low.t + odds, gap * high.t + odds
    middle = (up.max() + down.min()) / 2 - odds
    if down.min() - up.max() > 60:
        return float(middle)

    def imbalance(ratio: float) -> float:
        raised, lowered = expit(up - ratio).mean(), expit(ratio - down).mean()
        return low.effective * raised - high.effective * lowered

    ends = min(up.min(), down.min()) - 30, max(up.max(), down.max()) + 30
    return float(brentq(imbalance, *ends, xtol=1e-4))
