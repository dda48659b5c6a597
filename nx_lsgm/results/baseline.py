"""A statistic beside its values on random graphs."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class RandomGraphTest:
    """The result of ``random_graph_test`` for one statistic of one graph.

    Attributes
    ----------
    statistic, null, alternative : str
        What was tested.
    observed : float
        The statistic of the graph.
    mean, sd, low, high : float
        Its mean, standard deviation and central 95% range over the random graphs.
    z : float
        (observed − mean)/sd, or NaN if the random graphs all agree.
    pvalue : float
        From the rank of ``observed`` among ``simulated``.
    simulated : ndarray
        The statistic of each random graph on which it is defined.
    undefined : dict
        The reason for each attribute that is NaN.
    """

    statistic: str
    null: str
    alternative: str
    observed: float
    mean: float
    sd: float
    low: float
    high: float
    z: float
    pvalue: float
    simulated: np.ndarray = field(repr=False)
    undefined: dict[str, str] = field(repr=False)

    @property
    def draws(self) -> int:
        """The number of random graphs used."""
        return len(self.simulated)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """A histogram of the random graphs, with a line at the observed value."""
        from ..display.structure_plots import plot_random_graph_test

        return plot_random_graph_test(self, ax)
