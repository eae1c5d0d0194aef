"""Where the table lies among a file's rows: under titles, a header and units, above totals and footnotes."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from mcmc_core.errors import InputError
from mcmc_core.readers.cells import is_missing, is_number, parse_number
from mcmc_core.readers.grid import Rows, Sheet, as_columns, is_caption

_SAMPLE = 200  # rows that show what each column holds
_ANSWER = re.compile(r"yes|no|true|false", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(grand |sub)?(totals?|sum|summe|gesamt|mean|average|median|sd|std ?dev)\W*", re.IGNORECASE
)


@dataclass(frozen=True)
class Layout:
    names: list[str]  # empty where there is no header
    body: Rows
    skipped: list[int]  # row numbers


def find_layout(sheet: Sheet, header: bool | None) -> Layout:
    """Split the rows into header and data. ``header=None`` decides from the cells whether there is one."""
    numbers, rows = list(sheet.rows), list(sheet.rows.values())
    n_filled = max(sum(map(bool, row)) for row in rows[:_SAMPLE])
    start, stop = 0, len(rows)
    while n_filled > 1 and is_caption(rows[start]):
        start += 1
    numeric = [
        j for j, cells in enumerate(as_columns(rows[start : start + _SAMPLE])) if _mostly_numbers(cells[1:])
    ]

    # Of the rows above the first data, the header is the fullest: the others are titles, groups and units.
    top = range(start, min(stop, start + _SAMPLE))
    first = next((i for i in top if _holds_data(rows[i], numeric)), start)
    above = [i for i in range(start, first) if not all(map(is_missing, rows[i]))]
    name_row: int | None = max(
        above, key=lambda i: (sum(not is_missing(c) for c in rows[i]), _rank(rows[i], i)), default=None
    )
    if name_row is not None and header is False:
        first = name_row
        name_row = None
    elif name_row is not None:
        first = next((i for i in range(name_row + 1, first) if _is_incomplete_data(rows[i], numeric)), first)
    elif header or (
        header is None and _names_columns(rows[start], rows[start + 1 : start + _SAMPLE], numeric)
    ):
        name_row, first = start, start + 1
    else:
        first = start

    while stop > first + 1 and numeric and n_filled > 1 and _is_footer(rows[stop - 1], rows[stop - 2]):
        stop -= 1
    if first == stop:
        raise InputError("The table has column names but no rows of data. Check that it was saved whole.")
    body = dict(zip(numbers[first:stop], rows[first:stop], strict=True))
    names = [] if name_row is None else rows[name_row]
    skipped = [numbers[i] for i in (*range(first), *range(stop, len(rows))) if i != name_row]
    return Layout(_fitted(names, body, sheet.separator), body, skipped)


def _mostly_numbers(cells: list[str]) -> bool:
    kinds = [is_number(cell) for cell in cells if not is_missing(cell)]
    return any(kinds) and 2 * sum(kinds) >= len(kinds) - 2 * kinds.index(True)


def _filled(row: list[str], columns: list[int]) -> list[str]:
    return [row[j] for j in columns if j < len(row) and not is_missing(row[j])]


def _holds_data(row: list[str], numeric: list[int]) -> bool:
    """A whole number beside words may name a column, as in ``id, 2019``; ``Date:, 2019`` is a detail."""
    cells = _filled(row, numeric)
    values = [parse_number(cell) for cell in cells if is_number(cell)]
    if not values or row[0].endswith(":"):
        return False
    return len(values) == len(cells) or not all(value.is_integer() for value in values)


def _is_incomplete_data(row: list[str], numeric: list[int]) -> bool:
    """Under the header, a row with any number or answer, or with ``NA`` for all, is data, not units."""
    cells = [row[j] for j in numeric if j < len(row)]
    has_value = any(is_number(cell) or _ANSWER.fullmatch(cell) for cell in cells)
    return has_value or not (_filled(row, numeric) or "-" in cells)


def _rank(row: list[str], index: int) -> int:
    """Among equally full rows the header is the upper one, unless each is a lone cell, as a title is."""
    return index if len(row) == 1 else -index


def _names_columns(row: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """Whether a first row that is of the same kind as the rest is a header all the same."""
    if not numeric:  # answers such as yes and no recur; names do not
        seen = {cell.casefold() for other in below for cell in other}
        return not any(map(is_number, row)) and 2 * sum(c.casefold() in seen for c in row if c) < len(row)
    cells = _filled(row, numeric)
    if not all(re.fullmatch(r"\d{1,4}", cell) for cell in cells):
        return False
    labels = [int(cell) for cell in cells]
    later = [cell for other in below for cell in _filled(other, numeric)]
    if len(labels) > 1 and all(1800 < a < b < 2200 for a, b in pairwise(labels)):  # years
        return not any(1800 < parse_number(cell) < 2200 for cell in later[: len(labels)])
    # pandas numbers unnamed columns from 0
    has_row_names = not row[0] and all(other[0] for other in below)
    all_decimals = len(below) > 4 and not any(cell.lstrip("-").isdecimal() for cell in later)
    return labels == list(range(len(labels))) and (has_row_names or all_decimals)


def _is_footer(row: list[str], previous: list[str]) -> bool:
    label, label_above = (next(cell for cell in cells if cell) for cells in (row, previous))
    return is_caption(row) or (bool(_SUMMARY.fullmatch(label)) and label != label_above)


def _fitted(names: list[str], body: Rows, separator: str) -> list[str]:
    """The names, once it is clear that no row's cells have slid into the wrong columns."""
    lengths = Counter(map(len, body.values()))
    width = len(names) or lengths.most_common(1)[0][0]
    if set(lengths) == {width + 1} and all(row[-1] for row in body.values()):
        labels = [row[0] for row in body.values()]
        counts_up = all(map(str.isdecimal, labels)) and all(
            int(a[:18]) < int(b[:18]) for a, b in pairwise(labels)
        )
        if counts_up or not any(map(is_number, labels[:_SAMPLE])):
            return ["", *names]  # R gives its row names no heading
    for number, row in body.items():
        # Between spaces an empty cell leaves no trace, so a short row cannot be placed either.
        if any(row[width:]) or (separator == " " and sum(map(bool, row)) < sum(map(bool, names))):
            raise InputError(
                f"Row {number:,} has {len(row):,} cells, but the table has {width:,} columns. "
                "Put quotation marks round any cell that holds the separator, "
                "and give every column a name and every row all its cells."
            )
    return names
