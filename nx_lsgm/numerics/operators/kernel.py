"""W from the dyads' places in attribute space, computed exactly and never stored."""

from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..generic import implements, inline
from ..parallel import checkpoint
from .base import Operator, block_of, field, shift
from .low_rank import low_rank
from .shapes import Distance, Points, Shape, own_weight, weight, weights
from .tiles import LEAF, Boxes, boxes, tiled_product

_ROWS, _COLUMNS = 128, 512  # of a tile, which stays in the cache
_LANES = 32  # a sum padded with zeros to a multiple of this has no slow scalar remainder
_FEW_VECTORS = 8
_WORTH_SAMPLING = 3e8  # steps
_CHAIN_TOLERANCE = 0.06  # see `low_rank`


class Kernel(Operator):
    """Site i is at the column ``point[i]`` of ``points``, which ``start`` splits into blocks."""

    def __init__(
        self, shape: Shape, points: np.ndarray, start: np.ndarray, point: np.ndarray | None = None
    ) -> None:
        self.shape, self.points, self.start, self.point = shape, points, start, point
        self.size = points.shape[1] if point is None else len(point)
        self.cost = min(int(np.diff(start).max()), 512) if point is None else 32
        self.steps = float(np.square(np.diff(start), dtype=float).sum() / 2)  # of a product

    @cached_property
    def leaves(self) -> Boxes:
        return boxes(self.points, self.start, LEAF)

    def apply(self, V: np.ndarray) -> np.ndarray:
        if self.point is None:
            return self.product(V)
        mass = np.stack([np.bincount(self.point, v, self.points.shape[1]) for v in V])
        own = own_weight(self.shape)
        return (self.product(mass) + own * mass).take(self.point, axis=1) - own * V

    def product(self, mass: np.ndarray) -> np.ndarray:
        """The weights among different points, times each row of ``mass``."""
        if not mass.shape[1]:
            return np.zeros(mass.shape)
        sizes, used = np.diff(self.start), np.flatnonzero(mass.any(axis=0))
        bounds = used.searchsorted(self.start)
        is_sparse = 2.0 * np.diff(bounds) @ sizes < self.steps
        # BLAS wins on many vectors, unless most tiles can be skipped.
        if not is_sparse and (len(mass) <= _FEW_VECTORS or 4 * self.steps < 1.0 * sizes @ sizes):
            return tiled_product(self.shape, self.points, self.leaves, mass)
        out = mass * -own_weight(self.shape)
        for (first, last), (low, high) in zip(pairwise(self.start), pairwise(bounds), strict=True):
            points, part = self.points[:, first:last], used[low:high]
            if is_sparse:
                self._add(out[:, first:last], points, self.points[:, part], mass[:, part])
            else:
                self._add_symmetric(out[:, first:last], points, mass[:, first:last])
        return out

    def _add(self, out: np.ndarray, here: np.ndarray, there: np.ndarray, V: np.ndarray) -> None:
        for rows in _slices(0, there.shape[1], _ROWS):
            checkpoint()
            for columns in _slices(0, here.shape[1], _COLUMNS):
                tile = weights(self.shape, there[:, rows], here[:, columns])
                out[:, columns] += V[:, rows] @ tile

    def _add_symmetric(self, out: np.ndarray, points: np.ndarray, V: np.ndarray) -> None:
        for rows in _slices(0, points.shape[1], _ROWS):
            checkpoint()
            for columns in _slices(rows.start, points.shape[1], _COLUMNS):
                tile = weights(self.shape, points[:, rows], points[:, columns])
                out[:, columns] += V[:, rows] @ tile
                skip = _ROWS if columns.start == rows.start else 0
                out[:, rows] += V[:, columns][:, skip:] @ tile[:, skip:].T

    def form(self, layers: int) -> "KernelForm":
        return self.packed(layers, self.start)

    def packed(self, layers: int, start: np.ndarray) -> "KernelForm":
        """A form that keeps apart the points of each block of ``start``."""
        count, blocks = self.points.shape[1], len(start) - 1
        # Single precision could move a dyad across a radius, but only blurs a distance by 1e-7.
        points = self.points.astype(np.float32 if isinstance(self.shape, Distance) else float)
        room = -(-np.diff(start) // _LANES) * _LANES
        slots = layers * room.sum()
        return KernelForm(
            self.shape,
            np.arange(count, dtype=np.int32) if self.point is None else self.point.astype(np.int32),
            tuple(points),
            block_of(start),
            np.add.outer(room.sum() * np.arange(layers), np.cumsum(room) - room),
            np.zeros((layers, blocks), np.int64),
            np.full((layers, count), -1),
            np.zeros(slots, np.int64),
            tuple(np.zeros((len(points), slots), points.dtype)),
            np.zeros(slots, points.dtype),
        )

    def approximate(self, tolerance: float, most: int, reserve: Any = None) -> Operator:
        """A W of rank at most ``most`` within ``tolerance`` of this one, or else this one."""
        return low_rank(self.shape, *self._by_site(slice(None)), tolerance, most, reserve) or self

    def among(self, sites: np.ndarray) -> Operator | None:
        return Kernel(self.shape, *self._by_site(sites)) if self.steps > _WORTH_SAMPLING else None

    def _by_site(self, sites: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
        """Their points, and where each block starts."""
        point = sites if self.point is None else self.point[sites]
        start = np.searchsorted(block_of(self.start)[point], np.arange(len(self.start)))
        return np.ascontiguousarray(self.points[:, point]), start

    def for_long_chains(self, ties: int) -> Operator:
        sizes = np.diff(self.start).astype(float)
        neighbours = min(ties / sizes.sum(), 1) * (sizes @ sizes) / sizes.sum()
        if neighbours < 200:
            return self
        return self.approximate(_CHAIN_TOLERANCE, int(min(max(neighbours / 4, 64), 256)))


def _slices(first: int, last: int, width: int) -> list[slice]:
    return [slice(low, min(low + width, last)) for low in range(first, last, width)]


class KernelForm(NamedTuple):
    """The points that hold a value are packed side by side, so that a field is one fast sum."""

    shape: Shape
    point: np.ndarray
    points: Points
    block: np.ndarray
    first: np.ndarray  # the first slot, by layer and block
    used: np.ndarray  # how many slots are in use
    slot: np.ndarray  # by layer and point, or -1
    owner: np.ndarray  # by slot: the point, its place and its value
    packed: Points
    value: np.ndarray


@inline
def block_sum(form: KernelForm, layer: int, point: int, block: int) -> float:
    first = np.uint64(form.first[layer, block])
    total = form.value.dtype.type(0)
    for offset in range((form.used[layer, block] + _LANES - 1) & -_LANES):
        slot = first + np.uint64(offset)
        total += form.value[slot] * weight(form.shape, form.points, point, form.packed, slot)
    return np.float64(total)


@implements(field, KernelForm)
def _field(form: KernelForm, layer: int, site: int) -> float:
    point = form.point[site]
    return block_sum(form, layer, point, form.block[point])


@implements(shift, KernelForm)
def _shift(form: KernelForm, layer: int, site: int, change: float) -> None:
    point = form.point[site]
    block, slot = form.block[point], form.slot[layer, point]
    if slot < 0:
        slot = form.first[layer, block] + form.used[layer, block]
        form.used[layer, block] += 1
        form.slot[layer, point], form.owner[slot], form.value[slot] = slot, point, 0
        for axis in range(len(form.points)):
            form.packed[axis][slot] = form.points[axis][point]
    form.value[slot] += form.value.dtype.type(change)
    if form.value[slot] == 0:
        form.used[layer, block] -= 1
        last = form.first[layer, block] + form.used[layer, block]
        form.owner[slot], form.value[slot] = form.owner[last], form.value[last]
        for axis in range(len(form.points)):
            form.packed[axis][slot] = form.packed[axis][last]
        form.slot[layer, form.owner[slot]] = slot
        form.slot[layer, point], form.value[last] = -1, 0
