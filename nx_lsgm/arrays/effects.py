"""How a design's columns move when one variable goes from low to high."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .dyads import DyadSet
from .formula import Design, term_values
from .formula_syntax import parse


@dataclass(frozen=True, eq=False)
class Change:
    """A variable's two values, and its ``columns`` at each; or the ``reason`` there are none."""

    name: str
    low: Any = np.nan
    high: Any = np.nan
    columns: list[int] = field(default_factory=list)
    rows: np.ndarray = field(default_factory=lambda: np.empty((2, 0)))
    reason: str = ""


def changes(dyads: DyadSet, formula: str, model: Design) -> list[Change]:
    """Two values go from one to the other, more from quartile to quartile, labels from the first.

    The columns of one variable, such as a spline or x with its square, move together.
    """
    reads = [{v for factor in term for v in factor.variables} for term in parse(formula)]
    found: list[Change] = []
    for variables in dict.fromkeys(frozenset(read) for read in reads if read):
        columns = [j for j, term in enumerate(model.terms) if reads[term] & variables]
        own = [j for j in columns if reads[model.terms[j]] == variables]
        if own != columns or (len(own) > 1 and len(variables) > 1):
            reason = "It is part of an interaction, so it cannot move while the rest stay fixed."
            found += [Change(model.names[j], reason=reason) for j in own]
        elif len(own) == 1:
            low, high = _low_and_high(np.ascontiguousarray(model.X[:, own[0]]), "linear")
            found.append(Change(model.names[own[0]], low, high, own, np.array([[low], [high]])))
        elif own:
            found += _joint_changes(dyads, min(variables), model, own)
    return found


def _joint_changes(dyads: DyadSet, name: str, model: Design, columns: list[int]) -> list[Change]:
    """Read the columns off dyads that have each value, which suits any coding or transform."""
    values = term_values(dyads, name)

    def between(label: str, low: Any, high: Any) -> Change:
        rows = [np.argmax(values == low), np.argmax(values == high)]
        return Change(label, low, high, columns, model.X[rows][:, columns])

    if values.dtype != object:
        return [between(name, *_low_and_high(values, "nearest"))]
    codes, levels = pd.factorize(values)
    coding = model.X[np.unique(codes, return_index=True)[1]][:, columns]
    # Under treatment coding, this puts the reference first and the rest in the columns' order.
    first, *others = levels[np.lexsort(coding.T)]
    return [between(f"{name}[{level}]", first, level) for level in others]


def _low_and_high(values: np.ndarray, method: Any) -> tuple[float, float]:
    low, high = values.min(), values.max()
    if not ((values == low) | (values == high)).all():
        low, high = np.quantile(np.sort(values), [0.25, 0.75], method=method, overwrite_input=True)
    if low == high and (above := values[values > low]).size:
        high = above.min()  # a count that is mostly 0 goes to 1
    elif low == high and (below := values[values < low]).size:
        low = below.max()
    return float(low), float(high)
