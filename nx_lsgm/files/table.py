"""A table of cells, whether it came from text, a workbook or a DataFrame."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays.attributes import suggestion
from ..errors import InputError
from .notes import Note
from .options import hint

HEAD_ROWS = 200  # the layout of a file is judged from this many rows


def objects(values: Sequence[Any]) -> np.ndarray:
    """A flat object array, even of tuples."""
    return np.fromiter(values, object, len(values))


@dataclass(frozen=True)
class Column:
    """Row i holds ``values[codes[i]]``, so that each distinct cell is interpreted only once.

    Cells are stripped text, or Python values if ``typed``. An empty cell is ``""`` in both.
    """

    codes: np.ndarray
    values: list[Any]
    typed: bool = False

    @classmethod
    def of_text(cls, cells: np.ndarray) -> "Column":
        codes, distinct = pd.factorize(cells)
        return cls(codes, list(map(str.strip, distinct.tolist())))

    @classmethod
    def of_values(cls, cells: Iterable[Any]) -> "Column":
        series = (
            cells if isinstance(cells, pd.Series) else pd.Series(objects(list(cells)), None, "O")
        )
        if series.dtype == object and pd.api.types.infer_dtype(series) not in ("string", "integer"):
            # Hashing would fail on lists, and take True for 1.
            codes, values = np.where(series.isna(), -1, np.arange(len(series))), series.tolist()
        else:
            codes, distinct = pd.factorize(series)
            values = distinct.tolist()
        values = [value.item() if isinstance(value, np.generic) else value for value in values]
        return cls(codes % (len(values) + 1), [*values, ""], True).take(slice(None))

    def take(self, rows: Any) -> "Column":
        """These rows, without the values that they no longer use."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        if used.all():
            return replace(self, codes=codes)
        values = objects(self.values)[used].tolist()
        return Column((np.cumsum(used) - 1)[codes], values, self.typed)

    def where(self, test: Callable[[Any], Any]) -> np.ndarray:
        return np.fromiter(map(test, self.values), bool, len(self.values))[self.codes]

    def blank(self) -> np.ndarray:
        if self.typed:
            return self.where(lambda value: isinstance(value, str) and not value)
        if "" not in self.values:
            return np.zeros(len(self.codes), bool)
        return (objects(self.values) == "")[self.codes]

    def cell(self, row: int) -> Any:
        return self.values[self.codes[row]]


@dataclass(frozen=True)
class Table:
    """Columns of equal length. ``names`` is None until a header is found, or if there is none."""

    name: str
    columns: list[Column]
    lines: np.ndarray
    notes: list[Note]
    names: list[Any] | None = None
    unit: str = "line"
    sep: str = ""
    text: str = field(default="", repr=False)  # the start of the file, quotes and comments intact
    extra: dict[Hashable, Column] = field(default_factory=dict)  # networkx's {...} attributes

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Any) -> "Table":
        return replace(
            self,
            columns=[column.take(rows) for column in self.columns],
            extra={name: column.take(rows) for name, column in self.extra.items()},
            lines=self.lines[rows],
        )

    def row(self, row: int) -> list[Any]:
        return [column.cell(row) for column in self.columns]

    def place(self, row: Any) -> str:
        return f"{self.name}, {self.unit} {self.lines[row]}"

    def note(self, kind: str, count: Any, message: str) -> None:
        self.notes.append(Note(kind, int(count), f"{self.name}: {message}"))

    def title(self, index: int) -> Any:
        """The column's name, or ``column3`` for a third column that has none."""
        name = self.names[index] if self.names else ""
        return f"column{index + 1}" if name == "" else name

    def contents(self) -> str:
        """A sentence that names the first columns."""
        titles = [repr(self.title(index)) for index in range(min(len(self.columns), 12))]
        return f"The columns are {', '.join(titles)}."

    def find(self, name: Hashable, option: str) -> int:
        """The column that an option names: by its name in any letter case, or its position."""
        titles = [self.title(index) for index in range(len(self.columns))]
        for fold in (str, lambda title: str(title).strip().casefold()):
            if fold(name) in (folded := list(map(fold, titles))):
                return folded.index(fold(name))
        if type(name) is int and 0 <= name < len(titles):
            return name
        raise InputError(
            f"{self.name} has no column {name!r} for {hint(option, str(name))}. "
            f"{suggestion(name, titles)}"
        )

    def without_gaps(self) -> "Table":
        """The table without its empty rows, and without empty columns on the right."""
        blanks = [column.blank() for column in self.columns]
        while blanks and blanks[-1].all():
            blanks.pop()
        if not blanks:
            raise InputError(f"{self.name} holds no data.")
        table = replace(self, columns=self.columns[: len(blanks)])
        empty = np.logical_and.reduce(blanks)
        return table.take(~empty) if empty.any() else table


def frame_table(frame: pd.DataFrame, name: str, notes: list[Note]) -> Table:
    """A DataFrame's columns, after its index, which may hold the labels."""
    if isinstance(frame.columns, pd.MultiIndex):
        raise InputError(f"{name} has several levels of column names. Flatten them first.")
    levels = [frame.index.get_level_values(i).to_series() for i in range(frame.index.nlevels)]
    index_names = ["" if n is None or n in frame.columns else n for n in frame.index.names]
    columns = [Column.of_values(cells) for cells in (*levels, *(c for _, c in frame.items()))]
    names = [*index_names, *frame.columns.tolist()]
    return Table(name, columns, np.arange(1, len(frame) + 1), notes, names, "row")
