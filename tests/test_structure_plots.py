import datetime

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest

import nx_lsgm as lsgm
from nx_lsgm.display.structure_plots import plot_panel


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_the_mixing_plot_shows_shares_and_keeps_labels_as_text():
    G = nx.karate_club_graph()
    nx.set_node_attributes(G, {v: rf"$\no {club}$" for v, club in G.nodes.data("club")}, "club")
    ax = plt.subplots()[1]
    assert lsgm.homophily(G, "club", permutations=0).plot(ax) is ax
    ax.figure.canvas.draw()
    assert [text.get_text() for text in ax.texts] == ["44.9%", "7.1%", "7.1%", "41.0%"]


def test_the_histogram_holds_every_draw():
    ax = lsgm.random_graph_test(nx.karate_club_graph(), "triangles", draws=50, seed=0).plot()
    assert sum(bar.get_height() for bar in ax.patches) == 50
    assert ax.lines[0].get_xdata()[0] == 45


@pytest.mark.parametrize(
    "periods", [(1, 2), ("spring", "fall"), (datetime.date(2000, 1, 1), datetime.date(2001, 1, 1))]
)
def test_the_panel_plot_leaves_gaps(periods):
    table = lsgm.structure(
        dict(zip(periods, (nx.complete_graph(3), nx.empty_graph(3)), strict=True))
    )
    axes = plot_panel({"a": table, "b": table}, ["transitivity", "edges"])
    assert axes[0].lines[1].get_ydata() == pytest.approx([1, np.nan], nan_ok=True)
    assert [text.get_text() for text in axes[0].get_legend().texts] == ["a", "b"]
    with pytest.raises(lsgm.InputError, match="transitivity"):
        plot_panel(table, "transitive")
