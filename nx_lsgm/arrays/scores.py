"""Numbers that the user brings for each node."""

from typing import Any

import networkx as nx
import numpy as np

from ..errors import InputError
from .numbers import as_floats


def node_scores(G: nx.Graph, scores: Any) -> np.ndarray:
    """Finite scores by position in ``G``, from a mapping, a degree view or a list in node order."""
    if isinstance(scores, list | tuple | np.ndarray):
        if len(scores) != len(G):
            raise InputError(f"There are {len(scores)} scores for {len(G)} nodes.")
        scores = zip(G, scores, strict=True)
    try:
        by_node = dict(scores.items() if hasattr(scores, "items") else scores)
    except (TypeError, ValueError):
        raise InputError(
            f"Scores must map each node to a number, not be a {type(scores).__name__}."
        ) from None
    raw = [by_node.get(node) for node in G]
    values, bad = as_floats(raw)
    if len(bad):
        raise InputError(
            f"Node {list(G)[bad[0]]!r} has the score {raw[bad[0]]!r} ({len(bad)} such nodes). "
            f"Give every node a finite number."
        )
    return values
