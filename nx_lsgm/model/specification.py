"""From a graph, a formula and terms to a model, with its dyads listed or in cells."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.dyads import DyadSet, dyad_set, node_set
from ..arrays.families import outcome
from ..arrays.formula import Design, design
from ..arrays.graph import Panel
from ..arrays.grouping import examples, grouped
from ..arrays.networks import Blank
from ..arrays.options import check_choice, require_memory
from ..arrays.outcomes import Outcome
from ..arrays.terms import Term, as_terms, term_names
from ..errors import InputError, NotEstimableError, TooLargeError
from ..numerics.cells import Cells
from ..numerics.lsgm.system import ListedSystem
from ..numerics.lsgm.unlisted import UnlistedSystem
from ..numerics.operators.base import Operator
from ..numerics.rank import dependent_columns
from ..numerics.tie_set import site_ids
from .models import Model, UnlistedModel

_BYTES_PER_DYAD, _BYTES_PER_ENTRY = 160, 60  # an entry is one dyad's part in one parameter
# A free chain over unlisted dyads has collapsed at ten times the observed ties, and at least:
_MOST_TIES_FITTED, _MOST_TIES_SIMULATED = 10**6, 10**7
_NO_LIST = (
    "Binary ties need no list with shared_node, reciprocal or class terms, if each covariate is a "
    "function of node attributes that have few values."
)


def specify(
    data: nx.Graph | Panel,
    formula: str,
    dependence: Any,
    *,
    dyads: pd.DataFrame | None,
    bipartite: Hashable,
    family: str,
    weight: str | None,
    missing: str,
    to_fit: bool,
    **family_options: Any,
) -> Model:
    """With ``to_fit``, raise unless the data can determine the parameters."""
    check_choice("missing", missing, ("raise", "drop"))
    terms, kind = as_terms(dependence), outcome(family, weight, **family_options)
    frame, cells = node_set(data, kind.weight, kind.edge_codes(data)), None
    if dyads is None and kind.weight is None and kind.is_binary:
        cells = grouped(frame, formula, terms, bipartite, missing, to_fit)
    try:
        listed = examples(frame, cells) if cells else dyad_set(frame, dyads, bipartite=bipartite)
    except TooLargeError as error:
        raise TooLargeError(f"{error} {_NO_LIST}") from None
    listed, dropped = replace(listed, kinds=kind.kinds()), {}
    for term in terms:
        keep = term.usable(listed, missing)
        if not keep.all():
            dropped[f"no value for {term.name}"] = listed.total(~keep)
            listed = listed.take(keep)
    covariates = design(listed, formula, missing=missing)
    listed = listed.take(covariates.keep)
    if not len(listed):
        raise NotEstimableError("There are no dyads to model. A graph needs at least two nodes.")
    dropped |= covariates.dropped
    if cells:
        inner, y = _unlisted(cells, listed, covariates, terms, kind, to_fit)
        size, blank = listed.total(), Blank(frame)
        return UnlistedModel(inner, y, kind, covariates.names, terms, size, frame, blank, dropped)
    require_memory(
        len(listed) * (_BYTES_PER_DYAD + _BYTES_PER_ENTRY * (len(covariates.names) + len(terms))),
        f"A model of {len(listed):,} dyads",
        "Pass `dyads` to say which pairs are at risk, or use a smaller graph. " + _NO_LIST,
    )
    y = kind.encode(listed.y, listed.describe)
    if to_fit:
        kind.check_estimable(covariates.X, listed.y, covariates.names, None)
    operators = [term.operator(listed) for term in terms]
    for term, operator in zip(terms, operators, strict=True):
        if not (kind.is_binary or operator.is_linear):
            raise InputError(
                f"{term.name}() is for binary ties, not family={family!r}. Use shared_node()."
            )
    if to_fit:
        check_terms(operators, term_names(terms))
    system = ListedSystem(kind.family(operators), covariates.X, operators)
    names = kind.names(covariates.names)
    return Model(system, y, kind, names, terms, len(listed), listed, Blank(listed), dropped)


def _unlisted(
    cells: Cells, kept: DyadSet, covariates: Design, terms: list[Term], kind: Outcome, to_fit: bool
) -> tuple[UnlistedSystem, np.ndarray]:
    """The system and its ties, over the cells whose example is among those ``kept``."""
    places = cells.of_pairs(kept.source, kept.target)
    cells = cells.take(np.bincount(places, minlength=len(cells.size)) > 0)
    y = site_ids(*np.divmod(kept.edge_keys, len(kept.nodes)))
    y = y[cells.of_sites(y) >= 0]
    most = max(10 * len(y), _MOST_TIES_FITTED if to_fit else _MOST_TIES_SIMULATED)
    operators = [term.cellwise(cells, kept) for term in terms]
    system = UnlistedSystem(cells, covariates.X, operators, most)
    if to_fit:
        ties = np.bincount(cells.of_sites(y), minlength=len(cells.size))
        kind.check_estimable(covariates.X, ties / cells.size, covariates.names, cells.size)
    if to_fit and terms:
        probe = np.random.default_rng(0).random((1, len(cells.size))) + 0.5
        fields = np.hstack(
            [np.vstack([op.apply(probe) for op in operators]), system.rows(y).observed]
        )
        _check_fields(fields.T, term_names(terms))
    return system, y


def check_terms(operators: Sequence[Operator], names: Sequence[str]) -> None:
    """Raise if a W is zero, or a combination of the others."""
    if not operators:
        return
    size = operators[0].size
    probe = np.random.default_rng(0).random((1, size)) + 0.5
    if len(operators) == 1 and operators[0].cost > 64 and size > 1000:
        probe[0, np.arange(size) % 16 > 0] = 0  # a sparse probe is cheaper, and mostly enough
        if np.abs(operators[0].fields(probe)).max() > 1e-9:
            return
        probe = np.ones((1, size))
    _check_fields(np.column_stack([operator.fields(probe)[0] for operator in operators]), names)


def _check_fields(fields: np.ndarray, names: Sequence[str]) -> None:
    for k, others in dependent_columns(fields).items():
        if not others:
            raise NotEstimableError(
                f"{names[k]} ties no dyad to another: its W is zero. Check the attribute and any "
                f"radius, or remove the term."
            )
        raise NotEstimableError(
            f"{names[k]} is collinear with {', '.join(names[j] for j in others)}, so their effects "
            f"cannot be told apart. Remove one of them."
        )
