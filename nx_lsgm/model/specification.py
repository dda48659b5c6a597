"""A model set up on data: what `fit` estimates and `simulate` draws from."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.dyads import DyadSet, dyad_set
from ..arrays.families import outcome
from ..arrays.formula import design
from ..arrays.graph import Panel
from ..arrays.networks import Blank, Ties
from ..arrays.options import check_choice, require_memory
from ..arrays.outcomes import Outcome
from ..arrays.terms import Term, as_terms, term_names
from ..errors import InputError, NotEstimableError
from ..numerics.lsgm.system import ListedSystem, System
from ..numerics.operators.base import Operator
from ..numerics.rank import dependent_columns

_BYTES_PER_DYAD, _BYTES_PER_ENTRY = 160, 60  # an entry is one dyad's part in one parameter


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
        assert self.dyads is not None
        values = self.outcome.decode(y)
        present = np.flatnonzero(values)
        drawn = self.dyads.source[present], self.dyads.target[present], values[present]
        source, target, value = map(np.concatenate, zip(drawn, self._left_out, strict=True))
        order = np.argsort(source, kind="stable")
        return Ties(source[order], target[order], value[order])

    def network(self, y: Any) -> Any:
        """A configuration in the form of the input: a graph, a panel or an array."""
        if self.blank is None:
            return self.outcome.labelled(self.outcome.decode(y))
        ties = self.ties(y)
        ties = ties._replace(value=self.outcome.labelled(ties.value))
        return self.blank.filled(ties, self.outcome.weight)

    @cached_property
    def _left_out(self) -> Ties:
        dyads = self.dyads
        assert dyads is not None
        tied = np.flatnonzero(dyads.y)
        out = ~np.isin(dyads.edge_keys, dyads.keys(dyads.source[tied], dyads.target[tied]))
        out &= dyads.edge_values != 0
        return Ties(*np.divmod(dyads.edge_keys[out], len(dyads.nodes)), dyads.edge_values[out])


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
    codes = kind.edge_codes(data)
    listed = dyad_set(data, dyads, bipartite=bipartite, weight=kind.weight, codes=codes)
    listed, dropped = replace(listed, kinds=kind.kinds()), {}
    for term in terms:
        keep = term.usable(listed, missing)
        if not keep.all():
            dropped[f"no value for {term.name}"] = int((~keep).sum())
            listed = listed.take(keep)
    covariates = design(listed, formula, missing=missing)
    listed = listed.take(covariates.keep)
    if not len(listed):
        raise NotEstimableError("There are no dyads to model. A graph needs at least two nodes.")
    require_memory(
        len(listed) * (_BYTES_PER_DYAD + _BYTES_PER_ENTRY * (len(covariates.names) + len(terms))),
        f"A model of {len(listed):,} dyads",
        "Pass `dyads` to say which pairs are at risk, or use a smaller graph.",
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
    names, dropped = kind.names(covariates.names), dropped | covariates.dropped
    return Model(system, y, kind, names, terms, len(listed), listed, Blank(listed), dropped)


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
    fields = np.column_stack([operator.fields(probe)[0] for operator in operators])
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
