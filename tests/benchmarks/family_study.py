"""The valued families' false positives and recovery: python -m tests.benchmarks.family_study.

Every figure comes from the default fit. The target is 3 to 7% false positives for each family.
"""

import argparse
import time
import warnings

import joblib
import numpy as np

import nx_lsgm as lsgm
from tests.valued import FAMILIES, FORMULA, TERMS, moderate_eta, networks

BATCH = 25  # graphs that share a population


def batch(family, term, nodes, eta, periods, seed):
    """By graph: η's p-value and estimate, and whether each 95% interval covers the truth."""
    warnings.simplefilter("ignore", lsgm.LSGMWarning)
    truth, drawn = networks(family, term, nodes, eta, BATCH, seed, periods)
    options = {"dependence": TERMS[term], "family": family, "n_jobs": 1, "progress": False}
    rows = []
    for G, rng in zip(drawn, np.random.default_rng([seed, 1]).spawn(BATCH), strict=True):
        try:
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
    parser.add_argument("--jobs", type=int, default=-1)
    args = parser.parse_args()
    print("| Family | Term | Fits | p < 0.05 | True η | Median | Coverage: β, then η | Time |")
    print("|---" * 8 + "|")
    count = args.graphs // len(TERMS) // BATCH
    for family in args.families:
        for k, term in enumerate(TERMS):
            eta, start = args.dependent * moderate_eta(family, term, args.nodes), time.time()
            first = (len(TERMS) * list(FAMILIES).index(family) + k) * count
            task, design = joblib.delayed(batch), (family, term, args.nodes, eta, args.periods)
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
