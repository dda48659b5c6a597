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
        bridges = [_bridge(low, high) for low, high in pairwise(self.windows)]
        log_normalizers = np.cumsum([0, *(ratio for ratio, _ in bridges)])
        # Windows that overlap form a run, which is of use if it passes through the observed value.
        run = np.cumsum([0, *(shared < 2 for _, shared in bridges)])
        sides = [[np.mean(w.t <= 0), np.mean(w.t >= 0)] for w in self.windows]
        effective = np.array([window.effective for window in self.windows])
        counts = np.array([np.bincount(run, effective * side) for side in np.transpose(sides)])
        self.useful = (counts.min(axis=0) >= 2)[run]
        # The density between a run and a remote window is unknown, so that one only marks a limit.
        places = np.flatnonzero(self.useful)
        pooled = slice(places[0], places[-1] + 1) if len(places) else slice(None)
        self.pooled = self.windows[pooled]
        self.t = np.concatenate([window.t for window in self.pooled])
        lengths = [len(window.t) for window in self.pooled]
        self.worth = np.repeat(effective[pooled] / lengths, lengths)
        logs = np.outer(self.etas[pooled], self.t)
        logs += (np.log(effective) - log_normalizers)[pooled, None]
        top = logs.max(axis=0)
        self.log_density = np.log(self.worth) - top - np.log(np.exp(logs - top).sum(axis=0))
        self.above = _above(self.t)

    def weights(self, eta: float) -> np.ndarray:
        logs = self.log_density + eta * self.t
        weights = np.exp(logs - logs.max())
        return weights / weights.sum()

    def __call__(self, eta: float) -> float:
        return float(self.weights(eta) @ self.above)

    def pvalue(self) -> float:
        """Of η = 0, which is always among the windows."""
        weights = self.weights(0.0)
        pvalue = float(min(2 * min(weights @ self.above, weights @ (1 - self.above)), 1))
        null = next(window for window in self.windows if window.eta == 0)
        one_sided = null.t.max() < 0 or null.t.min() > 0
        if one_sided and all(window is not null for window in self.pooled):
            # Chains that froze at an extreme statistic say nothing of η = 0, but its own draws do.
            return min(pvalue, 2 / (len(null.t) + 1))
        return pvalue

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
        if self.is_supported(eta):
            return eta
        return float(np.clip(eta, *self._limits(0.5)).clip(*self.etas[[0, -1]]))

    def _limits(self, chance: float) -> tuple[float, float]:
        """The nearest trial η on either side of the crossing, going by their own draws alone."""
        heights = np.array([_above(window.t).mean() for window in self.windows])
        low = self.etas[heights < chance].max(initial=-np.inf)
        return low, self.etas[(heights > chance) & (self.etas > low)].min(initial=np.inf)

    def effective(self, eta: float) -> float:
        """How many independent draws at ``eta`` the windows are worth."""
        return float(1 / (self.weights(eta) ** 2 / self.worth).sum())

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
        if self.is_supported(eta):
            return eta
        side = 1 if chance > 0.5 else -1
        rejected = self._limits(chance)[side > 0]
        if np.isfinite(rejected):
            # The interval holds zero exactly when the p-value says so.
            return rejected if np.isinf(eta) or rejected * eta > 0 else eta
        return eta if np.isfinite(eta) and self.effective(eta) > 10 else side * np.inf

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
        etas = np.array([window.eta for window in self.pooled])
        if etas[0] < eta < etas[-1]:
            low, high = etas[np.searchsorted(etas, eta) - 1 :][:2]
            return float(np.clip(eta, 0.9 * low + 0.1 * high, 0.1 * low + 0.9 * high))
        side = 1 if eta >= etas[-1] else -1
        edge = self.pooled[-1 if side > 0 else 0]
        if abs(edge.eta) >= self.limit or (not edge.t.any() and edge.eta):
            return None
        reach = min(0.5 / max(edge.t.std(), 1e-300), self.limit)
        while reach < 3 / max(edge.t.std(), 1e-300) and reach < self.limit:
            if _overlap(edge, edge.eta + side * reach) < 0.12:
                break
            reach *= 1.4
        step = max(min(reach, abs(eta - edge.eta)), reach / 4)
        beyond = side * (self.etas - edge.eta)
        trial = edge.eta + side * min(step, 0.6 * beyond[beyond > 0].min(initial=np.inf))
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
