"""Chyzh and Kaiser's (2019) second application: cosponsoring labor bills in the 107th Senate.

    python examples/senate.py DATA

DATA holds senators_107.csv and labor_edges_107.csv, itself or in a folder senate/. They come from
Fowler (2006), Poole and Rosenthal, and Adler and Wilkerson, as prepared in the R package NetMix.
docs/replications.md gives the coding and the results.
"""

import argparse
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import nx_lsgm as lsgm

FORMULA = "same(party) + min(seniority)"
PROTOCOL = {"method": "mple", "draws": 25, "burn_in": 50, "thin": 50}  # the paper's 1,300 sweeps


def read(folder):
    """All 100 senators, tied where one cosponsored a labor bill of the other's."""
    folder = folder / "senate" if (folder / "senate").is_dir() else folder
    G = nx.Graph()
    senators = pd.read_csv(folder / "senators_107.csv", index_col="id")
    G.add_nodes_from(senators.to_dict("index").items())
    edges = pd.read_csv(folder / "labor_edges_107.csv")
    G.add_edges_from(zip(edges["source"], edges["target"], strict=True))
    return G


def describe(G):
    return {
        "edges": G.number_of_edges(),
        "triangles": sum(nx.triangles(G).values()) // 3,
        "degree variance": np.var([degree for _, degree in G.degree]),
    }


def simulated(fit):
    """The median and the central 95% of each statistic over networks drawn from the fit."""
    draws = pd.DataFrame(map(describe, fit.simulate(200, seed=1)))
    bounds = draws.quantile([0.5, 0.025, 0.975])
    return {name: "{:,.0f} ({:,.0f} to {:,.0f})".format(*bounds[name]) for name in bounds}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of data files")
    G = read(parser.parse_args().data)

    ideology = lsgm.distance("ideology")
    models = {
        "no dependence": {"dependence": []},
        "the paper's method": {"dependence": ideology, **PROTOCOL},
        "calibrated": {"dependence": ideology},
        "with triangles": {"dependence": [ideology, lsgm.triangles()]},
        "with shared_node": {"dependence": [ideology, lsgm.shared_node()]},
        "with both": {"dependence": [ideology, lsgm.shared_node(), lsgm.triangles()]},
    }
    rows = {"observed": {name: f"{value:,.0f}" for name, value in describe(G).items()}}
    for name, options in models.items():
        fit = lsgm.fit(G, FORMULA, seed=1, **options)
        print(f"\n== {name} ==\n{fit.summary()}", flush=True)
        rows[name] = simulated(fit)
    print(f"\n== Simulated networks ==\n{pd.DataFrame(rows).T.to_string()}")


if __name__ == "__main__":
    main()
