"""How counts and numbers are written, in messages and in summaries."""

import math
from typing import SupportsInt

LEVEL = 0.05  # the p-value under which a sentence calls a finding clear
SMALLEST_P = 0.001  # a simulated tail is only extrapolated beyond this


def counted(count: SupportsInt, noun: str) -> str:
    return f"{int(count):,} {noun}{'' if count == 1 else 's'}"


def number(value: float) -> str:
    """Three digits, or all the whole ones.

    >>> [number(value) for value in (12345.6, 0.25568, 1.0, float("nan"))]
    ['12,346', '0.256', '1', 'undefined']
    """
    if math.isnan(value):
        return "undefined"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value + 0.0:.3g}"


def amount(total: float, binary: bool) -> str:
    return counted(round(total), "edge") if binary else f"a total value of {number(total)}"


def figure(value: float) -> str:
    """Four digits, and a blank for NaN."""
    if math.isnan(value):
        return ""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value + 0.0:.4g}"


def format_pvalue(value: float) -> str:
    if math.isnan(value):
        return ""
    return f"< {SMALLEST_P}" if value < SMALLEST_P else f"{value:.3f}"
