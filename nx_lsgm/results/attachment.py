"""Results about preferential attachment."""

from __future__ import annotations

from dataclasses import dataclass, field
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..arrays.options import check_alpha
from ..display import attachment_plots, attachment_text
from ..errors import UndefinedError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from .power_law import PowerLaw


@dataclass(frozen=True, eq=False)
class AttachmentKernel:
    """How a node's rate of new ties depends on its degree k: A(k) = (k + offset)^exponent.

    Attributes
    ----------
    exponent, se : float
    offset : float
    degree : {"in", "out", "total"}
    events, nodes : int
        The ties gained, and the nodes that could gain them.
    table : DataFrame
        By degree: nodes ``at_risk`` summed over steps, ties ``gained``, ties ``expected`` under the
        fit, and the ``kernel``, which is A(k) times gained over expected.
    """

    exponent: float
    se: float
    offset: float
    degree: str
    events: int
    nodes: int
    table: pd.DataFrame = field(repr=False)

    @property
    def kernel(self) -> pd.Series:
        """The observed rate of new ties at each degree, on the scale of A."""
        return self.table["kernel"]

    def conf_int(self, alpha: float = 0.05) -> tuple[float, float]:
        """The interval for the exponent at level 1 − ``alpha``."""
        check_alpha(alpha)
        margin = NormalDist().inv_cdf(1 - alpha / 2) * self.se
        return self.exponent - margin, self.exponent + margin

    def binned(self) -> pd.DataFrame:
        """The kernel pooled over degrees within a factor of √2, which steadies its sparse end."""
        table = self.table[self.table["expected"] > 0]
        logs = np.log(table.index.to_numpy() + self.offset)
        bins = np.floor(2 * logs / np.log(2) + 1e-9)
        sums = table.assign(logs=logs * table["expected"]).groupby(bins).sum()
        base = np.exp(sums["logs"] / sums["expected"])
        sums["degree"] = base - self.offset
        sums["kernel"] = base**self.exponent * sums["gained"] / sums["expected"]
        return sums[["degree", *table.columns]].reset_index(drop=True)

    def summary(self) -> str:
        """The exponent and its interval, as text."""
        return attachment_text.describe_kernel(self)

    def plot(self, ax: Axes | None = None) -> Axes:
        """The binned kernel with the fitted, linear and uniform ones."""
        return attachment_plots.plot_kernel(self, ax)


@dataclass(frozen=True, eq=False)
class Attachment:
    """A verdict on preferential attachment.

    Attributes
    ----------
    verdict : {"supported", "not supported", "inconclusive"}
    reason : str
        Why, in a sentence or two.
    evidence : tuple of str
        One sentence for each thing that was measured, or could not be.
    kernel : AttachmentKernel or None
        None for one snapshot, or where it is undefined.
    power_law : PowerLaw or None
        The fit to the latest degrees. None where it is undefined.
    """

    verdict: str
    reason: str
    evidence: tuple[str, ...] = field(repr=False)
    kernel: AttachmentKernel | None = field(repr=False)
    power_law: PowerLaw | None = field(repr=False)

    def summary(self) -> str:
        """The verdict, its reason and the evidence, as text."""
        return attachment_text.attachment_summary(self)

    __str__ = summary

    def plot(self, ax: Axes | None = None) -> Axes:
        """The kernel if there is one, and otherwise the degree distribution."""
        shown = self.kernel or self.power_law
        if shown is None:
            raise UndefinedError(f"There is nothing to plot. {' '.join(self.evidence)}")
        return shown.plot(ax)
