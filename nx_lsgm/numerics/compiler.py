"""How every loop is compiled: on first use, without the GIL, and kept on disk where possible."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(**options: Any) -> Callable[[Any], Any]:
    """A decorator, with the further options of ``numba.njit``."""

    def decorate(function: Any) -> Any:
        try:
            return numba.njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # neither the install nor the user's cache folder is writable
            return numba.njit(nogil=True, **options)(function)

    return decorate
