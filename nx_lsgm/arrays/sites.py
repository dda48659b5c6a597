"""Inputs given by site: an outcome, covariates, and the spatial probit's weights."""

from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from ..errors import InputError, TooLargeError
from .attributes import node_values
from .matrices import finite_numbers, square_matrix
from .options import require_memory

MOST_SITES = 5000


class Sites(NamedTuple):
    X: np.ndarray
    names: list[str]
    W: np.ndarray
    row_sums: np.ndarray | None  # what each row of W was divided by
    labels: pd.Index


def site_arrays(X: Any, W: Any, row_standardize: bool) -> Sites:
    matrix, labels = _weights(W)
    design, names, labels = site_covariates(X, len(matrix), labels)
    if "eta" in names:
        raise InputError("The columns of X need distinct names other than 'eta'. Rename them.")
    row_sums = None
    if row_standardize:
        if (matrix < 0).any():
            raise InputError("W has negative weights, so it cannot be row-standardized.")
        row_sums = np.where(matrix.any(axis=1), matrix.sum(axis=1), 1)
        matrix = matrix / row_sums[:, None]
    return Sites(design, names, matrix, row_sums, labels)


def site_covariates(
    X: Any, size: int, labels: pd.Index | None
) -> tuple[np.ndarray, list[str], pd.Index]:
    """The design, its columns' names, and the sites' labels: those given, or else those of X."""
    if isinstance(X, pd.Series):
        X = X.to_frame()
    if labels is None and isinstance(X, pd.DataFrame) and len(X) == size:
        labels = X.index
    if labels is None:
        labels = pd.RangeIndex(size)
    design = _rows("X", X, labels)
    design = design[:, None] if design.ndim == 1 else design
    if design.ndim != 2 or not design.size:
        raise InputError(f"X must have a row a site and at least one column, not {design.shape}.")
    if isinstance(X, pd.DataFrame):
        names = list(map(str, X.columns))
    else:
        constant = np.flatnonzero((design == 1).all(axis=0))[:1]
        names = ["Intercept" if j in constant else f"x{j}" for j in range(design.shape[1])]
    if len(set(names)) < len(names):
        raise InputError("The columns of X need distinct names. Rename them.")
    return design, names, labels


def site_values(y: Any, labels: pd.Index) -> np.ndarray:
    values = _rows("y", y, labels)
    if values.shape[1:] not in ((), (1,)):
        raise InputError(f"y must have one value a site, not shape {values.shape}.")
    return values.flatten()


def binary_outcome(y: Any, W: Any, labels: pd.Index) -> np.ndarray:
    if isinstance(y, str):
        if not isinstance(W, nx.Graph):
            raise InputError(f"y={y!r} names a node attribute, so W must be a graph.")
        y = node_values(W, y).to_numpy()
    values = site_values(y, labels)
    bad = np.flatnonzero((values != 0) & (values != 1))
    if len(bad):
        raise InputError(f"y must be 0 or 1, but site {labels[bad[0]]!r} has {values[bad[0]]:g}.")
    return values


def _weights(W: Any) -> tuple[np.ndarray, pd.Index | None]:
    shape = (len(W),) if isinstance(W, nx.Graph | list) else getattr(W, "shape", ())
    n = max(shape, default=0)
    if n > MOST_SITES:
        raise TooLargeError(
            f"The spatial probit takes up to {MOST_SITES:,} sites, and W has {n:,}: its time grows "
            f"with their cube. Model a part of them, or use fit, which has no such limit."
        )
    require_memory(130 * n**2, f"A spatial probit on {n:,} sites", "Model a part of them.")
    matrix, labels = square_matrix(W)
    matrix = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    if not matrix.any():
        raise InputError("W is zero everywhere, so no site depends on another.")
    return matrix, labels


def _rows(name: str, data: Any, labels: pd.Index) -> np.ndarray:
    """One row a site: by label where ``data`` has the sites' labels, and otherwise by position."""
    values = finite_numbers(name, data)
    if values.shape[:1] != (len(labels),):
        raise InputError(f"There are {len(labels)} sites, but {name} has shape {values.shape}.")
    if not isinstance(data, pd.Series | pd.DataFrame) or data.index.equals(labels):
        return values
    place = {label: row for row, label in enumerate(data.index)}
    if len(place) == len(labels) and place.keys() == set(labels):
        return values[[place[label] for label in labels]]
    unlabelled = pd.RangeIndex(len(labels))
    if not (data.index.equals(unlabelled) or labels.equals(unlabelled)):
        raise InputError(
            f"The index of {name} does not match the sites' labels, such as {labels[0]!r}. "
            f"Give it those labels, or pass {name}.to_numpy() to match by position."
        )
    return values
