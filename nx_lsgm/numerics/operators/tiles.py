"""Exact products with a kernel, a tile at a time, skipping the tiles that are out of its reach."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..generic import inline, loop
from ..parallel import checkpoint
from .shapes import Points, Shape, reach, weight

LEAF = 64
_WIDTH = 512  # of a tile, which stays in the cache
_LEAVES_PER_CALL = 256


class Boxes(NamedTuple):
    """Box b holds the points ``bounds[b]:bounds[b + 1]``, which are in one block."""

    bounds: np.ndarray
    block: np.ndarray
    low: np.ndarray  # by box and axis
    high: np.ndarray


def boxes(points: np.ndarray, start: np.ndarray, size: int) -> Boxes:
    first = np.concatenate([np.arange(low, high, size) for low, high in pairwise(start)])
    corners = (
        np.ascontiguousarray(f.reduceat(points, first, 1).T) for f in (np.minimum, np.maximum)
    )
    return Boxes(np.append(first, start[-1]), np.searchsorted(start, first, "right"), *corners)


def spatial_order(points: np.ndarray, start: np.ndarray) -> np.ndarray:
    """An order within each block in which runs of `LEAF`, times any power of two, are compact."""
    order, pending = np.arange(points.shape[1]), list(pairwise(start.tolist()))
    while pending:
        low, high = pending.pop()
        if high - low > LEAF:
            half, part = LEAF << ((high - low - 1) // LEAF).bit_length() - 1, order[low:high]
            axis = np.ptp(points[:, part[:: len(part) // 64]], axis=1).argmax()
            part[:] = part[np.argpartition(points[axis, part], half)]
            pending += [(low, low + half), (low + half, high)]
    return order


def within_reach(shape: Shape, of: Boxes, chosen: np.ndarray) -> np.ndarray:
    """For each ``chosen`` box, which boxes may hold a point that weighs on one of its own."""
    out = np.empty((len(chosen), len(of.block)), bool)
    _mark(of, reach(shape), shape.mirrored, chosen, out)
    return out


def tiled_pairs(shape: Shape, leaves: Boxes) -> float:
    """About how many weights `tiled_product` computes."""
    chosen = np.linspace(0, len(leaves.block) - 1, 128).astype(np.int64)
    near = within_reach(shape, leaves, chosen) @ np.diff(leaves.bounds)
    return float(near.mean() * leaves.bounds[-1] / 2)


def tiled_product(shape: Shape, points: np.ndarray, leaves: Boxes, V: np.ndarray) -> np.ndarray:
    """The weights among different points, times each row of ``V``."""
    V, out, count = np.ascontiguousarray(V, float), np.zeros(V.shape), len(leaves.block)
    fixed = shape, tuple(points), leaves, reach(shape), V, out, np.empty(_WIDTH)
    for first in range(0, count, _LEAVES_PER_CALL):
        checkpoint()
        _multiply(*fixed, first, min(first + _LEAVES_PER_CALL, count))
    return out


@inline
def _is_near(of: Boxes, squared: float, mirrored: bool, a: int, b: int) -> bool:
    axes = of.low.shape[1]
    for turn in range(2 if mirrored and axes > 2 else 1):
        total = 0.0
        for axis in range(axes):
            other = (axis + turn * (axes // 2)) % axes
            gap = max(of.low[a, axis] - of.high[b, other], of.low[b, other] - of.high[a, axis], 0.0)
            total += gap * gap
        if total <= squared:
            return of.block[a] == of.block[b]
    return False


@loop
def _mark(of: Boxes, squared: float, mirrored: bool, chosen: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(chosen)):
        for b in range(len(of.block)):
            out[row, b] = _is_near(of, squared, mirrored, chosen[row], b)


@loop
def _multiply(
    shape: Shape,
    points: Points,
    leaves: Boxes,
    squared: float,
    V: np.ndarray,
    out: np.ndarray,
    row: np.ndarray,
    first: int,
    last: int,
) -> None:
    bounds, block = leaves.bounds, leaves.block
    for a in range(first, last):
        b = a
        while b < len(block) and block[b] == block[a]:
            end = b
            while (
                end < len(block)
                and bounds[end + 1] - bounds[b] <= len(row)
                and _is_near(leaves, squared, shape.mirrored, a, end)
            ):
                end += 1
            for i in range(bounds[a], bounds[a + 1] if end > b else 0):
                low = np.uint64(max(bounds[b], i + 1))  # each pair once, for both of its points
                width = bounds[end] - np.int64(low)
                for j in range(width):
                    row[j] = weight(shape, points, i, points, low + np.uint64(j))
                for vector in range(len(V)):
                    own, total, values, sums = V[vector, i], 0.0, V[vector], out[vector]
                    for j in range(width):
                        total += row[j] * values[low + np.uint64(j)]
                        sums[low + np.uint64(j)] += row[j] * own
                    sums[i] += total
            b = max(end, b + 1)
