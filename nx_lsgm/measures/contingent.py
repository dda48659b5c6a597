"""Homophily on several traits at once, weighed differently by different kinds of node."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.dyads import DyadSet, dyad_set, sides
from ..arrays.graph import Panel
from ..arrays.options import Seed, check_choice, check_count, generator, require_memory
from ..arrays.similarity import Traits, similarity, trait_scales
from ..errors import InputError, UndefinedError
from ..numerics import mixing, monte_carlo
from ..numerics.contingent import (
    UNKNOWN,
    Shuffler,
    Similarity,
    coefficients,
    correlations,
    levels,
    table_and_error,
    upper_third,
)
from ..results.contingent import ContingentHomophily
from ..results.tables import label_index, with_reasons

__all__ = ["contingent_homophily"]

ESTIMATES = (
    "coefficient",
    "se",
    "variance",
    "statistic",
    "pvalue",
    "correlation",
    "correlation_pvalue",
)
LOOKUPS_PER_BATCH = 2**21


def contingent_homophily(
    G_or_panel: nx.Graph | Panel,
    traits: Traits,
    *,
    weights: Any = None,
    by: Hashable = None,
    dyads: pd.DataFrame | None = None,
    ranges: Mapping[Any, tuple[float, float]] | None = None,
    weight: str | None = None,
    high: float | None = None,
    cut: float | None = None,
    bipartite: Hashable = None,
    permutations: int = 999,
    alternative: str = "two-sided",
    missing: str = "raise",
    seed: Seed = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> ContingentHomophily:
    """Maoz's index of how alike two nodes are, and how well it agrees with their ties.

    The index is HO_ij = Σ_t w_{type(i),t} · sim_t(i, j), so HO_ij and HO_ji can differ. sim is
    1 − abs(v_i − v_j)/range, where the range is max − min for a continuous trait and one more for
    an ordinal one; 1 or 0 for a nominal trait; and a dyadic trait's own value.

    The coefficient is (trace e − S)/(1 − S) for the table e of dyads by level of the index and of
    the tie. Graded ties (none, low, high) meet three levels: zero, the lower two thirds and the
    upper third. Binary ties meet two: the upper third and the rest. The formulas are reconstructed
    from the paper's prose.

    With three levels the coefficient credits only exact matches, so it can be negative even though
    ties rise with the index. ``correlation``, of the two levels, gives the direction.

    Parameters
    ----------
    G_or_panel : Graph, DiGraph, or mapping from period to graph
        Self-loops are left out.
    traits : mapping from name to scale, or list of names
        A scale is "continuous", "ordinal" or "nominal" for a node attribute, and "dyadic" for a
        column of ``dyads`` that runs from 0 to 1. Without one, text is nominal and fractions are
        continuous.
    weights : mapping from trait to weight, or sequence, optional
        They sum to 1, and are equal by default. With ``by``, a mapping from node type to these.
    by : hashable, optional
        The node attribute that holds each node's type.
    dyads : DataFrame, optional
        The dyads at risk: ``source``, ``target``, ``period`` for a panel, and other columns.
    ranges : mapping from trait to (lowest, highest), optional
        By default a trait's range is the one seen in each period.
    weight : str, optional
        The edge attribute that grades the ties.
    high : float, optional
        The least ``weight`` of a high tie. It is needed unless ties have exactly two grades.
    cut : float, optional
        The least index that counts as high. By default, the value that comes nearest to setting
        apart the upper third of each period's dyads with a positive index.
    bipartite : hashable, optional
        The node attribute that holds each node's side. Only dyads that cross sides count.
    permutations : int
        How many times the nodes, with all their traits, are shuffled. 0 skips the test.
    alternative : {"two-sided", "greater", "less"}
    missing : {"raise", "drop"}
        "drop" leaves out, and counts, dyads that lack a trait. Their index is NaN.
    seed, n_jobs, progress : optional
        A seed gives the same result for any number of threads.

    Returns
    -------
    ContingentHomophily
        ``index`` is a table to pass as ``dyads`` to ``fit`` or ``formation_logit``.
        ``coefficient``, ``se``, ``variance``, ``statistic`` and ``pvalue`` are numbers for a
        graph, and Series for a panel.

    Raises
    ------
    UndefinedError
        If all dyads have the same level of the tie, or of the index. A panel holds NaN instead,
        with the reason in ``undefined``.

    Examples
    --------
    >>> result = contingent_homophily(nx.karate_club_graph(), ["club"], seed=1)
    >>> round(result.coefficient, 4), result.pvalue
    (0.2127, 0.002)

    References
    ----------
    Z. Maoz, "Preferential attachment, homophily, and the structure of international networks",
    2012, equations 2 to 4, 7 and 8.
    """
    check_choice("missing", missing, ("raise", "drop"))
    check_choice("alternative", alternative, monte_carlo.ALTERNATIVES)
    permutations = check_count("permutations", permutations)
    if cut is not None and not (isinstance(cut, Real) and 0 < float(cut) <= 1):
        raise InputError(f"cut is a value of the index, above 0 and at most 1, not {cut!r}.")
    rng = generator(seed)
    pairs = dyad_set(G_or_panel, dyads, bipartite=bipartite, weight=weight)
    require_memory(100 * len(pairs), f"The index of {len(pairs):,} dyads", "Pass fewer `dyads`.")
    scales = trait_scales(pairs, traits)
    model, dyadic = similarity(pairs, scales, weights, by, ranges or {}, missing)
    forward = model.index(pairs.source, pairs.target, dyadic)
    backward = forward
    if not pairs.directed and by is not None:
        backward = model.index(pairs.target, pairs.source, dyadic)
    tie, size = _grades(pairs, weight, high)
    study = _Study(pairs, model, dyadic, forward, backward, tie, size, sides(pairs, bipartite))

    rows, tables, undefined = [], {}, {}
    for t, period in enumerate(pairs.periods):
        kept = study.rows(t)
        row = dict.fromkeys((*ESTIMATES, "cut"), np.nan)
        try:
            row["cut"], tables[period], estimates = study.measure(kept, cut)
            row |= estimates
            if permutations:
                shuffler = study.shuffler(t, kept, row["cut"], tables[period])
                batch = max(1, LOOKUPS_PER_BATCH // (len(shuffler.tie) + len(shuffler.level)))
                simulated = monte_carlo.draw_in_batches(
                    shuffler, permutations, batch, rng, n_jobs=n_jobs, progress=progress
                )
                for key, observed, null in (
                    ("pvalue", row["coefficient"], coefficients(simulated)),
                    ("correlation_pvalue", row["correlation"], correlations(simulated)),
                ):
                    row[key] = monte_carlo.pvalue(observed, null, alternative)
            reasons = {
                "se": "Without one of the dyads the coefficient is undefined.",
                "statistic": "The index and the ties share too few levels for T to vary.",
                "pvalue": "There are no permutations on which it is defined.",
                "correlation_pvalue": "There are no permutations on which it is defined.",
            }
        except UndefinedError as error:
            if not pairs.is_panel:
                raise
            reasons = dict.fromkeys(ESTIMATES, str(error))
        undefined[period] = {key: text for key, text in reasons.items() if np.isnan(row[key])}
        dropped = pairs.start[t + 1] - pairs.start[t] - len(kept)
        rows.append(row | {"dyads": len(kept), "dropped": dropped})
    table = with_reasons(pd.DataFrame(rows, label_index(pairs.periods, "period")), undefined)
    return ContingentHomophily(study.index_table(), table, tables, pairs.directed)


def _grades(pairs: DyadSet, weight: str | None, high: float | None) -> tuple[np.ndarray, int]:
    """Each dyad's level of tie, and how many levels there are."""
    tie = (pairs.y > 0).astype(np.int8)
    if weight is None:
        if high is not None:
            raise InputError("`high` grades ties by an edge attribute: name it in `weight`.")
        return tie, 2
    if (pairs.y < 0).any():
        raise InputError(
            f"Edge {pairs.describe(int(pairs.y.argmin()))} has a negative {weight!r}. "
            f"Measure positive and negative ties apart."
        )
    if high is None and len(grades := np.unique(pairs.y[pairs.y > 0])) == 2:
        high = grades[1]
    if not (isinstance(high, Real) and float(high) > 0):
        raise InputError(
            f"Pass high=, the least {weight!r} of a high tie, as a positive number; "
            f"or omit `weight` to treat ties as binary."
        )
    return tie + (pairs.y >= high), 3


