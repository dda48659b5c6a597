import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import nx_lsgm as lsgm
from nx_lsgm.numerics.probit_likelihood import SimulatedLikelihood


def design(n, seed=0):
    return np.column_stack([np.ones(n), np.random.default_rng(seed).normal(size=n)])


def standardized(W):
    return W / W.sum(axis=1, keepdims=True)


def exact_probability(y, X, W, beta, eta):
    spread = (2 * y - 1)[:, None] * np.linalg.inv(np.eye(len(y)) - eta * W)
    normal = stats.multivariate_normal(cov=spread @ spread.T, seed=0)
    normal.abseps = 1e-6
    return normal.cdf(spread @ X @ beta)


@pytest.fixture(scope="module")
def lattice():
    G = nx.grid_2d_graph(8, 8)
    X = design(64)
    return lsgm.simulate_spatial_probit(X, G, [0.2, 0.8, 0.1], seed=0)[0], X, G


@pytest.mark.parametrize("eta", [-1.2, 0.3, 0.8])
def test_likelihood_is_the_multivariate_normal_probability(eta):
    rng = np.random.default_rng(0)
    W, X, beta = standardized(rng.random((8, 8)) ** 2 * (1 - np.eye(8))), design(8), [0.1, 0.7]
    y = np.array([1, 0, 1, 1, 0, 1, 1, 0])
    found = SimulatedLikelihood(y, X, W, 40_000, rng)(np.array(beta), eta)
    assert np.exp(found.value) == pytest.approx(exact_probability(y, X, W, beta, eta), rel=0.01)


def test_reported_likelihood_is_the_exact_one_at_the_estimate():
    W, X = nx.to_numpy_array(nx.cycle_graph(8)), design(8)
    y = np.array([1, 1, 0, 0, 0, 1, 1, 0])
    fit = lsgm.spatial_probit(y, X, W, draws=5000, seed=0)
    *beta, eta = fit.params
    assert fit.llf == pytest.approx(np.log(exact_probability(y, X, W, beta, eta)), abs=0.01)


def test_gradient_matches_differences():
    rng = np.random.default_rng(0)
    W = standardized(rng.random((150, 150)) ** 30 * (1 - np.eye(150)))
    likelihood = SimulatedLikelihood(rng.integers(0, 2, 150), design(150), W, 20, rng)
    point = np.array([0.2, 0.5, 0.6])

    def value(p):
        return likelihood(p[:2], p[2]).value

    numeric = [(value(point + h) - value(point - h)) / 2e-4 for h in 1e-4 * np.eye(3)]
    np.testing.assert_allclose(likelihood(point[:2], point[2]).gradient, numeric, rtol=1e-4)


def test_without_dependence_it_is_a_plain_probit(lattice):
    from statsmodels.discrete.discrete_model import Probit

    y, X, G = lattice
    fit, plain = lsgm.spatial_probit(y, X, G, eta=0), Probit(y, X).fit(disp=0)
    np.testing.assert_allclose(fit.params, [*plain.params, 0], atol=1e-4)
    np.testing.assert_allclose(fit.bse[:2], plain.bse, rtol=1e-3)
    np.testing.assert_allclose(fit.predict(), plain.predict(), atol=1e-4)
    assert fit.llf == pytest.approx(plain.llf)
    margins, effects = plain.get_margeff(), fit.effects.loc["x1"]
    assert effects["direct"] == pytest.approx(margins.margeff[0], rel=1e-3)
    assert effects["total_se"] == pytest.approx(margins.margeff_se[0], rel=1e-3)
    assert effects["indirect"] == 0 and np.isnan(fit.bse["eta"])


@pytest.mark.parametrize(("eta", "by_row"), [(0.6, True), (-0.12, False)])
def test_known_parameters_are_recovered(eta, by_row):
    G, X, truth = nx.grid_2d_graph(14, 14), design(196), np.array([0.2, 1, eta])
    outcomes = lsgm.simulate_spatial_probit(X, G, truth, row_standardize=by_row, draws=15, seed=0)
    fits = [lsgm.spatial_probit(y, X, G, row_standardize=by_row, seed=0) for y in outcomes]
    errors = np.array([(fit.params - truth) / fit.bse for fit in fits])
    assert all(fit.converged for fit in fits)
    assert np.abs(errors.mean(axis=0)).max() < 3 / np.sqrt(15)
    assert 0.7 < errors.std() < 1.3


def test_simulator_has_the_exact_law():
    W, X = np.array([[0, 1, 0], [0.2, 0, 0.8], [1, 1, 0]]), design(3)
    outcomes = lsgm.simulate_spatial_probit(X, W, [0.1, 1, 0.5], draws=100_000, seed=0)
    patterns, counts = np.unique(outcomes, axis=0, return_counts=True)
    exact = [exact_probability(y, X, W, [0.1, 1], 0.5) for y in patterns]
    np.testing.assert_allclose(counts / 100_000, exact, atol=0.005)


