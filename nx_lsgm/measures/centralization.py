"""How far one node stands above the rest."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from numbers import Real
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.graph import Panel, edge_arrays
from ..arrays.options import check_choice
from ..arrays.scores import node_scores
from ..errors import InputError, UndefinedError
from ..numerics import centralization as numerics
from ..numerics.structure import freeman
from .periods import number_by_period

__all__ = ["centralization"]

DEGREE_MODES = {"in_degree": "in", "out_degree": "out", "total_degree": "total"}


def centralization(
    G: nx.Graph | Panel,
    measure: str | Callable[[nx.Graph], Any] | Mapping[Any, float] | pd.Series = "degree",
    *,
    mode: str | None = None,
    maximum: float | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> float | pd.Series:
    """Freeman's centralization: Σ (largest score − score), over the most that this sum can be.

    ===========  =========================  ======================  =========================
    measure      score                      undirected maximum      directed maximum
    ===========  =========================  ======================  =========================
    degree       ties                       (n−1)(n−2)              in, out: (n−1)²;
                                                                    total: 2(n−1)(n−2)
    betweenness  over ordered pairs         (n−1)²(n−2)             (n−1)²(n−2)
    closeness    (n−1)/Σd                   (n−1)(n−2)/(2n−3)       (n−1)²/n
    harmonic     Σ 1/d                      (n−1)(n−2)/2            (n−1)²
    eigenvector  of unit length             (n−2)/√2                n−1
    ===========  =========================  ======================  =========================

    Parameters
    ----------
    G : Graph, DiGraph, or mapping from period to graph
        The named measures leave out self-loops and ignore weights.
    measure : str, function or scores
        A name from the table, or "in_degree", "out_degree" or "total_degree". Or a function from
        a graph to scores by node, such as ``nx.pagerank``: its maximum is taken from a star of
        the same size. Or the scores themselves, by node or in node order, with ``maximum``.
    mode : {"in", "out", "total"}, optional
        Which ties of a directed graph count. Degree defaults to "total". Closeness, harmonic and
        eigenvector default to "in", as in NetworkX. For all but degree, "total" ignores direction.
    maximum : float, optional
        The denominator for your own scores. With 1, the result is the plain sum.
    n_jobs, progress : optional
        Threads (default: all cores) and progress bar for the measures that search all paths.

    Returns
    -------
    float, or for a panel a Series by period

    Raises
    ------
    UndefinedError
        With fewer than 3 nodes; for closeness, unless the graph is (strongly) connected; for
        eigenvector, without a cycle or an undirected edge, or if components tie for the largest
        eigenvalue. A panel holds NaN instead.

    Examples
    --------
    >>> G = nx.florentine_families_graph()
    >>> round(centralization(G), 4), round(centralization(G, "betweenness"), 4)
    (0.2747, 0.4368)
    >>> round(centralization(G, nx.betweenness_centrality), 4)
    0.4368
    >>> round(centralization(G, dict(G.degree), maximum=14 * 13), 4)
    0.2747
    """
    check_choice("mode", mode, (None, "in", "out", "total"))
    if not isinstance(measure, str):
        if mode is not None:
            raise InputError("mode applies to the named measures, not to your own scores.")
        if maximum is not None and not (isinstance(maximum, Real) and 0 < maximum < np.inf):
            raise InputError(f"maximum must be a positive number, not {maximum!r}.")
        return number_by_period(G, lambda G: _of_scores(G, measure, maximum), "centralization")

    check_choice("measure", measure, (*numerics.MEASURES, *DEGREE_MODES))
    if maximum is not None:
        raise InputError(f"maximum applies to your own scores: {measure!r} has its own.")
    name = measure
    if name in DEGREE_MODES:
        check_choice(f"With {name!r}, mode", mode, (None, DEGREE_MODES[name]))
        name, mode = "degree", DEGREE_MODES[name]

    def of_graph(G: nx.Graph) -> float:
        edges = edge_arrays(G)
        graph = len(G), edges.source, edges.target, edges.directed
        return numerics.centralization(*graph, name, mode, n_jobs, progress)

    return number_by_period(G, of_graph, "centralization")


def _of_scores(G: nx.Graph, measure: Any, maximum: float | None) -> float:
    numerics.require_three_nodes(len(G))
    # A degree view can be called, but it holds scores.
    is_function = callable(measure) and not hasattr(measure, "__getitem__")
    scores = node_scores(G, measure(G) if is_function else measure)
    if maximum is not None:
        return freeman(scores, maximum)
    if not is_function:
        raise InputError(
            "Scores alone do not say how unequal they could be. Pass maximum= (1 gives the plain "
            "sum of gaps), or pass the function that computes them, such as nx.pagerank."
        )
    gaps, most = freeman(scores, 1), _gaps_of_star(len(G), G.is_directed(), measure)
    if most <= 0 or gaps > most * (1 + 1e-6):
        raise UndefinedError(
            f"A star is not the most centralized graph by this measure: its gaps sum to {most:g}, "
            f"and this graph's to {gaps:g}. Pass maximum=."
        )
    return gaps / most


def _gaps_of_star(n: int, directed: bool, function: Callable[[nx.Graph], Any]) -> float:
    stars = [nx.star_graph(n - 1)]
    if directed:
        outward = nx.DiGraph(list(stars[0].edges))
        stars = [stars[0].to_directed(), outward, outward.reverse()]
    gaps = [0.0]
    for star in stars:
        # Some centralities exist on only one of the directed stars.
        with suppress(nx.NetworkXException):
            gaps.append(freeman(node_scores(star, function(star)), 1))
    return max(gaps)
