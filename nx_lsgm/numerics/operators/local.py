"""A large proximity under which a dyad has few neighbours. It is exact, and has no low rank."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..generic import implements
from .base import field, shift
from .grids import grid
from .kernel import Kernel, KernelForm, block_sum
from .tiles import LEAF, boxes, spatial_order, tiled_pairs, within_reach

_BUCKET = 32 * LEAF
_VECTORS = 4  # in a typical product


class Local(Kernel):
    def __init__(self, plain: Kernel) -> None:
        order = spatial_order(plain.points, plain.start)
        place = np.argsort(order).astype(np.int32)
        point = place if plain.point is None else place[plain.point]
        super().__init__(plain.shape, plain.points.take(order, axis=1), plain.start, point)
        self.steps, self.grids = tiled_pairs(self.shape, self.leaves), []
        blocks = [slice(low, high) for low, high in pairwise(self.start) if high > low]
        found = [
            (block, made) for block in blocks if (made := grid(self.shape, self.points[:, block]))
        ]
        steps = _VECTORS * sum(made.steps for _, made in found)
        if len(found) == len(blocks) and steps < self.steps:
            self.steps, self.grids, self.cost = steps, found, 16

    def product(self, mass: np.ndarray) -> np.ndarray:
        if not self.grids:
            return super().product(mass)
        out = -mass
        for block, made in self.grids:
            for row, values in zip(out[:, block], mass[:, block], strict=True):
                row += made.product(values)
        return out

    def form(self, layers: int) -> "LocalForm":  # type: ignore[override]
        buckets = boxes(self.points, self.start, _BUCKET)
        every = np.arange(len(buckets.block))
        bucket, near = np.nonzero(within_reach(self.shape, buckets, every))
        start = np.searchsorted(bucket, np.append(every, len(every)))
        return LocalForm(self.packed(layers, buckets.bounds), start, near.astype(np.uint32))


class LocalForm(NamedTuple):
    buckets: KernelForm  # whose blocks are compact parts of the true ones
    start: np.ndarray  # by bucket, in `near`
    near: np.ndarray  # the buckets within reach


@implements(field, LocalForm)
def _field(form: LocalForm, layer: int, site: int) -> float:
    point, total = form.buckets.point[site], 0.0
    bucket = form.buckets.block[point]
    for entry in range(form.start[bucket], form.start[bucket + 1]):
        total += block_sum(form.buckets, layer, point, form.near[entry])
    return total


@implements(shift, LocalForm)
def _shift(form: LocalForm, layer: int, site: int, change: float) -> None:
    shift(form.buckets, layer, site, change)
