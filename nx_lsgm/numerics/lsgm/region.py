"""The η at which Gaussian conditionals have a joint distribution: I − ΣηW is positive definite."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.sparse.linalg import LinearOperator, eigsh

from ..operators.base import Operator

EDGE = 0.99  # estimates stop at this reach: at 1, a variance is infinite
_DENSE_SIZE = 64
_TOLERANCE = 1e-3  # of an eigenvector. Its eigenvalue has about twice the digits.


class Region:
    """The `reach` of η is the largest eigenvalue of ΣηW. It is convex, and grows in proportion."""

    def __init__(self, operators: Sequence[Operator]) -> None:
        self.operators = list(operators)
        self._alone: dict[tuple[int, bool], tuple[float, np.ndarray]] = {}

    def reach(self, eta: np.ndarray) -> float:
        if np.count_nonzero(eta) > 1:
            return self._top(eta)[0]
        return self._at_most(eta)

    def holds(self, eta: np.ndarray) -> bool:
        return self._at_most(eta) <= EDGE or self.reach(eta) <= EDGE

    def inside(self, eta: np.ndarray) -> np.ndarray:
        """``eta``, shrunk to the edge if it lies beyond."""
        return eta if self.holds(eta) else eta * (EDGE / self.reach(eta))

    def at_edge(self, eta: np.ndarray) -> bool:
        return not self.holds(eta * (1 + 1e-4))

    def limit(self, term: int, side: float) -> float:
        """The edge on one side of a term's η when the others are zero."""
        return float(np.sign(side) * EDGE / self._of_term(term, side > 0)[0])

    def clipped(self, eta: np.ndarray, term: int, lower: float, upper: float) -> np.ndarray:
        """One term's interval, cut at its limits and holding ``eta``, which may have been moved.

        It is not cut on the side where ``eta`` has met the edge: that could leave a single point.
        """
        ends = np.array([np.minimum(lower, eta[term]), np.maximum(upper, eta[term])])
        for i, side in enumerate((-1, 1)):
            if side * ends[i] > 0 and not (side * eta[term] > 0 and self.at_edge(eta)):
                farthest = max(side * self.limit(term, side), side * eta[term])
                ends[i] = side * min(side * ends[i], farthest)
        return ends

    def best_on_edge(
        self, profile: Callable[[np.ndarray], tuple[float, np.ndarray]], beyond: np.ndarray
    ) -> np.ndarray:
        """Where ``profile``, a value and its gradient, is highest, given a maximum ``beyond``."""
        eta = self.inside(beyond)
        if len(eta) == 1:
            return eta
        units = np.array([self.limit(k, 1) for k in range(len(eta))])
        vectors = [self._of_term(k, up)[1] for k in range(len(eta)) for up in (True, False)]
        vectors.append(self._top(eta)[1])
        # The edge is found within the span of a few eigenvectors, to which each round adds one.
        for _ in range(5):
            basis = np.linalg.qr(np.transpose(vectors))[0].T
            small = np.array([operator.apply(basis) @ basis.T for operator in self.operators])
            eta = units * _maximum(profile, small * units[:, None, None], units, eta / units)
            reach, vector = self._top(eta)
            if reach < EDGE * (1 + 1e-3):
                break
            vectors.append(vector)
        return eta * (EDGE / max(reach, EDGE))

    def _at_most(self, eta: np.ndarray) -> float:
        return float(
            sum(abs(eta[k]) * self._of_term(k, eta[k] > 0)[0] for k in range(len(eta)) if eta[k])
        )

    def _of_term(self, term: int, up: bool) -> tuple[float, np.ndarray]:
        if (term, up) not in self._alone:
            alone = np.eye(len(self.operators))[term]
            self._alone[term, up] = self._top(alone if up else -alone)
        return self._alone[term, up]

    def _top(self, eta: np.ndarray) -> tuple[float, np.ndarray]:
        def product(V: np.ndarray) -> np.ndarray:
            return np.sum([eta[k] * self.operators[k].apply(V) for k in eta.nonzero()[0]], axis=0)

        size = len(self._start)
        if not eta.any() or not product(self._start[None]).any():
            return 1e-300, self._start
        if size <= _DENSE_SIZE:
            values, vectors = np.linalg.eigh(product(np.eye(size)))
        else:
            # ARPACK's test of convergence is absolute for tiny eigenvalues.
            unit = np.abs(product(self._start[None])).max()
            W = LinearOperator((size, size), lambda v: product(v.reshape(1, -1))[0] / unit)
            values, vectors = eigsh(W, 1, which="LA", v0=self._start, ncv=10, tol=_TOLERANCE)
            values = values * unit
        return float(values[-1]), vectors[:, -1]

    @cached_property
    def _start(self) -> np.ndarray:
        return np.random.default_rng(0).normal(0.5, 1, self.operators[0].size)


def _maximum(
    profile: Callable[[np.ndarray], tuple[float, np.ndarray]],
    matrices: np.ndarray,
    units: np.ndarray,
    start: np.ndarray,
) -> np.ndarray:
    """The z that maximizes ``profile(z * units)`` while Σ z·matrices reaches at most the edge."""
    first, slope = profile(start * units)
    size = np.linalg.norm(slope * units) + 1

    def loss(z: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = profile(z * units)
        return (first - value) / size, -gradient * units / size

    def room(z: np.ndarray) -> np.ndarray:
        return EDGE - np.linalg.eigvalsh(np.tensordot(z, matrices, 1))

    constraint = {"type": "ineq", "fun": room}
    return minimize(loss, start, jac=True, method="SLSQP", constraints=constraint, tol=1e-9).x
