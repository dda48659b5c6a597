"""Covariances of regression coefficients when rows that share a node are dependent."""

from dataclasses import dataclass

import numpy as np

from .compiler import compiled

KINDS = ("dyadic", "sandwich", "pair", "row")


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each row's pair of nodes, whatever its period and direction, and each pair's two nodes."""

    of_row: np.ndarray
    first: np.ndarray
    second: np.ndarray
    nodes: int


def covariance(
    X: np.ndarray,
    residual: np.ndarray,
    weight: np.ndarray,
    bread: np.ndarray,
    pairs: Pairs,
    kind: str,
) -> np.ndarray:
    """For the root of Σ residual·x = 0, where ``bread`` inverts Σ weight·xxᵀ.

    "row" and "pair" cluster on those. "sandwich" sums the products of scores over all rows that
    share a node. That sum is too small unless there are hundreds of nodes, because each node pulls
    the fit toward itself. So "dyadic" takes each node's part from the step that the fit makes
    without it, and never goes below "pair". A coefficient that rests on one node has NaN.
    """
    size = X.shape[1]
    length = np.sqrt(bread.diagonal())
    values, vectors = np.linalg.eigh(bread / length / length[:, None])
    # In this basis the information is the identity, so no threshold depends on units.
    basis = length[:, None] * vectors * np.sqrt(np.maximum(values, 1e-16))
    by_pair, by_node = np.zeros((len(pairs.first), size)), np.zeros((pairs.nodes, size, size))
    for start in range(0, len(X), 8192):
        rows = slice(start, start + 8192)
        block = X[rows] @ basis, residual[rows], weight[rows], pairs.of_row[rows]
        _accumulate(*block, pairs.first, pairs.second, by_pair, by_node)
    polish = np.linalg.inv(np.linalg.cholesky(by_node.sum(0) / 2)).T
    basis, by_pair, by_node = basis @ polish, by_pair @ polish, polish.T @ by_node @ polish

    scores = (X @ basis) * residual[:, None] if kind == "row" else by_pair
    meat = scores.T @ scores
    unknown = np.zeros(size, bool)
    if kind in ("dyadic", "sandwich"):
        scores = np.zeros((pairs.nodes, size))
        np.add.at(scores, pairs.first, by_pair)
        np.add.at(scores, pairs.second, by_pair)
    if kind == "sandwich":
        meat = scores.T @ scores - meat
    elif kind == "dyadic":
        steps, lost = _steps_without_each_node(scores, by_node)
        values, vectors = np.linalg.eigh(steps.T @ steps * (1 - 1 / pairs.nodes) - 2 * meat)
        meat = meat + (vectors * np.maximum(values, 0)) @ vectors.T
        unknown = (np.abs(basis @ lost.T) > 1e-5 * length[:, None]).any(1)
    result = basis @ meat @ basis.T
    unknown |= result.diagonal() <= 1e-14 * bread.diagonal() * meat.diagonal().max()
    result[unknown] = result[:, unknown] = np.nan
    return result


def _steps_without_each_node(
    scores: np.ndarray, information: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """One Newton step for each node left out, and the directions that only one node informs."""
    rest = np.eye(scores.shape[1]) - information
    steps, lost = np.empty_like(scores), [np.empty((0, scores.shape[1]))]
    safe = np.trace(information, axis1=1, axis2=2) < 0.9
    steps[safe] = np.linalg.solve(rest[safe], scores[safe, :, None])[..., 0]
    for node in np.flatnonzero(~safe):
        values, vectors = np.linalg.eigh(rest[node])
        known = values > 1e-8
        steps[node] = vectors[:, known] @ (scores[node] @ vectors[:, known] / values[known])
        lost.append(vectors[:, ~known].T)
    return steps, np.vstack(lost)


@compiled()
def _accumulate(
    Z: np.ndarray,
    residual: np.ndarray,
    weight: np.ndarray,
    pair: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    scores: np.ndarray,
    information: np.ndarray,
) -> None:
    """Add each row's score to its pair, and its information to both of its nodes."""
    size = Z.shape[1]
    outer = np.empty(size * size)
    flat = information.reshape(len(information), size * size)
    for row in range(len(Z)):
        p = pair[row]
        for j in range(size):
            scores[p, j] += residual[row] * Z[row, j]
            scaled = weight[row] * Z[row, j]
            for k in range(size):
                outer[j * size + k] = scaled * Z[row, k]
        for node in (first[p], second[p]):
            total = flat[node]
            for j in range(size * size):
                total[j] += outer[j]
