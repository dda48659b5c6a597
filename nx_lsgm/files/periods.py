"""Cells become periods: numbers, dates or names, in time order."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from .options import ReadOptions, hint
from .spreadsheet import unguard
from .table import Column, Table, objects
from .values import is_missing, is_number, numbers

_DAYS = [f"%{a}{s}%{b}{s}%{y}" for y in "Yy" for s in "/.-" for a, b in ("dm", "md")]
_DAYS += ["%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y", "%d-%b-%Y", "%d-%b-%y", "%d%b%Y"]
_DATE_FORMATS = [day + time for day in _DAYS for time in ("", " %H:%M", " %H:%M:%S")]
_DATE_FORMATS += ["%b %Y", "%B %Y", "%b-%Y", "%b-%y", "%m/%Y"]


def resolve_periods(
    sources: Sequence[tuple[Table, Column]], options: ReadOptions
) -> tuple[list[Any], list[np.ndarray]]:
    """The distinct periods, earliest first, and each column's rows as positions among them."""
    parsed = [_parse(table, column, options) for table, column in sources]
    if any(isinstance(period, pd.Timestamp) for period in chain(*parsed)):
        parsed = [[pd.Timestamp(p) if hasattr(p, "year") else p for p in some] for some in parsed]
    periods = list(dict.fromkeys(chain(*parsed)))
    if all(isinstance(period, str) for period in periods):
        periods = _named_order(periods, sources[0][0])
    else:
        try:
            periods.sort()
        except TypeError:
            kinds = {type(period): period for period in periods}.values()
            raise InputError(
                f"The periods are of different kinds, such as {' and '.join(map(repr, kinds))}. "
                f"Spell them alike in the edges and the nodes."
            ) from None
    position = {period: index for index, period in enumerate(periods)}
    return periods, [
        np.array([position[period] for period in some], int)[column.codes]
        for some, (_, column) in zip(parsed, sources, strict=True)
    ]


def _parse(table: Table, column: Column, options: ReadOptions) -> list[Any]:
    """The period that each of ``column.values`` stands for."""
    gaps = column.where(is_missing)
    if gaps.any():
        raise InputError(f"{table.place(np.argmax(gaps))}: the period is missing. Fill it in.")
    values = column.values
    if options.date_format and not any(hasattr(value, "year") for value in values):
        return _dates(table, column, options.date_format)
    if all(map(is_number, values)):
        found = numbers(table, column, options.decimal, "Spell all periods alike.").tolist()
        if len(set(found)) < len(set(values)) and len(set(map(len, map(str, values)))) > 1:
            _refuse_trailing_zeros(table, values, found)
        return list(map(int, found)) if all(p % 1 == 0 for p in found) else found
    if not all(isinstance(value, str) for value in values):
        return values
    if any(re.match(r"\d{4}([-/.]\d\d?[-/.]\d|-\d\d$)", value) for value in values):
        seasons = all(re.fullmatch(r"\d\d(\d\d)-(\d\d)", value) for value in values)
        if not (seasons and all((int(v[2:4]) + 1) % 100 == int(v[5:]) for v in values)):
            return _dates(table, column, "ISO8601")
    readings = {}
    for form in _DATE_FORMATS:
        if pd.notna(pd.to_datetime(values[0], format=form, errors="coerce")):
            dates = pd.to_datetime(objects(values), format=form, errors="coerce")
            readings[form] = dates
    whole = {tuple(dates): form for form, dates in readings.items() if dates.notna().all()}
    if len(whole) > 1:
        forms = " or ".join(hint("date_format", form) for form in whole.values())
        raise InputError(
            f"{table.place(0)}: dates such as {column.cell(0)!r} may have the day or the month "
            f"first. Pass {forms}."
        )
    if readings:
        return _dates(table, column, max(readings, key=lambda form: readings[form].notna().sum()))
    if any(map(is_number, values)) or any(re.match(r"\d+[-/.]\d+[-/.]\d", v) for v in values):
        row = int(np.argmin(column.where(is_number)))
        raise InputError(
            f"{table.place(row)}: the period {column.cell(row)!r} is neither a number nor a date. "
            f"Spell all periods alike, or describe them, as with {hint('date_format', '%d/%m/%Y')}."
        )
    return values if column.typed else list(map(unguard, values))


def _refuse_trailing_zeros(table: Table, values: list[Any], found: list[Any]) -> None:
    """2020.1 and 2020.10 are one number, and most likely two months."""
    seen: dict[Any, Any] = {}
    for value, number in zip(values, found, strict=True):
        if number % 1 and seen.setdefault(number, value) != value:
            raise InputError(
                f"{table.name}: the periods {seen[number]!r} and {value!r} are the same number. "
                f"If they are months, pass {hint('date_format', '%Y.%m')}."
            )


def _dates(table: Table, column: Column, form: str) -> list[Any]:
    texts = objects(list(map(str, column.values)))
    zoned = any(re.search(r":\d\d(\.\d+)? ?(Z|[-+]\d\d:?\d\d)$", text) for text in texts)
    try:
        dates = pd.to_datetime(texts, format=form, errors="coerce", utc=zoned)
    except (ValueError, re.error) as error:
        raise InputError(f"Cannot read dates with {hint('date_format', form)}: {error}") from None
    if dates.isna().any():
        row = int(np.argmax(dates.isna()[column.codes]))
        raise InputError(
            f"{table.place(row)}: {column.cell(row)!r} is not a date of the form {form}. "
            f"Spell all dates alike, or describe them, as with {hint('date_format', '%d/%m/%Y')}."
        )
    return dates.tolist()


def _named_order(names: list[str], table: Table) -> list[str]:
    """Order wave2 before wave10 and 2020Q4 before Q1 2021. Other names keep the file's order."""
    if len({re.sub(r"\d+", "0", name) for name in names}) == 1:

        def years_first(name: str) -> list[int]:
            return list(map(int, sorted(re.findall(r"\d+", name), key=lambda n: len(n) != 4)))

        return sorted(names, key=years_first)
    table.note(
        "period order",
        len(names),
        f"the periods are names, taken in the order in which they appear: {', '.join(names[:6])}"
        f"{'...' if len(names) > 6 else '.'}",
    )
    return names
