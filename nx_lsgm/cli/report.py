"""``nx-lsgm report``."""

import warnings
from argparse import Namespace
from dataclasses import replace

from ..errors import DataWarning
from ..measures.report import report
from .inputs import given, read, running, without_folders
from .outputs import check_outputs, deliver, result_texts


def run(args: Namespace) -> None:
    check_outputs(args, [args.json, args.html])
    with warnings.catch_warnings(action="ignore", category=DataWarning):  # they are in the report
        data = read(args)
    found = report(data, **given(args, "attributes", "time", "model", "seed"), **running(args))
    found = replace(found, notes=tuple(without_folders(args, note) for note in found.notes))
    deliver(result_texts(args, "Network report", found.sections(), found.to_dict))
