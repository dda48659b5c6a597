"""What a fit says about itself."""

import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_lsgm as lsgm

pytestmark = pytest.mark.filterwarnings("ignore::nx_lsgm.LSGMWarning")

SHARED, DISTANCE = lsgm.shared_node(), lsgm.distance("x")


def placed(n, p, seed):
    G = nx.gnp_random_graph(n, p, seed=seed)
    nx.set_node_attributes(G, dict(enumerate(np.random.default_rng(seed).normal(size=n))), "x")
    return G


def critical(G):
    """From the dense matrix: the negative critical η of distance, and the positive one."""
    points = np.array([sorted([G.nodes[u]["x"], G.nodes[v]["x"]]) for u in G for v in G if u < v])
    W = np.linalg.norm(points[:, None] - points, axis=2)
    return 1 / np.linalg.eigvalsh(W * nx.density(G) * (1 - nx.density(G)))[[0, -1]]


@pytest.mark.parametrize("term", [SHARED, DISTANCE], ids=repr)
def test_an_ordinary_fit_raises_no_warning(term):
    for seed in range(4):
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            fit = lsgm.fit(placed(20, 0.25, seed), dependence=term, draws=200, seed=seed)
        assert fit.diagnostics.warnings == []


def test_critical_values_and_balancing_that_one_network_cannot_show():
    G = placed(20, 0.25, 1)
    checked = lsgm.fit(G, dependence=DISTANCE, draws=200, seed=1).diagnostics
    term = checked.terms.loc["distance(x)"]
    np.testing.assert_allclose([term["clustering"], term["balancing"]], critical(G), rtol=1e-3)
    assert term["upper"] > term["balancing"] and term["balancing_undetectable"]
    assert any("could not have been detected" in sentence for sentence in checked.sentences)

    term = lsgm.fit(G, dependence=SHARED, seed=1).diagnostics.terms.iloc[0]
    variance = nx.density(G) * (1 - nx.density(G))
    expected = 1 / (variance * np.array([2 * (20 - 2), -2]))  # the spectrum of the line graph
    np.testing.assert_allclose([term["clustering"], term["balancing"]], expected, rtol=1e-6)
    assert not term["balancing_undetectable"]


def test_strong_clustering_has_phases_named_by_the_attribute():
    G = placed(30, 0.3, 2)
    params = [-1, 1.8 * critical(G)[0]]
    (H,) = lsgm.simulate(G, dependence=DISTANCE, params=params, fixed_edges=True, seed=1)
    with pytest.warns(lsgm.PhaseWarning, match="two phases, low x and high x"):
        phases = lsgm.fit(H, dependence=DISTANCE, draws=100, seed=1).diagnostics.phases
    observed = np.mean([H.nodes[u]["x"] for edge in H.edges for u in edge])
    assert (phases["mean x of ties"] - observed).abs().idxmin() == phases["observed"].idxmax()


@pytest.mark.parametrize("method", ["calibrated", "mple"])
def test_the_senates_phases(shared, method):
    folder = shared / "data" / "senate"
    G = nx.Graph()
    G.add_nodes_from(pd.read_csv(folder / "senators_107.csv", index_col="id").T.to_dict().items())
    G.add_edges_from(pd.read_csv(folder / "labor_edges_107.csv")[["source", "target"]].to_numpy())
    term, formula = lsgm.distance("ideology"), "same(party) + min(seniority)"
    fit = lsgm.fit(G, formula, dependence=term, method=method, draws=60, seed=1)
    assert "means clustering" in fit.interpretation["distance(ideology)"]
    assert fit.diagnostics.phases["observed"].to_dict() == {
        "low ideology": True,
        "high ideology": False,
    }
    assert any("two phases, low ideology and high" in text for text in fit.diagnostics.sentences)
    assert not fit.diagnostics.degenerate
    assert "rank" in fit.diagnostics.approximations["distance(ideology)"]


