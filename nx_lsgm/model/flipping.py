"""The flip: edges become nodes, and a dependence term joins them."""

from collections.abc import Hashable, Iterator
from functools import partial
from itertools import repeat
from math import comb
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.dyads import DyadSet, dyad_set, edge_set, node_set, sides
from ..arrays.filling import add_distinct_edges, collector_paused
from ..arrays.graph import is_panel
from ..arrays.options import check_choice, require_memory
from ..arrays.terms import SharedNode, Term, as_terms
from ..errors import DataWarning, InputError, warn

__all__ = ["flip"]

_BYTES_PER_NODE, _BYTES_PER_EDGE = 700, 420  # at the peak of building a graph


def flip(
    G: nx.Graph,
    dependence: Term | None = None,
    *,
    potential: bool = False,
    dyads: pd.DataFrame | None = None,
    bipartite: Hashable = None,
    missing: str = "raise",
) -> nx.Graph:
    """The graph whose nodes are the edges of ``G``, joined as a dependence term says.

    Parameters
    ----------
    G : Graph or DiGraph
        Self-loops are left out, with a warning.
    dependence : term, default `shared_node()`
        Any term but `triangles`. By default an undirected graph flips to its line graph. Layouts
        and community searches read weight as strength: for them use `proximity`, not `distance`.
    potential : bool
        Make a node of every dyad at risk of a tie, as the model does, and not only of the edges.
    dyads : DataFrame, optional
        The ``source`` and ``target`` of the dyads at risk, and columns for `same_class` to read.
    bipartite : attribute name or True, optional
        Only dyads that cross the two sides are at risk.
    missing : "raise" or "drop"
        What to do with dyads that lack a value which the term reads.

    Returns
    -------
    Graph
        Nodes are ``(u, v)`` as in ``G.edges``, with the edge's attributes and ``present``. Edges
        carry w as ``weight``, and exist wherever w is not zero, or for every pair under
        `distance`. With ``potential``, the nodes are in the order that `custom` expects of an
        unlabelled W. The graph attributes ``self_loops`` and ``dropped`` count what was left out.

    Raises
    ------
    TooLargeError
        If the result would not fit in memory. `fit` and `simulate` never need to build it.

    Examples
    --------
    >>> F = flip(nx.path_graph(4))
    >>> list(F.edges(data="weight"))
    [((0, 1), (1, 2), 1.0), ((1, 2), (2, 3), 1.0)]
    >>> dict(flip(nx.path_graph(3), potential=True).nodes(data="present"))
    {(0, 1): True, (0, 2): False, (1, 2): True}

    References
    ----------
    Chyzh and Kaiser (2019), "A Local Structure Graph Model: Modeling Formation of Network Edges as
    a Function of Other Edges", Political Analysis 27(4).
    """
    check_choice("missing", missing, ("raise", "drop"))
    if is_panel(G):
        raise InputError("flip takes one graph. Use {t: flip(G) for t, G in panel.items()}.")
    terms = as_terms(SharedNode() if dependence is None else dependence)
    if len(terms) != 1:
        raise InputError("A flipped graph has one kind of edge. Give flip one dependence term.")
    term = terms[0]
    listed = _listed(G, term, potential, dyads, bipartite)
    kept = listed.take(term.usable(listed, missing))
    _reserve(len(kept))
    first, second, weight = term.pairs(kept, partial(_reserve, len(kept)))
    F = nx.Graph(dependence=term.name, self_loops=kept.self_loops, dropped=len(listed) - len(kept))
    with collector_paused():
        labels = _add_nodes(F, G, kept, as_given=potential)
        records: Iterator[dict[str, float]]
        if weight is None:
            records = map(dict.copy, repeat({"weight": 1.0}, len(first)))
        else:
            records = ({"weight": w} for w in weight.tolist())
        add_distinct_edges(F, labels, first, second, np.fromiter(records, object, len(first)))
    if kept.self_loops:
        warn(f"{kept.self_loops:,} self-loop(s) were left out of the flip.", DataWarning)
    return F


def _reserve(nodes: int, edges: int = 0) -> None:
    require_memory(
        nodes * _BYTES_PER_NODE + edges * _BYTES_PER_EDGE,
        f"A flipped graph of {nodes:,} nodes" + f" and {edges:,} edges" * bool(edges),
        "Flip a subgraph, or use a sparser term such as proximity with a small radius. "
        "fit and simulate do not need the flipped graph.",
    )


def _listed(G: nx.Graph, term: Term, potential: bool, dyads: Any, bipartite: Hashable) -> DyadSet:
    if potential and dyads is None:  # the list of all dyads may itself be huge
        side = sides(node_set(G), bipartite)
        pairs = comb(len(G), 2) if side is None else int(np.bincount(side).prod())
        _reserve(pairs * (1 + G.is_directed()))
    if potential:
        return dyad_set(G, dyads, bipartite=bipartite)
    if dyads is None and not term.is_positional:
        return edge_set(G, bipartite)
    listed = dyad_set(G, dyads, bipartite=bipartite)
    return listed.take(listed.y != 0)


def _add_nodes(F: nx.Graph, G: nx.Graph, dyads: DyadSet, as_given: bool) -> np.ndarray:
    """Returns each dyad's node."""
    nodes = np.fromiter(dyads.nodes, object, len(dyads.nodes))
    ends = nodes[dyads.source].tolist(), nodes[dyads.target].tolist()
    labels = np.fromiter(zip(*ends, strict=True), object, len(dyads))
    ordered = labels[np.argsort(dyads.places()[0])] if as_given else labels
    F.add_nodes_from(ordered.tolist())
    neighbours = dict(G.adjacency())
    for (u, v), data in F.nodes.items():
        edge = neighbours[u].get(v)
        if edge:
            data.update(edge)
        data["present"] = edge is not None
    return labels
