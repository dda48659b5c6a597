"""Rows of edges and nodes become one graph for each period."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.filling import add_distinct_edges, stable_order
from ..arrays.options import require_memory
from ..errors import InputError
from ..wording import counted
from .doubts import note_doubts, note_unlisted
from .labels import resolve_labels
from .merging import Pairs, first_rows, first_values, merge
from .options import ReadOptions, hint
from .periods import resolve_periods
from .rows import Attributes, EdgeRows, NodeRows

_BYTES_PER_ITEM = 300  # of an edge or a node in a networkx graph, about


def build(
    edges: EdgeRows, node_table: NodeRows | None, options: ReadOptions
) -> tuple[dict[Any, nx.Graph], pd.DataFrame | None]:
    """The graphs by period (``None`` for a single network), and a dyad table's dyads."""
    table = edges.table
    rosters = [rows for rows in (edges.nodes, node_table) if rows is not None]
    labels, (source, target, *ids) = resolve_labels(
        [edges.source, edges.target, *(rows.ids for rows in rosters)], table
    )
    periods, period, roster_periods = _periods(edges, rosters, options)
    directed = bool(edges.directed if options.directed is None else options.directed)
    pairs = Pairs(source, target, period, edges.attributes, table.lines, edges.tie)
    pairs = merge(pairs, table, directed, options.weight is not False)
    note_doubts(edges, pairs, labels, periods, options)
    if edges.weight_alias is not None:
        pairs.attributes[edges.weight_alias] = pairs.attributes["weight"]
    listed = [
        _distinct_nodes(rows, at, when, labels)
        for rows, at, when in zip(rosters, ids, roster_periods, strict=True)
    ]
    if node_table is not None:
        note_unlisted(node_table, pairs, *listed[-1][:2], labels, options)
    nodes = sum(len(at) * (len(periods) if when is None else 1) for at, when, _ in listed)
    size = _BYTES_PER_ITEM * (len(pairs.source) + len(labels) + nodes + 4 * len(periods))
    require_memory(size, f"The network in {table.name}", "Read a part of it, or fewer periods.")

    graphs = {name: nx.DiGraph() if directed else nx.Graph() for name in periods}
    for at, when, data in listed:
        shares: Iterable[Any] = repeat(slice(None)) if when is None else _split(when, len(periods))
        for G, rows in zip(graphs.values(), shares, strict=False):
            G.add_nodes_from(zip(labels[at[rows]].tolist(), _records(data, rows), strict=False))
    for G, rows in zip(graphs.values(), _split(pairs.period, len(periods)), strict=True):
        G.graph.update(edges.graph)
        ends = np.column_stack([pairs.source[rows], pairs.target[rows]])
        G.add_nodes_from(labels[pd.unique(ends.ravel())].tolist())
        if pairs.tie is not None:
            rows = rows[pairs.tie[rows]]
        source, target = pairs.source[rows], pairs.target[rows]
        # Dicts made in the order of G.edges lie together in memory, and are quicker to visit.
        order = stable_order(np.minimum(source, target) if not directed else source)
        records = np.empty(len(rows), object)
        records[order] = np.fromiter(_records(pairs.attributes, rows[order]), object, len(rows))
        add_distinct_edges(G, labels, source, target, records)
    return graphs, None if pairs.tie is None else _dyads(pairs, labels, periods, options.panel)


def _periods(
    edges: EdgeRows, rosters: list[NodeRows], options: ReadOptions
) -> tuple[list[Any], np.ndarray, list[np.ndarray | None]]:
    """The periods, and each row's. A node table's periods count only inside the edges' span."""
    if edges.period is None:
        return [None], np.zeros(len(edges.table), int), [None] * len(rosters)
    dated = [(rows.table, rows.period) for rows in rosters if rows.period is not None]
    periods, (period, *others) = resolve_periods([(edges.table, edges.period), *dated], options)
    found = iter(others)
    whens = [None if rows.period is None else next(found) for rows in rosters]
    own = [when for rows, when in zip(rosters, whens, strict=True) if rows is edges.nodes]
    span = np.concatenate([period, *(when for when in own if when is not None)])
    if not len(span):
        raise InputError(f"{edges.table.name} has no rows, so there are no periods.")
    start, stop = span.min(), span.max() + 1
    if count := len(periods) - (stop - start):
        outside = periods[:start] + periods[stop:]
        rosters[-1].table.note(
            "periods without edges",
            count,
            f"left out {counted(count, 'period')} before or after all those of the edges, first "
            f"{outside[0]}.",
        )
    return periods[start:stop], period - start, [w if w is None else w - start for w in whens]


def _split(period: np.ndarray, count: int) -> list[np.ndarray]:
    """The rows of each period. Rows of periods outside 0..count-1 are in none."""
    order = np.argsort(period, kind="stable")
    return np.split(order, np.searchsorted(period[order], np.arange(count + 1)))[1:-1]


def _records(data: Attributes, rows: Any) -> Iterator[dict[Any, Any]]:
    """Each row's attributes. A gap is an absent attribute."""
    if not data:
        return map(dict, repeat(()))
    columns = [values[rows].tolist() for values in data.values()]
    if len(data) == 1:
        [name] = data
        return ({} if value is None else {name: value} for value in columns[0])
    return (
        {name: value for name, value in zip(data, row, strict=True) if value is not None}
        for row in zip(*columns, strict=True)
    )


def _distinct_nodes(
    rows: NodeRows, ids: np.ndarray, when: np.ndarray | None, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None, Attributes]:
    group = pd.factorize(ids if when is None else when * len(labels) + ids)[0]
    first = first_rows(group)
    count = len(ids) - len(first)
    if not count or not rows.attributes:
        return ids, when, rows.attributes
    table, data = rows.table, {}
    for name, values in rows.attributes.items():
        data[name], clash = first_values(values, group, len(first))
        if clash.any():
            row = np.argmax(clash)
            raise InputError(
                f"{table.name}, {table.unit}s {table.lines[first[group[row]]]} and "
                f"{table.lines[row]}: the node {labels[ids[row]]!r} has two values of {name!r}. "
                f"Keep one or, if they are of different periods, read a panel and name their "
                f"column with {hint('node_period')}."
            )
    table.note("repeated nodes", count, f"merged {counted(count, 'repeated row')} of nodes.")
    return ids[first], None if when is None else when[first], data


def _dyads(pairs: Pairs, labels: np.ndarray, periods: list[Any], panel: bool) -> pd.DataFrame:
    columns: dict[Any, Any] = {"source": labels[pairs.source], "target": labels[pairs.target]}
    if panel:
        columns["period"] = pd.Series(periods).array[pairs.period]
    for name, values in pairs.attributes.items():
        if name in columns:
            raise InputError(f"The dyads need the name {name!r}. Rename the column that has it.")
        numeric = pd.api.types.infer_dtype(values) in ("integer", "floating", "mixed-integer-float")
        columns[name] = pd.to_numeric(values) if numeric else values
    return pd.DataFrame(columns).infer_objects()
