"""A document of headings, sentences, tables and plots, and its plain text."""

import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

WIDTH = 88
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")

Grid = list[list[str]]  # the header, then the rows
Plot = tuple[str, Callable[[Any], Any]]  # a description, and what draws it on given axes


@dataclass(frozen=True)
class Section:
    """``findings`` say what the tables show, and ``remarks`` how far to trust them."""

    key: str
    title: str
    findings: list[str] = field(default_factory=list)
    tables: list[Grid] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)

    def reworded(self, reword: Callable[[str], str]) -> "Section":
        findings, remarks = (list(map(reword, part)) for part in (self.findings, self.remarks))
        return replace(self, findings=findings, remarks=remarks)


def printable(text: Any) -> str:
    r"""Text with its control characters spelled out, so that it cannot steer a terminal.

    >>> print(printable("a\x1b[2Jb"))
    a\x1b[2Jb
    """
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], str(text))


def sections_text(title: str, sections: Sequence[Section]) -> str:
    blocks = [_heading(title, "=")]
    for section in sections:
        parts = [
            _paragraphs(section.findings, "* "),
            *map(grid_text, section.tables),
            _paragraphs(section.remarks, "  "),
        ]
        blocks.append(_heading(section.title, "-") + "\n" + "\n\n".join(filter(None, parts)))
    return "\n\n".join(blocks)


def grid_text(grid: Grid) -> str:
    """The first column is flush left, and the others flush right."""
    rows = [list(map(printable, row)) for row in grid]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = (
        "  ".join(["", name.ljust(first), *map(str.rjust, row, widths)]) for name, *row in rows
    )
    return "\n".join(line.rstrip() for line in lines)


def _heading(title: str, rule: str) -> str:
    title = printable(title)
    return f"{title}\n{rule * min(len(title), WIDTH)}"


def _paragraphs(sentences: Sequence[str], mark: str) -> str:
    wrapper = textwrap.TextWrapper(WIDTH, mark, "  ", break_on_hyphens=False)
    return "\n".join(wrapper.fill(printable(sentence)) for sentence in sentences)
