"""Degrees, from a graph or given as numbers."""

from typing import Any

import networkx as nx
import numpy as np

from ..errors import InputError
from ..numerics.structure import degrees
from .graph import EdgeArrays, edge_arrays
from .options import check_choice


def degree_kind(degree: str | None, directed: bool) -> str:
    """The degree to count. Attachment is about ties received, so a directed graph's is "in"."""
    check_choice("degree", degree, (None, "in", "out", "total"))
    return (degree or "in") if directed else "total"


def degrees_of(edges: EdgeArrays, degree: str | None) -> np.ndarray:
    kind = degree_kind(degree, edges.directed)
    return degrees(len(edges.nodes), edges.source, edges.target, kind)


def degree_histogram(data: Any, degree: str | None) -> tuple[np.ndarray, np.ndarray]:
    """The distinct positive degrees of a graph or a sequence, as floats, and their counts."""
    if isinstance(data, nx.Graph):
        values = degrees_of(edge_arrays(data), degree)
    else:
        degree_kind(degree, directed=False)
        values = _whole_numbers(data)
    distinct, counts = np.unique(values[values > 0], return_counts=True)
    return distinct.astype(float), counts


def _whole_numbers(data: Any) -> np.ndarray:
    expected = "Expected a graph, a panel or a flat sequence of whole numbers"
    try:
        values = np.asarray(data if hasattr(data, "__array__") else list(data), dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{expected}, not this {type(data).__name__}.") from None
    if values.ndim != 1:
        raise InputError(f"{expected}, not shape {values.shape}. For degrees, pass the graph.")
    bad = np.flatnonzero(~np.isfinite(values) | (values < 0) | (values != np.floor(values)))
    if len(bad):
        raise InputError(
            f"Value {values[bad[0]]:g} at position {bad[0]} is not a count ({len(bad)} such "
            f"values). The fit is discrete: give whole numbers from zero up, with none missing."
        )
    return values
