"""Numbers that the user brings for each node."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..errors import InputError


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
    raw = pd.Series([by_node.get(node) for node in G], dtype=object)
    values = pd.to_numeric(raw, errors="coerce").to_numpy(float)
    bad = np.flatnonzero(~np.isfinite(values))
    if len(bad):
        raise InputError(
            f"Node {list(G)[bad[0]]!r} has the score {raw[bad[0]]!r} ({len(bad)} such nodes). "
            f"Give every node a finite number."
        )
    return values
