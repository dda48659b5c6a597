"""The samplers' frequencies against the exact distribution over all graphs of a few nodes."""

import networkx as nx
import numba
import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

import nx_lsgm as lsgm
from nx_lsgm.numerics.lsgm import screened
from nx_lsgm.numerics.lsgm.simulation import Sampler
from nx_lsgm.numerics.lsgm.streams import uniform
from tests.dense_model import Dense, all_pairs, model_of, network, term

DRAWS, THIN = 12_000, 6
LEVEL = 1e-4  # about 60 comparisons are made
BETA = [-0.4, 0.5]


def agreement(drawn, probability):
    """The p-value of χ², with the rare graphs pooled into cells that expect 20 draws or more."""
    counts = np.bincount((drawn @ 2 ** np.arange(drawn.shape[1])[::-1]).astype(int))
    counts = np.pad(counts, (0, len(probability) - len(counts)))
    assert not counts[probability == 0].any()
    order = np.argsort(-probability)
    cell = np.unique(np.cumsum(probability[order]) * len(drawn) // 40.0001, return_inverse=True)[1]
    cell = np.minimum(cell, cell[-1] - 1)
    observed, expected = np.bincount(cell, counts[order]), np.bincount(cell, probability[order])
    return stats.chisquare(observed, expected * len(drawn)).pvalue


def compare(data, labels, names, etas, drawn, fixed):
    dense = Dense(data, labels)
    X = np.column_stack([np.ones(len(dense.y)), dense.covariate(lambda u, v: u["z"] + v["z"])])

    def pvalue(etas):
        states, probability = dense.joint(X, names, np.array([*BETA, *etas]))
        if fixed:
            probability = probability * (states.sum(axis=1) == dense.y.sum())
        return agreement(drawn, probability / probability.sum())

    assert pvalue(etas) > LEVEL
    assert pvalue(np.multiply(etas, 0.5)) < LEVEL, "the comparison could not see a wrong η"


def check(data, names, etas, fixed=False, terms=None):
    model = model_of(data, "sum(z)", terms or list(map(term, names)))
    params = model.system.from_user(np.array([*BETA, *etas]))
    chain = Sampler(model.system, params, model.y, fixed).chain(np.random.default_rng(0))
    chain.run(1, 50)
    drawn, trace = np.empty((DRAWS, model.size)), np.zeros((1, len(chain.ledger.state)))
    for row in drawn:
        chain.advance(THIN, trace)
        row[:] = chain.values()
    compare(data, model.dyads.index(), names, etas, drawn, fixed)


ETAS = {
    "distance": -0.6,
    "tied distance": 0.9,
    "distance by label": 0.5,
    "plane": -0.4,
    "radius": 0.9,
    "bell": -1.5,
    "shared_node": 0.6,
    "within": 1.5,
    "between": -1.8,
    "same_class": -0.9,
    "triangles": 1.0,
}


@pytest.mark.parametrize("nodes", [4, 5])
@pytest.mark.parametrize("name", ETAS)
def test_gibbs(name, nodes):
    G = network(range(nodes), 1)
    if name == "within":  # two groups of two would have no pair of dyads inside one
        G.nodes[1]["group"] = "a"
    check(G, [name], [ETAS[name]])


@pytest.mark.parametrize("density", [0.3, 0.8])
@pytest.mark.parametrize("name", ["distance", "tied distance", "shared_node", "triangles"])
def test_fixed_edges(name, density):
    check(network(range(5), 1, density=density), [name], [1.5 * ETAS[name]], fixed=True)


@pytest.mark.parametrize("fixed", [False, True])
@pytest.mark.parametrize("name", ["reciprocal", "shared_node", "distance", "triangles"])
def test_directed(name, fixed):
    check(network(range(4), 2, directed=True), [name], [ETAS.get(name, 1.5)], fixed)


@pytest.mark.parametrize("fixed", [False, True])
@pytest.mark.parametrize("names", [["distance"], ["shared_node", "triangles"]])
def test_panel(names, fixed):
    panel = {1: network("abc", 1), 2: network("a", 2), 3: network("bcde", 3)}
    check(panel, names, [-1.4, 1.5][: len(names)], fixed)


@pytest.mark.parametrize("fixed", [False, True])
@pytest.mark.parametrize("name", ["distance", "reciprocal"])  # a dense W and a sparse one
def test_custom(name, fixed):
    G = network(range(4), 2, directed=True)
    W = Dense(G, all_pairs(G)).matrix(name)
    check(G, [name], [ETAS.get(name, 1.5)], fixed, [lsgm.custom(W)])


@pytest.mark.parametrize("name", ["distance", "tied distance", "plane"])
def test_screened_gibbs(name, monkeypatch):
    monkeypatch.setattr(screened, "_FEWEST_POINTS", 0)
    check({1: network("abc", 1), 2: network("a", 2), 3: network("bcde", 3)}, [name], [-1.4])


@pytest.mark.parametrize(("name", "eta"), [("distance", -0.01), ("plane", 0.01)])
def test_screening_changes_no_draw(name, eta):
    G = network(range(30), 1)
    model = model_of(G, "1", term(name))
    sampler = Sampler(model.system, model.system.from_user(np.array([-0.5, eta])), model.y, False)
    chain = sampler.chain(np.random.default_rng(0))
    stream, y, W = chain.stream.copy(), model.y.copy(), Dense(G, all_pairs(G)).matrix(name)
    uniform_of = numba.njit(lambda stream: uniform(stream))
    for site in np.tile(chain.path, 4):
        y[site] = uniform_of(stream) < expit(-0.5 + eta * W[site] @ (y - expit(-0.5)))
    statistics = chain.run(2, 2)[-1]
    np.testing.assert_array_equal(chain.values(), y)
    before, after = (v - expit(-0.5) for v in (model.y, y))
    rise = [(after - before).sum(), (after @ W @ after - before @ W @ before) / 2]
    np.testing.assert_allclose(statistics[1:], rise, atol=0.1)


def test_triangles_past_one_word_of_bits():
    G = nx.gnp_random_graph(70, 0.2, seed=1)
    model = model_of(G, "1", [lsgm.triangles()])
    params = model.system.from_user(np.array([-1.5, 0.05]))
    chain = Sampler(model.system, params, model.y, True).chain(np.random.default_rng(0))
    change = chain.run(1, 5)[0, -1]  # with equal κ and fixed edges, the centring drops out
    counts = [sum(nx.triangles(H).values()) // 3 for H in (G, model.network(chain.values()))]
    assert change == pytest.approx(counts[1] - counts[0]) != 0


@pytest.mark.parametrize("fixed", [False, True])
def test_simulate_returns_graphs_with_these_frequencies(fixed):
    G = network("wxyz", 4, density=0.5)
    options = {"params": [*BETA, -1.2], "draws": 4000, "burn_in": 20, "thin": THIN, "seed": 1}
    graphs = lsgm.simulate(
        G, "sum(z)", dependence=term("shared_node"), fixed_edges=fixed, **options
    )
    drawn = np.array([[H.has_edge(*pair) for pair in all_pairs(G)] for H in graphs])
    compare(G, all_pairs(G), ["shared_node"], [-1.2], drawn, fixed)
