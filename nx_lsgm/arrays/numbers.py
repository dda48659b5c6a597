"""Users' values as floats."""

from typing import Any

import numpy as np


def as_floats(raw: Any) -> tuple[np.ndarray, np.ndarray]:
    """The values as floats, and the positions of those that are not finite numbers."""
    import pandas as pd

    values = pd.to_numeric(
        pd.Series(raw, dtype=getattr(raw, "dtype", object)), errors="coerce"
    ).to_numpy(float)
    return values, np.flatnonzero(~np.isfinite(values))
