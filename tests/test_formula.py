import subprocess
import sys

import formulaic
import networkx as nx
import numpy as np
import pandas as pd
import pytest

from nx_lsgm import InputError, TooLargeError
from nx_lsgm.arrays.dyads import dyad_set
from nx_lsgm.arrays.formula import design, formula_attributes, quote, term_values


def graph(directed=False, n=12):
    rng = np.random.default_rng(0)
    G = nx.gnp_random_graph(n, 0.3, seed=1, directed=directed)
    for u in G:
        G.nodes[u].update(x=rng.lognormal(), party="RDI"[u % 3], major=u % 4 == 0, rank=u % 5)
    return G


@pytest.mark.parametrize(
    ("term", "value"),
    [
        ("same(party)", lambda a, b: a["party"] == b["party"]),
        ("same('party')", lambda a, b: a["party"] == b["party"]),
        ("absdiff(np.log(x))", lambda a, b: abs(np.log(a["x"] / b["x"]))),
        ("np.log(min(`x`))", lambda a, b: np.log(min(a["x"], b["x"]))),
        ("max(x / (1 + rank))", lambda a, b: max(n["x"] / (1 + n["rank"]) for n in (a, b))),
        ("sum(major)", lambda a, b: a["major"] + b["major"]),
        ("product(rank)", lambda a, b: a["rank"] * b["rank"]),
        ("both(party == 'D')", lambda a, b: a["party"] == b["party"] == "D"),
        ("either(major)", lambda a, b: a["major"] or b["major"]),
        ("source(x):target(major)", lambda a, b: a["x"] * b["major"]),
    ],
)
def test_terms_equal_their_definitions(term, value):
    G = graph(directed=True)
    dyads = dyad_set(G)
    expected = [float(value(G.nodes[u], G.nodes[v])) for u, v in dyads.index()]
    model = design(dyads, term)
    assert model.names == ["Intercept", term]
    np.testing.assert_allclose(model.X[:, 1], expected)
    np.testing.assert_allclose(term_values(dyads, term), expected)


@pytest.mark.parametrize(
    "formula",
    ["z:w + region + w", "region * z", "0 + region", "bs(z, df=4) + C(k, contr.sum)", "scale(w)"],
)
def test_columns_agree_with_formulaic(formula):
    G, rng = graph(), np.random.default_rng(1)
    table = dyad_set(G).to_frame()
    table = table.assign(z=rng.random(66), w=rng.random(66), k=rng.integers(3, size=66))
    table["region"] = rng.choice(["north", "east", "south"], 66)
    expected = formulaic.Formula(formula, _ordering="none").get_model_matrix(table)
    model = design(dyad_set(G, table[::-1]), formula)
    assert model.names == list(expected.columns)
    assert model.X.flags.c_contiguous
    np.testing.assert_allclose(model.X, expected)


def test_labels_and_order_change_nothing():
    G = graph(directed=True)
    H = nx.DiGraph()
    H.add_nodes_from(((str(u), u), G.nodes[u]) for u in reversed(list(G)))
    formula = "source(party) + C(min(rank)) + bs(absdiff(scale(x)), df=4)"
    first, second = (design(dyad_set(graph), formula) for graph in (G, H))
    assert first.names == second.names
    np.testing.assert_allclose(first.X, second.X[::-1], atol=1e-12)


@pytest.mark.parametrize(
    "name", ["same", "np", "C", "class", "a b", "a`b", "it's (x)", "1/0", "µ", "_quoted_0_", "a.b"]
)
def test_names_in_the_data_are_only_names(name):
    G = graph()
    nx.set_node_attributes(G, dict(G.nodes("x")), name)
    table = dyad_set(G).to_frame().assign(**{name: np.arange(66.0)})
    model = design(
        dyad_set(G, table), f"absdiff(np.log({quote(name)})) + same(party) + {quote(name)}"
    )
    np.testing.assert_array_equal(
        model.X[:, :3], design(dyad_set(G), "absdiff(np.log(x)) + same(party)").X
    )
    np.testing.assert_array_equal(model.X[:, 3], np.arange(66))


