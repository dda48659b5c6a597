"""The result of a fit: its numbers, its words, and how it runs."""

import _thread
import json
import pickle
import threading

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

import nx_lsgm as lsgm
from nx_lsgm.display.fit_text import interpretation
from nx_lsgm.numerics.lsgm import bootstrap

pytestmark = pytest.mark.filterwarnings("ignore::nx_lsgm.LSGMWarning")

KARATE = nx.karate_club_graph()
SHARED = lsgm.shared_node()


@pytest.fixture(scope="module")
def G():
    G = nx.gnp_random_graph(22, 0.25, seed=3)
    nx.set_node_attributes(G, {u: u % 2 for u in G}, "g")
    return G


@pytest.fixture(scope="module")
def fit(G):
    return lsgm.fit(G, "same(g)", dependence=SHARED, seed=1)


def as_arrays(G):
    pairs = [(u, v) for u in G for v in G if u < v]
    y = np.array([G.has_edge(*pair) for pair in pairs], float)
    X = np.array([[1, u % 2 == v % 2] for u, v in pairs], float)
    W = np.array([[len({*a} & {*b}) == 1 for b in pairs] for a in pairs], float)
    return pairs, y, X, W


@pytest.mark.parametrize("method", ["calibrated", "mple"])
def test_without_dependence_it_is_a_logit(G, method):
    _, y, X, _ = as_arrays(G)
    expected = sm.Logit(y, X).fit(disp=False)
    found = lsgm.fit(G, "same(g)", dependence=[], method=method)
    for name in ("params", "bse", "pvalues"):
        np.testing.assert_allclose(getattr(found, name), getattr(expected, name), rtol=1e-5)
    np.testing.assert_allclose(found.conf_int(0.1), expected.conf_int(0.1), rtol=1e-5)
    np.testing.assert_allclose(found.cov_params(), expected.cov_params(), rtol=1e-5)
    np.testing.assert_allclose(found.odds_ratios()["odds_ratio"], np.exp(expected.params), 1e-6)
    np.testing.assert_allclose(found.predict()["marginal"], expected.predict(), rtol=1e-6)
    assert found.log_pl == pytest.approx(expected.llf)
    assert len({H.number_of_edges() for H in found.simulate(10, seed=1)}) > 1


def test_predictions_follow_the_formula(G, fit):
    pairs, y, X, W = as_arrays(G)
    *beta, eta = fit.params
    kappa = expit(X @ beta)
    p = expit(X @ beta + eta * W @ (y - kappa))
    table = fit.predict(300)
    assert list(table.index) == pairs
    np.testing.assert_allclose(table[["observed", "baseline", "conditional"]].T, [y, kappa, p])
    assert fit.log_pl == pytest.approx(np.log(np.where(y, p, 1 - p)).sum())
    draws = fit.simulate(30, thin=2, seed=2)
    shares = [np.mean([H.has_edge(*pair) for H in draws]) for pair in pairs]
    np.testing.assert_allclose(fit.predict(30, thin=2, seed=2)["marginal"], shares)
    assert table.equals(fit.predict(300))
    assert "marginal" not in fit.predict(0)


def test_arrays_give_the_graphs_estimates_and_match_by_label(G, fit):
    _, y, X, W = as_arrays(G)
    options = {"method": "mple", "draws": 0}
    plain = lsgm.fit_arrays(y, X, W.tolist(), **options)
    np.testing.assert_allclose(plain.params, fit.mple, rtol=1e-6)
    labels = [f"site {i}" for i in range(len(y))]
    shuffled = pd.Series(y, labels).sample(frac=1, random_state=0)
    design = pd.DataFrame(X, labels, ["one", "same"]).iloc[::-1]
    labelled = lsgm.fit_arrays(shuffled, design, [pd.DataFrame(W, labels, labels)], **options)
    np.testing.assert_allclose(labelled.params, plain.params)
    assert list(labelled.params.index) == ["one", "same", "custom"]
    assert list(labelled.predict(0).index) == labels
    assert labelled.simulate(fixed_edges=True, seed=1)[0].sum() == y.sum()


def test_the_interval_holds_the_estimate_and_agrees_with_the_pvalue(fit):
    eta, p = fit.params["shared_node"], fit.pvalues["shared_node"]
    for alpha, excludes in ((0.9 * p, False), (min(1.1 * p, 0.999), True)):
        lower, upper = fit.conf_int(alpha).loc["shared_node"]
        assert lower < eta < upper
        assert (lower * upper > 0) == excludes


def test_the_monte_carlo_error_is_the_spread_over_seeds(G):
    fits = [lsgm.fit(G, dependence=SHARED, draws=150, seed=seed) for seed in range(16)]
    spread = np.std([fit.params["shared_node"] for fit in fits], ddof=1)
    assert 0.5 < np.mean([fit.mc_error["shared_node"] for fit in fits]) / spread < 2


@pytest.mark.parametrize("method", ["calibrated", "mple"])
def test_a_seed_gives_one_result_for_any_workers(method):
    first, *others = (
        lsgm.fit(KARATE, "same(club)", dependence=SHARED, method=method, seed=5, n_jobs=n_jobs)
        for n_jobs in (1, 3)
    )
    assert first.to_dict() == others[0].to_dict()
    assert first.gof(40, n_jobs=1).simulated.equals(first.gof(40, n_jobs=2).simulated)


def test_it_pickles_and_becomes_json(fit):
    copy = pickle.loads(pickle.dumps(fit))
    assert str(copy.summary()) == str(fit.summary())
    assert nx.utils.graphs_equal(copy.simulate(seed=1)[0], fit.simulate(seed=1)[0])
    assert json.loads(json.dumps(fit.to_dict(), allow_nan=False))["params"] == fit.params.to_dict()


