"""Data at the limit of what a model can say: it must say so, and claim no more."""

import warnings

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_lsgm as lsgm
from nx_lsgm.measures import report_model

pytestmark = pytest.mark.filterwarnings("ignore::nx_lsgm.LSGMWarning", "error::RuntimeWarning")
SHARED = lsgm.shared_node()


def one_tie():
    G = nx.empty_graph(12)
    G.add_edge(0, 1)
    return G


@pytest.mark.parametrize(
    "G", [nx.path_graph(3), nx.path_graph(5), one_tie(), nx.complement(one_tie())]
)
def test_a_separating_term_has_no_mple(G):
    fit = lsgm.fit(G, dependence=SHARED, seed=1)
    assert fit.diagnostics.separated and fit.mple.isna().all()
    with pytest.raises(lsgm.NotEstimableError, match="Separation"):
        lsgm.fit(G, dependence=SHARED, method="mple", draws=0)


def test_the_size_of_an_estimate_at_an_extreme_is_disowned():
    with pytest.warns(lsgm.IdentificationWarning, match="means nothing"):
        lsgm.fit(nx.star_graph(9), dependence=SHARED, seed=1)


@pytest.mark.parametrize("seed", range(4))
def test_ties_that_are_all_returned(seed):
    G = nx.gnm_random_graph(40, 200, seed=2).to_directed()
    fit = lsgm.fit(G, dependence=[SHARED, lsgm.reciprocal()], seed=seed)
    lower, upper = fit.conf_int().loc["reciprocal"]
    assert 0 < lower < upper == np.inf and fit.pvalues["reciprocal"] < 0.05
    assert "interval of reciprocal is open above" in " ".join(map(str, fit.diagnostics.warnings))
    assert not any("no information" in sentence for sentence in fit.diagnostics.sentences)


@pytest.mark.parametrize("options", [{}, {"method": "mple", "draws": 20}])
def test_a_gaussian_interval_runs_past_the_edge(options):
    G, rng = nx.complete_graph(14), np.random.default_rng(1)
    size = rng.normal(size=14)
    for u, v, edge in G.edges.data():
        edge["weight"] = size[u] + size[v] + 0.3 * rng.normal()
    fit = lsgm.fit(G, dependence=SHARED, family="gaussian", seed=1, **options)
    lower, upper = fit.conf_int().loc["shared_node"]
    assert fit.diagnostics.at_edge and lower <= fit.params["shared_node"] < 1 / 24 < upper


@pytest.mark.parametrize(
    ("unit", "formula"), [(1e-30, "1"), (1e25, "1"), (1e-200, "sum(x)"), (1e200, "sum(x)")]
)
def test_extreme_units_are_refused(unit, formula):
    G = nx.gnm_random_graph(16, 35, seed=1)
    nx.set_node_attributes(G, {u: unit * u for u in G}, "x")
    with pytest.raises(lsgm.InputError, match=r"too extreme.*Rescale"):
        lsgm.fit(G, formula, dependence=lsgm.distance("x") if formula == "1" else [], seed=1)


@pytest.mark.parametrize("seed", range(3))
def test_a_probit_that_runs_away_says_so(seed):
    G = nx.florentine_families_graph()
    F = lsgm.flip(G, potential=True)
    X = pd.DataFrame({"Intercept": 1, "degrees": [G.degree[u] + G.degree[v] for u, v in F]})
    with warnings.catch_warnings(record=True, action="always") as caught:
        lsgm.spatial_probit("present", X, F, seed=seed)
    assert [warning.category for warning in caught] == [lsgm.IdentificationWarning]


def test_a_report_models_a_large_sparse_digraph(monkeypatch):
    monkeypatch.setattr(report_model, "MOST_LISTED_DYADS", 100)
    monkeypatch.setattr(report_model, "MOST_TIES", 50)
    sparse, dense = (nx.gnm_random_graph(40, m, seed=1, directed=True) for m in (70, 200))
    assert lsgm.report(sparse, seed=1).fit.dependence_names == ["shared_node", "reciprocal"]
    assert lsgm.report(dense, seed=1).fit is None


def test_reciprocity_in_a_sparse_digraph_matches_the_dyad_census():
    G = nx.gnm_random_graph(600, 2400, seed=1, directed=True)
    G.add_edges_from([(v, u) for u, v in list(G.edges)[::4]])
    pairs = G.to_undirected().size()
    mutual = G.size() - pairs
    lone, empty = pairs - mutual, 600 * 599 // 2 - pairs
    log_odds, se = np.log(4 * mutual * empty / lone**2), np.sqrt(1 / mutual + 4 / lone + 1 / empty)
    fit = lsgm.fit(G, dependence=lsgm.reciprocal(), seed=1)
    assert not fit.diagnostics.warnings
    assert fit.params["reciprocal"] == pytest.approx(log_odds, abs=se / 2)
    assert fit.bse["reciprocal"] == pytest.approx(se, rel=0.25)