def test_whole_numbers_neither_overflow_nor_merge():
    G = nx.empty_graph(2)
    nx.set_node_attributes(G, 10**12, "gdp")
    nx.set_node_attributes(G, {0: 2**60, 1: 2**60 + 1}, "code")
    X = design(dyad_set(G), "0 + product(gdp) + min(gdp ** 2) + same(code)").X
    assert X.tolist() == [[1e24, 1e24, 0]]


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_lagged_follows_labels_across_changing_node_sets(kind):
    panel = {
        1: kind([("a", "b"), ("b", "c")]),
        2: kind([("c", "b"), ("d", "a")]),
        3: kind([("d", "a"), ("b", "a")]),
    }
    dyads = dyad_set(panel)
    for lag, term in ((1, "lagged()"), (2, "lagged(2)")):
        model = design(dyads, term)
        kept = dyads.take(model.keep).index()
        assert model.X[:, 1].tolist() == [panel[t - lag].has_edge(u, v) for t, u, v in kept]
        assert model.dropped == {"no previous period": len(dyads) - len(kept)}


def test_missing_values_are_dropped_and_counted():
    G = graph()
    del G.nodes[0]["x"]
    G.nodes[1]["party"] = None
    table = dyad_set(G).to_frame().assign(z=pd.array([*range(65), None], dtype="Int64"))
    dyads = dyad_set(G, table)
    model = design(dyads, "absdiff(center(x)) + same(party) + z", missing="drop")
    assert model.dropped == {"missing x": 11, "missing party": 10, "missing z": 1}
    assert model.X.shape == (44, 4)
    assert np.isnan(term_values(dyads, "sum(x)", "drop")).sum() == 11
    with pytest.raises(InputError, match="Node 0 has no 'x'"):
        design(dyads, "sum(x)")
    with pytest.raises(InputError, match=r"Dyad \(10, 11\) has no 'z'"):
        design(dyads, "z")


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("same(prty)", "Did you mean 'party'"),
        ("sme(party)", "Did you mean 'same'"),
        ("party", r"Write same\(party\)"),
        ("graph", "neither a column"),
        ("absdiff(party)", "needs numbers, but node 0 has 'R'"),
        ("both(rank)", "true or false"),
        ("source(x)", "undirected dyad has no source"),
        ("min(np.log(rank))", "-inf at node 0"),
        ("np.log(same(party))", r"-inf at dyad \(0, 1\)"),
        ("same(x, rank)", "takes one node attribute"),
        ("same(min(x))", "describes a dyad"),
        ("lagged()", "needs a panel"),
        ("tie ~ same(party)", "right-hand side"),
        ("same(party", "Cannot read"),
        ("np.nonesuch(min(x))", "Cannot compute"),
        ("C(min(rank), levels=[0, 1])", "leaves out 2"),
        (None, "A formula is text"),
    ],
)
def test_mistakes_are_named(formula, message):
    with pytest.raises(InputError, match=message):
        design(dyad_set(graph()), formula)


def test_a_huge_design_is_refused():
    with pytest.raises(TooLargeError, match="179,700 columns"):
        design(dyad_set(graph(n=600)), "0 + C(sum(x))")


def test_formula_attributes():
    G = graph()
    assert formula_attributes(G, "1") == []
    assert formula_attributes(G, "same(party):C(min(np.log(x)))") == ["party", "x"]
    for formula in ("lagged()", "z", "sum(scale(x))", "bs(sum(x))", "sum(x - np.mean(x))"):
        assert formula_attributes(G, formula) is None


def test_the_intercept_alone_needs_no_formulaic():
    code = "from nx_lsgm.arrays import formula; import sys; formula.parse('1'); "
    subprocess.run(
        [sys.executable, "-c", code + "sys.exit('formulaic' in sys.modules)"], check=True
    )
