"""A table of 0/1, yes/no or true/false, with the names of its rows and columns."""

import math
from typing import Any

import numpy as np
import pandas as pd

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.datasets.binary import BinaryTable
from mcmc_core.errors import InputError
from mcmc_core.readers.cells import is_missing, parse_number
from mcmc_core.readers.columns import checked_table, numeric_columns, select_numbers
from mcmc_core.readers.files import Source
from mcmc_core.readers.table import read_table

_YES = ("yes", "y", "true", "t", "on", "x", "✓", "✔", "ja", "oui", "sí", "wahr", "vrai", "verdadero")
_NO = ("no", "n", "false", "f", "off", "✗", "✘", "nein", "non", "falsch", "faux", "falso")
_WORDS = dict.fromkeys(_YES, 1.0) | dict.fromkeys(_NO, 0.0)
_SMALLEST_PICTURE = 16  # a table without a header and with a square number of columns is shown as pictures


def read_binary_table(source: Source, *, threshold: float | str | None = None, **options: Any) -> BinaryTable:
    """``read_table`` with its ``options``, then ``to_binary_table``."""
    return to_binary_table(read_table(source, **options), threshold=threshold)


def to_binary_table(read: pd.DataFrame, *, threshold: float | str | None = None) -> BinaryTable:
    """The answers in a table from ``read_table``. The result's ``note`` says what was changed.

    A column of other numbers is refused, unless ``threshold`` says above what a value counts as 1: a number,
    or ``"mean"`` for each column's own mean. Rows with a missing cell are left out, except in a table of
    ticks and blanks, where a blank is 0.
    """
    if threshold is not None and not (isinstance(threshold, str) and threshold == "mean"):
        threshold = checks.real("threshold, unless it is 'mean',", threshold)
    table = pd.DataFrame({name: _with_words_as_numbers(read[name]) for name in checked_table(read).columns})
    notes = list(read.attrs.get("notes", ()))
    measured = set(numeric_columns(table))
    chosen = [
        name
        for name in numeric_columns(table, identifiers=True)
        if name in measured or table[name].dropna().isin([0, 1]).all()
    ]
    if not chosen:
        raise InputError("No column holds 0/1, yes/no or true/false. Write each answer in one of those ways.")
    answers = table[chosen]
    if (answers.isna() | (answers == 1)).all(axis=None) and answers.isna().any(axis=None):
        chosen = [name for name in table.columns if name in chosen or table[name].isna().all()]
        table[chosen] = table[chosen].fillna(0.0)
        notes.append("The table holds only ticks and blanks, so a blank counts as 0.")
    selection = select_numbers(table, chosen)
    rows, thresholded = _thresholded(selection.values, selection.columns, threshold)

    others = [name for name in table.columns if name not in chosen and table[name].notna().any()]
    naming = max(others, key=lambda name: (read[name].nunique(), read[name].dtype != float), default=None)
    if unused := [f"“{name}”" for name in table.columns if name not in chosen and name != naming]:
        notes.append(f"Not used, since they hold no answers: {', '.join(unused[:5])}.")
    side = math.isqrt(len(chosen))
    is_unnamed = all(name.startswith("column ") for name in chosen)
    return BinaryTable(
        rows,
        names=selection.columns,
        row_names=None if naming is None else tuple(map(_as_name, read[naming].loc[selection.rows])),
        image_shape=(side, side) if is_unnamed and side**2 == len(chosen) >= _SMALLEST_PICTURE else None,
        note=" ".join(note for note in (*notes, selection.note, thresholded) if note),
    )


def _with_words_as_numbers(column: pd.Series) -> pd.Series:
    """Yes and no as 1 and 0, in a column where at least half of the filled cells are answers."""
    if column.dtype == float:
        return column
    meanings = {cell: _meaning(cell) for cell in column.dropna().unique()}
    values = column.astype(object).map(meanings)
    filled = values.dropna()
    if column.dtype != object and 2 * filled.isin([0, 1]).sum() < len(filled):
        return column
    return values


def _meaning(cell: str | float) -> str | float:
    if not isinstance(cell, str):
        return cell
    if is_missing(cell):
        return math.nan
    number = _WORDS.get(cell.casefold().removesuffix("."), parse_number(cell))
    return cell if math.isnan(number) else number


def _thresholded(values: Floats, names: tuple[str, ...], threshold: float | str | None) -> tuple[Floats, str]:
    """The values as 0 and 1, and a sentence on how they came to be."""
    is_other = (values != 0) & (values != 1)
    columns = np.flatnonzero(is_other.any(axis=0))
    if not columns.size:
        return values, ""
    first = columns[0]
    if threshold is None:
        raise InputError(
            f"Column “{names[first]}” holds {values[is_other[:, first], first][0]:g}, not 0 or 1. "
            'Say above what a value counts as 1, with threshold=<a number> or threshold="mean".'
        )
    cuts = values.mean(axis=0) if isinstance(threshold, str) else np.full(len(names), threshold)
    rows = values.copy()
    rows[:, columns] = values[:, columns] > cuts[columns]
    examples = ", ".join(f"“{names[j]}” above {cuts[j]:.4g}" for j in columns[:4])
    more = f", and likewise in {len(columns) - 4:,} more columns" if len(columns) > 4 else ""
    return rows, f"Numbers other than 0 and 1 were thresholded. Counted as 1: {examples}{more}."


def _as_name(cell: str | float) -> str:
    return cell if isinstance(cell, str) else "" if math.isnan(cell) else f"{cell:.15g}"