def test_the_bootstrap_errors_are_the_spread_of_its_refits():
    fit = lsgm.fit(KARATE, dependence=SHARED, method="mple", draws=60, seed=1)
    failed = fit.bootstrap.isna().any(axis=1).sum()
    np.testing.assert_allclose(fit.bse, fit.bootstrap.std())
    assert failed == fit.diagnostics.failed_refits > 6
    assert f"{failed} of the 60 bootstrap refits failed" in fit.summary()


def test_no_draws_means_estimates_only():
    fit = lsgm.fit(nx.florentine_families_graph(), dependence=SHARED, method="mple", draws=0)
    assert fit.bse.isna().all() and fit.pvalues.isna().all() and fit.bootstrap is None
    assert "not tested" in fit.interpretation["shared_node"]
    expected = [[-1.4544, -0.1090, -50.8541], [0.6216, 0.1692, -52.7215]]
    np.testing.assert_allclose(fit.optima, expected, atol=1e-4)


def test_separation_stops_the_mple_and_opens_the_default_interval():
    with pytest.raises(lsgm.NotEstimableError, match="Separation: with shared_node"):
        lsgm.fit(nx.star_graph(12), dependence=SHARED, method="mple")
    with pytest.warns(lsgm.IdentificationWarning, match="open above"):
        fit = lsgm.fit(nx.star_graph(12), dependence=SHARED, seed=1)
    assert fit.mple.isna().all()
    assert fit.conf_int().loc["shared_node", "upper"] == fit.bse["shared_node"] == np.inf
    assert fit.to_dict()["conf_int"]["shared_node"]["upper"] is None


def test_no_information_is_said():
    with pytest.warns(lsgm.IdentificationWarning, match="no information on shared_node"):
        fit = lsgm.fit(nx.path_graph(3), dependence=SHARED, seed=1)
    assert fit.conf_int().loc["shared_node"].tolist() == [-np.inf, np.inf]
    assert fit.pvalues["shared_node"] == 1
    assert "cannot show" in fit.interpretation["shared_node"]


@pytest.mark.parametrize(
    ("eta", "pvalue", "tested", "words"),
    [
        (-1, 0.01, -1, "which means clustering"),
        (1, 0.01, 1, "which means balancing"),
        (-1, 0.3, -1, "no clear dependence"),
        (-1, 0.01, 1, "the test (p = 0.010) finds balancing"),
    ],
)
def test_the_sentence_follows_the_test(eta, pvalue, tested, words):
    assert words in interpretation("d", lsgm.distance("x"), eta, pvalue, tested)


def test_the_test_of_the_mple_has_a_direction():
    (even,) = lsgm.simulate(nx.empty_graph(30), dependence=SHARED, params=[-1, -1], seed=1)
    for G, words in ((even, "balancing"), (KARATE, "clustering")):
        fit = lsgm.fit(G, dependence=SHARED, method="mple", draws=8, seed=1)
        assert f"which means {words}" in fit.interpretation["shared_node"]


def test_names_stay_text(G):
    _, y, X, W = as_arrays(G)
    X = pd.DataFrame(X, columns=["<script>", "\x1b[2J"])
    summary = lsgm.fit_arrays(y, X, W, draws=50, seed=1).summary()
    assert "<script>" not in summary._repr_html_() and "&lt;script&gt;" in summary._repr_html_()
    assert "\x1b" not in str(summary) and str(summary) == repr(summary)


def test_compare(G, fit):
    logit = lsgm.fit(G, "absdiff(g)", dependence=[])
    table = lsgm.compare({"full": fit, ("a", 1): logit})
    assert list(table.index) == ["Intercept", "same(g)", "absdiff(g)", "shared_node"]
    assert table["full", "estimate"].dropna().equals(fit.params)
    assert lsgm.compare(fit, logit).equals(lsgm.compare([fit, logit]))
    assert np.isnan(lsgm.compare(fit, logit).loc["shared_node", ("model 2", "se")])
    with pytest.raises(lsgm.InputError, match="results of fit"):
        lsgm.compare(fit, G)


@pytest.mark.parametrize(
    "option",
    [
        {"method": "mle"},
        {"draws": 0},
        {"draws": 2.5},
        {"burn_in": -1},
        {"thin": 0},
        {"n_jobs": 0},
        {"n_jobs": "all"},
        {"seed": -1},
    ],
    ids=str,
)
def test_bad_options_are_named(option):
    with pytest.raises(lsgm.InputError, match=next(iter(option))):
        lsgm.fit(KARATE, dependence=SHARED, **option)


def test_the_bar_shows_only_if_asked(G, capsys):
    lsgm.fit(G, dependence=SHARED, method="mple", draws=16, seed=1)
    assert capsys.readouterr() == ("", "")
    lsgm.fit(G, dependence=SHARED, method="mple", draws=16, seed=1, progress=True)
    assert "Bootstrap" in capsys.readouterr().err


def test_ctrl_c_stops_every_worker(G, monkeypatch):
    refit, calls, before = bootstrap._refit, [], set(threading.enumerate())

    def interrupting(*arguments):
        calls.append(threading.current_thread())
        if len(calls) == 5:
            _thread.interrupt_main()
        return refit(*arguments)

    monkeypatch.setattr(bootstrap, "_refit", interrupting)
    with pytest.raises(KeyboardInterrupt):
        lsgm.fit(G, dependence=SHARED, method="mple", draws=10**6, seed=1, n_jobs=2)
    for worker in set(calls) - before:
        worker.join(20)
        assert not worker.is_alive()
    assert len(calls) < 10**4
