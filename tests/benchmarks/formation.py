"""The formation logit on a million dyad-years, the overlap GEE and cliques, against their peers."""

import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd

import nx_lsgm as lsgm
from nx_lsgm.arrays.checks import checked_logit
from nx_lsgm.arrays.dyads import dyad_set
from nx_lsgm.arrays.formula import design
from nx_lsgm.arrays.history import pairs_of, with_centrality, with_since_tie
from nx_lsgm.numerics.duration import natural_spline
from tests.benchmarks.timing import best_time, row

FORMULA = "same(bloc) + absdiff(wealth) + either(major) + log_distance"


def world(nodes, years):
    """A panel with persistent, homophilous ties, and its table of dyads."""
    rng = np.random.default_rng(1)
    bloc, wealth = rng.integers(4, size=nodes), rng.normal(size=nodes)
    attributes = [
        (u, {"bloc": f"bloc {bloc[u]}", "wealth": wealth[u], "major": u % 10 == 0})
        for u in range(nodes)
    ]
    u, v = np.triu_indices(nodes, 1)
    distance = rng.normal(8, 1, len(u))
    odds = -0.3 + (bloc[u] == bloc[v]) - 0.4 * abs(wealth[u] - wealth[v]) - 0.5 * distance
    tied, panel, tables = np.zeros(len(u), bool), {}, []
    for year in range(1900, 1900 + years):
        tied = rng.logistic(size=len(u)) < odds + 6.5 * tied
        G = panel[year] = nx.Graph()
        G.add_nodes_from(attributes)
        G.add_edges_from(zip(u[tied].tolist(), v[tied].tolist(), strict=True))
        tables.append(
            pd.DataFrame({"source": u, "target": v, "period": year, "log_distance": distance})
        )
    return panel, pd.concat(tables, ignore_index=True)


def logit_rows():
    import statsmodels.api as sm

    panel, table = world(200, 52)
    ours = lsgm.formation_logit(panel, FORMULA, dyads=table)
    dyads = with_since_tie(with_centrality(dyad_set(panel, table), "degree"))
    dyads = dyads.take(np.arange(len(dyads)) >= dyads.start[1])
    linear = design(dyads, f"{FORMULA} + sum(lagged_centrality) + lagged()").X
    since = np.maximum(dyads.table["since_tie"].to_numpy(), 1)
    X = np.column_stack([linear, natural_spline(since, np.array(ours.knots))])
    clustered = {"cov_type": "cluster", "cov_kwds": {"groups": pairs_of(dyads).of_row}}
    np.testing.assert_allclose(ours.params, sm.Logit(dyads.y, X).fit(disp=0).params, rtol=1e-6)

    size = f"{len(X):,} dyad-years, {X.shape[1]} terms"
    alone = best_time(lambda: checked_logit(X, dyads.y, list(ours.params.index)))
    peer = best_time(lambda: sm.Logit(dyads.y, X).fit(disp=0))
    row(f"Logit from the design, {size}", alone, "statsmodels", peer, 2)
    whole = best_time(lambda: lsgm.formation_logit(panel, FORMULA, dyads=table))
    peer = best_time(lambda: sm.Logit(dyads.y, X).fit(disp=0, **clustered))
    work = "`formation_logit` from the graphs, with node-robust errors and effects"
    row(work, whole, "statsmodels from the design, with pair-clustered errors", peer, 2)


def gee_row():
    import statsmodels.api as sm

    panel, table = world(100, 20)
    dyads = dyad_set(panel, table)
    X, groups = design(dyads, FORMULA).X, pairs_of(dyads).of_row
    upper = np.triu_indices(100, 1)
    y = np.concatenate([t.to_numpy()[upper] for t in lsgm.clique_overlap(panel).values()])
    ours = best_time(lambda: lsgm.clique_overlap_gee(panel, FORMULA, dyads=table))
    peer = best_time(lambda: sm.GEE(y, X, groups, cov_struct=sm.cov_struct.Exchangeable()).fit(), 1)
    work = f"`clique_overlap_gee` from the graphs, {len(y):,} dyad-years"
    row(work, ours, "statsmodels from the design", peer, 2)


def clique_row(nodes, density):
    import igraph
    from scipy import sparse

    G = nx.gnp_random_graph(nodes, density, seed=1)

    def by_igraph():
        cliques = igraph.Graph(nodes, list(G.edges)).maximal_cliques()
        members = np.fromiter((u for clique in cliques for u in clique), int)
        starts = np.cumsum([0, *map(len, cliques)])
        incidence = sparse.csr_array((np.ones(len(members), int), members, starts))
        return (incidence.T @ incidence).toarray()

    np.testing.assert_array_equal(lsgm.clique_overlap(G), by_igraph())
    ours, peer = best_time(lambda: lsgm.clique_overlap(G)), best_time(by_igraph)
    row(f"`clique_overlap`, {nodes:,} nodes at density {density}", ours, "igraph", peer, 2)


def peak_memory():
    """In a process of its own, with the graphs and the table counted."""
    import resource

    panel, table = world(200, 52)
    lsgm.formation_logit(panel, FORMULA, dyads=table)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    verdict = "met" if peak < 2 else "MISSED"
    print(f"Peak memory of `formation_logit`: {peak:.2f} GB (under 2 GB, {verdict})\n")


if __name__ == "__main__":
    if sys.argv[1:] == ["memory"]:
        peak_memory()
    else:
        subprocess.run([sys.executable, "-m", __spec__.name, "memory"], check=True)
        logit_rows()
        gee_row()
        clique_row(190, 0.5)
        clique_row(3000, 0.02)
