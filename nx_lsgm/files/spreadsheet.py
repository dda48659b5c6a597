"""CSV text in which no cell can act as a spreadsheet formula."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

# Apostrophes in front count, so that guarding can be undone exactly.
_FORMULA = re.compile(r"'*(?:\s*[-=+@＝＋－＠]|[\t\r\n])")


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would evaluate.

    >>> guard("=1+1"), guard("Ana"), unguard(guard("'=1+1"))
    ("'=1+1", 'Ana', "'=1+1")
    """
    return "'" + text if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


class Verbatim(str):
    """Text that is safe as it stands."""


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    """Rows as CSV. All text is quoted, so that a separator inside it cannot start a cell."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerows(map(_cell, row) for row in rows)
    return buffer.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, int | float | Verbatim):
        return value if value == value else ""
    return guard(str(value))
