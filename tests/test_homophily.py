import datetime
import itertools

import igraph as ig
import networkx as nx
import numpy as np
import pytest

import nx_lsgm as lsgm
from nx_lsgm.numerics import mixing

NEWMAN = np.array([[506, 32, 69, 26], [23, 308, 114, 38], [26, 46, 599, 68], [10, 14, 47, 32]])


def attributed(seed, directed, n=25, edges=60):
    rng = np.random.default_rng(seed)
    G = nx.gnm_random_graph(n, edges, seed, directed)
    for data in G.nodes.values():
        data.update(group=str(rng.choice(list("abc"))), size=rng.lognormal())
    for data in G.edges.values():
        data["w"] = int(rng.integers(1, 5))
    return G


def with_values(G, values):
    nx.set_node_attributes(G, dict(zip(G, values, strict=True)), "x")
    return G


def coefficient(G, attr="x", **options):
    return lsgm.homophily(G, attr, permutations=0, **options).coefficient


def test_newmans_table():
    assert mixing.coefficient(NEWMAN) == pytest.approx(0.621446, abs=1e-6)
    assert mixing.null_sigma(NEWMAN) == pytest.approx(0.014393, abs=1e-6)
    G = nx.DiGraph()
    for (row, column), count in np.ndenumerate(NEWMAN):
        G.add_edges_from(((row, column, k, 0), (column, row, k, 1)) for k in range(count))
    result = lsgm.homophily(with_values(G, ["abcd"[v[0]] for v in G]), "x", permutations=0)
    assert result.coefficient == pytest.approx(0.621446, abs=1e-6)
    assert result.statistic == pytest.approx(0.621446 / 0.014393, rel=1e-4)
    left_out = [mixing.coefficient(NEWMAN - one) for one in np.eye(16).reshape(16, 4, 4)]
    left_out = np.repeat(left_out, NEWMAN.ravel())
    assert result.se == pytest.approx(np.sqrt((len(left_out) - 1) * left_out.var()))
    assert result.counts.to_numpy().tolist() == NEWMAN.tolist()


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_networkx_and_igraph(seed, directed):
    G = attributed(seed, directed)
    peer = ig.Graph.from_networkx(G)
    codes = ["abc".index(group) for group in peer.vs["group"]]
    result = lsgm.homophily(G, "group", permutations=0)
    assert result.coefficient == pytest.approx(nx.attribute_assortativity_coefficient(G, "group"))
    assert result.coefficient == pytest.approx(peer.assortativity_nominal(codes))
    assert result.mixing.to_numpy() == pytest.approx(
        nx.attribute_mixing_matrix(G, "group", mapping={"a": 0, "b": 1, "c": 2})
    )
    assert coefficient(G, "size") == pytest.approx(nx.numeric_assortativity_coefficient(G, "size"))
    assert coefficient(G, "size") == pytest.approx(peer.assortativity("size"))

    repeated = nx.MultiDiGraph() if directed else nx.MultiGraph()
    repeated.add_nodes_from(G.nodes.data())
    repeated.add_edges_from((u, v) for u, v, w in G.edges.data("w") for _ in range(w))
    peer = ig.Graph.from_networkx(repeated)
    assert coefficient(G, "group", weight="w") == pytest.approx(peer.assortativity_nominal(codes))
    assert coefficient(G, "size", weight="w") == pytest.approx(peer.assortativity("size"))


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("attr", ["group", "size"])
@pytest.mark.parametrize("directed", [False, True])
def test_the_jackknife_is_that_of_removing_each_edge(directed, attr, weight):
    G = attributed(0, directed, 12, 25)
    left_out = [coefficient(nx.restricted_view(G, [], [e]), attr, weight=weight) for e in G.edges]
    result = lsgm.homophily(G, attr, weight=weight, permutations=0)
    assert result.se == pytest.approx(np.sqrt(24 * np.var(left_out)))


@pytest.mark.parametrize("values", ["aabbcc", [0.1, 0.4, 0.5, 2.0, 2.5, 7.0]])
def test_the_pvalue_is_that_of_all_permutations(values):
    G = nx.Graph([(0, 1), (1, 2), (2, 3), (3, 4), (4, 5), (0, 2)])
    peer = ig.Graph.from_networkx(G)
    if isinstance(values, str):
        every = [peer.assortativity_nominal(p) for p in itertools.permutations([0, 0, 1, 1, 2, 2])]
    else:
        every = [peer.assortativity(p) for p in itertools.permutations(values)]
    exact = np.mean(np.array(every) >= every[0] - 1e-12)
    result = lsgm.homophily(
        with_values(G, values), "x", permutations=20_000, alternative="greater", seed=0
    )
    assert result.pvalue == pytest.approx(exact, abs=4 * np.sqrt(exact / 20_000))


