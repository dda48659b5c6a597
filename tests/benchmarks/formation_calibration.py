"""How often the formation logit and contingent homophily find what is not there, at 5%."""

import networkx as nx
import numpy as np

import nx_lsgm as lsgm

RUNS = 500


def network(n, tied):
    G = nx.empty_graph(n)
    G.add_edges_from(np.argwhere(np.triu(tied, 1)).tolist())
    return G


def standard_errors(rng):
    """Nodes differ in sociability, and neither covariate matters."""
    kinds = ("row", "pair", "sandwich", "dyadic")
    print("| Nodes | SD of sociability |", " | ".join(kinds), "|")
    for n in (15, 30, 80):
        for spread in (0, 0.8):
            rejected = []
            for _ in range(RUNS):
                own = spread * rng.normal(size=n)
                traits = {u: {"x": rng.normal(), "group": "ab"[u % 2]} for u in range(n)}
                odds = own + own[:, None] - 1.2
                panel = {t: network(n, rng.logistic(size=(n, n)) < odds) for t in range(3)}
                for G in panel.values():
                    nx.set_node_attributes(G, traits)
                plain = {"formula": "sum(x) + same(group)", "centrality": None, "splines": None}
                fits = [lsgm.formation_logit(panel, errors=kind, **plain) for kind in kinds]
                rejected.append([fit.pvalues.to_numpy()[1:] < 0.05 for fit in fits])
            cells = [f"{a:.0%}, {b:.0%}" for a, b in np.mean(rejected, 0)]
            print(f"| {n} | {spread} |", " | ".join(cells), "|", flush=True)


def persistence(rng, n=30, periods=40):
    """Ties persist, dyads are independent, and centrality does not matter."""
    models = {
        "the default": {},
        "a spline alone": {"formula": "cr(since_tie, df=4, constraints='center')"},
        "no past": {"splines": None},
    }
    rejected = []
    for _ in range(RUNS):
        tied, panel = rng.random((n, n)) < 0.2, {}
        for t in range(periods):
            tied = rng.random((n, n)) < np.where(tied, 0.92, 0.02)
            panel[t] = network(n, tied)
        fits = [lsgm.formation_logit(panel, **options) for options in models.values()]
        rejected.append([fit.pvalues["sum(lagged_centrality)"] < 0.05 for fit in fits])
    for name, rate in zip(models, np.mean(rejected, 0), strict=True):
        print(f"Centrality is significant with {name}: {rate:.1%}", flush=True)


def permutations(rng, shuffles=1000):
    """The traits are shuffled over the nodes of a real network."""
    G = nx.les_miserables_graph()
    traits = [{"x": rng.normal(), "group": "abc"[u % 3]} for u in range(len(G))]
    weights = {"a": [0.8, 0.2], "b": [0.5, 0.5], "c": [0.1, 0.9]}
    for name, ties in {"binary": {}, "graded": {"weight": "weight", "high": 3}}.items():
        rejected = []
        for _ in range(shuffles):
            nx.set_node_attributes(G, dict(zip(G, rng.permutation(traits), strict=True)))
            found = lsgm.contingent_homophily(
                G, ["x", "group"], weights=weights, by="group", seed=rng, **ties
            )
            rejected.append([found.pvalue <= 0.05, abs(found.statistic) > 1.96])
        by_shuffle, by_t = np.mean(rejected, 0)
        print(f"Contingent homophily, {name} ties: p-value {by_shuffle:.1%}, T {by_t:.1%}")


if __name__ == "__main__":
    for study in (standard_errors, persistence, permutations):
        study(np.random.default_rng(1))
