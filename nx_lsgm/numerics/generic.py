"""Compiled functions that dispatch on the class of their first argument, a NamedTuple.

The choice is made at compile time, so a loop written once runs as fast as one written for a class.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba.extending import overload

# These loops allocate nothing, and counting references to their arrays would triple their time.
_OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz", "arcp", "nnan"},
    "no_cfunc_wrapper": True,
}
INLINED = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}

loop = numba.njit(cache=True, nogil=True, **_OPTIONS)
inline = numba.njit(**INLINED)


def implements(generic: Callable[..., Any], form: type) -> Callable[[Any], Any]:
    """Make the decorated function the body of ``generic`` for instances of ``form``."""

    def register(body: Any) -> Any:
        @overload(generic, jit_options=INLINED, strict=False)
        def choose(first: Any, *rest: Any) -> Any:
            return body if getattr(first, "instance_class", None) is form else None

        return body

    return register