def test_false_positives_over_a_thousand_shuffles():
    G, rng = nx.les_miserables_graph(), np.random.default_rng(0)
    values = rng.choice(list("abc"), len(G))
    pvalues = [
        lsgm.homophily(
            with_values(G, rng.permutation(values)), "x", permutations=199, seed=rng
        ).pvalue
        for _ in range(1000)
    ]
    assert 0.03 <= np.mean(np.array(pvalues) <= 0.05) <= 0.07


def test_the_scale_is_inferred_only_where_it_is_evident():
    def scale(values, **options):
        return lsgm.homophily(with_values(nx.cycle_graph(4), values), "x", **options).scale

    assert scale("abca") == scale([1, 2, 2, 1]) == scale([True, False] * 2) == "nominal"
    assert scale([1, "a", (2, 3), 1]) == "nominal"
    assert scale([1, 2.5, 3, 4]) == "continuous"
    days = [datetime.date(2000, 1, day) for day in (1, 2, 4, 9)]
    for values in ([1, 2, 3, 1], [1.0, 2.0, 3.0, 1.0], days):
        with pytest.raises(lsgm.InputError, match="scale="):
            scale(values)
    assert coefficient(with_values(nx.path_graph(4), days), scale="continuous") == pytest.approx(
        coefficient(with_values(nx.path_graph(4), [1, 2, 4, 9]), scale="continuous")
    )


def test_ordinal_uses_ranks():
    ranks = coefficient(with_values(nx.path_graph(5), [1, 2.5, 2.5, 5, 4]))
    G = with_values(nx.path_graph(5), [1, 20, 20, 900, 30])
    assert coefficient(G, scale="ordinal") == pytest.approx(ranks)


def test_a_large_offset_costs_no_digits():
    G = attributed(0, True)
    shifted = with_values(G, [1e9 + size for _, size in G.nodes.data("size")])
    assert coefficient(shifted) == pytest.approx(coefficient(G, "size"), abs=1e-6)
    assert lsgm.homophily(G, "size").mixing.shape == (5, 5)


@pytest.mark.parametrize("values", ["aaaab", [7.001] * 4 + [1.5], [0.1 + 0.2, 0.3, 0.3, 0.3, 1]])
def test_an_attribute_that_varies_only_on_isolates_is_undefined(values):
    G = nx.path_graph(4)
    G.add_node(4)
    with pytest.raises(lsgm.UndefinedError, match="constant"):
        lsgm.homophily(with_values(G, values), "x")


def test_missing_values_raise_unless_dropped():
    G = attributed(0, False)
    expected = coefficient(G.subgraph(range(2, 25)), "group")
    del G.nodes[0]["group"]
    G.nodes[1]["group"] = float("nan")
    with pytest.raises(lsgm.InputError, match="Node 0"):
        lsgm.homophily(G, "group")
    with pytest.raises(lsgm.InputError, match="Did you mean 'group'"):
        lsgm.homophily(G, "grup", missing="drop")
    result = lsgm.homophily(G, "group", missing="drop")
    assert (result.coefficient, result.dropped) == (pytest.approx(expected), 2)


def test_bad_values_and_weights_name_their_place():
    G = attributed(0, False)
    u, v = next(iter(G.edges))
    G.edges[u, v]["w"] = -1
    with pytest.raises(lsgm.InputError, match=rf"Edge \({u}, {v}\)"):
        lsgm.homophily(G, "group", weight="w")
    G.nodes[3]["size"] = np.inf
    with pytest.raises(lsgm.InputError, match="Node 3"):
        lsgm.homophily(G, "size")
    G.nodes[3]["group"] = ["a"]
    with pytest.raises(lsgm.InputError, match="lists"):
        lsgm.homophily(G, "group")


def test_a_panel_keeps_one_scale_and_its_reasons():
    panel = {
        1: with_values(nx.path_graph(4), [1, 2, 3, 4]),
        2: with_values(nx.path_graph(4), [1.5, 2, 3, 4]),
        3: with_values(nx.path_graph(4), [2] * 4),
        4: nx.path_graph(4),
    }
    with pytest.raises(lsgm.InputError, match="Period 4"):
        lsgm.homophily(panel, "x")
    table = lsgm.homophily(panel, "x", missing="drop", seed=0)
    assert table.coefficient[1] == pytest.approx(coefficient(panel[1], scale="continuous"))
    assert table.coefficient.isna().tolist() == [False, False, True, True]
    assert "constant" in table.attrs["undefined"][3]["coefficient"]
    assert table.dropped.tolist() == [0, 0, 0, 4]


def test_a_group_for_every_node_needs_no_square_table():
    G = nx.path_graph(100_000)
    result = lsgm.homophily(with_values(G, [str(v) for v in G]), "x", permutations=0)
    assert result.coefficient == pytest.approx(-1e-5, rel=1e-3)
    with pytest.raises(lsgm.TooLargeError):
        _ = result.mixing
