"""Networks grown with a known attachment kernel."""

import networkx as nx
import numpy as np


def grow(n, exponent, seed, *, m=2, directed=False):
    """Each new node ties to m others, with weight degree^exponent, or (in-degree + 1)^exponent."""
    rng = np.random.default_rng(seed)
    G = nx.DiGraph() if directed else nx.Graph()
    G.add_edges_from(((u, v) for u in range(m + 1) for v in range(u)), time=m)
    base = np.full(n, 1.0 if directed else float(m))
    if directed:
        base[: m + 1] += np.arange(m, -1, -1)
    weight = base**exponent
    for new in range(m + 1, n):
        cumulative, chosen = weight[:new].cumsum(), set()
        while len(chosen) < m:
            chosen.add(int(cumulative.searchsorted(rng.random() * cumulative[-1])))
        for old in chosen:
            G.add_edge(new, old, time=new)
            base[old] += 1
            weight[old] = base[old] ** exponent
    return G


def snapshots(G, sizes):
    """The graph on its first nodes, for each of these numbers of nodes."""
    nodes, panel = list(G), {}
    for size in sizes:
        kept = set(nodes[:size])
        panel[size] = type(G)()
        panel[size].add_nodes_from(nodes[:size])
        panel[size].add_edges_from((u, v) for u, v in G.edges if u in kept and v in kept)
    return panel
