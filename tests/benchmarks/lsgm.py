"""The LSGM beside a dense baseline: python -m tests.benchmarks.lsgm DATA [ROW ...] [--scale 0.1].

DATA holds the folders senate/ and alliances/. The baseline's bootstrap is timed on a few draws,
and scaled up. It starts from ready arrays and makes one climb; our times run from the graph, and
include the search for other maxima, the test of η and the diagnostics.
"""

import time
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd

import nx_lsgm as lsgm
from examples import alliances, senate
from tests.benchmarks.dense_baseline import Baseline
from tests.benchmarks.timing import best_time, peak_gigabytes, row, run_rows, within

SWEEPS = 50  # the paper's burn-in and thinning
IDEOLOGY = lsgm.distance("ideology")


def timed(work, *arguments, **options):
    start = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - start


def against_baseline(work, fit, seconds, arrays, sampled, target):
    """Time the baseline on ``sampled`` of the fit's draws, and check that the estimates agree."""
    (y, X, *places), rng = arrays, np.random.default_rng(0)
    baseline, storing = timed(Baseline, X, *places)
    # It starts near the best maximum, since it has no search of its own.
    params, fitting = timed(baseline.fit, y, 0.8 * fit.params.to_numpy())
    np.testing.assert_allclose(params, fit.params, rtol=1e-3)
    y, burning = timed(baseline.sweeps, y, params, SWEEPS, rng)
    start = time.perf_counter()
    for _ in range(sampled):
        y = baseline.sweeps(y, params, SWEEPS, rng)
        baseline.fit(y, params)
    total = storing + fitting + burning + (time.perf_counter() - start) * fit.draws / sampled
    row(work, seconds, f"dense baseline, from {sampled} of the draws", total, target)


def senate_arrays(G):
    nodes = pd.DataFrame(data for _, data in G.nodes.data())
    i, j = np.triu_indices(len(G), 1)
    party, seniority, place = (nodes[a].to_numpy() for a in ("party", "seniority", "ideology"))
    X = np.column_stack([i >= 0, party[i] == party[j], np.minimum(seniority[i], seniority[j])])
    points = np.sort(np.column_stack([place[i], place[j]]))
    return nx.to_numpy_array(G)[i, j], X.astype(float), points, np.zeros(len(i))


def alliance_arrays(panel, dyads):
    dyads = dyads.sort_values("period")
    labels = dyads[["period", "source", "target"]].to_numpy().tolist()
    points = np.array([[panel[t].nodes[v]["ideal"] for v in sorted(e)] for t, *e in labels], float)
    y = np.array([panel[t].has_edge(u, v) for t, u, v in labels], float)
    columns = dyads["mil_ratio"], np.log1p(dyads["tot_trade"]), dyads["joint_dem"]
    X = np.column_stack([np.ones(len(y)), *columns])
    keep = np.isfinite(np.hstack([X, points])).all(axis=1)
    return y[keep], X[keep], points[keep], dyads["period"].to_numpy()[keep]


def alliance_protocol(folder, scale):
    """Run first, so that the peak memory of the process is its own."""
    panel, dyads = alliances.read(folder)
    options = {"dependence": lsgm.distance("ideal", order="label"), "missing": "drop", "seed": 1}
    fit = partial(lsgm.fit, formula=alliances.FORMULA, **options, **alliances.PROTOCOL)
    fit({2000: panel[2000]}, dyads=dyads.query("period == 2000"), draws=2)  # compiles
    result, seconds = timed(fit, panel, dyads=dyads, draws=max(round(500 * scale), 2))
    peak = peak_gigabytes()
    work = f"Alliances: {SWEEPS * (result.draws + 1):,} sweeps, {result.draws} refits"
    against_baseline(
        work, result, seconds, alliance_arrays(panel, dyads), round(4 * scale) or 1, 20
    )
    within(f"{work}, peak memory", peak, "the limit", 1, 1, "GB")


def senate_bootstrap(folder, scale):
    G = senate.read(folder)
    fit = partial(lsgm.fit, G, senate.FORMULA, dependence=IDEOLOGY, seed=1, **senate.PROTOCOL)
    fit(draws=2)
    result, seconds = timed(fit, draws=max(round(200 * scale), 2))
    work = f"Senate: a fit with {result.draws} bootstrap draws, {SWEEPS} sweeps apart"
    against_baseline(work, result, seconds, senate_arrays(G), round(10 * scale) or 1, 30)


def senate_sweeps(folder, scale):
    G, sweeps = senate.read(folder), round(1300 * scale)
    model = {"formula": senate.FORMULA, "dependence": IDEOLOGY, "seed": 1}
    params = lsgm.fit(G, method="mple", draws=0, **model).params.to_numpy()
    one_chain = partial(lsgm.simulate, G, params=params, burn_in=sweeps - 1, thin=1, **model)
    ours = best_time(one_chain)
    y, *arrays = senate_arrays(G)
    baseline = partial(Baseline(*arrays).sweeps, y, params, 100, np.random.default_rng(0))
    peer = best_time(baseline) * sweeps / 100
    row(f"Senate: {sweeps:,} sweeps of one chain", ours, "dense baseline, from 100", peer, 10)


def default_fits(folder, scale):
    G, repeats = senate.read(folder), round(3 * scale) or 1
    fit = partial(lsgm.fit, formula=senate.FORMULA, dependence=IDEOLOGY, seed=1)
    small = [G.subgraph(list(G)[first : first + 30]).copy() for first in (0, 30, 60)]
    fit(small[0]), fit(small[0], method="mple", draws=2)
    default = best_time(partial(fit, G), repeats)
    for name, options in ("its own thinning", {}), ("the paper's thinning", senate.PROTOCOL):
        paper = best_time(partial(fit, G, **options | {"method": "mple", "draws": 200}), repeats)
        within("Senate: the default fit", default, f"mple with 200 draws, {name}", paper, 3)
    mean = np.mean([best_time(partial(fit, H), repeats) for H in small])
    within("The default fit on 30 senators, mean of 3 sets", mean, "on all 100", default, 0.2)


def flips(folder, scale):
    n = round(20_000 * scale)
    hubs = nx.barabasi_albert_graph(n // 2, 3, seed=1)
    graphs = {
        "a random graph": nx.gnm_random_graph(n, 3 * n, seed=1),
        "hubs": hubs,
        "hubs with text labels": nx.relabel_nodes(hubs, "node {}".format),
        "a path": nx.path_graph(5 * n),
    }
    for name, G in graphs.items():
        ours, peer = (best_time(partial(flip, G), 2) for flip in (lsgm.flip, nx.line_graph))
        row(f"Flip {G.number_of_edges():,} edges: {name}", ours, "nx.line_graph", peer, 1)


ROWS = {
    "alliances": alliance_protocol,
    "bootstrap": senate_bootstrap,
    "sweeps": senate_sweeps,
    "default": default_fits,
    "flip": flips,
}


if __name__ == "__main__":
    run_rows(__doc__, ROWS, scaled=True)
