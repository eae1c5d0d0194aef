"""Keeping users' text as text, in Markdown and in spreadsheets."""

import re
from typing import Any

_PUNCTUATION = re.compile(r"([!-/:-@\[-`{-~])")
# Streamlit makes links, emoji and arrows of text even after Markdown's escapes are applied.
_PATTERNS = re.compile(r"(?<=[:@<-])(?=\S)|(?<=www)(?=\.)|(?<=>)(?==)", re.IGNORECASE)
_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"\s*[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*")


def plain(text: str) -> str:
    """Markdown that Streamlit shows as exactly this text: no link, picture, emphasis or formula."""
    return _PUNCTUATION.sub(r"\\\1", _PATTERNS.sub("\u2060", " ".join(text.split())))


def csv_bytes(frame: Any) -> bytes:
    """A DataFrame's columns as a CSV file. A leading quote stops a spreadsheet from running a cell."""

    def inert(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and _FORMULA_START.match(cell) and not _NUMBER.fullmatch(cell)
        return f"'{cell}" if is_formula else cell

    frame = frame.apply(
        lambda column: column if column.dtype.kind in "fiub" else column.astype(object).map(inert)
    )
    # Excel needs the byte-order mark to read UTF-8.
    return frame.rename(columns=inert).to_csv(index=False).encode("utf-8-sig")
