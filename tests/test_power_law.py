import pickle
from importlib.resources import files

import matplotlib.pyplot as plt
import mpmath
import networkx as nx
import numpy as np
import pytest
from scipy import optimize, special, stats

import nx_lsgm as lsgm
from nx_lsgm.numerics import zeta
from nx_lsgm.numerics.power_law import Tail, draw_histograms


@pytest.fixture(scope="module")
def words():
    return np.loadtxt(str(files("powerlaw") / "reference_data" / "words.txt"))


def reference_fit(x, xmin):
    """α and the distance, from SciPy's zeta and every whole number in the tail's range."""
    tail = np.sort(x[x >= xmin])
    alpha = optimize.minimize_scalar(
        lambda a: a * np.log(tail).mean() + np.log(special.zeta(a, xmin)),
        bounds=(1.01, 100),
        options={"xatol": 1e-9},
    ).x
    grid = np.arange(xmin, tail[-1] + 1)
    law = 1 - special.zeta(alpha, grid + 1) / special.zeta(alpha, xmin)
    return alpha, np.abs(np.searchsorted(tail, grid, side="right") / len(tail) - law).max()


@pytest.mark.parametrize("alpha", [1.01, 2.5, 9, 60, 900])
@pytest.mark.parametrize("q", [1, 7, 300])
def test_normalizer_is_exact(alpha, q):
    with mpmath.workdps(60 + int(alpha * np.log10(q))):
        exact = mpmath.zeta(alpha, q) * mpmath.mpf(q) ** alpha
    assert zeta.scaled_zeta(alpha, float(q)) == pytest.approx(float(exact), rel=1e-9)


def test_moby_dick(words):
    fit = lsgm.power_law(words, seed=0)
    assert (fit.xmin, fit.n_tail) == (7, 2958)
    assert fit.alpha == pytest.approx(1.952728, abs=1e-6)
    assert fit.distance == pytest.approx(0.008253, abs=1e-6)
    assert fit.pvalue == pytest.approx(0.67, abs=0.06)


@pytest.mark.parametrize("seed", range(9))
def test_search_finds_what_trying_every_xmin_finds(seed):
    rng = np.random.default_rng(seed)
    x = [rng.zipf(2.2, 500), rng.geometric(0.1, 500), np.ceil(rng.lognormal(2, 1, 500))][seed % 3]
    fits = {xmin: reference_fit(x, xmin) for xmin in np.unique(x)[:-2]}
    best = min(fits, key=lambda xmin: fits[xmin][1])
    fit = lsgm.power_law(x, draws=0)
    assert fit.xmin == best and np.isnan(fit.pvalue)
    assert (fit.alpha, fit.distance) == pytest.approx(fits[best], rel=1e-5)


def test_xmin_need_not_be_observed():
    x = np.array([1, 1, 2, 6, 6, 7, 9, 15, 40])
    fit = lsgm.power_law(x, xmin=4, seed=0)
    assert (fit.alpha, fit.distance) == pytest.approx(reference_fit(x, 4), rel=1e-5)


