"""A smooth W as a few leading eigenvectors, found from landmarks and checked on exact rows."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..generic import implements, loop, prefetch
from .base import Operator, block_of, expect, field, shift
from .shapes import Bell, Distance, Radius, Shape, weights

_CHUNK = 1024  # sites at a time, to stay in the cache
_CHECKED_POINTS, _CHECKED_BLOCKS = 1024, 4
_RANKS = (32, 64, 96, 128, 192, 256, 384, 512)
_FEW_VECTORS = 4
_MOST_BUMPS = 24  # past this, exact products are faster


class LowRank(Operator):
    """W = F diag(sign) Fᵀ without its diagonal, in each block. F has a row a site."""

    def __init__(self, F: np.ndarray, sign: np.ndarray, start: np.ndarray, error: float) -> None:
        self.F, self.sign, self.start, self.size = F, sign, start, len(F)
        self.cost, self.error = min(2 * len(sign), max(10**7 // max(len(F), 1), 4)), error
        self.approximation = f"rank {len(sign)}, within {error:.1%} of exact rows"
        self.diagonal = np.concatenate([part**2 @ sign for _, part in self._parts(0, len(F))])

    def _parts(self, first: int, last: int) -> Iterator[tuple[slice, np.ndarray]]:
        for low in range(first, last, _CHUNK):
            rows = slice(low, min(low + _CHUNK, last))
            yield rows, self.F[rows].astype(float)

    def apply(self, V: np.ndarray) -> np.ndarray:
        out = V * -self.diagonal
        if len(V) <= _FEW_VECTORS:
            loads = np.empty((len(V), len(self.sign)))
            _add_product(self.F, self.sign, self.start, np.ascontiguousarray(V, float), loads, out)
            return out
        for block in pairwise(self.start):
            loads = self.sign * sum(V[:, rows] @ part for rows, part in self._parts(*block))
            for rows, part in self._parts(*block):
                out[:, rows] += loads @ part.T
        return out

    def among(self, sites: np.ndarray) -> "LowRank":
        return LowRank(self.F[sites], self.sign, sites.searchsorted(self.start), self.error)

    def form(self, layers: int) -> "LowRankForm":
        loads = np.zeros((layers * (len(self.start) - 1), len(self.sign)), np.float32)
        sign = self.sign.astype(np.float32)
        return LowRankForm(self.F, sign, block_of(self.start), len(self.start) - 1, loads)


def low_rank(
    shape: Shape,
    points: np.ndarray,
    start: np.ndarray,
    tolerance: float,
    most: int,
    reserve: Callable[[float], None] | None = None,
) -> LowRank | None:
    """The first of `_RANKS` whose error is within ``tolerance``, if any up to ``most``.

    See `_Check` for the error. It is about that of a test statistic, in standard deviations.
    ``reserve`` is told the bytes needed, and may refuse them.
    """
    if isinstance(shape, Radius):
        return None  # its sharp edge needs a rank in the thousands
    rng = np.random.default_rng(0)
    count, checks = points.shape[1], _checks(shape, points, start, rng)
    if isinstance(shape, Bell):  # it needs a few times as many as there is room for bumps
        bumps = 1 / max(min(np.mean(check.exact**2) for check in checks), 1e-9)
        most = 0 if bumps > min(most / 4, _MOST_BUMPS) else most
    for rank in (rank for rank in _RANKS if rank <= most):
        sample = points[:, rng.choice(count, min(count, 32 * rank, 4096), replace=False)]
        outliers = np.concatenate([points.argmin(axis=1), points.argmax(axis=1)])
        landmarks = _spread(np.hstack([sample, points[:, outliers]]), 3 * rank + 32)
        to_features, sign = _eigenvectors(shape, landmarks, sample, rank)

        features = partial(_weighted_sums, shape, there=landmarks, values=to_features)
        error = max(check.error(features, sign) for check in checks)
        if error <= tolerance:
            if reserve is not None:
                reserve(4.0 * count * rank)
            return LowRank(features(points), sign, start, error)
        # A distance's error falls no faster than in proportion to the rank.
        if isinstance(shape, Distance) and error * rank / most > tolerance:
            break
    return None


def _weighted_sums(
    shape: Shape, here: np.ndarray, there: np.ndarray, values: np.ndarray, dtype: type = np.float32
) -> np.ndarray:
    """For each point ``here``, its weights to those ``there`` times their rows of ``values``."""
    out: np.ndarray = np.empty((here.shape[1], values.shape[1]), dtype)
    step = max(2**17 // there.shape[1], 128)
    for low in range(0, len(out), step):
        out[low : low + step] = weights(shape, here[:, low : low + step], there) @ values
    return out


class _Check:
    """Exact weights among some points of one block."""

    def __init__(self, shape: Shape, points: np.ndarray) -> None:
        self.here, self.there = np.hsplit(points, [points.shape[1] // 8])
        self.exact = weights(shape, self.here, self.there)

    def error(self, features: Callable[[np.ndarray], np.ndarray], sign: np.ndarray) -> float:
        """The root mean square miss, as a share of W's own once row and column means are gone."""
        miss = self.exact - (features(self.here) * sign) @ features(self.there).T
        varying = self.exact - self.exact.mean(axis=0)
        varying -= varying.mean(axis=1, keepdims=True)
        return float(np.linalg.norm(miss) / (np.linalg.norm(varying) + 1e-300))


