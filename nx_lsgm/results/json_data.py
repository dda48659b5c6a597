"""Results as the plain data that JSON holds."""

import math
from typing import Any

import numpy as np


def json_data(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): json_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(json_data, value))
    if isinstance(value, np.number | np.bool_):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)
