"""A model set up on data: what `fit` estimates and `simulate` draws from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..arrays.dyads import DyadSet, dyad_set, pair_set
from ..arrays.networks import Blank, Ties
from ..arrays.options import require_memory
from ..arrays.outcomes import Outcome
from ..arrays.terms import Term, term_names
from ..numerics.lsgm.system import System
from ..numerics.lsgm.unlisted import UnlistedSystem
from ..numerics.tie_set import site_ends, site_ids

_BYTES_PER_LISTED = 160


@dataclass(frozen=True, eq=False)
class Model:
    system: System
    y: Any  # the observed configuration, as the system keeps it
    outcome: Outcome
    covariates: list[str]  # the names of β
    terms: list[Term]
    size: int  # how many dyads
    dyads: DyadSet | None = None  # None for plain arrays
    blank: Blank | None = None
    dropped: dict[str, int] = field(default_factory=dict)

    @cached_property
    def dependence(self) -> list[str]:
        return term_names(self.terms, self.covariates)

    @property
    def names(self) -> list[str]:
        return self.covariates + self.dependence

    def ties(self, y: Any) -> Ties:
        """The edges of a configuration. Dyads that were left out of the model stay as observed."""
        parts = zip(self._modelled(y), self._left_out, strict=True)
        source, target, value = map(np.concatenate, parts)
        order = np.argsort(source, kind="stable")
        return Ties(source[order], target[order], value[order])

    def network(self, y: Any) -> Any:
        """A configuration in the form of the input: a graph, a panel or an array."""
        if self.blank is None:
            return self.outcome.labelled(self.outcome.decode(y))
        ties = self.ties(y)
        ties = ties._replace(value=self.outcome.labelled(ties.value))
        return self.blank.filled(ties, self.outcome.weight)

    def listing(self) -> tuple[DyadSet | None, np.ndarray | slice]:
        """Every dyad of the model, and its place in the rows of the observed configuration."""
        return self.dyads, slice(None)

    def nonzero(self, y: Any) -> tuple[np.ndarray, np.ndarray]:
        """A configuration in little space: what `places` takes, and the values there."""
        sites = np.flatnonzero(y).astype(np.int32)
        return sites, y[sites].astype(np.float32)

    def places(self, listed: Any) -> Callable[[np.ndarray], np.ndarray]:
        """What finds the sites of `nonzero` among the ``listed`` dyads of `listing`."""
        return np.asarray

    def side_by_side(self, configurations: Sequence[Any]) -> tuple[DyadSet | None, np.ndarray]:
        """Dyads that hold every tie of the configurations, and each one's values on them."""
        return self.dyads, np.array([self.outcome.decode(y) for y in configurations])

    def sequels(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows of dyads, their rows a period earlier, and how many dyads each stands for."""
        dyads = self.dyads
        assert dyads is not None
        earlier = dyads.earlier()
        source, target = earlier[dyads.source], earlier[dyads.target]
        wanted = np.where((source < 0) | (target < 0), -1, dyads.keys(source, target))
        previous = pd.Index(dyads.keys(dyads.source, dyads.target)).get_indexer(wanted)
        now = np.flatnonzero(previous >= 0)
        layers = self.size * np.arange(self.system.family.coupled)[:, None]
        return (
            (now + layers).ravel(),
            (previous[now] + layers).ravel(),
            np.ones(now.size * len(layers)),
        )

    def _modelled(self, y: Any) -> Ties:
        assert self.dyads is not None
        values = self.outcome.decode(y)
        present = np.flatnonzero(values)
        return Ties(self.dyads.source[present], self.dyads.target[present], values[present])

    @cached_property
    def _left_out(self) -> Ties:
        dyads = self.dyads
        assert dyads is not None
        out = ~np.isin(dyads.edge_keys, dyads.keys(*self._modelled(self.y)[:2]))
        out &= dyads.edge_values != 0
        return Ties(*np.divmod(dyads.edge_keys[out], len(dyads.nodes)), dyads.edge_values[out])


@dataclass(frozen=True, eq=False)
class UnlistedModel(Model):
    """Its ``dyads`` hold the nodes and edges, but no dyads."""

    system: UnlistedSystem
    dyads: DyadSet

    def listing(self) -> tuple[DyadSet, np.ndarray]:
        what, remedy = f"Listing {self.size:,} dyads", "Draw networks with `simulate` instead."
        require_memory(self.size * _BYTES_PER_LISTED, what, remedy)
        dyads = dyad_set(self.dyads)
        dyads = dyads.take(self.system.cells.of_pairs(dyads.source, dyads.target) >= 0)
        return dyads, self.system.census(self.y).rows_of(dyads.source, dyads.target)

    def nonzero(self, y: Any) -> tuple[np.ndarray, np.ndarray]:
        return y, np.ones(len(y), np.int8)

    def places(self, listed: Any) -> Callable[[np.ndarray], np.ndarray]:
        return site_ids(listed.source, listed.target).searchsorted

    def side_by_side(self, configurations: Sequence[Any]) -> tuple[DyadSet, np.ndarray]:
        sites = np.unique(np.concatenate(configurations))
        amounts = np.array([np.isin(sites, y) for y in configurations], float)
        return pair_set(self.dyads, *site_ends(sites)), amounts

    def sequels(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every dyad with a tie in either period, and a sample of the others."""
        frame, cells, rng = self.dyads, self.system.cells, np.random.default_rng(0)
        earlier = frame.earlier()
        later = np.full(len(earlier) + 1, -1)
        later[earlier] = np.arange(len(earlier))
        tied = np.array(site_ends(self.y))
        tied = np.hstack([tied, later[tied]])
        tied = np.unique(frame.keys(*tied[:, (tied >= 0).all(axis=0)]))

        # Each node draws partners in its own period.
        repeats = max(4 * len(tied), 100_000) // len(earlier) + 1
        node = np.repeat(np.arange(len(earlier)), repeats)
        low, high = cells.period_start[cells.kind[node]], cells.period_end[cells.kind[node]]
        drawn = frame.keys(node, rng.integers(low, high))
        weight = (high - low) / repeats / (1 if frame.directed else 2) * ~np.isin(drawn, tied)

        now = np.array(np.divmod(np.append(tied, drawn), len(earlier)))
        weight = np.append(np.ones(len(tied)), weight)
        kept = np.flatnonzero((earlier[now] >= 0).all(axis=0) & (now[0] != now[1]) & (weight > 0))
        kept = kept[np.minimum(*(cells.of_pairs(*e[:, kept]) for e in (now, earlier[now]))) >= 0]
        before = np.divmod(frame.keys(*earlier[now[:, kept]]), len(earlier))
        census = self.system.census(self.y)
        return census.rows_of(*now[:, kept]), census.rows_of(*before), weight[kept]

    def _modelled(self, y: Any) -> Ties:
        return Ties(*site_ends(y), np.ones(len(y)))
