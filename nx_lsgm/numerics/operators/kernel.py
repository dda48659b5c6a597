"""W from the dyads' places in attribute space, computed exactly and never stored."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..generic import implements
from .base import Operator, block_of, field, shift
from .low_rank import low_rank
from .shapes import Distance, Points, Shape, own_weight, weight, weights

_ROWS, _COLUMNS = 128, 512  # of a tile, which stays in the cache
_LANES = 32  # a sum padded with zeros to a multiple of this has no slow scalar remainder
_EXACT_PAIRS = 2e8  # past this many pairs of points, a product takes over a tenth of a second
_TOLERANCE, _CHAIN_TOLERANCE = 0.025, 0.06  # see `low_rank`


class Kernel(Operator):
    """Site i is at the column ``point[i]`` of ``points``, which ``start`` splits into blocks."""

    def __init__(
        self, shape: Shape, points: np.ndarray, start: np.ndarray, point: np.ndarray | None = None
    ) -> None:
        self.shape, self.points, self.start, self.point = shape, points, start, point
        self.size = points.shape[1] if point is None else len(point)
        self.cost = min(int(np.diff(start).max()), 512) if point is None else 32

    def apply(self, V: np.ndarray) -> np.ndarray:
        count = self.points.shape[1]
        mass = V if self.point is None else np.stack([np.bincount(self.point, v, count) for v in V])
        out = np.zeros(mass.shape)
        for first, last in pairwise(self.start):
            points, values = self.points[:, first:last], mass[:, first:last]
            used = np.flatnonzero(values.any(axis=0))
            if 2 * len(used) < last - first:
                self._add(out[:, first:last], points, points[:, used], values[:, used])
            else:
                self._add_symmetric(out[:, first:last], points, values)
        return (out if self.point is None else out[:, self.point]) - own_weight(self.shape) * V

    def _add(self, out: np.ndarray, here: np.ndarray, there: np.ndarray, V: np.ndarray) -> None:
        for rows in _slices(0, there.shape[1], _ROWS):
            for columns in _slices(0, here.shape[1], _COLUMNS):
                tile = weights(self.shape, there[:, rows], here[:, columns])
                out[:, columns] += V[:, rows] @ tile

    def _add_symmetric(self, out: np.ndarray, points: np.ndarray, V: np.ndarray) -> None:
        for rows in _slices(0, points.shape[1], _ROWS):
            for columns in _slices(rows.start, points.shape[1], _COLUMNS):
                tile = weights(self.shape, points[:, rows], points[:, columns])
                out[:, columns] += V[:, rows] @ tile
                skip = _ROWS if columns.start == rows.start else 0
                out[:, rows] += V[:, columns][:, skip:] @ tile[:, skip:].T

    def form(self, layers: int) -> "KernelForm":
        count, blocks = self.points.shape[1], len(self.start) - 1
        # Single precision could move a dyad across a radius, but only blurs a distance by 1e-7.
        points = self.points.astype(np.float32 if isinstance(self.shape, Distance) else float)
        room = -(-np.diff(self.start) // _LANES) * _LANES
        slots = layers * room.sum()
        return KernelForm(
            self.shape,
            np.arange(count, dtype=np.int32) if self.point is None else self.point.astype(np.int32),
            tuple(points),
            block_of(self.start),
            np.add.outer(room.sum() * np.arange(layers), np.cumsum(room) - room),
            np.zeros((layers, blocks), np.int64),
            np.full((layers, count), -1),
            np.zeros(slots, np.int64),
            tuple(np.zeros((len(points), slots), points.dtype)),
            np.zeros(slots, points.dtype),
        )

    def approximate(self, tolerance: float, most: int) -> Operator:
        """A W of rank at most ``most`` within ``tolerance`` of this one, or else this one."""
        block = block_of(self.start)
        block = block if self.point is None else block[self.point]
        start = np.searchsorted(block, np.arange(len(self.start)))
        points = self.points if self.point is None else self.points[:, self.point]
        return low_rank(self.shape, points, start, tolerance, most) or self

    def for_long_chains(self, ties: int) -> Operator:
        sizes = np.diff(self.start).astype(float)
        neighbours = min(ties / sizes.sum(), 1) * (sizes @ sizes) / sizes.sum()
        if neighbours < 200:
            return self
        return self.approximate(_CHAIN_TOLERANCE, int(min(max(neighbours / 4, 64), 256)))


def _slices(first: int, last: int, width: int) -> list[slice]:
    return [slice(low, min(low + width, last)) for low in range(first, last, width)]


def placed(
    shape: Shape,
    values: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    node_start: np.ndarray,
    exact: bool = False,
) -> Operator:
    """W among dyads whose ends ``first`` and ``second`` have the rows of ``values``."""
    period = block_of(node_start)
    _, example, kind = np.unique(
        np.column_stack([period, values]), axis=0, return_index=True, return_inverse=True
    )
    point = None
    if len(example) < 0.7 * len(values):  # dyads at one point share their work
        keys, point = np.unique(kind[first] * len(example) + kind[second], return_inverse=True)
        first, second = example[keys // len(example)], example[keys % len(example)]
    axes = np.ascontiguousarray((values - np.median(values, axis=0)).T)
    start = np.searchsorted(period[first], np.arange(len(node_start)))
    kernel = Kernel(shape, np.concatenate([axes[:, first], axes[:, second]]), start, point)
    sizes = np.diff(start).astype(float)
    if exact or sizes @ sizes < _EXACT_PAIRS or sizes.max() < 1500:
        return kernel
    return kernel.approximate(_TOLERANCE, int(np.clip(1.5e9 / (4 * kernel.size), 64, 512)))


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


@implements(field, KernelForm)
def _field(form: KernelForm, layer: int, site: int) -> float:
    point = form.point[site]
    first = np.uint64(form.first[layer, form.block[point]])
    total = form.value.dtype.type(0)
    for offset in range((form.used[layer, form.block[point]] + _LANES - 1) & -_LANES):
        slot = first + np.uint64(offset)
        total += form.value[slot] * weight(form.shape, form.points, point, form.packed, slot)
    return np.float64(total)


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