def test_effects_are_changes_in_probability(lattice):
    y, X, G = lattice
    fit = lsgm.spatial_probit(y, X, G, row_standardize=True, seed=0)
    W = standardized(nx.to_numpy_array(G))

    def effects(params):
        spread = np.linalg.inv(np.eye(64) - params[2] * W)
        scale, mean = np.sqrt(np.diag(spread @ spread.T)), spread @ X @ params[:2]
        moved = stats.norm.cdf((mean + 1e-5 * params[1] * spread.T) / scale)
        change = (moved - stats.norm.cdf(mean / scale)) / 1e-5
        return np.array([np.trace(change), change.sum()]) / 64

    point, row = fit.params.to_numpy(), fit.effects.loc["x1"]
    np.testing.assert_allclose(row[["direct", "total"]], effects(point), rtol=1e-4)
    slopes = np.array([effects(point + h) - effects(point - h) for h in 1e-3 * np.eye(3)]) / 2e-3
    errors = np.sqrt(np.diag(slopes.T @ fit.cov_params().to_numpy() @ slopes))
    np.testing.assert_allclose(row[["direct_se", "total_se"]], errors, rtol=1e-3)


def test_every_form_of_input_gives_one_fit(lattice):
    y, X, G = lattice
    W = nx.to_numpy_array(G)
    expected = lsgm.spatial_probit(y, X, W, seed=0)
    labels = pd.Index(list(G), tupleize_cols=False)
    table = pd.DataFrame(X, labels, ["Intercept", "x1"])
    marked = G.copy()
    nx.set_node_attributes(marked, dict(zip(G, y.astype(bool), strict=True)), "present")
    for inputs in [
        (list(y), X, sparse.csr_array(W)),
        ("present", table.iloc[::-1], marked),
        (pd.Series(y, labels).iloc[::-1], table, pd.DataFrame(W, labels, labels).iloc[:, ::-1]),
    ]:
        found = lsgm.spatial_probit(*inputs, seed=0)
        pd.testing.assert_series_equal(found.params, expected.params)
    scaled = lsgm.spatial_probit(y, X * [1, 1e6], W * 1e3, seed=0)
    np.testing.assert_allclose(scaled.params * [1, 1e6, 1e3], expected.params, rtol=1e-3)
    assert pickle.loads(pickle.dumps(expected)).summary() == expected.summary()


def test_a_graph_of_dyads_serves_as_weights():
    G = nx.florentine_families_graph()
    F = nx.line_graph(nx.complete_graph(G))
    y = [G.has_edge(*dyad) for dyad in F]
    nx.set_node_attributes(F, dict(zip(F, y, strict=True)), "present")
    W = [[len({*a} & {*b}) == 1 for b in F] for a in F]
    found = lsgm.spatial_probit("present", np.ones(len(F)), F, seed=0)
    expected = lsgm.spatial_probit(y, np.ones(len(F)), W, seed=0)
    pd.testing.assert_series_equal(found.params, expected.params)
    assert list(found.predict().index) == list(F)


def test_eta_stays_in_its_range():
    W = nx.to_numpy_array(nx.path_graph(40))
    with pytest.warns(lsgm.IdentificationWarning, match="end of eta's range"):
        fit = lsgm.spatial_probit(np.arange(40) % 2, np.ones(40), W, seed=0)
    np.testing.assert_allclose(fit.eta_range, 1 / np.linalg.eigvalsh(W)[[0, -1]])
    assert fit.eta_range[0] < fit.params["eta"] < 0
    assert fit.bse.isna().all() and not fit.converged and "Warning" in fit.summary()


def test_bad_input_is_named(lattice):
    y, X, G = lattice
    W = nx.to_numpy_array(G)
    noiseless = np.linalg.solve(np.eye(64) - 0.2 * W, X[:, 1]) > 0
    for inputs, error, message in [
        ((2 * y, X, W), lsgm.InputError, "0 or 1"),
        ((y[1:], X, W), lsgm.InputError, "64 sites"),
        ((y, X * np.nan, W), lsgm.InputError, "missing"),
        ((y, X, W + np.eye(64)), lsgm.InputError, "diagonal"),
        ((y, X, 0 * W), lsgm.InputError, "zero everywhere"),
        ((y, X, W[1:]), lsgm.InputError, "square"),
        ((y, X, nx.MultiGraph(G)), lsgm.InputError, "Multigraph"),
        ((pd.Series(y, range(1, 65)), X, G), lsgm.InputError, "labels"),
        ((0 * y, X, W), lsgm.NotEstimableError, "every site"),
        ((X[:, 1] > 0, X, W), lsgm.NotEstimableError, "Separation: x1"),
        ((noiseless, X, W), lsgm.NotEstimableError, "spatial lags"),
        ((y, X[:, [0, 1, 1]], W), lsgm.NotEstimableError, "collinear"),
        ((y, X, sparse.csr_array((10**6, 10**6))), lsgm.TooLargeError, "5,000"),
    ]:
        with pytest.raises(error, match=message):
            lsgm.spatial_probit(*inputs)
    with pytest.raises(lsgm.InputError, match="strictly between -1 and 1"):
        lsgm.simulate_spatial_probit(X, W, [0, 1, 1], row_standardize=True)
    with pytest.raises(lsgm.InputError, match="Intercept, x1, eta"):
        lsgm.simulate_spatial_probit(X, W, {"eta": 0.1})
