"""Whether a dyad's value carries over from one period to the next, beyond what the model says."""

from typing import NamedTuple

import numpy as np


class Persistence(NamedTuple):
    correlation: float  # of a dyad's residuals in consecutive periods
    z: float  # about standard normal if the periods are independent
    kept: float  # the share of ties that are still there a period later
    expected: float  # the model's mean value on those dyads

    @property
    def is_clear(self) -> bool:
        return self.z > 4 and self.correlation > 0.05


def persistence(y: np.ndarray, mean: np.ndarray, previous: np.ndarray) -> Persistence | None:
    """``previous`` is each site's place a period earlier, or -1. None if no tie has a sequel."""
    now = np.flatnonzero(previous >= 0)
    before, residuals = previous[now], y - mean
    products, sequels = residuals[now] * residuals[before], now[y[before] != 0]
    if not len(sequels) or not products.any():
        return None
    correlation = products.sum() / np.sqrt((residuals[[now, before]] ** 2).sum(axis=1).prod())
    z = products.sum() / np.linalg.norm(products)
    return Persistence(
        *map(float, (correlation, z, (y[sequels] != 0).mean(), mean[sequels].mean()))
    )
