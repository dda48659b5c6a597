"""Triangle counting for large graphs."""

import numpy as np

from .compiler import compiled

FORWARD, BACKWARD = 1, 2


def _closed_by_pattern() -> np.ndarray:
    """Closed two-paths in a triangle a, b, c, by the directions of ab, bc and ac."""
    ab, bc, ac = np.indices((4, 4, 4))
    ties = np.zeros((4, 4, 4, 3, 3), np.int64)
    for code, i, j in ((ab, 0, 1), (bc, 1, 2), (ac, 0, 2)):
        ties[..., i, j], ties[..., j, i] = code & FORWARD > 0, code & BACKWARD > 0
    return (ties @ ties * ties).sum((3, 4)).astype(np.uint8)


CLOSED = _closed_by_pattern()


def count_closed(
    source: np.ndarray, target: np.ndarray, degree: np.ndarray, directed: bool
) -> tuple[int, int]:
    """The number of closed two-paths, and of pairs joined by two opposite arcs."""
    # Each pair is listed at its end of lower degree, which keeps every list short.
    n = len(degree)
    rank = np.empty(n, np.int64)
    rank[np.argsort(degree)] = np.arange(n)
    u, v = rank[source], rank[target]
    direction = 1 + (u > v) if directed else FORWARD | BACKWARD
    key = np.minimum(u, v) << 33 | np.maximum(u, v) << 2 | direction
    key.sort()
    if directed:
        second = np.flatnonzero(key[1:] >> 2 == key[:-1] >> 2) + 1
        key[second - 1] |= BACKWARD
        key = np.delete(key, second)
    start = np.concatenate(([0], np.bincount(key >> 33, minlength=n).cumsum())).astype(np.uint64)
    higher = (key >> 2 & 2**31 - 1).astype(np.uint32)
    closed = _count(start, higher, (key & 3).astype(np.uint8), CLOSED, np.zeros(n, np.uint8))
    return int(closed), len(source) - len(key)


@compiled()
def _count(
    start: np.ndarray, higher: np.ndarray, code: np.ndarray, closed: np.ndarray, mark: np.ndarray
) -> int:
    total = 0
    for a in range(len(mark)):
        for ac in range(start[a], start[a + 1]):
            mark[higher[ac]] = code[ac]
        for ab in range(start[a], start[a + 1]):
            b = higher[ab]
            for bc in range(start[b], start[b + 1]):
                if mark[higher[bc]]:
                    total += closed[code[ab], code[bc], mark[higher[bc]]]
        for ac in range(start[a], start[a + 1]):
            mark[higher[ac]] = 0
    return total
