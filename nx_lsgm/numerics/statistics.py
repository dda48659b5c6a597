"""The whole-network statistics by name. Each raises ``UndefinedError`` where it has no value."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..errors import UndefinedError
from . import structure
from .centralization import MEASURES, centralization

Statistic = Callable[[int, np.ndarray, np.ndarray, bool], float]


def _density(n: int, source: np.ndarray, target: np.ndarray, directed: bool) -> float:
    if n < 2:
        raise UndefinedError(f"Density needs at least 2 nodes, and the graph has {n}.")
    return structure.density(n, source, target, directed)


def _transitivity(n: int, source: np.ndarray, target: np.ndarray, directed: bool) -> float:
    value = structure.transitivity(n, source, target, directed)
    if np.isnan(value):
        raise UndefinedError("Transitivity is undefined: the graph has no two-paths.")
    return value


STRUCTURE: dict[str, Statistic] = {
    "nodes": lambda n, source, target, _: n,
    "edges": lambda n, source, target, _: len(source),
    "density": _density,
    "isolates": lambda n, source, target, _: np.sum(structure.degrees(n, source, target) == 0),
    "components": lambda n, source, target, _: len(structure.component_sizes(n, source, target)),
    "largest_component": lambda n, source, target, _: max(
        structure.component_sizes(n, source, target), default=0
    ),
    "transitivity": _transitivity,
    "centralization": centralization,
}

STATISTICS: dict[str, Statistic] = {
    **STRUCTURE,
    "triangles": structure.triangles,
    **{f"{name}_centralization": partial(centralization, measure=name) for name in MEASURES},
    "in_degree_centralization": partial(centralization, mode="in"),
    "out_degree_centralization": partial(centralization, mode="out"),
}
