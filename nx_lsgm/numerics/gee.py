"""Generalized estimating equations with an exchangeable correlation within groups."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from .rank import triangular_factor


@dataclass(frozen=True, eq=False)
class Solution:
    """The estimate, and the decorrelated least-squares problem that it solves."""

    params: np.ndarray
    correlation: float
    fitted: np.ndarray
    X: np.ndarray
    residual: np.ndarray
    bread: np.ndarray
    converged: bool


def solve(
    X: np.ndarray, y: np.ndarray, group: np.ndarray, *, poisson: bool, exchangeable: bool
) -> Solution:
    """Alternate scoring steps with the moment estimate of the correlation.

    Subtracting a share of each group's mean decorrelates its rows, so that no matrix is formed
    for any group. The mean is Xβ, or exp(Xβ) with Poisson variance.
    """
    n, size = X.shape
    members = sparse.csc_array((np.ones(n), group, np.arange(n + 1)))
    counts = np.bincount(group)
    links = counts @ (counts - 1) / 2
    # Outside these bounds the largest group's correlation matrix is not positive definite.
    bounds = -0.999 / max(counts.max() - 1, 1), 0.9999
    back = np.linalg.inv(triangular_factor(X))
    X = X @ back
    beta = X.T @ (np.log((y + y.mean()) / 2) if poisson else y)
    correlation, converged, inverse = 0.0, False, np.eye(size)
    for _ in range(200):
        mean = np.exp(np.minimum(X @ beta, 200)) if poisson else X @ beta
        spread = np.sqrt(mean) if poisson else np.ones(1)
        Z, residual = X * spread[:, None], (y - mean) / np.maximum(spread, 1e-150)
        squares = residual @ residual
        if exchangeable and links > size and squares > 1e-24 * (y @ y):
            products = (np.square(members @ residual).sum() - squares) / 2
            correlation = np.clip(products / (links - size) / (squares / (n - size)), *bounds)
            share = (1 - np.sqrt((1 - correlation) / (1 + (counts - 1) * correlation))) / counts
            Z -= (share[:, None] * (members @ Z))[group]
            residual -= (share * (members @ residual))[group]
        information = Z.T @ Z
        if np.linalg.cond(information) > 1e13:  # some means are heading for zero
            break
        inverse = np.linalg.inv(information)
        step = inverse @ (residual @ Z)
        move = np.abs(X @ step).max()
        if converged := bool(move < 1e-8 * (1 if poisson else np.abs(y).max())):
            break
        beta += step * (min(1, 2 / move) if poisson else 1)
    design = Z @ np.linalg.inv(back)
    bread = back @ inverse @ back.T
    return Solution(back @ beta, float(correlation), mean, design, residual, bread, converged)
