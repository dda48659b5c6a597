"""The text of a formula becomes terms, each a product of compiled factors.

Formulaic expands the operators. Each factor's names are then resolved here by where they stand:
a called name is a function, a name inside `same` and its kin is a node attribute, and any other
is a column. So the data's names cannot shadow a function, and never run as code.
"""

import ast
import re
from dataclasses import dataclass
from functools import lru_cache
from keyword import iskeyword
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from .attributes import suggestion

NODE_FUNCTIONS = (
    "same", "absdiff", "min", "max", "sum", "product", "both", "either", "source", "target",
)  # fmt: skip
POINTWISE = ("I", "Q", "C", "abs", "log", "log2", "log10", "exp", "exp2", "exp10")
TRANSFORMS = ("bs", "cr", "cs", "cc", "poly", "center", "scale", "standardize")
CONTRASTS = ("Treatment", "Sum", "Helmert", "Diff", "Poly")
_FUNCTIONS = (*NODE_FUNCTIONS, "lagged", *POINTWISE, *TRANSFORMS, *CONTRASTS)
_POINTWISE_NUMPY = ("where", "clip", "round", "isin")
# Quoted text gets a stand-in while the formula is parsed, and so does a name that looks like one.
_QUOTED = re.compile(r"""_quoted_\d+_|`[^`]*`|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""")
_STAND_IN = re.compile(r"_quoted_(\d+)_")


@dataclass(frozen=True)
class Factor:
    """One expression of a formula, and what it reads."""

    text: str
    code: CodeType
    attributes: tuple[str, ...]
    columns: tuple[str, ...]
    variables: tuple[str, ...]  # the columns and the calls, like same(x), that it is a function of
    lag: int  # the furthest that lagged() looks back
    pointwise: bool  # whether a dyad's value is the same whatever other dyads there are


Term = tuple[Factor, ...]  # the intercept is the empty product


def quote(name: str) -> str:
    """An attribute's or column's name as it can be written in a formula."""
    return name if name.isascii() and name.isidentifier() and not iskeyword(name) else repr(name)


def parse(formula: str) -> tuple[Term, ...]:
    """The intercept, if there is one, and then the terms in the order written."""
    if not isinstance(formula, str):
        raise InputError(f'A formula is text, such as "same(party)", not {formula!r}.')
    return ((),) if formula.strip() == "1" else _parse(formula)


@lru_cache(maxsize=256)
def _parse(formula: str) -> tuple[Term, ...]:
    from formulaic import Formula, SimpleFormula
    from formulaic.errors import FormulaicError

    quoted = list(dict.fromkeys(_QUOTED.findall(formula)))
    masked = _QUOTED.sub(lambda match: f"_quoted_{quoted.index(match[0])}_", formula)
    try:
        parsed = Formula(masked, _ordering="none")
        if not isinstance(parsed, SimpleFormula):
            raise InputError(
                f"The formula {formula!r} must be one right-hand side, with no '~' or '|': "
                f"the outcome is the tie."
            )
        terms = [
            tuple(_compile(f.expr, quoted) for f in term.factors if f.expr != "1")
            for term in parsed
        ]
    except (FormulaicError, SyntaxError) as error:
        reason = _unmask(str(getattr(error, "msg", error)).splitlines()[0], quoted)
        reason = reason.partition(". ")[0].rstrip(".")
        raise InputError(
            f"Cannot read the formula {formula!r}: {reason}. Put a name in backticks if it has "
            f"spaces or signs, or is a Python keyword."
        ) from None
    return tuple(sorted(terms, key=bool))


def _unmask(text: str, quoted: list[str]) -> str:
    return _STAND_IN.sub(lambda match: quoted[int(match[1])], text)


def _compile(expression: str, quoted: list[str]) -> Factor:
    text = _unmask(expression, quoted)
    resolver = _Resolver(text, quoted)
    # Formulaic reads `a.b` as one name, which is how R users write them.
    is_name = re.fullmatch(r"[^\W\d][\w.]*", expression)
    tree = ast.Name(expression) if is_name else ast.parse(expression.strip(), mode="eval").body
    body = ast.fix_missing_locations(ast.Expression(resolver.name_or_value(tree)))
    return Factor(
        resolver.columns[0] if is_name else text,
        compile(body, "<formula>", "eval"),
        tuple(dict.fromkeys(resolver.attributes)),
        tuple(dict.fromkeys(resolver.columns)),
        tuple(dict.fromkeys(resolver.variables)),
        resolver.lag,
        resolver.pointwise,
    )


