"""A user's W reaches the right dyads, whatever its form."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import nx_lsgm as lsgm
from tests.dense_model import Dense, all_pairs, model_of, network

DISTANCE = lsgm.distance("x")


def check(data, W, formula="1", others=(), **options):
    model = model_of(data, formula, [*others, lsgm.custom(W)], **options)
    found = model.system.operators[-1].apply(np.eye(model.size))
    np.testing.assert_allclose(found, Dense(data, model.dyads.index()).matrix("distance"))
    return model


def labelled(data, labels, index=pd.MultiIndex.from_tuples):
    return pd.DataFrame(Dense(data, labels).matrix("distance"), index(labels), index(labels))


def shuffled(frame):
    return frame.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)


@pytest.fixture
def panel():
    return {1: network("abcd", 1), 2: network("a", 2), 3: network("edbca", 3)}


@pytest.mark.parametrize("directed", [False, True])
def test_every_form(directed):
    G = network([0, "b", (1, 2), 2.5, "e"], 1, directed)
    F = lsgm.flip(G, DISTANCE, potential=True)
    W = nx.to_numpy_array(F)
    pairs = [pair if directed or i % 2 else pair[::-1] for i, pair in enumerate(F)]
    by_tuple = labelled(G, pairs, lambda labels: pd.Index(labels, tupleize_cols=False))
    plain = [W, W.tolist(), sparse.coo_array(W), sparse.dok_matrix(W), pd.DataFrame(W)]
    for form in [F, *plain, shuffled(by_tuple), by_tuple.reset_index(drop=True)]:
        check(G, form)


def test_unlabelled_follows_the_rows_of_dyads():
    G = network(range(6), 1)
    pairs = [pair for i, pair in enumerate(all_pairs(G)) if i % 3 or G.has_edge(*pair)]
    table = pd.DataFrame(pairs, columns=["source", "target"]).sample(frac=1, random_state=1)
    W = Dense(G, table.to_numpy().tolist()).matrix("distance")
    F = lsgm.flip(G, DISTANCE, potential=True, dyads=table)
    np.testing.assert_allclose(nx.to_numpy_array(F), W)
    for form in W, lsgm.flip(G, DISTANCE, potential=True):
        check(G, form, dyads=table)


def test_dropped_dyads_lose_their_rows():
    G = network(range(7), 1)
    F = lsgm.flip(G, DISTANCE, potential=True)
    del G.nodes[2]["z"], G.nodes[4]["group"]
    for form in F, nx.to_numpy_array(F), nx.to_scipy_sparse_array(F):
        assert check(G, form, "sum(z)", [lsgm.within("group")], missing="drop").size == 10


def test_panels(panel):
    flips = {t: lsgm.flip(G, DISTANCE, potential=True) for t, G in panel.items()}
    frame = labelled(panel, [(t, *pair) for t, F in flips.items() for pair in F])
    for form in flips, shuffled(frame), frame.to_numpy(), sparse.csr_array(frame.to_numpy()):
        check(panel, form)


def test_one_labelled_matrix_serves_every_period():
    G = network("abcde", 1)
    panel = {1: G.subgraph("abc").copy(), 2: G, 3: G.subgraph("bcde").copy()}
    check(panel, lsgm.flip(G, DISTANCE, potential=True))


def test_flip_takes_a_custom_term():
    G = network(range(6), 1, directed=True)
    F = lsgm.flip(G, DISTANCE, potential=True)
    for form in F, nx.to_numpy_array(F):
        found = lsgm.flip(G, lsgm.custom(form))
        assert nx.utils.edges_equal(found.edges.data(), lsgm.flip(G, DISTANCE).edges.data())


def test_later_edits_do_not_reach_the_term():
    G = network(range(4), 1)
    W = Dense(G, all_pairs(G)).matrix("distance")
    term = lsgm.custom(W)
    W[:] = 0
    check(G, term)


PATH = nx.to_numpy_array(nx.path_graph(6))


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, pd.DataFrame])
@pytest.mark.parametrize(
    ("W", "message"),
    [
        (np.triu(PATH) * 2, r"not symmetric: W\[0, 1\] is 2 and W\[1, 0\] is 0.*W.T"),
        (np.triu(PATH) * 1e-12, "not symmetric"),
        (PATH / PATH.sum(axis=1, keepdims=True), "row-standardized"),
        (PATH + np.eye(6), "diagonal"),
        (np.where(PATH, np.nan, 0), "missing or infinite value in row 0"),
        (PATH[:5], "square"),
        (PATH[:5, :5], "W has 5 rows, but there are 6 dyads"),
    ],
)
def test_bad_matrices(W, message, form):
    with pytest.raises(lsgm.InputError, match=message):
        model_of(nx.path_graph(4), "1", lsgm.custom(form(W)))


def test_bad_labels():
    G = network(range(4), 1)
    cases = {
        "non-edges too.*potential=True": lsgm.flip(G),
        "no row for the dyad": labelled(G, all_pairs(G)[1:]),
        "two rows for the dyad": labelled(G, all_pairs(G.to_directed())),
        "labels must be dyads": G,
        "different labels": labelled(G, all_pairs(G)).rename(columns=str),
        "must be a matrix": lsgm.shared_node(),
    }
    for message, W in cases.items():
        with pytest.raises(lsgm.InputError, match=message):
            model_of(G, "1", lsgm.custom(W))


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_weights_across_periods(panel, form):
    with pytest.raises(lsgm.InputError, match=r"in period 1 to .* in period 3.*lagged"):
        model_of(panel, "1", lsgm.custom(form(1 - np.eye(16))))
