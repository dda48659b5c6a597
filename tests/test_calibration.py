from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit
from scipy.stats import norm

import nx_lsgm as lsgm
from nx_lsgm.numerics.lsgm.curve import Curve
from nx_lsgm.numerics.lsgm.tipping import Tipping
from nx_lsgm.numerics.lsgm.windows import Window
from tests import study
from tests.study import Design

pytestmark = pytest.mark.filterwarnings("ignore::nx_lsgm.LSGMWarning")


def two_stars(edges, nodes):
    degree = np.bincount(np.ravel(edges), minlength=nodes)
    return (degree * (degree - 1)).sum() // 2


def test_estimate_interval_and_pvalue_equal_those_of_all_graphs_with_as_many_edges():
    G = nx.Graph([(0, 1), (0, 2), (0, 3), (0, 4), (1, 2), (5, 6)])
    graphs = combinations(combinations(range(7), 2), 6)
    t = np.array([two_stars(edges, 7) for edges in graphs]) - two_stars(list(G.edges), 7)

    def above(eta):
        return np.average((1 + np.sign(t)) / 2, weights=np.exp(eta * t))

    exact = [brentq(lambda eta, p=p: above(eta) - p, -9, 9) for p in (0.5, 0.025, 0.975)]
    fit = lsgm.fit(G, dependence=lsgm.shared_node(), draws=20_000, seed=0)
    assert [fit.params.iloc[-1], *fit.conf_int().iloc[-1]] == pytest.approx(exact, abs=0.06)
    assert fit.pvalues.iloc[-1] == pytest.approx(2 * min(above(0), 1 - above(0)), abs=0.03)


def test_the_curve_of_a_normal_statistic_gives_the_textbook_interval():
    rng = np.random.default_rng(0)
    # With variance 4 and mean 4(η − 1), the estimate is 1 and its standard error 1/2.
    windows = [Window(eta, rng.normal(4 * (eta - 1), 2, 9000), 9000) for eta in (0, 0.8, 1.9)]
    curve = Curve(windows, 50)
    assert curve.estimate() == pytest.approx(1, abs=0.02)
    assert curve.interval(0.05) == pytest.approx((0.02, 1.98), abs=0.04)
    assert curve.pvalue() == pytest.approx(2 * norm.sf(2), rel=0.1)
    assert 0.001 < curve.error(1) < 0.02


def test_a_remote_window_does_not_pull_in_the_interval():
    rng = np.random.default_rng(1)
    near = Window(0.0, rng.normal(size=2000), 2000)
    remote = Window(-3.0, rng.normal(-500, 1, 50), 50)
    assert Curve([near, remote], 50).interval(0.05)[0] < -1.7


def test_tipping_recovers_a_logistic_curve():
    etas = np.linspace(1, 3, 800)
    rose = np.random.default_rng(2).random(800) < expit((etas - 2.2) / 0.1)
    assert Tipping(etas, rose).interval(0.05) == pytest.approx((1.834, 2.566), abs=0.08)


@pytest.mark.parametrize(
    ("G", "open_side"), [(nx.cycle_graph(12), "lower"), (nx.star_graph(9), "upper")]
)
def test_the_most_extreme_network_leaves_one_side_open(G, open_side):
    fit = lsgm.fit(G, dependence=lsgm.shared_node(), seed=0)
    interval = fit.conf_int().iloc[-1]
    assert np.isinf(interval[open_side]) and np.isfinite(interval.drop(open_side)).all()
    assert interval["lower"] <= fit.params.iloc[-1] <= interval["upper"]
    assert np.isfinite(fit.params).all() and fit.pvalues.iloc[-1] < 0.05


def test_two_unequal_groups_say_nothing_about_within():
    G = nx.gnp_random_graph(24, 0.3, seed=0)
    nx.set_node_attributes(G, {u: u < 9 for u in G}, "side")
    fit = lsgm.fit(G, "same(side)", dependence=lsgm.within("side"), seed=0)
    assert fit.conf_int().iloc[-1].tolist() == [-np.inf, np.inf]
    assert fit.pvalues.iloc[-1] == 1


@pytest.mark.parametrize("seed", range(12))
def test_the_interval_holds_the_estimate_and_agrees_with_the_pvalue(seed):
    rng = np.random.default_rng(seed)
    G = study.population(int(rng.integers(10, 25)), rng)
    G.add_edges_from(nx.barabasi_albert_graph(len(G), 2, seed=seed).edges)
    term = list(study.TERMS.values())[seed % 2]
    fit = lsgm.fit(G, dependence=term, draws=100, seed=seed)
    for alpha in (0.2, 0.05):
        interval = fit.conf_int(alpha)
        assert (interval["lower"] <= fit.params).all() and (fit.params <= interval["upper"]).all()
        assert ((interval["lower"] > 0) | (interval["upper"] < 0)).equals(fit.pvalues < alpha)


def rates(plan, method, batches, size, draws):
    parts = [study.batch(plan, size, method, draws, [1, i]) for i in range(batches)]
    return study.rates([result for part in parts for result in part])


def test_a_quick_cut_of_the_study():
    """Bounds are three binomial standard errors from 95%."""
    plans = [
        Design(("distance",), 20, 1, (0,)),
        Design(("distance",), 20, 1, (1.5,)),
        Design(("shared node",), 20, 1, (0.5,)),
        Design(("distance", "shared node"), 20, 1, (0.5, 0.5)),
    ]
    covered, signs = zip(*(rates(plan, study.calibrated, 4, 15, 80) for plan in plans), strict=True)
    assert all(part[:, 3:].mean() >= 0.86 for part in covered)
    assert 0.91 <= np.concatenate([part[:, 3:].ravel() for part in covered]).mean() <= 0.99
    assert 0.92 <= np.mean([part[:, 1:3] for part in covered]) <= 0.98
    assert (signs[1][:, 3] == 1).mean() >= 0.9


def test_the_papers_procedure_finds_dependence_in_random_graphs():
    covered, _ = rates(Design(("distance",), 20, 1, (0,)), study.paper, 3, 4, 30)
    assert covered[:, 3].mean() < 0.5
