"""A table that is an adjacency matrix becomes rows of edges."""

import re
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..wording import counted
from .headers import counts_rows, filled, lone_cells, without_titles, without_totals
from .labels import label_keys
from .names import SURE_ENDS, known_ends, plain
from .options import ReadOptions, hint
from .rows import EdgeRows, NodeRows
from .table import Column, Table, objects
from .values import is_missing, is_number, numbers


def matrix_rows(table: Table, options: ReadOptions) -> EdgeRows | None:
    """The matrix's ties, or None if the table is not a matrix."""
    forced = options.format == "matrix"
    # Titles are noted only if this does turn out to be a matrix.
    grid = replace(table, notes=[])
    if not table.names:
        grid = without_titles(grid, lone_cells(table))
    found = _layout(grid, options.header, forced)
    resembles = False
    if found is None and options.header is not False and (mirror := _mirrored_labels(grid)):
        resembles, (row, column) = True, mirror
        grid = without_titles(grid, row)
        order = [column, *(i for i in range(len(grid.columns)) if i != column)]
        names = grid.names and [grid.names[i] for i in order]
        grid = replace(grid, columns=[grid.columns[i] for i in order], names=names)
        found = _layout(without_totals(grid, lambda _: False), options.header, forced)
    if found is not None:
        body, labels, sure = found
        cells = _cells(body, options)
        if forced or sure or _is_matrix(cells, table):
            table.notes.extend(grid.notes)
            return _ties(replace(body, notes=table.notes), cells, labels, options)
    elif forced or resembles or _has_corner(grid):
        raise InputError(
            f"{table.name} is not a square matrix of numbers with the same labels on its rows and "
            f"columns. Mend it or, if it is an edge list, pass {hint('format', 'edges')}."
        )
    return None


def _mirrored_labels(table: Table) -> tuple[int, int] | None:
    """A top row and a column that share most of their names, as a matrix's margins do."""
    if len(table.columns) < 4 or len(table) > 2 * len(table.columns):
        return None
    tops = [table.names] if table.names else [table.row(i) for i in range(min(len(table), 5))]
    for row, top in enumerate(tops):
        names = {str(cell) for cell in top if cell != "" and not is_number(cell)}
        for index, column in enumerate(table.columns):
            shared = len(names.intersection(map(str, column.values)) - {str(top[index])})
            if shared > max(2, len(top) / 2):
                return row, index
    return None


def _has_corner(table: Table) -> bool:
    """Whether an empty corner stands before many unknown names above numbers, beside names."""
    if len(table) < 2:
        return False
    top, last = table.names or table.row(0), table.row(len(table) - 1)
    if len(top) < 4 or top[0] != "" or known_ends(top):
        return False
    return not is_number(last[0]) and all(is_number(c) or is_missing(c) for c in last[1:])


def _layout(table: Table, header: bool | None, forced: bool) -> tuple[Table, Column, bool] | None:
    """The square of cells, its labels, and whether the labels alone prove it a matrix."""
    width, typed = len(table.columns), table.names is not None
    if abs(len(table) - width) > 1 or table.extra:
        return None
    top = table.names or table.row(0)
    ends = known_ends(top)
    if ends and not forced and tuple(plain(top[i]) for i in ends) in SURE_ENDS:
        return None
    below = table if typed else table.take(slice(1, None))
    size = len(below)

    def labels(cells: list) -> Column:
        return Column.of_values(cells) if typed else Column.of_text(objects(cells))

    def square(rows: Table, columns: list[Column], ids: Column, sure: bool) -> tuple | None:
        keys = label_keys(ids)
        if len(set(keys) - {""}) != len(columns) or len(rows) != len(columns):
            return None
        cells = (value for column in columns for value in column.values[:50])
        if not (sure or forced or all(is_number(v) or is_missing(v) for v in cells)):
            return None
        return replace(rows, columns=columns), ids, sure

    if header is not False and size == width - 1 and size:
        names = top[1:] if filled(top) == width or typed else top[:-1]
        ids = below.columns[0]
        across = labels(names)
        keys, down = ([label_keys(c)[k] for k in c.codes] for c in (across, ids))
        if set(keys) != set(down) and set(map(str.lower, keys)) == set(map(str.lower, down)):
            keys, down = list(map(str.lower, keys)), list(map(str.lower, down))
        has_corner = not is_number(top[0]) or filled(top) < width
        if has_corner and set(keys) == set(down) and len(set(keys)) == size:
            order = [below.columns[1 + keys.index(key)] for key in down]
            numeric = all(is_number(v) or is_missing(v) for v in below.row(0)[1:])
            # pandas numbers the rows and columns of a short edge list in the same way.
            is_default = down == list(map(str, range(size)))
            return square(below, order, ids, size > 3 or (numeric and not is_default))
        # R's names for an unnamed matrix, and its repairs of names that it cannot use
        if keys == [f"V{i + 1}" for i in range(size)] or keys == list(map(_r_name, down)):
            return square(below, below.columns[1:], ids, False)
        if counts_rows(ids) and top[0] == "" and not ends:
            return square(below, below.columns[1:], across, False)
    if typed:
        return None
    if header is not False and size == width and (forced or width > 2 or not is_number(top[0])):
        if top == [f"V{i + 1}" for i in range(size)]:
            top = [name[1:] for name in top]
        elif ends and not forced and size < 5:
            return None
        return square(below, below.columns, labels(top), False)
    if not header and len(table) == width:
        return square(table, table.columns, labels(list(map(str, range(width)))), False)
    if not header and len(table) == width - 1 and not is_number(top[0]):
        return square(table, table.columns[1:], table.columns[0], False)
    return None


