"""Reading a transition matrix, or a list of weights, that someone typed, pasted or saved.

State names may stand above the matrix, beside it, or both. An empty cell is 0.
"""

import math
import re
import reprlib
from collections.abc import Sequence

import numpy as np

from mcmc_core.categorical import MAX_ROUNDING
from mcmc_core.errors import InputError
from mcmc_core.finite.chain import MAX_STATES, MarkovChain
from mcmc_core.readers.cells import is_number, parse_number
from mcmc_core.readers.files import Source, decode, load_bytes
from mcmc_core.readers.grid import WORKBOOK, as_columns, check_even, is_caption, printed_rows, read_grid
from mcmc_core.readers.latex import latex_rows

MAX_MATRIX_BYTES = 3_000_000

Cells = list[list[str]]

_TOO_MANY = f"The matrix has over {MAX_STATES} states, which is the most allowed."
_TOTAL = re.compile(r"(row |column )?(totals?|sums?)|Σ", re.IGNORECASE)


def read_transition_matrix(source: Source) -> MarkovChain:
    """The chain in a table, given as a path or as bytes. For typed text, pass ``text.encode()``."""
    return MarkovChain(*parse_cells(read_matrix_cells(source)))


def read_matrix_cells(source: Source) -> Cells:
    """The matrix as it was written, as text: each row begins with its state's name."""
    data = load_bytes(source, MAX_MATRIX_BYTES)
    grid = printed_rows(data) or _latex_grid(data) or read_grid(data)
    while len(grid) > 2 and is_caption(grid[-1]) and len(grid) > len(grid[0]):  # a footnote
        grid.pop()
    if max(len(grid), len(grid[0])) > MAX_STATES + 1:
        raise InputError(_TOO_MANY)
    above, beside, body = ([], [], grid) if _is_stochastic(grid) else _split_names(_without_extras(grid))
    if len(body) != len(body[0]):
        raise InputError(
            f"The matrix has {len(body)} row(s) of {len(body[0])} number(s). "
            "It needs one row and one column for each state."
        )
    names = (above if _are_words(above) and not _are_words(beside) else beside or above) or [
        str(number) for number in range(1, len(body) + 1)
    ]
    if above and beside and names is beside:
        order = _column_order(above, beside)
        body = [[row[column] for column in order] for row in body]
    return [[name, *row] for name, row in zip(names, body, strict=True)]


def _latex_grid(data: bytes) -> Cells | None:
    if data.startswith(WORKBOOK) or b"\\" not in data:
        return None
    if data.count(b"&") + data.count(b"\\") > 10 * (MAX_STATES + 1) ** 2:
        raise InputError(_TOO_MANY)
    if not (rows := latex_rows(decode(data))):
        return None
    check_even(rows)
    return rows


def parse_cells(cells: Sequence[Sequence[str]]) -> tuple[list[list[float]], list[str]]:
    """The numbers and the state names in such rows."""
    if any(len(row) != len(cells) + 1 for row in cells):
        raise InputError("Each row of the matrix needs a name, and then one entry for each state.")
    names = [row[0].strip() for row in cells]
    P = [[parse_number(cell) if cell.strip() else 0.0 for cell in row[1:]] for row in cells]
    for i, j in np.argwhere(np.isnan(P)):
        raise InputError(
            f"The entry from {reprlib.repr(names[i])} to {reprlib.repr(names[j])} is "
            f"{reprlib.repr(cells[i][j + 1])}, which is not a number. Write it like 0.25 or 1/4."
        )
    return P, names