@pytest.mark.parametrize("graph", [nx.karate_club_graph, nx.les_miserables_graph])
def test_the_papers_fit_is_degenerate_where_the_default_resembles_the_data(graph):
    G = graph()
    for draws in (0, 40):
        with pytest.warns(lsgm.DegeneracyWarning, match="is degenerate"):
            fit = lsgm.fit(G, dependence=SHARED, method="mple", draws=draws, seed=1)
        assert fit.diagnostics.degenerate and "degenerate" in fit.summary()
    with pytest.warns(lsgm.DegeneracyWarning, match="collapsed"):
        fit.simulate(20, seed=1)
    drawn = lsgm.fit(G, dependence=SHARED, seed=1).simulate(100, seed=1)
    observed, *simulated = (np.var([d for _, d in H.degree]) for H in [G, *drawn])
    assert np.quantile(simulated, 0.05) < observed < np.quantile(simulated, 0.95)


def test_tied_maxima_mean_that_beta_is_not_identified():
    with pytest.warns(lsgm.IdentificationWarning, match="β is not identified"):
        fit = lsgm.fit(nx.karate_club_graph(), dependence=SHARED, method="mple", draws=0)
    assert fit.diagnostics.tied_maxima == 3
    np.testing.assert_allclose(sorted(fit.optima["Intercept"][:3]), [-3.26, -1.36, 7.64], atol=0.01)


def test_a_close_rival_with_the_other_sign():
    with pytest.warns(lsgm.IdentificationWarning, match="sign is in doubt"):
        fit = lsgm.fit(nx.florentine_families_graph(), dependence=SHARED, method="mple", draws=0)
    assert fit.diagnostics.rival_gap == pytest.approx(52.7215 - 50.8541, abs=1e-3)


def test_persistence_points_to_lagged():
    rng, panel = np.random.default_rng(0), {0: nx.gnp_random_graph(20, 0.2, seed=0)}
    for t in range(1, 5):  # the nodes come in a new order each period
        panel[t] = nx.Graph()
        panel[t].add_nodes_from(rng.permutation(20 + t).tolist())
        panel[t].add_edges_from(nx.gnp_random_graph(20 + t, 0.07, seed=t).edges)
        panel[t].add_edges_from(edge for edge in panel[t - 1].edges if rng.random() < 0.6)
    with pytest.warns(lsgm.PersistenceWarning, match=r"Add lagged\(\)"):
        measured = lsgm.fit(panel, dependence=[]).diagnostics.persistence
    kept = [panel[t + 1].has_edge(*edge) for t in range(4) for edge in panel[t].edges]
    assert measured.kept == pytest.approx(np.mean(kept))

    lagged = lsgm.fit(panel, "lagged()", dependence=[])
    assert lagged.diagnostics.warnings == []
    assert lagged.diagnostics.dropped == {"no previous period": 190}
    assert nx.utils.edges_equal(lagged.simulate(seed=1)[0][0].edges, panel[0].edges)
    unrelated = {t: nx.gnp_random_graph(20, 0.2, seed=t) for t in range(5)}
    assert not lsgm.fit(unrelated, dependence=[]).diagnostics.persistence.is_clear


def test_a_bootstrap_that_mixes_slowly_warns():
    G = placed(30, 0.3, 2)
    options = {"method": "mple", "draws": 40, "burn_in": 0, "thin": 1, "seed": 1}
    fast = lsgm.fit(G, dependence=SHARED, **options).diagnostics
    assert fast.effective_draws > 15 and not fast.warnings
    W = nx.to_scipy_sparse_array(nx.grid_2d_graph(24, 24, periodic=True))
    y = np.add.outer(np.arange(24) // 12, np.arange(24) // 12).ravel() % 2
    y[np.random.default_rng(0).choice(len(y), 24)] ^= 1
    with pytest.warns(lsgm.ConvergenceWarning, match="mixes slowly"):
        lsgm.fit_arrays(y, np.ones(len(y)), W, **options)
