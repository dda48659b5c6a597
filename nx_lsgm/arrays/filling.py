"""Many edges enter a new graph at once."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice

import networkx as nx
import numpy as np


@contextmanager
def collector_paused() -> Iterator[None]:
    """Millions of new dicts set off the cycle collector again and again, and it finds nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def add_distinct_edges(
    G: nx.Graph, labels: np.ndarray, source: np.ndarray, target: np.ndarray, records: np.ndarray
) -> None:
    """``G.add_edges_from`` for distinct edges between nodes that ``G`` has, and no edges yet.

    Filling one node's neighbours at a time takes half as long as adding one edge at a time.
    ``source`` and ``target`` are positions in ``labels``; the dicts in ``records`` are not copied.
    """
    if not _adjacency_is_live():
        G.add_edges_from(zip(labels[source], labels[target], records, strict=True))
    elif G.is_directed():
        _fill(G, labels, source, target, records)
        _fill(G.reverse(copy=False), labels, target, source, records)
    else:
        ends = np.column_stack([source, target])
        _fill(G, labels, ends.ravel(), ends[:, ::-1].ravel(), np.repeat(records, 2))


def _fill(
    G: nx.Graph, labels: np.ndarray, node: np.ndarray, other: np.ndarray, records: np.ndarray
) -> None:
    order = stable_order(node)
    nodes, counts = np.unique(node, return_counts=True)
    entries = zip(labels[other[order]].tolist(), records[order].tolist(), strict=True)
    neighbours = dict(G.adjacency())
    for label, count in zip(labels[nodes].tolist(), counts.tolist(), strict=True):
        neighbours[label].update(islice(entries, count))


def stable_order(positions: np.ndarray) -> np.ndarray:
    """A stable argsort of positions below 2³¹, by NumPy's much quicker plain sort."""
    return np.sort(positions.astype(np.int64) << 32 | np.arange(len(positions))) & 0xFFFFFFFF


@cache
def _adjacency_is_live() -> bool:
    """Whether ``adjacency()`` yields the graph's own dicts, which networkx does not promise."""
    G, D = nx.empty_graph(2), nx.empty_graph(2, nx.DiGraph)
    found = [next(H.adjacency())[1] for H in (G, D, D.reverse(copy=False))]
    for neighbours in found:
        if isinstance(neighbours, dict):
            neighbours[1] = {}
    return 1 in G[0] and 1 in D.succ[0] and 1 in D.pred[0]
