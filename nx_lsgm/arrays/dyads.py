"""The dyads at risk of a tie in a graph or panel, as arrays."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..errors import InputError
from .attributes import attribute_names, unknown_attribute
from .dyad_table import listed_pairs
from .graph import EdgeArrays, Panel, as_panel, edge_arrays
from .options import check_choice, require_memory

_BYTES_PER_DYAD = 32  # at the peak of listing them


@dataclass(frozen=True, eq=False)
class DyadSet:
    """Dyads as pairs of positions in ``nodes``, grouped by period.

    ``nodes`` has one entry for each node in each period. Period ``t`` owns
    ``nodes[node_start[t]:node_start[t + 1]]`` and the dyads ``start[t]:start[t + 1]``.
    Undirected dyads have ``source < target``.
    """

    periods: list[Any]
    graphs: list[nx.Graph]
    directed: bool
    nodes: list[Hashable]
    node_start: np.ndarray
    source: np.ndarray
    target: np.ndarray
    start: np.ndarray
    y: np.ndarray
    table: pd.DataFrame
    self_loops: int
    # Every edge of the graphs, at risk or not: sorted keys (see `keys`), and each one's value.
    edge_keys: np.ndarray
    edge_values: np.ndarray
    # Values by node-period that are read like node attributes, such as a lagged degree.
    derived: dict[Hashable, np.ndarray] = field(default_factory=dict)
    kinds: dict[float, str] | None = None  # what each value is called, if values have no order
    listing: tuple[np.ndarray, int] | None = None  # see `places`; None if nothing has moved
    counts: np.ndarray | None = None  # how many dyads each stands for; None if only itself

    def __len__(self) -> int:
        return len(self.source)

    def __repr__(self) -> str:
        return f"<DyadSet of {len(self):,} dyads in {len(self.periods)} period(s)>"

    @property
    def is_panel(self) -> bool:
        return self.periods != [None]

    def take(self, mask: np.ndarray) -> "DyadSet":
        """The dyads where the boolean ``mask`` holds. Nodes and periods stay as they are."""
        if mask.all():
            return self
        rows = np.flatnonzero(mask)
        has_columns = len(self.table.columns)
        place, listed = self.places()
        return replace(
            self,
            listing=(place[rows], listed),
            source=self.source[rows],
            target=self.target[rows],
            start=np.searchsorted(rows, self.start),
            y=self.y[rows],
            counts=None if self.counts is None else self.counts[rows],
            table=self.table.iloc[rows].reset_index(drop=True) if has_columns else _blank(rows),
        )

    def total(self, mask: np.ndarray | None = None) -> int:
        """How many dyads those in ``mask``, or all, stand for."""
        if self.counts is None:
            return len(self) if mask is None else int(mask.sum())
        return int(self.counts.sum(where=True if mask is None else mask))

    def places(self) -> tuple[np.ndarray, int]:
        """Each dyad's place among those first listed, in the user's order, and their number."""
        return self.listing or (np.arange(len(self), dtype=np.uint32), len(self))

    def keys(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """One integer for each pair of positions. Undirected pairs may come in either order."""
        if not self.directed:
            source, target = np.minimum(source, target), np.maximum(source, target)
        return _keys(source, target, len(self.nodes))

    def ties(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """The tie between each pair of positions: 1 or its weight, and 0 if there is none."""
        found = _locate(self.keys(source, target), self.edge_keys)
        return np.append(self.edge_values, 0.0)[found]

    def node_period(self) -> np.ndarray:
        """For each entry of ``nodes``, the position of its period in ``periods``."""
        return np.repeat(np.arange(len(self.periods)), np.diff(self.node_start))

    def node_ids(self) -> tuple[np.ndarray, dict[Hashable, int]]:
        """A number for each node, the same in all periods: by entry of ``nodes``, and by label."""
        ids = {label: i for i, label in enumerate(dict.fromkeys(self.nodes))}
        return np.fromiter(map(ids.__getitem__, self.nodes), np.int64, len(self.nodes)), ids

    def earlier(self, lag: int = 1) -> np.ndarray:
        """For each entry of ``nodes``, its position ``lag`` periods before, or -1 if absent."""
        ids, by_label = self.node_ids()
        slots = self.node_period() * len(by_label) + ids
        return pd.Index(slots).get_indexer(slots - lag * len(by_label))

    def at_risk(self) -> np.ndarray:
        """For each entry of ``nodes``, whether it is in some dyad."""
        used = np.zeros(len(self.nodes), bool)
        used[self.source] = used[self.target] = True
        return used

    def node_values(self, attr: Hashable, missing: str = "raise") -> pd.Series:
        """The attribute of each entry of ``nodes``. Only nodes in some dyad must have it."""
        check_choice("missing", missing, ("raise", "drop"))
        if attr in self.derived:
            values = pd.Series(self.derived[attr])
        else:
            raw = [value for G in self.graphs for _, value in G.nodes.data(attr)]
            values = pd.Series(raw, dtype=object).infer_objects()
        absent = pd.isna(values.array)
        if not absent.any():
            return values
        if absent.all() and attr not in (known := self.attribute_names()):
            raise unknown_attribute(attr, known)
        if missing == "raise" and len(needed := np.flatnonzero(absent & self.at_risk())):
            raise InputError(
                f"Node {self.describe_node(needed[0])} has no {attr!r} ({len(needed)} of "
                f'{len(values)} nodes lack it). Fill it in, or pass missing="drop".'
            )
        return values.where(~absent, np.nan).infer_objects()

    def attribute_names(self) -> list[Hashable]:
        return [*attribute_names(self.graphs), *self.derived]

    def index(self) -> pd.MultiIndex:
        """Labels of the dyads: (period,) source, target."""
        ids, by_label = self.node_ids()
        labels = _plain_index(list(by_label))
        levels, codes = [labels, labels], [ids[self.source], ids[self.target]]
        if self.is_panel:
            levels.insert(0, _plain_index(self.periods))
            codes.insert(0, np.repeat(np.arange(len(self.periods)), np.diff(self.start)))
        names = ["period", "source", "target"][-len(levels) :]
        return pd.MultiIndex(levels, codes, names=names, verify_integrity=False)

    def to_frame(self) -> pd.DataFrame:
        """The table that, passed as ``dyads``, gives these dyads and covariates."""
        return pd.concat([self.index().to_frame(index=False), self.table], axis=1)

    def describe_node(self, position: int) -> str:
        return f"{self.nodes[position]!r}{self._when(position)}"

    def describe_pair(self, source: int, target: int) -> str:
        return f"{(self.nodes[source], self.nodes[target])!r}{self._when(source)}"

    def describe(self, row: int) -> str:
        """A dyad and its period, for a message."""
        return self.describe_pair(self.source[row], self.target[row])

    def _when(self, position: int) -> str:
        period = self.periods[np.searchsorted(self.node_start, position, "right") - 1]
        return f" in period {period!r}" if self.is_panel else ""


def dyad_set(
    data: nx.Graph | Panel | DyadSet,
    dyads: pd.DataFrame | None = None,
    *,
    bipartite: Hashable = None,
    weight: str | None = None,
    codes: Mapping[Any, int] | None = None,
) -> DyadSet:
    """The rows of ``dyads``, or else all pairs of nodes, sorted by source and then by target.

    ``bipartite`` names the attribute that holds each node's side, and keeps only the dyads that
    cross sides; True stands for ``"bipartite"``.
    """
    frame = data if isinstance(data, DyadSet) else node_set(data, weight, codes)
    side = sides(frame, bipartite)
    table = listing = None
    if dyads is None:
        source, target = _all_pairs(frame, side)
    else:
        source, target, table, given = listed_pairs(frame, dyads, side)
        listing = np.cumsum(np.bincount(given))[given] - 1, len(given)
    rows = _locate(frame.edge_keys, _keys(source, target, len(frame.nodes)))
    if len(outside := frame.edge_keys[rows < 0]):
        edge = frame.describe_pair(*divmod(outside[0], len(frame.nodes)))
        raise InputError(
            f"Edge {edge} is not in `dyads` ({len(outside)} such edges). "
            f"Add its row, or remove the edge from the graph."
        )
    y = np.zeros(len(source))
    y[rows] = frame.edge_values
    return _with_pairs(frame, source, target, y, table, listing)


def edge_set(G: nx.Graph, bipartite: Hashable = None) -> DyadSet:
    """Only the dyads that are edges, in the order of ``G.edges``."""
    edges = edge_arrays(G)
    frame = _nodes_and_edges({None: G}, [edges], None)
    sides(frame, bipartite)
    ends = edges.source.astype(np.int32), edges.target.astype(np.int32)
    return _with_pairs(frame, *ends, frame.edge_values)


def pair_set(
    data: nx.Graph | Panel | DyadSet,
    source: np.ndarray,
    target: np.ndarray,
    *,
    weight: str | None = None,
) -> DyadSet:
    """Only the given pairs of positions in ``nodes``, in the given order, which is by period.

    Passing a `DyadSet` as ``data`` saves reading the graphs again.
    """
    frame = data if isinstance(data, DyadSet) else node_set(data, weight)
    source, target = np.asarray(source, np.int32), np.asarray(target, np.int32)
    if not frame.directed:
        source, target = np.minimum(source, target), np.maximum(source, target)
    return _with_pairs(frame, source, target, frame.ties(source, target))


def node_set(
    data: nx.Graph | Panel, weight: str | None = None, codes: Mapping[Any, int] | None = None
) -> DyadSet:
    """The nodes and edges of a graph or panel, with no dyads yet."""
    panel = as_panel(data)
    edges = []
    for period, G in panel.items():
        try:
            edges.append(edge_arrays(G, weight, codes))
        except InputError as error:
            raise (
                InputError(f"Period {period!r}: {error}") if period is not None else error
            ) from None
    return _nodes_and_edges(panel, edges, weight)


def _nodes_and_edges(panel: Panel, edges: list[EdgeArrays], weight: str | None) -> DyadSet:
    node_start = np.cumsum([0, *(len(e.nodes) for e in edges)])
    shift = np.repeat(node_start[:-1], [len(e.source) for e in edges])
    source = np.concatenate([e.source for e in edges]) + shift
    target = np.concatenate([e.target for e in edges]) + shift
    keys = _keys(source, target, node_start[-1])
    if weight is None:
        keys, values = np.sort(keys), np.ones(len(keys))
    else:
        order = np.argsort(keys)
        keys, values = keys[order], np.hstack([np.asarray(e.weight) for e in edges])[order]
    none = np.empty(0, np.int32)
    return DyadSet(
        periods=list(panel),
        graphs=list(panel.values()),
        directed=edges[0].directed,
        nodes=list(chain.from_iterable(e.nodes for e in edges)),
        node_start=node_start,
        source=none,
        target=none,
        start=np.zeros_like(node_start),
        y=np.empty(0),
        table=_NO_ROWS,
        self_loops=sum(e.self_loops for e in edges),
        edge_keys=keys,
        edge_values=values,
    )


def _with_pairs(
    frame: DyadSet,
    source: np.ndarray,
    target: np.ndarray,
    y: np.ndarray,
    table: pd.DataFrame | None = None,
    listing: tuple[np.ndarray, int] | None = None,
) -> DyadSet:
    # Sources need not be sorted within a period for this search to find the periods' bounds.
    start = np.searchsorted(source, frame.node_start.astype(np.int32))
    table = _blank(source) if table is None else table
    return replace(
        frame, source=source, target=target, start=start, y=y, table=table, listing=listing
    )


def _blank(rows: Any) -> pd.DataFrame:
    return pd.DataFrame(np.empty((len(rows), 0)))


_NO_ROWS = _blank([])


def _plain_index(labels: list[Any]) -> pd.Index:
    """An index that keeps tuples whole, and 1 as 1 beside 2.5."""
    mixed = len(set(map(type, labels))) > 1
    return pd.Index(labels, dtype=object if mixed else None, tupleize_cols=False)


def _keys(source: np.ndarray, target: np.ndarray, n: int) -> np.ndarray:
    keys = np.multiply(source, n, dtype=np.int64)
    keys += target
    return keys


def _locate(keys: np.ndarray, sorted_keys: np.ndarray) -> np.ndarray:
    """Where each key is in ``sorted_keys``, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    found = np.searchsorted(sorted_keys, keys)
    found[sorted_keys.take(found, mode="clip") != keys] = -1
    return found


