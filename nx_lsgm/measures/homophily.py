"""Do ties join like nodes?"""

from collections.abc import Hashable, Iterable
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.graph import Panel, as_panel, is_panel
from ..arrays.options import Seed, check_choice, check_count, generator
from ..arrays.traits import TraitGraph, as_groups, as_numbers, evident_scale, trait_graph
from ..errors import InputError, UndefinedError
from ..numerics import monte_carlo
from ..numerics.assortativity import Assortativity, Continuous, Nominal
from ..numerics.mixing import jackknife_error
from ..results.homophily import EdgeGroups, Homophily
from ..results.tables import stack, with_reasons
from .periods import each_period

__all__ = ["homophily"]

ESTIMATES = ("coefficient", "se", "statistic", "pvalue")
COUNTS = ["nodes", "edges", "dropped"]
NODES_PER_BATCH = 2**21


def homophily(
    G: nx.Graph | Panel,
    attr: Hashable,
    *,
    scale: str | None = None,
    weight: str | None = None,
    permutations: int = 999,
    missing: str = "raise",
    seed: Seed = None,
    alternative: str = "two-sided",
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Homophily | pd.DataFrame:
    """The homophily (assortativity) coefficient of a node attribute.

    For a nominal attribute it is (trace e − S)/(1 − S), where e is the mixing table of shares,
    with margins a and b, and S = Σ a_i b_i. For a continuous one it is Pearson's correlation
    between the two ends of ties, and for an ordinal one the same correlation of the nodes' ranks.

    Parameters
    ----------
    G : Graph, DiGraph, or mapping from period to graph
        Self-loops are left out.
    attr : hashable
        The name of the node attribute.
    scale : {"nominal", "ordinal", "continuous"}, optional
        By default text is nominal and fractions are continuous. Whole numbers with more than two
        values, and dates, could be either, and need it.
    weight : str, optional
        The edge attribute that holds a tie's strength, zero or more. By default each counts 1.
    permutations : int
        How many times the attribute is shuffled over the nodes that have ties. 0 skips the test.
    missing : {"raise", "drop"}
        "drop" leaves out nodes without a value, and their ties.
    alternative : {"two-sided", "greater", "less"}
        "greater" tests for homophily alone. The two-sided p-value is twice the smaller tail.
    seed, n_jobs, progress : optional
        A seed gives the same result for any number of threads.

    Returns
    -------
    Homophily
        With ``coefficient``, ``se``, ``statistic``, ``pvalue`` and ``mixing``. For a panel, a
        DataFrame with one row a period.

    Raises
    ------
    UndefinedError
        If there are no ties, or the attribute is constant over the nodes that have them. A panel
        holds NaN instead, with the reason in ``.attrs["undefined"]``.

    Examples
    --------
    >>> result = homophily(nx.karate_club_graph(), "club", seed=1)
    >>> round(result.coefficient, 4), result.pvalue
    (0.7175, 0.002)
    >>> result.counts
    club     Mr. Hi  Officer
    club
    Mr. Hi       35       11
    Officer      11       32

    References
    ----------
    Z. Maoz, "Preferential attachment, homophily, and the structure of international networks",
    2012, equations 2 to 4, which follow Newman (2003).
    """
    check_choice("scale", scale, (None, "nominal", "ordinal", "continuous"))
    check_choice("alternative", alternative, monte_carlo.ALTERNATIVES)
    permutations = check_count("permutations", permutations)
    rng = generator(seed)
    panel = as_panel(G)
    graphs = each_period(panel, lambda G: trait_graph(G, attr, weight, missing, panel.values()))
    chosen = scale or _scale(graphs.values(), attr)

    def measure(graph: TraitGraph) -> Homophily:
        model, groups = _assortativity(graph, attr, chosen)
        coefficient, sigma = model.coefficient(), model.null_sigma()
        if np.isnan(coefficient):
            raise UndefinedError(f"Homophily is undefined: {attr!r} hardly varies over the ties.")
        simulated = np.empty(0)
        if permutations:
            batch = max(1, NODES_PER_BATCH // len(model.values))
            simulated = monte_carlo.draw_in_batches(
                model.shuffled, permutations, batch, rng, n_jobs=n_jobs, progress=progress
            )
        estimates: dict[str, Any] = {
            "coefficient": coefficient,
            "se": jackknife_error(model.leave_one_out()),
            "statistic": coefficient / sigma if sigma > 1e-7 else np.nan,
            "pvalue": monte_carlo.pvalue(coefficient, simulated, alternative),
        }
        reasons = {
            "se": "Without one of the edges the coefficient is undefined.",
            "statistic": "All ties start in one group, or all end in one, or no group does both.",
            "pvalue": "There are no permutations on which the coefficient is defined.",
        }
        return Homophily(
            attr,
            chosen,
            **estimates,
            **_counts(graph),
            directed=graph.edges.directed,
            simulated=simulated[~np.isnan(simulated)],
            undefined={key: text for key, text in reasons.items() if np.isnan(estimates[key])},
            _groups=groups,
        )

    def row(graph: TraitGraph) -> pd.Series:
        try:
            result = measure(graph)
            estimates, reasons = {key: getattr(result, key) for key in ESTIMATES}, result.undefined
        except UndefinedError as error:
            estimates = dict.fromkeys(ESTIMATES, np.nan)
            reasons = dict.fromkeys(ESTIMATES, str(error))
        return with_reasons(pd.Series(estimates | _counts(graph), dtype=float), reasons)

    if not is_panel(G):
        return measure(graphs[None])
    table = stack(each_period(graphs, row))
    table[COUNTS] = table[COUNTS].astype(int)
    return table


def _counts(graph: TraitGraph) -> dict[str, Any]:
    return {"nodes": len(graph.values), "edges": len(graph.edges.source), "dropped": graph.dropped}


def _scale(graphs: Iterable[TraitGraph], attr: Hashable) -> str:
    """One scale for all periods, so that their coefficients can be compared."""
    values = [graph.values for graph in graphs if len(graph.values)]
    scale = evident_scale(pd.concat(values)) if values else "nominal"
    if scale is None:
        raise InputError(
            f"{attr!r} holds whole numbers or dates, which could be labels or amounts. "
            f'Pass scale="nominal", scale="ordinal" or scale="continuous".'
        )
    return scale


def _assortativity(
    graph: TraitGraph, attr: Hashable, scale: str
) -> tuple[Assortativity, EdgeGroups]:
    edges = graph.edges
    if not len(edges.source):
        raise UndefinedError(f"Homophily is undefined: no tie joins two nodes that have {attr!r}.")
    tied = np.zeros(len(graph.values), bool)
    tied[edges.source] = tied[edges.target] = True
    position = tied.cumsum() - 1
    source, target = position[edges.source], position[edges.target]
    if scale == "nominal":
        codes, labels = as_groups(graph.values, attr)
        values = codes = codes[tied]
    else:
        values = as_numbers(graph, attr)[tied]
        codes, labels = _bins(values)
        if scale == "ordinal":
            values = pd.Series(values).rank().to_numpy()

    constant = {"nodes with ties": values}
    if edges.directed and scale != "nominal":
        constant |= {"sources of ties": values[source], "targets of ties": values[target]}
    for nodes, seen in constant.items():
        # Values that differ in their last bits, as 0.1 + 0.2 and 0.3 do, are one value.
        if np.ptp(seen) <= 1e-15 * np.abs(seen).max():
            raise UndefinedError(f"Homophily is undefined: {attr!r} is constant over the {nodes}.")
    kind = Nominal if scale == "nominal" else Continuous
    return (
        kind(values, source, target, graph.weight, edges.directed),
        EdgeGroups(labels, codes[source], codes[target], edges.weight),
    )


def _bins(values: np.ndarray) -> tuple[np.ndarray, list[Any]]:
    """Classes for the mixing table of numbers: the values if they are few, or else quintiles."""
    distinct = np.unique(values)
    if len(distinct) <= 10:
        return np.searchsorted(distinct, values), distinct.tolist()
    tops = np.unique(np.quantile(values, [0.2, 0.4, 0.6, 0.8, 1], method="lower"))
    bottoms = distinct[np.r_[0, np.searchsorted(distinct, tops[:-1], "right")]]
    labels = [
        pd.Interval(*ends, "both") for ends in zip(bottoms.tolist(), tops.tolist(), strict=True)
    ]
    return np.searchsorted(tops, values), labels