@pytest.mark.parametrize("alpha", [1.5, 2, 2.5, 3, 3.5, 4, 5])
def test_zipf_exponents_are_recovered(alpha):
    x = np.random.default_rng(0).zipf(alpha, 50_000)
    fit = lsgm.power_law(x, draws=0)
    assert abs(fit.alpha - alpha) < min(3 * fit.se, 0.1)
    curvature = mpmath.diff(lambda a: mpmath.log(mpmath.zeta(a, fit.xmin)), fit.alpha, 2)
    assert fit.se == pytest.approx(float(fit.n_tail * curvature) ** -0.5, rel=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_igraph(seed):
    igraph = pytest.importorskip("igraph")
    G = nx.barabasi_albert_graph(2000, 1 + seed, seed=seed)
    fit = lsgm.power_law(G, draws=0)
    peer = igraph.power_law_fit([d for _, d in G.degree], fit.xmin, "discrete", p_precision=0.5)
    assert fit.alpha == pytest.approx(peer.alpha, abs=1e-3)


def test_bootstrap_samples_follow_the_data_then_the_law():
    values, counts = np.array([1.0, 2, 3]), np.array([100_000, 300_000, 600_000])
    tail = Tail(1.6, 3, 0, 600_000)
    ((x, times),) = draw_histograms(values, counts, tail, 1, np.random.default_rng(0))
    edges = np.array([1, 2, 3, 4, 10, 1000, 1027, 1100, 10**4, 10**6, np.inf])
    shares = [0.1, 0.3, *-np.diff(0.6 * special.zeta(1.6, edges[2:-1]), append=0)]
    shares[2:] /= special.zeta(1.6, 3)
    observed = np.bincount(np.digitize(x, edges) - 1, times)
    assert stats.chisquare(observed, 1e6 * np.array(shares)).pvalue > 0.001


def test_pvalue_is_calibrated_and_has_power():
    rng = np.random.default_rng(0)
    pvalues = [lsgm.power_law(rng.zipf(2.5, 500), draws=99, seed=rng).pvalue for _ in range(150)]
    assert 0.03 < np.mean(np.array(pvalues) <= 0.1) < 0.17
    assert lsgm.power_law(rng.geometric(0.2, 2000), xmin=1, seed=0).pvalue < 0.01


def test_workers_do_not_change_the_result(words):
    one, two = (lsgm.power_law(words, draws=300, seed=1, n_jobs=jobs) for jobs in (1, 2))
    assert one.pvalue == two.pvalue


@pytest.mark.filterwarnings("ignore")
def test_comparisons_agree_with_powerlaw():
    import powerlaw

    x = np.ceil(np.random.default_rng(0).lognormal(1, 1.2, 1500))
    ours = lsgm.power_law(x, xmin=3, draws=0).comparisons
    peer = powerlaw.Fit(x, discrete=True, xmin=3, estimate_discrete=False, verbose=0)
    for rival in "lognormal", "exponential", "truncated_power_law":
        ratio, pvalue = peer.distribution_compare("power_law", rival)
        assert ours.loc[rival, "log_ratio"] == pytest.approx(ratio, abs=0.01)
        assert ours.loc[rival, "pvalue"] == pytest.approx(pvalue, rel=0.02)


@pytest.mark.parametrize(
    ("rival", "law", "truth"),
    [
        ("poisson", stats.poisson(6), {"mean": 6}),
        ("negative_binomial", stats.nbinom(3, 0.2), {"size": 3, "p": 0.2}),
        ("exponential", stats.geom(0.2), {"rate": -np.log(0.8)}),
        ("yule", stats.yulesimon(2), {"alpha": 3}),
        ("waring", stats.betanbinom(1, 2.5, 6), {"alpha": 3.5, "shift": 6}),
    ],
)
def test_each_rival_is_recovered_and_wins_on_its_own_data(rival, law, truth):
    x = law.rvs(200_000, random_state=0)
    fit = lsgm.power_law(x, xmin=2, draws=0)
    row = fit.comparisons.loc[rival]
    assert row["favors"] == rival
    assert row["params"] == pytest.approx(truth, rel=0.05)
    grid = np.arange(2, 12)
    np.testing.assert_allclose(fit.pmf(grid, rival), law.pmf(grid) / law.sf(1), rtol=0.03)


@pytest.mark.parametrize("centre", [5, 5000])
def test_every_rival_sums_to_one(centre):
    fit = lsgm.power_law(centre + np.random.default_rng(0).geometric(0.4, 500), draws=0)
    for rival in fit.comparisons.index:
        assert fit.pmf(np.arange(centre + 3000), rival).sum() == pytest.approx(1, abs=1e-4)
    assert pickle.loads(pickle.dumps(fit)).summary() == fit.summary()


def test_directed_degrees_and_self_loops():
    G = nx.DiGraph(nx.scale_free_graph(500, seed=0))
    G.add_edges_from((node, node) for node in range(50))
    simple = nx.restricted_view(G, [], list(nx.selfloop_edges(G)))
    for kind, view in (
        (None, simple.in_degree),
        ("out", simple.out_degree),
        ("total", simple.degree),
    ):
        values = [d for _, d in view]
        assert lsgm.power_law(G, degree=kind, draws=0).alpha == lsgm.power_law(values).alpha
        assert lsgm.degree_test(G, degree=kind).statistic == lsgm.degree_test(values).statistic


@pytest.mark.parametrize(("measure", "name"), [("power_law", "alpha"), ("degree_test", "gamma")])
def test_undefined_raises_alone_and_is_nan_in_a_panel(measure, name):
    measure = getattr(lsgm, measure)
    for G in nx.Graph(), nx.empty_graph(5), nx.cycle_graph(50), nx.star_graph(50):
        with pytest.raises(lsgm.UndefinedError, match="distinct degrees"):
            measure(G)
    table = measure({2: nx.les_miserables_graph(), 1: nx.cycle_graph(9)})
    assert table.loc[1].isna().all() and "distinct" in table.attrs["undefined"][1][name]
    assert table.loc[2, name] == getattr(measure(nx.les_miserables_graph()), name)


@pytest.mark.parametrize(
    "data",
    [[1, 2.5, 3], [1, -2, 3], [1, None], "words", 7, nx.path_graph(3).degree, nx.MultiGraph()],
)
def test_bad_values_are_refused(data):
    with pytest.raises(lsgm.InputError):
        lsgm.power_law(data)


def test_degree_test_rejects_a_random_graph_that_shares_would_pass():
    test = lsgm.degree_test(nx.gnp_random_graph(150, 0.1, seed=0))
    assert test.pvalue < 1e-30
    assert stats.chi2.sf(test.shares_statistic, test.histogram.index[-1] - 1) > 0.999
    assert "descriptive" in test.summary()
    peer = stats.chisquare(test.table["observed"], test.table["expected"], ddof=1)
    assert (test.statistic, test.pvalue) == pytest.approx(tuple(peer), rel=1e-9, abs=0)


def test_degree_test_holds_its_level():
    samples = stats.zipfian(1.5, 60).rvs((300, 400), random_state=0)
    tests = [lsgm.degree_test(sample) for sample in samples]
    assert 0.02 < np.mean([test.pvalue < 0.05 for test in tests]) < 0.09
    assert np.mean([test.gamma for test in tests]) == pytest.approx(1.5, abs=0.03)


def test_degree_test_states_its_limits():
    with pytest.raises(lsgm.UndefinedError, match="three cells"):
        lsgm.degree_test([1, 1, 2, 3, 5])
    with pytest.raises(lsgm.TooLargeError):
        lsgm.degree_test([1, 2, 10**12])


def test_plots_draw_on_the_given_axes():
    G = nx.les_miserables_graph()
    figure, (left, right) = plt.subplots(1, 2)
    fit = lsgm.power_law(G, draws=0)
    assert fit.plot(left, rivals=["yule"]) is left and lsgm.degree_test(G).plot(right) is right
    observed, law, rival, _ = left.lines
    assert observed.get_ydata()[0] == 1 and rival.get_label() == "yule"
    assert law.get_ydata()[0] == pytest.approx(fit.n_tail / fit.n)
    assert right.lines[0].get_ydata().sum() == pytest.approx(1)
    plt.close(figure)
