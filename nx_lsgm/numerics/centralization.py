"""Freeman's centralization of an edge list, for each built-in centrality."""

from typing import TYPE_CHECKING

import numpy as np

from ..errors import UndefinedError
from .structure import component_sizes, degree_centralization, freeman

if TYPE_CHECKING:
    from scipy import sparse

MEASURES = ("degree", "betweenness", "closeness", "harmonic", "eigenvector")


def require_three_nodes(n: int) -> None:
    if n < 3:
        raise UndefinedError(f"Centralization needs at least 3 nodes, and the graph has {n}.")


def centralization(
    n: int,
    source: np.ndarray,
    target: np.ndarray,
    directed: bool,
    measure: str = "degree",
    mode: str | None = None,
    n_jobs: int | None = 1,
    progress: bool | None = False,
) -> float:
    """The centralization, or ``UndefinedError``. ``mode`` is "in", "out", "total" or None."""
    require_three_nodes(n)
    if measure == "degree":
        return degree_centralization(n, source, target, directed, mode or "total")
    directed = directed and mode != "total"
    if mode == "out":
        source, target = target, source
    arcs = adjacency(n, source, target, directed)
    if measure == "eigenvector":
        from .perron import leading_eigenvector

        scores = leading_eigenvector(arcs.T.tocsr(), symmetric=not directed)
        return freeman(scores, n - 1 if directed else (n - 2) / np.sqrt(2))
    if measure == "closeness":
        _require_connected(arcs, source, target, directed)

    from . import paths

    if measure == "betweenness":
        scores = paths.betweenness(arcs.indptr, arcs.indices, n_jobs, progress)
        if not np.isfinite(scores).all():
            raise UndefinedError(
                "Betweenness cannot be computed: some pair has over 1e308 shortest paths."
            )
        return freeman(scores, (n - 1) ** 2 * (n - 2))
    distance, nearness = paths.distance_sums(arcs.indptr, arcs.indices, n_jobs, progress)
    if measure == "harmonic":
        return freeman(nearness, (n - 1) ** 2 if directed else (n - 1) * (n - 2) / 2)
    maximum = (n - 1) ** 2 / n if directed else (n - 1) * (n - 2) / (2 * n - 3)
    return freeman((n - 1) / distance, maximum)


def adjacency(n: int, source: np.ndarray, target: np.ndarray, directed: bool) -> "sparse.csr_array":
    """The 0/1 matrix of arcs, with each edge in both directions unless ``directed``."""
    from scipy import sparse

    if not directed:
        source, target = np.concatenate((source, target)), np.concatenate((target, source))
    arcs = sparse.csr_array((np.ones(len(source)), (source, target)), shape=(n, n))
    arcs.data[:] = 1
    return arcs


def _require_connected(
    arcs: "sparse.csr_array", source: np.ndarray, target: np.ndarray, directed: bool
) -> None:
    if directed:
        from scipy.sparse.csgraph import connected_components

        count, kind = connected_components(arcs, connection="strong")[0], "strongly connected "
    else:
        count, kind = len(component_sizes(arcs.shape[0], source, target)), ""
    if count > 1:
        raise UndefinedError(
            f"Closeness is undefined on a disconnected graph, and this one has {count} "
            f'{kind}components. Use "harmonic", or measure one component.'
        )
