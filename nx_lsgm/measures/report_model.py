"""The LSGM that a report fits when nobody has chosen the terms."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import networkx as nx
import pandas as pd

from ..arrays.formula_syntax import quote
from ..arrays.graph import EdgeArrays, Panel, as_panel
from ..arrays.grouping import DYADS_PER_TIE
from ..arrays.traits import NUMBERS
from ..errors import InputError, NotEstimableError, TooLargeError, UndefinedError
from ..wording import LEVEL, counted

if TYPE_CHECKING:
    from ..results.fit import Fit

FEWEST_TIES = 10
MOST_COVARIATES = 3
MOST_MISSING = 0.1
MOST_LISTED_DYADS = 500_000
MOST_TIES, MOST_SPARSE_TIES = 25_000, 100_000
# Past the listed dyads, fit needs the nodes to be of few kinds.
MOST_KINDS = 32
_BY_HAND = "To wait for it, use fit."


def fit_default_model(
    data: nx.Graph | Panel, edges: Mapping[Any, EdgeArrays], tests: pd.DataFrame, **options: Any
) -> tuple["Fit", str, dict[str, str]]:
    """The fit, its formula, and the reason for each term that was left out.

    ``tests`` is the table of homophily, strongest first. ``options`` go to ``fit``.
    """
    panel, dyads = as_panel(data), options.pop("dyads")
    directed = next(iter(edges.values())).directed
    periods, ties, pairs = _latest_periods(edges, dyads)
    listed = pairs <= MOST_LISTED_DYADS
    most = MOST_TIES
    if not listed and pairs >= DYADS_PER_TIE * ties:
        most = MOST_SPARSE_TIES // (2 if directed else 1)  # each term is calibrated on its own
    if ties > most or (not listed and dyads is not None):
        raise TooLargeError(
            f"With {ties:,} ties among {pairs:,} dyads, it is too slow for a report. {_BY_HAND}"
        )
    if ties < FEWEST_TIES:
        raise UndefinedError(f"It needs {FEWEST_TIES} ties, and has {ties}.")
    graphs = [panel[period] for period in periods]
    if directed and all(G.has_edge(v, u) for G in graphs for u, v in G.edges):
        raise UndefinedError("Every tie is returned, so model the network as undirected.")

    from ..model.fitting import fit
    from ..model.terms import reciprocal, shared_node

    terms, left_out = _covariates(graphs, tests, listed)
    if len(periods) < len(panel):
        data = dict(zip(periods, graphs, strict=True))
        dyads = None if dyads is None else dyads[dyads["period"].isin(periods)]
        left_out[f"the first {counted(len(panel) - len(periods), 'period')}"] = (
            f"The whole panel is too slow for a report. {_BY_HAND}"
        )
    if len(periods) > 1:
        terms.insert(0, "lagged()")
    dependence = [shared_node(), *[reciprocal()] * directed]
    while True:
        formula = " + ".join(terms) or "1"
        try:
            found = fit(
                data, formula, dependence=dependence, dyads=dyads, missing="drop", **options
            )
        except (NotEstimableError, InputError) as error:
            if not terms:
                raise
            named = [term for term in terms if term in str(error)]
            culprit = (named or terms)[-1]
            terms.remove(culprit)
            left_out[culprit] = str(error)
        else:
            return found, formula, left_out


def _latest_periods(
    edges: Mapping[Any, EdgeArrays], dyads: pd.DataFrame | None
) -> tuple[list[Any], int, int]:
    """As many of the last periods as the limits allow, and at least one; their ties and dyads."""
    rows = dyads["period"].value_counts() if dyads is not None and "period" in dyads else None
    periods: list[Any] = []
    ties = pairs = 0
    for period, graph in reversed(list(edges.items())):
        size = len(graph.nodes) * (len(graph.nodes) - 1) // (1 if graph.directed else 2)
        if dyads is not None:
            size = len(dyads) if rows is None else int(rows.get(period, 0))
        if periods and (ties + len(graph.source) > MOST_TIES or pairs + size > MOST_LISTED_DYADS):
            break
        periods.insert(0, period)
        ties, pairs = ties + len(graph.source), pairs + size
    return periods, ties, pairs


def _covariates(
    graphs: list[nx.Graph], tests: pd.DataFrame, listed: bool
) -> tuple[list[str], dict[str, str]]:
    """One term for each attribute that showed homophily, on the scale where it is strongest."""
    shown = tests[tests["adjusted"] < LEVEL]
    terms: list[str] = []
    left_out, kinds = {}, 1
    for name, row in shown[~shown.index.duplicated()].iterrows():
        nominal = row["scale"] == "nominal"
        term = f"{'same' if nominal else 'absdiff'}({quote(str(name))})"
        values = pd.Series([value for G in graphs for _, value in G.nodes.data(name)], dtype=object)
        if not isinstance(name, str):
            left_out[term] = "A formula needs attributes that are named by text."
        elif (missing := values.isna().mean()) > MOST_MISSING:
            left_out[term] = f"{missing:.0%} of the nodes lack it, and their ties would be lost."
        elif not nominal and pd.api.types.infer_dtype(values.dropna()) not in NUMBERS:
            left_out[term] = "A difference needs plain numbers."
        elif not nominal and not listed:
            left_out[term] = f"The network is too large for a continuous covariate. {_BY_HAND}"
        elif not listed and kinds * values.nunique(dropna=False) > MOST_KINDS:
            left_out[term] = f"The network is too large for so many groups. {_BY_HAND}"
        elif len(terms) == MOST_COVARIATES:
            left_out[term] = f"A report takes the {MOST_COVARIATES} strongest attributes."
        else:
            terms.append(term)
            kinds *= values.nunique(dropna=False)
    return terms, left_out
