"""Titles, the header, row numbers and totals are told apart from a table's data."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..wording import counted
from .names import SURE_ENDS, known_ends, plain
from .options import hint
from .spreadsheet import unguard
from .table import HEAD_ROWS, Column, Table
from .values import is_missing, is_number

Row = list[Any]
_TITLE_ROWS = 30


def filled(row: Row) -> int:
    """The length of the row without its empty end."""
    return max((i + 1 for i, cell in enumerate(row) if cell != ""), default=0)


def without_titles(table: Table, count: int) -> Table:
    if not count:
        return table
    first = next(cell for cell in table.row(0) if cell)
    table.note(
        "titles", count, f"skipped {counted(count, table.unit)} above the table: {first[:60]!r}."
    )
    return table.take(slice(count, None)).without_gaps()


def lone_cells(table: Table) -> int:
    """How many rows at the top hold one cell each, as titles do, above a wider row."""
    for index in range(min(len(table), _TITLE_ROWS)):
        if sum(cell != "" for cell in table.row(index)) > 1:
            return index
    return 0


def with_header(
    table: Table,
    header: bool | None,
    is_known: Callable[[Row], bool],
    nodes: Collection[str] | None = None,
) -> Table:
    """The data rows, with ``names`` set if a row names the columns.

    ``nodes`` is given for a node table: a row that starts with one of them is data.
    """
    if table.names is not None:
        return table
    rows = [table.row(index) for index in range(min(len(table), HEAD_ROWS))]
    at = None if header is False or table.extra else _header_row(table, rows, is_known, nodes)
    if at is None and header:
        at = lone_cells(table)
    if at is None:
        widths = Counter(filled(row) for row in rows if filled(row) > 1)
        usual = max(widths, key=widths.__getitem__, default=1)
        if table.sep == " " and nodes is None and len(widths) > 1 and max(widths) > 3:
            odd = next(i for i, row in enumerate(rows) if filled(row) not in (1, usual))
            raise InputError(
                f"{table.place(odd)}: there are {filled(rows[odd])} fields, and most rows have "
                f"{usual}. Quote names that hold spaces or, if each row lists a node's "
                f"neighbours, pass {hint('format', 'adjlist')}."
            )
        if table.sep and nodes is None:
            third_is_weight = all(is_number(row[2]) for row in rows if filled(row) == 3)
            _check_width(table, max(usual, 2 + third_is_weight), f"most rows have {usual}")
        elif table.sep == " ":
            _check_width(table, usual, f"most rows have {usual}")
        return table
    table = without_titles(table, at)
    names = table.row(0)
    repeats = np.logical_and.reduce(
        [column.where(name.__eq__) for column, name in zip(table.columns, names, strict=True)]
    )
    if (count := repeats.sum() - 1) > 0:
        table.note("repeated headers", count, f"skipped {counted(count, 'repeat')} of the header.")
    table = table.take(~repeats)
    if filled(names) == len(names) - 1 and _has_row_names(table, nodes or ()):
        names = ["", *names[:-1]]
    _check_width(table, filled(names), f"the header has {filled(names)}")
    return replace(table, names=list(map(unguard, names)))


def _header_row(
    table: Table, rows: list[Row], is_known: Callable[[Row], bool], nodes: Collection[str] | None
) -> int | None:
    def recurs(index: int, cells: Row) -> bool:
        below = {cell for row in rows[index + 1 :] if row != rows[index] for cell in row}
        return any(cell and (cell in below or cell in (nodes or ())) for cell in cells)

    known = [index for index, row in enumerate(rows[:_TITLE_ROWS]) if is_known(row)]
    # A line of export details, such as "Name,Survey", may stand above a fuller header.
    for index in sorted(known, key=lambda i: -sum(cell != "" for cell in rows[i])):
        row = rows[index]
        ends = [row[i] for i in known_ends(row) or ()]
        if index == 0 and tuple(map(plain, ends)) in SURE_ENDS:
            return 0
        above_is_data = any(recurs(i, rows[i][:1]) for i in range(index) if filled(rows[i]) > 1)
        if not recurs(index, ends or row[:1]) and not above_is_data:
            return index
    top = lone_cells(table)
    row, below = rows[top], rows[top + 1 :]
    cells = row[: filled(row)]
    if cells[0] == "" and len(cells) > 2 - (nodes is not None) and below and below[0][0] != "":
        return top  # the corner that R and pandas leave above row names
    if cells == list(map(str, range(len(cells)))) and len(cells) > 1 and below:
        # pandas' default names, which could as well be an edge between numbered nodes
        return None if any(is_number(r[0]) or is_number(r[1]) for r in below) else top
    if recurs(top, cells[:2] if nodes is None else cells[:1]) or not below:
        return None
    for index, cell in enumerate(cells):
        under = [r[index] for r in below if not is_missing(r[index])]
        numeric = 2 * sum(map(is_number, under)) > len(under)
        if numeric and not is_number(cell) and not is_missing(cell) and not is_number(cells[0]):
            return top
    if nodes and len(cells) > 1 and not recurs(top, cells) and not any(map(is_number, cells)):
        table.note(
            "header",
            1,
            f"took {', '.join(cells)} for column names. If that is a node, pass "
            f"{hint('node_header', False)}.",
        )
        return top
    return None


def _has_row_names(table: Table, nodes: Collection[str]) -> bool:
    """Whether the rows start with names that the header leaves out, as R's write.table has it."""
    first = table.columns[0]
    if not len(table) or len(first.values) < len(table) or table.columns[-1].blank().any():
        return False
    if re.search(rf'(?m)^"{re.escape(first.cell(0))}"', table.text):
        return table.sep == " " or first.cell(0) in nodes or counts_rows(first)
    return len(table) > 3 and counts_rows(first)


def counts_rows(column: Column) -> bool:
    """Whether the column runs 0, 1, 2... or 1, 2, 3..."""
    if len(column.values) != len(column.codes) or not column.values:
        return False
    start = int(str(column.cell(0)) == "1")
    return all(str(column.values[code]) == str(n) for n, code in enumerate(column.codes, start))


def row_numbers(table: Table) -> list[int]:
    """The columns that only number the rows, under the names that R and pandas give them."""
    return [
        index
        for index, name in enumerate(table.names or [])
        if (name == "" and all(str(v).isdigit() for v in table.columns[index].values[:1000]))
        or (
            re.fullmatch(r"Unnamed: \d|X|\.\.\.1|index|#|row", str(name))
            and counts_rows(table.columns[index])
        )
    ]


def _check_width(table: Table, width: int, expected: str) -> None:
    beyond = [~column.blank() for column in table.columns[width:]]
    if beyond and (long := np.logical_or.reduce(beyond)).any():
        row = int(np.argmax(long))
        raise InputError(
            f"{table.place(row)}: there are {filled(table.row(row))} fields, and {expected}. "
            f"Name every column and quote fields that hold the separator, or give the right "
            f"one, as with {hint('sep', ';')}."
        )


def without_totals(table: Table, is_data: Callable[[Row], bool]) -> Table:
    """The table without a last row of totals."""
    if len(table) > 1:
        last = table.row(len(table) - 1)
        first = next((cell for cell in last if isinstance(cell, str) and cell), "")
        if plain(first) in ("total", "totals", "sum", "grandtotal") and not is_data(last):
            table.note("totals", 1, f"skipped the totals in {table.unit} {table.lines[-1]}.")
            return table.take(slice(-1))
    return table
