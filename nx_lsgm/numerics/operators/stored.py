"""A W that the user has written out."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..generic import implements
from .base import Operator, field, shift


class Stored(Operator):
    """``matrix`` is symmetric with a zero diagonal, and dense or in CSR format."""

    def __init__(self, matrix: np.ndarray | sparse.csr_array) -> None:
        self.size = matrix.shape[0]
        if not sparse.issparse(matrix) and np.count_nonzero(matrix) < 0.1 * matrix.size:
            matrix = sparse.csr_array(matrix)
        self.matrix = matrix
        self.cost = min(max(matrix.size // max(self.size, 1), 8), 512)

    def apply(self, V: np.ndarray) -> np.ndarray:
        if isinstance(self.matrix, np.ndarray):
            return V @ self.matrix
        return np.ascontiguousarray((self.matrix @ V.T).T)

    def form(self, layers: int) -> "DenseForm | SparseForm":
        W, fields = self.matrix, np.zeros((layers, self.size))
        if isinstance(W, np.ndarray):
            return DenseForm(np.ascontiguousarray(W, float), fields)
        return SparseForm(W.indptr.astype(np.int64), W.indices.astype(np.uint32), W.data, fields)


class DenseForm(NamedTuple):
    matrix: np.ndarray
    fields: np.ndarray


class SparseForm(NamedTuple):
    start: np.ndarray
    neighbour: np.ndarray
    weight: np.ndarray
    fields: np.ndarray


@implements(field, DenseForm)
@implements(field, SparseForm)
def _field(form: DenseForm | SparseForm, layer: int, site: int) -> float:
    return form.fields[layer, site]


@implements(shift, DenseForm)
def _shift_dense(form: DenseForm, layer: int, site: int, change: float) -> None:
    for other in range(len(form.matrix)):
        form.fields[layer, other] += change * form.matrix[site, other]


@implements(shift, SparseForm)
def _shift_sparse(form: SparseForm, layer: int, site: int, change: float) -> None:
    for entry in range(form.start[site], form.start[site + 1]):
        form.fields[layer, form.neighbour[entry]] += change * form.weight[entry]
