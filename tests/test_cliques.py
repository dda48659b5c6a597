from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import nx_lsgm as lsgm


def by_listing(G):
    cliques = list(nx.find_cliques(G))
    member = np.array([[u in clique for u in G] for clique in cliques], int)
    return member.T @ member


@pytest.mark.parametrize(("n", "p"), [(1, 0), (12, 0.1), (30, 0.7), (70, 1), (150, 0.1), (65, 0.5)])
def test_overlap_agrees_with_networkx(n, p):
    G = nx.relabel_nodes(nx.gnp_random_graph(n, p, seed=n), lambda u: (u, "x"))
    G.add_edges_from(((0, "x"), u) for u in list(G)[: 9 * n // 10])  # a hub, with a self-loop
    expected = by_listing(G)
    overlap = lsgm.clique_overlap(G)
    assert list(overlap.index) == list(overlap.columns) == list(G)
    np.testing.assert_array_equal(overlap, expected)
    standardized = lsgm.clique_overlap({1: G}, standardized=True)[1]
    np.testing.assert_allclose(standardized, expected / expected.diagonal()[:, None])


@pytest.mark.parametrize("mutual", [False, True])
def test_directed_cliques(mutual):
    G = nx.gnp_random_graph(20, 0.5, seed=1, directed=True)
    expected = by_listing(G.to_undirected(reciprocal=mutual))
    np.testing.assert_array_equal(lsgm.clique_overlap(G, mutual=mutual), expected)


def test_limits():
    assert lsgm.clique_overlap(nx.turan_graph(9, 3), max_cliques=27).iloc[0, 0] == 9
    with pytest.raises(lsgm.TooLargeError, match="more than 26 maximal cliques"):
        lsgm.clique_overlap(nx.turan_graph(9, 3), max_cliques=26)
    with pytest.raises(lsgm.TooLargeError, match="Period 5 has more than 1,000,000"):
        lsgm.clique_overlap({5: nx.turan_graph(120, 40)})
    with pytest.raises(lsgm.TooLargeError, match="200,000 nodes"):
        lsgm.clique_overlap(nx.empty_graph(200_000))
    assert lsgm.clique_overlap(nx.Graph()).empty


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
@pytest.mark.parametrize("standardized", [False, True])
def test_gee_agrees_with_statsmodels(family, standardized):
    core, panel, rows = nx.gnp_random_graph(14, 0.3, seed=0), {}, []
    for t in range(5):
        G = nx.compose(core, nx.gnp_random_graph(14, 0.15, seed=t + 1))
        G = panel[t] = G.subgraph(range(t, 14)).copy()
        nx.set_node_attributes(G, {u: u % 2 for u in G}, "group")
        overlap = lsgm.clique_overlap(G, standardized=standardized)
        degree = nx.degree_centrality(panel[max(t - 1, 0)])
        for u, v in (permutations if standardized else combinations)(G, 2):
            z, lagged = np.sin(u * v + t), degree[u] + degree[v]
            rows.append((t, u, v, overlap.loc[u, v], 1, u % 2 == v % 2, z, lagged))
    rows = pd.DataFrame(rows, columns=["period", "source", "target", "y", "one", "same", "z", "c"])
    fit = lsgm.clique_overlap_gee(
        panel,
        "same(group) + z + sum(lagged_centrality)",
        dyads=rows[rows.source < rows.target],
        standardized=standardized,
        family=family,
        errors="pair",
    )
    rows = rows[rows.period > 0]
    peer = sm.GEE(
        rows.y,
        rows[["one", "same", "z", "c"]].astype(float),
        100 * rows.source + rows.target,
        family=getattr(sm.families, family.capitalize())(),
        cov_struct=sm.cov_struct.Exchangeable(),
    ).fit(ctol=1e-10)
    np.testing.assert_allclose(fit.params, peer.params, atol=1e-6)
    assert fit.correlation == pytest.approx(peer.cov_struct.dep_params, abs=1e-6)
    if not standardized:  # the peer's clusters would keep a pair's two directions apart
        np.testing.assert_allclose(fit.bse, peer.bse, rtol=1e-5)
    assert f"{len(rows)} dyad-periods" in fit.summary()


def test_gee_without_an_estimate():
    G = nx.disjoint_union(nx.karate_club_graph(), nx.karate_club_graph())
    nx.set_node_attributes(G, {u: u < 34 for u in G}, "copy")
    with pytest.raises(lsgm.NotEstimableError, match="did not converge"):
        lsgm.clique_overlap_gee(G, "same(copy)", family="poisson")
    with pytest.raises(lsgm.NotEstimableError, match="overlap is 1"):
        lsgm.clique_overlap_gee(nx.complete_graph(5))
