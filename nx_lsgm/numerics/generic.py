"""Compiled functions that dispatch on the class of their first argument, a NamedTuple.

The choice is made at compile time, so a loop written once runs as fast as one written for a class.
"""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, overload

from .compiler import compiled

# These loops allocate nothing, and counting references to their arrays would triple their time.
_OPTIONS: Any = {
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz", "arcp", "nnan"},
    "no_cfunc_wrapper": True,
}
INLINED: Any = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}

inline = numba.njit(**INLINED)


def loop(function: Any) -> Any:
    """Compile a loop that calls generic or inlined functions."""
    # numba sees changes only to the loop's own file. Under a name that follows the other files,
    # an upgrade cannot run the machine code of their old bodies.
    function.__qualname__ += f"_{_fingerprint()}"
    return compiled(**_OPTIONS)(function)


@cache
def _fingerprint() -> str:
    sources = (path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
    return sha256(b"".join(s for s in sources if b"generic import" in s)).hexdigest()[:12]


def _prefetch(typing: Any, array: Any, offset: Any) -> Any:
    """Compiled: start to load the item at a flat ``offset``. One out of bounds does no harm."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        index = context.cast(builder, arguments[1], offset, numba.int64)
        address = builder.bitcast(builder.gep(data, [index]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        call = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(call, [address, *map(cgutils.int32_t, (0, 3, 1))])

    return numba.void(array, offset), emit


prefetch: Any = intrinsic(_prefetch)
_bodies: set[tuple[Any, type]] = set()


def is_implemented(generic: Callable[..., Any], compiled_type: Any) -> bool:
    return (generic, compiled_type.instance_class) in _bodies


def implements(generic: Callable[..., Any], form: type) -> Callable[[Any], Any]:
    """Make the decorated function the body of ``generic`` for instances of ``form``."""

    def register(body: Any) -> Any:
        _bodies.add((generic, form))

        @overload(generic, jit_options=INLINED, strict=False)
        def choose(first: Any, *rest: Any) -> Any:
            return body if getattr(first, "instance_class", None) is form else None

        return body

    return register
