import datetime
import subprocess
import sys
from functools import cache

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest

import nx_lsgm as lsgm
from tests.growing import grow, snapshots

grown = cache(grow)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("exponent", [0, 0.5, 1])
def test_exponent_is_recovered(exponent, directed):
    G = grown(5000, exponent, 0, directed=directed)
    for kernel in (
        lsgm.attachment_kernel(G, time="time"),
        lsgm.attachment_kernel(snapshots(G, range(1000, 5001, 1000))),
    ):
        assert abs(kernel.exponent - exponent) < min(0.1, 3 * kernel.se)
        common = kernel.table.query("gained > 200")
        np.testing.assert_allclose(
            common["kernel"], (common.index + directed) ** exponent, rtol=0.2
        )


def test_equals_a_poisson_regression_when_degrees_do_not_rise():
    import statsmodels.api as sm

    # All old ties end and fewer begin, each with a newcomer, so neither correction applies.
    rng = np.random.default_rng(0)
    before = nx.barabasi_albert_graph(300, 2, seed=0)
    degree = np.array([d for _, d in before.degree])
    gained = rng.poisson(0.5 * degree**0.6)
    after = nx.empty_graph(300)
    after.add_edges_from((u, (u, j)) for u in before for j in range(gained[u]))
    kernel = lsgm.attachment_kernel({0: before, 1: after})
    model = sm.Poisson(gained, sm.add_constant(np.log(degree)))
    plain, robust = model.fit(disp=0), model.fit(disp=0, cov_type="HC0")
    assert kernel.exponent == pytest.approx(plain.params[1], abs=1e-6)
    assert kernel.se == pytest.approx(max(plain.bse[1], robust.bse[1]), rel=1e-4)
    assert (kernel.events, kernel.nodes) == (gained.sum(), 300)


def test_dense_random_growth_is_uniform():
    G = nx.gnp_random_graph(200, 0.95, seed=0)
    times = np.random.default_rng(0).integers(10, size=len(G.edges))
    nx.set_edge_attributes(G, dict(zip(G.edges, times, strict=True)), "time")
    kernel = lsgm.attachment_kernel(G, time="time")
    assert abs(kernel.exponent) < 3 * kernel.se


@pytest.mark.parametrize("directed", [False, True])
def test_labels_order_dates_and_waiting_nodes_change_nothing(directed):
    G = grow(400, 1, 0, directed=directed)
    panel = snapshots(G, [100, 200, 300, 400])
    expected = lsgm.attachment_kernel(panel).exponent
    shuffled = {}
    for period, H in reversed(panel.items()):
        shuffled[period] = type(G)()
        shuffled[period].add_nodes_from(
            f"n{u}" for u in np.random.default_rng(period).permutation(400)
        )
        shuffled[period].add_edges_from(
            (f"n{u}", f"n{v}") for u, v in [*H.edges, (period - 1,) * 2]
        )
    assert lsgm.attachment_kernel(shuffled).exponent == pytest.approx(expected)
    G.add_edge(0, 0)
    for stamp in int, str, lambda k: datetime.date(2000 + k, 1, 1), lambda k: f"200{k}-05-01":
        for *_, data in G.edges(range(1, 400), data=True):
            data["when"] = stamp(data["time"] // 100)
        assert lsgm.attachment_kernel(G, time="when").exponent == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("side", [6, 12, 30])
def test_graphs_without_attachment_are_never_supported(side, seed):
    n = side**2
    sizes = [n // 4, n // 2, n]
    for G in (
        nx.gnm_random_graph(n, 4 * n, seed=seed),
        nx.gnm_random_graph(n, 4 * n, seed=seed, directed=True),
        nx.grid_2d_graph(side, side),
        nx.watts_strogatz_graph(n, 4, 0, seed=seed),
        grow(n, 0, seed),
    ):
        for data in G, snapshots(G, sizes):
            assert lsgm.detect_attachment(data, draws=0).verdict != "supported"
    redrawn = {t: nx.gnm_random_graph(n, 3 * n, seed=10 * seed + t) for t in range(3)}
    assert lsgm.detect_attachment(redrawn, draws=0).verdict != "supported"


def test_verdicts():
    hubs, uniform = nx.barabasi_albert_graph(2000, 2, seed=0), grown(5000, 0, 0, directed=False)
    for data, verdict, reason in [
        (snapshots(hubs, [1000, 1500, 2000]), "supported", "faster"),
        (hubs, "inconclusive", "one snapshot cannot tell"),
        (snapshots(hubs, [15, 30]), "inconclusive", "too small"),
        (nx.karate_club_graph(), "inconclusive", "too small"),
        (nx.Graph(), "inconclusive", "too small"),
        ({1: hubs, 2: hubs}, "inconclusive", "heavy tail"),
        (snapshots(uniform, [2500, 5000]), "not supported", "no faster"),
        (uniform, "not supported", "no heavier"),
        (nx.gnm_random_graph(500, 2000, seed=0), "not supported", "no hubs"),
        (nx.cycle_graph(200), "not supported", "no hubs"),
        (snapshots(nx.path_graph(80), range(10, 80)), "not supported", "fewest"),
    ]:
        found = lsgm.detect_attachment(data, draws=20, seed=0)
        assert found.verdict == verdict and reason in found.reason
        assert found.evidence and all(line in found.summary() for line in found.evidence)


def test_undefined_kernels_raise():
    path, ring = nx.path_graph(9), nx.cycle_graph(9)
    for data, reason in [
        (path, "One snapshot"),
        ({1: path, 2: path}, "gained another"),
        ({1: nx.Graph(), 2: nx.Graph()}, "gained another"),
        ({1: ring, 2: nx.complete_graph(9)}, "distinct degrees"),
        ({1: path, 2: ring}, "lowest degree"),
        ({1: nx.star_graph(5), 2: nx.star_graph(9)}, "highest degree"),
    ]:
        with pytest.raises(lsgm.UndefinedError, match=reason):
            lsgm.attachment_kernel(data)


def test_bad_input_is_named():
    G = grow(30, 1, 0)
    for options, message in [
        ({"time": "tiem"}, "Did you mean 'time'"),
        ({"time": "time", "offset": -1}, "offset"),
        ({"time": "time", "degree": "all"}, "degree"),
    ]:
        with pytest.raises(lsgm.InputError, match=message):
            lsgm.detect_attachment(G, **options)
    with pytest.raises(lsgm.InputError, match="own periods"):
        lsgm.attachment_kernel({1: G, 2: G}, time="time")
    G.add_edge(0, "late")
    with pytest.raises(lsgm.InputError, match="'late'"):
        lsgm.attachment_kernel(G, time="time")


def test_plot_shows_the_kernel():
    found = lsgm.detect_attachment(grow(500, 1, 0), time="time", draws=0)
    figure, ax = plt.subplots()
    assert found.plot(ax) is ax
    assert found.kernel.binned()["gained"].sum() == found.kernel.events
    (line,) = (line for line in ax.lines if line.get_label().startswith("exponent"))
    np.testing.assert_allclose(line.get_ydata(), line.get_xdata() ** found.kernel.exponent)
    plt.close(figure)


def test_one_small_graph_loads_nothing_slow():
    script = (
        "import sys, networkx, nx_lsgm; nx_lsgm.detect_attachment(networkx.karate_club_graph());"
        "sys.exit(bool({'numba', 'powerlaw', 'matplotlib', 'scipy.stats'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
