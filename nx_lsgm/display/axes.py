"""What all plots share: their axes, and labels that stay text."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from .sections import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def axes_or_new(ax: "Axes | None", **figure: Any) -> "Axes":
    """The axes given, or those of a new figure made with the options of ``plt.figure``."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(layout="constrained", **figure)[1]


def plain_label(label: Any, longest: int = 80) -> str:
    """A label that matplotlib will not read as mathematics, cut short if it would crowd a plot."""
    if isinstance(label, pd.Interval):
        return f"{label.left:.4g} to {label.right:.4g}"
    text = printable(label)
    return (text if len(text) <= longest else text[: longest - 1] + "…").replace("$", r"\$")
