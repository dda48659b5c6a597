import copy
import subprocess
import sys
from math import sqrt

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_lsgm as lsgm
from tests.dense_model import TERMS, Dense, all_pairs, network, term


def links(F):
    return {frozenset(edge) for edge in F.edges}


@pytest.fixture
def figure_1():
    G = nx.Graph()
    G.add_nodes_from((node, {"id": node, "colour": node % 2}) for node in range(1, 7))
    G.add_edges_from([(1, 3), (3, 5), (2, 4), (4, 6), (1, 2)])
    return G


def test_figure_1b(figure_1):
    F = lsgm.flip(figure_1, lsgm.within("colour"))
    assert set(F) == {(1, 3), (3, 5), (2, 4), (4, 6), (1, 2)}
    assert links(F) == links(nx.Graph([((1, 3), (3, 5)), ((2, 4), (4, 6))]))


def test_figure_1c(figure_1):
    F = lsgm.flip(figure_1, lsgm.between("colour"))
    assert links(F) == {frozenset([a, b]) for a in [(1, 3), (3, 5)] for b in [(2, 4), (4, 6)]}
    assert F.degree[1, 2] == 0


def test_figure_1d(figure_1):
    F = lsgm.flip(figure_1, lsgm.distance("id"))
    assert F.number_of_edges() == 10
    assert F[1, 2][1, 3]["weight"] == 1
    assert F[1, 2][4, 6]["weight"] == 5
    assert F[1, 3][2, 4]["weight"] == pytest.approx(sqrt(2))


@pytest.mark.parametrize(
    "G",
    [
        nx.les_miserables_graph(),
        nx.star_graph(30),
        nx.grid_2d_graph(3, 4),
        nx.Graph([(3, "a"), ("a", (1, 2)), (2.5, frozenset()), ((1, 2), 3)]),
        nx.empty_graph(3),
        nx.Graph(),
    ],
)
def test_default_is_the_line_graph(G):
    F, L = lsgm.flip(G), nx.line_graph(G)
    assert list(F) == list(G.edges)
    assert set(F) == set(L)
    assert links(F) == links(L)


@pytest.mark.parametrize("potential", [False, True])
@pytest.mark.parametrize("directed", [False, True])
def test_every_term_gives_its_dense_matrix(directed, potential):
    G = network(range(8), 1, directed, density=0.5)
    pairs = all_pairs(G) if potential else list(G.edges)
    dense = Dense(G, pairs)
    for name in TERMS.keys() - ({"reciprocal"} if not directed else set()):
        F, W = lsgm.flip(G, term(name), potential=potential), dense.matrix(name)
        assert list(F) == pairs
        assert [present for _, present in F.nodes(data="present")] == dense.y.tolist()
        np.testing.assert_allclose(nx.to_numpy_array(F), W, atol=1e-300, err_msg=name)
        everywhere = term(name).name.startswith("distance")
        assert 2 * F.number_of_edges() == (W.size - len(W) if everywhere else (W != 0).sum()), name


@pytest.mark.parametrize("G", [nx.empty_graph(3), nx.path_graph(2)])
def test_no_edge_or_one(G):
    G = G.to_directed()
    nx.set_node_attributes(G, dict(network(G, 1).nodes.data()))
    G.remove_edges_from([(1, 0)])
    for name in TERMS:
        F = lsgm.flip(G, term(name))
        assert (list(F), list(F.edges)) == (list(G.edges), [])


def test_attributes_are_copied_and_nothing_is_shared():
    G = nx.Graph([(0, 1, {"since": 1990, 5: "five"}), (1, 2), (2, 0)])
    before = copy.deepcopy(G)
    F = lsgm.flip(G)
    assert F.nodes[0, 1] == {"since": 1990, 5: "five", "present": True}
    F.nodes[0, 1]["since"] = F[0, 1][1, 2]["weight"] = 7
    assert nx.utils.graphs_equal(G, before)
    assert (F[1, 2][0, 1]["weight"], F[0, 1][0, 2]["weight"]) == (7, 1)


