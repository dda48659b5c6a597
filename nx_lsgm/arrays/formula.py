"""A formula and a set of dyads become a design matrix."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from math import prod
from numbers import Real
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from ..errors import InputError, LSGMError
from .attributes import attribute_names, suggestion, unknown_attribute
from .dyads import DyadSet
from .formula_syntax import NODE_FUNCTIONS, Factor, Term, parse, quote
from .graph import Panel, as_panel
from .options import check_choice, require_memory

__all__ = ["Design", "design", "formula_attributes", "quote", "term_values"]

_OF_TWO_ENDS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "same": np.equal,
    "absdiff": lambda a, b: np.abs(a - b),
    "min": np.minimum,
    "max": np.maximum,
    "sum": np.add,
    "product": np.multiply,
    "both": np.minimum,
    "either": np.maximum,
}


@dataclass(frozen=True, eq=False)
class Design:
    """The covariates of the dyads where ``keep`` holds, and why the others were dropped."""

    X: np.ndarray
    names: list[str]
    keep: np.ndarray
    dropped: dict[str, int]
    terms: list[int]  # for each column, the position of its term in the formula


def design(dyads: DyadSet, formula: str, *, missing: str = "raise") -> Design:
    """The design matrix: ``Intercept``, then the formula's terms in the order written."""
    terms = parse(formula)
    factors = _factors(terms)
    keep, dropped = usable_rows(dyads, factors, missing)
    kept = dyads.take(keep)
    if dropped and not len(kept):
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in dropped.items())
        raise InputError(f"No dyad is left to model ({reasons}). Remove the term that drops them.")
    X, names, origins = _matrix(terms, evaluate(kept, factors), len(kept))
    return Design(X, names, keep, dropped, origins)


def term_values(dyads: DyadSet, term: str, missing: str = "raise") -> np.ndarray:
    """One term's value for each dyad, as floats or objects. A dropped dyad has NaN."""
    terms = [factors for factors in parse(term) if factors]
    if len(terms) != 1:
        raise InputError(f'Expected one term, such as "either(major)", not {term!r}.')
    keep, _ = usable_rows(dyads, terms[0], missing)
    parts = [_unwrap(part) for part in evaluate(dyads.take(keep), terms[0]).values()]
    if all(map(_is_plain, parts)):
        values = np.full(len(dyads), np.nan)
        values[keep] = prod(parts)
    elif len(parts) == 1 and np.ndim(parts[0]) == 1:
        values = np.full(len(dyads), np.nan, object)
        values[keep] = np.asarray(parts[0], object)
    else:
        raise InputError(f"{term} has several columns. Give a term with one value a dyad.")
    return values


def formula_attributes(data: DyadSet | nx.Graph | Panel, formula: str) -> list[str] | None:
    """The node attributes that fix a dyad's covariates in its period, or None if more matters."""
    factors = _factors(parse(formula))
    if any(f.lag or set(f.columns) - {"period"} or not f.pointwise for f in factors):
        return None
    wanted = list(dict.fromkeys(name for factor in factors for name in factor.attributes))
    graphs = data.graphs if isinstance(data, DyadSet) else list(as_panel(data).values())
    for name in wanted:
        if not any(name in attributes for G in graphs for _, attributes in G.nodes.data()):
            raise unknown_attribute(name, attribute_names(graphs))
    return wanted


def _factors(terms: Iterable[Term]) -> list[Factor]:
    return list({factor.text: factor for term in terms for factor in term}.values())


