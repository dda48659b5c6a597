"""How often the permutation and random-graph tests reject at 5% when their null is true.

python -m tests.benchmarks.permutation_level
"""

import networkx as nx
import numpy as np

import nx_lsgm as lsgm

REPEATS = 1000

GRAPHS = {
    "karate club, weighted": (nx.karate_club_graph(), "weight"),
    "Barabási-Albert, 200 nodes": (nx.barabasi_albert_graph(200, 2, seed=1), None),
    "directed scale-free, 150 nodes": (nx.DiGraph(nx.scale_free_graph(150, seed=1)), None),
    "cliques, 120 nodes": (nx.relaxed_caveman_graph(12, 10, 0.1, seed=1), None),
}
ATTRIBUTES = {
    "three even groups": lambda n, rng: np.resize(list("abc"), n),
    "a minority of 15%": lambda n, rng: np.arange(n) < 0.15 * n,
    "lognormal": lambda n, rng: rng.lognormal(size=n),
}


def report(test, design, pvalues):
    rate = np.mean(np.array(pvalues) <= 0.05)
    verdict = "met" if 0.03 <= rate <= 0.07 else "MISSED"
    print(f"| {test} | {design} | {rate:.1%} | 3 to 7%, {verdict} |", flush=True)


def shuffled_pvalue(G, values, weight, rng):
    nx.set_node_attributes(G, dict(zip(G, rng.permutation(values).tolist(), strict=True)), "x")
    return lsgm.homophily(G, "x", weight=weight, seed=rng).pvalue


def rewired(G, rng):
    """A graph with the same degrees, from NetworkX's own swaps."""
    swaps = 10 * G.size()
    return nx.double_edge_swap(G.copy(), swaps, 100 * swaps, seed=int(rng.integers(2**31)))


def main():
    rng = np.random.default_rng(0)
    for graph, (G, weight) in GRAPHS.items():
        for attribute, make in ATTRIBUTES.items():
            values = make(len(G), rng)
            pvalues = [shuffled_pvalue(G, values, weight, rng) for _ in range(REPEATS)]
            report("homophily", f"{graph}; {attribute}", pvalues)
    G = nx.barabasi_albert_graph(40, 4, seed=1)
    nulls = {
        "edges": lambda: nx.gnm_random_graph(len(G), G.size(), int(rng.integers(2**31))),
        "degrees": lambda: rewired(G, rng),
    }
    for null, draw in nulls.items():
        tests = (
            lsgm.random_graph_test(draw(), null=null, draws=199, seed=rng) for _ in range(REPEATS)
        )
        report(
            "random_graph_test", f"transitivity, 40 nodes, same {null}", [t.pvalue for t in tests]
        )


if __name__ == "__main__":
    main()
