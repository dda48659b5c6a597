"""A free chain whose cost follows the ties: births and deaths in continuous time.

In a unit of time, which is a sweep, each tie proposes its own death and the birth of a dyad in its
cell, of one at one of its ends, and perhaps of its reverse. A few births are also proposed at
random. If a dyad's birth is proposed at the rate r and its odds are o, a birth is accepted with
chance min(1, o/r) and a death with min(1, r/o), so the model's distribution is kept exactly.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..cells import Cells, cell_of, dyad_between, random_dyad
from ..generic import inline, loop
from ..operators.cellwise import Cellwise
from ..parallel import checkpoint
from ..tie_set import ends_of, holds, insert, remove, reverse_of, site_ends, tie_set
from .chain import Chain, CollapseError, Statistics
from .family import Bernoulli
from .samplers import Ledger, add_fields, load, shift_all
from .streams import below, uniform


class Population(NamedTuple):
    cells: Cells
    ties: np.ndarray  # the first `used[0]` are in use
    used: np.ndarray
    table: np.ndarray  # the same ties as a set
    in_cell: np.ndarray  # how many ties each cell has
    degree: np.ndarray
    clocks: int  # of each tie: 3, or 4 if it proposes its reverse
    pool: np.ndarray  # the cells of random births
    background: float  # the rate of those, in all
    by_chance: np.ndarray  # and for a dyad of each cell


def loaded_terms(terms: Sequence[Cellwise], ties: np.ndarray, room: int) -> tuple:
    forms = tuple(term.form(room) for term in terms)
    load(forms, 0, ties, np.ones(len(ties)))
    return forms


class BirthChain(Chain):
    """Raises `CollapseError` once it has ``most`` ties, unless that is every dyad."""

    def __init__(
        self,
        cells: Cells,
        terms: Sequence[Cellwise],
        ties: np.ndarray,
        of: Statistics,
        rng: Any,
        reverses: bool,
        most: int,
    ) -> None:
        super().__init__(Bernoulli(), (None,) * len(terms), of.tracked, of.loading, rng)
        self.cells, self.operators, self.clocks, self.most = cells, terms, 3 + reverses, most
        self.steps = self.clocks * len(ties) + len(cells.kind)
        self._house(ties)

    def _house(self, ties: np.ndarray) -> None:
        cells, nodes = self.cells, len(self.cells.kind)
        room = int(min(1.3 * len(ties) + 64, max(self.most, len(ties)) + 1))
        pool, chance = cells.pool(cells.size / cells.size.sum() + 0.25 / len(cells.size))
        background = float(max(nodes, len(cells.size)))
        self.terms = loaded_terms(self.operators, ties, room)
        self.population = Population(
            cells,
            np.pad(ties, (0, room - len(ties))),
            np.full(16, len(ties)),
            tie_set(ties, room),
            np.bincount(cells.of_sites(ties), minlength=len(cells.size)),
            np.bincount(np.append(*site_ends(ties)), minlength=nodes).astype(np.int32),
            self.clocks,
            pool,
            background,
            background * chance,
        )

    def values(self) -> np.ndarray:
        return np.sort(self.population.ties[: self.population.used[0]])

    def advance(self, sweeps: int, trace: np.ndarray) -> None:
        for record in trace:
            left = float(sweeps)
            while left := _live(self.population, self.terms, self.ledger, self.stream, left):
                checkpoint()
                if len(self.population.ties) > self.most:
                    error = CollapseError(
                        f"The chain was stopped as it passed {self.most:,} ties, out of "
                        f"{self.cells.size.sum():,.0f} dyads: at these parameters the model is "
                        f"degenerate, or not sparse. Pass fixed_edges=True, or change them."
                    )
                    error.ties = self.most
                    raise error
                self._house(self.population.ties)
            record[:] = self.ledger.state
        self.steps = self.clocks * int(self.population.used[0]) + len(self.cells.kind)


@inline
def _newcomer(of: Population, parent: Any, clock: int, stream: np.ndarray) -> Any:
    """The dyad whose birth a tie proposes, or 0 for none."""
    cells = of.cells
    if clock == 1:
        return random_dyad(cells, cell_of(cells, parent), stream)
    if clock == 3:
        return reverse_of(parent)
    u, v = ends_of(parent)
    low, high = cells.period_start[cells.kind[u]], cells.period_end[cells.kind[u]]
    choice = below(stream, 4 * (high - low))
    kept, other = (u if choice & 1 else v), np.uint64(low) + (choice >> np.uint64(2))
    site = dyad_between(cells, kept, other) if choice & 2 else dyad_between(cells, other, kept)
    return site if kept != other and cell_of(cells, site) >= 0 else np.uint64(0)


@inline
def _birth_rate(of: Population, site: Any, cell: Any, own: int) -> float:
    """How often the birth of ``site`` is proposed while it has no tie. It now has ``own``."""
    cells = of.cells
    u, v = ends_of(site)
    nodes = cells.period_end[cells.kind[u]] - cells.period_start[cells.kind[u]]
    at_ends = (of.degree[u] + of.degree[v] - 2 * own) / ((4 if cells.directed else 2) * nodes)
    rate = of.by_chance[cell] + (of.in_cell[cell] - own) / cells.size[cell] + at_ends
    return rate + (of.clocks == 4 and holds(of.table, reverse_of(site)))


@loop
def _live(of: Population, terms: Any, ledger: Ledger, stream: np.ndarray, time: float) -> float:
    """Run for ``time``, or until there is no room for a tie. Return the time that is left."""
    tracked, loading, state, fields = ledger.tracked, ledger.loading, ledger.state, ledger.fields
    while of.used[0] < len(of.ties):
        count = of.used[0]
        total = of.clocks * count + of.background
        time += np.log(1 - uniform(stream)) / total
        if time <= 0:
            return 0.0
        ticket = np.int64(uniform(stream) * total)
        place, clock = ticket // of.clocks, ticket % of.clocks
        own = 1 if place < count and clock == 0 else 0
        if own:
            site = of.ties[place]
            shift_all(terms, 0, site, -1.0)
        else:
            if place < count:
                site = _newcomer(of, of.ties[place], clock, stream)
            else:
                site = random_dyad(of.cells, of.pool[below(stream, len(of.pool))], stream)
            if site == 0 or holds(of.table, site):
                continue
        cell, change = np.uint64(cell_of(of.cells, site)), 1 - 2 * own
        for k in range(len(terms)):
            fields[0, k] = 0
        add_fields(terms, 0, site, 1.0, fields)
        natural = np.float64(tracked[0, cell, 0])
        for k in range(len(terms)):
            natural += loading[k, 0] * fields[0, k]
        ratio = np.exp(min(max(natural, -300.0), 300.0)) / _birth_rate(of, site, cell, own)
        accepted = uniform(stream) * ratio < 1 if own else uniform(stream) < ratio
        if accepted != own:
            shift_all(terms, 0, site, 1.0)
        if not accepted:
            continue
        if own:
            remove(of.table, site)
            of.ties[place] = of.ties[count - 1]
        else:
            insert(of.table, site)
            of.ties[count] = site
        of.used[0] += change
        of.in_cell[cell] += change
        for node in ends_of(site):
            of.degree[node] += change
        for j in range(len(state)):
            rise = np.float64(tracked[0, cell, j])
            for k in range(len(terms)):
                rise += loading[k, j] * fields[0, k]
            state[j] += change * rise
    return time
