"""Paths and open files become bytes, within the size limit, and bytes become text."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from ..errors import InputError, TooLargeError
from .options import hint

MAX_BYTES = 2_000_000_000
MAX_LINES = 50_000_000
_CHUNK = 1 << 22
_UNREAD = {
    b"BZh91AY": "a bzip2 archive. Unpack it first",
    b"\xfd7zXZ": "an xz archive. Unpack it first",
    b"\xd0\xcf\x11\xe0": "an old or locked Excel workbook. Save it as plain .xlsx or CSV",
    b"PAR1\x15": "a Parquet file. Load it with pandas and pass the DataFrame",
}

File = str | os.PathLike[str] | IO[Any]


@dataclass(frozen=True)
class Content:
    """A whole input. ``encoding`` is the one to decode ``data`` with, and ``option`` sets it."""

    name: str
    data: bytes
    encoding: str
    option: str

    def text(self) -> str:
        """The decoded text, with every kind of line end as a line feed."""
        try:
            text = io.TextIOWrapper(io.BytesIO(self.data), self.encoding).read()
        except LookupError:
            raise InputError(
                f"There is no encoding {self.encoding!r}. Pass one such as "
                f"{hint(self.option, 'cp1252')}."
            ) from None
        except UnicodeError as error:
            line = self.data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise self._undecodable(f"line {line}") from None
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise self._undecodable(f"line {line} (a NUL character)")
        return text.removeprefix("\ufeff")

    def _undecodable(self, place: str) -> InputError:
        return InputError(
            f"{self.name}, {place}: this is not text in the encoding {self.encoding}. Pass the "
            f"file's own, such as {hint(self.option, 'cp1252')} (Windows) or "
            f"{hint(self.option, 'utf-16')}."
        )


def load(file: File, encoding: str, option: str = "encoding") -> Content:
    """Read a path or an open file to its end, unpacking gzip. An open file is left open."""
    if isinstance(file, str | os.PathLike):
        name = os.fspath(file)
        try:
            with open(os.path.expanduser(name), "rb") as stream:
                check_size(name, os.fstat(stream.fileno()).st_size)
                data = b"".join(_chunks(stream, name))
        except OSError as error:
            raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    elif hasattr(file, "read"):
        name = file.name if isinstance(getattr(file, "name", None), str) else "the input"
        try:
            if isinstance(file.read(0), str):
                encoding = "utf-8"
            data = b"".join(_chunks(file, name))
        except UnicodeError:
            raise InputError(
                f"{name} was opened with the wrong encoding. Open it in binary mode and pass the "
                f"right one, such as {hint(option, 'cp1252')}."
            ) from None
        except TooLargeError:
            raise
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read {name}: {error}.") from None
    else:
        raise InputError(
            f"Expected a path, an open file or a DataFrame, not {type(file).__name__}."
        )
    if data.startswith(b"\x1f\x8b"):
        data = _unpack(data, name)
    for magic, remedy in _UNREAD.items():
        if data.startswith(magic):
            raise InputError(f"{name} is {remedy}.")
    return Content(name, data, encoding, option)


def check_size(name: str, size: int, lines: int = 0) -> None:
    if size > MAX_BYTES or lines > MAX_LINES:
        raise TooLargeError(
            f"{name} is past the limit of {MAX_BYTES / 1e9:g} GB or {MAX_LINES:,} lines, "
            f"counted after unpacking. Read a part of it."
        )


def _chunks(stream: Any, name: str) -> Iterator[bytes]:
    size = feeds = returns = 0
    while chunk := stream.read(_CHUNK):
        chunk = chunk.encode() if isinstance(chunk, str) else chunk
        size += len(chunk)
        # The search is far quicker than the count, and most files lack one of the two.
        feeds += chunk.count(b"\n") if b"\n" in chunk else 0
        returns += chunk.count(b"\r") if b"\r" in chunk else 0
        check_size(name, size, max(feeds, returns))
        yield chunk


def _unpack(packed: bytes, name: str) -> bytes:
    try:
        if len(packed) * 1032 > MAX_BYTES:  # deflate's greatest ratio
            # Measure first, so that refusing takes no memory.
            for _ in _chunks(gzip.GzipFile(fileobj=io.BytesIO(packed)), name):
                pass
        return b"".join(_chunks(gzip.GzipFile(fileobj=io.BytesIO(packed)), name))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged gzip file: {error}.") from None
