"""From a path to bytes, and from bytes to text."""

import os
from pathlib import Path
from typing import TypeAlias

import chardet

from mcmc_core.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | bytes

# A table of numbers has too few letters to tell legacy encodings apart: offered more than Excel's Western
# one, chardet reads "Größe" as Russian or Chinese. The others garble letters, never digits or separators.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def load_bytes(source: Source, max_bytes: int) -> bytes:
    """The bytes at a path, or the bytes given. No more than the limit is ever read."""
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                source = file.read(max_bytes + 1)
        except (OSError, ValueError) as error:
            raise InputError(f"The file cannot be opened. Check its path. ({error})") from None
    if not isinstance(source, bytes):
        raise InputError(f"A file is read from a path or from bytes, not from {type(source).__name__}.")
    if len(source) > max_bytes:
        raise InputError(
            f"The file is larger than the limit of {max_bytes / 1e6:g} MB. Choose a smaller one."
        )
    return source


def decode(data: bytes, remedy: str = "Save it as plain text.") -> str:
    """The text in a file's bytes, with ``\\n`` ending each line."""
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"This file does not hold text. {remedy}")
    return data.decode(encoding, errors="replace").replace("\r\n", "\n").replace("\r", "\n")
