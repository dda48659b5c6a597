"""The search for xmin and the goodness-of-fit bootstrap of Clauset, Shalizi and Newman.

Samples are histograms, and many are laid end to end and fitted at once. The cost follows the
number of distinct values, not of nodes.
"""

from typing import NamedTuple

import numpy as np

from . import zeta
from .monte_carlo import draw_in_batches

FEWEST_DISTINCT = 3  # one parameter fits two distinct values almost perfectly
_LISTED_VALUES = 1024
_BATCH_CELLS = 30_000


class Tail(NamedTuple):
    alpha: float
    xmin: float
    distance: float
    size: int


def fit_tail(values: np.ndarray, counts: np.ndarray, xmin: float | None) -> Tail:
    """The power law from ``xmin``, or from the value with the least Kolmogorov-Smirnov distance."""
    alpha, start, distance = _best_tails([(values, counts)], xmin)
    size = int(counts[values >= start[0]].sum())
    return Tail(float(alpha[0]), float(start[0]), float(distance[0]), size)


def standard_error(tail: Tail) -> float:
    _, variance = zeta.log_moments(np.array([tail.alpha]), np.array([tail.xmin]))
    return float(1 / np.sqrt(tail.size * variance[0]))


def bootstrap_distances(
    values: np.ndarray,
    counts: np.ndarray,
    tail: Tail,
    xmin: float | None,
    draws: int,
    rng: np.random.Generator,
    n_jobs: int | None,
) -> np.ndarray:
    """Distances of refits to samples from the fitted law, less samples too narrow to fit."""

    def refit(count: int, stream: np.random.Generator) -> np.ndarray:
        samples = draw_histograms(values, counts, tail, count, stream)
        samples = [s for s in samples if np.count_nonzero(s[0] >= (xmin or 0)) >= FEWEST_DISTINCT]
        return _best_tails(samples, xmin)[2] if samples else np.empty(0)

    batch = int(np.clip(_BATCH_CELLS // len(values), 1, 1000))
    return draw_in_batches(refit, draws, batch, rng, n_jobs=n_jobs)


def draw_histograms(
    values: np.ndarray, counts: np.ndarray, tail: Tail, draws: int, rng: np.random.Generator
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Samples that follow the data below xmin and the fitted law from there on."""
    body, total = values < tail.xmin, counts.sum()
    listed = tail.xmin + np.arange(_LISTED_VALUES)
    law = np.exp(zeta.log_pmf(listed, tail.alpha, tail.xmin)) * tail.size
    cells = np.concatenate([values[body], listed])
    # The last cell, which takes the remainder, holds every value past the listed ones.
    shares = np.concatenate([counts[body], law, [0]]) / total
    shares /= max(1, shares.sum())
    samples = []
    for row in rng.multinomial(total, shares, size=draws):
        taken = np.flatnonzero(row[:-1])
        found, times = cells[taken], row[taken]
        if row[-1]:
            # This far out, a rounded continuous power law is the discrete one to about 1e-6.
            growth = np.minimum(rng.standard_exponential(row[-1]) / (tail.alpha - 1), 500)
            far = np.floor((listed[-1] + 0.5) * np.exp(growth) + 0.5)
            far, repeats = np.unique(far, return_counts=True)
            found, times = np.concatenate([found, far]), np.concatenate([times, repeats])
        samples.append((found, times))
    return samples


def _best_tails(
    samples: list[tuple[np.ndarray, np.ndarray]], xmin: float | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """α, xmin and the distance of each sample's best tail.

    A candidate's gaps at a few values bound its distance from below. Each round measures every
    sample's most promising candidate in full, drops those bounded above it, and looks closer.
    """
    tails = _Candidates(samples, xmin)
    best = np.zeros(len(samples), int)
    least = np.full(len(samples), np.inf)
    alive, probes = np.arange(len(tails.first)), 2
    while len(alive):
        bound, owner = tails.distance(alive, probes), tails.sample[alive]
        order = np.lexsort((bound, owner))
        leaders = order[np.diff(owner[order], prepend=-1) > 0]
        exact = tails.distance(alive[leaders], None)
        better = exact < least[owner[leaders]]
        improved = owner[leaders[better]]
        best[improved], least[improved] = alive[leaders[better]], exact[better]
        bound[leaders] = np.inf
        alive, probes = alive[bound < least[owner]], probes * 4
    return tails.alpha[best], tails.xmin[best], least


class _Candidates:
    """Every admissible tail of every sample, each with its maximum likelihood α."""

    def __init__(self, samples: list[tuple[np.ndarray, np.ndarray]], xmin: float | None) -> None:
        self.values, self.counts = map(np.concatenate, zip(*samples, strict=True))
        lengths = [len(values) for values, _ in samples]
        sample = np.repeat(np.arange(len(samples)), lengths)
        stop = np.cumsum(lengths)[sample]
        self.below = np.concatenate([[0], np.cumsum(self.counts)])
        self.at_least = self.below[stop] - self.below[:-1]
        if xmin is None:
            self.first = np.flatnonzero(stop - np.arange(len(stop)) >= FEWEST_DISTINCT)
            self.xmin = self.values[self.first]
        else:
            inside = np.flatnonzero(self.values >= xmin)
            self.first = inside[np.diff(sample[inside], prepend=-1) > 0]
            self.xmin = np.full(len(self.first), float(xmin))
        self.sample, self.stop = sample[self.first], stop[self.first]
        # Σ log(x/xmin) as a sum of positive steps, which loses no digits when xmin is large.
        steps = np.log(self.values[1:] / self.values[:-1]) * self.at_least[1:]
        climbed = np.concatenate([[0], np.cumsum(steps * (sample[1:] == sample[:-1]))])
        mean_log = (climbed[self.stop - 1] - climbed[self.first]) / self.at_least[self.first]
        mean_log = np.maximum(mean_log + np.log(self.values[self.first] / self.xmin), 1e-15)
        self.alpha = zeta.estimate_alpha(mean_log, self.xmin)
        self.normalizer = zeta.scaled_zeta(self.alpha, self.xmin)

    def distance(self, chosen: np.ndarray, probes: int | None) -> np.ndarray:
        """The largest gap between the distribution functions, at some quantiles or everywhere."""
        first, size = self.first[chosen], self.at_least[self.first[chosen]]
        lengths = self.stop[chosen] - first
        taken = lengths if probes is None else np.minimum(lengths, probes)
        starts = np.cumsum(taken) - taken
        row = np.repeat(np.arange(len(chosen)), taken)
        place = np.arange(len(row)) - starts[row]
        cell = first[row] + place
        if probes is not None:
            rank = self.below[first][row] + (size[row] * (place + 0.5) / probes).astype(int)
            quantile = np.searchsorted(self.below, rank, side="right") - 1
            cell = np.where(lengths[row] > probes, quantile, cell)
        tail, x = chosen[row], self.values[cell]
        alpha = self.alpha[tail]
        mass = np.exp(-alpha * np.log(x / self.xmin[tail])) / self.normalizer[tail]
        before = mass * zeta.scaled_zeta(alpha, x) - self.at_least[cell] / size[row]
        after = before - mass + self.counts[cell] / size[row]
        return np.maximum.reduceat(np.maximum(np.abs(before), np.abs(after)), starts)