def usable_rows(
    dyads: DyadSet, factors: Iterable[Factor], missing: str
) -> tuple[np.ndarray, dict[str, int]]:
    """Which dyads have all that the factors read, and how many were lost for each reason."""
    check_choice("missing", missing, ("raise", "drop"))
    keep, dropped = np.ones(len(dyads), bool), {}
    if lag := max((factor.lag for factor in factors), default=0):
        if len(dyads.periods) <= lag:
            raise InputError(f"lagged() needs a panel of at least {lag + 1} periods.")
        keep[: dyads.start[lag]] = False
        dropped["no previous period"] = int(dyads.start[lag])

    for name in dict.fromkeys(name for factor in factors for name in factor.attributes):
        if name in dyads.table.columns and name not in dyads.attribute_names():
            raise InputError(f"{name!r} is a column of `dyads`, not a node attribute: use it bare.")
        absent = pd.isna(dyads.node_values(name, "drop").array)
        if absent.any() and (lost := keep & (absent[dyads.source] | absent[dyads.target])).any():
            dyads.take(keep).node_values(name, missing)  # raises, unless asked to drop
            dropped[f"missing {name}"] = dyads.total(lost)
            keep &= ~lost

    for name in dict.fromkeys(name for factor in factors for name in factor.columns):
        if (lost := keep & pd.isna(_column(dyads, name).array)).any():
            if missing == "raise":
                raise InputError(
                    f"Dyad {dyads.describe(int(lost.argmax()))} has no {name!r} ({lost.sum():,} "
                    f'of {len(dyads):,} dyads lack it). Fill it in, or pass missing="drop".'
                )
            dropped[f"missing {name}"] = dropped.get(f"missing {name}", 0) + int(lost.sum())
            keep &= ~lost
    return keep, {reason: count for reason, count in dropped.items() if count}


def _column(dyads: DyadSet, name: str) -> pd.Series:
    if name in dyads.table.columns:
        return dyads.table[name]
    if name == "period" and dyads.is_panel:
        return pd.Series(dyads.periods).repeat(np.diff(dyads.start)).reset_index(drop=True)
    attributes = dyads.attribute_names()
    if name in attributes:
        raise InputError(
            f"{name!r} is a node attribute, and a dyad has two ends. Write same({quote(name)}), "
            f"absdiff({quote(name)}) or another of {', '.join(NODE_FUNCTIONS[2:])}."
        )
    hint = suggestion(name, [*dyads.table.columns, *attributes])
    raise InputError(f"{name!r} is neither a column of `dyads` nor a node attribute. {hint}")


def evaluate(dyads: DyadSet, factors: Iterable[Factor]) -> dict[str, Any]:
    """Each factor's value on dyads that lack nothing: floats, or what formulaic can encode."""
    return {factor.text: _Scope(dyads, factor.text).evaluate(factor) for factor in factors}


