"""Dyads as single integers, and a compiled hash set of them."""

from typing import Any

import numpy as np

from .generic import inline, loop, prefetch

_HALF, _LOW = np.uint64(32), np.uint64(2**32 - 1)
_ONE = np.uint64(1)


def site_ids(source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """They sort by source and then by target. None is 0, as no node is its own partner."""
    return source.astype(np.uint64) << _HALF | target.astype(np.uint64)


def site_ends(sites: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (sites >> _HALF).astype(np.int64), (sites & _LOW).astype(np.int64)


@inline
def site_of(source: Any, target: Any) -> Any:
    return np.uint64(source) << _HALF | np.uint64(target)


@inline
def ends_of(site: Any) -> tuple[Any, Any]:
    return site >> _HALF, site & _LOW


@inline
def reverse_of(site: Any) -> Any:
    return site << _HALF | site >> _HALF


def tie_set(sites: np.ndarray, room: int) -> np.ndarray:
    """A table with linear probing, for up to ``room`` sites. An empty slot holds 0."""
    table = np.zeros(1 << (3 * room + 4).bit_length(), np.uint64)
    _fill(table, sites)
    return table


@inline
def _home(table: np.ndarray, site: Any) -> Any:
    # The same for a dyad and its reverse, which are then read together.
    mixed = min(site, reverse_of(site)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> _HALF) * np.uint64(0xBF58476D1CE4E5B9)
    return mixed >> _HALF & np.uint64(len(table) - 1)


@inline
def _slot(table: np.ndarray, site: Any) -> Any:
    slot = _home(table, site)
    while table[slot] != site and table[slot] != 0:
        slot = slot + _ONE & np.uint64(len(table) - 1)
    return slot


@inline
def expect_in(table: np.ndarray, site: Any) -> None:
    prefetch(table, _home(table, site))


@inline
def holds(table: np.ndarray, site: Any) -> bool:
    return table[_slot(table, site)] != 0


@inline
def insert(table: np.ndarray, site: Any) -> None:
    table[_slot(table, site)] = site


@inline
def remove(table: np.ndarray, site: Any) -> None:
    """Later entries move back over the gap, so that the table never silts up."""
    mask = np.uint64(len(table) - 1)
    gap = _slot(table, site)
    slot = gap + _ONE & mask
    while table[slot] != 0:
        if slot - _home(table, table[slot]) & mask >= slot - gap & mask:
            table[gap], gap = table[slot], slot
        slot = slot + _ONE & mask
    table[gap] = 0


@loop
def _fill(table: np.ndarray, sites: np.ndarray) -> None:
    for site in sites:
        insert(table, site)