class _Resolver(ast.NodeTransformer):
    """Rewrites names as ``_attribute("name")`` or ``_column("name")``, and notes them."""

    def __init__(self, text: str, quoted: list[str]) -> None:
        self.text, self.quoted = text, quoted
        self.attributes: list[str] = []
        self.columns: list[str] = []
        self.variables: list[str] = []
        self.lag, self.pointwise, self.on_nodes = 0, True, False

    def name_or_value(self, node: ast.expr) -> ast.expr:
        """Visit a place where quoted text is a name."""
        return self.visit_Name(node, True) if isinstance(node, ast.Name) else self.visit(node)

    def visit_Name(self, node: ast.Name, text_is_name: bool = False) -> ast.expr:
        name = _unmask(node.id, self.quoted)
        if name[0] == "`":
            name = name[1:-1]
        elif name[0] in "'\"":
            name = ast.literal_eval(name)
            if not text_is_name:
                return ast.Constant(name)
        (self.attributes if self.on_nodes else self.columns).append(name)
        if not self.on_nodes:
            self.variables.append(quote(name))
        reader = ast.Name("_attribute" if self.on_nodes else "_column", ast.Load())
        return ast.Call(reader, [ast.Constant(name)], [])

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if _module(node) in ("np", "contr"):
            return node
        if isinstance(node.value, ast.Name) and not hasattr(pd.Series, node.attr):
            return self.visit_Name(ast.Name(f"{node.value.id}.{node.attr}"))
        self.pointwise = False
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        self.pointwise = False
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = _unmask(ast.unparse(node.func), self.quoted)
        if isinstance(node.func, ast.Name) and name not in _FUNCTIONS:
            raise InputError(
                f"{self.text}: there is no function {name!r}. {suggestion(name, _FUNCTIONS)}"
            )
        if name in (*NODE_FUNCTIONS, "lagged"):
            if self.on_nodes:
                raise InputError(f"{self.text}: {name}() describes a dyad, and not a node.")
            self.variables.append(_unmask(ast.unparse(node), self.quoted))
        if name == "lagged":
            self.lag = max(self.lag, self._lag(node))
            return node
        if name in NODE_FUNCTIONS:
            if len(node.args) != 1 or node.keywords:
                raise InputError(f"{self.text}: {name}() takes one node attribute.")
            self.on_nodes = True
            node.args = [self.name_or_value(node.args[0])]
            self.on_nodes = False
            return node
        takes_data = name in (*POINTWISE, *TRANSFORMS)
        if _module(node.func) == "np":
            takes_data = True
            is_ufunc = isinstance(getattr(np, name[3:], None), np.ufunc)
            self.pointwise &= is_ufunc or name[3:] in _POINTWISE_NUMPY
        elif not isinstance(node.func, ast.Name):
            node.func = self.visit(node.func)
        self.pointwise &= name not in TRANSFORMS
        node.args = [
            self.name_or_value(arg) if takes_data and i == 0 else self._option(arg)
            for i, arg in enumerate(node.args)
        ]
        for keyword in node.keywords:
            keyword.value = self._option(keyword.value)
        return node

    def _option(self, node: ast.expr) -> ast.expr:
        return node if isinstance(node, ast.Name) and node.id in CONTRASTS else self.visit(node)

    def _lag(self, node: ast.Call) -> int:
        lags = [getattr(arg, "value", None) for arg in node.args] or [1]
        if node.keywords or len(lags) > 1 or not isinstance(lags[0], int) or lags[0] < 1:
            raise InputError(
                f"{self.text}: lagged() is the tie one period earlier, and lagged(2) two."
            )
        return lags[0]


def _module(node: ast.expr) -> str | None:
    """The first name of a dotted one."""
    return ast.unparse(node).partition(".")[0] if isinstance(node, ast.Attribute) else None
