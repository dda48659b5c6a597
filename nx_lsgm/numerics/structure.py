"""Whole-network statistics of an edge list without self-loops or repeats.

Nodes are ``range(n)``, and an undirected edge is listed once. An undefined value is NaN.
"""

import numpy as np

# Up to here a dense product is quicker than loading a compiled kernel.
DENSE_NODES = 256


def degrees(n: int, source: np.ndarray, target: np.ndarray, mode: str = "total") -> np.ndarray:
    """Each node's "in", "out" or "total" degree. An undirected edge list has only the total."""
    if mode == "total":
        return np.bincount(source, minlength=n) + np.bincount(target, minlength=n)
    return np.bincount(target if mode == "in" else source, minlength=n)


def density(n: int, source: np.ndarray, target: np.ndarray, directed: bool) -> float:
    return len(source) * (1 if directed else 2) / (n * (n - 1)) if n > 1 else np.nan


def component_sizes(n: int, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The size of each weak component. An isolate is one."""
    # Each root hooks onto its smallest neighbouring root, so few rounds are needed.
    root = np.arange(n)
    while len(source):
        np.minimum.at(root, np.maximum(source, target), np.minimum(source, target))
        while not np.array_equal(higher := root[root], root):
            root = higher
        source, target = root[source], root[target]
        apart = source != target
        source, target = source[apart], target[apart]
    sizes = np.bincount(root)
    return sizes[sizes > 0]


def two_paths(n: int, source: np.ndarray, target: np.ndarray, directed: bool) -> tuple[int, int]:
    """How many paths i→j→k with i ≠ k are closed by i→k, and how many there are."""
    if n <= DENSE_NODES:
        ties = np.zeros((n, n), np.float32)
        ties[source, target] = 1
        if not directed:
            ties[target, source] = 1
        paths = (ties @ ties).astype(np.int64)
        return int(paths[ties > 0].sum()), int(paths.sum() - np.trace(paths))
    from .triangle_kernel import count_closed

    sent, received = degrees(n, source, target, "out"), degrees(n, source, target, "in")
    degree = sent + received
    closed, mutual = count_closed(source, target, degree, directed)
    return closed, int(sent @ received - 2 * mutual if directed else degree @ (degree - 1))


def triangles(n: int, source: np.ndarray, target: np.ndarray, directed: bool) -> int:
    """The number of triangles, or of transitive triples (i→j, j→k, i→k) if directed."""
    return two_paths(n, source, target, directed)[0] // (1 if directed else 6)


def transitivity(n: int, source: np.ndarray, target: np.ndarray, directed: bool) -> float:
    """The share of two-paths that are closed."""
    closed, paths = two_paths(n, source, target, directed)
    return closed / paths if paths else np.nan


def freeman(scores: np.ndarray, maximum: float) -> float:
    """Σ (largest score − score), as a share of the most that this sum can be."""
    return float((scores.max() - scores).sum() / maximum) if len(scores) > 2 else np.nan


def degree_centralization(
    n: int, source: np.ndarray, target: np.ndarray, directed: bool, mode: str = "total"
) -> float:
    """Freeman's centralization of the "in", "out" or "total" degree."""
    if directed and mode != "total":
        return freeman(degrees(n, source, target, mode), (n - 1) ** 2)
    return freeman(degrees(n, source, target), (n - 1) * (n - 2) * (2 if directed else 1))
