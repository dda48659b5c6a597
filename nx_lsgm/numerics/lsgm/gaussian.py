"""Continuous ties: a normal value whose mean is the natural parameter."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..generic import implements
from .family import Family, Moments, draw
from .region import Region
from .streams import uniform


@dataclass(frozen=True, eq=False)
class Gaussian(Family):
    """The user's value is ``(y + origin) * unit``, which keeps y small for the samplers."""

    region: Region = field()
    scale: float = 1.0  # the conditional variance of y
    origin: float = 0.0
    unit: float = 1.0
    coefficients: int = 0  # the degrees of freedom that a fit takes from the residuals

    name = "gaussian"
    has_scale = True
    stride = np.inf  # the log density is quadratic, so no step is too long
    steepest = 0.0  # κ is linear in β, so the intercept has one best value

    def moments(self, natural: np.ndarray) -> Moments:
        mean = natural - self.origin
        return Moments(mean**2 / 2, mean, np.ones(len(mean)))

    def form(self) -> "GaussianForm":
        return GaussianForm(self.origin, float(np.sqrt(self.scale)))

    def design(self, X: np.ndarray) -> np.ndarray:
        return X / self.unit

    def bend(self, natural: np.ndarray, along: np.ndarray) -> np.ndarray:
        return np.zeros(len(natural))

    def trial_levels(self, logits: np.ndarray, observed: float) -> np.ndarray:
        return np.array([observed])

    def rescaled(self, residuals: np.ndarray) -> "Gaussian":
        scale = residuals @ residuals / max(len(residuals) - self.coefficients, 1)
        return replace(self, scale=max(float(scale), 1e-12 * self.scale))

    def log_density(self, value: float, y: np.ndarray) -> float:
        """At the variance that maximizes it."""
        squares = y @ y + 2 * self.origin * y.sum() - 2 * self.scale * value
        log_variance = np.log(max(squares / len(y), 1e-300)) + 2 * np.log(self.unit)
        return float(-len(y) / 2 * (np.log(2 * np.pi) + log_variance + 1))


class GaussianForm(NamedTuple):
    origin: float
    deviation: float


@implements(draw, GaussianForm)
def _draw(form: GaussianForm, natural: np.ndarray, stream: np.ndarray, out: np.ndarray) -> None:
    radius = np.sqrt(-2 * np.log(1 - uniform(stream)))
    noise = radius * np.cos(2 * np.pi * uniform(stream))
    out[0] = natural[0] - form.origin + form.deviation * noise
