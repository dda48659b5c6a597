"""Ties whose value is one of a few labels: grades in an order, or kinds in none."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
import pandas as pd

from ..errors import InputError, NotEstimableError
from .checks import check_design, check_varies, checked_baseline
from .graph import Panel, as_panel
from .options import require_memory
from .outcomes import Outcome

if TYPE_CHECKING:
    from ..numerics.lsgm.categorical import Categorical
    from ..numerics.operators.base import Operator

_MOST_LEVELS = 30
_NO_EDGE = "none"


class Labelled(Outcome):
    """A label's code is its place among the levels, counted from that of no edge."""

    options = ("levels",)

    def __init__(self, weight: str | None, levels: Any = None) -> None:
        super().__init__(weight)
        self.levels = None if levels is None else _checked_levels(levels)
        self.code: dict[Any, int] = {}
        self.label: dict[float, Any] = {}
        self.categories = np.empty(0)  # the codes in the model, in order

    def _natural_order(self, found: list[Any], where: Callable[[Any], str]) -> list[Any]:
        raise NotImplementedError

    def family(self, operators: Sequence["Operator"] = ()) -> "Categorical":
        raise NotImplementedError

    def edge_codes(self, data: nx.Graph | Panel) -> Mapping[Any, int]:
        edges = [
            (period, (u, v), value)
            for period, G in as_panel(data).items()
            for u, v, value in G.edges.data(self.weight)
            if u != v
        ]

        def name(i: int) -> str:
            period, edge, _ = edges[i]
            return f"Edge {edge!r}" + ("" if period is None else f" in period {period!r}")

        self._learn([value for _, _, value in edges], name, repr(self.weight))
        return self.code

    def site_codes(self, y: Any) -> Any:
        dtype = getattr(y, "dtype", None)
        if self.levels is None and isinstance(dtype, pd.CategoricalDtype):
            self.levels = _checked_levels(dtype.categories)
        raw = np.asarray(y, object)
        self._learn(raw.ravel().tolist(), lambda i: f"Site {i}", "value")
        codes = np.reshape([self.code[value] for value in raw.flat], raw.shape)
        labelled = isinstance(y, pd.Series | pd.DataFrame)
        return pd.DataFrame(codes, y.index) if labelled else codes

    def _learn(self, raw: list[Any], name: Callable[[int], str], what: str) -> None:
        try:
            place, uniques = pd.factorize(np.fromiter(raw, object, len(raw)))
        except TypeError:
            raise InputError(f"Each {what} must be one word or number, not a list.") from None
        if (place < 0).any():
            raise InputError(
                f"{name(int(place.argmin()))} has no {what} ({(place < 0).sum():,} in all). "
                f"Fill it in, or check the name."
            )
        found = [value for value in uniques.tolist() if value != 0]

        def where(value: Any) -> str:
            return f"{name(raw.index(value))} has the value {value!r}"

        levels = self.levels or self._natural_order(found, where)
        if len(levels) > _MOST_LEVELS:
            raise InputError(
                f"There are {len(levels):,} levels, and the most is {_MOST_LEVELS}. Merge some, or "
                f'use family="poisson" or "gaussian".'
            )
        for value in found:
            if value not in levels:
                raise InputError(f"{where(value)}, which is not in levels={levels!r}. Add it.")
        levels = levels if 0 in levels else [0, *levels]
        self.code = {level: i - levels.index(0) for i, level in enumerate(levels)}
        self.label = {code: level for level, code in self.code.items()}

    def encode(self, values: np.ndarray, describe: Callable[[int], str]) -> np.ndarray:
        given = [code for code in self.label if code] if self.levels else []
        self.categories = np.union1d(values, given)
        if len(self.categories) < 2:
            raise NotEstimableError(
                "Every dyad has the same value, so there is nothing to explain. To simulate, name "
                "the possible values in `levels`."
            )
        size = 40 * len(values) * len(self.categories) ** 2
        require_memory(size, f"{len(self.categories)} levels", "Merge some of them.")
        return self.statistics(values)

    def statistics(self, values: np.ndarray) -> np.ndarray:
        return self.family().table[self.categories.searchsorted(values)].T.ravel()

    def means(self, y: np.ndarray) -> np.ndarray:
        table = self.family().table
        shifts = y.reshape(table.shape[1], -1).T - table[0]
        chances = shifts @ np.linalg.inv(table[1:] - table[0])
        return np.column_stack([1 - chances.sum(axis=1), chances]).clip(0, 1)

    def labelled(self, values: np.ndarray) -> np.ndarray:
        labels = pd.Series(list(self.label.values()), list(self.label), object)
        return labels[values.astype(int)].infer_objects().to_numpy()

    def level_codes(self) -> dict[float, str]:
        return {code: self._name(code) for code in self.categories}

    def _name(self, code: float) -> str:
        if code:
            return _text(self.label[code])
        taken = _NO_EDGE in self.code or all(isinstance(level, Real) for level in self.code)
        return "0" if taken else _NO_EDGE

    def check_estimable(
        self, X: np.ndarray, values: np.ndarray, names: Sequence[str], counts: np.ndarray | None
    ) -> None:
        check_varies(values)
        for code in np.setdiff1d(self.categories, values):
            raise NotEstimableError(
                f"No dyad has the level {self.label[code]!r}, so its coefficient is infinite. "
                f"Leave it out of `levels`: an absent edge is a level already."
            )
        check_design(X, names)
        checked_baseline(self.family(), X, self.statistics(values), self.names(list(names)))


