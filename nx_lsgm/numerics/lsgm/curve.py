"""The chance of a statistic above the observed one, as a function of η.

It rises from 0 to 1. The estimate, the interval and the p-value are all read off it, so they agree.
"""

from itertools import compress, pairwise

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from .windows import Window


class Curve:
    """Pools the windows' draws by reweighting. Beyond ``±limit`` a chain is frozen."""

    is_abrupt = False

    def __init__(self, windows: list[Window], limit: float) -> None:
        self.windows, self.limit = sorted(windows, key=lambda window: window.eta), limit
        self.etas = np.array([window.eta for window in self.windows])
        self.t = np.concatenate([window.t for window in self.windows])
        effective = np.array([window.effective for window in self.windows])
        lengths = [len(window.t) for window in self.windows]
        self.worth = np.repeat(effective / lengths, lengths)
        bridges = [_bridge(low, high) for low, high in pairwise(self.windows)]
        log_normalizers = np.cumsum([0, *(ratio for ratio, _ in bridges)])
        # Windows that overlap form a run, which is of use if it passes through the observed value.
        run = np.cumsum([0, *(shared < 2 for _, shared in bridges)])
        sides = (self.worth * (self.t <= 0), self.worth * (self.t >= 0))
        counts = np.array([np.bincount(np.repeat(run, lengths), side) for side in sides])
        self.useful = (counts.min(axis=0) >= 2)[run]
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

    def spread(self, eta: float) -> float:
        weights = self.weights(eta)
        return float(np.sqrt(weights @ (self.t - weights @ self.t) ** 2))

    def is_supported(self, eta: float) -> bool:
        """Whether the draws speak for ``eta``, and lie on both sides of the observed value."""
        if np.isinf(eta):
            return False
        windows = list(compress(self.windows, self.useful))
        if not windows:
            return False
        between = windows[0].eta <= eta <= windows[-1].eta
        return max(_overlap(window, eta) for window in windows) > (0.25 if between else 0.6)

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

    def bracket(self) -> np.ndarray:
        """The nearest trial η whose draws lie mostly below the observed value, and above."""
        rank = sum(window.t.mean() < 0 for window in self.windows)
        return self.etas[max(rank - 1, 0) : rank + 1]

    def toward_observed(self) -> float:
        """Where to draw when no window has reached the observed value: a step by Newton's rule."""
        means = np.array([window.t.mean() for window in self.windows])
        spreads = np.array([max(window.t.std(), 1e-100) for window in self.windows])
        rank = int(np.count_nonzero(means < 0))
        sides = [i for i in (rank - 1, rank) if 0 <= i < len(means)]
        near = min(sides, key=lambda i: abs(means[i]) / spreads[i])
        step = abs(means[near]) / spreads[near] ** 2
        if len(sides) == 2:
            gap = self.etas[rank] - self.etas[rank - 1]
            step = np.clip(step, gap / 8, gap / 2)
        elif self.etas[near]:
            step = min(step, abs(self.etas[near]))
        trial = self.etas[near] + (step if near < rank else -step)
        return float(np.clip(trial, -self.limit, self.limit))

    def next_trial(self, eta: float) -> float | None:
        """Where to draw in order to support ``eta``: there, or as near as the draws can reach."""
        if self.etas[0] < eta < self.etas[-1]:
            low, high = self.etas[np.searchsorted(self.etas, eta) - 1 :][:2]
            margin = min(0.2 * (high - low), 0.02 * abs(eta) + 1 / max(self.spread(eta), 1e-300))
            return float(np.clip(eta, low + margin, high - margin))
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


def _bridge(low: Window, high: Window) -> tuple[float, float]:
    """The log ratio of two windows' normalizers by Bennett's method, and the draws they share."""
    gap, odds = high.eta - low.eta, np.log(high.effective / low.effective)
    up, down = gap * low.t + odds, gap * high.t + odds
    middle = (up.max() + down.min()) / 2 - odds
    if down.min() - up.max() > 60:
        return float(middle), 0.0

    def imbalance(ratio: float) -> float:
        raised, lowered = expit(up - ratio).mean(), expit(ratio - down).mean()
        return low.effective * raised - high.effective * lowered

    ends = min(up.min(), down.min()) - 30, max(up.max(), down.max()) + 30
    ratio = brentq(imbalance, *ends, xtol=1e-4)
    return float(ratio), float(low.effective * expit(up - ratio).mean())
