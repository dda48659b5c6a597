"""Results go to files, all or none, and to standard output."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from ..errors import InputError
from ..files.atomic import PathLike, write_files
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
    args: Namespace, text: Callable[[], str], **forms: Callable[[], str]
) -> dict[PathLike, str]:
    """Each form whose flag was given, by destination, and the text if standard output is free."""
    wanted = {getattr(args, flag): form for flag, form in forms.items() if getattr(args, flag)}
    return {path: form() + "\n" for path, form in ({STANDARD_STREAM: text} | wanted).items()}


def deliver(texts: Mapping[PathLike, str]) -> None:
    write_files({path: text for path, text in texts.items() if path != STANDARD_STREAM})
    if STANDARD_STREAM in texts:
        show(texts[STANDARD_STREAM])


def show(text: str) -> None:
    """Write UTF-8 whatever the locale, as the files are."""
    try:
        sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"Cannot write to standard output: {error.strerror}.") from None
