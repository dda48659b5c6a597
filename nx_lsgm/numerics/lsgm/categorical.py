"""Ties that take one of a few values: graded ones, and kinds with no order."""

from typing import NamedTuple

import numpy as np

from ..generic import implements
from .family import Family, Moments, draw
from .streams import uniform


class Categorical(Family):
    """Category c has the statistics ``table[c]``, one in each layer."""

    def __init__(self, table: np.ndarray) -> None:
        self.table, self.layers = np.ascontiguousarray(table, float), table.shape[1]

    def chances(self, natural: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """By category and site, and each site's log normalizer."""
        logs = self.table @ natural.reshape(self.layers, -1)
        top = logs.max(axis=0)
        logs -= top
        chances = np.exp(logs, out=logs)
        total = chances.sum(axis=0)
        chances /= total
        return chances, top + np.log(total)

    def moments(self, natural: np.ndarray) -> Moments:
        chances, log_normalizer = self.chances(natural)
        variance = self.covariance(chances)
        mean = (self.table.T @ chances).ravel()
        return Moments(log_normalizer, mean, variance if self.layers > 1 else variance[0, 0])

    def covariance(self, chances: np.ndarray) -> np.ndarray:
        # A sum over pairs of categories has no cancellation when one of them is nearly certain.
        a, b = np.triu_indices(len(self.table), 1)
        gaps = self.table[a] - self.table[b]
        return np.tensordot(gaps.T[:, None] * gaps.T, chances[a] * chances[b], 1)

    def form(self) -> "CategoricalForm":
        return CategoricalForm(self.table, np.zeros(len(self.table) + 16)[8:-8])


class Multinomial(Categorical):
    """A layer for each category but the first, with coefficients of its own."""

    name = "multinomial"

    def __init__(self, categories: int) -> None:
        super().__init__(np.eye(categories)[:, 1:])
        self.coupled = self.layers

    def design(self, X: np.ndarray) -> np.ndarray:
        return np.kron(np.eye(self.layers), X)

    def covariance(self, chances: np.ndarray) -> np.ndarray:
        variance, layer = -chances[1:, None] * chances[1:], np.arange(self.layers)
        variance[layer, layer] = chances[1:] * ((1 - self.table.T) @ chances)
        return variance


class Ordinal(Categorical):
    """Layer 0 is the score. Each later one says whether a step past the first has been taken."""

    name = "ordinal"

    def __init__(self, scores: np.ndarray) -> None:
        steps = len(scores) - 1
        super().__init__(np.column_stack([scores, np.tri(steps + 1)[:, 2:]]))
        self.steepest, self.halfway = steps**2 / 4, float(scores.mean())

    def design(self, X: np.ndarray) -> np.ndarray:
        design = np.zeros((self.layers, len(X), X.shape[1] + self.layers - 1))
        design[0, :, : X.shape[1]] = X
        design[1:, :, X.shape[1] :] = np.eye(self.layers - 1)[:, None]
        return design.reshape(-1, design.shape[2])

    def trial_levels(self, logits: np.ndarray, observed: float) -> np.ndarray:
        return logits if self.layers == 1 else observed + logits * 2 / (self.layers + 1)


class CategoricalForm(NamedTuple):
    table: np.ndarray
    odds: np.ndarray  # scratch


@implements(draw, CategoricalForm)
def _draw(form: CategoricalForm, natural: np.ndarray, stream: np.ndarray, out: np.ndarray) -> None:
    table, odds = form
    top, total = -1e300, 0.0
    for category in range(len(table)):
        odds[category] = 0
        for layer in range(len(natural)):
            odds[category] += table[category, layer] * natural[layer]
        top = max(top, odds[category])
    for category in range(len(table)):
        total += np.exp(odds[category] - top)
        odds[category] = total
    chosen, level = 0, uniform(stream) * total
    while chosen < len(table) - 1 and odds[chosen] <= level:
        chosen += 1
    for layer in range(len(natural)):
        out[layer] = table[chosen, layer]
