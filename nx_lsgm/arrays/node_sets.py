"""Groups or communities that the user brings, as lists of nodes."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any

import networkx as nx
import pandas as pd

from ..errors import InputError
from .attributes import node_values


def node_sets(G: nx.Graph, groups: Any, missing: str) -> dict[Hashable, list[Hashable]]:
    """Members by group name, in any of the forms that ``like_share`` takes."""
    if callable(groups):
        groups = groups(G)
    if isinstance(groups, str):
        return _gathered(zip(G, node_values(G, groups, missing=missing), strict=True))
    if not isinstance(groups, Iterable):
        raise InputError(
            f"groups must be an attribute's name, sets of nodes or a mapping, not {groups!r}."
        )
    if not isinstance(groups, Mapping | pd.Series):
        return {place: _members(nodes) for place, nodes in enumerate(groups)}
    if all(_is_set(value) for _, value in groups.items()):
        return {name: _members(nodes) for name, nodes in groups.items()}
    return _gathered(groups.items())


def _gathered(memberships: Iterable[tuple[Hashable, Any]]) -> dict[Hashable, list[Hashable]]:
    sets: dict[Hashable, list[Hashable]] = {}
    for node, name in memberships:
        if not isinstance(name, Hashable):
            raise InputError(f"Node {node!r} needs the name of one group, not {name!r}.")
        if pd.notna(name):
            sets.setdefault(name, []).append(node)
    return sets


def _is_set(value: Any) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes)


def _members(nodes: Any) -> list[Hashable]:
    if not _is_set(nodes):
        raise InputError(f"Each group must be a collection of nodes, not {nodes!r}.")
    return list(dict.fromkeys(nodes))
