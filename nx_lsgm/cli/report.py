"""``nx-lsgm report``."""

import warnings
from argparse import Namespace
from dataclasses import replace

from ..display.page import page, sections_html
from ..display.sections import sections_text
from ..errors import DataWarning
from ..measures.report import report
from .inputs import given, input_name, read, running, without_folders
from .messages import for_the_shell
from .outputs import check_outputs, deliver, result_texts


def run(args: Namespace) -> None:
    check_outputs(args, [args.json, args.html])
    with warnings.catch_warnings(action="ignore", category=DataWarning):  # they are in the report
        data = read(args)
    found = report(data, **given(args, "attributes", "time", "model", "seed"), **running(args))
    found = replace(found, notes=tuple(without_folders(args, note) for note in found.notes))
    title, sections = f"Network report: {input_name(args)}", found.sections(for_the_shell)
    deliver(
        result_texts(
            args,
            lambda: sections_text(title, sections),
            json=found.to_json,
            html=lambda: page(title, sections_html(title, sections)),
        )
    )
