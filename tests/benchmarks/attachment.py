"""Time the power-law fit and its p-value against igraph, on 200,000 degrees at equal draws."""

import random

import igraph
import numpy as np

import nx_lsgm as lsgm
from tests.benchmarks.timing import best_time, row

NODES = 200_000
DRAWS = 100


def degree_sequences():
    random.seed(0)  # igraph draws from Python's generator
    yield "Barabási-Albert", igraph.Graph.Barabasi(NODES, 5).degree()
    yield "Zipf 2.0", np.random.default_rng(0).zipf(2.0, NODES).tolist()


def main():
    precision = (0.25 / (DRAWS + 0.5)) ** 0.5  # igraph makes 0.25 / precision² draws, rounded down
    for name, degrees in degree_sequences():
        ours = best_time(lambda degrees=degrees: lsgm.power_law(degrees, draws=DRAWS, seed=0))

        def peer(degrees=degrees):
            return igraph.power_law_fit(degrees, method="discrete", p_precision=precision).p

        work = f"`power_law`, {NODES:,} {name} degrees, {DRAWS} draws"
        row(work, ours, "igraph", best_time(peer, repeats=1), 5)


if __name__ == "__main__":
    main()
