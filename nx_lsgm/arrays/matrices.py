"""A square matrix of weights, from an array, a DataFrame or a graph."""

from typing import Any, TypeAlias

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from ..errors import InputError
from .graph import check_graph

Matrix: TypeAlias = np.ndarray | sparse.csr_array


def square_matrix(W: Any) -> tuple[Matrix, pd.Index | None]:
    """Finite weights with a zero diagonal, and the labels of their rows if they have any."""
    labels = None
    if isinstance(W, nx.Graph):
        labels, W = pd.Index(list(W), tupleize_cols=False), _adjacency(W)
    elif isinstance(W, pd.DataFrame):
        labels, column = W.index, {label: j for j, label in enumerate(W.columns)}
        if W.shape == (len(column), len(column)) and column.keys() == set(labels):
            W = W.iloc[:, [column[label] for label in labels]]
    matrix = _finite_sparse(W) if sparse.issparse(W) else finite_numbers("W", W)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"W must be a square matrix or a graph, not shape {matrix.shape}.")
    if len(own := np.flatnonzero(matrix.diagonal())):
        raise InputError(
            f"Nothing can be its own neighbour, but W has a weight at [{own[0]}, {own[0]}]. "
            f"Set the diagonal of W to zero."
        )
    return matrix, labels


def finite_numbers(name: str, data: Any) -> np.ndarray:
    try:
        values = np.asarray(data, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be an array of numbers, with none missing.") from None
    if not np.isfinite(values).all():
        raise _not_finite(name, np.argwhere(~np.isfinite(np.atleast_1d(values)))[0, 0])
    return values


def _finite_sparse(W: Any) -> sparse.csr_array:
    matrix = sparse.csr_array(W, dtype=float, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if len(bad := np.flatnonzero(~np.isfinite(matrix.data))):
        raise _not_finite("W", np.searchsorted(matrix.indptr, bad[0], "right") - 1)
    return matrix


def _not_finite(name: str, row: Any) -> InputError:
    return InputError(f"{name} has a missing or infinite value in row {row}. Fill it in.")


def _adjacency(G: nx.Graph) -> Any:
    """Edges weigh their ``weight``, or 1. Self-loops are left out."""
    check_graph(G)
    place = {node: i for i, node in enumerate(G)}
    rows = [row for _, row in G.adjacency()]
    source = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    target = np.array([place[node] for row in rows for node in row], int)
    try:
        weight = np.array([edge.get("weight", 1) for row in rows for edge in row.values()], float)
        weight[source == target] = 0
        return sparse.coo_array((weight, (source, target)), (len(rows), len(rows)))
    except (TypeError, ValueError):
        raise InputError("Every weight on the edges of W must be a number.") from None
