"""A growing network as steps: who could gain ties, at what degree, and how many they gained."""

from collections.abc import Hashable, Iterator
from itertools import pairwise
from numbers import Real
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..errors import InputError
from ..numerics.attachment import Step
from ..numerics.structure import degrees
from .attributes import suggestion
from .graph import EdgeArrays

MOST_TIME_STEPS = 50


def panel_steps(snapshots: list[EdgeArrays], kind: str) -> Iterator[Step]:
    """One step for each pair of consecutive snapshots. Nodes are matched by label."""
    numbers: dict[Hashable, int] = {}
    members = [
        np.array([numbers.setdefault(node, len(numbers)) for node in edges.nodes], int)
        for edges in snapshots
    ]
    n, directed = len(numbers), snapshots[0].directed

    def codes(edges: EdgeArrays, member: np.ndarray) -> np.ndarray:
        u, v = member[edges.source], member[edges.target]
        return np.sort(u * n + v if directed else np.minimum(u, v) * n + np.maximum(u, v))

    pairs = pairwise(map(codes, snapshots, members))
    for (before, after), member in zip(pairs, members[1:], strict=True):
        old, now = np.divmod(before, n), np.divmod(after, n)
        new = np.divmod(np.setdiff1d(after, before, assume_unique=True), n)
        tied = degrees(n, *old, "total") > 0
        stays = np.bincount(member, minlength=n) > 0
        degree = degrees(n, *old, kind)
        change = degrees(n, *now, kind) - degree
        yield _step(tied & stays, degree, change, *new, kind, directed)


def timed_steps(edges: EdgeArrays, times: np.ndarray, kind: str) -> Iterator[Step]:
    """Steps between time stamps, merged if many into runs of about equally many edges."""
    order = np.argsort(times, kind="stable")
    source, target, times = edges.source[order], edges.target[order], times[order]
    cuts = np.flatnonzero(np.diff(times, prepend=-1, append=-1))
    if len(cuts) > MOST_TIME_STEPS + 1:
        even = np.linspace(0, len(times), MOST_TIME_STEPS + 1)
        cuts = np.unique(cuts[[1, *np.searchsorted(cuts, even)]])
    n = len(edges.nodes)
    degree, tied = np.zeros(n, int), np.zeros(n, bool)
    for start, stop in pairwise(cuts):
        u, v = source[start:stop], target[start:stop]
        change = degrees(n, u, v, kind)
        if start:
            yield _step(tied, degree, change, u, v, kind, edges.directed)
        degree += change
        tied[u] = tied[v] = True


def edge_times(G: nx.Graph, name: str) -> np.ndarray:
    """The rank in time of each edge that is not a self-loop, from numbers, dates or their text."""
    stamps = pd.Series([t for u, v, t in G.edges(data=name) if u != v], dtype=object)
    if len(stamps) and stamps.isna().all():
        known = dict.fromkeys(key for *_, data in G.edges.data() for key in data)
        raise InputError(f"No edge has the time attribute {name!r}. {suggestion(name, known)}")
    times: Any = pd.to_numeric(stamps, errors="coerce")
    if times.isna().all() and not any(isinstance(stamp, Real) for stamp in stamps.dropna()):
        times = pd.to_datetime(stamps, errors="coerce", format="ISO8601", utc=True)
    bad = np.flatnonzero(times.isna())
    if len(bad):
        edge = [(u, v) for u, v in G.edges if u != v][bad[0]]
        raise InputError(
            f"Edge {edge!r} has {name}={stamps[bad[0]]!r} ({len(bad)} such edges). "
            f"Give every edge a number, or every edge a date such as '2001-12-31'."
        )
    return pd.factorize(times, sort=True)[0]


def _step(
    at_risk: np.ndarray,
    degree: np.ndarray,
    change: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    kind: str,
    directed: bool,
) -> Step:
    nodes = np.flatnonzero(at_risk).astype(np.int32)
    gained = degrees(len(degree), source, target, kind)[nodes].astype(np.int32)
    internal = np.count_nonzero(at_risk[source] & at_risk[target]) * (1 + (kind == "total"))
    total = max(gained.sum(), 1)
    partners = int(np.count_nonzero(degree[~at_risk])) + len(nodes) - 1
    return Step(
        nodes=nodes,
        degree=degree[nodes].astype(np.int32),
        gained=gained,
        kept=max(change[nodes].sum(), 0) / total,
        internal=internal / total,
        ceiling=partners * (2 if directed and kind == "total" else 1),
    )
