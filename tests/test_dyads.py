from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from nx_lsgm import InputError, TooLargeError
from nx_lsgm.arrays.dyads import dyad_set, pair_set

LABELS = [3, "a", (1, 2), 2.5, ("x", (0,)), frozenset([1]), "3", 0]


def random_panel(seed, directed, bipartite=False):
    rng, panel = np.random.default_rng(seed), {}
    for period, size in zip((2001, 1999, 2000, 2002), (8, 5, 0, 6), strict=True):
        G = panel[period] = nx.DiGraph() if directed else nx.Graph()
        G.add_nodes_from((LABELS[i], {"side": i % 2}) for i in rng.permutation(8)[:size])
        for u, v in permutations(G, 2):
            if rng.random() < 0.3 and not (bipartite and G.nodes[u] == G.nodes[v]):
                G.add_edge(u, v, w=rng.random())
    return panel


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("bipartite", [None, "side"])
@pytest.mark.parametrize("seed", range(3))
def test_dyads_equal_plain_enumeration(directed, bipartite, seed):
    panel = random_panel(seed, directed, bipartite)
    expected = [
        (period, u, v)
        for period, G in sorted(panel.items())
        for u, v in (permutations if directed else combinations)(G, 2)
        if not bipartite or G.nodes[u] != G.nodes[v]
    ]
    weights = [panel[t].get_edge_data(u, v, {"w": 0})["w"] for t, u, v in expected]
    dyads = dyad_set(panel, bipartite=bipartite, weight="w")
    assert list(dyads.index()) == expected
    assert dyads.y.tolist() == weights
    assert np.diff(dyads.start).tolist() == [
        sum(e[0] == t for e in expected) for t in dyads.periods
    ]

    table = pd.DataFrame(expected, columns=["period", "source", "target"]).assign(w=weights)
    if not directed:
        table = pd.concat([table, table.rename(columns={"source": "target", "target": "source"})])
    listed = dyad_set(panel, table.sample(frac=1, random_state=seed))
    assert list(listed.index()) == expected
    assert listed.table["w"].tolist() == weights
    ties = listed.take(listed.y > 0)
    assert np.diff(ties.start).tolist() == [G.number_of_edges() for G in ties.graphs]
    assert (ties.table["w"] > 0).all()


def test_pair_set_lists_only_its_pairs():
    G = nx.path_graph(100_000)
    G.add_edge(5, 5)
    pairs = pair_set(G, [99_999, 0], [99_998, 99_999])
    assert list(pairs.index()) == [(99_998, 99_999), (0, 99_999)]
    assert (pairs.y.tolist(), pairs.start.tolist(), pairs.self_loops) == ([1, 0], [0, 2], 1)
    with pytest.raises(TooLargeError, match="44,999,850,000 dyads"):
        dyad_set(nx.empty_graph(300_000))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([(1, 0, 1, 0.0)], r"Edge \(1, 2\) in period 1 is not in `dyads`"),
        ([(1, 0, 1, 0.0), (1, 2, 1, 0.0), (1, 1, 0, 0.5)], r"two rows for \(0, 1\).*'x'"),
        ([(1, 0, 7, 0.0)], "target 7, which is not a node of the graph of period 1"),
        ([(1, "0", 1, 0.0)], "source '0'"),
        ([(1, None, 1, 0.0)], "source None"),
        ([(2, 0, 1, 0.0)], "period 2, which is not in the panel"),
    ],
)
def test_bad_tables_are_named(rows, message):
    table = pd.DataFrame(rows, columns=["period", "source", "target", "x"])
    with pytest.raises(InputError, match=message):
        dyad_set({1: nx.path_graph(3)}, table)


def test_bad_sides_are_named():
    G = nx.complete_bipartite_graph(2, 3)
    assert len(dyad_set(G, bipartite=True)) == 6
    G.add_edge(0, 1)
    with pytest.raises(InputError, match=r"Edge \(0, 1\) joins two nodes with the same"):
        dyad_set(G, bipartite=True)
    G.add_node("new")
    with pytest.raises(InputError, match="Node 'new' has no 'bipartite'"):
        dyad_set(G, bipartite=True)


def test_only_nodes_at_risk_need_an_attribute():
    G = nx.empty_graph(3)
    nx.set_node_attributes(G, {0: 1, 1: 2}, "x")
    some = dyad_set({5: G}, pd.DataFrame({"period": [5], "source": [0], "target": [1]}))
    assert some.node_values("x").tolist()[:2] == [1, 2]
    with pytest.raises(InputError, match="Node 2 in period 5 has no 'x'"):
        dyad_set({5: G}).node_values("x")
