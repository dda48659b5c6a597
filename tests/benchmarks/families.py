"""Each family's time beside the binary fit's: python -m tests.benchmarks.families DATA [--draws].

On the Senate's 4,950 dyads. Counts are the labor bills, Gaussian values their log1p, and the levels
are 0, 1, and 2 or more bills. The limit is 5 times the binary time, for each category of kinds.
"""

import argparse
import warnings
from functools import partial
from pathlib import Path

import numpy as np

import nx_lsgm as lsgm
from examples.senate import FORMULA
from examples.valued_ties import senate
from tests.benchmarks.timing import best_time, row

WEIGHTS = {"gaussian": "log", "poisson": "bills", "ordinal": "level", "multinomial": "level"}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--draws", action="store_true", help="also time the whole calibrated fits")
    args = parser.parse_args()
    warnings.simplefilter("ignore", lsgm.LSGMWarning)
    G = senate(args.data)
    for *_, edge in G.edges.data():
        edge.update(log=np.log1p(edge["bills"]), level=min(edge["bills"], 2))
    methods = {"estimates": {"method": "mple", "draws": 0}}
    methods |= {"calibrated fit": {"seed": 1}} if args.draws else {}
    for work, options in methods.items():
        for term in lsgm.distance("ideology"), lsgm.shared_node():
            fit = partial(lsgm.fit, G, FORMULA, dependence=term, **options)
            binary = best_time(fit)
            for family, weight in WEIGHTS.items():
                seconds = best_time(partial(fit, family=family, weight=weight))
                limit = 10 if family == "multinomial" else 5
                row(f"Senate, {term}, {family}: {work}", seconds, "binary", binary, 1 / limit)


if __name__ == "__main__":
    main()
