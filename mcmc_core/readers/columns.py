"""Picking numbers and classes out of a table, and saying which rows were left out."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.errors import InputError
from mcmc_core.readers.cells import is_missing
from mcmc_core.readers.grid import MAX_TABLE_COLUMNS, MAX_TABLE_ROWS
from mcmc_core.readers.table import list_rows

_ID = re.compile(r"(?i:(.*[\W_])?(id|no|nr|index|date)\.?|#|row|unnamed: 0)|.*[a-z]I[Dd]")


@dataclass(frozen=True)
class Selection:
    """The rows of a table that have a finite number in every chosen column."""

    values: Floats  # (row, column)
    columns: tuple[str, ...]
    rows: Ints  # the table's index, for the rows kept
    n_left_out: int
    note: str  # how many rows were left out and why; empty if none


def numeric_columns(table: pd.DataFrame, *, identifiers: bool = False) -> list[str]:
    """The columns that hold numbers. IDs and row counters are passed over, unless asked for or alone."""
    numbers = {name: _as_floats(table[name]) for name in checked_table(table).columns}
    names = [name for name, values in numbers.items() if np.isfinite(values).any()]
    measured = [name for name in names if not _is_identifier(str(name), numbers[name])]
    return names if checks.flag("identifiers", identifiers) else measured or names


def select_numbers(table: pd.DataFrame, columns: Sequence[str] | None = None) -> Selection:
    """The chosen columns (by default ``numeric_columns``), without the rows that lack a number in one."""
    available = numeric_columns(table, identifiers=True)
    if not available:
        raise InputError("The table has no column of numbers. Check that each number has a cell to itself.")
    chosen = numeric_columns(table) if columns is None else column_names(columns)
    if not chosen or any(name not in available for name in chosen):
        wrong = "".join(f"There is no column of numbers called “{n}”. " for n in chosen if n not in available)
        raise InputError(f"{wrong}Choose at least one of: {', '.join(map(str, available[:20]))}.")

    values = np.column_stack([_as_floats(table[name]) for name in chosen])
    usable = np.isfinite(values)
    keep = usable.all(axis=1)
    causes = [_cause(table[name][~usable[:, j]]) for j, name in enumerate(chosen) if not usable[:, j].all()]
    why = "; ".join(causes[:4]) + ("; and more" if len(causes) > 4 else "")
    if not keep.any():
        raise InputError(f"No row has a number in every chosen column: {why}. Choose fewer columns.")
    n_left_out = int((~keep).sum())
    note = f"Left out {n_left_out:,} of {len(table):,} rows: {why}." if n_left_out else ""
    return Selection(values[keep], tuple(chosen), table.index.to_numpy()[keep], n_left_out, note)


def column_names(columns: Sequence[str]) -> list[str]:
    """A list of names, from one or from several."""
    names = [columns] if isinstance(columns, str) else checks.sequence("columns", columns, MAX_TABLE_COLUMNS)
    if not all(isinstance(name, Hashable) for name in names):
        raise InputError("columns must be a list of the names of columns.")
    return names


def categories(column: Iterable[object]) -> tuple[Ints, tuple[str, ...]]:
    """Each cell's class as a code from 0 (-1 if missing), and the classes' names as first written.

    Spellings that differ only in letter case, spacing or a final full stop are one class.
    """
    values = list(islice(column, MAX_TABLE_ROWS + 1)) if np.iterable(column) else [[]]
    if len(values) > MAX_TABLE_ROWS or not all(map(pd.api.types.is_scalar, values)):
        raise InputError(f"The classes must be one column of at most {MAX_TABLE_ROWS:,} names or numbers.")
    cells = ["" if pd.isna(c) else f"{c:.15g}" if isinstance(c, float) else str(c) for c in values]
    names: dict[str, str] = {}
    keys = {cell: _class_key(cell) for cell in dict.fromkeys(cells)}
    for cell, key in keys.items():
        if key == "none" or not is_missing(cell.strip()):  # "None" is a class as often as not
            names.setdefault(key, cell.strip())
    codes = {key: code for code, key in enumerate(names)}
    return np.array([codes.get(keys[cell], -1) for cell in cells], dtype=np.int64), tuple(names.values())


def _class_key(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split()).removesuffix(".")


def checked_table(table: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame) or not table.columns.is_unique:
        raise InputError(
            "The table must be a DataFrame whose columns have different names, as read_table gives."
        )
    return table


def _as_floats(column: pd.Series) -> Floats:
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    if column.dtype != object:
        return np.full(len(column), np.nan)
    return np.array([cell if isinstance(cell, int | float) else np.nan for cell in column], dtype=np.float64)


def _is_identifier(name: str, values: Floats) -> bool:
    values = values[np.isfinite(values)]
    if (values % 1).any():
        return False
    return bool(_ID.fullmatch(name)) or (values.size > 2 and bool((values[1:] == values[:-1] + 1).all()))


def _cause(unusable: pd.Series) -> str:
    word = next((cell for cell in unusable if isinstance(cell, str)), None)
    example = "" if word is None else f", such as “{word[:30]}”"
    problem = "is missing" if word is None else "is not a number"
    return f"“{unusable.name}” {problem} in {list_rows(list(unusable.index))}{example}"
