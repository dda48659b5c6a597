"""Models whose dyads are not listed, against the listed ones and the enumerated distribution."""

import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_lsgm as lsgm
from nx_lsgm.arrays import grouping
from nx_lsgm.model import specification
from nx_lsgm.model.models import UnlistedModel
from nx_lsgm.numerics.lsgm.pseudolikelihood import Pseudolikelihood
from nx_lsgm.numerics.lsgm.simulation import Sampler
from nx_lsgm.numerics.lsgm.slopes import sandwich
from nx_lsgm.numerics.tie_set import site_ids
from tests.dense_model import Dense, model_of, network, term
from tests.test_samplers import LEVEL, agreement

pytestmark = pytest.mark.filterwarnings("ignore::nx_lsgm.errors.LSGMWarning")


def both_ways(work):
    """The results of ``work()`` with the dyads listed, and with them in cells."""
    results = []
    for least in np.inf, 0:
        with pytest.MonkeyPatch.context() as patch:
            for name in "LEAST_DYADS", "LEAST_TO_SIMULATE":
                patch.setattr(grouping, name, least)
            for name in "DYADS_PER_TIE", "DYADS_PER_CELL":
                patch.setattr(grouping, name, 0)
            results.append(work())
    return results


def with_hub(G):
    G.add_edges_from((0, v) for v in list(G)[::2] if v)
    return G


def two_mode(G):
    G.remove_edges_from([e for e in G.edges if G.nodes[e[0]]["side"] == G.nodes[e[1]]["side"]])
    return G


def with_gaps(G):
    del G.nodes[3]["group"], G.nodes[5]["rank"], G.nodes[8]["rank"]
    return G


def panel(directed):
    sizes = {2001: 18, 2002: 1, 2003: 25}
    return {year: network(range(n), year, directed, 0.15) for year, n in sizes.items()}


