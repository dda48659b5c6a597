"""The parameters that a user gives to a simulation."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from .attributes import suggestion


def ordered_params(params: Any, names: list[str]) -> np.ndarray:
    """One finite number for each of ``names``, from a sequence in that order or by name."""
    wanted = f"The model has {len(names)}: {', '.join(names)}."
    if isinstance(params, pd.Series) and not isinstance(params.index, pd.RangeIndex):
        params = params.to_dict()
    if isinstance(params, Mapping):
        for name in params:
            if name not in names:
                raise InputError(f"{name!r} is not a parameter. {suggestion(name, names)}")
        for name in names:
            if name not in params:
                raise InputError(f"params has no value for {name!r}. {wanted}")
        params = [params[name] for name in names]
    try:
        values = np.atleast_1d(np.asarray(params, float))
    except (TypeError, ValueError):
        raise InputError(f"params must be numbers, in order or by name. {wanted}") from None
    if values.shape != (len(names),):
        raise InputError(f"params must be one list, and has {values.size} values. {wanted}")
    if not np.isfinite(values).all():
        bad = int(np.isfinite(values).argmin())
        raise InputError(f"params must be finite, but {names[bad]} is {values[bad]}.")
    return values