def read_weights(text: str) -> tuple[list[float], list[str]]:
    """The weights and their names in text such as ``1, 2, 4`` or ``sun: 5, rain: 1/2``."""
    if not isinstance(text, str) or len(text) > 100 * MAX_STATES:
        raise InputError(f"Type at most {MAX_STATES} weights, such as 1, 2, 4.")
    text = text.strip().strip("[]{}()")
    has_names = bool(re.search("[:=]", text))
    separator = r"[;\n]|,(?!\d)" if has_names else r",?[\s;]" if re.search(r"[\s;]", text) else ","
    items = [item.strip(" ,") for item in re.split(separator, text) if item.strip(" ,")]
    if not has_names and ", " in text:  # commas separate here, so none is a decimal mark
        items = [part for item in items for part in item.split(",")]
    if not items:
        raise InputError("Type a weight for each state, such as 1, 2, 4.")
    weights, names = [], []
    for number, item in enumerate(items, 1):
        name, _, value = item.replace("=", ":").rpartition(":")
        weights.append(parse_number(value))
        names.append(name.strip(" \"'") or str(number))
        if math.isnan(weights[-1]):
            raise InputError(f"{reprlib.repr(item)} is not a weight. Type numbers, such as 1, 2, 4.")
    return weights, names


def _without_extras(grid: Cells) -> Cells:
    """A table with a header, without its totals and remarks, and with its column of names first."""
    if not _are_words(grid[0]) or len(grid) < 3:
        return grid
    rows = [grid[0], *(row for row in grid[1:] if not _TOTAL.fullmatch(row[0]))]
    columns = [column for column in as_columns(rows) if not _TOTAL.fullmatch(column[0])]
    texts = [column for column in columns if any(column[1:]) and not any(map(is_number, column[1:]))]
    names = [column for column in texts if set(column[1:]) <= set(grid[0])] or texts
    return as_columns(names[:1] + [column for column in columns if column not in texts] or [[""]])


def _split_names(grid: Cells) -> tuple[list[str], list[str], Cells]:
    """The names above the matrix, the names beside it, and the matrix. Either list may be empty."""
    top, side = grid[0], [row[0] for row in grid]
    after_corner = top[:-1] if top[0] and not top[-1] else top[1:]  # R writes no corner cell
    has_top, has_side = len(side) > 1 and _are_words(top), len(top) > 1 and _are_words(side)
    # States may be named by numbers too. Then only the shape tells the names from the matrix.
    if len(side) == len(top) + 1:
        has_top |= _could_be_names(top)
    elif len(top) == len(side) + 1:
        has_side |= _could_be_names(side)
    elif len(top) == len(side) > 2 and _could_be_names(after_corner) and _could_be_names(side[1:]):
        has_top = has_side = True
    above = (after_corner if has_side else top) if has_top else []
    return above, side[has_top:] if has_side else [], [row[has_side:] for row in grid[has_top:]]


def _is_stochastic(grid: Cells) -> bool:
    totals = (sum(parse_number(cell) for cell in row if cell) for row in grid)
    return len(grid) == len(grid[0]) and all(abs(total - 1) < MAX_ROUNDING for total in totals)


def _are_words(cells: list[str]) -> bool:
    return sum(bool(cell) and not is_number(cell) for cell in cells) > sum(map(bool, cells)) / 2


def _could_be_names(cells: list[str]) -> bool:
    """Whether the cells are all different, and each is a word or a whole number."""
    names = {cell for cell in cells if re.fullmatch(r"-?\d+", cell) or (cell and not is_number(cell))}
    return len(names) == len(cells)


def _column_order(above: list[str], beside: list[str]) -> list[int]:
    """Where each row's state stands among the columns. "From A" and "to a" name one state."""

    def key(name: str) -> str:
        return re.sub(r"^(from|to)\b|[\W_]", "", name.casefold())

    for normalise in (str, key):
        columns, rows = [normalise(name) for name in above], [normalise(name) for name in beside]
        if sorted(columns) == sorted(rows) and len(set(rows)) == len(rows):
            return [columns.index(row) for row in rows]
    if len(set(beside)) < len(beside) or not set(map(key, above)) & set(map(key, beside)):
        return list(range(len(above)))  # the names say nothing about the order
    raise InputError(
        f"The rows are named {reprlib.repr(beside)}, but the columns {reprlib.repr(above)}. "
        "Use the same state names for both."
    )
