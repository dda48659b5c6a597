"""The flip, dyad and coefficient plots draw the right numbers in the right places."""

from types import SimpleNamespace

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgba

import nx_lsgm as lsgm


@pytest.fixture
def figure_1():
    G = nx.Graph([(1, 3), (3, 5), (2, 4), (4, 6), (1, 2)])
    nx.set_node_attributes(G, {n: {"odd": n % 2, "at": n, "back": -n} for n in G})
    return G


@pytest.fixture(autouse=True)
def draw_and_close():
    plt.close("all")
    yield
    for number in plt.get_fignums():
        plt.figure(number).canvas.draw()
    plt.close("all")


def spots(collection):
    return sorted(map(tuple, collection.get_offsets().tolist()))


def result(**rows):
    table = pd.DataFrame(rows, ["estimate", "lower", "upper"]).T
    return SimpleNamespace(params=table["estimate"], conf_int=lambda _: table[["lower", "upper"]])


def test_figure_1b(figure_1):
    axes = plt.subplots(1, 2)[1]
    assert list(lsgm.plot_flip(figure_1, lsgm.within("odd"), color="odd", ax=axes)) == list(axes)
    lines, dots = axes[1].collections
    names = {tuple(text.xy): text.get_text() for text in axes[1].texts}
    joined = {frozenset(names[tuple(end)] for end in line) for line in lines.get_segments()}
    assert joined == {frozenset({"1–3", "3–5"}), frozenset({"2–4", "4–6"})}
    faces = dict(zip(names.values(), map(tuple, dots.get_facecolors()), strict=True))
    assert faces["1–3"] == faces["3–5"] != faces["2–4"] and faces["1–2"] == to_rgba("0.35")


def test_figure_1d(figure_1):
    lines, dots = lsgm.plot_flip(figure_1, lsgm.distance("at"))[1].collections
    assert spots(dots) == sorted(figure_1.edges) and len(lines.get_segments()) == 10
    dots = lsgm.plot_flip(figure_1, lsgm.distance("at"), potential=True)[1].collections[1]
    assert sum(tuple(face) == to_rgba("white") for face in dots.get_facecolors()) == 15 - 5


@pytest.mark.parametrize("G", [nx.Graph(), nx.empty_graph(2), nx.DiGraph([("$_$", (1, 2))])])
def test_flips_with_no_edges(G):
    right = lsgm.plot_flip(G)[1]
    assert len(right.collections[-1].get_offsets()) == G.number_of_edges()


def test_dyads_follow_the_order_of_their_ends(figure_1):
    ties, rest = lsgm.plot_dyads(figure_1, "back").collections
    assert spots(ties) == sorted((-v, -u) for u, v in figure_1.edges) and len(spots(rest)) == 10
    by_label = sorted((-u, -v) for u, v in figure_1.edges)
    assert spots(lsgm.plot_dyads(figure_1, "back", order="label").collections[0]) == by_label
    D = nx.create_empty_copy(figure_1).to_directed()
    D.add_edge(5, 2)
    assert spots(lsgm.plot_dyads(D, "at").collections[0]) == [(5, 2)]


def test_ties_on_one_spot_add_their_areas(figure_1):
    sizes = lsgm.plot_dyads(figure_1, "odd").collections[0].get_sizes()
    assert list(sizes / sizes.min()) == [2, 2, 1]


def test_bad_input(figure_1):
    del figure_1.nodes[6]["at"]
    with pytest.raises(lsgm.InputError, match="Node 6"):
        lsgm.plot_dyads(figure_1, "at")
    with pytest.warns(lsgm.DataWarning, match="5 dyads"):
        lsgm.plot_dyads(figure_1, "at", missing="drop")
    with pytest.raises(lsgm.TooLargeError, match="plot_dyads"):
        lsgm.plot_flip(nx.complete_graph(60))
    with pytest.raises(lsgm.InputError, match="two axes"):
        lsgm.plot_flip(figure_1, ax=plt.gca())
    with pytest.raises(lsgm.InputError, match="fitted model"):
        lsgm.plot_coefficients(figure_1)


def test_coefficients_with_an_open_interval():
    ax = lsgm.plot_coefficients(result(Intercept=(-9, -10, -8), a=(2, 1, 3), b=(-1, -np.inf, 0.5)))
    assert [label.get_text() for label in ax.get_yticklabels()] == ["a", "b"]
    marks = {(line.get_marker(), *line.get_ydata()): line for line in ax.lines}
    assert list(marks["None", 0, 0].get_xdata()) == [1, 3] and ("<", 1) in marks
    assert marks["o", 1].get_markerfacecolor() == "white" != marks["o", 0].get_markerfacecolor()
    assert np.isfinite(ax.get_xlim()).all()


def test_several_fits_side_by_side():
    logit = lsgm.formation_logit(
        nx.karate_club_graph(), "same(club)", centrality=None, splines=None
    )
    ax = lsgm.plot_coefficients({"logit": logit, "_$_$": result(other=(1, np.nan, np.nan))})
    points = [x for line in ax.lines if line.get_marker() == "o" for x in line.get_xdata()]
    assert points == pytest.approx([logit.params["same(club)"], 1])
    assert len(ax.get_legend().get_texts()) == 2
