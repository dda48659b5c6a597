import subprocess
import sys
from itertools import combinations, permutations
from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

import nx_lsgm as lsgm

TRAITS = {"income": "continuous", "link": "dyadic", "grade": "ordinal", "faith": "nominal"}
WEIGHTS = {"a": [0.4, 0.1, 0.2, 0.3], "b": {"faith": 0.5, "link": 0.5, "income": 0, "grade": 0}}


def society(n=14, directed=False, seed=0):
    rng = np.random.default_rng(seed)
    G = nx.gnp_random_graph(n, 0.4, seed=seed, directed=directed)
    for u in G:
        G.nodes[u].update(income=rng.random(), grade=u % 4, faith="xyz"[u % 3], kind="ab"[u % 2])
    for edge in G.edges:
        G.edges[edge]["strength"] = rng.integers(1, 3)
    table = pd.DataFrame((permutations if directed else combinations)(G, 2))
    table.columns = ["source", "target"]
    return G, table.assign(link=rng.choice([0, 0, 0.5, 1], len(table)))


def plain_index(G, u, v, link):
    a, b = G.nodes[u], G.nodes[v]
    span = np.ptp([income for _, income in G.nodes("income")])
    if a["kind"] == "b":
        return (link + (a["faith"] == b["faith"])) / 2
    income, grade = abs(a["income"] - b["income"]) / span, abs(a["grade"] - b["grade"]) / 4
    return np.dot(WEIGHTS["a"], [1 - income, link, 1 - grade, a["faith"] == b["faith"]])


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weight", [None, "strength"])
def test_index_and_coefficient_equal_their_definitions(directed, weight):
    G, table = society(directed=directed)
    result = lsgm.contingent_homophily(
        G, TRAITS, weights=WEIGHTS, by="kind", dyads=table, weight=weight, cut=0.6, permutations=0
    )
    size, matrix, entries, levels = 3 if weight else 2, result.matrix(), [], []
    for u, v, link in table.itertuples(index=False):
        tie = G.get_edge_data(u, v, {"strength": 0})["strength"] if weight else G.has_edge(u, v)
        entries.append(np.zeros((size, size)))
        for i, j in [(u, v)] if directed else [(u, v), (v, u)]:
            index = plain_index(G, i, j, link)
            assert matrix.loc[i, j] == pytest.approx(index)
            levels.append((int(index >= 0.6) + int(size == 3 and index > 0), int(tie)))
            entries[-1][levels[-1]] += 1 if directed else 0.5
    counts = sum(entries)
    kappa = cohens_kappa(counts)
    np.testing.assert_array_equal(result.counts(), counts)
    assert result.coefficient == pytest.approx(kappa.kappa)
    assert result.variance == pytest.approx(kappa.var_kappa0)
    assert result.statistic == pytest.approx(kappa.z_value)
    assert result.correlation == pytest.approx(np.corrcoef(np.transpose(levels))[0, 1])
    left_out = [cohens_kappa(counts - entry).kappa for entry in entries]
    assert result.se == pytest.approx(np.sqrt((len(entries) - 1) * np.var(left_out)))
    assert np.isnan(result.pvalue) and "pvalue" in result.undefined


def test_the_default_cut_sets_apart_a_third():
    counts = lsgm.contingent_homophily(society(40)[0], ["income"], permutations=0).counts()
    assert counts.sum(axis=1).tolist() == pytest.approx([520, 260], abs=1)


@pytest.mark.parametrize("case", ["all dyads", "some dyads", "dyadic trait"])
def test_pvalue_agrees_with_all_permutations(case):
    G, table = society(5, seed=3)
    if case == "some dyads":
        table = table.drop([i for i, u, v, _ in table.itertuples() if not G.has_edge(u, v)][:2])
    traits = ["income", "link" if case == "dyadic trait" else "faith"]

    def run(order, **options):
        H = G.copy()
        nx.set_node_attributes(H, {order[u]: G.nodes[u] for u in G})
        moved = table.assign(
            source=np.take(order, table.source), target=np.take(order, table.target)
        )
        dyads = moved if case == "dyadic trait" else table
        return lsgm.contingent_homophily(H, traits, dyads=dyads, cut=0.4, **options)

    result = run(range(5), permutations=20_000, alternative="greater", seed=1)
    exact = np.array([run(order, permutations=0).coefficient for order in permutations(range(5))])
    assert result.pvalue == pytest.approx(np.mean(exact >= result.coefficient - 1e-9), abs=0.015)


def test_a_seed_fixes_the_pvalue_for_any_workers():
    G = society(120)[0]
    one, two = (lsgm.contingent_homophily(G, ["income"], seed=1, n_jobs=n).pvalue for n in (1, 2))
    assert one == two


