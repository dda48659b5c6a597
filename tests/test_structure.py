import itertools

import igraph as ig
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

import nx_lsgm as lsgm
from nx_lsgm.arrays.graph import edge_arrays
from nx_lsgm.numerics import perron

MEASURES = ["degree", "betweenness", "closeness", "eigenvector"]


def random_graph(seed, directed, n=None, degree=None):
    rng = np.random.default_rng(seed)
    n = n or int(rng.choice([12, 70, 300]))
    return nx.gnm_random_graph(n, int(n * (degree or rng.uniform(0.6, 5))), seed, directed)


def connected_graph(seed, directed):
    G = random_graph(seed, directed)
    nx.add_cycle(G, np.random.default_rng(seed).permutation(len(G)).tolist())
    return G


def gaps(scores):
    scores = np.array(list(scores.values()) if isinstance(scores, dict) else scores)
    return (scores.max() - scores).sum()


@pytest.mark.parametrize(
    ("G", "expected"),
    [
        (nx.florentine_families_graph(), [0.2747253, 0.4368132, 0.3224523, 0.3211358, 0.1914894]),
        (nx.karate_club_graph(), [0.3996212, 0.4055572, 0.2981949, 0.3410188, 0.2556818]),
    ],
)
def test_published_values(G, expected):
    found = [*(lsgm.centralization(G, measure) for measure in MEASURES), lsgm.transitivity(G)]
    assert found == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("alliances", [3620, 12, 0.926051, 0.297823]), ("trade", [7788, 10, 0.668052, 0.528410])],
)
def test_world_in_2002(shared, name, expected):
    states = pd.read_csv(shared / "data/world/states.csv").query("year == 2002")
    ties = pd.read_csv(shared / f"data/world/{name}.csv.gz").query("year == 2002")
    G = nx.from_pandas_edgelist(ties, "ccode1", "ccode2")
    G.add_nodes_from(states.ccode)
    found = lsgm.structure(G)[["edges", "components", "transitivity", "centralization"]]
    assert found.tolist() == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_structure_agrees_with_networkx(seed, directed):
    G = random_graph(seed, directed)
    G.add_edges_from([(v, u) for u, v in list(G.edges)[::3]])
    sizes = [len(part) for part in nx.connected_components(G.to_undirected())]
    closed = [G.has_edge(i, k) for i in G for j in G[i] for k in G[j] if k != i]
    expected = [len(G), G.size(), nx.density(G), nx.number_of_isolates(G), len(sizes), max(sizes)]
    assert lsgm.structure(G).tolist()[:7] == pytest.approx([*expected, np.mean(closed)])
    if not directed:
        assert lsgm.transitivity(G) == pytest.approx(nx.transitivity(G))
        assert lsgm.transitivity(G) == pytest.approx(
            ig.Graph.from_networkx(G).transitivity_undirected()
        )


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_path_measures_agree_with_igraph(seed, directed):
    G = random_graph(seed, directed)
    n, peer = len(G), ig.Graph.from_networkx(G)
    most = (n - 1) ** 2 * (n - 2) / (1 if directed else 2)
    assert lsgm.centralization(G, "betweenness") == pytest.approx(gaps(peer.betweenness()) / most)
    for mode, peer_mode in [(None, "in"), ("out", "out"), ("total", "all")]:
        most = (n - 1) ** 2 if directed and mode != "total" else (n - 1) * (n - 2) / 2
        expected = gaps(peer.harmonic_centrality(mode=peer_mode, normalized=False)) / most
        assert lsgm.centralization(G, "harmonic", mode=mode) == pytest.approx(expected)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_closeness_and_eigenvector_agree_with_networkx(seed, directed):
    G = connected_graph(seed, directed)
    n = len(G)
    most = (n - 1) ** 2 / n if directed else (n - 1) * (n - 2) / (2 * n - 3)
    assert lsgm.centralization(G, "closeness") == pytest.approx(
        gaps(nx.closeness_centrality(G)) / most
    )
    most = n - 1 if directed else (n - 2) / 2**0.5
    assert lsgm.centralization(G, "eigenvector") == pytest.approx(
        gaps(nx.eigenvector_centrality_numpy(G)) / most
    )


def dense_eigenvector(G):
    with threadpool_limits(1):  # beside other tests, threads make this twenty times slower
        values, vectors = np.linalg.eig(nx.to_numpy_array(G).T)
    return np.abs(vectors[:, values.real.argmax()])


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_eigenvector_of_a_graph_in_pieces(seed, directed):
    G = random_graph(seed, directed, 250, 1.6)
    most = 249 if directed else 248 / 2**0.5
    assert lsgm.centralization(G, "eigenvector") == pytest.approx(gaps(dense_eigenvector(G)) / most)


def test_eigenvector_with_crowded_eigenvalues():
    n = 3000
    exact = np.sin(np.pi * np.arange(1, n + 1) / (n + 1)) * np.sqrt(2 / (n + 1))
    assert lsgm.centralization(nx.path_graph(n), "eigenvector") == pytest.approx(
        gaps(exact) / ((n - 2) / 2**0.5), rel=1e-5
    )
    ring = nx.cycle_graph(400, nx.DiGraph)
    assert lsgm.centralization(ring, "eigenvector") == pytest.approx(0, abs=1e-9)
    ring.add_edge(0, 150)
    matrix = nx.to_scipy_sparse_array(ring, dtype=float).T.tocsr()
    assert perron.leading_eigenvector(matrix, False) == pytest.approx(dense_eigenvector(ring))


