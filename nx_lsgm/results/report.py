"""What ``report`` found."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..errors import InputError
from ..files.atomic import PathLike, write_text

if TYPE_CHECKING:
    from ..display.sections import Section
    from .attachment import Attachment
    from .baseline import RandomGraphTest
    from .fit import Fit
    from .homophily import Homophily

_TITLE = "Network report"


@dataclass(frozen=True)
class Skipped:
    """Something that a section of the report left out, and why."""

    section: str
    what: str
    reason: str


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The result of ``report``. It prints as text and shows as HTML in a notebook.

    Attributes
    ----------
    directed : bool
    period
        In a panel, the period of ``baseline``, ``homophily`` and ``mixing``. Otherwise None.
    structure : Series, or for a panel a DataFrame with one row a period
    baseline : tuple of RandomGraphTest
    attachment : Attachment
    homophily : DataFrame
        One row for each test, strongest first. ``adjusted`` is the p-value after Holm's method.
    mixing : tuple of Homophily
        The full result behind each of those rows.
    homophily_trends : DataFrame or None
        In a panel, each coefficient by period.
    fit, formula : Fit and str, or None if the model was skipped
    notes : tuple of str
        What was merged, left out or assumed, by the reader or by the report.
    skipped : tuple of Skipped
    """

    directed: bool
    period: Any
    structure: pd.Series | pd.DataFrame
    baseline: tuple[RandomGraphTest, ...]
    attachment: Attachment
    homophily: pd.DataFrame
    mixing: tuple[Homophily, ...]
    homophily_trends: pd.DataFrame | None
    fit: Fit | None
    formula: str | None
    notes: tuple[str, ...]
    skipped: tuple[Skipped, ...]

    def sections(self) -> list[Section]:
        """The report as headings, sentences, tables and plots."""
        from ..display.report_sections import report_sections

        return report_sections(self)

    def to_text(self, title: str = _TITLE) -> str:
        """The report as it prints."""
        from ..display.sections import sections_text

        return sections_text(title, self.sections())

    def to_html(self, title: str = _TITLE) -> str:
        """One page with its plots inside it. It runs no script and loads nothing."""
        from ..display.page import page, sections_html

        return page(title, sections_html(title, self.sections()))

    def to_dict(self) -> dict[str, Any]:
        """The numbers and sentences as plain data. A value that is not finite is None."""
        from ..display.report_data import report_data

        return report_data(self)

    def to_json(self) -> str:
        """``to_dict`` as JSON text."""
        return json.dumps(self.to_dict(), indent=2, allow_nan=False)

    def save(self, path: PathLike) -> None:
        """Write the report, whole or not at all, as its name's ending says: html, json or txt."""
        forms: dict[str, Callable[[], str]] = {
            "html": self.to_html,
            "htm": self.to_html,
            "json": self.to_json,
            "txt": self.to_text,
        }
        form = os.fspath(path).lower().removesuffix(".gz").rpartition(".")[2]
        if form not in forms:
            raise InputError(f"Cannot tell the format of {path}. End it in .html, .json or .txt.")
        write_text(forms[form]() + "\n", path)

    def __repr__(self) -> str:
        return self.to_text()

    def _repr_html_(self) -> str:
        from ..display.page import sections_html

        return sections_html(_TITLE, self.sections())
