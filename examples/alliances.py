"""Chyzh and Kaiser's (2019) first application: defense pacts, 1946-2000.

    python examples/alliances.py DATA [--protocol]

DATA holds dyads.csv and states.csv, itself or in a folder alliances/. The dyads are the authors',
built on the Correlates of War, Polity and Arena's capabilities; the ideal points are Bailey,
Strezhnev and Voeten's. docs/replications.md gives the coding and the results.
"""

import argparse
from functools import partial
from pathlib import Path

import networkx as nx
import pandas as pd

import nx_lsgm as lsgm

FORMULA = "mil_ratio + np.log1p(tot_trade) + joint_dem"
LAGGED = f"{FORMULA} + lagged()"
PROTOCOL = {"method": "mple", "draws": 500, "burn_in": 50, "thin": 50}  # the paper's 25,050 sweeps


def read(folder):
    """A graph for each year, and the table of politically relevant dyads."""
    folder = folder / "alliances" if (folder / "alliances").is_dir() else folder
    names = {"ccode1": "source", "ccode2": "target", "year": "period"}
    dyads = pd.read_csv(folder / "dyads.csv").rename(columns=names).query("period <= 2000")
    ideal = pd.read_csv(folder / "states.csv", index_col=["year", "ccode"])["ideal"].to_dict()
    panel = {}
    for year, rows in dyads.groupby("period"):
        G = panel[year] = nx.Graph()
        states = sorted({*rows["source"], *rows["target"]})
        G.add_nodes_from((state, {"ideal": ideal.get((year, state))}) for state in states)
        G.add_edges_from(rows.loc[rows["defense"] == 1, ["source", "target"]].to_numpy().tolist())
    return panel, dyads.drop(columns="defense")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of data files")
    parser.add_argument("--protocol", action="store_true", help="run the paper's bootstrap too")
    args = parser.parse_args()
    panel, dyads = read(args.data)
    fit = partial(lsgm.fit, panel, dyads=dyads.assign(year=dyads["period"]), missing="drop", seed=1)

    rows = {}
    for order in "label", "sorted":
        ideal = lsgm.distance("ideal", order=order)
        models = {"the paper's method": (FORMULA, ideal, PROTOCOL)} if args.protocol else {}
        models["calibrated"] = FORMULA, ideal, {}
        models["with lagged()"] = LAGGED, ideal, {}
        models["with lagged() and the year"] = LAGGED, [ideal, lsgm.same_class("year")], {}
        for name, (formula, dependence, options) in models.items():
            result = fit(formula, dependence=dependence, **options)
            print(f"\n== order={order}, {name} ==\n{result.summary()}", flush=True)
            rows[order, name] = result.table().loc[ideal.name]
    table = pd.DataFrame(rows).T.to_string(float_format="{:.3g}".format)
    print(f"\n== η: positive for balancing, negative for clustering ==\n{table}")


if __name__ == "__main__":
    main()
