"""What tells two phases apart, in the user's own terms."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays.terms import Classed, Placed
from ..numerics.lsgm.stability import Phases
from .specification import Model

_EXPLAINED = 0.3  # the correlation with the phases' difference that earns a name


class _Measure(NamedTuple):
    name: str
    phases: tuple[str, str]  # where it is low, and where it is high
    values: np.ndarray  # by dyad


def density_phases(model: Model, found: Phases) -> pd.DataFrame:
    totals = np.array([model.outcome.decode(y).sum() for y in found.configurations])
    name = "edges" if model.outcome.weight is None else "total value"
    return _table(name, ("sparse", "dense"), totals, found.observed)


def contrast_phases(model: Model, found: Phases, direction: np.ndarray) -> pd.DataFrame:
    """Named after the dyads' trait that best follows the ``direction`` in which they differ."""
    values = np.array([model.outcome.decode(y) for y in found.configurations])
    values -= min(values.min(), 0)
    direction = direction[: model.size]
    best, score = _unnamed(model, values), _EXPLAINED
    for measure in _measures(model, direction):
        if np.ptp(measure.values) > 0:
            correlation = abs(np.corrcoef(measure.values, direction)[0, 1])
            best, score = (measure, correlation) if correlation > score else (best, score)
    means = values @ best.values / np.maximum(values.sum(axis=1), 1e-300)
    return _table(best.name, best.phases, means, found.observed)


def _table(name: str, phases: tuple[str, str], values: np.ndarray, observed: int) -> pd.DataFrame:
    order = np.argsort(values)
    columns = {name: values[order], "observed": order == observed}
    return pd.DataFrame(columns, pd.Index(phases, name="phase"))


def _measures(model: Model, direction: np.ndarray) -> Iterator[_Measure]:
    if (dyads := model.dyads) is None:
        return
    if len(dyads.periods) > 1:
        period = dyads.node_period()[dyads.source]
        yield _in_group(period, direction, lambda row: f"period {dyads.periods[period[row]]}")
    for term in model.terms:
        if isinstance(term, Placed):
            places, first, second = term.places(dyads)
            for attr, a, b in zip(term.attrs, places[first].T, places[second].T, strict=True):
                levels = f"ties at low {attr}", f"ties at high {attr}"
                yield _Measure(f"mean {attr}", levels, (a + b) / 2)
                gaps = f"ties of like {attr}", f"ties of unlike {attr}"
                yield _Measure(f"mean gap in {attr}", gaps, np.abs(a - b))
                if dyads.directed or term.order == "label":
                    slopes = f"ties falling in {attr}", f"ties rising in {attr}"
                    yield _Measure(f"mean rise in {attr}", slopes, b - a)
        elif isinstance(term, Classed):
            classes = term.classes(dyads)
            yield _in_group(classes, direction, lambda row: f"the group of {dyads.describe(row)}")


def _in_group(
    groups: np.ndarray, direction: np.ndarray, describe: Callable[[int], str]
) -> _Measure:
    """Membership of the group that ``direction`` moves most."""
    groups = groups - groups.min()
    pull = np.bincount(groups, direction) ** 2 / np.maximum(np.bincount(groups), 1)
    inside = groups == pull.argmax()
    name = describe(int(inside.argmax()))
    return _Measure(
        "share of ties there", (f"few ties in {name}", f"many ties in {name}"), 1.0 * inside
    )


def _unnamed(model: Model, values: np.ndarray) -> _Measure:
    """The node whose ties differ most between the phases; without nodes, the sites that do."""
    gain = values[1] - values[0]
    if (dyads := model.dyads) is None:
        phases = "ties on one set of sites", "ties on another"
        return _Measure("share on the second set", phases, 1.0 * (gain > 0))
    ends = np.concatenate([dyads.source, dyads.target])
    node = int(np.abs(np.bincount(ends, np.tile(gain, 2))).argmax())
    name, touches = dyads.describe_node(node), (dyads.source == node) | (dyads.target == node)
    phases = f"ties away from node {name}", f"ties around node {name}"
    return _Measure("its share of ties", phases, 1.0 * touches)