def _r_name(label: str) -> str:
    return re.sub(r"^(?=[\d_])", "X", re.sub(r"[^\w.]", ".", label))


def _cells(body: Table, options: ReadOptions) -> np.ndarray:
    """The matrix as numbers, with NaN for a gap."""
    # One column of all the cells, so that one decimal mark holds throughout.
    offsets = np.cumsum([0] + [len(column.values) for column in body.columns])
    joined = Column(
        np.concatenate([c.codes + at for c, at in zip(body.columns, offsets, strict=False)]),
        [value for column in body.columns for value in column.values],
        body.columns[0].typed,
    )
    if not joined.typed:
        truth = {"true": "1", "false": "0"}
        joined = replace(joined, values=[truth.get(v.lower(), v) or "0" for v in joined.values])
    places = replace(body, lines=np.tile(body.lines, len(body)))
    values = numbers(places, joined, options.decimal, "A matrix holds only numbers.").astype(float)
    return values[joined.codes].reshape(len(body), len(body)).T


def _is_matrix(cells: np.ndarray, table: Table) -> bool:
    """Whether a square of numbers without telling labels is a matrix, not a short edge list."""
    size, cells = len(cells), np.nan_to_num(cells)
    hollow, symmetric = not cells.diagonal().any(), (cells == cells.T).all()
    binary = np.isin(cells, (0, 1)).all()
    if size < 3:
        return bool(size == 2 and hollow and (symmetric or binary))
    if size > 5 or binary or (symmetric and (hollow or size > 3)) or (hollow and size > 3):
        return True
    if hollow or size > 3:
        raise InputError(
            f"{table.name} has {size} rows of {size} numbers, which may be a matrix or an edge "
            f"list. Pass {hint('format', 'matrix')} or {hint('format', 'edges')}."
        )
    return False


def _ties(body: Table, cells: np.ndarray, ids: Column, options: ReadOptions) -> EdgeRows:
    gaps = np.isnan(cells)
    cells = np.where(gaps, 0, cells)
    np.fill_diagonal(gaps, False)
    if np.isinf(cells).any():
        row = np.argmax(np.isinf(cells).any(axis=1))
        raise InputError(f"{body.place(row)}: a cell is infinite. Write 0 where there is no tie.")
    if not options.directed:
        if (cells == cells.T).all():
            cells = np.triu(cells)
        elif not np.triu(cells, 1).any() or not np.tril(cells, -1).any():
            gaps &= gaps.T
            if options.directed is None:
                body.note(
                    "triangle",
                    1,
                    f"only one half of the matrix has ties, so it is read as undirected. "
                    f"Otherwise pass {hint('directed', True)}.",
                )
        elif options.directed is None:
            i, j = np.argwhere(cells != cells.T)[0]
            raise InputError(
                f"{body.place(i)}: the matrix is not symmetric ({ids.cell(i)!r} and "
                f"{ids.cell(j)!r}). Pass {hint('directed', True)}, or {hint('directed', False)} "
                f"to add the two directions."
            )
    if count := gaps.sum():
        body.note("missing cells", count, f"read {counted(count, 'missing cell')} as no tie.")
    source, target = np.nonzero(cells)
    weight = cells[source, target]
    if (weight % 1 == 0).all() and (np.abs(weight) < 2**53).all():
        weight = weight.astype(np.int64)
    weighted = options.weight is not False and (weight != 1).any()
    return EdgeRows(
        replace(body, columns=[], lines=body.lines[source]),
        ids.take(source),
        ids.take(target),
        attributes={"weight": weight.astype(object)} if weighted else {},
        nodes=NodeRows(body, ids),
    )
