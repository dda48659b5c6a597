"""The user's table of the dyads at risk, checked and matched to the nodes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import InputError

if TYPE_CHECKING:
    from .dyads import DyadSet


def listed_pairs(
    frame: DyadSet, dyads: pd.DataFrame, side: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, pd.DataFrame, np.ndarray]:
    """The distinct pairs of a table, sorted, with their covariates and their rows in it."""
    source, target = table_positions(frame, dyads)
    rows = np.flatnonzero(source != target if side is None else side[source] != side[target])
    keys = frame.keys(source, target)
    rows = rows[np.argsort(keys[rows], kind="stable")]
    repeats = np.flatnonzero(np.diff(keys[rows]) == 0) + 1
    table = dyads.drop(columns=_label_columns(frame))
    for name, column in table.items() if len(repeats) else ():
        again, before = rows[repeats], rows[repeats - 1]
        if len(clash := np.flatnonzero(_differ(column.iloc[before], column.iloc[again]))):
            a, b = before[clash[0]], again[clash[0]]
            hint = "" if frame.directed else " In an undirected graph, (u, v) and (v, u) are one."
            raise InputError(
                f"`dyads` has two rows for {frame.describe_pair(source[a], target[a])} that differ "
                f"in {name!r}: {column.iloc[a]} and {column.iloc[b]}.{hint} Keep one row a dyad."
            )
    rows = np.delete(rows, repeats)
    source, target = np.divmod(keys[rows], max(len(frame.nodes), 1))
    table = table.iloc[rows].reset_index(drop=True)
    return source.astype(np.int32), target.astype(np.int32), table, rows


def _differ(a: pd.Series, b: pd.Series) -> np.ndarray:
    if pd.api.types.is_float_dtype(a):  # a covariate computed each way round may differ by rounding
        x, y = a.to_numpy(float, na_value=np.nan), b.to_numpy(float, na_value=np.nan)
        return ~np.isclose(x, y, rtol=1e-12, atol=0, equal_nan=True)
    codes = pd.factorize(pd.concat([a, b]))[0]
    return codes[: len(a)] != codes[len(a) :]


def _label_columns(frame: DyadSet) -> list[str]:
    return ["source", "target", "period"] if frame.is_panel else ["source", "target"]


def table_positions(frame: DyadSet, dyads: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The positions in ``frame.nodes`` of each row's source and target."""
    if not isinstance(dyads, pd.DataFrame):
        raise InputError(f"`dyads` must be a pandas DataFrame, not {type(dyads).__name__}.")
    if dyads.columns.has_duplicates:
        name = dyads.columns[dyads.columns.duplicated()][0]
        raise InputError(f"`dyads` has two columns named {name!r}. Rename or drop one.")
    for name in _label_columns(frame):
        if name not in dyads.columns:
            raise InputError(
                f"`dyads` needs a column {name!r}. Its columns are {list(dyads.columns)}."
            )
    ids, by_label = frame.node_ids()
    width = len(by_label)
    period: Any = 0
    if frame.is_panel:
        period = _codes(dyads["period"], {p: t for t, p in enumerate(frame.periods)})
        if (period < 0).any():
            unknown = dyads["period"].iloc[[period.argmin()]].tolist()[0]
            raise InputError(
                f"`dyads` has the period {unknown!r}, which is not in the panel "
                f"({frame.periods[0]!r} to {frame.periods[-1]!r}). Check its type, or drop it."
            )
    slots = pd.Index(frame.node_period() * width + ids)
    ends = []
    for name in ("source", "target"):
        code = _codes(dyads[name], by_label)
        ends.append(slots.get_indexer(np.where(code < 0, -1, period * width + code)))
        if len(lost := np.flatnonzero(ends[-1] < 0)):
            where = f" of period {frame.periods[period[lost[0]]]!r}" if frame.is_panel else ""
            raise InputError(
                f"`dyads` has the {name} {dyads[name].iloc[lost[:1]].tolist()[0]!r}, which is not "
                f"a node of the graph{where} ({len(lost)} such rows). Add the node or drop the "
                f"rows, and check that the labels have the same type."
            )
    return ends[0], ends[1]


def _codes(column: pd.Series, known: dict[Any, int]) -> np.ndarray:
    codes, labels = pd.factorize(column)
    return np.array([*(known.get(label, -1) for label in labels.tolist()), -1])[codes]
