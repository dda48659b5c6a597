"""Large networks and several workers: python -m tests.benchmarks.scale DATA [ROW ...].

DATA holds the folder senate/. Each figure comes from a process of its own, which first makes a
small fit so that nothing is left to import or compile. Memory is that whole process's peak.
"""

import multiprocessing
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import joblib
import networkx as nx
import numpy as np

import nx_lsgm as lsgm
from examples import senate
from tests.benchmarks.timing import best_time, peak_gigabytes, row, run_rows, within
from tests.placed_graphs import against_exact, placed_graph

ESTIMATES = {"method": "mple", "draws": 0}
NEAREST_ERGM = "edges + nodematch('group') + kstar(2)"


def sparse_graph(n):
    """Mean degree 10, and four groups whose members prefer each other."""
    rng = np.random.default_rng(0)
    u, v = rng.integers(n, size=(2, 5 * n))
    v = np.where(rng.random(len(v)) < 0.3, v - v % 4 + u % 4, v) % n
    G = nx.Graph()
    G.add_nodes_from((node, {"group": node % 4}) for node in range(n))
    G.add_edges_from(zip(u[u != v].tolist(), v[u != v].tolist(), strict=True))
    return G


def senate_like(n):
    """Five edges a node, with the Senate's attributes."""
    G, rng = placed_graph(n, pull=0.5), np.random.default_rng(1)
    for _, node in G.nodes.data():
        node.update(party=node["group"], ideology=node["x"], seniority=int(rng.integers(1, 25)))
    return G


def distance_fit(G, **options):
    term = lsgm.distance("ideology")
    return lsgm.fit(G, "same(party) + min(seniority)", dependence=term, seed=1, **options)


def shared_node_fit(G, **options):
    return lsgm.fit(G, "same(group)", dependence=lsgm.shared_node(), seed=1, **options)


def ergm_fit(G, **options):
    import ergmx

    return ergmx.ergm(G, NEAREST_ERGM, seed=1, **options)


def _measured(fit, make, size, warm_up, repeats):
    warnings.simplefilter("ignore")
    fit(make(warm_up))
    seconds = best_time(partial(fit, make(size)), repeats)
    return seconds, peak_gigabytes()


def measure(fit, make, size, warm_up=300, repeats=1):
    """The seconds of ``fit(make(size))``, and the peak GB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_measured, fit, make, size, warm_up, repeats).result()


def memory(work, peak, limit):
    verdict = "met" if peak < limit else "MISSED"
    print(f"| {work}, memory | {peak:.2f} GB | | | | under {limit} GB, {verdict} |", flush=True)


def distance_default(data):
    base, _ = measure(distance_fit, senate.read, data / "senate", data / "senate", 3)
    seconds, peak = measure(distance_fit, senate_like, 1000)
    within("`distance`, 1,000 nodes, default fit", seconds, "the Senate's", base, 15)
    memory("`distance`, 1,000 nodes, default fit", peak, 1)


def distance_growth(data):
    fit, work = partial(distance_fit, **ESTIMATES), "`distance`, 3,000 nodes, MPLE"
    base, _ = measure(fit, senate_like, 300, repeats=3)
    seconds, peak = measure(fit, senate_like, 3000)
    within(work, seconds, "300 nodes, times the ratio of dyads", base * 3000 * 2999 / 89_700, 1.5)
    memory(work, peak, 3)


def beside_ergmx(name, n, ours, peer, repeats):
    seconds, peak = measure(ours, sparse_graph, n, min(n, 300), 3)
    peer_seconds, peer_peak = measure(peer, sparse_graph, n, 40, repeats)
    work = f"`shared_node`, {n:,} nodes, {name} ({peak:.2f} GB)"
    row(work, seconds, f"ergmx ({peer_peak:.2f} GB)", peer_seconds, 2)


def sparse_estimates(data):
    fits = partial(shared_node_fit, **ESTIMATES), partial(ergm_fit, estimate="MPLE")
    for n, repeats in (5000, 3), (20_000, 1):
        beside_ergmx("MPLE", n, *fits, repeats)


def sparse_default(data):
    for n, repeats in (100, 3), (1000, 1):
        beside_ergmx("default fit", n, shared_node_fit, ergm_fit, repeats)


def sparse_growth(data):
    work = "`shared_node`, 100,000 nodes, default fit"
    base, _ = measure(shared_node_fit, sparse_graph, 10_000, repeats=2)
    seconds, peak = measure(shared_node_fit, sparse_graph, 100_000)
    within(work, seconds, "10,000 nodes, times 10", 10 * base, 2)
    memory(work, peak, 2)


def workers(data):
    from distributed import Client, LocalCluster

    G = senate.read(data / "senate")
    bootstrap = partial(distance_fit, G, method="mple", burn_in=50, thin=50)
    bootstrap(draws=32)
    long, work = partial(bootstrap, draws=1600), "Bootstrap of 1,600 draws on two"
    one = best_time(partial(long, n_jobs=1), 1)
    row(f"{work} threads", best_time(partial(long, n_jobs=2), 1), "one", one, 1.7)
    options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with (
        LocalCluster(n_workers=2, **options) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        bootstrap(draws=400)
        row(f"{work} Dask workers", best_time(long, 1), "one thread", one, 1.7)


def accuracy(data):
    """The largest miss of a coefficient, as a share of 0.5% or a tenth of a standard error."""
    cases = [("normal", "x"), ("lognormal", "x"), ("heavily tied", "x"), ("normal", "xz")]
    for shape, attrs in cases:
        term = lsgm.distance(*attrs)
        _, miss = against_exact(placed_graph(450, shape, pull=2), term)
        verdict = "met" if miss < 1 else "MISSED"
        work = f"{term}, 450 nodes, {shape}: error over that allowed"
        print(f"| {work} | {miss:.2f} | the exact fit | | | under 1, {verdict} |", flush=True)


ROWS = {
    "distance": distance_default,
    "distance-growth": distance_growth,
    "sparse-mple": sparse_estimates,
    "sparse": sparse_default,
    "sparse-growth": sparse_growth,
    "workers": workers,
    "accuracy": accuracy,
}


if __name__ == "__main__":
    run_rows(__doc__, ROWS)
