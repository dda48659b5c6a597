"""The traits and weights of the contingent homophily index, as arrays."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..numerics.contingent import Similarity
from .attributes import suggestion
from .dyads import DyadSet
from .numbers import only_numbers
from .options import check_choice
from .traits import as_groups, evident_scale

SCALES = ("continuous", "ordinal", "nominal", "dyadic")
Traits = str | Sequence[Hashable] | Mapping[Any, str | None]


def trait_scales(dyads: DyadSet, traits: Traits) -> dict[Hashable, str]:
    """The scale of each trait, in the order given. One that is not stated must be evident."""
    if not isinstance(traits, Mapping):
        traits = dict.fromkeys(traits if pd.api.types.is_list_like(traits) else [traits])
    if not traits:
        raise InputError('Give at least one trait, as in {"party": "nominal"}.')
    scales = {}
    for name, scale in traits.items():
        if scale is None and name in dyads.table.columns:
            scale = "dyadic"
        elif scale is None:
            scale = evident_scale(dyads.node_values(name, "drop").dropna().infer_objects())
        if scale is None:
            raise InputError(
                f"{name!r} holds whole numbers, which could be labels or amounts. Give its scale: "
                f'traits={{{name!r}: "ordinal"}}, "continuous" or "nominal".'
            )
        check_choice(f"The scale of {name!r}", scale, SCALES)
        scales[name] = scale
    return scales


def similarity(
    dyads: DyadSet,
    scales: dict[Hashable, str],
    weights: Any,
    by: Hashable,
    ranges: Mapping[Any, tuple[float, float]],
    missing: str,
) -> tuple[Similarity, np.ndarray]:
    """The traits of each node-period, and the dyadic traits of each dyad."""
    for name in ranges:
        if scales.get(name) not in ("continuous", "ordinal"):
            raise InputError(f"`ranges` has {name!r}, which is not a continuous or ordinal trait.")
    nodal = [name for name, scale in scales.items() if scale != "dyadic"]
    dyadic = [name for name, scale in scales.items() if scale == "dyadic"]
    values = np.empty((len(nodal), len(dyads.nodes)))
    for row, name in enumerate(nodal):
        values[row] = _node_trait(dyads, name, scales[name], ranges.get(name), missing)
    columns = np.empty((len(dyadic), len(dyads)))
    for row, name in enumerate(dyadic):
        columns[row] = _dyadic_trait(dyads, name, missing)
    order = [list(scales).index(name) for name in nodal + dyadic]
    return Similarity(values, _weights(dyads, list(scales), weights, by, missing)[order]), columns


def _node_trait(
    dyads: DyadSet, name: Hashable, scale: str, bounds: tuple[float, float] | None, missing: str
) -> np.ndarray:
    raw = dyads.node_values(name, missing)
    known = raw.notna().to_numpy() & dyads.at_risk()
    values = np.full(len(raw), np.nan)
    if scale == "nominal":
        values[known] = as_groups(raw[known], name)[0]
        return values
    values[known] = only_numbers(raw[known])
    if len(bad := np.flatnonzero(known & ~np.isfinite(values))):
        raise InputError(
            f"Node {dyads.describe_node(bad[0])} has {name}={raw.tolist()[bad[0]]!r}, which is not "
            f'a finite number. Code it as one, or give the trait the scale "nominal".'
        )
    if bounds is None:
        by_period = pd.Series(values).groupby(dyads.node_period())
        low, high = by_period.transform("min").to_numpy(), by_period.transform("max").to_numpy()
    else:
        if np.shape(bounds) != (2,) or not np.isfinite(only_numbers(pd.Series(bounds))).all():
            raise InputError(f"The range of {name!r} must be (lowest, highest), not {bounds!r}.")
        low, high = bounds
        if len(bad := np.flatnonzero((values < low) | (values > high))):
            raise InputError(
                f"Node {dyads.describe_node(bad[0])} has {name}={values[bad[0]]:g}, outside its "
                f"range {bounds!r}. Widen the range, or mend the value."
            )
    span = high - low + (scale == "ordinal")
    # Values that differ only in their last bits are one value.
    return (values - low) / np.where(span > 1e-15 * np.abs(high), span, np.inf)


def _dyadic_trait(dyads: DyadSet, name: Hashable, missing: str) -> np.ndarray:
    if name not in dyads.table.columns:
        hint = suggestion(name, dyads.table.columns)
        raise InputError(f"The dyadic trait {name!r} must be a column of `dyads`. {hint}")
    column = dyads.table[name]
    values, absent = only_numbers(column), column.isna().to_numpy()
    if missing == "raise" and absent.any():
        raise InputError(
            f"Dyad {dyads.describe(int(absent.argmax()))} has no {name!r}. "
            f'Fill it in, or pass missing="drop".'
        )
    if len(bad := np.flatnonzero(~absent & ~((values >= 0) & (values <= 1)))):
        raise InputError(
            f"Dyad {dyads.describe(bad[0])} has {name}={column.iloc[bad[0]]}. "
            f"A dyadic trait is a similarity from 0 to 1: rescale it."
        )
    return values


def _weights(
    dyads: DyadSet, names: list[Hashable], weights: Any, by: Hashable, missing: str
) -> np.ndarray:
    """Trait by node-period."""
    if by is None:
        return np.broadcast_to(_vector(weights, names, "")[:, None], (len(names), len(dyads.nodes)))
    if isinstance(weights, pd.DataFrame):
        weights = weights.to_dict("index")
    if not isinstance(weights, Mapping):
        raise InputError(f"With by={by!r}, `weights` maps each of its values to a set of weights.")
    types = dyads.node_values(by, missing).where(dyads.at_risk())
    known = types.notna().to_numpy()
    codes, kinds = as_groups(types[known], by)
    for kind in kinds:
        if kind not in weights:
            raise InputError(
                f"`weights` has no entry for {by}={kind!r}. Its keys are {list(weights)}."
            )
    vectors = [_vector(weights[kind], names, f" for {by}={kind!r}") for kind in kinds]
    table = np.full((len(names), len(types)), np.nan)
    table[:, known] = np.reshape(vectors, (-1, len(names)))[codes].T
    return table


def _vector(weights: Any, names: list[Hashable], whose: str) -> np.ndarray:
    if weights is None:
        return np.full(len(names), 1 / len(names))
    if isinstance(weights, Mapping | pd.Series):
        weights = dict(weights)
        if set(weights) != set(names):
            raise InputError(
                f"The weights{whose} name {list(weights)}, but the traits are {names}. Give each "
                f"trait a weight; for weights by node type, name the type's attribute in `by`."
            )
        weights = [weights[name] for name in names]
    vector = only_numbers(pd.Series(weights, dtype=object))
    if len(vector) != len(names) or not (vector >= 0).all() or abs(vector.sum() - 1) > 1e-6:
        raise InputError(
            f"The weights{whose} must be {len(names)} numbers from 0 to 1 that sum to 1, "
            f"not {weights!r}."
        )
    return vector / vector.sum()
