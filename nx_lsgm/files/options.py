"""The readers' options, and how messages name them."""

import json
import re
import shlex
from collections.abc import Hashable
from dataclasses import dataclass

from ..arrays.options import check_choice
from ..errors import InputError

FORMATS = ("edges", "matrix", "adjlist", "graphml", "gml", "gexf", "pajek")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
_HINT = re.compile(r'`([a-z_]+)=(True|False|"(?:[^"\\]|\\.)*")`')


@dataclass(frozen=True)
class ReadOptions:
    """What the user said about the input. None leaves the choice to the reader."""

    panel: bool = False
    directed: bool | None = None
    source: Hashable = None
    target: Hashable = None
    weight: Hashable = None
    tie: Hashable = None
    period: Hashable = None
    node_id: Hashable = None
    node_period: Hashable = None
    format: str | None = None
    header: bool | None = None
    node_header: bool | None = None
    sep: str | None = None
    comments: bool | None = None
    decimal: str | None = None
    date_format: str | None = None
    encoding: str = "utf-8"
    node_encoding: str | None = None
    sheet: str | None = None
    node_sheet: str | None = None

    def __post_init__(self) -> None:
        for name in ("directed", "header", "node_header", "comments"):
            check_choice(name, getattr(self, name), (None, True, False))
        check_choice("format", self.format, (None, *FORMATS))
        check_choice("decimal", self.decimal, (None, ".", ","))
        if self.sep is not None:
            sep = _SEPARATOR_NAMES.get(self.sep, self.sep)
            if not isinstance(sep, str) or len(sep.encode()) != 1 or sep in '"\r\n':
                raise InputError(f'sep must be one character, "tab" or "space", not {sep!r}.')
            object.__setattr__(self, "sep", sep)


def names_column(option: Hashable) -> bool:
    """None leaves a role to the reader, False says that no column has it, and 0 is a column."""
    return option is not None and option is not False


def hint(option: str, value: str | bool = "NAME") -> str:
    """An option as every message spells it, which ``as_flags`` can find again."""
    spelled = value if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)
    return f"`{option}={spelled}`"


def as_flags(message: str) -> str:
    """The message with its options spelled for the command line.

    >>> as_flags(f"Pass {hint('node_id', 'full name')} or {hint('header', False)}.")
    "Pass --node-id 'full name' or --no-header."
    """

    def flag(match: re.Match[str]) -> str:
        name, value = match[1].replace("_", "-"), match[2]
        if value in ("True", "False"):
            return f"--{name}" if value == "True" else f"--no-{name}"
        return f"--{name} {shlex.quote(json.loads(value))}"

    return _HINT.sub(flag, message)
