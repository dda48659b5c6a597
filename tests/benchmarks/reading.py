"""Whole processes that read an edge list: python -m tests.benchmarks.reading [EDGES]."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks.timing import best_time, row

CASES = {
    "integers": ("{} {}\n", "nodetype=int"),
    "names and weights": ("n{},n{},{:.4f}\n", "delimiter=',', data=[('weight', float)]"),
    "networkx's own layout": ("{} {} {{}}\n", "nodetype=int"),
}


def process(code):
    """Run the code, which makes G, in a new Python. The result is G's size."""
    command = [sys.executable, "-W", "ignore", "-c", f"{code}; print(len(G), G.number_of_edges())"]
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout


def main(edges):
    rng = np.random.default_rng(0)
    source, target = rng.integers(edges // 10, size=(2, edges)).tolist()
    weight = rng.uniform(1, 10, edges).tolist()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "edges.txt")
        for name, (line, options) in CASES.items():
            path.write_text("".join(map(line.format, source, target, weight)))
            ours = f"import nx_lsgm; G = nx_lsgm.read_network({str(path)!r})"
            peer = f"import networkx; G = networkx.read_edgelist({str(path)!r}, {options})"
            assert process(ours) == process(peer)
            times = [best_time(partial(process, code), repeats=2) for code in (ours, peer)]
            row(f"Read {edges:,} edges, {name}", times[0], "nx.read_edgelist", times[1], 1)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
