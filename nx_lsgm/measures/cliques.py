"""The cliques that two nodes share, and a regression of them."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.checks import check_design
from ..arrays.dyad_table import table_positions
from ..arrays.dyads import dyad_set, node_set
from ..arrays.formula import design
from ..arrays.formula_syntax import parse
from ..arrays.graph import Panel, as_panel, edge_arrays, is_panel
from ..arrays.history import CENTRALITY, Centrality, pairs_of, with_centrality
from ..arrays.options import check_choice, check_count, require_memory
from ..errors import InputError, NotEstimableError, TooLargeError
from ..numerics import cliques, gee
from ..numerics.dyadic_errors import KINDS
from ..results.contingent import DIRECTIONS
from ..results.formation import OverlapModel
from ..results.tables import label_index
from .regression import inference

__all__ = ["clique_overlap", "clique_overlap_gee"]

MAX_CLIQUES = 1_000_000


def clique_overlap(
    G: nx.Graph | Panel,
    *,
    standardized: bool = False,
    mutual: bool = True,
    max_cliques: int = MAX_CLIQUES,
) -> Any:
    """The number of maximal cliques that each two nodes share.

    Parameters
    ----------
    G : Graph, DiGraph, or mapping from period to graph
        Self-loops are left out, and weights are ignored. An isolate is a clique of one.
    standardized : bool
        Divide each row by its node's own number of cliques.
    mutual : bool
        Whether a clique of a directed graph needs ties both ways. If not, either way will do.
    max_cliques : int
        The search stops once a graph proves to have more maximal cliques than this.

    Returns
    -------
    DataFrame, or dict from period to DataFrame
        Node by node. The diagonal holds each node's own number of cliques, or 1 if standardized.

    Raises
    ------
    TooLargeError
        Past ``max_cliques``, or if the square table would not fit in memory.

    Examples
    --------
    >>> clique_overlap(nx.diamond_graph())
       0  1  2  3
    0  1  1  1  0
    1  1  2  2  1
    2  1  2  2  1
    3  0  1  1  1

    References
    ----------
    Z. Maoz, "Preferential attachment, homophily, and the structure of international networks",
    2012, appendix.
    """
    tables = {}
    for period, graph in as_panel(G).items():
        values = _overlap(graph, period, standardized, mutual, max_cliques)
        labels = label_index(graph, None)
        tables[period] = pd.DataFrame(values, labels, labels, copy=False)
    return tables if is_panel(G) else tables[None]


def clique_overlap_gee(
    G_or_panel: nx.Graph | Panel,
    formula: str = "1",
    *,
    dyads: pd.DataFrame | None = None,
    standardized: bool = False,
    family: str = "gaussian",
    correlation: str = "exchangeable",
    errors: str = "dyadic",
    centrality: Centrality = "degree",
    mutual: bool = True,
    max_cliques: int = MAX_CLIQUES,
    missing: str = "raise",
) -> OverlapModel:
    """Regress clique overlap on covariates, by generalized estimating equations.

    A dyad's periods share one working correlation, as under a random effect for each dyad.

    Parameters
    ----------
    G_or_panel, standardized, mutual, max_cliques
        As for ``clique_overlap``. Standardized overlap is not symmetric, so each pair of an
        undirected graph then enters twice, and ``source()`` and ``target()`` apply.
    formula, dyads, errors, missing
        As for ``formation_logit``.
    family : {"gaussian", "poisson"}
        The mean is linear in the terms, or its logarithm is.
    correlation : {"exchangeable", "independent"}
    centrality : {"degree", "in_degree", "out_degree"} or function of a graph
        What ``lagged_centrality`` means, if the formula uses it.

    Returns
    -------
    OverlapModel
        With ``params``, ``bse``, ``pvalues``, ``correlation`` and ``summary()``.

    Raises
    ------
    NotEstimableError
        If the overlap is constant, terms are collinear, or the equations have no finite root.

    Examples
    --------
    >>> clique_overlap_gee(nx.karate_club_graph(), "same(club)").params.round(3)
    Intercept     0.042
    same(club)    0.304
    dtype: float64
    """
    check_choice("family", family, ("gaussian", "poisson"))
    check_choice("correlation", correlation, ("exchangeable", "independent"))
    check_choice("errors", errors, KINDS)
    panel = as_panel(G_or_panel)
    data = _both_ways(G_or_panel, dyads) if standardized else (G_or_panel, dyads)
    pairs, dropped = dyad_set(*data), {}
    if any(CENTRALITY in factor.attributes for term in parse(formula) for factor in term):
        if len(panel) < 2:
            raise InputError(f"{CENTRALITY} needs a panel of at least two periods.")
        # The graphs as given, since listing a tie both ways would double each degree.
        derived = with_centrality(node_set(G_or_panel), centrality).derived
        dropped["no previous period"] = int(pairs.start[1])
        pairs = replace(pairs, derived=derived).take(np.arange(len(pairs)) >= pairs.start[1])
    model = design(pairs, formula, missing=missing)
    pairs = pairs.take(model.keep)
    if not model.names:
        raise InputError("The model has no terms. Keep the intercept, or add a covariate.")
    check_design(model.X, model.names)

    y = np.empty(len(pairs))
    for t, (period, G) in enumerate(panel.items()):
        rows, first = slice(*pairs.start[t : t + 2]), pairs.node_start[t]
        overlap = _overlap(G, period, standardized, mutual, max_cliques)
        y[rows] = overlap[pairs.source[rows] - first, pairs.target[rows] - first]
    if np.ptp(y) == 0:
        raise NotEstimableError(f"Every dyad's overlap is {y[0]:g}: there is nothing to explain.")
    fit = gee.solve(
        model.X,
        y,
        pairs_of(pairs, ordered=pairs.directed).of_row,
        poisson=family == "poisson",
        exchangeable=correlation == "exchangeable",
    )
    if not fit.converged:
        raise NotEstimableError(
            "The estimating equations did not converge. A term may pick out dyads that share no "
            'clique: remove it, or try family="gaussian" or correlation="independent".'
        )
    if np.abs(y - fit.fitted).max() < 1e-7 * y.max():
        raise NotEstimableError(
            "The terms give the overlap exactly, so there is no error to judge."
        )
    equations = fit.X, fit.residual, np.ones(len(y)), fit.bread
    return OverlapModel(
        **inference(pairs, model.names, fit.params, equations, errors),
        fitted=pd.Series(fit.fitted, pairs.index(), name="overlap"),
        dropped=dict(Counter(dropped) + Counter(model.dropped)),
        standardized=standardized,
        family=family,
        correlation=fit.correlation,
    )


def _overlap(
    G: nx.Graph, period: Hashable, standardized: bool, mutual: bool, max_cliques: int
) -> np.ndarray:
    limit = check_count("max_cliques", max_cliques, 1)
    n = len(G)
    require_memory(
        (17 if standardized else 9) * n * n,
        f"The overlap of {n:,} nodes",
        "Take one component or community at a time.",
    )
    edges = edge_arrays(G)
    source, target = edges.source, edges.target
    if edges.directed:
        keys = np.minimum(source, target) * n + np.maximum(source, target)
        keys, ways = np.unique(keys, return_counts=True)
        source, target = np.divmod(keys[ways == 2] if mutual else keys, max(n, 1))
    shared = cliques.overlap(n, source, target, min(limit, 2**62))
    if shared is None:
        where = "The graph" if period is None else f"Period {period!r}"
        raise TooLargeError(
            f"{where} has more than {limit:,} maximal cliques. Raise max_cliques, or keep only "
            f"the stronger ties."
        )
    return shared / shared.diagonal()[:, None] if standardized else shared


def _both_ways(data: nx.Graph | Panel, dyads: pd.DataFrame | None) -> tuple[Any, Any]:
    """Directed views of undirected graphs, and their table with each absent mirror row added."""
    panel = as_panel(data)
    if next(iter(panel.values())).is_directed():
        return data, dyads
    views = {period: G.to_directed(as_view=True) for period, G in panel.items()}
    data = views if is_panel(data) else views[None]
    if dyads is not None:
        nodes = node_set(data)
        source, target = table_positions(nodes, dyads)
        lone = ~np.isin(nodes.keys(target, source), nodes.keys(source, target))
        swap = {"source": "target", "target": "source"}
        if set(DIRECTIONS) <= set(dyads.columns):
            swap |= dict(zip(DIRECTIONS, DIRECTIONS[::-1], strict=True))
        dyads = pd.concat([dyads, dyads[lone].rename(columns=swap)])
    return data, dyads