def sides(frame: DyadSet, bipartite: Hashable) -> np.ndarray | None:
    """Each node-period's side, 0 or 1; or None if the graph is not to be read as bipartite."""
    if bipartite is None or bipartite is False:
        return None
    attr = "bipartite" if bipartite is True else bipartite
    side, levels = pd.factorize(frame.node_values(attr, "drop"))
    if (side < 0).any():
        raise InputError(
            f"Node {frame.describe_node(int(side.argmin()))} has no {attr!r}. "
            f"In a bipartite graph, give every node its side."
        )
    if len(levels) != 2:
        raise InputError(
            f"A bipartite graph has two sides, but {attr!r} takes {len(levels)} value(s). "
            f"Name the attribute that holds each node's side."
        )
    source, target = np.divmod(frame.edge_keys, len(side))
    if len(inside := np.flatnonzero(side[source] == side[target])):
        raise InputError(
            f"Edge {frame.describe_pair(source[inside[0]], target[inside[0]])} joins two nodes "
            f"with the same {attr!r} ({len(inside)} such edges). Remove it, or omit `bipartite`."
        )
    return side


def _all_pairs(frame: DyadSet, side: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """Each node's partners are one run of the nodes, once these are sorted by period and side."""
    n = len(frame.nodes)
    position, period = np.arange(n), frame.node_period()
    own, other = (period, period) if side is None else (2 * period + side, 2 * period + 1 - side)
    ranked = np.sort(own * n + position)
    first = np.searchsorted(ranked, other * n + (0 if frame.directed else position + 1))
    counts = np.searchsorted(ranked, (other + 1) * n) - first
    skips_self = frame.directed and side is None
    counts -= skips_self
    total = int(counts.sum())
    require_memory(
        total * _BYTES_PER_DYAD,
        f"Listing {total:,} dyads",
        "Pass `dyads` to say which pairs are at risk, or use a smaller graph.",
    )
    source = np.repeat(position.astype(np.int32), counts)
    target = np.repeat(first - (np.cumsum(counts) - counts), counts)
    target += np.arange(total)
    if skips_self:
        target += target >= source
    return source, (target if side is None else (ranked % n)[target]).astype(np.int32)
