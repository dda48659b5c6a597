"""What tells two phases apart, in the user's own terms."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays.dyads import DyadSet
from ..arrays.terms import Classed, Placed
from ..numerics.lsgm.stability import Phases
from .models import Model

_CLEAR = 4.0  # standard errors between the phases, for a trait to name them
_MOST_ATTRIBUTES, _MOST_LEVELS = 20, 12


class _Trait(NamedTuple):
    name: str
    phases: tuple[str, str]  # where it is low, and where it is high
    values: np.ndarray  # by dyad


def density_phases(model: Model, found: Phases) -> pd.DataFrame:
    amounts, note = model.outcome.amounts(model.side_by_side(found.configurations)[1])
    name = f"edges{note}" if model.outcome.is_binary or note else "total value"
    return _table(name, ("sparse", "dense"), amounts.sum(axis=1), found.observed)


def contrast_phases(model: Model, found: Phases) -> pd.DataFrame:
    """Named after what the terms read; failing that a node attribute, and failing that a node."""
    dyads, values = model.side_by_side(found.configurations)
    amounts, note = model.outcome.amounts(values)
    amounts -= min(amounts.min(), 0)
    shares = amounts / np.maximum(amounts.sum(axis=1, keepdims=True), 1e-300)
    gain = shares[1] - shares[0]
    if dyads is None:
        trait = _Trait("share on the second", ("ties on one set of sites", "on another"), gain > 0)
    else:
        trait = (
            _clearest(_of_terms(model, dyads, gain), gain)
            or _clearest(_of_attributes(dyads, gain), gain)
            or _hub(dyads, gain)
        )
    return _table(trait.name + note, trait.phases, shares @ trait.values, found.observed)


def _table(name: str, phases: tuple[str, str], values: np.ndarray, observed: int) -> pd.DataFrame:
    order = np.argsort(values)
    columns = {name: values[order], "observed": order == observed}
    return pd.DataFrame(columns, pd.Index(phases, name="phase"))


def _clearest(traits: Iterable[_Trait], gain: np.ndarray) -> _Trait | None:
    best, highest = None, _CLEAR
    for trait in traits:
        parts = gain * (trait.values - trait.values.mean())
        if np.ptp(trait.values) and (z := abs(parts.sum()) / np.linalg.norm(parts)) > highest:
            best, highest = trait, z
    return best


def _of_terms(model: Model, dyads: DyadSet, gain: np.ndarray) -> Iterator[_Trait]:
    if len(dyads.periods) > 1:
        period = dyads.node_period()[dyads.source]
        yield _group(period, gain, lambda row: f"in period {dyads.periods[period[row]]}")
    for term in model.terms:
        if isinstance(term, Placed):
            places, first, second = term.places(dyads)
            for attr, a, b in zip(term.attrs, places[first].T, places[second].T, strict=True):
                yield _Trait(f"mean {attr} of ties", (f"low {attr}", f"high {attr}"), (a + b) / 2)
                yield _Trait("mean gap", (f"ties of like {attr}", f"of unlike {attr}"), abs(a - b))
                if dyads.directed or term.order == "label":
                    yield _Trait("mean rise", (f"falling {attr}", f"rising {attr}"), b - a)
        elif isinstance(term, Classed):
            classes = term.classes(dyads)
            yield _group(classes, gain, lambda row: f"in the group of {dyads.describe(row)}")


def _of_attributes(dyads: DyadSet, gain: np.ndarray) -> Iterator[_Trait]:
    for attr in dyads.attribute_names()[:_MOST_ATTRIBUTES]:
        codes, levels = pd.factorize(dyads.node_values(attr, "drop").map(str))
        if 1 < len(levels) <= _MOST_LEVELS:
            first, second = codes[dyads.source], codes[dyads.target]
            for code, level in enumerate(levels):
                yield _few_or_many(f"within {attr} {level}", (first == code) & (second == code))


def _group(groups: np.ndarray, gain: np.ndarray, describe: Callable[[int], str]) -> _Trait:
    """Membership of the group whose ties differ most."""
    pull = np.bincount(groups + 1, gain)[1:]
    inside = groups == np.abs(pull).argmax()
    return _few_or_many(describe(int(inside.argmax())), inside)


def _hub(dyads: DyadSet, gain: np.ndarray) -> _Trait:
    ends = np.concatenate([dyads.source, dyads.target])
    node = int(np.abs(np.bincount(ends, np.tile(gain, 2))).argmax())
    touches = (dyads.source == node) | (dyads.target == node)
    return _few_or_many(f"at node {dyads.describe_node(node)}", touches)


def _few_or_many(where: str, inside: np.ndarray) -> _Trait:
    return _Trait("share of all ties", (f"few ties {where}", "many there"), 1.0 * inside)
