"""Results go to files, all or none, and to standard output."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from ..display.page import page, sections_html
from ..display.sections import Section, sections_text
from ..errors import InputError
from ..files.atomic import PathLike, write_files
from .inputs import input_name
from .messages import for_the_shell
from .parser import STANDARD_STREAM


def check_outputs(args: Namespace, paths: Iterable[str | None]) -> None:
    """Refuse before the work what would fail, or destroy an input, after it."""
    inputs = [
        Path(os.path.expanduser(f)) for f in (args.edges, args.nodes) if f and f != STANDARD_STREAM
    ]
    taken = set()
    for name in (path for path in paths if path is not None):
        path = Path(os.path.expanduser(name))
        place = name if name == STANDARD_STREAM else os.path.realpath(path)
        if place in taken:
            shown = "standard output" if name == STANDARD_STREAM else name
            raise InputError(f"Two results cannot both go to {shown}. Give each its own file.")
        taken.add(place)
        if name == STANDARD_STREAM:
            continue
        if os.path.isdir(path):
            raise InputError(f"Cannot write {name!r}: it is a folder. Name a file.")
        if not os.path.isdir(path.parent):
            raise InputError(f"Cannot write {name}: there is no folder {path.parent}.")
        if os.path.isfile(path) and any(os.path.isfile(f) and path.samefile(f) for f in inputs):
            raise InputError(f"{name} is an input, and would be lost. Write to another file.")


def result_texts(
    args: Namespace, title: str, sections: Iterable[Section], data: Callable[[], Any]
) -> dict[PathLike, str]:
    """Each form that was asked for, by destination. Text has standard output if it is free."""
    title = f"{title}: {input_name(args)}"
    shown = [section.reworded(for_the_shell) for section in sections]
    texts: dict[PathLike, str] = {STANDARD_STREAM: sections_text(title, shown)}
    if args.json is not None:
        texts[args.json] = json.dumps(data(), indent=2, allow_nan=False)
    if args.html is not None:
        texts[args.html] = page(title, sections_html(title, shown))
    return {path: text + "\n" for path, text in texts.items()}


def deliver(texts: Mapping[PathLike, str]) -> None:
    write_files({path: text for path, text in texts.items() if path != STANDARD_STREAM})
    if STANDARD_STREAM in texts:
        show(texts[STANDARD_STREAM])


def show(text: str) -> None:
    """Write UTF-8 whatever the locale, as the files are."""
    data = memoryview(text.encode(errors="backslashreplace"))
    try:
        while data:  # an unbuffered stream may take only a part
            data = data[sys.stdout.buffer.write(data) :]
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write to standard output: {error.strerror}.") from None
