"""Checks of the options that public functions share."""

from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
import psutil

from ..errors import InputError, TooLargeError

Seed = int | np.random.Generator | np.random.SeedSequence | None


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in tuple(choices):
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_count(name: str, value: Any, minimum: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise InputError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")
    return int(value)


def check_alpha(alpha: Any) -> None:
    if not isinstance(alpha, Real) or not 0 < float(alpha) < 1:
        raise InputError(f"alpha must be between 0 and 1, not {alpha!r}.")


def check_sweeps(burn_in: Any, thin: Any) -> tuple[int | None, int | None]:
    """None leaves the choice to the measured mixing."""
    return (
        None if burn_in is None else check_count("burn_in", burn_in),
        None if thin is None else check_count("thin", thin, 1),
    )


def check_jobs(n_jobs: Any) -> int | None:
    if n_jobs is None:
        return None
    if isinstance(n_jobs, bool) or not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(
            f"n_jobs must be a number of workers, or -1 or None for every core, not {n_jobs!r}."
        )
    return int(n_jobs)


def generator(seed: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(
            f"seed must be a non-negative whole number or a NumPy Generator, not {seed!r}."
        ) from None


def require_memory(size: float, what: str, remedy: str) -> None:
    """Refuse a job of ``size`` bytes before it allocates."""
    if size < 1e8:
        return
    free = psutil.virtual_memory().available
    if size > 0.8 * free:
        raise TooLargeError(
            f"{what} would need about {size / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB is free. "
            f"{remedy}"
        )
