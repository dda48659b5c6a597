"""One node attribute beside the edges, read as groups or as numbers."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..errors import InputError
from .attributes import attribute_names, node_values
from .graph import EdgeArrays, edge_arrays
from .numbers import as_floats

NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal")
TIMES = ("date", "datetime", "datetime64", "timedelta", "timedelta64")


@dataclass(frozen=True)
class TraitGraph:
    """The nodes that have the attribute, their values, and the edges among them."""

    edges: EdgeArrays
    values: pd.Series
    dropped: int

    @property
    def weight(self) -> np.ndarray:
        return np.ones(len(self.edges.source)) if self.edges.weight is None else self.edges.weight


def trait_graph(
    G: nx.Graph, attr: Hashable, weight: str | None, missing: str, panel: Iterable[nx.Graph] = ()
) -> TraitGraph:
    """Edges of weight zero are no ties. A period may lack an attribute that ``panel`` has."""
    if not isinstance(attr, Hashable) or attr is None or isinstance(attr, bool):
        raise InputError(
            f"attr must be the name of a node attribute, not a {type(attr).__name__}. "
            f"Attach values with nx.set_node_attributes."
        )
    edges = edge_arrays(G, weight)
    try:
        values = node_values(G, attr, missing=missing)
    except InputError:
        if missing != "drop" or attr not in attribute_names(panel):
            raise
        values = pd.Series(np.full(len(G), np.nan))
    known = values.notna().to_numpy()
    if edges.weight is not None and (edges.weight < 0).any():
        first = np.argmax(edges.weight < 0)
        edge = edges.nodes[edges.source[first]], edges.nodes[edges.target[first]]
        raise InputError(
            f"Edge {edge!r} has {weight}={edges.weight[first]:g}, and weights cannot be negative. "
            f"Measure positive and negative ties apart."
        )
    if known.all() and (edges.weight is None or edges.weight.all()):
        return TraitGraph(edges, values, 0)
    keep = known[edges.source] & known[edges.target]
    if edges.weight is not None:
        keep &= edges.weight > 0
    position = known.cumsum() - 1
    edges = replace(
        edges,
        nodes=[edges.nodes[i] for i in np.flatnonzero(known)],
        source=position[edges.source[keep]],
        target=position[edges.target[keep]],
        weight=None if edges.weight is None else edges.weight[keep],
    )
    # Read again, because a NaN among whole numbers had turned them into floats.
    kept = pd.Series([G.nodes[node][attr] for node in edges.nodes], dtype=object).infer_objects()
    return TraitGraph(edges, kept, int((~known).sum()))


def evident_scale(values: pd.Series) -> str | None:
    """Text is nominal and fractions are continuous. Dates, or many whole numbers, can be either."""
    kind = pd.api.types.infer_dtype(values)
    if kind in TIMES:
        return None
    if kind not in NUMBERS:
        return "nominal"
    numbers = values.to_numpy(float)
    if (numbers != np.round(numbers)).any():
        return "continuous"
    return "nominal" if values.nunique() <= 2 else None


def as_groups(values: pd.Series, attr: Hashable) -> tuple[np.ndarray, list[Any]]:
    """Each node's group as a code, and the groups' labels, in sorted order if they have one."""
    try:
        codes, uniques = pd.factorize(values)
    except TypeError:
        raise InputError(
            f"{attr!r} holds lists, sets or dicts. Give each node one value, such as a string."
        ) from None
    labels = uniques.tolist()
    order = list(range(len(labels)))
    with suppress(TypeError):
        order = sorted(order, key=labels.__getitem__)
    return np.argsort(order)[codes], [labels[i] for i in order]


def as_numbers(graph: TraitGraph, attr: Hashable) -> np.ndarray:
    """Each node's value as a finite number. Dates and durations count in days."""
    values = graph.values
    kind = pd.api.types.infer_dtype(values)
    if kind in TIMES:
        if not kind.startswith("timedelta"):
            values = pd.to_datetime(values, utc=True) - pd.Timestamp(0, tz="UTC")
        values = pd.to_timedelta(values) / pd.Timedelta(days=1)
    numbers, bad = as_floats(values)
    if len(bad):
        raise InputError(
            f"Node {graph.edges.nodes[bad[0]]!r} has {attr}={values.tolist()[bad[0]]!r}, which is "
            f'not a finite number. Mend it, or pass scale="nominal".'
        )
    return numbers
