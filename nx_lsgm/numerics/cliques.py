"""How many maximal cliques each pair of nodes shares, without listing the cliques."""

import numpy as np

from .compiler import compiled

_ONE = np.uint64(1)


def overlap(n: int, source: np.ndarray, target: np.ndarray, limit: int) -> np.ndarray | None:
    """Shared cliques of an undirected graph, with each node's own on the diagonal.

    None if there are more than ``limit`` cliques.
    """
    degree = np.bincount(source, minlength=n) + np.bincount(target, minlength=n)
    order = np.argsort(degree)
    rank = np.argsort(order)
    a, b = rank[source], rank[target]
    keys = np.sort(np.concatenate([a * n + b, b * n + a]))
    starts = np.searchsorted(keys, np.arange(n + 1) * n)
    shared = np.zeros((n, n), np.int64)
    if _search(starts, (keys % max(n, 1)).astype(np.uint32), order, shared, limit) > limit:
        return None
    shared[source, target] = shared[target, source] = (
        shared[source, target] + shared[target, source]
    )
    return shared


@compiled()
def _bit_count(x: np.uint64) -> int:
    count = 0
    while x:  # the compiler turns this loop into one instruction
        x &= x - _ONE
        count += 1
    return count


@compiled()
def _search(
    starts: np.ndarray, neighbours: np.ndarray, label: np.ndarray, shared: np.ndarray, limit: int
) -> int:
    """Bron-Kerbosch search with pivots, from each node in turn, on bit sets of its neighbours.

    When the search backs out of a node, every clique found since it was added holds both that
    node and those above it on the path. Each pair is credited in one of its two cells.
    """
    n, found = len(label), 0
    local = np.full(n, -1)
    path, found_before = np.zeros(n + 1, np.int64), np.zeros(n + 1, np.int64)
    for root in range(n):
        members = neighbours[starts[root] : starts[root + 1]]
        size, words = len(members), (len(members) + 63) // 64
        later = 0
        for i in range(size):
            local[members[i]] = i
            later += members[i] > root
        adjacent = np.zeros((size, words), np.uint64)
        stack = np.zeros((3, later + 1, words), np.uint64)
        candidates, excluded, branches = stack[0], stack[1], stack[2]
        for i in range(size):
            bit = _ONE << np.uint64(i & 63)
            if members[i] < root:
                excluded[0, i >> 6] |= bit
                continue
            candidates[0, i >> 6] |= bit
            for other in neighbours[starts[members[i]] : starts[members[i] + 1]]:
                j = local[other]
                if j >= 0:
                    adjacent[i, j >> 6] |= _ONE << np.uint64(j & 63)
                    adjacent[j, i >> 6] |= bit
        for i in range(size):
            local[members[i]] = -1

        depth, entered = 0, True
        path[0], found_before[0] = label[root], found
        while depth >= 0:
            if entered:
                pivot, most = -1, -1
                for w in range(words):
                    bits = candidates[depth, w] | excluded[depth, w]
                    while bits:
                        j = 64 * w + _bit_count(~bits & (bits - _ONE))
                        bits &= bits - _ONE
                        covered = 0
                        for v in range(words):
                            covered += _bit_count(candidates[depth, v] & adjacent[j, v])
                        if covered > most:
                            pivot, most = j, covered
                found += pivot < 0
                if found > limit:
                    return found
                for w in range(words):
                    branches[depth, w] = candidates[depth, w] & ~adjacent[pivot, w]

            w = 0
            while w < words and branches[depth, w] == 0:
                w += 1
            entered = w < words
            if not entered:
                for above in range(depth + 1 if found > found_before[depth] else 0):
                    shared[path[depth], path[above]] += found - found_before[depth]
                depth -= 1
                continue
            bit = branches[depth, w] & ~(branches[depth, w] - _ONE)
            i = 64 * w + _bit_count(bit - _ONE)
            for v in range(words):
                candidates[depth + 1, v] = candidates[depth, v] & adjacent[i, v]
                excluded[depth + 1, v] = excluded[depth, v] & adjacent[i, v]
            branches[depth, w] ^= bit
            candidates[depth, w] ^= bit
            excluded[depth, w] |= bit
            depth += 1
            path[depth], found_before[depth] = label[members[i]], found
    return found
