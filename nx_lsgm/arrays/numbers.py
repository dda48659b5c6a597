"""Users' values as floats."""

from numbers import Real
from typing import Any

import numpy as np


def as_floats(raw: Any) -> tuple[np.ndarray, np.ndarray]:
    """The values as floats, and the positions of those that are not finite numbers."""
    import pandas as pd

    values = pd.to_numeric(
        pd.Series(raw, dtype=getattr(raw, "dtype", object)), errors="coerce"
    ).to_numpy(float)
    return values, np.flatnonzero(~np.isfinite(values))


def only_numbers(values: Any) -> np.ndarray:
    """A Series as floats, with NaN for whatever is not a number, such as the text "1"."""
    if values.dtype.kind in "biuf":
        return values.to_numpy(float, na_value=np.nan)
    return np.array([v if isinstance(v, Real | np.bool_) else np.nan for v in values], float)
