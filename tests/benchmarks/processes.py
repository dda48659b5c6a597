"""Whole processes of the command line: python -m tests.benchmarks.processes [EDGES].

The times of reading alone are in reading.py.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import nx_lsgm as lsgm
from tests.benchmarks.timing import peak_gigabytes, within

COMMAND = [sys.executable, "-m", "nx_lsgm"]
# What a report with a model loads, but for this package.
LIBRARIES = "import networkx, pandas, scipy.optimize, formulaic, numba, joblib, tqdm"


def run(command, repeats=1, **environment):
    """The least wall time in seconds, and the peak memory in MB."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | environment)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, command
        runs.append((time.perf_counter() - start, 1000 * peak_gigabytes(usage)))
    return min(runs)


def report(folder, name):
    files = [str(folder / f"{name}.csv"), "--nodes", str(folder / f"{name}-nodes.csv")]
    return [*COMMAND, "report", *files, "--seed", "1"]


def write_large(folder, edges):
    """Ten ties a node, uneven degrees, homophily on one attribute and none on another."""
    rng, n = np.random.default_rng(0), edges // 5
    weight = rng.lognormal(0, 0.5, n)
    source, target = rng.choice(n, (2, edges), p=weight / weight.sum())
    target = np.where(rng.random(edges) < 0.3, target - target % 4 + source % 4, target) % n
    pd.DataFrame({"source": source, "target": target}).to_csv(folder / f"{edges}.csv", index=False)
    nodes = {"id": range(n), "team": np.resize(list("abcd"), n), "score": rng.normal(size=n)}
    pd.DataFrame(nodes).to_csv(folder / f"{edges}-nodes.csv", index=False)


def main(edges):
    bare = run([sys.executable, "-c", "import networkx"], 5)[0]
    within("`--help`", run([*COMMAND, "--help"], 5)[0], "`import networkx`", bare, 3)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        karate = nx.karate_club_graph()
        lsgm.write_network(karate, folder / "karate.csv", nodes=folder / "karate-nodes.csv")
        cache = {"NUMBA_CACHE_DIR": str(folder / "cache")}
        imports = run([sys.executable, "-c", LIBRARIES], 3)[0]
        cold = run(report(folder, "karate"), **cache)[0]
        warm = run(report(folder, "karate"), 3, **cache)[0]
        within("Karate report", warm, "importing its libraries", imports, 2)
        within("Karate report, first run", cold, "importing its libraries", imports, 5)

        for size in edges, 10 * edges:
            write_large(folder, size)
        small, large = run(report(folder, edges), 2), run(report(folder, 10 * edges))
        work, base = f"Report on {10 * edges:,} edges", f"on {edges:,}"
        within(work, large[0], base, small[0], 12)
        within(f"{work}, memory", large[1] / 1e3, base, small[1] / 1e3, 12, "GB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