class _Scope(dict[str, Any]):
    """All the names that a factor's code can see."""

    def __init__(self, dyads: DyadSet, text: str) -> None:
        super().__init__({name: partial(self._of_ends, name) for name in NODE_FUNCTIONS})
        self.update(np=np, abs=np.abs, I=_unwrap, Q=_unwrap, C=_categorical, lagged=self._lagged)
        self.update(_attribute=self._attribute, _column=lambda name: _tidy(_column(dyads, name)))
        self.dyads, self.text = dyads, text
        self.used = np.empty(0, int)

    def __missing__(self, name: str) -> Any:
        from formulaic.transforms import TRANSFORMS

        return TRANSFORMS[name]

    def evaluate(self, factor: Factor) -> Any:
        if factor.attributes:
            self.used = np.flatnonzero(self.dyads.at_risk())
        try:
            with np.errstate(all="ignore"):
                return self._checked(eval(factor.code, {"__builtins__": {}}, self))
        except (LSGMError, MemoryError):
            raise
        except Exception as error:  # the expression is the user's, and can fail in any way
            raise InputError(f"Cannot compute {self.text}: {error}") from error
        finally:
            self.clear()  # its bound methods would keep the dyads alive until a collection

    def _checked(self, value: Any) -> Any:
        """A factor's value, once it is known to be finite and one a dyad."""
        inner = _unwrap(value)
        if _is_categorical(value):
            columns = [inner]
        elif isinstance(inner, dict):
            columns = list(inner.values())
        elif np.ndim(inner) == 2:
            columns = list(np.asarray(inner).T)
        else:
            value = self._one_each(inner, len(self.dyads), "dyad")
            value = value.astype(float, copy=False) if _is_plain(value) else _as_categories(value)
            columns = [value]
        for column in columns:
            self._require_finite(column, lambda row: f"dyad {self.dyads.describe(row)}")
        return value

    def _one_each(self, value: Any, count: int, what: str) -> Any:
        if np.shape(value) != (count,):
            raise InputError(f"{self.text} must have one value for each {what}.")
        return value if _is_plain(value) else _tidy(pd.Series(value))

    def _require_finite(self, values: Any, describe: Callable[[int], str]) -> None:
        bad = ~np.isfinite(values) if _is_plain(values) else np.asarray(pd.isna(values))
        if bad.any():
            first = int(bad.argmax())
            raise InputError(
                f"{self.text} meets the value {np.asarray(values)[first]} at {describe(first)} "
                f"({bad.sum():,} in all). Mend the data or the expression: np.log1p allows zeros."
            )

    def _attribute(self, name: str) -> Any:
        values = self.dyads.node_values(name, "drop")
        return _tidy(values if len(self.used) == len(values) else values.iloc[self.used])

    def _of_ends(self, function: str, values: Any) -> Any:
        dyads = self.dyads
        if function in ("source", "target") and not dyads.directed:
            raise InputError(
                f"{self.text}: an undirected dyad has no {function}. "
                f"Use min(), max(), sum() or absdiff(), or a DiGraph."
            )
        values = self._one_each(_unwrap(values), len(self.used), "node")
        self._require_finite(values, lambda i: f"node {dyads.describe_node(self.used[i])}")
        if function == "same":
            values = values if _is_plain(values) else pd.factorize(values)[0]
        elif function in _OF_TWO_ENDS:
            values = self._numbers(function, values)
        slot = np.zeros(len(dyads.nodes), np.intp)
        slot[self.used] = np.arange(len(self.used))
        if not _is_plain(values):
            return pd.Series(_as_categories(values).array[slot[getattr(dyads, function)]])
        values = values[slot]
        if function not in _OF_TWO_ENDS:
            return values[getattr(dyads, function)]
        ends = values.take(dyads.source), values.take(dyads.target)
        return _OF_TWO_ENDS[function](*ends).astype(float, copy=False)

    def _numbers(self, function: str, values: Any) -> np.ndarray:
        binary = function in ("both", "either")
        if _is_plain(values) and (not binary or ((values == 0) | (values == 1)).all()):
            return values.astype(float, copy=False)
        listed = values.tolist()
        odd = (not isinstance(v, Real) or (binary and v not in (0, 1)) for v in listed)
        first = next((i for i, is_odd in enumerate(odd) if is_odd), 0)
        found = f"node {self.dyads.describe_node(self.used[first])} has {listed[first]!r}"
        if binary:
            raise InputError(
                f"{self.text} needs true or false (1 or 0), but {found}. "
                f"Write a comparison, as in {function}(name == {listed[first]!r})."
            )
        raise InputError(
            f"{self.text} needs numbers, but {found}. Use same() for categories, "
            f"or convert the attribute to numbers."
        )

    def _lagged(self, lag: int = 1) -> Any:
        before = self.dyads.earlier(lag)
        source, target = before[self.dyads.source], before[self.dyads.target]
        ties = np.where((source >= 0) & (target >= 0), self.dyads.ties(source, target), 0.0)
        if (kinds := self.dyads.kinds) is None:
            return ties
        return pd.Series(pd.Categorical(pd.Series(ties).map(kinds), list(kinds.values())))


def _unwrap(value: Any) -> Any:
    """A value without formulaic's wrapper."""
    return getattr(value, "__wrapped__", value)


def _is_plain(value: Any) -> bool:
    return type(value) is np.ndarray and value.ndim == 1 and value.dtype.kind in "biuf"


def _is_categorical(value: Any) -> bool:
    metadata = getattr(value, "__formulaic_metadata__", None)
    return metadata is not None and metadata.kind.value == "categorical"


