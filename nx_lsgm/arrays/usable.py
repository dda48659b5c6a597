"""Which node attributes can show homophily, and on what scale."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pandas as pd

from ..errors import InputError, UndefinedError
from .attributes import attribute_names, node_values, unknown_attribute
from .graph import EdgeArrays
from .traits import TIMES, as_groups, evident_scale

MOST_ATTRIBUTES = 100
# A drawing is laid out from the ties, so its homophily would be circular.
_DRAWINGS = ({"x", "y", "shape"}, {"x", "y", "r", "g", "b", "size"})  # Pajek's and Gephi's
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|code|key|index|nr|zip))$|[a-z](Id|ID|Code)$")


@dataclass(frozen=True)
class Reading:
    """An attribute, and one way to read it."""

    attribute: Hashable
    scale: str


def usable_attributes(
    G: nx.Graph, panel: Sequence[nx.Graph], wanted: Sequence[Hashable] | None
) -> tuple[list[Reading], dict[Hashable, str]]:
    """The readings to test in ``G``, and the reason for each attribute that has none."""
    known = attribute_names(panel)
    for name in wanted or ():
        if name not in known:
            raise unknown_attribute(name, known)
    drawing = {name for names in _DRAWINGS if names <= set(known) for name in names}
    present = set(attribute_names([G]))
    readings = []
    skipped: dict[Hashable, str] = {}
    for place, name in enumerate(known if wanted is None else dict.fromkeys(wanted)):
        if wanted is None and name in drawing:
            skipped[name] = "It describes a drawing of the network."
        elif wanted is None and place >= MOST_ATTRIBUTES:
            skipped[name] = f"Only the first {MOST_ATTRIBUTES} are tested, unless you name others."
        elif name not in present:
            skipped[name] = "No node has it in the period tested."
        else:
            try:
                readings += [Reading(name, scale) for scale in _scales(G, name)]
            except (InputError, UndefinedError) as error:
                skipped[name] = str(error)
    return readings, skipped


def _scales(G: nx.Graph, name: Hashable) -> list[str]:
    """Whole numbers may be labels or amounts, so they can have both scales."""
    values = node_values(G, name, missing="drop").dropna().infer_objects()
    sizes = np.bincount(as_groups(values, name)[0])
    if len(sizes) < 2:
        raise UndefinedError("It does not vary.")
    has_groups = np.sum(sizes == 1) <= len(values) / 2
    scale = evident_scale(values)
    if scale == "continuous" or pd.api.types.infer_dtype(values) in TIMES:
        return ["continuous"]
    if scale is None and not _ID_NAME.search(str(name)) and not _numbers_nodes(G, values, sizes):
        return ["continuous", "nominal"] if has_groups else ["continuous"]
    if not has_groups:
        raise UndefinedError("It looks like a name or an id: most nodes have their own value.")
    return ["nominal"]


def _numbers_nodes(G: nx.Graph, values: pd.Series, sizes: np.ndarray) -> bool:
    if sizes.max() > 1:
        return False
    return values.max() - values.min() == len(values) - 1 or all(value in G for value in values)


def two_sides(
    graphs: Sequence[nx.Graph], edges: Sequence[EdgeArrays], names: Sequence[Hashable]
) -> Hashable:
    """The attribute that cuts the nodes into two sides with every tie between them, or None."""

    def cuts(name: Hashable, G: nx.Graph, ties: EdgeArrays) -> bool:
        values = pd.Series([value for _, value in G.nodes.data(name)], dtype=object)
        side, labels = as_groups(values.dropna(), name)
        whole = len(labels) == 2 and len(side) == len(G)
        return whole and bool((side[ties.source] != side[ties.target]).all())

    # In a handful of ties that can be chance, unless the attribute has networkx's name for it.
    enough = sum(len(ties.source) for ties in edges) >= 20
    for name in names:
        pairs = zip(graphs, edges, strict=True)
        if (enough or name == "bipartite") and all(cuts(name, *pair) for pair in pairs):
            return name
    return None
