"""The choice among the ways to hold a distance or a proximity, by size."""

from collections.abc import Callable

import numpy as np

from ...errors import TooLargeError
from .base import Operator, block_of
from .kernel import Kernel
from .local import Local
from .shapes import Distance, Shape

EXACT_PAIRS = 2e8  # past this many pairs of points, a product takes over a tenth of a second
SMALL_BLOCK = 1500  # points, below which an approximation saves nothing
TOLERANCE = 0.025  # see `low_rank`
MOST_STEPS = 4e10  # weights in one product, of the dozens that a fit needs
_MOST_RANK, _MOST_NUMBERS = 512, 1.2e9


def placed(
    shape: Shape,
    values: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    node_start: np.ndarray,
    exact: bool = False,
    reserve: Callable[[float], None] | None = None,
) -> Operator:
    """W among dyads whose ends ``first`` and ``second`` have the rows of ``values``."""
    kernel = _kernel(shape, values, first, second, node_start)
    if exact or 2 * kernel.steps < EXACT_PAIRS or np.diff(kernel.start).max() < SMALL_BLOCK:
        return kernel
    most = int(np.clip(_MOST_NUMBERS / kernel.size, 64, _MOST_RANK))
    if (approximate := kernel.approximate(TOLERANCE, most, reserve)) is not kernel:
        return approximate
    if not isinstance(shape, Distance):
        kernel = Local(kernel)
    if kernel.steps > MOST_STEPS:
        raise TooLargeError(
            f"Among {kernel.size:,} dyads this W has no close approximation, and each use of the "
            f"exact one needs {kernel.steps:,.0f} weights, so a fit would take hours. Use fewer "
            f"attributes or a smaller radius, round the attributes so that nodes share values, or "
            f"pass `dyads` to say which pairs are at risk."
        )
    return kernel


def _kernel(
    shape: Shape, values: np.ndarray, first: np.ndarray, second: np.ndarray, node_start: np.ndarray
) -> Kernel:
    period = block_of(node_start)
    _, example, kind = np.unique(
        np.column_stack([period, values]), axis=0, return_index=True, return_inverse=True
    )
    point = None
    if len(example) < 0.7 * len(values):  # dyads at one point share their work
        keys, point = np.unique(kind[first] * len(example) + kind[second], return_inverse=True)
        first, second = example[keys // len(example)], example[keys % len(example)]
    # Periods are never compared, so each has its own origin: they then share landmarks well.
    parts = [part for part in np.split(values, node_start[1:-1]) if len(part)]
    axes = np.concatenate([part - np.median(part, axis=0) for part in parts] or [values]).T
    start = np.searchsorted(period[first], np.arange(len(node_start)))
    return Kernel(shape, np.concatenate([axes.take(first, 1), axes.take(second, 1)]), start, point)