def _tidy(values: pd.Series) -> Any:
    """Truth values and numbers as an array, and anything else as a Series."""
    if values.dtype == object:
        values = values.infer_objects()
        if values.dtype == object and all(isinstance(v, Real | np.bool_) for v in values):
            return values.to_numpy(float)
    kind = values.dtype.kind
    if kind == "b":
        return values.to_numpy(bool)
    if kind not in "iuf":
        return values.reset_index(drop=True)
    # Floats cannot overflow in a product, but they would merge long whole-number codes.
    numbers = values.to_numpy(float)
    return values.to_numpy() if kind != "f" and (np.abs(numbers) >= 2**53).any() else numbers


def _as_categories(values: Any) -> pd.Series:
    """Categories in an order that does not depend on the order of the rows."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values.cat.remove_unused_categories()
    if values.dtype.kind == "f" and ((values % 1 == 0) & (np.abs(values) < 2**53)).all():
        values = values.astype(np.int64)
    codes, levels = pd.factorize(values)
    try:
        order = np.argsort(np.asarray(levels))
    except TypeError:
        order = np.argsort([repr(level) for level in levels])
    codes = np.append(np.argsort(order), -1)[codes]
    return pd.Series(pd.Categorical.from_codes(codes, levels[order]))


def _categorical(values: Any, *args: Any, **options: Any) -> Any:
    from formulaic.transforms import C

    values = _as_categories(_unwrap(values))
    levels = options.get("levels")
    if levels is not None and (unlisted := [v for v in values.cat.categories if v not in levels]):
        raise ValueError(f"`levels` leaves out {unlisted[0]!r}")
    return C(values, *args, **options)


def _width(value: Any) -> int:
    value = _unwrap(value)
    if isinstance(value, pd.Series):
        return len(value.cat.categories)
    return len(value) if isinstance(value, dict) else prod(value.shape[1:])


def _matrix(
    terms: tuple[Term, ...], values: dict[str, Any], n: int
) -> tuple[np.ndarray, list[str], list[int]]:
    plain = all(map(_is_plain, values.values()))
    width = sum(prod(_width(values[factor.text]) for factor in term) for term in terms)
    require_memory(
        8 * n * width * (1 if plain else 3),
        f"A design of {n:,} dyads by {width:,} columns",
        "Use fewer terms or categories, or fewer dyads.",
    )
    if plain:
        names = [":".join(factor.text for factor in term) or "Intercept" for term in terms]
        columns = [[values[factor.text] for factor in term] for term in terms]
        X = stack_columns([prod(c[1:], start=c[0]) if c else np.ones(n) for c in columns], n)
        return X, names, list(range(len(terms)))

    from formulaic import SimpleFormula
    from formulaic.materializers import PandasMaterializer
    from formulaic.parser import types

    def lookups(term: Term) -> list[types.Factor]:
        found = [types.Factor(factor.text, eval_method="lookup") for factor in term]
        return found or [types.Factor("1", eval_method="literal")]

    formula = SimpleFormula([types.Term(lookups(term)) for term in terms], _ordering="none")
    materializer = PandasMaterializer(pd.DataFrame(index=range(n)), context=values)
    matrix = materializer.get_model_matrix(formula, output="numpy", na_action="ignore")
    spec = matrix.model_spec
    origins = [i for i, term in enumerate(spec.structure) for _ in term.columns]
    return np.ascontiguousarray(_unwrap(matrix), float), list(spec.column_names), origins


def stack_columns(parts: list[np.ndarray], n: int) -> np.ndarray:
    """Columns and matrices side by side in C order, copied in blocks that stay in the cache."""
    parts = [part[:, None] if part.ndim == 1 else part for part in parts]
    X = np.empty((n, sum(part.shape[1] for part in parts)))
    for start in range(0, n if parts else 0, 4096):
        rows = slice(start, start + 4096)
        np.concatenate([part[rows] for part in parts], axis=1, out=X[rows])
    return X
