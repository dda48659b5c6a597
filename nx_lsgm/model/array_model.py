"""A model set up on plain arrays."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..arrays.families import outcome
from ..arrays.sites import site_covariates, site_values
from ..arrays.terms import term_names
from ..arrays.weights import Custom, array_operator, custom_term
from ..errors import InputError
from ..numerics.lsgm.system import ListedSystem
from ..results.tables import label_index
from .models import Model
from .specification import check_terms


def specify_arrays(y: Any, X: Any, W: Any, family: str, **options: Any) -> tuple[Model, pd.Index]:
    """The model, and the labels of its sites. Raises unless the data determine the parameters."""
    kind, terms = outcome(family, **options), [custom_term(matrix) for matrix in _as_list(W)]
    if not hasattr(y, "__len__") or isinstance(y, str):
        raise InputError(f"y must be an array with one value a site, not {type(y).__name__}.")
    operators = [array_operator(term, len(y)) for term in terms]
    design, names, labels = site_covariates(X, len(y), _shared_labels(terms))
    values = site_values(kind.site_codes(y), labels)
    encoded = kind.encode(values, lambda site: repr(labels[site : site + 1].tolist()[0]))
    kind.check_estimable(design, values, names, None)
    check_terms(operators, term_names(terms, names))
    system = ListedSystem(kind.family(operators), design, operators)
    return Model(system, encoded, kind, kind.names(names), [*terms], len(values)), labels


def _as_list(W: Any) -> list[Any]:
    """A list of rows of numbers is one matrix."""
    if not isinstance(W, list | tuple):
        return [W]
    return list(W) if not W or isinstance(W[0], nx.Graph) or np.ndim(W[0]) == 2 else [W]


def _shared_labels(terms: list[Custom]) -> pd.Index | None:
    found = [term.labels for term in terms if term.labels is not None]
    if any(labels != found[0] for labels in found):
        raise InputError("Each labelled W must list the same sites in the same order. Reindex it.")
    return label_index(found[0], None) if found else None
