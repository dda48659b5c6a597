"""The two compiled samplers, each written once for all terms, families and spaces.

Both keep the running values of some statistics in ``state``. When a site's value rises by 1,
statistic j rises by ``tracked[layer, row, j] + Σ_k loading[k, j] · field_k``. Statistic 0 is the
log probability, times the family's scale.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from ..generic import INLINED, implements, is_implemented, loop, prefetch
from ..operators.base import expect, field, shift
from .family import draw
from .streams import below, uniform

Site = Any  # unsigned, which spares each lookup a check for negative positions


class Ledger(NamedTuple):
    tracked: np.ndarray
    loading: np.ndarray
    state: np.ndarray
    coupled: int
    fields: np.ndarray  # scratch, by layer and term


def propose(space: Any, stream: np.ndarray) -> int:
    """Compiled: a random site, whatever the present values."""
    raise NotImplementedError


def expect_site(space: Any, tracked: np.ndarray, site: Site) -> None:
    """Compiled: start to load what a later step will read of ``site``."""
    raise NotImplementedError


def take_up(space: Any, site: Site, stream: np.ndarray) -> int:
    """Compiled: begin a step with a proposed ``site``, or with one that the values suggest."""
    raise NotImplementedError


def row_of(space: Any, site: Site) -> int:
    """Compiled: the site's row in ``tracked``."""
    raise NotImplementedError


def value_of(space: Any, layer: int, site: Site) -> float:
    raise NotImplementedError


def exchange(space: Any, a: Site, b: Site) -> None:
    """Compiled: swap the values of two sites."""
    raise NotImplementedError


class Listed(NamedTuple):
    """A space in which every site has a row."""

    values: np.ndarray  # by layer and site
    pool: np.ndarray  # sites, each as often as it should be proposed


@implements(propose, Listed)
def _propose(space: Listed, stream: np.ndarray) -> int:
    return space.pool[below(stream, len(space.pool))]


@implements(expect_site, Listed)
def _expect_site(space: Listed, tracked: np.ndarray, site: Site) -> None:
    prefetch(space.values, site)
    prefetch(tracked, np.int64(site) * tracked.shape[2])
    prefetch(tracked, (np.int64(site) + 1) * tracked.shape[2] - 1)


@implements(take_up, Listed)
def _take_up(space: Listed, site: Site, stream: np.ndarray) -> int:
    return site


@implements(row_of, Listed)
def _row_of(space: Listed, site: Site) -> int:
    return site


@implements(value_of, Listed)
def _value_of(space: Listed, layer: int, site: Site) -> float:
    return space.values[layer, site]


@implements(exchange, Listed)
def _exchange(space: Listed, a: Site, b: Site) -> None:
    values = space.values
    for layer in range(len(values)):
        values[layer, a], values[layer, b] = values[layer, b], values[layer, a]


def shift_all(terms: Any, layer: int, site: Site, change: float) -> None:
    raise NotImplementedError


@overload(shift_all, jit_options=INLINED, strict=False)
def _shift_all(terms: Any, *rest: Any) -> Any:
    def first_and_rest(terms: Any, layer: int, site: Site, change: float) -> None:
        if change != 0:
            shift(terms[0], layer, site, change)
        shift_all(terms[1:], layer, site, change)

    return first_and_rest if len(terms) else lambda terms, layer, site, change: None


def expect_all(terms: Any, site: Site) -> None:
    raise NotImplementedError


@overload(expect_all, jit_options=INLINED, strict=False)
def _expect_all(terms: Any, *rest: Any) -> Any:
    def first_and_rest(terms: Any, site: Site) -> None:
        expect(terms[0], site)
        expect_all(terms[1:], site)

    if len(terms) and is_implemented(expect, terms[0]):
        return first_and_rest
    return (
        (lambda terms, site: expect_all(terms[1:], site))
        if len(terms)
        else lambda terms, site: None
    )


def add_fields(terms: Any, layer: int, site: Site, factor: float, out: np.ndarray) -> None:
    raise NotImplementedError


@overload(add_fields, jit_options=INLINED, strict=False)
def _add_fields(terms: Any, *rest: Any) -> Any:
    def first_and_rest(terms: Any, layer: int, site: Site, factor: float, out: np.ndarray) -> None:
        out[layer, out.shape[1] - len(terms)] += factor * field(terms[0], layer, site)
        add_fields(terms[1:], layer, site, factor, out)

    return first_and_rest if len(terms) else lambda terms, layer, site, factor, out: None


@loop
def load(terms: Any, layer: int, sites: np.ndarray, values: np.ndarray) -> None:
    for i in range(len(sites)):
        shift_all(terms, layer, sites[i], values[i])


