"""The one place where a graph's edges become arrays."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, compress
from os import PathLike
from typing import Any

import networkx as nx
import numpy as np

from ..errors import InputError
from .numbers import as_floats

Panel = Mapping[Any, nx.Graph]


@dataclass(frozen=True)
class EdgeArrays:
    """Edges as positions in ``nodes``, in the order of ``G.edges``, without self-loops."""

    nodes: list[Hashable]
    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray | None
    directed: bool
    self_loops: int


def check_graph(G: Any) -> None:
    """Raise unless ``G`` is a simple graph."""
    if not isinstance(G, nx.Graph):
        message = f"Expected a networkx Graph or DiGraph, not {type(G).__name__}."
        if isinstance(G, str | PathLike) or hasattr(G, "columns"):
            message += " For a file or a table, call read_network first."
        elif isinstance(G, list | tuple):
            message += " A panel is a dict from period to graph."
        raise InputError(message)
    if G.is_multigraph():
        simple = "DiGraph" if G.is_directed() else "Graph"
        raise InputError(
            f"Multigraphs are not supported. Merge parallel edges first, as with nx.{simple}(G)."
        )


def is_panel(data: Any) -> bool:
    return isinstance(data, Mapping)


def as_panel(data: nx.Graph | Panel) -> dict[Any, nx.Graph]:
    """Checked graphs by period, earliest first. A lone graph has the one period ``None``.

    Numbers and dates are sorted. Periods named by text keep the mapping's order, unless all of
    them read as numbers or ISO dates.
    """
    if not is_panel(data):
        check_graph(data)
        return {None: data}
    if not data:
        raise InputError("The panel has no periods.")
    for period, G in data.items():
        try:
            check_graph(G)
        except InputError as error:
            raise InputError(f"Period {period!r}: {error}") from None
    if len({G.is_directed() for G in data.values()}) > 1:
        raise InputError(
            "The panel mixes directed and undirected graphs. Convert them to one kind."
        )
    return {period: data[period] for period in _in_time_order(list(data))}


def _in_time_order(periods: list[Any]) -> list[Any]:
    keys = (float, np.datetime64) if all(isinstance(p, str) for p in periods) else (None,)
    for key in keys:
        try:
            return sorted(periods, key=key)
        except (TypeError, ValueError):
            continue
    return periods


def edge_arrays(
    G: nx.Graph, weight: str | None = None, codes: Mapping[Any, int] | None = None
) -> EdgeArrays:
    """Edges of ``G``. Each must carry any ``weight`` as a finite number, or a key of ``codes``."""
    check_graph(G)
    adjacency = dict(G.adjacency())
    nodes, neighbours = list(adjacency), list(adjacency.values())
    counts = np.fromiter(map(len, neighbours), np.int64, len(nodes))
    source = np.repeat(np.arange(len(nodes)), counts)
    target = _positions(nodes, chain.from_iterable(neighbours), len(source))
    keep = source != target if G.is_directed() else source < target
    self_loops = int(np.count_nonzero(source == target))
    source, target = source[keep], target[keep]
    values = None
    if weight is not None:
        data = compress(chain.from_iterable(row.values() for row in neighbours), keep.tolist())
        raw = [edge.get(weight) for edge in data]
        raw = raw if codes is None else [codes[label] for label in raw]
        values = _edge_values(raw, nodes, source, target, weight)
    return EdgeArrays(nodes, source, target, values, G.is_directed(), self_loops)


def _positions(nodes: list[Hashable], labels: Iterable[Any], count: int) -> np.ndarray:
    """Where each label is in ``nodes``. On a large graph a dict is several times slower."""
    if count > 10_000:
        import pandas as pd

        # Every label is a node, so a hash that no other node has identifies it.
        hashes = pd.Index(np.fromiter(map(hash, nodes), np.int64, len(nodes)))
        if hashes.is_unique:
            own_hashes = set(map(type, nodes)) == {int} and hashes.tolist() == nodes
            keys = labels if own_hashes else map(hash, labels)
            return hashes.get_indexer(np.fromiter(keys, np.int64, count))
    position = dict(zip(nodes, range(len(nodes)), strict=True))
    return np.fromiter(map(position.__getitem__, labels), np.int64, count)


def _edge_values(
    raw: list[Any], nodes: list[Hashable], source: np.ndarray, target: np.ndarray, name: str
) -> np.ndarray:
    values, bad = as_floats(raw)
    if len(bad):
        edge, found = (nodes[source[bad[0]]], nodes[target[bad[0]]]), raw[bad[0]]
        problem = f"has no {name!r}" if found is None else f"has {name}={found!r}"
        raise InputError(
            f"Edge {edge!r} {problem} ({len(bad)} such edges). "
            f"Give every edge a finite number, or check the attribute's name."
        )
    return values
