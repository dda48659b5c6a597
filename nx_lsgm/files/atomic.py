"""Files are written whole or not at all."""

import gzip
import os
import shutil
import uuid
from collections.abc import Mapping
from pathlib import Path

from ..errors import InputError

PathLike = str | os.PathLike[str]


def write_text(text: str, path: PathLike) -> None:
    """Write UTF-8 text, packed if the name ends in ``.gz``. On failure, the old file stays."""
    write_files({path: text})


def write_files(texts: Mapping[PathLike, str]) -> None:
    """Write each text beside its path, and move them into place only when all are complete."""
    drafts: dict[Path, Path] = {}
    path: PathLike = ""
    try:
        for path, text in texts.items():
            data = text.encode()
            if os.fspath(path).lower().endswith(".gz"):
                data = gzip.compress(data, compresslevel=6, mtime=0)
            target = Path(os.path.expanduser(path))
            if target.exists() and not target.is_file():
                target.write_bytes(data)  # a pipe or a device must not be replaced
                continue
            target = target.resolve()  # a link keeps pointing at its file
            if target.exists() and not os.access(target, os.W_OK):
                raise InputError(f"Cannot write {path}: the file is read-only.")
            drafts[target] = draft = target.with_name(f".{uuid.uuid4().hex}.part")
            with open(draft, "xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            os.replace(draft, path)
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot write {path}: {reason}.") from None
    finally:
        for draft in drafts.values():
            if os.path.exists(draft):
                draft.unlink()