@dataclass(frozen=True, eq=False)
class _Study:
    """The index, seen from each end, and the tie of every dyad."""

    pairs: DyadSet
    model: Similarity
    dyadic: np.ndarray
    forward: np.ndarray
    backward: np.ndarray
    tie: np.ndarray
    size: int
    side: np.ndarray | None

    def rows(self, t: int) -> np.ndarray:
        period = slice(*self.pairs.start[t : t + 2])
        return period.start + np.flatnonzero(
            ~np.isnan(self.forward[period] + self.backward[period])
        )

    def measure(
        self, rows: np.ndarray, cut: float | None
    ) -> tuple[float, np.ndarray, dict[str, float]]:
        if not len(rows):
            raise UndefinedError("Contingent homophily is undefined: no dyad has all the traits.")
        ends = self.forward[rows], self.backward[rows]
        cut = upper_third(np.concatenate(ends)) if cut is None else cut
        forward, backward = (levels(index, cut, self.size == 3) for index in ends)
        table, se = table_and_error(forward, backward, self.tie[rows], self.size)
        if np.count_nonzero(table.sum(0)) < 2:
            found = "every dyad has the same level of tie" if table[:, 1:].any() else "no ties"
            raise UndefinedError(f"Contingent homophily is undefined: {found}.")
        if np.count_nonzero(table.sum(1)) < 2:
            raise UndefinedError(
                "Contingent homophily is undefined: all dyads are at one level of the index. "
                "Use traits that vary, or another `cut`."
            )
        coefficient, sigma = mixing.coefficient(table), mixing.null_sigma(table)
        estimates = {
            "coefficient": coefficient,
            "se": se,
            "variance": sigma**2,
            "statistic": coefficient / sigma if sigma > 1e-7 else np.nan,
            "correlation": correlations(table[None])[0],
        }
        return cut, table, estimates

    def shuffler(self, t: int, rows: np.ndarray, cut: float, table: np.ndarray) -> Shuffler:
        first, stop = self.pairs.node_start[t : t + 2]
        n, graded = int(stop - first), self.size == 3
        require_memory(n * n, f"Shuffling {n:,} nodes", "Pass permutations=0.")
        source, target = self.pairs.source[rows] - first, self.pairs.target[rows] - first
        used = np.flatnonzero(np.bincount(source, minlength=n) + np.bincount(target, minlength=n))
        if self.side is None:
            groups, possible = [used], len(used) * (len(used) - 1)
        else:
            groups = [used[self.side[first + used] == side] for side in (0, 1)]
            possible = 2 * len(groups[0]) * len(groups[1])
        repeats = 1 if self.pairs.directed else 2
        complete = repeats * len(rows) == possible

        level = np.full((n, n), UNKNOWN, np.int8)
        if complete or len(self.dyadic):
            level[source, target] = levels(self.forward[rows], cut, graded)
            if not self.pairs.directed:
                level[target, source] = levels(self.backward[rows], cut, graded)
        else:
            nodes = np.arange(first, stop)
            for block in np.array_split(nodes, 1 + n * n // 2**18):
                index = self.model.index(block[:, None], nodes, self.dyadic)
                level[block - first] = levels(index, cut, graded)

        tie = self.tie[rows]
        if complete:
            source, target, tie = source[tie > 0], target[tie > 0], tie[tie > 0]
        if not self.pairs.directed:
            source, target, tie = np.r_[source, target], np.r_[target, source], np.r_[tie, tie]
        totals = repeats * table.sum(1) if complete else None
        ends = source.astype(np.uint32), target.astype(np.uint32)
        return Shuffler(level, *ends, tie.astype(np.uint8), self.size, groups, totals)

    def index_table(self) -> pd.DataFrame:
        columns = {"homophily": (self.forward + self.backward) / 2}
        if not self.pairs.directed:
            columns |= {"homophily_forward": self.forward, "homophily_backward": self.backward}
        return self.pairs.to_frame().assign(**columns)
