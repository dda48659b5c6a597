"""A report as plain data, for JSON."""

from __future__ import annotations

from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..results.json_data import json_data

if TYPE_CHECKING:
    from ..results.report import Report


def report_data(report: Report) -> dict[str, Any]:
    found, trends, table = report.attachment, report.homophily_trends, report.structure
    if isinstance(table, pd.Series):
        structure = {name: int(v) if v.is_integer() else v for name, v in table.items()}
    else:
        structure = table.reset_index().to_dict("records")
    return json_data(
        {
            "directed": report.directed,
            "period": report.period,
            "structure": structure,
            "baseline": [_numbers(test) | {"draws": test.draws} for test in report.baseline],
            "attachment": {
                "verdict": found.verdict,
                "reason": found.reason,
                "evidence": found.evidence,
                "kernel": found.kernel and _numbers(found.kernel),
                "power_law": found.power_law and _numbers(found.power_law),
            },
            "homophily": report.homophily.reset_index().to_dict("records"),
            "homophily_trends": None if trends is None else trends.to_dict("list"),
            "formula": report.formula,
            "fit": None if report.fit is None else report.fit.to_dict(),
            "findings": {section.key: section.findings for section in report.sections()},
            "notes": report.notes,
            "skipped": list(map(asdict, report.skipped)),
        }
    )


def _numbers(result: Any) -> dict[str, Any]:
    return {field.name: getattr(result, field.name) for field in fields(result) if field.repr}
