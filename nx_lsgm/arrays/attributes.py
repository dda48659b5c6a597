"""Node attributes as arrays, with one rule for missing ones."""

from collections.abc import Hashable, Iterable, Sequence
from difflib import get_close_matches

import networkx as nx
import numpy as np
import pandas as pd

from ..errors import InputError
from .options import check_choice


def attribute_names(graphs: Iterable[nx.Graph]) -> list[Hashable]:
    """Every attribute that some node carries, in order of first appearance."""
    return list(dict.fromkeys(key for G in graphs for _, data in G.nodes.data() for key in data))


def suggestion(name: Hashable, known: Iterable[Hashable]) -> str:
    """A sentence that offers the nearest known name, or lists the known ones."""
    names = [str(key) for key in known]
    close = get_close_matches(str(name), names, n=1)
    if close:
        return f"Did you mean {close[0]!r}?"
    return f"Known names: {', '.join(map(repr, names[:12]))}." if names else "There are none."


def unknown_attribute(name: Hashable, known: Sequence[Hashable]) -> InputError:
    hint = suggestion(name, known) if known else "The nodes have no attributes."
    return InputError(f"No node has the attribute {name!r}. {hint}")


def node_values(G: nx.Graph, attr: Hashable, *, missing: str = "raise") -> pd.Series:
    """The attribute of each node, by position in ``G``.

    An absent attribute, None and NaN are missing: an error, or NaN under ``missing="drop"``.
    """
    check_choice("missing", missing, ("raise", "drop"))
    values = pd.Series([value for _, value in G.nodes.data(attr)], dtype=object).infer_objects()
    absent = np.flatnonzero(values.isna())
    if len(absent) and len(absent) == len(values) and attr not in attribute_names([G]):
        raise unknown_attribute(attr, attribute_names([G]))
    if len(absent) and missing == "raise":
        raise InputError(
            f"Node {list(G)[absent[0]]!r} has no {attr!r} ({len(absent)} of {len(values)} nodes "
            f'lack it). Fill it in, or pass missing="drop".'
        )
    return values
