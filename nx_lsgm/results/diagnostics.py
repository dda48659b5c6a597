"""How far a fit can be trusted, as data and as sentences."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ..errors import LSGMWarning


class Finding(NamedTuple):
    sentence: str
    category: type[LSGMWarning] | None = None


@dataclass(frozen=True, eq=False)
class Diagnostics:
    findings: tuple[Finding, ...] = ()

    @property
    def sentences(self) -> list[str]:
        return [finding.sentence for finding in self.findings]

    def to_dict(self) -> dict[str, Any]:
        return {"sentences": self.sentences}
