"""Relations derived from another network: shared enemies, and ties as shares of a total."""

from collections.abc import Hashable
from numbers import Real
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from ..arrays.attributes import node_values
from ..arrays.dyads import dyad_set, node_set
from ..arrays.graph import Panel, as_panel, edge_arrays, is_panel
from ..errors import InputError
from .periods import each_period

__all__ = ["common_enemies", "share_of_total"]


def common_enemies(
    conflicts: nx.Graph | Panel,
    among: nx.Graph | Panel | None = None,
    *,
    dyads: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Whether two nodes are in conflict with the same third one: the squared conflict matrix.

    Parameters
    ----------
    conflicts : Graph, DiGraph, or mapping from period to graph
        An edge in either direction makes two nodes enemies. Self-loops are left out.
    among : graph or panel, optional
        The network whose dyads to list; ``conflicts`` by default. A node of it that is not in
        ``conflicts`` has no enemies.
    dyads : DataFrame, optional
        The dyads of ``among`` that are at risk. Its columns are kept.

    Returns
    -------
    DataFrame
        A table to pass as ``dyads``, with the count ``common_enemies``, and ``common_enemy``,
        which is 1 if there is any.

    Examples
    --------
    >>> common_enemies(nx.Graph([("a", "b"), ("b", "c")]))
      source target  common_enemies  common_enemy
    0      a      b               0             0
    1      a      c               1             1
    2      b      c               0             0
    """
    hostile = node_set(conflicts)
    if among is None:
        if dyads is not None:
            raise InputError("`dyads` lists the dyads of a network: pass that network as `among`.")
        among = conflicts
    pairs = dyad_set(among, dyads)
    for period in pairs.periods:
        if period not in hostile.periods:
            raise InputError(
                f"`conflicts` has no period {period!r}. Give it one, even an empty graph."
                if pairs.is_panel and hostile.is_panel
                else "`conflicts` and `among` must both be graphs, or both be panels."
            )
    n = len(hostile.nodes)
    slot = {
        (hostile.periods[t], node): i
        for i, (t, node) in enumerate(zip(hostile.node_period(), hostile.nodes, strict=True))
    }
    labels = zip(pairs.node_period(), pairs.nodes, strict=True)
    position = np.array([slot.get((pairs.periods[t], node), n) for t, node in labels], int)
    if len(hostile.edge_keys) and len(position) and (position == n).all():
        raise InputError(
            f"No node of `among` is in `conflicts`: they have labels like {pairs.nodes[0]!r} and "
            f"{hostile.nodes[0]!r}. Use the same labels in both."
        )
    ends = np.divmod(hostile.edge_keys, max(n, 1))
    enemy = sparse.csr_array((np.ones(len(ends[0]), bool), ends), shape=(n + 1, n + 1))
    enemy = (enemy + enemy.T).astype(np.int64)[position]
    count = (enemy @ enemy.T).sorted_indices()[pairs.source, pairs.target] if len(pairs) else []
    count = np.asarray(count, np.int64)
    return pairs.to_frame().assign(common_enemies=count, common_enemy=(count > 0).astype(int))


def share_of_total(
    G_or_panel: nx.Graph | Panel,
    weight: str = "weight",
    *,
    threshold: float = 0.0,
    total: Hashable = None,
) -> Any:
    """A directed tie i → j wherever the flow between them passes a share of i's total.

    Parameters
    ----------
    G_or_panel : Graph, DiGraph, or mapping from period to graph
        An undirected flow counts toward both ends. Self-loops are left out.
    weight : str
        The edge attribute that holds the flow, zero or more.
    threshold : float
        Only shares above it become ties: 0.001 is 0.1%.
    total : hashable, optional
        A node attribute to divide by, such as GDP. By default, the sum of the sender's flows.

    Returns
    -------
    DiGraph, or dict from period to DiGraph
        It has every node and attribute of the input, and ``share`` on each edge.

    Examples
    --------
    >>> G = nx.Graph([("big", "small", {"trade": 1}), ("big", "other", {"trade": 99})])
    >>> list(share_of_total(G, "trade", threshold=0.05).edges.data("share"))
    [('big', 'other', 0.99), ('small', 'big', 1.0), ('other', 'big', 1.0)]
    """
    if not (isinstance(threshold, Real) and 0 <= float(threshold) < 1):
        raise InputError(f"threshold is a share, from 0 to below 1, not {threshold!r}.")
    if weight is None:
        raise InputError("weight must name the edge attribute that holds the flow.")
    shares = each_period(as_panel(G_or_panel), lambda G: _shares(G, weight, threshold, total))
    return shares if is_panel(G_or_panel) else shares[None]


def _shares(G: nx.Graph, weight: str, threshold: float, total: Hashable) -> nx.DiGraph:
    edges = edge_arrays(G, weight)
    nodes, source, target, flow = edges.nodes, edges.source, edges.target, np.asarray(edges.weight)
    if (flow < 0).any():
        edge = nodes[source[flow.argmin()]], nodes[target[flow.argmin()]]
        raise InputError(f"Edge {edge!r} has a negative {weight!r}. A flow must be zero or more.")
    if not edges.directed:
        source, target, flow = np.r_[source, target], np.r_[target, source], np.r_[flow, flow]
    source, target, flow = source[flow > 0], target[flow > 0], flow[flow > 0]
    totals = np.bincount(source, flow, len(nodes))
    if total is not None:
        given = node_values(G, total, missing="drop")
        totals = pd.to_numeric(given, errors="coerce").to_numpy(float)
        if len(bad := source[~(np.isfinite(totals) & (totals > 0))[source]]):
            raise InputError(
                f"Node {nodes[bad[0]]!r} has flows, but {total}={given.tolist()[bad[0]]!r}. "
                f"Give it a positive total."
            )
    share = flow / totals[source]
    H = nx.DiGraph()
    H.graph.update(G.graph)
    H.add_nodes_from(G.nodes.data())
    adjacency = dict(G.adjacency())
    kept = (column[share > threshold].tolist() for column in (source, target, share))
    H.add_edges_from(
        (nodes[u], nodes[v], {**adjacency[nodes[u]][nodes[v]], "share": value})
        for u, v, value in zip(*kept, strict=True)
    )
    return H
