"""Goodness of fit, against NetworkX on the same draws."""

from collections import Counter
from itertools import permutations

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest

import nx_lsgm as lsgm
from nx_lsgm.numerics.fit_statistics import shared_partners

pytestmark = pytest.mark.filterwarnings("ignore::nx_lsgm.LSGMWarning")


def triples(G):
    """Each i→j→k that i→k closes."""
    return {(i, j, k) for i in G for j, k in permutations(G[i], 2) if G.has_edge(j, k)}


def partners(G):
    return [sum(G.has_edge(j, k) for j in G[i]) for i, k in G.edges]


def by_networkx(G, observed):
    return {
        "edges": G.number_of_edges(),
        "triangles": len(triples(G)) / (1 if G.is_directed() else 6),
        "triangles_reproduced": len(triples(G) & triples(observed)) / len(triples(observed)),
        "components": nx.number_connected_components(G.to_undirected()),
        "isolates": nx.number_of_isolates(G),
        "degree_variance": np.var([degree for _, degree in G.degree]),
        "centralization": lsgm.centralization(G),
    }


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("fixed", [None, False])
def test_tables(directed, fixed):
    G = nx.gnp_random_graph(16, 0.22, seed=2, directed=directed)
    fit = lsgm.fit(G, dependence=lsgm.shared_node(), draws=100, seed=1)
    gof, drawn = (run(20, fixed_edges=fixed, seed=4) for run in (fit.gof, fit.simulate))
    assert gof.statistics["observed"].to_dict() == pytest.approx(by_networkx(G, G))
    for H, (_, row) in zip(drawn, gof.simulated.iterrows(), strict=True):
        assert row.to_dict() == pytest.approx(by_networkx(H, G))
    samples = {"degree": lambda H: [d for _, d in H.degree], "shared_partners": partners}
    if directed:
        samples["in_degree"] = lambda H: [d for _, d in H.in_degree]
        samples["out_degree"] = lambda H: [d for _, d in H.out_degree]
    assert gof.distributions.keys() == samples.keys()
    for name, sample in samples.items():
        table = gof.distributions[name]
        assert Counter(table["observed"].to_dict()) == Counter(sample(G))
        pooled = Counter(value for H in drawn for value in sample(H))
        np.testing.assert_allclose(table["mean"] * 20, [pooled[k] for k in table.index])
    assert gof.statistics.loc["edges", "fixed"] == ("held fixed" in str(gof)) == (fixed is None)


@pytest.mark.parametrize("directed", [False, True])
def test_shared_partners_of_a_large_graph(directed):
    G = nx.gnp_random_graph(300, 0.04, seed=1, directed=directed)
    assert shared_partners(300, *np.array(G.edges).T, directed).tolist() == partners(G)


def test_it_finds_misfit_and_only_that():
    gof = lsgm.fit(nx.karate_club_graph(), dependence=[], seed=1).gof(100)
    assert gof.statistics.loc[["triangles", "degree_variance"], "pvalue"].max() < 0.05
    assert gof.distribution_pvalues["shared_partners"] < 0.05
    assert "too low in triangles" in str(gof)
    pvalues = []
    for seed in range(12):
        gof = lsgm.fit(nx.gnp_random_graph(20, 0.3, seed=seed), dependence=[], seed=seed).gof(60)
        pvalues += [*gof.statistics["pvalue"].dropna(), *gof.distribution_pvalues]
    assert np.mean(np.less(pvalues, 0.05)) < 0.08


def test_a_panel_sums_the_periods_that_the_model_has():
    panel = {t: nx.gnp_random_graph(12 + t, 0.3, seed=t) for t in range(4)}
    observed = lsgm.fit(panel, "lagged()", dependence=[]).gof(5).statistics["observed"]
    rows = [by_networkx(panel[t], panel[t]) for t in (1, 2, 3)]
    for name in ("edges", "triangles", "components"):
        assert observed[name] == sum(row[name] for row in rows)
    assert observed["centralization"] == pytest.approx(np.mean([r["centralization"] for r in rows]))


def test_plots():
    G = nx.davis_southern_women_graph()
    gof = lsgm.fit(G, dependence=lsgm.shared_node(), bipartite=True, draws=50, seed=1).gof(10)
    labels = [ax.get_xlabel() for ax in gof.plot().axes]
    assert labels[:3] == ["degree", "shared partners", "edges"]
    assert "triangles reproduced" not in labels
    degrees, counts = gof.plot("degree").lines[-1].get_data()
    assert Counter(dict(zip(degrees, counts, strict=True))) == Counter(d for _, d in G.degree)
    with pytest.raises(lsgm.InputError, match="'degree'"):
        gof.plot("degrees")
    plt.close("all")
