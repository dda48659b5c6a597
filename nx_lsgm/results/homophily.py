"""The homophily coefficient of one attribute."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays.options import require_memory
from ..numerics.mixing import mixing_table
from .tables import label_index

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class EdgeGroups:
    """The group at each end of each edge. The square table waits until it is asked for."""

    labels: list[Any]
    row: np.ndarray
    column: np.ndarray
    weight: np.ndarray | None


@dataclass(frozen=True, eq=False)
class Homophily:
    """The result of ``homophily`` for one graph.

    Attributes
    ----------
    attribute, scale
        What was measured, and how it was read.
    coefficient : float
        1 if all ties join like nodes, 0 if ties ignore the attribute, negative if unlike attract.
    se : float
        The jackknife standard error, from leaving out one edge at a time.
    statistic : float
        Maoz's T: the coefficient over its standard deviation under no homophily.
    pvalue : float
        From shuffling the attribute over nodes.
    nodes, edges, dropped : int
        The nodes and edges that were used, and the nodes dropped for lack of a value.
    simulated : ndarray
        The coefficient after each shuffle.
    undefined : dict
        The reason for each attribute that is NaN.
    """

    attribute: Hashable
    scale: str
    coefficient: float
    se: float
    statistic: float
    pvalue: float
    nodes: int
    edges: int
    dropped: int
    directed: bool = field(repr=False)
    simulated: np.ndarray = field(repr=False)
    undefined: dict[str, str] = field(repr=False)
    _groups: EdgeGroups = field(repr=False)

    @property
    def mixing(self) -> pd.DataFrame:
        """The share of ties from each row's group to each column's. The shares sum to 1.

        An undirected tie is split between its two cells. Numbers are cut at their quintiles,
        unless they take ten values or fewer.
        """
        table = self._table()
        return table / table.to_numpy().sum()

    @property
    def counts(self) -> pd.DataFrame:
        """The number, or total weight, of ties. An undirected tie shows whole in both its cells."""
        table = self._table()
        if not self.directed:
            table *= 2 - np.eye(len(table))
        return table.astype(int) if self._groups.weight is None else table

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The mixing table as a heat map."""
        from ..display.structure_plots import plot_mixing

        return plot_mixing(self, ax)

    def _table(self) -> pd.DataFrame:
        groups, size = self._groups, len(self._groups.labels)
        require_memory(32 * size**2, f"A mixing table of {size:,} groups", "Merge small groups.")
        table = mixing_table(
            groups.row, groups.column, size, weight=groups.weight, directed=self.directed
        )
        names = ("source", "target") if self.directed else (self.attribute, self.attribute)
        return pd.DataFrame(table, *(label_index(groups.labels, name) for name in names))
