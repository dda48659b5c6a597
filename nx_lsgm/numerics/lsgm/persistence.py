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


def persistence(
    y: np.ndarray, mean: np.ndarray, now: np.ndarray, before: np.ndarray, weight: np.ndarray
) -> Persistence | None:
    """From the rows of dyads ``now`` and a period ``before``. None if no tie has a sequel.

    A dyad that had no tie may stand for ``weight`` of them.
    """
    residuals = y - mean
    products, sequels = residuals[now] * residuals[before], now[y[before] != 0]
    if not len(sequels) or not products.any():
        return None
    correlation = weight @ products / np.sqrt((residuals[[now, before]] ** 2 @ weight).prod())
    z = weight @ products / np.sqrt(weight @ products**2)
    return Persistence(
        *map(float, (correlation, z, (y[sequels] != 0).mean(), mean[sequels].mean()))
    )
