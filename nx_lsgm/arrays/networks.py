"""Simulated ties as graphs with the nodes of the original."""

from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from .dyads import DyadSet


class Ties(NamedTuple):
    """Edges as positions in a `DyadSet`'s nodes, sorted by period."""

    source: np.ndarray
    target: np.ndarray
    value: np.ndarray


class Blank:
    """The graphs without their edges, copied so that later edits to them change nothing here."""

    def __init__(self, frame: DyadSet) -> None:
        self.periods, self.is_panel = frame.periods, frame.is_panel
        self.kind = nx.DiGraph if frame.directed else nx.Graph
        self.node_start = frame.node_start
        self.labels = np.fromiter(frame.nodes, object, len(frame.nodes))
        self.nodes = [[(u, data.copy()) for u, data in G.nodes.data()] for G in frame.graphs]
        self.attributes = [G.graph.copy() for G in frame.graphs]

    def filled(self, ties: Ties, weight: str | None) -> Any:
        """A graph or panel. With ``weight``, edges carry their value under that name."""
        graphs = []
        bounds = np.searchsorted(ties.source, self.node_start)
        for t, (nodes, attributes) in enumerate(zip(self.nodes, self.attributes, strict=True)):
            rows = slice(bounds[t], bounds[t + 1])
            G = self.kind()
            G.graph.update(attributes)
            G.add_nodes_from(nodes)
            ends = self.labels[ties.source[rows]], self.labels[ties.target[rows]]
            if weight is None:
                G.add_edges_from(zip(*ends, strict=True))
            else:
                values = ties.value[rows].tolist()
                G.add_weighted_edges_from(zip(*ends, values, strict=True), weight)
            graphs.append(G)
        return dict(zip(self.periods, graphs, strict=True)) if self.is_panel else graphs[0]
