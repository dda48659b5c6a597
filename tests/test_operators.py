"""Each term's operator, and the pseudolikelihood's derivatives, against the dense model."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from statsmodels.tools.numdiff import approx_fprime, approx_hess

from nx_lsgm.arrays.dyads import dyad_set
from nx_lsgm.numerics.lsgm.pseudolikelihood import Pseudolikelihood
from tests.dense_model import TERMS, Dense, all_pairs, model_of, network, term

LAYOUTS = ["graph", "panel", "bipartite", "subset"]


def layout(kind, directed):
    """The data, and the options that say which dyads are at risk."""
    G = network(range(9), 1, directed)
    if kind == "panel":  # nodes come and go, and one period has no dyad
        members = {1990: "abcdef", 1991: "c", 1992: "dbghiac", 1993: "ihg"}
        return {t: network(nodes, t, directed) for t, nodes in members.items()}, {}
    if kind == "bipartite":
        G.remove_edges_from([e for e in G.edges if len({G.nodes[v]["side"] for v in e}) == 1])
        return G, {"bipartite": "side"}
    if kind == "subset":
        pairs = [pair for i, pair in enumerate(all_pairs(G)) if i % 3 or G.has_edge(*pair)]
        return G, {"dyads": pd.DataFrame(pairs[::-1], columns=["source", "target"])}
    return G, {}


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("kind", LAYOUTS)
def test_operators_equal_their_dense_matrices(kind, directed):
    data, options = layout(kind, directed)
    dyads = dyad_set(data, **options)
    dense = Dense(data, dyads.index())
    for name in TERMS.keys() - ({"reciprocal"} if not directed else set()):
        operator, W = term(name).operator(dyads), dense.matrix(name)
        for V in np.eye(len(W)), np.eye(len(W))[3:4]:  # a sparse vector takes its own path
            np.testing.assert_allclose(operator.apply(V), V @ W, atol=1e-9, err_msg=name)


@pytest.mark.parametrize("name", ["distance", "tied plane"])
def test_products_span_several_tiles(name):
    G = network(range(36), 2)
    dyads = dyad_set(G)
    attrs = term(name).attributes()
    ends = np.array([[[G.nodes[v][a] for a in attrs] for v in pair] for pair in dyads.index()])
    W = np.minimum(*(np.linalg.norm(ends[:, None] - e, axis=(2, 3)) for e in (ends, ends[:, ::-1])))
    for V in np.random.default_rng(0).normal(size=(3, len(W))), dyads.y[None]:
        np.testing.assert_allclose(term(name).operator(dyads).apply(V), V @ W, atol=1e-9)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("kind", LAYOUTS)
def test_triangle_fields(kind, directed):
    data, options = layout(kind, directed)
    dyads = dyad_set(data, **options)
    V = np.vstack([dyads.y, np.random.default_rng(0).random(len(dyads))])
    expected = Dense(data, dyads.index()).field("triangles")(V)
    np.testing.assert_allclose(term("triangles").operator(dyads).fields(V), expected, atol=1e-12)


@pytest.mark.parametrize("directed", [False, True])
def test_triangle_fields_among_few_dyads_of_many_nodes(directed):
    G = network(range(6), 3, directed, density=0.8)
    table = pd.DataFrame(all_pairs(G), columns=["source", "target"])
    field = Dense(G.copy(), dyad_set(G, table).index()).field("triangles")
    G.add_nodes_from(range(6, 200))
    dyads = dyad_set(G, table)
    np.testing.assert_allclose(
        term("triangles").operator(dyads).fields(dyads.y[None])[0], field(dyads.y)
    )


def test_triangle_fields_count_shared_partners():
    G = nx.karate_club_graph()
    dyads = dyad_set(G)
    fields = term("triangles").operator(dyads).fields(dyads.y[None])[0]
    assert fields.tolist() == [len(nx.common_neighbors(G, u, v)) for u, v in dyads.index()]


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize(
    ("kind", "directed", "names"),
    [
        ("graph", False, ["distance"]),
        ("graph", False, ["shared_node", "triangles"]),
        ("panel", False, ["tied distance", "within", "bell"]),
        ("subset", True, ["reciprocal", "triangles", "shared_node"]),
        ("bipartite", True, ["between", "plane"]),
    ],
)
def test_derivatives_equal_numerical_ones(kind, directed, names, smooth):
    data, options = layout(kind, directed)
    attr = "x" if smooth else "major"  # few distinct rows of X take their own path
    model = model_of(data, f"sum({attr})", list(map(term, names)), **options)
    dense = Dense(data, model.dyads.index())
    X = np.column_stack([np.ones(model.size), dense.covariate(lambda u, v: u[attr] + v[attr])])
    reference = dense.log_pl(X, names)

    def log_pl(inner):
        return reference(model.system.to_user(inner))

    params = np.random.default_rng(5).normal(0, 0.3, 2 + len(names))
    point = Pseudolikelihood(model.system.rows(model.y), params)
    gradient, information = point.derivatives(True)
    assert point.value == pytest.approx(log_pl(params), rel=1e-9)
    np.testing.assert_allclose(gradient, approx_fprime(params, log_pl, centered=True), atol=1e-5)
    np.testing.assert_allclose(-information, approx_hess(params, log_pl), rtol=1e-4, atol=1e-3)
