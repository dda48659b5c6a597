"""Dyads that a model cannot tell apart, as cells: the way round listing a large sparse graph."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .dyads import DyadSet, pair_set, sides
from .formula import formula_attributes
from .options import require_memory
from .terms import Term

if TYPE_CHECKING:
    from ..numerics.cells import Cells

# Cells are faster than a list from about here. A simulation's density is not known in advance.
LEAST_DYADS, LEAST_TO_SIMULATE = 20_000, 200_000
DYADS_PER_TIE, DYADS_PER_CELL = 20, 100
_BYTES_PER_CELL = 20_000


def grouped(
    frame: DyadSet,
    formula: str,
    terms: Sequence[Term],
    bipartite: Hashable,
    missing: str,
    to_fit: bool,
) -> "Cells | None":
    """The cells of all dyads at risk, or None if the model needs a list or is faster with one."""
    from ..numerics.cells import all_cells

    sizes, share = np.diff(frame.node_start).astype(float), 1 if frame.directed else 0.5
    dyads = share * sizes @ (sizes - 1)
    least = LEAST_DYADS if to_fit else LEAST_TO_SIMULATE
    if dyads < max(least, DYADS_PER_TIE * len(frame.edge_keys)):
        return None
    reads = [*(term.cell_attributes(frame) for term in terms), formula_attributes(frame, formula)]
    if None in reads:
        return None
    side, period = sides(frame, bipartite), frame.node_period()
    kind, lacking = period if side is None else 2 * period + side, []
    for attr in dict.fromkeys(attr for attrs in reads for attr in attrs or ()):
        try:
            codes, levels = pd.factorize(frame.node_values(attr, "drop"))
        except TypeError:  # values such as lists, which the terms will reject in their own words
            return None
        kind = pd.factorize(kind * (len(levels) + 1) + codes + 1)[0]
        lacking += [attr] * bool(codes.min() < 0)
    kind = pd.factorize(kind)[0]
    kinds = np.bincount(period[np.unique(kind, return_index=True)[1]]).astype(float)
    if (count := share * kinds @ kinds) * DYADS_PER_CELL > dyads:
        return None
    require_memory(
        count * _BYTES_PER_CELL,
        f"A model of {dyads:,.0f} dyads among {kinds.sum():,.0f} kinds of node",
        "Use fewer attributes, or merge their values into fewer categories.",
    )
    cells = all_cells(kind, frame.node_start, frame.directed)
    if side is not None:
        source, target = cells.examples()
        cells = cells.take(side[source] != side[target])
    if lacking:  # one dyad a cell would miscount the nodes in the message
        nodes = np.flatnonzero(np.isin(kind, np.append(cells.first, cells.second)))
        for attr in lacking:
            pair_set(frame, nodes, nodes).node_values(attr, missing)
    return cells


def examples(frame: DyadSet, cells: "Cells") -> DyadSet:
    """One dyad of each cell, which counts for all of them."""
    return replace(pair_set(frame, *cells.examples()), counts=cells.size)
