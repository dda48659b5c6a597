"""What a panel's past says about each dyad: its ends' centrality, and the time since its tie."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..errors import InputError
from ..numerics.duration import since_tie
from ..numerics.dyadic_errors import Pairs
from ..numerics.structure import degrees
from .dyads import DyadSet
from .options import check_choice

CENTRALITY, SINCE_TIE = "lagged_centrality", "since_tie"
Centrality = str | Callable[[nx.Graph], Mapping[Any, float]] | None
_DEGREES = {"degree": "total", "in_degree": "in", "out_degree": "out"}


def pairs_of(dyads: DyadSet, *, ordered: bool = False) -> Pairs:
    """Number the distinct pairs of labels, and the nodes that are in any."""
    used = dyads.at_risk()
    ids = np.zeros(len(used), np.int64)
    ids[used], labels = pd.factorize(dyads.node_ids()[0][used])
    n = len(labels)
    first, second = ids.take(dyads.source), ids.take(dyads.target)
    if not ordered:
        first, second = np.minimum(first, second), np.maximum(first, second)
    of_row, keys = pd.factorize(first * n + second, size_hint=min(n * n, len(first)))
    first, second = np.divmod(keys, max(n, 1))
    return Pairs(of_row, first, second, n)


def with_centrality(dyads: DyadSet, centrality: Centrality) -> DyadSet:
    """Add the node attribute ``lagged_centrality``. It is 0 for a node that has just entered."""
    if CENTRALITY in dyads.attribute_names():
        raise InputError(f"The name {CENTRALITY!r} is reserved here. Rename that node attribute.")
    if callable(centrality):
        scores = np.zeros(len(dyads.nodes))
        for t, G in enumerate(dyads.graphs[:-1]):
            found = dict(centrality(G))
            values = pd.to_numeric(pd.Series([found.get(node) for node in G]), errors="coerce")
            scores[dyads.node_start[t] : dyads.node_start[t + 1]] = values
        if len(bad := np.flatnonzero(~np.isfinite(scores))):
            raise InputError(
                f"`centrality` gives no number for node {dyads.describe_node(bad[0])}."
            )
    else:
        check_choice("centrality", centrality, (*_DEGREES, None))
        kind = _DEGREES[centrality or "degree"] if dyads.directed else "total"
        ends = np.divmod(dyads.edge_keys, max(len(dyads.nodes), 1))
        others = np.maximum(np.diff(dyads.node_start) - 1, 1)[dyads.node_period()]
        scores = degrees(len(dyads.nodes), *ends, kind) / others
    return replace(dyads, derived={CENTRALITY: np.append(scores, 0.0)[dyads.earlier()]})


def with_since_tie(dyads: DyadSet) -> DyadSet:
    """Add the column ``since_tie``: the periods without a tie just before this one."""
    if SINCE_TIE in dyads.table.columns:
        raise InputError(f"The name {SINCE_TIE!r} is reserved here. Rename that column of `dyads`.")
    ids, _ = dyads.node_ids()
    arrival = dyads.node_period()[np.unique(ids, return_index=True)[1]][ids]
    pairs = pairs_of(dyads, ordered=dyads.directed)
    some_row = np.empty(len(pairs.first), np.int64)
    some_row[pairs.of_row] = np.arange(len(dyads))
    entry = np.maximum(arrival[dyads.source[some_row]], arrival[dyads.target[some_row]])
    since = since_tie(pairs.of_row, dyads.y != 0, dyads.start, entry)
    return replace(dyads, table=dyads.table.assign(**{SINCE_TIE: since}))
