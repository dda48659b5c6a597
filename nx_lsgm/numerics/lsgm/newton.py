"""Newton's method for a log pseudolikelihood, which need not be concave."""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..parallel import checkpoint

_MOST_STEPS = 120
_LONGEST_MOVE = 4.0  # of a typical natural parameter, so that a step cannot leap a maximum


class Point(Protocol):
    params: np.ndarray
    value: float

    def derivatives(self, exact: bool) -> tuple[np.ndarray, np.ndarray]:
        """The gradient and minus the Hessian. Unless ``exact``, a cheaper Hessian will do."""

    def move(self, step: np.ndarray) -> tuple[float, float]:
        """How far a step moves a typical natural parameter, and the one that it moves most."""


class Summit(NamedTuple):
    params: np.ndarray
    value: float
    information: np.ndarray
    converged: bool  # False also where the value rises without end, as under separation


@np.errstate(over="ignore", invalid="ignore")  # a step toward infinity is simply refused
def ascend(
    at: Callable[[np.ndarray], Point],
    start: np.ndarray,
    free: slice = slice(None),
    tolerance: float = 1e-10,
    mend: Callable[[Any], Point] | None = None,
) -> Summit:
    """The local maximum over ``params[free]`` that lies uphill of ``start``.

    In a slow climb, ``mend`` brings a step that has left a curved ridge back to it.
    """
    point = at(np.array(start, float))
    for count in range(_MOST_STEPS):
        checkpoint()
        gradient, information = point.derivatives(exact=count >= 4)
        gradient, information = gradient[free], information[free, free]
        if not np.isfinite(information).all():
            break
        step = np.zeros(len(point.params))
        step[free] = positive_inverse(information) @ gradient
        gain, (typical, farthest) = gradient @ step[free], point.move(step)
        # Under separation the gain vanishes while the steps stay long.
        if gain < tolerance and (farthest < 0.1 or gain < 1e-10):
            return Summit(point.params + step, point.value + gain / 2, information, farthest < 0.1)
        step *= _LONGEST_MOVE / max(typical, _LONGEST_MOVE)
        for _ in range(30):
            tried = at(point.params + step)
            if mend is not None and count >= 4 and -np.inf < tried.value < point.value + gain / 4:
                tried = max(tried, mend(tried), key=lambda point: point.value)
            if tried.value >= point.value - 1e-13 * abs(point.value):
                break
            step /= 3
        else:
            return Summit(point.params, point.value, information, gain < 1e-6 and farthest < 0.1)
        point = tried
    return Summit(point.params, point.value, information, False)


def positive_inverse(matrix: np.ndarray) -> np.ndarray:
    """The inverse once the eigenvalues are made positive, whatever the parameters' units."""
    length = np.sqrt(np.maximum(np.abs(matrix.diagonal()), 1e-150))
    scale = length * length[:, None]
    values, vectors = np.linalg.eigh(matrix / scale)
    return (vectors / np.maximum(np.abs(values), 1e-12)) @ vectors.T / scale
