"""Cells become numbers, truth values or text."""

import re
from collections.abc import Collection, Hashable
from numbers import Real
from typing import Any

import numpy as np

from ..errors import InputError
from ..wording import counted
from .options import hint
from .spreadsheet import unguard
from .table import Column, Table, objects

_NOT_AVAILABLE = frozenset(("NA", "N/A", "n/a", "NaN", "nan", "#N/A", "<NA>"))
_NO_NUMBER = _NOT_AVAILABLE | {"", "na", "NULL", "null", "None", ".", "-", "?"}
_TRUTH = {"true": True, "false": False}
_SPACES = " \u00a0\u202f'"
_NUMBER = {
    point: re.compile(
        rf"[-+−]?(?:[1-9]\d{{0,2}}(?:[{group}{_SPACES}]\d{{3}})+|\d+|(?=[{point}]\d))"
        rf"(?:[{point}]\d*)?(?:[eE][-+]?\d+)?|[-+]?[iI]nf(?:inity)?"
    )
    for point, group in (".,", ",.")
}


def is_missing(cell: Any) -> bool:
    """Whether the cell says that there is no number."""
    return isinstance(cell, str) and cell in _NO_NUMBER


def is_number(cell: Any) -> bool:
    if not isinstance(cell, str):
        return isinstance(cell, Real)
    return any(pattern.fullmatch(cell) for pattern in _NUMBER.values())


def is_numeric(column: Column) -> bool:
    """Whether the column holds a number, and nothing but numbers and gaps."""
    sample = column.values[:1000]
    return all(is_number(v) or is_missing(v) for v in sample) and any(map(is_number, sample))


def numbers(table: Table, column: Column, decimal: str | None, remedy: str) -> np.ndarray:
    """The number in each of ``column.values``, as an object array with None for a gap."""
    parsed = _plain_numbers(column, table.sep, decimal)
    if parsed is not None:
        return parsed
    texts = [v for v in column.values if isinstance(v, str) and not is_missing(v)]
    fits = {mark: sum(1 for v in texts if _NUMBER[mark].fullmatch(v)) for mark in ".,"}
    mark = decimal or max(fits, key=fits.__getitem__)
    if decimal is None and fits["."] == fits[","] == len(texts):
        # A point is a decimal point, except in the files of those who write 1.200 for 1200.
        for text in texts:
            if "," in text or ("." in text and table.sep == ";"):
                raise InputError(
                    f"{_place(table, column, text)}: {text!r} may be a fraction or thousands. "
                    f"Give the decimal mark: {hint('decimal', '.')} or {hint('decimal', ',')}."
                )
    group = "," if mark == "." else "."
    spelling = str.maketrans(mark + "−", ".-", group + _SPACES)
    result: list[Any] = []
    for value in column.values:
        if is_missing(value):
            result.append(None)
        elif isinstance(value, Real):
            result.append(value)
        elif isinstance(value, str) and _NUMBER[mark].fullmatch(value):
            text = value.translate(spelling)
            result.append(int(text) if re.fullmatch(r"[-+]?\d{1,300}", text) else float(text))
        else:
            raise InputError(f"{_place(table, column, value)}: {value!r} is not a number. {remedy}")
    if any(isinstance(value, float) for value in result) and not column.typed:
        result = [None if value is None else float(value) for value in result]
    return objects(result)


def _plain_numbers(column: Column, sep: str, decimal: str | None) -> np.ndarray | None:
    """The quick way, for cells that Python itself reads."""
    if column.typed or "_" in "".join(column.values):
        return None
    for kind in (int,) if decimal == "," or sep == ";" else (int, float):
        try:
            parsed = objects(list(map(kind, column.values)))
            return None if np.isnan(parsed.astype(float)).any() else parsed
        except (ValueError, OverflowError):
            continue
    return None


def _place(table: Table, column: Column, value: Any) -> str:
    return table.place(np.argmax(column.where(lambda cell: cell is value)))


def attribute(table: Table, column: Column, name: Hashable, decimal: str | None) -> np.ndarray:
    """Each row's value as the kind that the whole column is, with None for a gap."""
    values = column.values
    if column.typed:
        return objects([None if isinstance(v, str) and not v else v for v in values])[column.codes]
    given = [value for value in values if not is_missing(value)]
    if given and all(value.lower() in _TRUTH for value in given):
        return objects([_TRUTH.get(value.lower()) for value in values])[column.codes]
    is_code = any(re.fullmatch(r"0\d+", value) for value in given if value[0] == "0")
    if given and not is_code and all(map(is_number, given)):
        return numbers(table, column, decimal, "Use one decimal mark throughout.")[column.codes]
    filled = [value for value in values if value]
    if all(v[0] == "'" for v in filled) and not all(v[-1] == "'" for v in filled):
        return objects([value[1:] if value else None for value in values])[column.codes]
    if not is_code and 2 * sum(map(is_number, given[:1000])) >= len(given[:1000]) > 0:
        words = column.where(lambda value: not is_number(value) and not is_missing(value))
        if 2 * words.sum() < len(words):
            row = int(np.argmax(words))
            table.note(
                "text among numbers",
                words.sum(),
                f"{name!r} is read as text, because {table.unit} {table.lines[row]} has "
                f"{column.cell(row)!r} among its numbers.",
            )
    gaps = _gap_words(table, values, given)
    if gaps:
        count = column.where(gaps.__contains__).sum()
        table.note(
            "missing values",
            count,
            f"{min(gaps)!r} in {name!r} is read as missing ({counted(count, 'row')}). "
            f"Put it in quotation marks if it is a value.",
        )
    return objects([unguard(v) if v and v not in gaps else None for v in values])[column.codes]


def _gap_words(table: Table, values: list[str], given: list[str]) -> Collection[str]:
    """The words such as R's NA that mean a gap here. Quoted or among codes like EU, NA is text."""
    words = {word for word in _NOT_AVAILABLE.intersection(values) if f'"{word}"' not in table.text}
    if given and '"' not in table.text and all(re.fullmatch("[A-Z]{2}", v) for v in given):
        words.discard("NA")
    return words


def attributes(
    table: Table, skip: Collection[Any], decimal: str | None
) -> dict[Hashable, np.ndarray]:
    """The columns that have no other role, by name. Empty ones hold nothing to keep."""
    found: dict[Hashable, np.ndarray] = {}
    for index, column in enumerate(table.columns):
        if index in skip or column.blank().all():
            continue
        name = table.title(index)
        if name in found:
            raise InputError(f"{table.name} has two columns named {name!r}. Rename one.")
        found[name] = attribute(table, column, name, decimal)
    return found
