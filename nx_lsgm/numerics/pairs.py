"""W written out as its non-zero pairs, at a cost that follows their number."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

Reserve = Callable[[int], None]  # told how many pairs are coming, before they are listed


class Pairs(NamedTuple):
    """Each pair of sites once."""

    first: np.ndarray
    second: np.ndarray
    weight: np.ndarray | None = None  # None for 1 throughout


def in_groups(group: np.ndarray, reserve: Reserve, across: bool = False) -> Pairs:
    """The pairs of one group, or those of different groups. A negative group is none."""
    order = np.flatnonzero(group >= 0)
    order = order[np.argsort(group[order], kind="stable")]
    ends = np.searchsorted(group[order], group[order], "right")
    start = ends if across else np.arange(1, len(order) + 1)
    counts = (len(order) if across else ends) - start
    reserve(total := int(counts.sum()))
    second = np.repeat(start - (np.cumsum(counts) - counts), counts) + np.arange(total)
    return Pairs(np.repeat(order, counts), order[second])


def with_a_shared_node(source: np.ndarray, target: np.ndarray, reserve: Reserve) -> Pairs:
    ends = np.column_stack([source, target]).ravel()
    first, second, _ = in_groups(ends, reserve)
    # (u, v) and (v, u) meet at both nodes, and are kept at the smaller.
    far = ends[first ^ 1]
    once = (far != ends[second ^ 1]) | (ends[first] < far)
    return Pairs(first[once] >> 1, second[once] >> 1)


def reversed_dyads(source: np.ndarray, target: np.ndarray, reserve: Reserve) -> Pairs:
    low, high = np.minimum(source, target), np.maximum(source, target)
    return in_groups(low.astype(np.int64) << 32 | high, reserve)


def near(
    points: np.ndarray, mirrored: bool, reach: float, reserve: Reserve
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The pairs of rows within ``reach``, and their distances.

    With ``mirrored``, the two halves of a row may be swapped if that brings it nearer.
    """
    images = [points, np.roll(points, points.shape[1] // 2, axis=1)][: 1 + mirrored]
    if not len(points) or reach >= np.ptp(points) * np.sqrt(points.shape[1]):
        first, second, _ = in_groups(np.zeros(len(points), int), reserve)
    else:
        first, second = _within(images, reach, reserve)
    squared = np.full(len(first), np.inf)
    for image in images:
        axes = zip(points.T, image.T, strict=True)
        squared = np.minimum(squared, sum(np.square(a[first] - b[second]) for a, b in axes))
    return first, second, np.sqrt(squared)


def _within(
    images: list[np.ndarray], reach: float, reserve: Reserve
) -> tuple[np.ndarray, np.ndarray]:
    from scipy.spatial import KDTree

    size, trees = len(images[0]), [KDTree(image) for image in images]
    # Counting can take as long as listing, so a sample of rows says whether there is room.
    sample = images[0][:: size // 1000 + 1]
    found = sum(tree.query_ball_point(sample, reach, return_length=True).sum() for tree in trees)
    reserve(int(found * size / len(sample) / 2))
    first, second = trees[0].query_pairs(reach, output_type="ndarray").T
    keys = [first * size + second]
    for tree in trees[1:]:
        crossed = trees[0].sparse_distance_matrix(tree, reach, output_type="ndarray")
        keys.append((crossed["i"] * size + crossed["j"])[crossed["i"] < crossed["j"]])
    ordered = np.sort(np.concatenate(keys))
    distinct = ordered[np.diff(ordered, prepend=-1) > 0]
    reserve(len(distinct))
    return np.divmod(distinct, size)
