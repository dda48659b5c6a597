"""`simulate` as its users call it. The samplers' own frequencies are in test_samplers.py."""

import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import nx_lsgm as lsgm

KARATE = nx.karate_club_graph()
SHARED = lsgm.shared_node()


def edges(G=KARATE, formula="same(club)", params=(-2, 1, 0.02), **options):
    drawn = lsgm.simulate(G, formula, dependence=SHARED, params=params, seed=1, **options)
    return [sorted(H.edges) for H in drawn]


def test_params_in_order_or_by_name():
    named = {"shared_node": 0.02, "Intercept": -2, "same(club)": 1}
    assert edges() == edges(params=named) == edges(params=pd.Series(named))


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ([-2, 1], r"has 2 values. The model has 3: Intercept, same\(club\), shared_node"),
        ({"Intercept": -2, "same(club)": 1}, "no value for 'shared_node'"),
        ({"intercept": -2}, "Did you mean 'Intercept'"),
        ([-2, np.nan, 0], r"same\(club\) is nan"),
        ("abc", "must be numbers"),
    ],
)
def test_bad_params(params, message):
    with pytest.raises(lsgm.InputError, match=message):
        edges(params=params)


@pytest.mark.parametrize("option", [{"draws": 0}, {"thin": 0}, {"fixed_edges": 78}], ids=str)
def test_bad_options(option):
    with pytest.raises(lsgm.InputError, match=next(iter(option))):
        edges(**option)


def test_any_number_of_workers_draws_the_same():
    assert edges(draws=40, n_jobs=1) == edges(draws=40, n_jobs=3)


def test_a_free_chain_starts_from_the_baseline_and_not_from_the_graph():
    # At this η a complete graph would stay complete.
    options = {"formula": "1", "params": [-3.5, 0.25], "burn_in": 0, "thin": 1, "draws": 4}
    assert edges(nx.complete_graph(30), **options) == edges(nx.empty_graph(30), **options)
    assert max(map(len, edges(nx.complete_graph(30), **options))) < 100


def test_independent_ties_have_the_baseline_chance():
    drawn = lsgm.simulate(nx.empty_graph(30), dependence=[], params=[-1], draws=100, seed=1)
    assert np.mean([nx.density(H) for H in drawn]) == pytest.approx(expit(-1), abs=0.008)


def test_draws_keep_labels_and_attributes_and_share_nothing():
    G = nx.relabel_nodes(nx.DiGraph(KARATE.edges), lambda u: ("node", u) if u % 2 else str(u))
    nx.set_node_attributes(G, 1, "x")
    before = G.copy()
    a, b = lsgm.simulate(G, dependence=SHARED, params=[-2, 0], draws=2, fixed_edges=True, seed=1)
    assert a.is_directed() and list(a.nodes.data()) == list(G.nodes.data())
    assert a.size() == b.size() == G.size() and a.edges != b.edges
    a.nodes["0"]["x"] = 2
    assert b.nodes["0"]["x"] == 1 and nx.utils.graphs_equal(G, before)


def test_only_a_collapse_warns():
    with pytest.warns(lsgm.DegeneracyWarning, match="about 561 edges, where κ gives 151"):
        edges(formula="1", params=[-1, 0.4], burn_in=200, thin=1, draws=40)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        edges(formula="1", params=[-1, 0.04], draws=40)
        edges(formula="1", params=[-1, 0.1], draws=10, fixed_edges=True)
        edges(nx.empty_graph(4), formula="1", params=[-4, 0], draws=40)
