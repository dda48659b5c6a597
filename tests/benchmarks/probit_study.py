"""The spatial probit's recovery of known parameters, its coverage and its time."""

import time
import warnings

import numpy as np

import nx_lsgm as lsgm


def study(name, W, by_row, eta, fits):
    X = np.column_stack([np.ones(len(W)), np.random.default_rng(0).normal(size=len(W))])
    truth = np.array([0.2, 1, eta])
    outcomes = lsgm.simulate_spatial_probit(X, W, truth, row_standardize=by_row, draws=fits, seed=0)
    start, results = time.perf_counter(), []
    for seed, y in enumerate(outcomes):
        try:
            results.append(lsgm.spatial_probit(y, X, W, row_standardize=by_row, seed=seed))
        except lsgm.NotEstimableError:
            continue
    seconds = (time.perf_counter() - start) / fits
    estimates = np.array([fit.params for fit in results])
    covered = np.abs(estimates - truth) < 1.96 * np.array([fit.bse for fit in results])
    print(
        f"| {name} | {truth} | {np.median(estimates, axis=0).round(4)} "
        f"| {covered.mean(axis=0).round(2)} | {sum(fit.converged for fit in results)} of {fits} "
        f"| {seconds:.3f} s |",
        flush=True,
    )


def grid_distances(side):
    points = np.indices((side, side)).reshape(2, -1).T
    return np.linalg.norm(points[:, None] - points, axis=2)


if __name__ == "__main__":
    warnings.simplefilter("ignore", lsgm.LSGMWarning)
    print("| W | Truth | Median | 95% coverage | Converged | A fit |\n|---|---|---|---|---|---|")
    small, large = grid_distances(10), grid_distances(20)
    study("100 sites, neighbours, by row", small == 1, True, 0.5, 200)
    study("100 sites, neighbours, raw", small == 1, False, -0.12, 200)
    study("100 sites, distance, raw", small, False, -0.004, 200)
    study("100 sites, distance, by row", small, True, 0, 200)
    study("400 sites, neighbours, by row", large == 1, True, 0.8, 50)