def _checks(shape: Shape, points: np.ndarray, start: np.ndarray, rng: Any) -> list[_Check]:
    """Of a few blocks: all points, and the crowd without the outliers that could hide its error."""
    sizes, checks = np.diff(start), []
    large = np.flatnonzero(sizes >= sizes.max() / 4)
    for block in np.unique(large[np.linspace(0, len(large) - 1, _CHECKED_BLOCKS).astype(int)]):
        chosen = rng.choice(sizes[block], min(sizes[block], _CHECKED_POINTS), replace=False)
        checked = points[:, start[block] + chosen]
        remoteness = np.square(checked - np.median(checked, axis=1, keepdims=True)).sum(axis=0)
        crowd = checked[:, remoteness <= np.quantile(remoteness, 0.95)]
        checks += [_Check(shape, checked)]
        checks += (
            [_Check(shape, crowd)] if np.ptp(crowd[:, : crowd.shape[1] // 8], axis=1).any() else []
        )
    return checks


def _spread(points: np.ndarray, count: int) -> np.ndarray:
    """Landmarks that are far apart and follow the crowd: one in four is the farthest point."""
    rng = np.random.default_rng(0)
    chosen, gap = [0], np.full(points.shape[1], np.inf)
    for turn, chance in enumerate(rng.random(count - 1)):
        gap = np.minimum(gap, np.square(points - points[:, chosen[-1], None]).sum(axis=0))
        if not (ladder := np.cumsum(gap))[-1] > 0:
            break
        chosen.append(int(ladder.searchsorted(chance * ladder[-1]) if turn % 4 else gap.argmax()))
    return points[:, chosen]


def _eigenvectors(
    shape: Shape, landmarks: np.ndarray, sample: np.ndarray, rank: int
) -> tuple[np.ndarray, np.ndarray]:
    """What turns a point's weights to the landmarks into its row of F.

    W among the sample is projected on the span of those weights. Nyström's method, which fits the
    landmarks alone, errs several times as much once ends can be matched in two ways.
    """
    sample = np.hstack([sample, landmarks])
    columns = weights(shape, sample, landmarks)
    values, vectors = np.linalg.eigh(columns.T @ columns)
    kept = values > 1e-15 * values[-1]
    whiten = vectors[:, kept] / np.sqrt(values[kept])
    basis = columns @ whiten
    # Once more, since the product above lost half of the digits.
    values, vectors = np.linalg.eigh(basis.T @ basis)
    again = vectors[:, values > 0.01] / np.sqrt(values[values > 0.01])
    whiten, basis = whiten @ again, basis @ again
    values, vectors = np.linalg.eigh(basis.T @ _weighted_sums(shape, sample, sample, basis, float))
    top = np.argsort(-np.abs(values))[:rank]
    to_features, sign = np.zeros((len(whiten), rank)), np.ones(rank)
    scaled = vectors[:, top] * np.sqrt(np.abs(values[top]))
    to_features[:, : len(top)] = whiten @ scaled
    sign[: len(top)] = np.sign(values[top])
    return to_features, sign


@loop
def _add_product(
    F: np.ndarray,
    sign: np.ndarray,
    start: np.ndarray,
    V: np.ndarray,
    loads: np.ndarray,
    out: np.ndarray,
) -> None:
    """In double precision, without first copying F to it."""
    for block in range(len(start) - 1):
        loads[:] = 0
        for site in range(start[block], start[block + 1]):
            for vector in range(len(V)):
                value = V[vector, site]
                if value != 0:
                    for column in range(len(sign)):
                        loads[vector, column] += value * F[site, column]
        for vector in range(len(V)):
            for column in range(len(sign)):
                loads[vector, column] *= sign[column]
        for site in range(start[block], start[block + 1]):
            for vector in range(len(V)):
                total = 0.0
                for column in range(len(sign)):
                    total += F[site, column] * loads[vector, column]
                out[vector, site] += total


class LowRankForm(NamedTuple):
    F: np.ndarray
    sign: np.ndarray
    block: np.ndarray
    blocks: int
    loads: np.ndarray  # by layer and block


@implements(expect, LowRankForm)
def _expect(form: LowRankForm, site: int) -> None:
    prefetch(form.block, site)
    for column in range(0, len(form.sign) + 1, 16):
        prefetch(form.F, np.int64(site) * len(form.sign) + column)


@implements(field, LowRankForm)
def _field(form: LowRankForm, layer: int, site: int) -> float:
    row, total = layer * form.blocks + form.block[site], np.float32(0)
    for column in range(len(form.sign)):
        total += form.F[site, column] * form.loads[row, column]
    return np.float64(total)


@implements(shift, LowRankForm)
def _shift(form: LowRankForm, layer: int, site: int, change: float) -> None:
    row = layer * form.blocks + form.block[site]
    for column in range(len(form.sign)):
        form.loads[row, column] += np.float32(change) * form.sign[column] * form.F[site, column]