def test_a_star_is_one():
    star = nx.star_graph(8)
    for measure in ["degree", "in_degree", "betweenness", "closeness", "harmonic", nx.pagerank]:
        assert lsgm.centralization(star, measure) == pytest.approx(1)
    outward = nx.DiGraph(list(star.edges))
    assert lsgm.centralization(outward, "out_degree") == 1
    assert lsgm.centralization(outward.reverse(), mode="in") == 1
    assert lsgm.centralization(outward.reverse(), "harmonic") == 1
    assert lsgm.centralization(star.to_directed()) == 1
    assert lsgm.centralization(star.to_directed(), "betweenness") == 1


@pytest.mark.parametrize("measure", [*MEASURES, "harmonic"])
def test_the_denominator_is_the_maximum_over_all_graphs_of_five_nodes(measure):
    graphs = dict(enumerate(G for G in nx.graph_atlas_g()[:53] if len(G) == 5))
    assert lsgm.centralization(graphs, measure).max() == pytest.approx(1)


def test_own_scores():
    G = connected_graph(1, True)
    n = len(G)
    expected = lsgm.centralization(G, "in_degree")
    assert lsgm.centralization(G, nx.in_degree_centrality) == pytest.approx(expected)
    degrees = dict(G.in_degree)
    for scores in (degrees, G.in_degree, list(degrees.values()), pd.Series(degrees)[::-1]):
        assert lsgm.centralization(G, scores, maximum=(n - 1) ** 2) == pytest.approx(expected)
    with pytest.raises(lsgm.InputError, match="maximum="):
        lsgm.centralization(G, degrees)
    with pytest.raises(lsgm.InputError, match="Node 3 "):
        lsgm.centralization(G, degrees | {3: np.nan}, maximum=1)
    heavy = nx.star_graph(4)
    nx.set_edge_attributes(heavy, 5, "weight")
    with pytest.raises(lsgm.UndefinedError, match="not the most centralized"):
        lsgm.centralization(heavy, lambda G: G.degree(weight="weight"))


@pytest.mark.parametrize(
    ("G", "measure", "reason"),
    [
        (nx.path_graph(2), "degree", "3 nodes"),
        (nx.Graph(), "harmonic", "3 nodes"),
        (nx.Graph([(0, 1), (2, 3)]), "closeness", "2 components"),
        (nx.path_graph(3, nx.DiGraph), "closeness", "strongly"),
        (nx.Graph([(0, 1), (2, 3)]), "eigenvector", "share the largest"),
        (nx.path_graph(3, nx.DiGraph), "eigenvector", "no directed cycle"),
        (nx.empty_graph(3), "eigenvector", "no edges"),
    ],
)
def test_undefined_centralization(G, measure, reason):
    with pytest.raises(lsgm.UndefinedError, match=reason):
        lsgm.centralization(G, measure)
    table = lsgm.centralization({1990: G}, measure)
    assert np.isnan(table[1990])
    assert reason in table.attrs["undefined"][1990]


def test_a_panel_has_one_row_a_period_and_keeps_reasons():
    pairs = nx.Graph([(0, 1), (2, 3)])
    table = lsgm.structure({3: nx.complete_graph(4), 1: nx.Graph(), 2: pairs})
    assert table.index.tolist() == [1, 2, 3]
    assert table.components.tolist() == [0, 2, 1]
    assert table.transitivity.isna().tolist() == [True, True, False]
    missing = {period: list(row.index[row]) for period, row in table.isna().iterrows() if row.any()}
    assert {period: list(row) for period, row in table.attrs["undefined"].items()} == missing
    with pytest.raises(lsgm.UndefinedError, match="two-paths"):
        lsgm.transitivity(pairs)


def test_loops_and_weights_are_ignored_and_multigraphs_refused():
    G = nx.les_miserables_graph()
    bare = nx.Graph(list(G.edges))
    G.add_edge("Valjean", "Valjean")
    assert lsgm.structure(G).equals(lsgm.structure(bare))
    with pytest.raises(lsgm.InputError, match="Multigraph"):
        lsgm.structure(nx.MultiGraph(G))


LABELS = [
    lambda v: 4000 - 3 * v,
    lambda v: -v,  # -1 and -2 share a hash
    lambda v: np.int64(v),
    lambda v: v * 10**12,
    lambda v: v + 2**70,
    str,
    lambda v: (v, "x") if v % 2 else v,
]


@pytest.mark.parametrize(("label", "directed"), list(itertools.product(LABELS, [False, True])))
def test_edge_arrays_follow_the_graph(label, directed):
    G = nx.relabel_nodes(random_graph(0, directed, 1200, 9), label)
    nx.set_edge_attributes(G, {edge: place for place, edge in enumerate(G.edges)}, "w")
    for H in (G, G.subgraph(list(G)[::3]), G.subgraph(list(G)[5:])):
        edges = edge_arrays(H, "w")
        found = zip(edges.source, edges.target, edges.weight, strict=True)
        assert edges.nodes == list(H)
        assert [(edges.nodes[u], edges.nodes[v], w) for u, v, w in found] == list(H.edges.data("w"))