def test_dyads_set_the_nodes_their_order_and_their_classes():
    table = pd.DataFrame({"source": [3, 0, 1, 0], "target": [2, 1, 2, 3], "sea": [1, 1, 0, 1]})
    G, same_sea = nx.path_graph(4), lsgm.same_class("sea")
    F = lsgm.flip(G, same_sea, potential=True, dyads=table)
    assert list(F) == [(2, 3), (0, 1), (1, 2), (0, 3)]
    assert dict(F.degree) == {(2, 3): 2, (0, 1): 2, (1, 2): 0, (0, 3): 2}
    assert links(lsgm.flip(G, same_sea, dyads=table)) == {frozenset([(0, 1), (2, 3)])}
    with pytest.raises(lsgm.InputError, match=r"Edge \(2, 3\) is not in `dyads`"):
        lsgm.flip(G, dyads=table[1:])


def test_bipartite():
    G = nx.complete_bipartite_graph(2, 3)
    pairs = list(G.edges)
    G.remove_edge(0, 2)
    assert list(lsgm.flip(G, potential=True, bipartite=True)) == pairs


def test_missing_values_and_self_loops_are_counted(figure_1):
    del figure_1.nodes[6]["id"]
    with pytest.raises(lsgm.InputError, match="Node 6 has no 'id'"):
        lsgm.flip(figure_1, lsgm.distance("id"))
    figure_1.add_edge(1, 1)
    with pytest.warns(lsgm.DataWarning, match="1 self-loop"):
        F = lsgm.flip(figure_1, lsgm.distance("id"), missing="drop")
    assert set(F) == {(1, 2), (1, 3), (2, 4), (3, 5)}
    assert (F.graph["dropped"], F.graph["self_loops"]) == (1, 1)


def test_sparse_results_never_visit_all_pairs():
    n = 60_000  # all pairs of its edges would need 14 GB as one array
    G = nx.path_graph(n + 1, nx.DiGraph)
    nx.set_node_attributes(G, {v: {"x": v, "trio": v // 3} for v in G})
    expected = {
        lsgm.shared_node(): n - 1,
        lsgm.proximity("x", radius=1.5): n - 1,
        lsgm.proximity("x", bandwidth=0.05): n - 1,
        lsgm.within("trio"): n // 3,
        lsgm.reciprocal(): 0,
    }
    for dependence, edges in expected.items():
        assert lsgm.flip(G, dependence).number_of_edges() == edges


@pytest.mark.parametrize(
    "dependence", [lsgm.shared_node(), lsgm.distance("x"), lsgm.proximity("x", radius=0.5)]
)
def test_too_big_is_refused_with_its_size(dependence):
    G = nx.star_graph(100_000)
    nx.set_node_attributes(G, {v: v == 1 for v in G}, "x")
    with pytest.raises(lsgm.TooLargeError, match=r"100,000 nodes and [45],[\d,]+ edges.* GB"):
        lsgm.flip(G, dependence)


@pytest.mark.parametrize(
    ("G", "dependence", "message"),
    [
        (nx.path_graph(3), lsgm.triangles(), "no flipped graph"),
        (nx.path_graph(3), lsgm.reciprocal(), "needs a directed graph"),
        (nx.path_graph(3), [lsgm.shared_node()] * 2, "one dependence term"),
        (nx.path_graph(3), [], "one dependence term"),
        (nx.path_graph(3), lsgm.shared_node, "Call it"),
        (nx.karate_club_graph(), lsgm.within("clubs"), "'clubs'.*'club'"),
        (nx.karate_club_graph(), lsgm.distance("club"), "needs finite numbers"),
        (nx.MultiGraph([(0, 1)]), None, "Multigraph"),
        ({1990: nx.path_graph(3)}, None, "one graph"),
        ([(0, 1)], None, "networkx Graph"),
    ],
)
def test_bad_input(G, dependence, message):
    with pytest.raises(lsgm.InputError, match=message):
        lsgm.flip(G, dependence)


def test_too_many_potential_edges_are_refused_before_they_are_listed():
    with pytest.raises(lsgm.TooLargeError, match="flipped graph of 4,999,950,000 nodes"):
        lsgm.flip(nx.empty_graph(100_000), potential=True)


def test_flip_does_not_import_numba():
    code = "import sys, networkx, nx_lsgm; nx_lsgm.flip(networkx.path_graph(3))\n"
    subprocess.run([sys.executable, "-c", code + "assert 'numba' not in sys.modules"], check=True)
