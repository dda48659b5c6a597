"""The extreme eigenvalues of D^½ W D^½, where D holds the variances of independent ties.

Their reciprocals are the critical values of η, and their eigenvectors the directions in which a
model splits into phases.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .rows import Rows
from .simulation import coupled_sites
from .system import ListedSystem, System
from .unlisted import UnlistedSystem

_STEPS = 14
_MOST_WEIGHTS = 2e9  # in one product


class Spectrum:
    """At the baseline ``beta``. With several layers, D is each one's own variance."""

    def __init__(self, system: Any, rows: Rows, beta: np.ndarray) -> None:
        self.terms = len(rows.centrings)
        moments = rows.family.moments(beta @ rows.X)
        variance = moments.variance
        variance = variance if variance.ndim == 1 else np.einsum("lls->ls", variance).ravel()
        self.system, self.kappa = system, rows.spread(moments.mean)
        self.level = coupled_sites(rows)
        self.root = np.sqrt(rows.spread(variance)) * self.level
        self.noise = np.random.default_rng(0).standard_normal(len(self.root)) * self.level

    def product(self, eta: np.ndarray, v: np.ndarray) -> np.ndarray:
        total, scaled = np.zeros(len(v)), (self.root * v)[None]
        for weight, operator in zip(eta, self.system.operators, strict=True):
            if weight:
                slopes = partial(operator.slopes, self.kappa[: self.system.size])
                total += weight * self.system.on_layers(slopes, scaled)[0]
        return self.root * total

    def on_rows(self, v: np.ndarray) -> np.ndarray:
        return v

    def critical(self, term: int) -> tuple[float, float]:
        """The negative and the positive critical η of one term, taken alone."""
        eta = np.eye(self.terms)[term]
        values, _ = _lanczos(partial(self.product, eta), self.noise + self.level)
        return 1 / min(values[0], -1e-300), 1 / max(values[-1], 1e-300)

    def weakest_contrast(self, eta: np.ndarray) -> tuple[float, np.ndarray]:
        """The shift of ties at a constant total that the terms amplify most, and by how much.

        It is a change of the natural parameters, with a mean square of 1. Past a gain of 1, the
        smallest such shift grows.
        """
        total = self.root / np.linalg.norm(self.root)

        def contrast(v: np.ndarray) -> np.ndarray:
            return v - (v @ total) * total

        values, vectors = _lanczos(lambda v: contrast(self.product(eta, v)), contrast(self.noise))
        direction = vectors[-1] * np.linalg.norm(self.root) / np.maximum(self.root, 1e-100)
        return float(values[-1]), self.on_rows(np.clip(direction * self.level, -10, 10))


class _CellSpectrum(Spectrum):
    """A vector has an entry a cell: its dyads' value, times the root of their number."""

    def __init__(self, system: UnlistedSystem, rows: Rows, beta: np.ndarray) -> None:
        super().__init__(system, replace(rows, cell=None), beta)
        self.root, self.rows = self.root * np.sqrt(system.cells.size), rows

    def product(self, eta: np.ndarray, v: np.ndarray) -> np.ndarray:
        scaled = (self.root * v / self.system.cells.size)[None]
        return self.root * (eta @ np.vstack([term.apply(scaled) for term in self.system.terms]))

    def on_rows(self, v: np.ndarray) -> np.ndarray:
        return self.rows.spread(v)


def spectrum_of(system: System, rows: Rows, beta: np.ndarray) -> Spectrum | None:
    """None where its dozens of products would take minutes."""
    if (
        isinstance(system, ListedSystem)
        and sum(op.steps for op in system.operators) > _MOST_WEIGHTS
    ):
        return None
    if isinstance(system, UnlistedSystem):
        return _CellSpectrum(system, rows, beta)
    return Spectrum(system, rows, beta)


def _lanczos(
    product: Callable[[np.ndarray], np.ndarray], start: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Ritz values, rising, and their vectors. Unlike ARPACK, it takes a fixed number of steps."""
    basis, projected = np.zeros((_STEPS, len(start))), np.zeros((_STEPS, _STEPS))
    v = start
    for count in range(1, _STEPS + 1):
        known = basis[:count]
        known[-1] = v / np.linalg.norm(v)
        image = product(known[-1])
        projected[count - 1, :count] = known @ image
        v = image - projected[count - 1, :count] @ known
        v -= (known @ v) @ known
        if np.linalg.norm(v) <= 1e-5 * np.linalg.norm(image):
            break
    values, vectors = np.linalg.eigh(projected[:count, :count])
    return values, vectors.T @ known
