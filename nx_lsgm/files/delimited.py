"""Delimited text becomes a table of cells: comments go, and the separator is found."""

import ast
import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..arrays.options import require_memory
from ..errors import InputError
from ..wording import counted
from .names import NODE_IDS, known_ends, named
from .notes import Note
from .options import ReadOptions, hint
from .table import HEAD_ROWS, Column, Table, objects
from .values import is_number

SEPARATORS = "\t;|, "  # the rarer a character is inside names, the earlier it stands
_ONE_COLUMN = "\x1f"
_MARKED_LINE = re.compile(r"^[ \t]*(?:[#%]|```).*", re.MULTILINE)
_PLAIN_COMMENT = re.compile(r"\s*(?:[#%]+(?:\s|$)|[#%]{2}|```)")
_DICT_END = re.compile(r"(.)\{(?:['\"].*:.*)?\}\s*$")


def split_text(
    name: str, text: str, options: ReadOptions, notes: list[Note], nodes: Collection[str] = ()
) -> Table:
    """Every row of the text, the header included. ``nodes`` are the labels known so far."""
    table = Table(name, [], np.empty(0, int), notes, text=text[:100_000])
    sep = options.sep
    if declared := re.match(r'"?sep=(.)"?[,;]*\n', text):
        sep, text = sep or declared[1], text[declared.end() - 1 :]
    if "---" in text[:2000]:  # the rule under the header of a Markdown or a database's table
        text = re.sub(r"(?m)^[-|+: ]*-{3}[-|+: ]*$", "", text[:2000]) + text[2000:]
    head = _head(text, _MARKED_LINE) or _head(text, _PLAIN_COMMENT)
    dict_ends = [_DICT_END.search(line) for line in head]
    has_dicts = bool(head) and all(dict_ends)
    if has_dicts and dict_ends[0]:
        sep = sep or dict_ends[0][1]
    if head and re.match(r"\([^()]*\) \([^()]*\)", head[0]):  # networkx's tuple labels
        sep, text = " ", re.sub(r"(?m)^(\(.*?\)) (\(.*?\))", r'"\1" "\2"', text)
    sep = sep or _separator(head, nodes)
    table = replace(table, sep=sep)
    if options.comments is not False and any(mark in text for mark in ("#", "%", "```")):
        text = _without_comments(text, table, head, options.comments, nodes)
    if has_dicts:
        text, extra = _split_dicts(text, table)
    columns, lines = _parse(text, table)
    table = replace(table, columns=columns, lines=lines)
    if has_dicts:
        table = replace(table, extra={key: cells.take(lines - 1) for key, cells in extra.items()})
    table = table.without_gaps()
    if has_dicts and len(table.columns) > 2:
        raise InputError(
            f"{table.place(np.argmin(table.columns[2].blank()))}: more than two names stand before "
            f"the attributes. Names with spaces need another separator: write the file again "
            f'with delimiter="\\t".'
        )
    return table


def _head(text: str, skip: re.Pattern[str] | None = None) -> list[str]:
    lines = (match[0] for match in re.finditer(r"[^\n]+", text))
    kept = (line for line in lines if line.strip(SEPARATORS) and not (skip and skip.match(line)))
    return list(islice(kept, HEAD_ROWS))


def _fields(line: str, sep: str) -> list[str]:
    line = line.replace("\t", " ").strip() if sep == " " else line
    try:
        return next(csv.reader([line], delimiter=sep, skipinitialspace=True), [])
    except csv.Error:  # a field too long for csv, which pandas still reads
        return line.split(sep)


def _is_header(fields: list[str]) -> bool:
    return len(fields) > 1 and bool(known_ends(fields[:50]) or named(fields[:50], NODE_IDS))


def _separator(head: list[str], nodes: Collection[str]) -> str:
    """The separator that shows a known header, or else splits the most lines alike."""
    scores: dict[str, tuple[bool, int, bool]] = {}
    for sep in SEPARATORS:
        if sep != " " and not any(sep in line for line in head):
            continue
        if sep == " " and any(_is_usual(other, head) for other in scores if other != "\t"):
            continue
        rows = [_fields(line.partition(" # ")[0], sep) for line in head]
        split = [row for row in rows if len(row) > 1]
        if split:
            titled = 2 * len(split) >= len(rows) and any(map(_is_header, rows[:20]))
            alike = max(Counter(map(len, split)).values())
            linked = not {row[0] for row in split}.isdisjoint(row[1] for row in split)
            scores[sep] = (titled, alike, linked)
    sep = max(scores, key=scores.__getitem__, default=_ONE_COLUMN)
    if sep == " " and "\t" in scores and all("\t" in line for line in head):
        return "\t"
    whole = sum(line.strip() in nodes for line in head if sep in line)
    pieces = sum(_fields(line, sep)[0] in nodes for line in head if sep in line)
    return _ONE_COLUMN if whole > pieces else sep


def _is_usual(sep: str, head: list[str]) -> bool:
    """Whether most lines hold the separator, other than as the decimal comma of a weight."""
    bare = (re.sub(r"^([^\s,]+\s+[^\s,]+\s+\d+),\d+$", r"\1", line) for line in head)
    return 2 * sum(sep in line for line in bare) > len(head)


