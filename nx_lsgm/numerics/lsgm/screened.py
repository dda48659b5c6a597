"""The Gibbs sampler for one distance term, deciding most sites without summing over the ties.

A site's field differs from that of a nearby anchor by at most their distance times the number of
ties. If the random draw has one outcome over that whole range, the field is never needed. If not,
it is summed, and the site becomes the anchor. The draws are exactly those of the plain sampler,
visiting the sites along a path through the space.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..generic import loop
from ..operators.base import Operator, field, shift
from ..operators.kernel import Kernel, KernelForm
from ..operators.shapes import Distance, weight
from .chain import GibbsChain, Statistics
from .family import Bernoulli, Family
from .streams import uniform

_FEWEST_POINTS = 256  # in a block: among fewer, the sums are short anyway


def gibbs_chain(
    family: Family, operators: Sequence[Operator], y: np.ndarray, of: Statistics, rng: Any
) -> GibbsChain:
    """A screened chain where it applies and pays, and else a plain one."""
    match operators:
        case [Kernel(shape=Distance()) as kernel] if type(family) is Bernoulli:
            if np.diff(kernel.start).max() >= _FEWEST_POINTS:
                return ScreenedChain(family, kernel, y, of, rng)
    return GibbsChain(family, operators, y, of, rng)


class ScreenedChain(GibbsChain):
    def __init__(
        self, family: Family, kernel: Kernel, y: np.ndarray, of: Statistics, rng: Any
    ) -> None:
        super().__init__(family, [kernel], y, of, rng)
        rank = _ranks(kernel)[self.terms[0].point]
        self.path = np.argsort(rank, kind="stable").astype(np.uint32)
        self.bounds = np.searchsorted(rank[self.path], kernel.start)
        self.tracked, self.loading = of.tracked, of.loading[0]
        self.base = of.tracked[0, self.path]
        self.latest = self._statistics()

    def advance(self, sweeps: int, trace: np.ndarray) -> None:
        route = self.path, self.bounds, self.base, np.empty_like(self.base), self.loading[0]
        for record in trace:
            _sweep(self.y[0], self.terms[0], *route, self.stream, sweeps)
            before, self.latest = self.latest, self._statistics()
            record[:] = self.ledger.state[:] = self.ledger.state + self.latest - before

    def _statistics(self) -> np.ndarray:
        return self.tracked @ self.y[0] + self.loading * _among_ties(self.y[0], self.terms[0])


def _ranks(kernel: Kernel) -> np.ndarray:
    """Each point's place on a path that takes short steps, one block after another."""
    from scipy.spatial import KDTree

    trees = ((a, KDTree(kernel.points[:, a:b].T, leafsize=2)) for a, b in pairwise(kernel.start))
    return np.concatenate([first + np.argsort(tree.indices) for first, tree in trees])


@loop
def _among_ties(y: np.ndarray, form: KernelForm) -> float:
    total = 0.0
    for site in range(len(y)):
        if y[site]:
            total += field(form, 0, site) / 2
    return total


@loop
def _sweep(
    y: np.ndarray,
    form: KernelForm,
    path: np.ndarray,
    bounds: np.ndarray,
    base: np.ndarray,
    draws: np.ndarray,
    eta: float,
    stream: np.ndarray,
    sweeps: int,
) -> None:
    for block in range(len(bounds) - 1):  # blocks are independent, and one stays in the cache
        first, last = np.uint64(bounds[block]), np.uint64(bounds[block + 1])
        if first == last:
            continue
        ties = 0.0
        for step in range(first, last):
            ties += y[path[step]]
        for _ in range(sweeps):
            for step in range(first, last):  # apart, so that no branch waits for a logarithm
                chance = uniform(stream) + 2.0**-60
                draws[step] = base[step] + np.log((1 - chance) / chance)
            anchor, known = form.point[path[first]], field(form, 0, path[first])
            for step in range(first, last):
                site, noise = path[step], draws[step]
                gap = weight(form.shape, form.points, anchor, form.points, form.point[site])
                if abs(noise + eta * known) <= abs(eta) * ties * gap:
                    # A site is at distance zero from itself, so its own value adds nothing.
                    anchor, known, gap = form.point[site], field(form, 0, site), 0.0
                change = (noise + eta * known > 0) - y[site]
                if change != 0:
                    y[site] += change
                    ties += change
                    known += change * gap
                    shift(form, 0, site, change)
