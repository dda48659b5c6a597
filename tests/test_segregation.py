import itertools

import networkx as nx
import numpy as np
import pytest

import nx_lsgm as lsgm


def classroom(counts, directed):
    """Thirteen boys and thirteen girls, with the given number of ties in each block."""
    G = nx.DiGraph() if directed else nx.Graph()
    G.add_nodes_from((v, {"sex": "BG"[v // 13]}) for v in range(26))
    pairs = list((itertools.permutations if directed else itertools.combinations)(G, 2))
    for block, count in counts.items():
        G.add_edges_from(
            [(u, v) for u, v in pairs if "BG"[u // 13] + "BG"[v // 13] == block][:count]
        )
    return G


def grouped(seed, directed, n=40, edges=70):
    rng = np.random.default_rng(seed)
    G = nx.gnm_random_graph(n, edges, seed, directed)
    nx.set_node_attributes(G, dict(enumerate(rng.choice(3, n, p=[0.7, 0.2, 0.1]).tolist())), "g")
    nx.set_edge_attributes(G, {edge: rng.uniform(0.5, 3) for edge in G.edges}, "w")
    return G


def test_values_in_the_netseg_vignette():
    """Mixing counts and indices of the Classroom data, from https://mbojan.github.io/netseg/."""
    G = classroom({"BB": 40, "BG": 2, "GB": 5, "GG": 41}, True)
    assert lsgm.segregation(G, "sex", "ei") == pytest.approx(-0.8409091)
    assert lsgm.segregation(G, "sex", "odds_ratio") == pytest.approx(16.58071)
    groups = lsgm.segregation(G, "sex", level="group")
    assert groups.coleman.tolist() == pytest.approx([0.9084249, 0.7909699])
    assert groups.segregation_matrix["B"] == pytest.approx(0.9117647)
    # netseg departs from the definitions in these two, for directed graphs.
    assert groups.segregation_matrix["G"] == pytest.approx((41 / 12 - 5 / 13) / (41 / 12 + 5 / 13))
    assert lsgm.segregation(G, "sex", "gupta_anderson_may") == pytest.approx(40 / 42 + 41 / 46 - 1)

    table = lsgm.segregation(classroom({"BB": 11, "BG": 1, "GG": 10}, False), "sex")
    found = table[["ei", "freeman", "gupta_anderson_may", "odds_ratio"]].tolist()
    assert found == pytest.approx([-0.9090909, 0.9125874, 0.9089027, 26.13333])


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_indices_agree_with_a_dense_reference(seed, directed, weight):
    G = grouped(seed, directed)
    A, group = nx.to_numpy_array(G, weight=weight), np.array([g for _, g in G.nodes.data("g")])
    unlike = group[:, None] != group
    like = ~unlike & ~np.eye(40, dtype=bool)
    within, between = A[like].mean(), A[unlike].mean()
    member = np.eye(3)[group]
    blocks = member.T @ A @ member
    expected = A.sum(1) @ like.sum(1) / 39
    excess = A[like].sum() - expected
    reference = {
        "ei": (A[unlike].sum() - A[like].sum()) / A.sum(),
        "coleman": excess / (A.sum() - expected if excess > 0 else expected),
        "freeman": 1 - between / A[like | unlike].mean(),
        "gupta_anderson_may": (np.linalg.eigvals(blocks / blocks.sum(1)[:, None]).sum() - 1) / 2,
        "odds_ratio": np.nan if weight else within / (1 - within) / (between / (1 - between)),
        "segregation_matrix": (within - between) / (within + between),
    }
    table = lsgm.segregation(G, "g", weight=weight)
    assert table.drop("spectral").to_dict() == pytest.approx(reference, nan_ok=True)


@pytest.mark.parametrize(("n", "directed"), [(40, False), (40, True), (250, False)])
def test_the_spectral_index_is_that_of_each_component(n, directed):
    G = grouped(n, directed, n, 2 * n)
    A = nx.to_numpy_array(G, weight="w")
    A += A.T
    group = np.array([g for _, g in G.nodes.data("g")])
    B = A * (group[:, None] == group) / np.maximum(A.sum(1), 1e-9)[:, None]
    expected = np.zeros(n)
    for nodes in map(list, nx.connected_components(nx.Graph(B))):
        values, vectors = np.linalg.eig(B[np.ix_(nodes, nodes)])
        vector = vectors[:, values.real.argmax()].real
        expected[nodes] = values.real.max() * vector / vector.mean()
    expected[A.sum(1) == 0] = np.nan
    found = lsgm.segregation(G, "g", "spectral", level="node", weight="w")
    assert found.to_numpy() == pytest.approx(expected, nan_ok=True)
    assert lsgm.segregation(G, "g", "spectral", weight="w") == pytest.approx(np.nanmean(expected))


def test_complete_segregation():
    G = nx.disjoint_union(nx.path_graph(3), nx.path_graph(5))
    nx.set_node_attributes(G, {v: v < 3 for v in G}, "g")
    assert lsgm.segregation(G, "g").tolist() == pytest.approx([-1, 1, 1, 1, np.inf, 1, 1])


@pytest.mark.parametrize("G", [nx.path_graph(4), nx.empty_graph(4), nx.Graph()])
def test_one_group_or_no_ties_is_undefined(G):
    nx.set_node_attributes(G, {v: 0 if G.size() else v % 2 for v in G}, "g")
    table = lsgm.segregation(G, "g")
    assert table.isna().all()
    assert list(table.attrs["undefined"]) == list(table.index)
    assert lsgm.segregation(G, "g", level="group").isna().all(axis=None)
    with pytest.raises(lsgm.UndefinedError):
        lsgm.segregation(G, "g", "ei")


@pytest.mark.parametrize("mode", ["out", "in", "total"])
def test_like_share_by_node(mode):
    G = grouped(0, True)
    shares = lsgm.like_share(G, "g", mode=mode, weight="w")
    for v in G:
        ties = list(G.succ[v].items()) * (mode != "in") + list(G.pred[v].items()) * (mode != "out")
        like = sum(data["w"] for u, data in ties if G.nodes[u]["g"] == G.nodes[v]["g"])
        expected = like / sum(data["w"] for _, data in ties) if ties else np.nan
        assert shares[v] == pytest.approx(expected, nan_ok=True)
    assert bool(shares.attrs["undefined"]) == shares.isna().any()


@pytest.mark.parametrize("directed", [False, True])
def test_like_share_of_overlapping_groups(directed):
    G = grouped(1, directed)
    sets = {"low": range(25), "even": set(range(0, 40, 2)), "alone": [3]}
    table = lsgm.like_share(G, "g", sets)

    def share(pairs):
        return np.mean([G.nodes[u]["g"] == G.nodes[v]["g"] for u, v in pairs])

    for name in ("low", "even"):
        nodes, inside = sets[name], G.subgraph(sets[name]).edges
        own = [(u, v) for u in nodes for v in G[u]]
        expected = [share(inside), share(itertools.combinations(nodes, 2)), share(own)]
        assert table.loc[name].tolist() == pytest.approx([len(nodes), len(inside), *expected])
    assert np.isnan(table.like_share["alone"])


def test_groups_in_every_form():
    G = nx.karate_club_graph()
    parts = nx.community.greedy_modularity_communities(G)
    label = {node: place for place, nodes in enumerate(parts) for node in nodes}
    nx.set_node_attributes(G, label, "part")
    expected = lsgm.like_share(G, "club", parts)
    for groups in (iter(parts), label, "part", nx.community.greedy_modularity_communities):
        assert lsgm.like_share(G, "club", groups).sort_index().equals(expected)
    with pytest.raises(lsgm.InputError, match="node 99"):
        lsgm.like_share(G, "club", [[0, 99]])


def test_panels():
    panel = {2001: grouped(0, False), 2002: grouped(1, False, n=45)}
    assert lsgm.segregation(panel, "g").loc[2002].equals(lsgm.segregation(panel[2002], "g"))
    assert lsgm.segregation(panel, "g", "ei")[2001] == lsgm.segregation(panel[2001], "g", "ei")
    assert lsgm.segregation(panel, "g", level="group").index.names == ["period", "group"]
    assert lsgm.like_share(panel, "g").shape == (2, 45)
    assert lsgm.like_share(panel, "g", [range(30, 45)]).nodes.tolist() == [10, 15]
