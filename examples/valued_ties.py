"""Valued ties in real data: alliance commitments and trade in 2002, and the Senate's bill counts.

    python examples/valued_ties.py DATA

DATA holds the folders world/ (Correlates of War, ATOP, Polity, and Anders, Fariss and Markowitz,
through the R package peacesciencer) and senate/ (Fowler, Poole and Rosenthal, and Adler and
Wilkerson, through NetMix). docs/valued-ties.md gives the results.
"""

import argparse
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import nx_lsgm as lsgm

YEAR = 2002


def world(folder, file):
    """The states of one year, with the ties in ``file``, and the distances between capitals."""
    states = pd.read_csv(folder / "world" / "states.csv").query("year == @YEAR").set_index("ccode")
    states["democracy"] = (states["polity2"] >= 6).where(states["polity2"].notna())
    edges = pd.read_csv(folder / "world" / file).query("year == @YEAR")
    G = nx.Graph()
    G.add_nodes_from(states.to_dict("index").items())
    ties = edges.set_index(["ccode1", "ccode2"]).to_dict("index").items()
    G.add_edges_from((u, v, data) for (u, v), data in ties if u in G and v in G)

    lat, lon = np.radians(states[["lat", "lon"]].to_numpy().T)
    places = np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
    i, j = np.triu_indices(len(states), 1)
    km = 6371 * np.arccos((places[i] * places[j]).sum(axis=1).clip(-1, 1))
    return G, pd.DataFrame({"source": states.index[i], "target": states.index[j], "km": km})


def senate(folder):
    """All 100 senators. An edge's ``bills`` counts the labor bills that join its ends."""
    folder /= "senate"
    return lsgm.read_network(folder / "labor_edges_107.csv", folder / "senators_107.csv")


def fits(folder, **options):
    options |= {"dependence": lsgm.shared_node(), "missing": "drop", "seed": 1}
    G, dyads = world(folder, "alliances.csv.gz")
    formula = "both(democracy) + either(major) + np.log1p(km)"
    for family in "ordinal", "multinomial":
        fit = lsgm.fit(G, formula, dyads=dyads, family=family, weight="commitment", **options)
        yield f"alliance commitment, {family}", fit

    G, dyads = world(folder, "trade.csv.gz")
    for *_, edge in G.edges.data():
        edge["log_trade"] = np.log1p(edge["trade"])
    formula = "sum(log_gdp) + both(democracy) + np.log1p(km)"
    fit = lsgm.fit(G, formula, dyads=dyads, family="gaussian", weight="log_trade", **options)
    yield "log trade", fit

    options["dependence"], formula = lsgm.distance("ideology"), "same(party) + min(seniority)"
    fit = lsgm.fit(senate(folder), formula, family="poisson", weight="bills", **options)
    yield "labor bills in the 107th Senate", fit


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of data files")
    for name, fit in fits(parser.parse_args().data):
        print(f"\n== {name} ==\n{fit.summary()}", flush=True)


if __name__ == "__main__":
    main()
