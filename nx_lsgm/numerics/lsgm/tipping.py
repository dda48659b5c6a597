"""Inference on η where the model leaps from networks below the observed statistic to those above.

No η then makes the observed value typical, and a chain that starts from the observed network slides
to one side and stays. The chance that it slides upward takes the place of the `Curve`.
"""

import numpy as np
from scipy.special import expit, log_expit, logit, softmax


class Tipping:
    """A logistic curve fitted to chains that ran at ``etas`` and ``rose`` or not."""

    is_abrupt = True

    def __init__(self, etas: np.ndarray, rose: np.ndarray) -> None:
        span = np.ptp(etas)
        middles = np.linspace(etas.min() - span / 4, etas.max() + span / 4, 400)[:, None]
        widths = span * np.geomspace(0.004, 0.5, 24)
        odds = (etas - middles[..., None]) / widths[:, None]
        # Averaging over a grid stays finite when the outcomes do not overlap.
        belief = softmax(log_expit(np.where(rose, odds, -odds)).sum(axis=-1))
        self.middle = float((belief * middles).sum())
        self.doubt = float(np.sqrt((belief * (middles - self.middle) ** 2).sum()))
        self.width = float(np.sqrt((belief * widths).sum() ** 2 + 3 * (self.doubt / np.pi) ** 2))

    def crossing(self, chance: float) -> float:
        return float(self.middle + self.width * logit(chance))

    def estimate(self) -> float:
        return self.middle

    def interval(self, alpha: float) -> tuple[float, float]:
        return self.crossing(alpha / 2), self.crossing(1 - alpha / 2)

    def pvalue(self) -> float:
        return float(2 * expit(-abs(self.middle) / self.width))

    def error(self, eta: float) -> float:
        return self.doubt
