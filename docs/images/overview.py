"""Draw the README's picture: python docs/images/overview.py."""

from pathlib import Path

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np

import nx_lsgm as lsgm
from nx_lsgm.cli.demo import BETA, FORMULA, legislature


def overview():
    figure, axes = plt.subplots(1, 3, figsize=(11, 3.6), layout="constrained")
    G = nx.Graph([(1, 3), (3, 5), (2, 4), (4, 6), (1, 2), (1, 5)])
    nx.set_node_attributes(G, {v: "Right" if v % 2 else "Left" for v in G}, "party")
    places = {
        1: (0.5, 0),
        3: (1.4, 0.8),
        5: (1.4, -0.8),
        2: (-0.5, 0),
        4: (-1.4, 0.8),
        6: (-1.4, -0.8),
    }
    lsgm.plot_flip(G, lsgm.shared_node(), color="party", pos=places, ax=axes[:2])
    axes[0].get_legend().remove()

    rng = np.random.default_rng(0)
    members, term = legislature(60, rng), lsgm.distance("ideology")
    (G,) = lsgm.simulate(members, FORMULA, dependence=term, params=[*BETA, -0.017], seed=rng)
    lsgm.plot_dyads(G, "ideology", color="party", ax=axes[2])

    titles = "A network", "Flipped: its ties as nodes", "Simulated ties that cluster in ideology"
    for ax, title in zip(axes, titles, strict=True):
        ax.set_title(title)
    return figure


if __name__ == "__main__":
    overview().savefig(Path(__file__).with_suffix(".png"), dpi=120, metadata={"Software": None})
