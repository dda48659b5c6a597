"""A node table becomes rows of nodes."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from ..errors import InputError
from . import names as known
from .headers import row_numbers, with_header, without_totals
from .labels import label_keys, without_points
from .options import ReadOptions, hint
from .rows import NodeRows
from .table import Column, Table
from .values import attributes


def node_rows(table: Table, options: ReadOptions, linked: set[str], period: Hashable) -> NodeRows:
    """``linked`` are the label keys of the edges, and ``period`` is their period column's name."""
    asked = [known.plain(name) for name in (options.node_id,) if isinstance(name, str)]

    def is_known(row: list[Any]) -> bool:
        return bool(known.named(row, [*asked, *known.NODE_IDS])) and row[0] not in linked

    table = with_header(table, options.node_header, is_known, linked)
    when = _period_column(table, options, period) if options.panel else None
    ids = _id_column(table, options, linked, when)
    table = without_totals(table, lambda row: str(row[ids]) in linked)
    skip = [ids, when, *row_numbers(table)]
    blank = table.columns[ids].blank()
    if blank.any():
        raise InputError(
            f"{table.place(np.argmax(blank))}: the node has no {table.title(ids)!r}. Fill it in, "
            f"or name another column with {hint('node_id')}."
        )
    return NodeRows(
        table,
        table.columns[ids],
        None if when is None else table.columns[when],
        attributes(table, skip, options.decimal),
    )


def _period_column(table: Table, options: ReadOptions, period: Hashable) -> int | None:
    if options.node_period is False:
        return None
    if options.node_period is not None:
        return table.find(options.node_period, "node_period")
    found = known.named(table.names or [], [known.plain(period), "period"])
    return found[0] if found else None


def _id_column(table: Table, options: ReadOptions, linked: set[str], period: int | None) -> int:
    """The column that holds the edges' labels: one with a known name if there is such."""
    if options.node_id is not None:
        return table.find(options.node_id, "node_id")

    def matches(column: Column) -> int:
        keys = label_keys(column)
        return max(len(linked.intersection(some)) for some in (keys, without_points(keys)))

    found = {i: matches(column) for i, column in enumerate(table.columns) if i != period}
    by_name = known.named(table.names or [], known.NODE_IDS)
    if not linked or not len(table):
        return by_name[0] if by_name else min(found)
    if by_name and found.get(best := max(by_name, key=lambda i: found.get(i, 0))):
        return best
    if not table.names and found.get(0):
        return 0
    numbering = row_numbers(table)
    if by_name:  # row numbers match numbered nodes by chance, so they cannot overrule a name
        found = {i: count for i, count in found.items() if i not in numbering}

    def rank(i: int) -> tuple[int, bool, int]:
        return found[i], i not in numbering, len(table.columns[i].values)

    leaders = [i for i in found if found[i] and rank(i) == max(map(rank, found))]
    if len(leaders) == 1 and (not by_name or 2 * found[leaders[0]] > len(linked)):
        return leaders[0]
    if len(leaders) > 1:
        raise InputError(
            f"{table.name}: {' and '.join(repr(table.title(i)) for i in leaders)} could each hold "
            f"the nodes. Choose one, as with {hint('node_id', str(table.title(leaders[0])))}."
        )
    raise InputError(
        f"{table.name}: no column holds the nodes of the edges, such as {min(linked)!r}. Spell "
        f"the labels alike in both, or name the column with {hint('node_id')}."
    )
