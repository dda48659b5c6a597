"""Tables that hold NaN for an undefined value, and keep the reason in ``attrs["undefined"]``."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..errors import UndefinedError


def label_index(labels: Iterable[Hashable], name: Hashable) -> pd.Index:
    """An index in which a tuple stays one label."""
    return pd.Index(list(labels), name=name, tupleize_cols=False)


def coefficient_table(result: Any, alpha: float) -> pd.DataFrame:
    """What every fitted model's ``table`` holds."""
    columns = {"estimate": result.params, "se": result.bse, **result.conf_int(alpha)}
    return pd.DataFrame(columns | {"pvalue": result.pvalues})


def with_reasons(table: Any, reasons: Mapping[Any, Any]) -> Any:
    table.attrs = {"undefined": {key: reason for key, reason in reasons.items() if reason}}
    return table


def tabulate(cells: Mapping[Any, Callable[[], float]], name: Hashable = None) -> pd.Series:
    """The value of each cell, or NaN where it raises ``UndefinedError``."""
    values, reasons = [], {}
    for key, cell in cells.items():
        try:
            values.append(cell())
        except UndefinedError as error:
            values.append(np.nan)
            reasons[key] = str(error)
    return with_reasons(pd.Series(values, label_index(cells, name), float), reasons)


def stack(parts: Mapping[Any, Any], name: str = "period") -> pd.DataFrame:
    """One row for each Series, or one block of rows for each DataFrame."""
    tables = list(parts.values())
    if isinstance(tables[0], pd.Series):
        table = pd.concat(tables, axis=1, sort=False).T.set_axis(label_index(parts, name))
    else:
        table = pd.concat(tables)
        outer = label_index(parts, name).repeat([len(part) for part in tables])
        inner = [table.index.get_level_values(level) for level in range(table.index.nlevels)]
        table.index = pd.MultiIndex.from_arrays([outer, *inner])
    return with_reasons(table, {key: part.attrs["undefined"] for key, part in parts.items()})
