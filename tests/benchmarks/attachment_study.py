"""How well the kernel is recovered, and how often each verdict is given."""

from collections import Counter

import networkx as nx
import numpy as np

import nx_lsgm as lsgm
from tests.growing import grow, snapshots


def recovery(graphs=40, n=5000):
    print("| Exponent | Data | Mean | Largest error | 95% coverage |\n|---|---|---|---|---|")
    for exponent in 0, 0.5, 1:
        fits = {"time stamps": [], "5 snapshots": []}
        for seed in range(graphs):
            G = grow(n, exponent, seed)
            fits["time stamps"].append(lsgm.attachment_kernel(G, time="time"))
            panel = snapshots(G, range(n // 5, n + 1, n // 5))
            fits["5 snapshots"].append(lsgm.attachment_kernel(panel))
        for name, kernels in fits.items():
            errors, se = np.transpose([(k.exponent - exponent, k.se) for k in kernels])
            print(
                f"| {exponent} | {name} | {exponent + errors.mean():.3f} "
                f"| {np.abs(errors).max():.3f} | {np.mean(np.abs(errors) < 1.96 * se):.0%} |"
            )


def verdicts(graphs=100):
    makers = {
        "random": lambda n, seed: nx.gnm_random_graph(n, 3 * n, seed=seed),
        "uniform attachment": lambda n, seed: grow(n, 0, seed),
        "Barabási-Albert": lambda n, seed: nx.barabasi_albert_graph(n, 2, seed=seed),
    }
    print("\n| Graph | Nodes | One snapshot | Three snapshots |\n|---|---|---|---|")
    for name, make in makers.items():
        for n in 100, 300, 1000:
            single, panel = Counter(), Counter()
            for seed in range(graphs):
                G = make(n, seed)
                single[lsgm.detect_attachment(G, draws=0).verdict] += 1
                history = snapshots(G, [n // 4, n // 2, n])
                panel[lsgm.detect_attachment(history, draws=0).verdict] += 1
            print(f"| {name} | {n} | {dict(single)} | {dict(panel)} |")


if __name__ == "__main__":
    recovery()
    verdicts()