def _without_comments(
    text: str, table: Table, head: list[str], sure: bool | None, nodes: Collection[str]
) -> str:
    """Empty the comment lines. A line such as ``#python,#java`` may be data, and a header stays."""
    sep = table.sep
    rows = [_fields(line, sep) for line in head]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    titled = any(map(_is_header, rows[:20]))
    numbered = bool(rows) and all(is_number(cell) for cell in rows[-1][:2])
    first_row = re.search(r"(?m)^[ \t]*[^#%`\s]", text)
    start = first_row.start() if first_row else len(text)
    inside: list[int] = []
    quotes = scanned = 0

    def judge(match: re.Match[str]) -> str:
        nonlocal quotes, scanned, titled
        line, on_top = match[0], match.start() < start
        quotes += text.count('"', scanned, match.start())
        scanned = match.start()
        if quotes % 2:  # the line continues a quoted field
            return line
        bare = line.lstrip("#% \t")
        fields = _fields(bare, sep)
        fits = len(fields) == width
        if on_top and not titled and fits and _is_header(fields) and ":" not in bare:
            titled = True
            return bare
        if not sure and fields and line.lstrip()[0] != "`":
            if _fields(line, sep)[0].strip() in nodes:
                return line
            if not _PLAIN_COMMENT.match(line) and (fits or not rows):
                if titled and sep != " " and not (on_top and any(map(_is_header, rows[:20]))):
                    return line
                if not (on_top and titled) and not numbered:
                    raise InputError(
                        f"{table.name}, line {text.count(chr(10), 0, match.start()) + 1}: "
                        f"{line[:40]!r} may be a comment or data. Pass {hint('comments', True)} "
                        f"to skip such lines, or {hint('comments', False)} to read them."
                    )
        if not on_top and line.strip("` "):
            inside.append(match.start())
        scanned = match.end()
        return ""

    kept = _MARKED_LINE.sub(judge, text)
    if sep == " ":
        kept = re.sub(r'(?m)[ \t]#[ \t][^"\n{}]*$', "", kept)
    if inside:
        line = text.count("\n", 0, inside[0]) + 1
        table.note(
            "comments",
            len(inside),
            f"skipped {counted(len(inside), 'comment line')} among the data, first line {line}. "
            f"If they are data, pass {hint('comments', False)}.",
        )
    return kept


def _split_dicts(text: str, table: Table) -> tuple[str, dict[Hashable, Column]]:
    """Take off the ``{'weight': 2}`` that networkx writes after each edge."""
    if text.count("{") == text.count("{}\n"):
        return text.replace("{}\n", "\n"), {}
    mark = table.sep + "{"
    lines = text.split("\n")
    tails = Column.of_text(objects([line.partition(mark)[2] for line in lines]))
    records: list[dict[Any, Any]] = []
    for code, tail in enumerate(tails.values):
        try:
            literal = re.sub(r"\bnp\.(?:\w+\(([^()]*)\)|(True|False)_)", r"\1\2", tail)
            records.append(dict(ast.literal_eval("{" + literal)) if tail else {})
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise InputError(
                f"{table.name}, line {np.argmax(tails.codes == code) + 1}: the attributes are not "
                f"plain Python values. Write the file again with plain ones, or with data=False."
            ) from None
    keys = dict.fromkeys(key for record in records for key in record)
    extra = {key: Column.of_values(r.get(key) for r in records).take(tails.codes) for key in keys}
    return "\n".join(line.partition(mark)[0] for line in lines) + "\n", extra


def _parse(text: str, table: Table) -> tuple[list[Column], np.ndarray]:
    """The columns, and the line on which each row starts."""
    body = text.lstrip("\n")
    width = max((len(_fields(line, table.sep)) for line in _head(body)), default=0)
    if not width:
        raise InputError(f"{table.name} holds no data.")
    skipped = len(text) - len(body)
    count = body.count("\n") + (not body.endswith("\n"))
    while True:
        require_memory(20 * width * count + 3 * len(body), f"Reading {table.name}", "Read a part.")
        try:
            # A first row of our own fixes the width: pandas would make a wider one an index.
            frame = pd.read_csv(
                io.BytesIO((table.sep.join("x" * width) + "\n" + body).encode()),
                sep=r"\s+" if table.sep == " " else table.sep,
                header=None,
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
            )
            break
        except pd.errors.ParserError as error:
            if wider := re.search(r"saw (\d+)", str(error)):
                width = max(int(wider[1]), 2 * width)
                continue
            if row := re.search(r"inside string starting at row (\d+)", str(error)):
                raise InputError(
                    f"{table.name}, line {int(row[1]) + skipped}: a quotation mark is never closed."
                ) from None
            raise InputError(f"{table.name} is not delimited text: {error}".strip()) from None
    cells = [column.to_numpy()[1:] for _, column in frame.items()]
    lines = np.arange(len(frame) - 1) + skipped + 1
    if len(lines) < count:
        breaks = sum(np.array([cell.count("\n") for cell in column]) for column in cells)
        lines += np.cumsum(breaks) - breaks
    return list(map(Column.of_text, cells)), lines
