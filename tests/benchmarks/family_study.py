"""The valued families' false positives and recovery: python -m tests.benchmarks.family_study.

The target is 3 to 7% false positives for each family. Figures come from the default fit, or with
--quick from its first step alone: the draws at η = 0, on which its p-value mostly rests.
"""

import argparse
import time
import warnings

import joblib
import numpy as np

import nx_lsgm as lsgm
from nx_lsgm.model.specification import specify
from nx_lsgm.numerics.lsgm.curve import Curve
from nx_lsgm.numerics.lsgm.estimation import Estimator, Options
from tests.valued import FAMILIES, FORMULA, TERMS, moderate_eta, networks

BATCH = 25  # graphs that share a population
QUICK_DRAWS = 300


def first_step(G, term, family, rng):
    defaults = {"dyads": None, "bipartite": None, "weight": None, "missing": "raise"}
    model = specify(G, FORMULA, TERMS[term], family=family, to_fit=True, **defaults)
    [test] = Estimator(model.system, model.y)._conditionals(Options(None, None, None, rng))
    return Curve([test.window(0.0, QUICK_DRAWS, rng)], np.inf).pvalue()


def batch(family, term, nodes, eta, periods, quick, seed):
    """By graph: η's p-value and estimate, and whether each 95% interval covers the truth."""
    warnings.simplefilter("ignore", lsgm.LSGMWarning)
    truth, drawn = networks(family, term, nodes, eta, BATCH, seed, periods)
    options = {"dependence": TERMS[term], "family": family, "n_jobs": 1, "progress": False}
    rows = []
    for G, rng in zip(drawn, np.random.default_rng([seed, 1]).spawn(BATCH), strict=True):
        try:
            if quick:
                rows.append([first_step(G, term, family, rng), np.nan])
                continue
            fit = lsgm.fit(
                G, FORMULA, levels=FAMILIES[family][1].get("levels"), seed=rng, **options
            )
        except lsgm.NotEstimableError:
            continue
        lower, upper = fit.conf_int().to_numpy().T
        covered = (lower <= truth) & (truth <= upper)
        rows.append([fit.pvalues.iloc[-1], fit.params.iloc[-1], *covered])
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("families", nargs="*", default=list(FAMILIES))
    parser.add_argument("--graphs", type=int, default=1000, help="for each family")
    parser.add_argument("--nodes", type=int, default=20)
    parser.add_argument("--periods", type=int)
    parser.add_argument("--dependent", action="store_true", help="η at half its critical value")
    parser.add_argument("--quick", action="store_true", help="the false positives alone")
    parser.add_argument("--jobs", type=int, default=-1)
    args = parser.parse_args()
    print("| Family | Term | Fits | p < 0.05 | True η | Median | Coverage: β, then η | Time |")
    print("|---" * 8 + "|")
    count = args.graphs // len(TERMS) // BATCH
    for family in args.families:
        for k, term in enumerate(TERMS):
            eta, start = args.dependent * moderate_eta(family, term, args.nodes), time.time()
            first = (len(TERMS) * list(FAMILIES).index(family) + k) * count
            task = joblib.delayed(batch)
            design = family, term, args.nodes, eta, args.periods, args.quick
            parts = joblib.Parallel(args.jobs)(task(*design, first + i) for i in range(count))
            rows = np.array([row for part in parts for row in part])
            coverage = ", ".join(f"{share:.0%}" for share in rows[:, 2:].mean(axis=0))
            print(
                f"| {family} | {term} | {len(rows)} | {np.mean(rows[:, 0] < 0.05):.1%} "
                f"| {eta + 0.0:.4f} | {np.median(rows[:, 1]):.4f} | {coverage} "
                f"| {time.time() - start:.0f} s |",
                flush=True,
            )


if __name__ == "__main__":
    main()