def test_a_panel_keeps_reasons_and_its_index_is_a_covariate():
    panel = {year: society(seed=year)[0] for year in range(4)}
    panel[0].clear_edges()
    del panel[2].nodes[0]["income"]
    options = {"weights": {"a": [1, 0], "b": [0.5, 0.5]}, "by": "kind", "missing": "drop"}
    result = lsgm.contingent_homophily(panel, ["income", "faith"], seed=1, **options)
    alone = lsgm.contingent_homophily(panel[2], ["income", "faith"], **options)
    assert result.coefficient[2] == alone.coefficient
    assert result.dropped.tolist() == [0, 0, 13, 0]
    assert np.isnan(result.coefficient[0]) and "no ties" in result.undefined[0]["coefficient"]
    assert "no ties" in result.summary()
    fit = lsgm.formation_logit(panel, "homophily", dyads=result.index, missing="drop")
    assert fit.dropped["missing homophily"] == 13
    np.testing.assert_array_equal(result.plot().lines[0].get_ydata(), result.coefficient)
    assert len(alone.plot().patches) == 2
    plt.close("all")


def test_bipartite_graphs_use_only_cross_side_dyads():
    G = nx.complete_bipartite_graph(6, 6)
    nx.set_node_attributes(G, {u: "xy"[u % 2] for u in G}, "faith")
    G.remove_edges_from([(u, v) for u, v in G.edges if u % 2 != v % 2])
    result = lsgm.contingent_homophily(G, "faith", bipartite=True, permutations=40_000, seed=0)
    assert result.coefficient == 1
    assert result.pvalue == pytest.approx(2 * 2 / 20**2, abs=0.003)


@pytest.mark.parametrize(
    ("traits", "options", "message"),
    [
        (["grade"], {}, "Give its scale"),
        (["fath"], {}, "Did you mean 'faith'"),
        ({"faith": "ordinal"}, {}, "Node 0 has faith='x'"),
        ({"lnk": "dyadic"}, {}, "Did you mean 'link'"),
        ({"far": "dyadic"}, {}, "from 0 to 1"),
        (["faith", "income"], {"weights": [0.5, 0.6]}, "sum to 1"),
        (["faith"], {"weights": {"a": [1]}}, "`by`"),
        (["faith"], {"weights": {"a": [1]}, "by": "kind"}, "no entry for kind='b'"),
        (["income"], {"ranges": {"income": (0, 0.5)}}, "outside its range"),
        (["income"], {"high": 2}, "name it in `weight`"),
    ],
)
def test_mistakes_are_named(traits, options, message):
    G, table = society()
    with pytest.raises(lsgm.InputError, match=message):
        lsgm.contingent_homophily(G, traits, dyads=table.assign(far=7), **options)


@pytest.mark.parametrize("scale", ["continuous", "ordinal", "nominal"])
def test_a_constant_trait_is_undefined(scale):
    G = society()[0]
    nx.set_node_attributes(G, 7.001, "flat")
    with pytest.raises(lsgm.UndefinedError, match="one level of the index"):
        lsgm.contingent_homophily(G, {"flat": scale})


@pytest.mark.parametrize("directed", [False, True])
def test_common_enemies_agree_with_networkx(directed):
    conflicts = {t: nx.gnp_random_graph(12, 0.2, seed=t, directed=directed) for t in range(3)}
    among = {t: nx.empty_graph(range(14, 2, -1), nx.DiGraph) for t in (1, 2)}
    table = lsgm.common_enemies(conflicts, among)
    assert len(table) == 2 * 12 * 11
    for t, u, v, count, any_enemy in table.itertuples(index=False):
        G = conflicts[t].to_undirected()
        expected = len(nx.common_neighbors(G, u, v)) if u in G and v in G else 0
        assert (count, any_enemy) == (expected, expected > 0)
    with pytest.raises(lsgm.InputError, match="same labels"):
        lsgm.common_enemies(conflicts[0], nx.path_graph("abc"))


@pytest.mark.parametrize("directed", [False, True])
def test_share_of_total(directed):
    G = society(directed=directed)[0]
    flows = G.to_directed()
    for total, totals in (
        (None, flows.out_degree(weight="strength")),
        ("income", G.nodes("income")),
    ):
        H = lsgm.share_of_total({1: G}, "strength", threshold=0.2, total=total)[1]
        shares = {(u, v): flow / totals[u] for u, v, flow in flows.edges(data="strength")}
        assert nx.get_edge_attributes(H, "share") == {e: s for e, s in shares.items() if s > 0.2}
        assert dict(H.nodes.data()) == dict(G.nodes.data())
    assert not nx.get_edge_attributes(G, "share")


def test_the_maoz_example_runs(shared, tmp_path):
    script = Path(__file__).parents[1] / "examples" / "maoz.py"
    years = ["--first", "1925", "--last", "1938"]
    command = [sys.executable, script, shared / "data", "--out", tmp_path, *years]
    subprocess.run(command, check=True, capture_output=True)
    table = pd.read_csv(tmp_path / "table_3_trade.csv", index_col=0)
    assert table.loc["target(lagged_centrality)", "onset, PA/HO"].count("*") == 2
    assert len(list(tmp_path.glob("figure_*.png"))) == 4