CASES = {
    "hub": (with_hub(network(range(40), 1, False, 0.1)), "same(group)", ["shared_node"], {}),
    "classes": (
        network(range(40), 2, False, 0.15),
        "C(min(rank)) + either(major)",
        ["within", "between", "same_class", "shared_node"],
        {},
    ),
    "directed": (
        with_hub(network(range(30), 3, True, 0.15)),
        "source(rank) + same(group)",
        ["shared_node", "reciprocal"],
        {},
    ),
    "bipartite": (
        two_mode(network(range(40), 4, False, 0.2)),
        "sum(rank)",
        ["shared_node"],
        {"bipartite": "side"},
    ),
    "directed bipartite": (
        two_mode(network(range(30), 5, True, 0.2)),
        "target(major)",
        ["reciprocal"],
        {"bipartite": "side"},
    ),
    "panel": (panel(False), "same(group) + period", ["shared_node", "within"], {}),
    "directed panel": (panel(True), "C(period)", ["shared_node", "reciprocal"], {}),
    "gaps": (
        with_gaps(network(range(30), 6, False, 0.2)),
        "absdiff(rank)",
        ["within", "shared_node"],
        {"missing": "drop"},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_rows_give_the_listed_pseudolikelihood(case):
    data, formula, names, options = CASES[case]
    listed, cells = both_ways(lambda: model_of(data, formula, list(map(term, names)), **options))
    assert type(cells) is UnlistedModel is not type(listed)
    assert (cells.size, cells.dropped, cells.names) == (listed.size, listed.dropped, listed.names)
    assert set(zip(*cells.ties(cells.y), strict=True)) == set(
        zip(*listed.ties(listed.y), strict=True)
    )
    params = np.random.default_rng(0).normal(0, 0.03, len(listed.names))
    params[1 : -len(names)] *= 0.01 if "period" in formula else 10
    found = []
    for model in listed, cells:
        system = model.system
        rows, inner = system.rows(model.y), system.from_user(params)
        point, to_user = Pseudolikelihood(rows, inner), system.to_user(np.eye(len(params)))
        gradient, information = point.derivatives(exact=True)
        dyads, place = model.listing()
        found.append(
            (
                point.value,
                np.linalg.solve(to_user, gradient),
                to_user.T @ np.linalg.solve(information, to_user),
                system.to_beta @ sandwich(rows, inner) @ system.to_beta.T,
                point.natural[place],
                dyads.keys(dyads.source, dyads.target),
            )
        )
    for expected, actual in zip(*found, strict=True):
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-8)


@pytest.mark.parametrize("case", ["hub", "directed", "bipartite", "directed panel"])
def test_estimates_are_the_listed_ones(case):
    data, formula, names, options = CASES[case]
    options = options | {"dependence": list(map(term, names)), "method": "mple", "draws": 0}
    listed, cells = both_ways(lambda: lsgm.fit(data, formula, **options))
    np.testing.assert_allclose(cells.params, listed.params, rtol=1e-5, atol=1e-6)
    assert cells.log_pl == pytest.approx(listed.log_pl)


def test_calibrated_fit_agrees_with_the_listed_one():
    G, term = network(range(60), 7, False, 0.08), lsgm.shared_node()
    listed, cells = both_ways(lambda: lsgm.fit(G, "same(group)", dependence=term, seed=1))
    assert ((cells.params - listed.params).abs() < 0.25 * listed.bse).all()
    np.testing.assert_allclose(cells.bse, listed.bse, rtol=0.2)
    assert pickle.loads(pickle.dumps(cells)).params.equals(cells.params)


def tiny(directed):
    return network(range(3 if directed else 5), 0, directed, 0.5)


CHAINS = {
    "shared_node": (tiny(False), ["shared_node"], [0.6], {}),
    "classes": (tiny(False), ["within", "between"], [1.5, -1.8], {}),
    "same_class": (tiny(False), ["same_class", "within"], [-0.9, 0.0], {}),
    "directed": (tiny(True), ["shared_node", "reciprocal"], [2.0, 0.0], {}),
    "reciprocal": (network(range(4), 0, True, 0.3), ["shared_node", "reciprocal"], [-0.5, 2], {}),
    "bipartite": (two_mode(network(range(6), 1)), ["shared_node"], [0.8], {"bipartite": "side"}),
    "panel": ({1: network("abc", 1), 2: network("abcd", 2)}, ["shared_node"], [0.7], {}),
}


@pytest.mark.parametrize("fixed", [False, True])
@pytest.mark.parametrize("case", CHAINS)
def test_chains_have_the_enumerated_distribution(case, fixed):
    data, names, etas, options = CHAINS[case]
    model = both_ways(lambda: model_of(data, "same(group)", list(map(term, names)), **options))[1]
    beta, dyads = [-0.7, 0.6], model.listing()[0]
    sampler = Sampler(model.system, model.system.from_user(np.r_[beta, etas]), model.y, fixed)
    chain, sites = sampler.chain(np.random.default_rng(0)), site_ids(dyads.source, dyads.target)
    drawn, trace = np.zeros((8000, model.size)), chain.run(1, 50)
    for row in drawn:
        chain.advance(15, trace)
        row[sites.searchsorted(chain.values())] = 1
    dense = Dense(data, dyads.index())
    assert trace[0, 1] == drawn[-1].sum() - dense.y.sum()
    X = np.column_stack(
        [np.ones(len(sites)), dense.covariate(lambda u, v: u["group"] == v["group"])]
    )

    def pvalue(etas):
        states, probability = dense.joint(X, names, np.r_[beta, etas])
        if fixed:
            probability = probability * (states.sum(axis=1) == dense.y.sum())
        return agreement(drawn, probability / probability.sum())

    assert pvalue(etas) > LEVEL
    assert pvalue(np.multiply(etas, 0.5)) < LEVEL, "the comparison could not see a wrong η"


def test_a_large_graph_is_simulated_and_its_parameters_recovered():
    blank = nx.empty_graph(3000, nx.DiGraph)
    nx.set_node_attributes(blank, {u: u % 3 for u in blank}, "group")
    truth, terms = [-7.5, 1.0, 0.03, 5.0], [lsgm.shared_node(), lsgm.reciprocal()]
    options = {"dependence": terms, "seed": 1}
    (G,) = lsgm.simulate(blank, "same(group)", params=truth, burn_in=40, thin=1, **options)
    fit = lsgm.fit(G, "same(group)", method="mple", draws=0, **options)
    assert fit.nobs == 3000 * 2999
    np.testing.assert_array_less(np.abs(fit.params - truth), [0.2, 0.15, 0.012, 0.2])


def test_a_collapsing_chain_stops_with_the_remedy(monkeypatch):
    monkeypatch.setattr(specification, "_MOST_TIES_SIMULATED", 50_000)
    with pytest.raises(lsgm.TooLargeError, match=r"passed 50,000 ties.*fixed_edges=True"):
        lsgm.simulate(nx.empty_graph(2000), dependence=lsgm.shared_node(), params=[-6, 0.3], seed=1)


@pytest.mark.parametrize("formula", ["scale(sum(rank))", "bs(sum(rank), df=4)", "sum(x)"])
def test_other_covariates_are_listed(formula):
    G = network(range(700), 0, False, 0.01)
    assert type(model_of(G, "sum(rank)", lsgm.shared_node())) is UnlistedModel
    assert type(model_of(G, formula, lsgm.shared_node())) is not UnlistedModel


@pytest.mark.parametrize(
    ("formula", "terms"),
    [
        ("absdiff(rank)", []),
        ("1", lsgm.within("group")),
        ("same(major) + I(2 * same(major))", []),
        ("1", [lsgm.shared_node(), lsgm.shared_node()]),
        ("1", lsgm.within("x")),
        ("1", lsgm.reciprocal()),
        ("same(majr)", []),
    ],
)
def test_errors_are_the_listed_ones(formula, terms):
    def message():
        with pytest.raises(lsgm.LSGMError) as caught:
            lsgm.fit(with_gaps(network(range(30), 6)), formula, dependence=terms)
        return str(caught.value)

    listed, cells = both_ways(message)
    assert cells == listed


def test_diagnostics_and_predictions_are_the_listed_ones():
    rng, first = np.random.default_rng(0), network(range(50), 1, True, 0.06)
    second = network(range(55), 2, True, 0.04)
    second.add_edges_from(edge for edge in first.edges if rng.random() < 0.3)
    terms = [lsgm.shared_node(), lsgm.reciprocal()]
    options = {"dependence": terms, "method": "mple", "draws": 8, "seed": 1}
    listed, cells = both_ways(lambda: lsgm.fit({1: first, 2: second}, "same(group)", **options))
    for column in "clustering", "balancing":
        found, expected = (fit.diagnostics.terms[column] for fit in (cells, listed))
        np.testing.assert_allclose(found, expected, rtol=0.05)
    np.testing.assert_allclose(cells.diagnostics.persistence, listed.diagnostics.persistence, 0.02)
    found, expected = cells.predict(200), listed.predict(0)
    pd.testing.assert_frame_equal(found[expected.columns], expected, rtol=1e-4)
    assert np.corrcoef(found["marginal"], found["baseline"])[0, 1] > 0.05
    assert found["marginal"].mean() == pytest.approx(found["observed"].mean(), rel=0.15)
    assert cells.gof(draws=8) is not None


def test_phases_are_found_and_named_without_a_list():
    G = nx.empty_graph(240)
    nx.set_node_attributes(G, {u: "abcdef"[u % 6] for u in G}, "team")
    G.add_edges_from(nx.gnm_random_graph(240, 500, seed=1).edges)
    G.add_edges_from((6 * u, 6 * v) for u, v in nx.gnm_random_graph(40, 600, seed=1).edges)
    options = {"dependence": lsgm.shared_node(), "seed": 1}
    listed, cells = (f.diagnostics for f in both_ways(lambda: lsgm.fit(G, **options)))
    # Where one free chain drifts from so unstable a start is chance, so the two need not agree.
    assert cells.simulated_edges is not None
    assert len(cells.phases) == 2
    assert set(cells.phases.index) == set(listed.phases.index)


def test_a_collapsing_bootstrap_is_stopped_and_named():
    G = nx.barabasi_albert_graph(2000, 4, seed=1)
    with pytest.warns(lsgm.DegeneracyWarning, match="networks with over"):
        fit = lsgm.fit(G, dependence=lsgm.shared_node(), method="mple", seed=1)
    assert fit.diagnostics.stopped
    assert fit.bse.isna().all()


def test_what_needs_a_list_is_refused_with_the_size():
    G = nx.path_graph(100_000)
    with pytest.raises(lsgm.TooLargeError, match=r"4,999,950,000 dyads.*need no list"):
        lsgm.fit(G, dependence=lsgm.triangles())
    with pytest.raises(lsgm.TooLargeError, match="4,999,950,000 dyads"):
        lsgm.fit(G, dependence=[]).predict(0)
