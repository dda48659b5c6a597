"""Chyzh and Kaiser's (2019) Monte Carlo study, section 4: the LSGM against two spatial probits.

    python examples/monte_carlo.py [--networks 500] [--unit 12.73] [--figure figure-2.png]

docs/monte-carlo.md gives the choices that the paper leaves open, and the results.
"""

import argparse
import warnings

import joblib
import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.stats import gaussian_kde

import nx_lsgm as lsgm

SIDE, BURN_IN, THIN = 10, 2000, 500
TRUTH = pd.Series({"β0": 1.0, "β1": 1.0, "η": 0.05})
STYLES = {
    "LSGM, pseudolikelihood": {"color": "black", "linewidth": 2.5},
    "LSGM, calibrated": {"color": "tab:red", "linewidth": 2.5},
    "probit, row-standardized W": {"color": "tab:blue", "linewidth": 1},
    "probit, unstandardized W": {"color": "tab:blue", "linewidth": 2.5, "linestyle": "--"},
}


def networks(x, W, count, seed):
    """Each site is a dyad with two nodes of its own. A draw is 0 or 1 at each site."""
    dyads = pd.DataFrame({"source": range(len(x)), "target": range(len(x), 2 * len(x)), "x": x})
    model = {"dependence": lsgm.custom(W), "dyads": dyads, "params": TRUTH.to_numpy()}
    chain = {"draws": count, "burn_in": BURN_IN, "thin": THIN, "seed": seed}
    drawn = lsgm.simulate(nx.empty_graph(2 * len(x)), "x", **model, **chain)
    return np.array([[G.degree[site] for site in range(len(x))] for G in drawn])


def estimates(y, X, W, seed):
    """A row for each estimator and parameter. An estimator that finds no estimate has none."""
    rows, lsgm_options = [], {"seed": seed, "n_jobs": 1, "progress": False}
    fitters = (
        lambda: lsgm.fit_arrays(y, X, W, method="mple", draws=0, **lsgm_options),
        lambda: lsgm.fit_arrays(y, X, W, **lsgm_options),
        lambda: lsgm.spatial_probit(y, X, W, row_standardize=True, seed=seed),
        lambda: lsgm.spatial_probit(y, X, W, seed=seed),
    )
    for estimator, fitter in zip(STYLES, fitters, strict=True):
        try:
            with warnings.catch_warnings(action="ignore", category=lsgm.LSGMWarning):
                fit = fitter()
        except lsgm.NotEstimableError:
            continue
        table = np.column_stack([fit.params, fit.conf_int()])
        rows += [(estimator, name, *row) for name, row in zip(TRUTH.index, table, strict=True)]
    return pd.DataFrame(rows, columns=["estimator", "parameter", "estimate", "lower", "upper"])


def summary(results):
    rows = {}
    for (estimator, name), part in results.groupby(["estimator", "parameter"], sort=False):
        low, median, high = part["estimate"].quantile([0.05, 0.5, 0.95])
        row = {"fits": len(part), "median": median, "5%": low, "95%": high}
        row["share positive"] = (part["estimate"] > 0).mean()
        if "calibrated" in estimator:  # the probit's parameters are on another scale
            row["coverage"] = (
                (part["lower"] <= TRUTH[name]) & (TRUTH[name] <= part["upper"])
            ).mean()
            row["above 0"], row["below 0"] = (part["lower"] > 0).mean(), (part["upper"] < 0).mean()
        rows[estimator, name] = row
    return pd.DataFrame.from_dict(rows, "index")


def figure(results):
    """The paper's Figure 2. The two probits' η have ranges of their own, so each gets a panel."""
    lsgms, probits = list(STYLES)[:2], list(STYLES)[2:]
    panels = [("β0", list(STYLES)), ("β1", list(STYLES)), ("η", lsgms)]
    panels += [("η", [name]) for name in probits]
    drawing, axes = plt.subplots(2, 3, figsize=(11, 6), layout="constrained")
    for ax, (name, estimators) in zip(axes.flat, panels, strict=False):
        chosen = results[(results["parameter"] == name) & results["estimator"].isin(estimators)]
        by_estimator = chosen.groupby("estimator", sort=False)["estimate"]
        low = min(by_estimator.quantile(0.03).min(), TRUTH[name])
        high = max(by_estimator.quantile(0.97).max(), TRUTH[name])
        grid = np.linspace(1.1 * low - 0.1 * high, 1.1 * high - 0.1 * low, 400)
        for estimator, values in by_estimator:
            # Silverman's rule, from the quartiles: a few wild estimates would flatten the curve.
            spread = min(values.std(), np.ptp(values.quantile([0.25, 0.75])) / 1.34 or np.inf)
            density = gaussian_kde(values, 0.9 * spread / values.std() * len(values) ** -0.2)
            ax.plot(grid, density(grid), label=estimator, **STYLES[estimator])
        ax.axvline(TRUTH[name], color="gray", linestyle=":", label="the LSGM's true value")
        title = name if name != "η" else f"η: {estimators[0] if len(estimators) == 1 else 'LSGM'}"
        ax.set(xlabel=title, ylabel="density", ylim=(0, None))
        ax.spines[["top", "right"]].set_visible(False)
    axes.flat[-1].axis("off")
    axes.flat[-1].legend(*axes.flat[0].get_legend_handles_labels(), loc="center", frameon=False)
    return drawing


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--networks", type=int, default=500)
    parser.add_argument("--unit", type=float, help="of distance, in grid steps (default: the most)")
    parser.add_argument("--figure", default="figure-2.png")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=-1)
    args = parser.parse_args(argv)

    rng, points = np.random.default_rng(args.seed), np.indices((SIDE, SIDE)).reshape(2, -1).T
    x, W = rng.normal(size=len(points)), cdist(points, points)
    W /= args.unit or W.max()
    X, drawn = np.column_stack([np.ones(len(x)), x]), networks(x, W, args.networks, rng)
    print(f"{len(drawn)} networks, with ties at {drawn.mean():.1%} of the sites")
    tasks = zip(drawn, rng.spawn(len(drawn)), strict=True)
    fits = joblib.Parallel(args.jobs)(joblib.delayed(estimates)(y, X, W, seed) for y, seed in tasks)
    if not (fits := [table for table in fits if len(table)]):
        raise SystemExit("No network has an estimate. Try a larger --unit.")
    results = pd.concat(fits)
    print(summary(results).round(3).to_string(na_rep=""))
    figure(results).savefig(args.figure, dpi=110)
    return results


if __name__ == "__main__":
    main()
