"""Notes on what is kept as it stands, though it may not be what the file means."""

import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..wording import counted
from .merging import Pairs
from .names import plain
from .options import ReadOptions, hint
from .rows import EdgeRows, NodeRows
from .table import Table


def note_doubts(
    edges: EdgeRows, pairs: Pairs, labels: np.ndarray, periods: list[Any], options: ReadOptions
) -> None:
    table = edges.table
    if edges.directed and options.directed is False:
        table.note("direction", 1, "the file's edges are directed, and are read as undirected.")
    if edges.directed is False and options.directed and not table.extra:
        table.note("direction", 1, "the file's edges are undirected; each is read as one arc.")
    if edges.directed is not None:
        return  # a program exported this graph, so it means what it says
    weight = pairs.attributes.get("weight")
    if weight is not None and pairs.tie is None and (count := np.count_nonzero(weight == 0)):
        table.note(
            "zero weights",
            count,
            f"kept {counted(count, 'edge')} of weight 0. If 0 means no tie, name that column "
            f"with both {hint('tie')} and {hint('weight')}.",
        )
    if plain(edges.period_name) == "date" and all(
        isinstance(period, int) and 10_000 < period < 80_000 for period in periods
    ):
        table.note(
            "day numbers",
            len(periods),
            f"the dates, such as {periods[0]}, look like a spreadsheet's day numbers, and are kept "
            f"as numbers. To get dates, format the column as dates and save again.",
        )
    if len(labels) and isinstance(labels[0], str):
        _note_odd_labels(table, [label for label in labels.tolist() if isinstance(label, str)])


def _note_odd_labels(table: Table, labels: list[str]) -> None:
    if broken := [label for label in labels if "\n" in label]:
        table.note(
            "line breaks",
            len(broken),
            f"found a line break in {counted(len(broken), 'label')}, first {broken[0][:60]!r}. "
            f"Look for a stray quotation mark.",
        )
    if "NA" in labels and all(label.isdigit() or label == "NA" for label in labels):
        table.note(
            "NA label",
            1,
            "NA is read as a node, so the other labels are text. If it means no node, empty "
            "those cells.",
        )
    folded = [
        unicodedata.normalize("NFKC", label).casefold().removesuffix(".0").rstrip(". ")
        for label in labels
    ]
    if count := len(labels) - len(set(folded)):
        second = int(np.argmax(pd.Series(folded).duplicated()))
        table.note(
            "similar labels",
            count,
            f"{labels[folded.index(folded[second])]!r} and {labels[second]!r} are spelled almost "
            f"alike, and are kept as two nodes ({counted(count, 'such case')}).",
        )


def note_unlisted(
    rows: NodeRows,
    pairs: Pairs,
    ids: np.ndarray,
    when: np.ndarray | None,
    labels: np.ndarray,
    options: ReadOptions,
) -> None:
    ends = np.concatenate([pairs.source, pairs.target])
    if when is not None:
        ends, ids = np.tile(pairs.period, 2) * len(labels) + ends, when * len(labels) + ids
    absent = pd.unique(ends[~np.isin(ends, ids)])
    if len(absent):
        if options.encoding != "utf-8" and options.node_encoding is None:
            _check_accents(rows, labels[absent % len(labels)], labels[ids % len(labels)])
        rows.table.note(
            "unlisted nodes",
            len(absent),
            f"there is no row, and so no attribute, for "
            f"{counted(len(absent), 'node' if when is None else 'node-period')} of the edges, "
            f"first {labels[absent[0] % len(labels)]!r}.",
        )


def _check_accents(rows: NodeRows, unlisted: np.ndarray, listed: np.ndarray) -> None:
    """One encoding for two files that differ in it would split each accented name in two."""
    accented = {str(x).encode("ascii", "ignore"): x for x in listed if not str(x).isascii()}
    for label in unlisted:
        twin = accented.get(str(label).encode("ascii", "ignore"), label)
        if twin != label and not str(label).isascii():
            raise InputError(
                f"{rows.table.name} has {twin!r} where the edges have {label!r}, so the files may "
                f"differ in encoding. Pass the node table's own, such as "
                f"{hint('node_encoding', 'utf-8')}."
            )
