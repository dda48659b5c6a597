"""The weight between two dyads placed in attribute space."""

from typing import Any, NamedTuple

import numpy as np

from ..generic import implements, inline, loop


class Distance(NamedTuple):
    mirrored: bool  # whether to take the nearer of the two ways to match the ends


class Radius(NamedTuple):
    mirrored: bool
    squared: float


class Bell(NamedTuple):
    mirrored: bool
    rate: float  # 1 / (2 bandwidth²)


Shape = Distance | Radius | Bell
Points = tuple[np.ndarray, ...]  # one array an axis: the first end's attributes, then the second's


def of_squared(shape: Shape, squared: float) -> float:
    """Compiled: the weight at a squared distance."""
    raise NotImplementedError


@implements(of_squared, Distance)
def _distance(shape: Distance, squared: float) -> float:
    return np.sqrt(squared)


@implements(of_squared, Radius)
def _radius(shape: Radius, squared: float) -> float:
    return 1.0 if squared <= shape.squared else 0.0


@implements(of_squared, Bell)
def _bell(shape: Bell, squared: float) -> float:
    # exp(x) as exp(x / 256) squared eight times: unlike the library's call, this vectorizes.
    x = max(-shape.rate * squared, -48.0) / 256
    value = 1.0
    for order in range(9, 0, -1):
        value = 1 + x * value * (1 / order)
    for _ in range(8):
        value *= value
    return value


@inline
def weight(shape: Shape, here: Points, i: Any, there: Points, j: Any) -> float:
    squared = (here[0][i] - there[0][j]) ** 2
    for axis in range(1, len(here)):
        squared += (here[axis][i] - there[axis][j]) ** 2
    if len(here) > 2 and shape.mirrored:
        half = len(here) // 2
        crossed = (here[half][i] - there[0][j]) ** 2
        for axis in range(1, len(here)):
            crossed += (here[(axis + half) % len(here)][i] - there[axis][j]) ** 2
        squared = min(squared, crossed)
    return of_squared(shape, squared)


@loop
def _fill(shape: Shape, here: Points, there: Points, out: np.ndarray) -> None:
    for i in range(out.shape[0]):
        for j in range(out.shape[1]):
            out[i, j] = weight(shape, here, i, there, j)


def weights(shape: Shape, here: np.ndarray, there: np.ndarray) -> np.ndarray:
    """The weight between each column of ``here`` and each column of ``there``."""
    out = np.empty((here.shape[1], there.shape[1]))
    _fill(shape, *(tuple(map(np.ascontiguousarray, axes)) for axes in (here, there)), out)
    return out


def reach(shape: Shape) -> float:
    """The squared distance past which a weight is zero, or for a bell below 2e-9."""
    if isinstance(shape, Distance):
        return np.inf
    return shape.squared if isinstance(shape, Radius) else 20 / shape.rate


def own_weight(shape: Shape) -> float:
    """The weight between two dyads at one point."""
    return 0.0 if isinstance(shape, Distance) else 1.0
