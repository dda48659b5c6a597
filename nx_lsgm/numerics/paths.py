"""Centralities that sum over all shortest paths."""

from collections.abc import Callable

import numpy as np

from .compiler import compiled
from .parallel import run_tasks

UNSEEN = np.uint32(2**32 - 1)
ONE = np.uint64(1)
WORD = 64
SOURCES_PER_TASK = 4 * WORD


def betweenness(
    start: np.ndarray, head: np.ndarray, n_jobs: int | None, progress: bool | None
) -> np.ndarray:
    """Each node's share of shortest paths, summed over ordered pairs. The arcs are in CSR form."""
    sources = np.arange(len(start) - 1)
    return _over_sources(_betweenness_task, sources, _unsigned(start, head), n_jobs, progress)


def distance_sums(
    start: np.ndarray, head: np.ndarray, n_jobs: int | None, progress: bool | None
) -> np.ndarray:
    """Two rows: Σ d and Σ 1/d, over the paths that lead to each node."""
    arcs, sources = _unsigned(start, head), np.arange(len(start) - 1)
    _order_by_neighbourhood(*arcs, sources, np.zeros(len(sources), bool))
    return _over_sources(_distance_task, sources, arcs, n_jobs, progress)


def _unsigned(start: np.ndarray, head: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Unsigned indices spare the kernels a test for negative ones."""
    return start.astype(np.uint64), head.astype(np.uint32)


def _over_sources(
    task: Callable[..., np.ndarray],
    sources: np.ndarray,
    arcs: tuple[np.ndarray, np.ndarray],
    n_jobs: int | None,
    progress: bool | None,
) -> np.ndarray:
    n = len(sources)
    size = SOURCES_PER_TASK * (1 + n // (64 * SOURCES_PER_TASK))
    if n <= size:
        return task(sources, *arcs)
    blocks = np.split(sources, range(size, n, size))
    parts = run_tasks(task, blocks, *arcs, n_jobs=n_jobs, progress=progress, label="Paths")
    return sum(parts[1:], parts[0])


def _betweenness_task(sources: np.ndarray, start: np.ndarray, head: np.ndarray) -> np.ndarray:
    n = len(start) - 1
    scores, paths, onward = np.zeros((3, n))
    level, queue = np.full((2, n + 1), UNSEEN)
    before, after = np.empty((2, len(head) + 1), np.uint32)
    _brandes(sources, start, head, scores, paths, onward, level, queue, before, after)
    return scores


@compiled(error_model="numpy")
def _brandes(
    sources: np.ndarray,
    start: np.ndarray,
    head: np.ndarray,
    scores: np.ndarray,
    paths: np.ndarray,
    onward: np.ndarray,
    level: np.ndarray,
    queue: np.ndarray,
    before: np.ndarray,
    after: np.ndarray,
) -> None:
    n = np.uint64(len(scores))
    for source in sources:
        queue[0], level[source], paths[source] = source, 0, 1.0
        done, found, steps = np.uint64(0), ONE, np.uint64(0)
        while done < found:
            v = queue[done]
            if found == n and level[v] == level[queue[n - ONE]]:
                break
            done += ONE
            next_level = np.uint32(level[v] + 1)
            # Always write and sometimes advance: a branch here would be mispredicted half the time.
            for arc in range(start[v], start[v + ONE]):
                w = head[arc]
                seen_at = level[w]
                level[w] = min(seen_at, next_level)
                queue[found] = w
                found += np.uint64(seen_at == UNSEEN)
                before[steps], after[steps] = v, w
                steps += np.uint64(seen_at >= next_level)
        for step in range(steps):
            paths[after[step]] += paths[before[step]]
        for step in range(steps):
            last = steps - ONE - np.uint64(step)
            onward[before[last]] += onward[after[last]] + 1.0 / paths[after[last]]
        onward[source] = 0.0
        for place in range(found):
            v = queue[place]
            scores[v] += paths[v] * onward[v]
            level[v], paths[v], onward[v] = UNSEEN, 0.0, 0.0


@compiled()
def _order_by_neighbourhood(
    start: np.ndarray, head: np.ndarray, order: np.ndarray, taken: np.ndarray
) -> None:
    """Fill each word with nearby sources: their searches then reach a node at the same step."""
    found = 0
    for seed in range(len(order)):
        if taken[seed]:
            continue
        done = found
        order[found], taken[seed] = seed, True
        found += 1
        while done < found and found % WORD:
            for arc in range(start[order[done]], start[order[done] + 1]):
                if found % WORD and not taken[head[arc]]:
                    order[found], taken[head[arc]] = head[arc], True
                    found += 1
            done += 1


def _distance_task(sources: np.ndarray, start: np.ndarray, head: np.ndarray) -> np.ndarray:
    n = len(start) - 1
    sums = np.zeros((2, n))
    frontier, reached = np.empty((2, n + 1), np.uint32)
    for block in np.split(sources, range(WORD, len(sources), WORD)):
        seen, fresh, arriving = np.zeros((3, n), np.uint64)
        seen[block] = fresh[block] = ONE << np.arange(len(block), dtype=np.uint64)
        frontier[: len(block)] = block
        _search_together(len(block), start, head, sums, seen, fresh, arriving, frontier, reached)
    return sums


@compiled(error_model="numpy")
def _search_together(
    size: int,
    start: np.ndarray,
    head: np.ndarray,
    sums: np.ndarray,
    seen: np.ndarray,
    fresh: np.ndarray,
    arriving: np.ndarray,
    frontier: np.ndarray,
    reached: np.ndarray,
) -> None:
    """Breadth-first searches from up to 64 sources at once, one in each bit of a word."""
    distance = 0.0
    while size:
        distance += 1.0
        found = np.uint64(0)
        for place in range(size):
            v = frontier[place]
            searches = fresh[v]
            for arc in range(start[v], start[v + ONE]):
                w = head[arc]
                new, earlier = searches & ~seen[w], arriving[w]
                arriving[w] = earlier | new
                reached[found] = w
                found += np.uint64((earlier == 0) & (new != 0))
        size = int(np.int64(found))
        for place in range(size):
            w = frontier[place] = reached[place]
            bits = fresh[w] = arriving[w]
            seen[w] |= bits
            arriving[w] = 0
            count = 0
            while bits:
                bits &= bits - ONE
                count += 1
            sums[0, w] += count * distance
            sums[1, w] += count / distance
