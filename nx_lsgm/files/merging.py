"""Rows that name the same pair become one edge."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..wording import counted
from .options import hint
from .rows import Attributes
from .table import Table


@dataclass(frozen=True)
class Pairs:
    """Rows as positions among the labels and the periods."""

    source: np.ndarray
    target: np.ndarray
    period: np.ndarray
    attributes: Attributes
    lines: np.ndarray
    tie: np.ndarray | None

    def take(self, rows: np.ndarray) -> "Pairs":
        return Pairs(
            self.source[rows],
            self.target[rows],
            self.period[rows],
            {name: values[rows] for name, values in self.attributes.items()},
            self.lines[rows],
            None if self.tie is None else self.tie[rows],
        )


def merge(pairs: Pairs, table: Table, directed: bool, count_rows: bool) -> Pairs:
    """One row for each pair and period, in order of first appearance.

    Weights add. With ``count_rows``, a row without a weight column weighs 1.
    """
    if pairs.tie is not None and (loops := pairs.source == pairs.target).any():
        count = loops.sum()
        table.note("self-pairs", count, f"left out {counted(count, 'row')} of a node with itself.")
        pairs = pairs.take(~loops)
    key = _pair_key(pairs, directed)
    ordered = np.sort(key)
    if (ordered[1:] != ordered[:-1]).all():
        return pairs
    group = pd.factorize(key)[0]
    first = first_rows(group)
    repeat = first[group] != np.arange(len(group))
    backward = pairs.source != pairs.source[first[group]]
    if pairs.tie is not None:
        _check_dyads_agree(pairs, first[group], backward, table)
    merged = pairs.take(first)
    counts = np.ones(len(group), bool)
    if not directed and _is_mirrored(pairs, group, backward):
        counts = ~backward
        table.note(
            "both directions",
            backward.sum(),
            f"every pair is listed both ways, so {counted(2 * backward.sum(), 'row')} count as "
            f"{backward.sum():,}.",
        )
    weight = pairs.attributes.get("weight") if count_rows else None
    if count := (repeat & counts).sum():
        message = (
            f"merged {counted(count, 'repeated row')}, first "
            f"{table.unit} {pairs.lines[np.argmax(repeat & counts)]}."
        )
        if pairs.tie is None and count_rows:
            total = _totals(weight, group, counts)
            merged = replace(merged, attributes=merged.attributes | {"weight": total})
            message += " An edge's weight counts its rows." if weight is None else " Weights add."
        if (backward & counts).any():
            message += f" To keep the two directions apart, pass {hint('directed', True)}."
        table.note("repeated rows", count, message)
    for name, values in pairs.attributes.items():
        if values is not weight:
            merged.attributes[name], clash = first_values(values, group, len(first))
            if clash.any():
                table.note(
                    "differing values",
                    clash.sum(),
                    f"merged rows differ in {name!r}; kept the first value and left out "
                    f"{counted(clash.sum(), 'other')}, first {table.unit} "
                    f"{pairs.lines[np.argmax(clash)]}.",
                )
    return merged


def first_rows(group: np.ndarray) -> np.ndarray:
    """Each group's first row, where groups are numbered in order of appearance."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(group), prepend=-1))


def first_values(values: np.ndarray, group: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Each group's first value that is not a gap, and the rows that hold another one."""
    given = pd.notna(values)
    rows = np.flatnonzero(given)
    groups, at = np.unique(group[rows], return_index=True)
    kept = np.full(size, None, object)
    kept[groups] = values[rows[at]]
    return kept, given & (kept[group] != values)


def _pair_key(pairs: Pairs, directed: bool) -> np.ndarray:
    low, high = pairs.source, pairs.target
    if not directed:
        low, high = np.minimum(low, high), np.maximum(low, high)
    key = low.astype(np.int64) * (high.max(initial=0) + 1) + high
    if pairs.period.any():
        key = pd.factorize(key)[0] * (pairs.period.max() + 1) + pairs.period
    return key


def _is_mirrored(pairs: Pairs, group: np.ndarray, backward: np.ndarray) -> bool:
    """Whether every row, self-loops aside, has a mirror of equal weight."""
    forward = ~backward & (pairs.source != pairs.target)
    if not backward.any() or forward.sum() != backward.sum():
        return False
    if "weight" in pairs.attributes:
        codes = pd.factorize(pairs.attributes["weight"])[0] + 1
        group = group * (codes.max() + 1) + codes
    return np.array_equal(np.sort(group[forward]), np.sort(group[backward]))


def _totals(weight: np.ndarray | None, group: np.ndarray, counts: np.ndarray) -> np.ndarray:
    if weight is None:
        return np.bincount(group[counts]).astype(object)
    given = counts & pd.notna(weight)
    total = np.zeros(group.max() + 1, object)
    np.add.at(total, group[given], weight[given])
    total[np.bincount(group[given], minlength=len(total)) == 0] = None
    return total


def _check_dyads_agree(pairs: Pairs, first: np.ndarray, backward: np.ndarray, table: Table) -> None:
    assert pairs.tie is not None
    for name, values in (
        ("the tie", pairs.tie),
        *((repr(k), v) for k, v in pairs.attributes.items()),
    ):
        differs = values != values[first]
        if differs.any():
            row = np.argmax(differs)
            remedy = (
                f"If direction matters, pass {hint('directed', True)}."
                if backward[row]
                else f"Keep one or, if they are of different periods, read a panel with "
                f"{hint('period')}."
            )
            raise InputError(
                f"{table.name}, {table.unit}s {pairs.lines[first[row]]} and {pairs.lines[row]}: "
                f"the same dyad differs in {name}. {remedy}"
            )
