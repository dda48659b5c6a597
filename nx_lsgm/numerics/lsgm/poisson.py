"""Counts: a Poisson truncated at a bound, without which attraction has no joint distribution."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from ..generic import implements, inline, loop
from .family import Family, Moments, draw
from .streams import uniform

_NEGLIGIBLE = 1e-17
_LARGEST_NATURAL = 600.0


def far_bound(rate: float) -> int:
    """A count that a Poisson with this mean reaches with a chance under 1e-16."""
    return math.ceil(rate + 9 * math.sqrt(rate) + 20)


@dataclass(frozen=True)
class Poisson(Family):
    bound: int

    name = "poisson"
    halfway = np.inf  # the bound is no level that data are meant to approach

    @property
    def steepest(self) -> float:  # type: ignore[override]
        return float(self.bound)

    def moments(self, natural: np.ndarray) -> Moments:
        rate = np.exp(np.minimum(natural, _LARGEST_NATURAL))
        # The inverse of `far_bound`: up to this rate, truncation changes no digit.
        free = (math.sqrt(self.bound + 0.25) - 4.5) ** 2 if self.bound > 20 else -1.0
        near = np.flatnonzero(rate > free)
        if not len(near):
            return Moments(rate, rate, rate)
        out = np.tile(rate, (3, 1))
        _truncated(natural, near, float(self.bound), out)
        return Moments(*out)

    def form(self) -> "PoissonForm":
        return PoissonForm(float(self.bound))

    def trial_levels(self, logits: np.ndarray, observed: float) -> np.ndarray:
        return observed + logits / 2

    def is_plausible(self, baseline: np.ndarray, y: np.ndarray) -> bool:
        # Any attraction fits as well with κ far above the data, held down by the centring.
        return bool(self.moments(baseline).mean.mean() <= y.max())

    def log_density(self, value: float, y: np.ndarray) -> float:
        return value - float(gammaln(y[y > 1] + 1).sum())


@loop
def _truncated(natural: np.ndarray, sites: np.ndarray, bound: float, out: np.ndarray) -> None:
    """Sum outward from the likeliest count, until the terms vanish."""
    for site in sites:
        rate = np.exp(min(natural[site], _LARGEST_NATURAL))
        mode = min(np.floor(rate), bound)
        total, first, second = 1.0, 0.0, 0.0
        for side in (-1.0, 1.0):
            count, chance = mode, 1.0
            while chance > _NEGLIGIBLE and 0 <= count + side <= bound:
                chance *= rate / (count + 1) if side > 0 else count / rate
                count += side
                total += chance
                first += chance * (count - mode)
                second += chance * (count - mode) ** 2
        out[0, site] = mode * natural[site] - math.lgamma(mode + 1) + np.log(total)
        out[1, site] = mode + first / total
        out[2, site] = second / total - (first / total) ** 2


class PoissonForm(NamedTuple):
    bound: float


@implements(draw, PoissonForm)
def _draw(form: PoissonForm, natural: np.ndarray, stream: np.ndarray, out: np.ndarray) -> None:
    rate = np.exp(min(natural[0], _LARGEST_NATURAL))
    if rate > form.bound:
        count = _down_from_bound(rate, form.bound, stream)
    else:
        count = form.bound + 1
        while count > form.bound:  # at most half of the draws are refused
            count = _up_from_zero(rate, stream) if rate < 10 else _by_rejection(rate, stream)
    out[0] = count


@inline
def _up_from_zero(rate: float, stream: np.ndarray) -> float:
    count, chance = 0.0, np.exp(-rate)
    left = uniform(stream) - chance
    while left > 0 and chance > _NEGLIGIBLE:
        count += 1
        chance *= rate / count
        left -= chance
    return count


@inline
def _down_from_bound(rate: float, bound: float, stream: np.ndarray) -> float:
    count, chance, total = bound, 1.0, 1.0
    while count > 0 and chance > _NEGLIGIBLE:
        chance *= count / rate
        count, total = count - 1, total + chance
    count, chance, left = bound, 1.0, uniform(stream) * total - 1
    while left > 0 and count > 0 and chance > _NEGLIGIBLE:
        chance *= count / rate
        count, left = count - 1, left - chance
    return count


@inline
def _by_rejection(rate: float, stream: np.ndarray) -> float:
    """Hörmann's transformed rejection (PTRS), for a rate of 10 or more."""
    b = 0.931 + 2.53 * np.sqrt(rate)
    a = -0.059 + 0.02483 * b
    while True:
        u, v = uniform(stream) - 0.5, uniform(stream)
        edge = 0.5 - abs(u) + 1e-18
        count = np.floor((2 * a / edge + b) * u + rate + 0.43)
        if edge >= 0.07 and v <= 0.9277 - 3.6224 / (b - 2):
            return count
        if count >= 0 and (edge >= 0.013 or v <= edge):
            height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / edge**2 + b)
            if height <= np.exp(count * np.log(rate) - rate - math.lgamma(count + 1)):
                return count
