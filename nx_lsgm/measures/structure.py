"""The size, connectedness and transitivity of a network."""

from functools import partial

import networkx as nx
import pandas as pd

from ..arrays.graph import Panel, edge_arrays, is_panel
from ..numerics.statistics import STRUCTURE
from ..results.tables import tabulate
from .periods import number_by_period, table_by_period

__all__ = ["structure", "transitivity"]

COUNTS = ("nodes", "edges", "isolates", "components", "largest_component")


def structure(G_or_panel: nx.Graph | Panel) -> pd.Series | pd.DataFrame:
    """The statistics by which Maoz tells attachment from homophily.

    Parameters
    ----------
    G_or_panel : Graph, DiGraph, or mapping from period to graph
        Self-loops are left out, and weights are ignored.

    Returns
    -------
    Series, or for a panel a DataFrame with one row a period
        ``nodes``, ``edges``, ``density``, ``isolates``, ``components`` (weak ones; an isolate is
        one), ``largest_component`` (its number of nodes), ``transitivity`` and ``centralization``
        (of total degree). An undefined value is NaN, with its reason in ``.attrs["undefined"]``.

    Examples
    --------
    >>> table = structure(nx.star_graph(4))
    >>> float(table["density"]), float(table["centralization"])
    (0.4, 1.0)
    >>> structure(nx.empty_graph(3)).attrs["undefined"]
    {'transitivity': 'Transitivity is undefined: the graph has no two-paths.'}

    References
    ----------
    Z. Maoz, "Preferential attachment, homophily, and the structure of international networks",
    2012.
    """

    def row(G: nx.Graph) -> pd.Series:
        edges = edge_arrays(G)
        graph = len(G), edges.source, edges.target, edges.directed
        return tabulate({name: partial(cell, *graph) for name, cell in STRUCTURE.items()})

    table = table_by_period(G_or_panel, row)
    if is_panel(G_or_panel):
        table[list(COUNTS)] = table[list(COUNTS)].astype(int)
    return table


def transitivity(G: nx.Graph | Panel) -> float | pd.Series:
    """The share of two-paths i→j→k, with i ≠ k, that are closed by i→k.

    For an undirected graph this is 3 × triangles / connected triples, as in ``nx.transitivity``.
    For a directed graph it differs from ``nx.transitivity``, which counts pairs of successors.

    Parameters
    ----------
    G : Graph, DiGraph, or mapping from period to graph
        Self-loops are left out, and weights are ignored.

    Returns
    -------
    float, or for a panel a Series by period

    Raises
    ------
    UndefinedError
        If the graph has no two-paths. A panel holds NaN instead.

    Examples
    --------
    >>> round(transitivity(nx.karate_club_graph()), 4)
    0.2557
    >>> transitivity(nx.DiGraph([(0, 1), (1, 2), (0, 2)]))
    1.0
    """

    def measure(G: nx.Graph) -> float:
        edges = edge_arrays(G)
        return STRUCTURE["transitivity"](len(G), edges.source, edges.target, edges.directed)

    return number_by_period(G, measure, "transitivity")
