"""Linear dependence among the columns of a tall matrix, whatever their units."""

import numpy as np

_TOLERANCE = 1e-10  # a column this close to the span of others, relative to its length, is in it
_BLOCK = 8192


def well_conditioned(gram: np.ndarray) -> bool:
    """Whether normal equations with this XᵀX keep at least half of their digits."""
    length = np.sqrt(gram.diagonal())
    if not (np.isfinite(length) & (length > 0)).all():
        return False
    return not len(gram) or np.linalg.eigvalsh(gram / length / length[:, None])[0] > 1e-7


def triangular_factor(X: np.ndarray) -> np.ndarray:
    """The square R of X = QR, found block by block."""
    R = np.zeros((X.shape[1], X.shape[1]))
    for start in range(0, len(X), _BLOCK):
        R = np.asarray(np.linalg.qr(np.vstack([R, X[start : start + _BLOCK]]), mode="r"))
    return R


def dependent_columns(X: np.ndarray) -> dict[int, list[int]]:
    """Each column that is a combination of earlier ones, with those. A zero column has none."""
    with np.errstate(over="ignore", invalid="ignore"):
        if well_conditioned(X.T @ X):
            return {}
    R = triangular_factor(X)
    length = np.hypot.reduce(R, axis=0)
    R /= np.where(length > 0, length, 1)
    basis: list[int] = []
    found = {}
    for j, column in enumerate(R.T):
        weights = np.linalg.lstsq(R[:, basis], column)[0]
        if np.linalg.norm(column - R[:, basis] @ weights) > _TOLERANCE:
            basis.append(j)
        else:
            found[j] = [i for i, w in zip(basis, weights, strict=True) if abs(w) > 1e-7]
    return found