@loop
def gibbs(
    values: np.ndarray,
    terms: Any,
    ledger: Ledger,
    family: Any,
    natural: np.ndarray,
    new: np.ndarray,
    stream: np.ndarray,
    sweeps: int,
    trace: np.ndarray,
) -> None:
    """Redraw each site in turn. Record the statistics after every ``sweeps`` sweeps."""
    tracked, loading, state, coupled, fields = ledger
    for record in range(len(trace)):
        for _ in range(sweeps):
            for position in range(values.shape[1]):
                site = np.uint64(position)
                for layer in range(len(natural)):
                    natural[layer] = tracked[layer, site, 0]
                    if layer < coupled:
                        shift_all(terms, layer, site, -values[layer, site])
                        for k in range(len(terms)):
                            fields[layer, k] = 0
                        add_fields(terms, layer, site, 1.0, fields)
                        for k in range(len(terms)):
                            natural[layer] += loading[k, 0] * fields[layer, k]
                draw(family, natural, stream, new)
                for layer in range(len(natural)):
                    if layer < coupled:
                        shift_all(terms, layer, site, new[layer])
                    change = new[layer] - values[layer, site]
                    if change != 0:
                        values[layer, site] = new[layer]
                        for j in range(len(state)):
                            rise = np.float64(tracked[layer, site, j])
                            for k in range(len(terms)):
                                rise += loading[k, j] * fields[layer, k]
                            state[j] += change * rise
        for j in range(len(state)):
            trace[record, j] = state[j]


@loop
def swaps(
    space: Any,
    terms: Any,
    ledger: Ledger,
    active: np.ndarray,
    common: tuple[float, ...],
    stiffness: np.ndarray,
    change: np.ndarray,
    coldness: float,
    stream: np.ndarray,
    steps: int,
    trace: np.ndarray,
) -> None:
    """Exchange the values of two sites by the Metropolis rule, which holds their counts fixed.

    ``active`` lists the sites whose value is not the ``common`` one. A spring of ``stiffness[j]``
    pulls statistic j toward zero. Record the statistics after every ``steps`` proposals.
    """
    tracked, loading, state, coupled, fields = ledger
    # Sites are drawn two steps early, so that a large model's memory arrives in time.
    next_site, later_site = np.uint64(propose(space, stream)), np.uint64(propose(space, stream))
    for record in range(len(trace)):
        place = -1
        for _ in range(steps):
            # Taking the ties in turn misses none, so it mixes faster than picking them at random.
            place = place + 1 if place + 1 < len(active) else 0
            b, next_site, later_site = next_site, later_site, np.uint64(propose(space, stream))
            for site in (next_site, active[min(place + 2, len(active) - 1)]):
                expect_site(space, tracked, site)
                expect_all(terms, site)
            a, b = np.uint64(active[place]), np.uint64(take_up(space, b, stream))
            least_gain = np.log(uniform(stream))  # early, so that the decision does not wait for it
            differ = b_is_active = False
            for layer in range(len(common)):
                differ |= value_of(space, layer, a) != value_of(space, layer, b)
                b_is_active |= value_of(space, layer, b) != common[layer]
            if not differ:
                continue
            row_a, row_b = row_of(space, a), row_of(space, b)
            for layer in range(len(common)):
                at_a, at_b = value_of(space, layer, a), value_of(space, layer, b)
                # With both sites emptied, their weight on each other drops out of the exchange.
                if layer < coupled:
                    shift_all(terms, layer, a, -at_a)
                    shift_all(terms, layer, b, -at_b)
                    for k in range(len(terms)):
                        fields[layer, k] = 0
                    add_fields(terms, layer, a, 1.0, fields)
                    add_fields(terms, layer, b, -1.0, fields)
                for j in range(len(state)):
                    rise = np.float64(tracked[layer, row_a, j]) - tracked[layer, row_b, j]
                    for k in range(len(terms)):
                        rise += loading[k, j] * fields[layer, k]
                    change[j] = (change[j] if layer else 0.0) + (at_b - at_a) * rise
            gain = coldness * change[0]
            for j in range(1, len(state)):
                gain -= stiffness[j] * change[j] * (state[j] + change[j] / 2)
            if gain > least_gain:
                exchange(space, a, b)
                for j in range(len(state)):
                    state[j] += change[j]
                if not b_is_active:
                    active[place] = b
            for layer in range(len(common)):
                if layer < coupled:
                    shift_all(terms, layer, a, value_of(space, layer, a))
                    shift_all(terms, layer, b, value_of(space, layer, b))
        for j in range(len(state)):
            trace[record, j] = state[j]
