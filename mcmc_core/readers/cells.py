"""From the text of a cell to a number, as people write numbers."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from mcmc_core.arrays import Floats

MAX_NUMBER_LENGTH = 400  # characters; anything longer is text
MISSING = {
    "",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "-nan",
    "<na>",
    "null",
    "none",
    "missing",
    "-",
    "--",
    "–",
    "—",
    "?",
    ".",
}

_AS_TYPED = str.maketrans({"−": "-", "–": "-", "⁄": "/", "’": "'"} | dict.fromkeys("$€£¥₹"))
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")  # (1.5) and 1.5-, as accountants write -1.5
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} ']\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


def parse_number(cell: str) -> float:
    """The number in a cell such as ``0.5``, ``0,5``, ``1/3`` or ``25%``; NaN if it holds none.

    A lone point or comma is the decimal mark.
    """
    with_point, with_comma = readings(cell)
    if math.isnan(with_point) or ("," in cell and not math.isnan(with_comma)):
        return with_comma
    return with_point


def readings(cell: str) -> tuple[float, float]:
    """A cell's value if the decimal mark is a point, and if it is a comma; NaN for no number."""
    if len(cell) > MAX_NUMBER_LENGTH:
        return math.nan, math.nan
    text = (cell if cell.isascii() else _plain_digits(cell)).translate(_AS_TYPED).strip()
    scale = 1.0
    if negative := _NEGATIVE.fullmatch(text):
        text, scale = negative[1] or negative[2], -1.0
    if text.endswith("%"):
        text, scale = text[:-1].rstrip(), scale * 100
    if "/" in text:
        top, _, bottom = text.partition("/")
        if not bottom.strip().isdecimal() or float(bottom) == 0:
            return math.nan, math.nan
        text, scale = top.rstrip(), scale * float(bottom)
    return _read(text, ".") / scale, _read(text, ",") / scale


def column_readings(cells: Sequence[str]) -> tuple[Floats, Floats]:
    """``readings`` of every cell of a column."""
    text = "".join(cells)
    if "_" not in text:  # Python reads 1_2 as twelve
        for mark, other in (".,", ",."):
            # Plain numbers need no patterns, unless the mark might be separating thousands.
            if other not in text and not _could_all_be_thousands(cells, mark):
                try:
                    values = np.array([cell.replace(mark, ".") or "nan" for cell in cells], dtype=np.float64)
                except ValueError:
                    break
                values[np.isinf(values)] = np.nan
                without_mark = np.where([mark in cell for cell in cells], np.nan, values)
                return (values, without_mark) if mark == "." else (without_mark, values)
    known = {cell: readings(cell) for cell in set(cells)}
    both = np.array([known[cell] for cell in cells]).reshape(-1, 2)
    return both[:, 0], both[:, 1]


def is_number(cell: str) -> bool:
    return not math.isnan(parse_number(cell))


def is_missing(cell: str) -> bool:
    """Whether a cell says that it has no value, as ``NA`` and ``#DIV/0!`` do."""
    return cell.casefold() in MISSING or re.fullmatch(r"#[A-Z/0]+[!?]|#N/A", cell) is not None


def _plain_digits(cell: str) -> str:
    """Full-width digits, no-break spaces and ½ in plain form. 10² and 1½ must not become 102 and 11/2."""
    has_other_numeral = any(unicodedata.category(character) == "No" for character in cell)
    return cell if has_other_numeral and len(cell) > 1 else unicodedata.normalize("NFKC", cell)


def _read(text: str, mark: str) -> float:
    if not _NUMBER[mark].fullmatch(text):
        return math.nan
    value = float(re.sub("[, ']" if mark == "." else "[. ']", "", text).replace(",", "."))
    return value if math.isfinite(value) else math.nan


def _could_all_be_thousands(cells: Sequence[str], mark: str) -> bool:
    marked = (cell for cell in cells if mark in cell)
    return mark in "".join(cells) and all(
        not math.isnan(_read(c, "," if mark == "." else ".")) for c in marked
    )
