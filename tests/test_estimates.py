"""The pseudolikelihood estimates: reference values, what must not change them, and bad input."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import optimize, spatial

import nx_lsgm as lsgm
from examples import alliances, senate
from tests.dense_model import Dense, all_pairs, network, term

pytestmark = pytest.mark.filterwarnings("ignore::nx_lsgm.LSGMWarning")
MPLE = {"method": "mple", "draws": 0, "seed": 0}


def mple(data, formula, dependence, **options):
    return lsgm.fit(data, formula, dependence=dependence, **MPLE, **options)


def check(found, params, loss, digits=4):
    """``found`` is a row of `Fit.optima`. The reference values are rounded to ``digits``."""
    np.testing.assert_allclose(found.iloc[:-1], params, atol=10.0**-digits, rtol=0)
    assert -found["log_pl"] == pytest.approx(loss, abs=1e-4)


def test_karate():
    G = nx.karate_club_graph()
    optima = mple(G, "1", lsgm.shared_node()).optima
    check(optima.iloc[0], [-3.2557, 0.1769], 193.7229)
    tied = optima[np.isclose(optima["log_pl"], -193.7229, atol=1e-4, rtol=0)]
    assert sorted(tied["Intercept"].round(2)) == [-3.26, -1.36, 7.64]
    check(
        mple(G, "same(club)", lsgm.shared_node()).optima.iloc[0],
        [-6.0158, 2.9201, 0.2397],
        155.1264,
    )


def test_florentine_families():
    optima = mple(nx.florentine_families_graph(), "1", lsgm.shared_node()).optima
    check(optima.iloc[0], [-1.4544, -0.1090], 50.8541)
    check(optima.iloc[1], [0.6216, 0.1692], 52.7215)


def test_senate(shared):
    fit = mple(senate.read(shared / "data"), senate.FORMULA, lsgm.distance("ideology"))
    check(fit.optima.iloc[0], [-2.711435, 0.549595, 0.057241, -0.009578], 1612.1859, digits=5)
    assert fit.params.iloc[-1] == pytest.approx(-0.009578, abs=1e-6)


@pytest.mark.parametrize(
    ("order", "params", "loss"),
    [
        ("label", [0.605510, -1.998099, 0.093784, 0.948530, 0.002580], 16286.7401),
        ("sorted", [0.621527, -2.391407, -0.105200, 0.817473, -0.010159], 16204.2637),
    ],
)
def test_alliances(shared, order, params, loss):
    panel, dyads = alliances.read(shared / "data")
    dependence = lsgm.distance("ideal", order=order)
    fit = mple(panel, alliances.FORMULA, dependence, dyads=dyads, missing="drop")
    assert fit.nobs == 36_784
    check(fit.optima.iloc[0], params, loss, digits=5)


def test_hydrocotyle(shared):
    cells = pd.read_csv(shared / "data/lattice/hydrocotyle.csv").assign(constant=1)
    tree = spatial.KDTree(cells[["x", "y"]])
    W = tree.sparse_distance_matrix(tree, 1).tocsr()
    X = cells[["constant", "altitude", "temperature"]]
    optima = lsgm.fit_arrays(cells["present"], X, W, **MPLE).optima
    check(optima.iloc[0], [-2.289871, -0.160164, 0.063431, 1.506412], 846.7094, digits=5)
    assert {852.16, 888.53} <= set(-optima["log_pl"].round(2))


MODELS = [
    (False, ["distance"]),
    (False, ["tied plane", "shared_node"]),
    (False, ["shared_node", "triangles"]),
    (True, ["reciprocal"]),
]


@pytest.mark.parametrize(("directed", "names"), MODELS)
def test_no_dense_search_does_better(directed, names):
    G = network(range(11), 1, directed)
    fit, dense = mple(G, "sum(z)", list(map(term, names))), Dense(G, all_pairs(G))
    X = np.column_stack([np.ones(fit.nobs), dense.covariate(lambda u, v: u["z"] + v["z"])])
    log_pl = dense.log_pl(X, names)
    assert log_pl(fit.params.to_numpy()) == pytest.approx(fit.log_pl)
    for start in np.random.default_rng(0).normal(0, 0.3, (3, len(fit.params))):
        assert -optimize.minimize(lambda params: -log_pl(params), start).fun < fit.log_pl + 1e-6


@pytest.mark.parametrize(("directed", "names"), MODELS)
def test_labels_and_order_change_nothing(directed, names):
    G, rng = network(range(14), 2, directed), np.random.default_rng(0)
    expected = mple(G, "same(group) + min(z)", list(map(term, names))).params
    for relabel in (lambda v: v, lambda v: f"n{-v}", lambda v: [-v, (v, "a"), str(v)][v % 3]):
        H, edges = type(G)(), list(G.edges)
        H.add_nodes_from((relabel(v), G.nodes[v]) for v in rng.permutation(14).tolist())
        H.add_edges_from(tuple(map(relabel, edges[i])) for i in rng.permutation(len(edges)))
        found = mple(H, "same(group) + min(z)", list(map(term, names))).params
        np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize("method", ["mple", "calibrated"])
@pytest.mark.parametrize(("of_x", "of_w"), [(1e9, 1e-9), (1e-9, 1e9), (1, 1e-15)])
def test_units_change_nothing(of_x, of_w, method):
    G = network(range(14), 3)
    options = {"dependence": lsgm.distance("x"), "seed": 1} | (MPLE if method == "mple" else {})
    expected = lsgm.fit(G, "sum(z)", **options)
    for _, data in G.nodes.data():
        data.update(z=data["z"] * of_x, x=(data["x"] + 1000) * of_w)
    fits = [lsgm.fit(G, "sum(z)", **options)]
    dense = Dense(G, all_pairs(G))
    X = np.column_stack([np.ones(len(dense.y)), dense.covariate(lambda u, v: u["z"] + v["z"])])
    del options["dependence"]
    fits.append(lsgm.fit_arrays(dense.y, X, dense.matrix("distance"), **options))
    # Rounding can send a seeded chain another way, so calibrated fits agree only within its error.
    tolerance = 1e-5 * expected.params.abs() if method == "mple" else 0.3 * expected.bse
    assert np.isfinite(tolerance).all()
    for fit in fits:
        gap = fit.params.to_numpy() * [1, of_x, of_w] - expected.params
        assert (gap.abs() <= tolerance).all()


def karate():
    G = nx.karate_club_graph()
    nx.set_node_attributes(G, {v: {"age": 20 + v, "months": 12 * (20 + v)} for v in G})
    return G


def test_missing_values_are_named_or_dropped_and_counted():
    G = karate()
    del G.nodes[7]["age"]
    for formula, dependence in ("min(age)", lsgm.shared_node()), ("1", lsgm.distance("age")):
        with pytest.raises(lsgm.InputError, match=r"Node 7 has no 'age'.*missing=\"drop\""):
            mple(G, formula, dependence)
        fit = mple(G, formula, dependence, missing="drop")
        assert fit.nobs == 561 - 33
        assert "33" in str(fit.summary())
        expected = mple(G.subgraph(set(G) - {7}), formula, dependence)
        np.testing.assert_allclose(fit.params, expected.params, rtol=1e-5)


def test_self_loops_are_left_out_and_counted():
    G = karate()
    G.add_edges_from([(0, 0), (5, 5)])
    fit = mple(G, "1", lsgm.shared_node())
    check(fit.optima.iloc[0], [-3.2557, 0.1769], 193.7229)
    assert "2 self-loops" in str(fit.summary())


def cliques():
    G = nx.disjoint_union(nx.complete_graph(5), nx.complete_graph(6))
    nx.set_node_attributes(G, {v: v < 5 for v in G}, "club")
    return G


SHARED = lsgm.shared_node()
FEW = pd.DataFrame(all_pairs(karate())[1:], columns=["source", "target"])
Input, NotEstimable = lsgm.InputError, lsgm.NotEstimableError


@pytest.mark.parametrize("method", ["mple", "calibrated"])
@pytest.mark.parametrize(
    ("G", "formula", "options", "error", "message"),
    [
        (karate(), "same(clubs)", {}, Input, "'clubs'.*'club'"),
        (karate(), "1", {"dependence": lsgm.distance("agee")}, Input, "'agee'.*'age'"),
        (karate(), "1", {"dependence": lsgm.same_class("same(clb)")}, Input, "'clb'.*'club'"),
        (nx.MultiGraph(karate()), "1", {}, Input, r"Multigraph.*nx.Graph\(G\)"),
        (karate(), "1", {"dyads": FEW}, Input, r"Edge \(0, 1\) is not in `dyads`.*Add its row"),
        (karate(), "sum(age) + sum(months)", {}, NotEstimable, r"sum\(months\).*sum\(age\)"),
        (
            karate(),
            "1",
            {"dependence": [lsgm.distance("age"), lsgm.distance("months")]},
            NotEstimable,
            r"distance\(months\) is collinear with distance\(age\)",
        ),
        (karate(), "1", {"dependence": lsgm.within("age")}, NotEstimable, "its W is zero"),
        (cliques(), "same(club)", {}, NotEstimable, r"same\(club\)"),
        (nx.empty_graph(6), "1", {}, NotEstimable, "(?i)no ties|no dyad|empty"),
        (nx.complete_graph(6), "1", {}, NotEstimable, "(?i)every dyad|complete"),
    ],
)
def test_bad_input(G, formula, options, error, message, method):
    with pytest.raises(error, match=message):
        lsgm.fit(G, formula, method=method, **{"dependence": SHARED} | options)


def test_bad_weights_in_fit_arrays():
    W = nx.to_numpy_array(nx.path_graph(6))
    cases = {"not symmetric": np.triu(W), "row-standardized": W / W.sum(axis=1)[:, None]}
    for message, bad in (cases | {"5 (rows|sites)": W[:5, :5]}).items():
        with pytest.raises(Input, match=message):
            lsgm.fit_arrays([0, 1, 1, 0, 0, 1], np.ones(6), bad)


def test_too_big_is_refused_with_its_size():
    G = nx.path_graph(200_000)
    nx.set_node_attributes(G, {v: v / 7 for v in G}, "x")
    with pytest.raises(lsgm.TooLargeError, match=r"19,999,900,000 dyads.* GB"):
        lsgm.fit(G, dependence=lsgm.distance("x"))


def test_the_contingent_index_serves_as_dyads():
    G = karate()
    index = lsgm.contingent_homophily(G, {"club": "nominal"}).index
    expected = mple(G, "same(club)", SHARED).params
    np.testing.assert_allclose(mple(G, "homophily", SHARED, dyads=index).params, expected, 1e-6)
