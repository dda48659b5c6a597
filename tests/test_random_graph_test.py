import itertools
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import nx_lsgm as lsgm
from nx_lsgm.numerics import random_graphs
from nx_lsgm.numerics.random_graphs import SameDegrees, SameEdgeCount


def as_set(edges, directed):
    return frozenset((u, v) if directed else (min(u, v), max(u, v)) for u, v in edges)


def all_graphs(n, edges, directed):
    pairs = (itertools.permutations if directed else itertools.combinations)(range(n), 2)
    return map(frozenset, itertools.combinations(pairs, edges))


def degrees(edges, directed):
    return Counter((node, end * directed) for edge in edges for end, node in enumerate(edge))


def assert_uniform(drawn, possible, directed):
    seen = Counter(as_set(zip(*edges, strict=True), directed) for edges in drawn)
    assert set(seen) == set(possible)
    assert stats.chisquare(list(seen.values())).pvalue > 1e-3


@pytest.mark.parametrize(("n", "directed"), [(4, False), (5, False), (3, True)])
def test_same_edge_count_is_uniform(n, directed):
    drawn = SameEdgeCount(n, 3, directed).draw(3000, np.random.default_rng(0))
    assert_uniform(drawn, all_graphs(n, 3, directed), directed)


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    "G",
    [
        nx.Graph([(0, 1), (0, 2), (0, 3), (1, 2), (3, 4), (4, 5)]),
        nx.complement(nx.path_graph(6)),
        nx.DiGraph([(0, 1), (1, 0), (1, 2), (2, 3), (3, 4)]),
        nx.cycle_graph(3, nx.DiGraph),
    ],
)
def test_same_degrees_is_uniform(G, compiled, monkeypatch):
    if compiled:
        monkeypatch.setattr(random_graphs, "UNCOMPILED_EDGES", 0)
    directed, rng = G.is_directed(), np.random.default_rng(0)
    chain = SameDegrees.around(len(G), *np.array(G.edges).T, directed, rng)
    possible = [
        edges
        for edges in all_graphs(len(G), G.size(), directed)
        if degrees(edges, directed) == degrees(G.edges, directed)
    ]
    assert_uniform(chain.draw(600 if compiled else 6000, rng), possible, directed)


@pytest.mark.parametrize("directed", [False, True])
def test_swaps_keep_a_large_graph_simple_and_forget_it(directed):
    G = nx.powerlaw_cluster_graph(2000, 4, 0.8, seed=0)
    G = nx.DiGraph(list(G.edges)) if directed else G
    rng = np.random.default_rng(0)
    (drawn,) = SameDegrees.around(len(G), *np.array(G.edges).T, directed, rng).draw(1, rng)
    edges = as_set(zip(*drawn, strict=True), directed)
    assert degrees(edges, directed) == degrees(G.edges, directed)
    assert all(u != v for u, v in edges)
    assert len(edges & as_set(G.edges, directed)) < 0.08 * G.size()


def test_the_mean_count_of_triangles_is_the_exact_one():
    result = lsgm.random_graph_test(nx.karate_club_graph(), "triangles", seed=0)
    exact = 5984 * (78 * 77 * 76) / (561 * 560 * 559)
    assert result.observed == 45
    assert result.mean == pytest.approx(exact, abs=4 * result.sd / 999**0.5)
    assert result.pvalue == 0.002


def test_a_function_sees_the_same_draws_and_the_node_attributes():
    G = nx.karate_club_graph()
    wanted = {
        "ours": "transitivity",
        "theirs": nx.transitivity,
        "club": lambda G: nx.attribute_assortativity_coefficient(G, "club"),
    }
    table = lsgm.random_graph_test(G, wanted, null="degrees", draws=49, seed=0)
    assert table.loc["ours"].tolist() == pytest.approx(table.loc["theirs"].tolist())
    assert table.loc["club", "z"] > 4


@pytest.mark.parametrize("null", ["edges", "degrees"])
def test_threads_do_not_change_the_result(null):
    G = nx.gnm_random_graph(2000, 9000, seed=0)
    one, two = (lsgm.random_graph_test(G, null=null, draws=40, seed=1, n_jobs=j) for j in (1, 2))
    assert one.simulated.tolist() == two.simulated.tolist()


def test_a_statistic_that_the_null_fixes_is_refused():
    G = nx.karate_club_graph()
    with pytest.raises(lsgm.UndefinedError, match='null="edges"'):
        lsgm.random_graph_test(G, "centralization", null="degrees")
    panel = {1: G, 2: nx.empty_graph(5)}
    table = lsgm.random_graph_test(panel, ["transitivity", "density"], draws=19, seed=0)
    assert table.pvalue.notna().tolist() == [True, False, False, False]
    assert "two-paths" in table.attrs["undefined"][2]["transitivity"]["pvalue"]
    assert lsgm.random_graph_test(panel, draws=19).index.tolist() == [1, 2]


def test_draws_without_a_value_are_left_out_with_a_warning():
    with pytest.warns(lsgm.DataWarning, match="undefined on"):
        result = lsgm.random_graph_test(
            nx.florentine_families_graph(), "closeness_centralization", draws=60, seed=0
        )
    assert 2 <= result.draws < 60


@pytest.mark.parametrize("G", [nx.star_graph(5), nx.complete_graph(5)])
def test_a_graph_that_its_degrees_determine(G):
    result = lsgm.random_graph_test(G, null="degrees", draws=19, seed=0)
    assert result.pvalue == 1
    assert np.isnan(result.z)
    assert "same on every" in result.undefined["z"]


@pytest.mark.parametrize("directed", [False, True])
def test_a_long_panel_has_the_draws_of_a_short_one(directed):
    panel = {t: nx.gnm_random_graph(12, 25, seed=t, directed=directed) for t in range(10)}
    long, short = (
        lsgm.random_graph_test({t: panel[t] for t in range(count)}, null="degrees", seed=1)
        for count in (10, 2)
    )
    assert long.iloc[:2].to_numpy().tolist() == short.to_numpy().tolist()
