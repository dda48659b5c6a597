"""How far the groups of a nominal attribute keep to themselves."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.graph import Panel, as_panel
from ..arrays.node_sets import node_sets
from ..arrays.options import check_choice
from ..arrays.traits import TraitGraph, as_groups, evident_scale, trait_graph
from ..errors import InputError, UndefinedError
from ..numerics import segregation as numerics
from ..results.tables import label_index, tabulate, with_reasons
from .periods import number_by_period, table_by_period

__all__ = ["like_share", "segregation"]

Arcs = tuple[np.ndarray, np.ndarray, np.ndarray]

WHY_UNDEFINED = {
    "ei": "it needs ties",
    "coleman": "it needs ties from a node that is not alone in its group",
    "freeman": "it needs ties",
    "gupta_anderson_may": "it needs ties from every group",
    "odds_ratio": "it needs like pairs, and both tied and untied pairs",
    "segregation_matrix": "it needs ties, and a group of two nodes or more",
    "spectral": "it needs ties",
}
OF_PARTS = ("ei", "coleman", "odds_ratio", "segregation_matrix", "spectral")
INDICES = {"network": tuple(WHY_UNDEFINED), "group": OF_PARTS, "node": OF_PARTS}


def segregation(
    G_or_panel: nx.Graph | Panel,
    attr: Hashable,
    index: str | None = None,
    *,
    level: str = "network",
    weight: str | None = None,
    missing: str = "raise",
) -> float | pd.Series | pd.DataFrame:
    """Segregation indices of a nominal attribute, for the network, its groups or its nodes.

    I and E are the ties sent to the own group and to others. An undirected tie is sent by both
    its ends.

    ======================  ==============================================================
    ``ei``                  (E − I)/(E + I). Alone of these, it is low under segregation.
    ``coleman``             (I − I*)/(I + E − I*), or (I − I*)/I* if I < I*, where I* is
                            the I of nodes that pick their partners at random.
    ``freeman``             1 − E/E*, where E* is the E of a random graph. Not cut at 0.
    ``gupta_anderson_may``  (Σ I/(I + E) − 1)/(K − 1), summed over the K groups.
    ``odds_ratio``          The odds of a tie in a like pair over those in an unlike pair.
    ``segregation_matrix``  (d − d′)/(d + d′), for the densities within and between groups.
    ``spectral``            The largest eigenvalue of each component of like ties, with ties
                            as shares of a node's total, spread over its nodes by the
                            eigenvector, and averaged over nodes with ties. Ignores direction.
    ======================  ==============================================================

    Parameters
    ----------
    G_or_panel : Graph, DiGraph, or mapping from period to graph
        Self-loops are left out.
    attr : hashable
        The node attribute that names the groups.
    index : str, optional
        One index from the table. By default, all.
    level : {"network", "group", "node"}
        Freeman's and the Gupta-Anderson-May index exist only for the network.
    weight : str, optional
        The edge attribute that holds a tie's strength. The odds ratio is then undefined.
    missing : {"raise", "drop"}
        "drop" leaves out nodes without a value, and their ties.

    Returns
    -------
    float, Series or DataFrame
        One value for each index, each group or node, and each period. A table holds NaN for an
        undefined value, with the reason in ``.attrs["undefined"]``.

    Raises
    ------
    UndefinedError
        If one index of one network is asked for and has no value, as with a single group.

    Examples
    --------
    >>> G = nx.karate_club_graph()
    >>> round(segregation(G, "club", "ei"), 4)
    -0.7179
    >>> segregation(G, "club", "coleman", level="group").round(3).to_dict()
    {'Mr. Hi': 0.736, 'Officer': 0.715}

    References
    ----------
    M. Bojanowski, documentation of the R package netseg, https://mbojan.github.io/netseg/
    """
    check_choice("level", level, INDICES)
    check_choice(f"At level {level!r}, index", index, (None, *INDICES[level]))
    panel = as_panel(G_or_panel).values()

    def indices(G: nx.Graph) -> _Indices:
        return _Indices(trait_graph(G, attr, weight, missing, panel), attr, level)

    if level == "network" and index is not None:
        return number_by_period(G_or_panel, lambda G: indices(G).number(index), index)
    return table_by_period(G_or_panel, lambda G: indices(G).table(index))


class _Indices:
    """The indices of one graph at one level."""

    def __init__(self, graph: TraitGraph, attr: Hashable, level: str) -> None:
        self.graph, self.attr, self.level = graph, attr, level
        self.codes, self.labels = _groups(graph, attr)
        n = len(self.codes)
        self.part = {"network": np.zeros(n, int), "group": self.codes, "node": np.arange(n)}[level]
        if len(self.labels) > 1:
            self.by_node = numerics.ties_by_node(self.codes, *_arcs(graph, "out"))

    def values(self, index: str) -> np.ndarray:
        if len(self.labels) < 2:
            raise UndefinedError(f"{index} is undefined: {self.attr!r} has fewer than two groups.")
        if index == "odds_ratio" and self.graph.edges.weight is not None:
            raise UndefinedError("odds_ratio is undefined for weighted ties. Leave out weight=.")
        if index == "gupta_anderson_may":
            return numerics.gupta_anderson_may(self.by_node.summed(self.codes))
        if index != "spectral":
            return getattr(numerics, index)(self.by_node.summed(self.part))
        scores = numerics.spectral(self.codes, *_arcs(self.graph, "total"))
        sums = np.bincount(self.part, np.nan_to_num(scores))
        return numerics.ratio(sums, np.bincount(self.part, ~np.isnan(scores)))

    def number(self, index: str) -> float:
        value = float(self.values(index)[0])
        if np.isnan(value):
            raise UndefinedError(f"{index} is undefined: {WHY_UNDEFINED[index]}.")
        return value

    def table(self, only: str | None) -> pd.Series | pd.DataFrame:
        names = [only] if only else INDICES[self.level]
        if self.level == "network":
            return tabulate({name: partial(self.number, name) for name in names})
        rows = self.labels if self.level == "group" else self.graph.edges.nodes
        table, reasons = pd.DataFrame(np.nan, label_index(rows, self.level), names), {}
        for name in names:
            try:
                table[name] = self.values(name)
            except UndefinedError as error:
                reasons[name] = str(error)
            if table[name].isna().any() and name not in reasons:
                reasons[name] = (
                    f"{name} is undefined for some {self.level}s: {WHY_UNDEFINED[name]}."
                )
        return with_reasons(table[only] if only else table, reasons)


def like_share(
    G_or_panel: nx.Graph | Panel,
    attr: Hashable,
    groups: Any = None,
    *,
    mode: str = "out",
    weight: str | None = None,
    missing: str = "raise",
) -> pd.Series | pd.DataFrame:
    """The share of ties that join nodes of the same value, for each node or each given group.

    Parameters
    ----------
    G_or_panel : Graph, DiGraph, or mapping from period to graph
        Self-loops are left out.
    attr : hashable
        The nominal node attribute that says who is alike.
    groups : optional
        Sets of nodes, which may overlap, in a list or by name in a mapping; a mapping from node
        to group; the name of a node attribute; or a function from a graph to any of these, such
        as ``nx.community.greedy_modularity_communities``.
    mode : {"out", "in", "total"}
        Which ties of a directed graph are a node's own.
    weight : str, optional
        The edge attribute that holds a tie's strength.
    missing : {"raise", "drop"}
        "drop" leaves out nodes without a value, and their ties.

    Returns
    -------
    Series by node, or DataFrame by group
        For a group: its ``nodes``, the ``ties`` among them, the ``like_share`` of those ties, the
        share ``expected`` from its like pairs, and ``members_like_share``, over all ties of its
        members. Without ties a share is NaN, with the reason in ``.attrs["undefined"]``. A panel
        gives one row a period, or one for each period and group.

    Examples
    --------
    >>> G = nx.karate_club_graph()
    >>> float(like_share(G, "club")[0])
    0.9375
    >>> like_share(G, "club", {"core": [0, 1, 2, 8, 32]}).round(2)
           nodes  ties  like_share  expected  members_like_share
    group
    core       5     7        0.71       0.6                0.79
    """
    check_choice("mode", mode, ("out", "in", "total"))
    panel = as_panel(G_or_panel).values()
    if isinstance(groups, Iterator):
        groups = list(groups)

    def measure(G: nx.Graph) -> pd.Series | pd.DataFrame:
        graph = trait_graph(G, attr, weight, missing, panel)
        edges, codes = graph.edges, _groups(graph, attr)[0]
        like, unlike = numerics.sent(codes, *_arcs(graph, mode))
        if groups is None:
            shares = numerics.ratio(like, like + unlike)
            reason = "Nodes without ties have no share." if np.isnan(shares).any() else None
            table = pd.Series(shares, label_index(edges.nodes, "node"), name="like_share")
            return with_reasons(table, {"like_share": reason})
        sets = node_sets(G, groups, missing)
        members = _positions(sets, edges.nodes, panel)
        table = pd.DataFrame(
            numerics.inside_sets(
                members, codes, edges.source, edges.target, graph.weight, (like, unlike)
            ),
            label_index(sets, "group"),
        )
        reasons = {
            "like_share": "Groups without ties among their members have no share.",
            "expected": "Groups of fewer than two nodes have no pairs.",
            "members_like_share": "Groups whose members have no ties have no share.",
        }
        return with_reasons(
            table.astype({"ties": int}) if weight is None else table,
            {column: reason for column, reason in reasons.items() if table[column].isna().any()},
        )

    return table_by_period(G_or_panel, measure)


def _groups(graph: TraitGraph, attr: Hashable) -> tuple[np.ndarray, list[Any]]:
    codes, labels = as_groups(graph.values, attr)
    if len(labels) > 2 and evident_scale(graph.values) == "continuous":
        raise InputError(
            f"{attr!r} holds fractions, and this measure compares groups. Cut it into classes "
            f"named by text or whole numbers, or use homophily."
        )
    return codes, labels


def _arcs(graph: TraitGraph, mode: str) -> Arcs:
    """Each node's ties in the given direction, as arcs that leave it."""
    source, target, weight = graph.edges.source, graph.edges.target, graph.weight
    if mode == "total" or not graph.edges.directed:
        return np.r_[source, target], np.r_[target, source], np.r_[weight, weight]
    return (source, target, weight) if mode == "out" else (target, source, weight)


def _positions(
    sets: dict[Hashable, list[Hashable]], nodes: list[Hashable], panel: Iterable[nx.Graph]
) -> list[np.ndarray]:
    """Members as positions in ``nodes``, without those dropped or absent in this period."""
    position = {node: place for place, node in enumerate(nodes)}
    for name, members in sets.items():
        for node in members:
            if node not in position and not any(node in G for G in panel):
                raise InputError(f"Group {name!r} has the node {node!r}, which the graph lacks.")
    return [
        np.array([position[node] for node in members if node in position], int)
        for members in sets.values()
    ]
