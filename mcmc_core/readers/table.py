"""A user's CSV, TSV or xlsx file as a DataFrame."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mcmc_core.arrays import Floats
from mcmc_core.checks import one_of, text
from mcmc_core.errors import InputError
from mcmc_core.readers.cells import column_readings, is_missing
from mcmc_core.readers.files import Source
from mcmc_core.readers.grid import as_columns, read_sheet
from mcmc_core.readers.layout import find_layout

_CODE = re.compile(r"0\d+|\d{16,}")  # 007 and long serial numbers would not survive as floats


def read_table(
    source: Source, *, header: bool | None = None, decimal: str | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """Read a table from a path or from a file's bytes.

    Columns of numbers are float64, with NaN for missing cells; the rest are text. A stray word among
    numbers is kept as it is, in a column of objects. The index is each row's number in the file, and
    ``table.attrs["notes"]`` says what was skipped. ``header`` and ``decimal`` (``"."`` or ``","``) are
    found from the cells unless given, and ``sheet`` defaults to a workbook's fullest.
    """
    one_of("header", header, (None, True, False))
    one_of("decimal", decimal, (None, ".", ","))
    found = read_sheet(source, None if sheet is None else text("sheet", sheet), decimal)
    layout = find_layout(found, header)
    row_numbers = list(layout.body)
    columns = as_columns(list(layout.body.values()), len(layout.names))
    names = layout.names + [""] * (len(columns) - len(layout.names))
    used = [j for j, column in enumerate(columns) if names[j] or any(column)]
    cells = dict(zip(_unique([names[j] for j in used]), (columns[j] for j in used), strict=True))

    numbers = {name: column_readings(column) for name, column in cells.items()}
    numbers = {name: both for name, both in numbers.items() if _is_numeric(cells[name], *both)}
    marks = {name: _marks_seen(*both) for name, both in numbers.items()}
    data: dict[str, object] = {}
    for name, column in cells.items():
        if name not in numbers:
            data[name] = pd.array([unicodedata.normalize("NFC", cell) for cell in column], dtype=str)
            continue
        with_point, with_comma = numbers[name]
        mark = decimal or _decimal_mark(marks[name], set().union(*marks.values()), column, found.separator)
        if mark is None and (unclear := np.flatnonzero(np.abs(with_point - with_comma) > 0)).size:
            row = unclear[0]
            raise InputError(
                f"“{column[row]}” in column “{name}”, row {row_numbers[row]:,}, could mean "
                f"{with_point[row]:g} or {with_comma[row]:g}. Say which decimal mark the file uses."
            )
        first, second = (with_comma, with_point) if mark == "," else (with_point, with_comma)
        data[name] = _with_stray_words(np.where(np.isnan(first), second, first), column)

    table = pd.DataFrame(data, index=pd.Index(row_numbers, name="row"))
    notes = list(found.notes)
    if layout.skipped:
        notes.append(f"Skipped {list_rows(layout.skipped)}: a title, units, totals or a footnote.")
    if not layout.names:
        notes.append("No header was read, so the columns are numbered.")
    table.attrs["notes"] = tuple(notes)
    return table


def list_rows(numbers: Sequence[object]) -> str:
    """``rows 2, 5, 9 and 4 more``"""
    more = f" and {len(numbers) - 3:,} more" if len(numbers) > 3 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:3]))}{more}"


def _unique(names: list[str]) -> list[str]:
    unique: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        name = " ".join(unicodedata.normalize("NFC", name).split()) or f"column {position}"
        while name in unique:
            name += f" ({position})"
        unique[name] = None
    return list(unique)


def _is_numeric(cells: list[str], with_point: Floats, with_comma: Floats) -> bool:
    """Whether at least half of the cells that hold anything hold numbers, and these are not codes."""
    unread = np.flatnonzero(np.isnan(with_point) & np.isnan(with_comma))
    words = {cell for cell in {cells[i] for i in unread} if not is_missing(cell)}
    if sum(cells[i] in words for i in unread) > len(cells) - unread.size:
        return False
    return not (all(cell.isdecimal() for cell in cells if cell) and any(map(_CODE.fullmatch, cells)))


def _marks_seen(with_point: Floats, with_comma: Floats) -> set[str]:
    """The decimal marks that some cell needs in order to be a number."""
    has_point, has_comma = ~np.isnan(with_point), ~np.isnan(with_comma)
    return {
        mark for mark, needs in ((".", has_point & ~has_comma), (",", has_comma & ~has_point)) if needs.any()
    }


def _decimal_mark(in_column: set[str], in_table: set[str], cells: list[str], separator: str) -> str | None:
    """The mark that settles a cell such as 1,234 or 1.234, or None if nothing in the file does."""
    # Files with semicolons come from where 1.234 may be a thousand and more. Elsewhere it never is.
    if not in_column and separator != ";" and not any("," in cell for cell in cells):
        return "," if in_table == {","} and separator == "\t" else "."
    seen = in_column or in_table
    return next(iter(seen)) if len(seen) == 1 else None


def _with_stray_words(values: Floats, cells: list[str]) -> np.ndarray:
    words = [i for i in np.flatnonzero(np.isnan(values)) if not is_missing(cells[i])]
    if not words:
        return values
    mixed = values.astype(object)
    mixed[words] = [cells[i] for i in words]
    return mixed
