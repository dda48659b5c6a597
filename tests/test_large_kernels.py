"""The ways to hold a large distance or proximity, and search on a sample, beside plain ones."""

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist

import nx_lsgm as lsgm
from nx_lsgm.arrays.dyads import dyad_set
from nx_lsgm.numerics.lsgm import optima, thinning
from nx_lsgm.numerics.lsgm.chain import Statistics
from nx_lsgm.numerics.lsgm.family import Bernoulli
from nx_lsgm.numerics.lsgm.system import ListedSystem
from nx_lsgm.numerics.operators import local, placement
from tests.placed_graphs import SHAPES, against_exact, placed_graph

pytestmark = pytest.mark.filterwarnings("ignore::nx_lsgm.errors.LSGMWarning")
DISTANCE = lsgm.distance("x")


@pytest.mark.parametrize("shape", SHAPES)
def test_an_approximate_distance_gives_the_exact_fit(shape):
    G = placed_graph(330 if shape == "heavily tied" else 175, shape, seed=3, pull=2)
    fit, miss = against_exact(G, DISTANCE)
    assert "of exact rows" in fit.diagnostics.approximations["distance(x)"]
    assert "of exact rows" in " ".join(str(fit.summary()).split())
    assert miss < 1


UNLIKE_PERIODS = {
    t: placed_graph(70 + 10 * t, shape, t, offset=50 * t) for t, shape in enumerate(SHAPES)
}
del UNLIKE_PERIODS[3]


@pytest.mark.parametrize(
    ("data", "term", "formula"),
    [
        (placed_graph(110), lsgm.distance("x", "z"), "same(group)"),
        (placed_graph(80, "lognormal", directed=True), DISTANCE, "same(group) + source(age)"),
        (placed_graph(110, "lognormal"), lsgm.proximity("x", bandwidth=1.5), "same(group)"),
        (UNLIKE_PERIODS, DISTANCE, "same(group)"),
    ],
    ids=["two attributes", "directed", "bandwidth", "panel"],
)
def test_other_approximations_give_the_exact_fit(data, term, formula):
    fit, miss = against_exact(data, term, formula, least_pairs=1e6)
    assert fit.diagnostics.approximations
    assert miss < 1


def written_out(term, dyads):
    values = np.column_stack([dyads.node_values(attr) for attr in term.attrs])
    points = np.hstack([values[dyads.source], values[dyads.target]])
    distance = cdist(points, points)
    if not dyads.directed:
        distance = np.minimum(distance, cdist(points, np.roll(points, len(term.attrs), axis=1)))
    period = dyads.node_period()[dyads.source]
    W = distance <= term.radius if term.radius else np.exp(-0.5 * (distance / term.bandwidth) ** 2)
    return W * (period == period[:, None]) * ~np.eye(len(W), dtype=bool)


@pytest.mark.parametrize("attrs", ["x", "xz"])
@pytest.mark.parametrize("width", [{"radius": 0.8}, {"bandwidth": 0.06}])
@pytest.mark.parametrize("kind", ["undirected", "directed", "tied panel"])
@pytest.mark.parametrize("vectors", [0, 10**9], ids=["grid", "tiles"])
def test_a_local_proximity_is_exact(monkeypatch, attrs, width, kind, vectors):
    data = placed_graph(36, directed=True) if kind == "directed" else placed_graph(50)
    if kind == "tied panel":
        data = {t: placed_graph(n, "heavily tied", t) for t, n in enumerate([40, 25])}
        data[2] = nx.empty_graph(0)
    monkeypatch.setattr(local, "_VECTORS", vectors)
    monkeypatch.setattr(local, "_BUCKET", 64)
    term, dyads = lsgm.proximity(*attrs, **width), dyad_set(data)
    operator, W = local.Local(term.operator(dyads, exact=True)), written_out(term, dyads)
    assert bool(operator.grids) == (not vectors and (attrs == "x" or kind == "directed"))
    V = np.random.default_rng(0).normal(size=(2, len(W)))
    for values in V, dyads.y[None] * (V[0] > 1):
        np.testing.assert_allclose(operator.apply(values), values @ W, atol=1e-7)

    if attrs == "xz" and vectors:  # a chain's running statistic needs every field to be right
        system = ListedSystem(Bernoulli(), np.ones((len(W), 1)), [operator])
        of = Statistics(np.zeros((2, len(W))), np.array([[0.0, 1.0]]))
        chain = system.chain(dyads.y, of, np.random.default_rng(0), fixed=True)
        change, y = chain.run(1, 3)[0, 1], chain.values()
        assert change == pytest.approx((y @ W @ y - dyads.y @ W @ dyads.y) / 2, abs=1e-6)


def test_a_large_radius_model_is_the_exact_one():
    fit, miss = against_exact(placed_graph(60), lsgm.proximity("x", radius=0.3), least_pairs=1e6)
    assert isinstance(fit._model.system.operators[0], local.Local)
    assert not fit.diagnostics.approximations
    assert miss < 1e-3


def test_a_leap_far_past_separation_is_no_maximum():
    with pytest.raises(lsgm.NotEstimableError, match="Separation"):
        lsgm.fit(nx.path_graph(3), dependence=lsgm.shared_node(), method="mple", draws=0)


def test_what_would_take_hours_is_refused(monkeypatch):
    monkeypatch.setattr(placement, "MOST_STEPS", 1e8)
    with pytest.raises(lsgm.TooLargeError, match=r"Among 19,900 dyads.*hours"):
        lsgm.fit(placed_graph(200), dependence=lsgm.proximity("x", "z", radius=3))


@pytest.mark.parametrize("formula", ["same(group)", "same(group) + sum(age)"])
@pytest.mark.parametrize(
    "terms", [[DISTANCE], [lsgm.shared_node()], [DISTANCE, lsgm.within("group")]]
)
def test_the_search_on_a_sample_finds_the_best_maximum(monkeypatch, formula, terms):
    G, samples = placed_graph(200, seed=1, pull=2), []

    def recorded(*arguments):
        samples.append(thinning.thinned(*arguments))
        return samples[-1]

    def best():
        return lsgm.fit(G, formula, dependence=terms, method="mple", draws=0)

    expected = best()
    monkeypatch.setattr(thinning, "FEWEST_ROWS", 0)
    monkeypatch.setattr(thinning, "SAMPLE_ROWS", 4000)
    monkeypatch.setattr(optima, "thinned", recorded)
    found = best()
    assert len(samples[0].y) < 5000
    assert found.log_pl == pytest.approx(expected.log_pl, abs=1e-6)
    np.testing.assert_allclose(found.params, expected.params, rtol=1e-4, atol=1e-7)
