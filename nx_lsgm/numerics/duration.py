"""Time since a pair's last tie, and the spline that stands for its effect."""

import numpy as np


def since_tie(
    pair: np.ndarray, tied: np.ndarray, start: np.ndarray, entry: np.ndarray
) -> np.ndarray:
    """For rows grouped by period, the periods without a tie just before each one.

    ``entry`` is the first period in which both nodes of each pair have appeared. A pair that
    enters late had no tie one period before, so 0 always means a tie in the previous period.
    """
    last = np.maximum(entry - 2, -1)
    since = np.empty(len(pair), np.int64)
    for period in range(len(start) - 1):
        rows = slice(start[period], start[period + 1])
        since[rows] = period - 1 - last[pair[rows]]
        last[pair[rows][tied[rows]]] = period
    return since


def spread_knots(values: np.ndarray, count: int) -> np.ndarray:
    """At most ``count`` of the sorted positive values, evenly spaced in their logarithm."""
    wanted = np.linspace(np.log(values[0]), np.log(values[-1]), count)
    return np.unique(values[np.abs(np.log(values) - wanted[:, None]).argmin(1)])


def natural_spline(x: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """For each knot but the first, the natural cubic spline that is 1 there and 0 at the others.

    So each coefficient is the curve's height at a knot, measured from the first.
    """

    def powers(at: np.ndarray) -> np.ndarray:
        cubes = np.maximum(at[:, None] - knots, 0.0) ** 3
        ramps = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
        return np.column_stack([at - knots[0], ramps[:, :-1] - ramps[:, -1:]])

    return powers(x) @ np.linalg.inv(powers(knots[1:]))
