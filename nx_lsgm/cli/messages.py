"""The library's messages, with Python's options spelled as flags."""

import re
import sys

from ..display.sections import printable
from ..files.options import as_flags

# The readers mark their options, for ``as_flags``. These are the other functions'.
_SPELLINGS = {
    "fixed_edges=True": "--fixed-edges",
    "potential=True": "--potential",
    "dependence=[]": "--independent",
    'nodes="nodes.csv"': "--output-nodes nodes.csv",
    'format="csv"': "--output-format csv",
    "Pass a panel of snapshots": "Read a panel with --period",
    "time=": "--time",
    "The nodes have no attributes.": "Add a table of attributes with --nodes.",
    "radius=": "--radius",
    "bandwidth=": "--bandwidth",
    "burn_in": "--burn-in",
}
_PYTHON = re.compile(r"(?<![\w'`])(?:" + "|".join(map(re.escape, _SPELLINGS)) + r")(?![\w'])")
_CHOICE = re.compile(r'\b(missing|method|order|family)="([a-z]+)"')


def for_the_shell(message: str) -> str:
    """
    >>> for_the_shell('Fill it in, or pass missing="drop".')
    'Fill it in, or pass --missing drop.'
    """
    message = _CHOICE.sub(r"--\1 \2", as_flags(message))
    return _PYTHON.sub(lambda match: _SPELLINGS[match[0]], message)


def say(kind: str, message: str) -> None:
    """One line on standard error."""
    print(f"nx-lsgm: {kind}: {printable(for_the_shell(message))}", file=sys.stderr)
