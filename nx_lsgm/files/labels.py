"""Cells become node labels, by one rule for the edge and the node input together."""

import ast
import re
import unicodedata
from collections.abc import Hashable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from .spreadsheet import unguard
from .table import Column, Table, objects


def label_keys(column: Column) -> list[str]:
    """The text by which each of ``column.values`` is matched with other cells."""
    if column.typed:
        return [str(_whole(value)) for value in column.values]
    joined = "".join(column.values)
    if joined.isascii() and "'" not in joined:
        return column.values
    # Accents typed on a Mac are separate characters, and look the same.
    return [unicodedata.normalize("NFC", unguard(value)) for value in column.values]


def _whole(value: Any) -> Any:
    """pandas turns whole numbers into floats wherever their column has a gap."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def without_points(keys: list[str]) -> list[str]:
    """The keys as 1, 2... if all are spelled 1.0, 2.0..., as pandas writes a column with gaps."""
    if all(re.fullmatch(r"-?\d+\.0|", key) for key in keys):
        return [key[:-2] for key in keys]
    return keys


def resolve_labels(columns: Sequence[Column], table: Table) -> tuple[np.ndarray, list[np.ndarray]]:
    """The distinct labels, and each column's rows as positions among them."""
    keys = list(map(label_keys, columns))
    trimmed = list(map(without_points, keys))
    if any(a is not b for a, b in zip(keys, trimmed, strict=True) if a) and any(
        some and _integers(some) for some in keys
    ):
        keys = trimmed
        table.note("labels", 1, "labels such as 2.0 in one column are matched with 2 in another.")
    positions, distinct = pd.factorize(objects(list(chain.from_iterable(keys))))
    texts = distinct.tolist()
    given = {
        key: _whole(value)
        for column, some in reversed(list(zip(columns, keys, strict=True)))
        if column.typed
        for key, value in zip(some, column.values, strict=True)
    }
    labels = parse_labels(texts)
    if given:
        if any(isinstance(value, str) for value in given.values()):
            labels = texts
        labels = [given.get(text, label) for text, label in zip(texts, labels, strict=True)]
    parts = np.split(positions, np.cumsum([len(some) for some in keys]))
    return objects(labels), [part[c.codes] for part, c in zip(parts, columns, strict=False)]


def parse_labels(texts: list[str]) -> Sequence[Hashable]:
    """Integers, or Python's tuples and quoted text, if every label is written back the same.

    >>> parse_labels(["7", "-1"]), parse_labels(["7", "007"]), parse_labels(["('a', 1)"])
    ([7, -1], ['7', '007'], [('a', 1)])
    """
    return _integers(texts) or _literals(texts) or texts


def _integers(texts: list[str]) -> list[int] | None:
    try:
        values = list(map(int, texts))
    except ValueError:
        return None
    return values if list(map(str, values)) == texts else None


def _literals(texts: list[str]) -> list[Hashable] | None:
    if not all(re.match(r"""[-\d('"]""", text) for text in texts):
        return None
    if not any(text[0] in "('\"" for text in texts):
        return None
    try:
        values = [ast.literal_eval(text) for text in texts]
        distinct = len(set(values)) == len(values)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    return values if distinct and list(map(repr, values)) == texts else None
