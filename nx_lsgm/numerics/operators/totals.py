"""W = U diag(sign) Uᵀ without its diagonal, where U puts each site in a few bins."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..generic import implements
from .base import Operator, field, shift


class Totals(Operator):
    """Site i is in the bins ``bins[k][i]``. Two sites weigh the signs of the bins they share."""

    def __init__(self, bins: list[np.ndarray], sign: np.ndarray) -> None:
        self.bins = tuple(np.ascontiguousarray(b, np.uint32) for b in bins)
        self.sign = np.asarray(sign, float)
        self.size = len(bins[0])
        index = np.stack(bins, axis=1).ravel()
        starts = np.arange(0, len(index) + 1, len(bins), dtype=np.int64)
        shape = (self.size, len(sign))
        self.membership = sparse.csr_array((np.ones(len(index)), index, starts), shape)
        self._members = self.membership.T
        self.diagonal = self.membership @ self.sign

    def apply(self, V: np.ndarray) -> np.ndarray:
        out = V * -self.diagonal
        for row, v in zip(out, V, strict=True):
            row += self.membership @ (self.sign * (self._members @ v))
        return out

    def among(self, sites: np.ndarray) -> "Totals":
        return Totals([bins[sites] for bins in self.bins], self.sign)

    def form(self, layers: int) -> "TotalsForm":
        return TotalsForm(self.bins, self.sign, np.zeros((layers, len(self.sign))))


class TotalsForm(NamedTuple):
    bins: tuple[np.ndarray, ...]
    sign: np.ndarray
    total: np.ndarray  # signed, by layer and bin


@implements(field, TotalsForm)
def _field(form: TotalsForm, layer: int, site: int) -> float:
    value = 0.0
    for bins in form.bins:
        value += form.total[layer, bins[site]]
    return value


@implements(shift, TotalsForm)
def _shift(form: TotalsForm, layer: int, site: int, change: float) -> None:
    for bins in form.bins:
        form.total[layer, bins[site]] += form.sign[bins[site]] * change


def sharing_a_node(source: np.ndarray, target: np.ndarray, nodes: int, directed: bool) -> Totals:
    if not directed:
        return Totals([source, target], np.ones(nodes))
    # (u, v) and (v, u) share two nodes, and weigh 1 like any others.
    pair, pairs = _pairs(source, target, nodes)
    return Totals([source, target, nodes + pair], np.repeat([1.0, -1.0], [nodes, pairs]))


def reversing(source: np.ndarray, target: np.ndarray, nodes: int) -> Totals:
    pair, pairs = _pairs(source, target, nodes)
    return Totals([pair], np.ones(pairs))


def in_one_class(classes: np.ndarray, block: np.ndarray) -> Totals:
    """1 between sites of one block and class. A negative class is none."""
    bins, sign = _bins(classes, block)
    return Totals([bins], sign)


def in_two_classes(classes: np.ndarray, block: np.ndarray) -> Totals:
    """1 between sites of one block and different classes. A negative class is none."""
    either, plus = _bins(np.minimum(classes, 0), block)
    own, minus = _bins(classes, block)
    return Totals([either, len(plus) + own], np.concatenate([plus, -minus]))


def _bins(classes: np.ndarray, block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    keys = np.where(classes < 0, -1, block * (int(classes.max(initial=0)) + 1.0) + classes)
    distinct, bins = np.unique(keys, return_inverse=True)
    return bins, (distinct >= 0).astype(float)


def _pairs(source: np.ndarray, target: np.ndarray, nodes: int) -> tuple[np.ndarray, int]:
    keys = np.minimum(source, target).astype(np.int64) * nodes + np.maximum(source, target)
    distinct, pair = np.unique(keys, return_inverse=True)
    return pair, len(distinct)
