"""Structure and homophily against igraph and NetworkX, each from a NetworkX graph.

python -m tests.benchmarks.structure [fraction of the full size]
"""

import sys

import igraph as ig
import networkx as nx
import numpy as np

import nx_lsgm as lsgm
from tests.benchmarks.timing import best_time, row


def to_igraph(G):
    """Quicker than ``Graph.from_networkx``, which also copies attributes."""
    position = {node: place for place, node in enumerate(G)}
    if all(node == place for node, place in position.items()):
        return ig.Graph(len(G), list(G.edges()))
    return ig.Graph(len(G), [(position[u], position[v]) for u, v in G.edges()])


def compare(work, ours, *peers):
    """Check that each (name, function, target) gives our value, and print its row."""
    value = ours()
    seconds = best_time(ours)
    for name, peer, target in peers:
        found = []

        def run(peer=peer, found=found):
            found.append(peer())

        peer_seconds = best_time(run, 1 if name == "networkx" else 3)
        assert np.isclose(found[0], value), (work, name, found[0], value)
        row(work, seconds, name, peer_seconds, target)


def large(G, labels):
    rng = np.random.default_rng(0)
    for data in G.nodes.values():
        data.update(party="abcde"[rng.integers(5)], age=rng.integers(20, 80) + 0.5)
    size = f"{G.size():,} edges, {labels} labels"
    compare(
        f"Transitivity, {size}",
        lambda: lsgm.transitivity(G),
        ("igraph", lambda: to_igraph(G).transitivity_undirected(), 2),
        ("networkx", lambda: nx.transitivity(G), 8),
    )
    compare(
        f"Nominal homophily, {size}",
        lambda: lsgm.homophily(G, "party", permutations=0).coefficient,
        ("networkx", lambda: nx.attribute_assortativity_coefficient(G, "party"), 2),
    )
    compare(
        f"Continuous homophily, {size}",
        lambda: lsgm.homophily(G, "age", permutations=0).coefficient,
        ("networkx", lambda: nx.numeric_assortativity_coefficient(G, "age"), 2),
    )


def paths(G, shape):
    n = len(G)

    def gaps(scores):
        return n * max(scores) - sum(scores)

    compare(
        f"Betweenness centralization, {shape}, {n:,} nodes",
        lambda: lsgm.centralization(G, "betweenness"),
        ("igraph", lambda: gaps(to_igraph(G).betweenness()) * 2 / ((n - 1) ** 2 * (n - 2)), 1),
    )
    compare(
        f"Closeness centralization, {shape}, {n:,} nodes",
        lambda: lsgm.centralization(G, "closeness"),
        ("igraph", lambda: gaps(to_igraph(G).closeness()) * (2 * n - 3) / ((n - 1) * (n - 2)), 1),
    )


def main(fraction=1.0):
    G = nx.powerlaw_cluster_graph(int(200_000 * fraction), 5, 0.3, seed=1)
    large(G, "integer")
    G = nx.relabel_nodes(G, {node: f"user{node}" for node in G})
    large(G, "text")
    del G
    n = int(5000 * fraction**0.5)
    paths(nx.barabasi_albert_graph(n, 5, seed=1), "Barabási-Albert")
    paths(nx.connected_watts_strogatz_graph(n, 10, 0.05, seed=1), "small world")
    paths(nx.grid_2d_graph(50, n // 50), "grid")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
