"""A sheet of an xlsx workbook becomes a table of cells."""

import datetime
import io
import warnings
import zipfile
from itertools import islice, zip_longest
from typing import Any

import numpy as np

from ..arrays.attributes import suggestion
from ..arrays.options import require_memory
from ..errors import InputError, LSGMError
from ..wording import counted
from .names import NODE_IDS, known_ends, named, plain
from .notes import Note
from .opening import Content, check_size
from .options import ReadOptions, hint
from .table import Column, Table, objects

_SHEET_NAMES = {
    "sheet": ("edges", "edgelist", "links", "ties", "dyads"),
    "node_sheet": ("nodes", "nodelist", "vertices", "attributes"),
}


def is_workbook(content: Content) -> bool:
    return content.data.startswith(b"PK\x03\x04")


def read_sheet(content: Content, options: ReadOptions, option: str, notes: list[Note]) -> Table:
    """The named sheet, or the one that holds what ``option`` (sheet or node_sheet) is for."""
    import openpyxl

    sheet = getattr(options, option)

    try:
        with zipfile.ZipFile(io.BytesIO(content.data)) as archive:
            # zipfile never unpacks more than a member's stated size.
            check_size(content.name, sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions
            book = openpyxl.load_workbook(io.BytesIO(content.data), read_only=True, data_only=True)
            sheets = {page.title: page for page in book.worksheets}
            for page in sheets.values():
                page.reset_dimensions()  # the stated ones are often wrong
            if sheet is None:
                taken = {options.sheet, options.node_sheet} if len(sheets) > 1 else set()
                free = {title: page for title, page in sheets.items() if title not in taken}
                sheet = _choose(free, content.name, option, notes)
            elif sheet not in sheets:
                raise InputError(
                    f"{content.name} has no sheet for {hint(option, str(sheet))}. "
                    f"{suggestion(sheet, sheets)}"
                )
            rows, lines, width = [], [], 0
            for line, cells in enumerate(sheets[sheet].values, 1):
                check_size(content.name, 0, line)
                if row := _texts(cells):
                    rows.append(row)
                    lines.append(line)
                    width = max(width, len(row))
                    if len(rows) % 1000 == 0:
                        require_memory(24 * width * len(rows), content.name, "Remove stray cells.")
    except LSGMError:
        raise
    except Exception as error:  # openpyxl has no error class for a damaged file
        raise InputError(
            f"{content.name} is not a readable xlsx workbook ({error}). "
            f"If it is a zip archive, unpack it first."
        ) from None
    columns = [Column.of_text(objects(cells)) for cells in zip_longest(*rows, fillvalue="")]
    while columns and columns[0].blank().all():
        del columns[0]
    return Table(content.name, columns, np.array(lines), notes, unit="row").without_gaps()


def _texts(cells: Any) -> list[str]:
    row = list(map(_text, cells))
    while row and not row[-1]:
        row.pop()
    return row


def _text(cell: Any) -> str:
    if isinstance(cell, datetime.datetime):
        return cell.isoformat().removesuffix("T00:00:00")
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return "" if cell is None else str(cell)


def _choose(sheets: dict[str, Any], name: str, option: str, notes: list[Note]) -> str:
    heads = {title: list(map(_texts, islice(page.values, 50))) for title, page in sheets.items()}
    filled = [title for title, head in heads.items() if any(head)] or list(sheets)[:1]
    edges = [title for title in filled if any(map(known_ends, heads[title]))]
    others = [title for title in filled if title not in edges]
    nodes = [title for title in others if any(named(row, NODE_IDS) for row in heads[title])]
    for fitting in (
        filled,
        [title for title in filled if plain(title) in _SHEET_NAMES[option]],
        edges if option == "sheet" else nodes,
        [title for title in filled if any(len(row) > 1 for row in heads[title])],
    ):
        if len(fitting) == 1:
            unread = [title for title in filled if title != fitting[0]]
            if unread:
                message = (
                    f"{name}: read the sheet {fitting[0]!r}, and not "
                    f"{', '.join(map(repr, unread))}. {hint(option)} chooses another."
                )
                notes.append(Note("sheets", len(unread), message))
            return fitting[0]
    raise InputError(
        f"{name} has {counted(len(filled), 'sheet')}: {', '.join(map(repr, filled))}. "
        f"Choose one, as with {hint(option, filled[0])}."
    )
