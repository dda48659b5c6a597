import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog

from nx_lsgm import NotEstimableError
from nx_lsgm.arrays.checks import check_design, checked_logit
from nx_lsgm.numerics.logit import logit
from nx_lsgm.numerics.rank import dependent_columns

NAMES = ["Intercept", "a", "b", "c"]


def sample(n, seed=0):
    rng = np.random.default_rng(seed)
    X = np.column_stack([np.ones(n), rng.normal(size=(n, 2)), rng.random(n) < 0.3])
    return X, (rng.logistic(size=n) < X @ [-1, 1, 0.5, -1]).astype(float), rng


@pytest.mark.parametrize("n", [60, 170_000])
def test_counts_and_offsets_agree_with_statsmodels(n):
    X, _, rng = sample(n)
    trials, offset = rng.integers(1, 6, n), rng.normal(size=n)
    y = rng.binomial(trials, 1 / (1 + np.exp(-X[:, 1] - offset)))
    peer = sm.GLM(np.c_[y, trials - y], X, sm.families.Binomial(), offset).fit(tol=1e-12)
    for start in (None, np.full(4, 30.0)):
        fit = logit(X, y, trials, offset, start)
        assert fit.converged
        np.testing.assert_allclose(fit.params, peer.params, atol=1e-8)
        np.testing.assert_allclose(fit.covariance, peer.cov_params(), rtol=1e-4, atol=1e-10)


def test_units_and_origins_do_not_matter():
    X, y, _ = sample(500)
    expected = checked_logit(X, y, NAMES).params
    units = np.array([1, 1e12, 1e-12, 1])
    np.testing.assert_allclose(checked_logit(X * units, y, NAMES).params * units, expected)
    shifted = checked_logit(X + np.array([0, 1e7, 0, 0]), y, NAMES)
    np.testing.assert_allclose(shifted.params[1:], expected[1:], rtol=1e-6)


def test_an_outlier_is_not_separation():
    X, y, _ = sample(500)
    expected = logit(X[1:], y[1:]).params
    X[0, 1], y[0] = 1e8, 1
    np.testing.assert_allclose(checked_logit(X, y, NAMES).params, expected, rtol=1e-5)


def test_separation_agrees_with_linear_programming():
    verdicts = []
    for seed in range(300):
        X, y, _ = sample(8 + seed % 25, seed)
        X = X.round() if seed % 2 else X
        if dependent_columns(X):
            continue
        signed = X * (2 * y - 1)[:, None]
        separable = -linprog(-signed.sum(0), -signed, np.zeros(len(y)), bounds=(-1, 1)).fun > 1e-7
        fit = logit(X, y)
        assert (bool(fit.separated), fit.converged) == (separable, not separable), seed
        verdicts.append(separable)
    assert 0.2 < np.mean(verdicts) < 0.8


def test_causes_are_named():
    X, y, _ = sample(2000)
    for outcome, message in [
        (y * (1 - X[:, 3]), "perfectly by c,"),
        (1.0 * (X[:, 2] > 0.4), "perfectly by b,"),
        (0 * y, "empty"),
        (0 * y + 1, "complete"),
    ]:
        with pytest.raises(NotEstimableError, match=message):
            checked_logit(X, outcome, NAMES)
    for column, message in [
        (7.001, r"c is constant \(7.001"),
        (0, "c is constant"),
        (1e9 * X[:, 1] - 1e9 * X[:, 2], "c is collinear with a, b,"),
    ]:
        X[:, 3] = column
        with pytest.raises(NotEstimableError, match=message):
            check_design(X, NAMES)
