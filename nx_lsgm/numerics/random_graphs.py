"""Uniform random graphs with a given number of edges, or with given degrees."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from .structure import degrees

Edges = tuple[np.ndarray, np.ndarray]

SWAPS_PER_EDGE = 3
MOST_SWEEPS = 100
SLOTS_PER_EDGE = 16
# Up to here NumPy, moving many chains in step, is done before the compiled kernel has loaded.
UNCOMPILED_EDGES = 200


@dataclass(frozen=True)
class SameEdgeCount:
    n: int
    edges: int
    directed: bool

    def draw(self, count: int, rng: np.random.Generator) -> list[Edges]:
        n = self.n
        pairs = n * (n - 1) // (1 if self.directed else 2)
        graphs = []
        for _ in range(count):
            # Pairs are numbered by how far round a ring the target is from the source.
            gap, source = np.divmod(rng.choice(pairs, self.edges, replace=False, shuffle=False), n)
            graphs.append((source, (source + gap + 1) % n))
        return graphs


@dataclass(frozen=True)
class SameDegrees:
    """Chains of edge swaps, which all leave from one graph that a chain reached from the data.

    The data is then one more such chain, run backwards, so slow mixing costs a test its power and
    not its level.
    """

    n: int
    ends: np.ndarray  # source, target, source, target, ...
    directed: bool
    complemented: bool
    sweeps: int
    compiled: bool  # whether to load the kernel even for a small graph; the draws are the same

    @classmethod
    def around(
        cls,
        n: int,
        source: np.ndarray,
        target: np.ndarray,
        directed: bool,
        rng: np.random.Generator,
        compiled: bool = False,
    ) -> "SameDegrees":
        # Few swaps succeed in a dense graph, so its non-edges are swapped instead.
        dense = len(source) * (2 if directed else 4) > n * (n - 1)
        if dense:
            source, target = _complement(n, source, target, directed)
        ends = np.column_stack((source, target)).ravel().astype(np.uint32)
        chain = cls(n, ends, directed, dense, 0, compiled)
        swaps = sweeps = 0
        while swaps < SWAPS_PER_EDGE * len(source) and sweeps < MOST_SWEEPS:
            swaps += chain._sweep(ends, 1, rng)
            sweeps += 1
        return replace(chain, sweeps=sweeps)

    def draw(self, count: int, rng: np.random.Generator) -> list[Edges]:
        together = count if len(self.ends) <= 2 * UNCOMPILED_EDGES and self.n <= 2**10 else 1
        graphs = []
        for _ in range(count // together):
            first_node = np.arange(together, dtype=np.uint32)[:, None] * np.uint32(self.n)
            ends = first_node + self.ends
            for _ in range(self.sweeps):
                self._sweep(ends.reshape(-1), together, rng)
            graphs += [self._edges(row, rng) for row in (ends - first_node).astype(np.int64)]
        return graphs

    def _sweep(self, ends: np.ndarray, chains: int, rng: np.random.Generator) -> int:
        """Try one swap for each edge, in ``chains`` disjoint copies of the graph."""
        edges = len(self.ends) // 2
        slots = 1 << (SLOTS_PER_EDGE * edges).bit_length()
        as_target = rng.integers(slots, size=(chains, self.n), dtype=np.uint32)
        as_source = rng.integers(slots, size=as_target.shape) if self.directed else as_target
        chain = np.arange(chains, dtype=np.uint32)
        as_source = as_source.astype(np.uint32) + chain[:, None] * np.uint32(slots)
        # A pick is a place in ``ends``. An undirected edge can be read from either end.
        picks = rng.integers(2 * edges, size=(2, edges, chains), dtype=np.uint32)
        if self.directed:
            picks &= ~np.uint32(1)
        picks += chain * np.uint32(2 * edges)
        arguments = ends, as_source.ravel(), as_target.ravel(), np.zeros(chains * slots, np.uint8)
        places = np.arange(0, 2 * edges, 2, dtype=np.uint32)[:, None] + chain * np.uint32(2 * edges)
        if self.compiled or edges > UNCOMPILED_EDGES or self.n > 2**10:
            return _compiled_swaps()(*arguments, places.ravel(), *picks.reshape(2, -1))
        return int(np.sum(_swaps(*arguments, places, *picks)))

    def _edges(self, ends: np.ndarray, rng: np.random.Generator) -> Edges:
        source, target = ends[::2], ends[1::2]
        if self.directed:
            # Swaps cannot reverse a 3-cycle that the degrees force. Exchanging like nodes can.
            kind = degrees(self.n, source, target, "out") * self.n
            kind += degrees(self.n, source, target, "in")
            shuffled = rng.permutation(self.n)
            name = np.empty(self.n, np.int64)
            name[kind.argsort(kind="stable")] = shuffled[kind[shuffled].argsort(kind="stable")]
            source, target = name[source], name[target]
        if self.complemented:
            return _complement(self.n, source, target, self.directed)
        return source, target


def _complement(n: int, source: np.ndarray, target: np.ndarray, directed: bool) -> Edges:
    absent = ~np.eye(n, dtype=bool)
    absent[source, target] = False
    rows, columns = np.nonzero(absent if directed else np.triu(absent & absent.T))
    return rows, columns


def _swaps(
    ends: np.ndarray,
    as_source: np.ndarray,
    as_target: np.ndarray,
    load: np.ndarray,
    places: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
) -> int:
    """Turn a→b, c→d into a→d, c→b for each pair of picks, and count the swaps made.

    ``load`` counts the edges that hash to each slot. A swap needs the slots of its old and its new
    edges to be free of all others. That rules out parallel edges, and it is the same condition in
    reverse, so collisions leave the chain uniform. There are no branches, so a step can be one
    number (compiled) or a row with a number for each chain (NumPy).
    """
    for step in range(len(places)):
        load[as_source[ends[places[step]]] ^ as_target[ends[places[step] + 1]]] += 1
    swaps = 0
    for step in range(len(first)):
        i, j = first[step], second[step]
        a, b, c, d = ends[i], ends[i ^ 1], ends[j], ends[j ^ 1]
        ab, cd = as_source[a] ^ as_target[b], as_source[c] ^ as_target[d]
        ad, cb = as_source[a] ^ as_target[d], as_source[c] ^ as_target[b]
        free = (load[ab] == 1) & (load[cd] == 1) & (load[ad] == 0) & (load[cb] == 0)
        swap = free & (a != d) & (c != b) & (ab != cd)
        load[ab] -= swap
        load[cd] -= swap
        load[ad] += swap
        load[cb] += swap
        ends[i ^ 1] ^= (b ^ d) * swap
        ends[j ^ 1] ^= (b ^ d) * swap
        swaps += swap
    return swaps


@cache
def _compiled_swaps() -> Callable[..., int]:
    from .compiler import compiled

    return compiled()(_swaps)
