"""How often each method's intervals cover the truth: python -m tests.benchmarks.calibration.

Finished batches are kept in --folder, so a run can be stopped and continued.
"""

import argparse
import pickle
import time
from pathlib import Path

import joblib
import numpy as np

from nx_lsgm.numerics.parallel import one_blas_thread
from tests import study
from tests.study import Design

BATCH = {"calibrated": 20, "paper": 4}  # networks for each population
DISTANCE, SHARED = ("distance",), ("shared node",)


def designs():
    strengths = [0, 0.5, 0.9, -0.5, -0.9]
    for nodes in (20, 50, 100):
        yield from (Design(DISTANCE, nodes, 1, (s,)) for s in [*strengths, 1.5])
        yield from (Design(SHARED, nodes, 1, (s,)) for s in strengths)
        yield from (Design(DISTANCE + SHARED, nodes, 1, (s, s)) for s in strengths)
        yield Design(DISTANCE + SHARED, nodes, 1, (1.5, 0.5))
        yield from (Design(DISTANCE, nodes, 10, (s,)) for s in [*strengths, 1.5])
    yield Design(DISTANCE, 30, 1, (1.5,))
    yield Design(DISTANCE, 30, 20, (-0.9,))
    # From a density of 0.16 that balancing tips the network over to a nearly complete one.
    yield Design(DISTANCE, 30, 20, (-0.9,), intercept=-0.8)


def batch_path(folder, method, draws, seed, number, index):
    return folder / f"{method}-{draws}-{seed}-{number}-{index}.pickle"


def run(folder, method, draws, seed, number, plan, index):
    path = batch_path(folder, method, draws, seed, number, index)
    if not path.exists():
        start = time.process_time()
        with one_blas_thread():
            work = plan, BATCH[method], getattr(study, method), draws, [seed, number, index]
            results = study.batch(*work)
        path.write_bytes(pickle.dumps((results, time.process_time() - start)))
    return pickle.loads(path.read_bytes())


def percent(values):
    return f"{100 * np.mean(values):.1f}" if np.size(values) else "-"


def each(values):
    return ", ".join(map(percent, values.T))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", choices=BATCH, default="calibrated")
    parser.add_argument("--graphs", type=int, default=400)
    parser.add_argument("--draws", type=int, default=120)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--only", type=int, nargs="*", help="the designs' numbers")
    parser.add_argument("--finished", action="store_true", help="only tabulate what is done")
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--folder", type=Path, default=Path("build/calibration"))
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    settings = options.folder, options.method, options.draws, options.seed

    print("| # | Terms | Nodes | Periods | Strength | Density | Fitted | η covered | Significant "
          "| Wrong sign | Slopes covered | Intercept covered | Seconds a fit |")  # fmt: skip
    print("|---" * 13 + "|")
    pooled = {"False positives": [], "η": [], "Slopes": [], "Intercept, up to half": []}
    with joblib.Parallel(options.jobs) as parallel:
        for number, plan in enumerate(designs()):
            if options.only and number not in options.only:
                continue
            indices = range(options.graphs // BATCH[options.method])
            if options.finished:
                indices = [i for i in indices if batch_path(*settings, number, i).exists()]
            if not indices:
                continue
            parts = parallel(joblib.delayed(run)(*settings, number, plan, i) for i in indices)
            results = [result for part, _ in parts for result in part]
            covered, sign = study.rates(results)
            null, sign = not any(plan.strengths), sign[:, 3:]
            cells = [number, " + ".join(plan.terms), plan.nodes, plan.periods]
            cells += [
                ", ".join(map(str, plan.strengths)),
                f"{np.mean([r[1] for r in results]):.2f}",
            ]
            cells += [len(covered), each(covered[:, 3:]), each(sign != 0)]
            cells += ["-" if null else each(sign < 0), each(covered[:, 1:3]), each(covered[:, :1])]
            cells += [f"{sum(seconds for _, seconds in parts) / len(results):.2f}"]
            print("|", " | ".join(map(str, cells)), "|", flush=True)
            pooled["False positives"] += list((sign != 0).flat) if null else []
            pooled["η"] += list(covered[:, 3:].flat)
            pooled["Slopes"] += list(covered[:, 1:3].flat)
            if max(map(abs, plan.strengths)) <= 0.5:
                pooled["Intercept, up to half"] += list(covered[:, 0])
    print("\nPooled:", "; ".join(f"{name} {percent(v)}%" for name, v in pooled.items()))


if __name__ == "__main__":
    main()
