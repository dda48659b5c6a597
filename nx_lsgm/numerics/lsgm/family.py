"""A family is the distribution of one dyad's value given all the others.

A value is a vector of sufficient statistics, one in each layer. Arrays over sites are flat: all
sites of layer 0, then of layer 1, and so on. Dependence acts on the first ``coupled`` layers.
"""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..generic import implements
from .streams import uniform

if TYPE_CHECKING:
    from .region import Region


class Moments(NamedTuple):
    log_normalizer: np.ndarray  # by site
    mean: np.ndarray  # flat
    variance: np.ndarray  # by site; with several layers, by layer, layer and site


def times(variance: np.ndarray, V: np.ndarray) -> np.ndarray:
    """Each site's covariance matrix times its entries in each flat row of ``V``."""
    if variance.ndim == 1:
        return V * variance
    layered = V.reshape(len(V), *variance.shape[1:])
    return np.einsum("lms,cms->cls", variance, layered).reshape(V.shape)


class Family(ABC):
    name: str
    layers = 1
    coupled = 1
    scale = 1.0  # the log density is (value · natural - log_normalizer) / scale
    unit = 1.0  # of y, in the user's units
    has_scale = False  # whether it is free
    region: "Region | None" = None  # where η must stay, if it may not be anything
    # What the search for the pseudolikelihood's maxima must know:
    steepest = 0.25  # the largest slope of a mean in its natural parameter
    halfway = 0.5  # between the least value and the greatest
    stride = 1.0  # how long a step may be, relative to a logit's

    @abstractmethod
    def moments(self, natural: np.ndarray) -> Moments:
        """At flat natural parameters."""

    @abstractmethod
    def form(self) -> Any:
        """A NamedTuple for `draw`."""

    def design(self, X: np.ndarray) -> np.ndarray:
        """The design of the flat natural parameters, from that of the sites."""
        return X

    def bend(self, natural: np.ndarray, along: np.ndarray) -> np.ndarray:
        """The derivative of the variance as the natural parameters move along ``along``."""
        step = 1e-5 / max(np.abs(along).max(), 1e-300)
        ahead, behind = (self.moments(natural + s * along).variance for s in (step, -step))
        return (ahead - behind) / (2 * step)

    def trial_levels(self, logits: np.ndarray, observed: float) -> np.ndarray:
        """Baselines worth trying: a binary tie's ``logits``, for data at the ``observed`` one."""
        return logits

    def is_plausible(self, baseline: np.ndarray, y: np.ndarray) -> bool:
        """Whether a maximum with this baseline describes the data, and not the family's bound."""
        return True

    def log_density(self, value: float, y: np.ndarray) -> float:
        """A log pseudolikelihood's ``value``, with the parts that no coefficient changes."""
        return value

    def rescaled(self, residuals: np.ndarray) -> "Family":
        """This family with its ``scale``, if it has a free one, fitted to the residuals."""
        return self


def draw(form: Any, natural: np.ndarray, stream: np.ndarray, out: np.ndarray) -> None:
    """Compiled: write one site's value to ``out``, given its natural parameter in each layer."""
    raise NotImplementedError


class Bernoulli(Family):
    name = "bernoulli"

    def moments(self, natural: np.ndarray) -> Moments:
        ratio = np.exp(-np.abs(natural))
        likely = 1 / (1 + ratio)
        unlikely = ratio * likely
        log_normalizer = np.maximum(natural, 0) + np.log1p(ratio)
        return Moments(log_normalizer, np.where(natural > 0, likely, unlikely), likely * unlikely)

    def form(self) -> "BernoulliForm":
        return BernoulliForm(1.0)


class BernoulliForm(NamedTuple):
    tie: float


@implements(draw, BernoulliForm)
def _draw(form: BernoulliForm, natural: np.ndarray, stream: np.ndarray, out: np.ndarray) -> None:
    out[0] = form.tie if uniform(stream) * (1 + np.exp(min(-natural[0], 700.0))) < 1 else 0.0
