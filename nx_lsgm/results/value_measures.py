"""What goodness of fit measures on valued ties, beyond their presence."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from ..arrays.networks import Ties
    from ..model.models import Model

_BINS = 12


class ValueMeasures:
    """Over the periods from ``first`` on."""

    def __init__(self, model: "Model", first: int) -> None:
        assert model.dyads is not None
        outcome, ties, self.size = model.outcome, model.ties(model.y), model.size
        self.first, self.nodes = model.dyads.node_start[first], len(model.dyads.nodes)
        self.levels = {code: name for code, name in outcome.level_codes().items() if code}
        self.adds_up = outcome.kinds() is None
        self.modelled = model.dyads.keys(model.dyads.source, model.dyads.target)
        self.keys = model.dyads.keys
        # A Poisson draws zeros even if the data have none.
        self.is_complete = model.dyads.y.all() and model.system.family.name != "poisson"
        self.held = ["edges", "total_value", "value_variance"]
        self.held += [f"edges[{name}]" for name in self.levels.values()]
        self.bins = np.histogram_bin_edges(self._by_node(ties, ties.value), _BINS)
        self.centres = (self.bins[1:] + self.bins[:-1]) / 2

    def _by_node(self, ties: "Ties", values: np.ndarray) -> np.ndarray:
        ends = np.concatenate([ties.source, ties.target])
        return np.bincount(ends, np.tile(values, 2), self.nodes)[self.first :]

    def of(self, ties: "Ties") -> tuple[dict[str, float], dict[str, np.ndarray]]:
        """Numbers, and a histogram whose outer bins are open."""
        numbers, histograms = {}, {}
        if self.adds_up:
            strength = self._by_node(ties, ties.value)
            values = ties.value[np.isin(self.keys(ties.source, ties.target), self.modelled)]
            numbers["total_value"] = strength.sum() / 2
            numbers["value_variance"] = np.pad(values, (0, self.size - len(values))).var()
            numbers["strength_variance"] = strength.var()
            places = self.bins[1:-1].searchsorted(strength)
            histograms["strength"] = np.bincount(places, minlength=_BINS)
        for code, name in self.levels.items():
            degree = self._by_node(ties, ties.value == code)
            numbers[f"edges[{name}]"] = degree.sum() / 2
            numbers[f"degree_variance[{name}]"] = degree.var()
        return numbers, histograms
