"""Exact products with a kernel, a tile at a time, skipping the tiles that are out of its reach."""

from itertools import pairwise
from typing import Any, NamedTuple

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
    fixed = shape, tuple(points), leaves, reach(shape), V, out, np.zeros((4, _WIDTH))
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


@inline
def _add_tile(
    shape: Shape,
    points: Points,
    i: int,
    rows: int,
    low: Any,
    width: int,
    V: np.ndarray,
    out: np.ndarray,
    tile: np.ndarray,
) -> None:
    """Up to four points from ``i`` with ``width`` from ``low``: each pair once, for both points."""
    for k in range(rows):
        for j in range(width):
            tile[k, j] = weight(shape, points, i + k, points, low + np.uint64(j))
        for j in range(i + k + 1 - np.int64(low)):
            tile[k, j] = 0
    for vector in range(len(V)):
        values, sums = V[vector], out[vector]
        a, b = values[i], values[i + 1] if rows > 1 else 0.0
        c, d = values[i + 2] if rows > 2 else 0.0, values[i + 3] if rows > 3 else 0.0
        to_a = to_b = to_c = to_d = 0.0
        for j in range(width):
            column = low + np.uint64(j)
            value, wa, wb, wc, wd = values[column], tile[0, j], tile[1, j], tile[2, j], tile[3, j]
            to_a, to_b = to_a + wa * value, to_b + wb * value
            to_c, to_d = to_c + wc * value, to_d + wd * value
            sums[column] += wa * a + wb * b + wc * c + wd * d
        totals = to_a, to_b, to_c, to_d
        for k in range(rows):
            sums[i + k] += totals[k]


@loop
def _multiply(
    shape: Shape,
    points: Points,
    leaves: Boxes,
    squared: float,
    V: np.ndarray,
    out: np.ndarray,
    tile: np.ndarray,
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
                and bounds[end + 1] - bounds[b] <= tile.shape[1]
                and _is_near(leaves, squared, shape.mirrored, a, end)
            ):
                end += 1
            for i in range(bounds[a], bounds[a + 1] if end > b else 0, 4):
                rows, low = min(bounds[a + 1] - i, 4), max(bounds[b], i)
                _add_tile(shape, points, i, rows, np.uint64(low), bounds[end] - low, V, out, tile)
            b = max(end, b + 1)
