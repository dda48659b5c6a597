"""A measure of one graph, applied to every period of a panel."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import networkx as nx
import pandas as pd

from ..arrays.graph import Panel, as_panel, is_panel
from ..errors import InputError
from ..results.tables import stack, tabulate


def _in_period(work: Callable[[Any], Any], period: Any, item: Any) -> Any:
    try:
        return work(item)
    except InputError as error:
        if period is None:
            raise
        raise InputError(f"Period {period!r}: {error}") from None


def each_period(items: Mapping[Any, Any], work: Callable[[Any], Any]) -> dict[Any, Any]:
    """``work`` done on each period's item. An input error names its period."""
    return {period: _in_period(work, period, item) for period, item in items.items()}


def number_by_period(
    data: nx.Graph | Panel, measure: Callable[[nx.Graph], float], name: str
) -> float | pd.Series:
    """The number for a graph, and for a panel a Series with NaN where it is undefined."""
    panel = as_panel(data)
    if not is_panel(data):
        return measure(data)
    cells = {period: partial(_in_period, measure, period, G) for period, G in panel.items()}
    return tabulate(cells, "period").rename(name)


def table_by_period(data: nx.Graph | Panel, measure: Callable[[nx.Graph], Any]) -> Any:
    """The table for a graph, and for a panel those tables stacked by period."""
    panel = as_panel(data)
    if not is_panel(data):
        return measure(data)
    return stack(each_period(panel, measure))