class Grades(Labelled):
    effect = "the log odds of each level against the one below"

    def _natural_order(self, found: list[Any], where: Callable[[Any], str]) -> list[Any]:
        for value in found:
            if not _is_whole(value) or value < 0:
                raise InputError(
                    f"{where(value)}, but grades are whole numbers from 0 up. List any others in "
                    f"`levels`, lowest first."
                )
        return sorted(found)

    def family(self, operators: Sequence["Operator"] = ()) -> "Categorical":
        from ..numerics.lsgm.categorical import Ordinal

        return Ordinal(np.arange(len(self.categories)) - self._below_zero())

    def _below_zero(self) -> int:
        return int(np.count_nonzero(self.categories < 0))

    def decode(self, y: np.ndarray) -> np.ndarray:
        scores = y.reshape(len(self.categories) - 1, -1)[0]
        return self.categories[scores.astype(int) + self._below_zero()]

    def names(self, covariates: list[str]) -> list[str]:
        return [*covariates, *(f"step[{level}]" for level in self.level_names()[2:])]


class Kinds(Labelled):
    effect = "the log odds of its kind against the first"

    def _natural_order(self, found: list[Any], where: Callable[[Any], str]) -> list[Any]:
        for value in found:
            if isinstance(value, Real) and not _is_whole(value):
                raise InputError(
                    f"{where(value)}, but kinds are words or whole numbers. List any others in "
                    f'`levels`, or use family="gaussian".'
                )
        return sorted(found, key=lambda v: (0, v, "") if isinstance(v, Real) else (1, 0, str(v)))

    def family(self, operators: Sequence["Operator"] = ()) -> "Categorical":
        from ..numerics.lsgm.categorical import Multinomial

        return Multinomial(len(self.categories))

    def decode(self, y: np.ndarray) -> np.ndarray:
        layers = len(self.categories) - 1
        return self.categories[(np.arange(1, layers + 1) @ y.reshape(layers, -1)).astype(int)]

    def names(self, covariates: list[str]) -> list[str]:
        return [f"{name}[{kind}]" for kind in self.level_names()[1:] for name in covariates]

    def amounts(self, values: np.ndarray) -> tuple[np.ndarray, str]:
        """The ties of the kind in which the rows differ most."""
        kinds = self.categories[self.categories != 0]
        kind = max(kinds, key=lambda code: np.count_nonzero(np.diff(values == code, axis=0)))
        return 1.0 * (values == kind), f", of kind {self._name(kind)}"

    def kinds(self) -> dict[float, str]:
        return {code: self._name(code) for code in self.label}


def _checked_levels(levels: Any) -> list[Any]:
    problem = InputError(f"levels must be a list of distinct values in order, not {levels!r}.")
    if isinstance(levels, str | set | frozenset) or not isinstance(levels, Iterable):
        raise problem
    listed = levels.tolist() if hasattr(levels, "tolist") else levels
    listed = [0 if level is None else level for level in listed]
    if not listed or any(
        not np.isscalar(level) and not isinstance(level, tuple) for level in listed
    ):
        raise problem
    if len(set(listed)) < len(listed) or len(set(map(_text, listed))) < len(listed):
        raise problem
    return listed


def _is_whole(value: Any) -> bool:
    return isinstance(value, Real | np.bool_) and float(value).is_integer()


def _text(level: Any) -> str:
    return str(int(level)) if isinstance(level, float) and level.is_integer() else str(level)
