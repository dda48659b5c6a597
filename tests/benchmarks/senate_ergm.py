"""The Senate's triangles under LSGMs and ERGMs: python -m tests.benchmarks.senate_ergm DATA.

The ERGMs are fitted by ergmx, with the same covariates. Like the calibrated LSGMs, they hold the
number of edges fixed. docs/choosing-a-model.md has the results.
"""

import argparse
import warnings
from pathlib import Path

import ergmx
import networkx as nx
import numpy as np
import pandas as pd

import nx_lsgm as lsgm
from examples.senate import FORMULA, describe, read, simulated

COVARIATES = "edges + nodematch('party') + edgecov('min_seniority')"
GWESP = [f"gwesp({decay}, fixed=TRUE)" for decay in (0.5, 1.5)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--terms", nargs="+", default=GWESP, help="one for each ERGM")
    args = parser.parse_args()
    G = nx.convert_node_labels_to_integers(read(args.data))
    warnings.simplefilter("ignore", lsgm.LSGMWarning)
    ideology, rows = lsgm.distance("ideology"), {"observed": describe(G)}
    for name, terms in {
        "logit": [],
        "LSGM, distance": [ideology],
        "LSGM, distance + triangles": [ideology, lsgm.triangles()],
        "LSGM, distance + shared_node": [ideology, lsgm.shared_node()],
    }.items():
        rows[name] = simulated(lsgm.fit(G, FORMULA, dependence=terms, seed=1))

    seniority = np.array([value for _, value in G.nodes("seniority")], float)
    G.graph["min_seniority"] = np.minimum.outer(seniority, seniority)
    for term in args.terms:
        options = {"constraints": "edges", "max_iter": 15, "eval_loglik": False, "seed": 1}
        fit = ergmx.ergm(G, f"{COVARIATES} + {term}", **options)
        print(fit.summary(), flush=True)
        rows[f"ERGM, {term}{'' if fit.converged else ', not converged'}"] = simulated(fit)
    print(pd.DataFrame(rows).T.to_string())


if __name__ == "__main__":
    main()
