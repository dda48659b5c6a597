"""The summary of a result, in whichever form its reader can show."""

from dataclasses import dataclass

from .page import sections_html
from .sections import Section, sections_text


@dataclass(frozen=True, repr=False)
class Summary:
    """Prints as text, and shows as HTML in a notebook."""

    title: str
    sections: list[Section]

    def __repr__(self) -> str:
        return sections_text(self.title, self.sections)

    def _repr_html_(self) -> str:
        return sections_html(self.title, self.sections)

    def __contains__(self, text: str) -> bool:
        return text in repr(self)

    as_text, as_html = __repr__, _repr_html_
