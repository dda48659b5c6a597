"""The third-order term: products of the two other sides of each triangle.

Among directed dyads a triangle is a transitive triple: i→j, j→k and i→k.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..generic import implements, inline
from .base import Operator, block_of, field, shift


class Triangles(Operator):
    is_linear = False

    def __init__(
        self,
        source: np.ndarray,
        target: np.ndarray,
        start: np.ndarray,
        node_start: np.ndarray,
        directed: bool,
    ) -> None:
        self.size, self.directed = len(source), directed
        self.source, self.target, self.start, self.node_start = source, target, start, node_start

    def apply(self, V: np.ndarray) -> np.ndarray:
        raise TypeError("The triangle term has no matrix.")

    def fields(self, V: np.ndarray) -> np.ndarray:
        return np.concatenate([self.slopes(v, v[None]) / 2 for v in V])

    def slopes(self, at: np.ndarray, V: np.ndarray) -> np.ndarray:
        out = np.zeros(V.shape)
        for block, (first, last) in enumerate(zip(self.start, self.start[1:], strict=False)):
            if first == last:
                continue
            low, high = self.node_start[block : block + 2]
            u, v = self.source[first:last] - low, self.target[first:last] - low
            A = self._matrix(at[first:last], u, v, high - low)
            for row, values in zip(out, V, strict=True):
                B = self._matrix(values[first:last], u, v, high - low)
                if self.directed:
                    paths = A @ (B + B.T) + B @ (A + A.T) + A.T @ B + B.T @ A
                    row[first:last] = paths[u, v]
                else:
                    paths = A @ B
                    row[first:last] = paths[u, v] + paths[v, u]
        return out

    def _matrix(self, values: np.ndarray, u: np.ndarray, v: np.ndarray, nodes: int) -> Any:
        if len(values) < 0.01 * int(nodes) ** 2:
            matrix = sparse.csr_array((values, (u, v)), (nodes, nodes))
        else:
            matrix = np.zeros((nodes, nodes))
            matrix[u, v] = values
        return matrix if self.directed else matrix + matrix.T

    def form(self, layers: int) -> "TrianglesForm":
        place = np.arange(self.node_start[-1]) - self.node_start[block_of(self.node_start)]
        sent = np.zeros((len(place), place.max(initial=0) // 64 + 1), np.uint64)
        received = np.zeros_like(sent) if self.directed else sent
        ends = self.source.astype(np.uint32), self.target.astype(np.uint32)
        return TrianglesForm(*ends, place.astype(np.uint32), sent, received, self.directed)


class TrianglesForm(NamedTuple):
    source: np.ndarray
    target: np.ndarray
    place: np.ndarray  # each node's bit
    sent: np.ndarray  # each node's partners, as bits
    received: np.ndarray
    directed: bool


@inline
def _ones(word: Any) -> int:
    count = 0
    while word:  # compiles to one instruction
        word &= word - np.uint64(1)
        count += 1
    return count


@implements(field, TrianglesForm)
def _field(form: TrianglesForm, layer: int, site: int) -> float:
    u, v, count = form.source[site], form.target[site], 0
    for word in range(form.sent.shape[1]):
        count += _ones(form.sent[u, word] & form.received[v, word])
        if form.directed:
            count += _ones(form.sent[u, word] & form.sent[v, word])
            count += _ones(form.received[u, word] & form.received[v, word])
    return float(count)


@implements(shift, TrianglesForm)
def _shift(form: TrianglesForm, layer: int, site: int, change: float) -> None:
    u, v = form.source[site], form.target[site]
    form.sent[u, form.place[v] >> 6] ^= np.uint64(1) << np.uint64(form.place[v] & 63)
    form.received[v, form.place[u] >> 6] ^= np.uint64(1) << np.uint64(form.place[u] & 63)
