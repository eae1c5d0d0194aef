"""Finding the chains in a table of draws, laid out in any of the ways that people save them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.chains import MAX_CHAINS
from mcmc_core.errors import InputError
from mcmc_core.readers.columns import Selection, categories, column_names, numeric_columns, select_numbers

_CHAIN = re.compile(r"\W*chain[\W_]*(id|no|number|index)?[\W_]*", re.IGNORECASE)
_ONE_CHAIN = re.compile(r"chain[\W_]*\d+", re.IGNORECASE)
_STEP = re.compile(r"\W*(step|iter|iteration|draw|sweep|sample|t|i|n)[\W_]*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class UploadedDraws:
    draws: Floats  # (chain, draw, dim)
    selection: Selection  # the columns and rows that were used
    notes: tuple[str, ...]  # what was assumed or left out


def draw_columns(table: pd.DataFrame, variables: Sequence[str]) -> list[str]:
    """The columns that hold the draws, or none if the table leaves that open."""
    names = [name for name in numeric_columns(table) if not _CHAIN.fullmatch(str(name))]
    by_name = {str(name).casefold(): name for name in names}
    if all(variable in by_name for variable in variables):
        return [by_name[variable] for variable in variables]
    names = [name for name in names if not _counts_steps(table, name)]
    one_each = len(variables) == 1 and all(_ONE_CHAIN.fullmatch(str(name)) for name in names)
    return names if len(names) == len(variables) or one_each else []


def draws_from_table(
    table: pd.DataFrame, variables: Sequence[str] = ("x",), columns: Sequence[str] | None = None
) -> UploadedDraws:
    """The draws of ``variables``, from a table with one row for each step, in the order they were drawn.

    A column called "chain" splits the rows. For one variable, several ``columns`` are a chain each.
    """
    variables = [checks.text("Each variable", name) for name in column_names(variables)]
    dim = checks.count("The number of variables", len(variables))
    if dim == 1 and len(numeric_columns(table)) > 1 and len(table) == 1:  # a list saved on one line
        table = pd.DataFrame({variables[0]: select_numbers(table).values[0]})
        columns = None
    chosen = draw_columns(table, variables) if columns is None else column_names(columns)
    if not chosen or (dim > 1 and len(chosen) != dim):
        found = ", ".join(select_numbers(table).columns[:10])
        raise InputError(
            f"The draws need one column for {' and one for '.join(variables)}, and the table has: {found}. "
            "Choose the columns, or name them so in the file."
        )
    selection = select_numbers(table, chosen)
    notes = [selection.note] if selection.note else []

    chains = [selection.values]
    if label := next((name for name in table.columns if _CHAIN.fullmatch(str(name))), None):
        codes, names = categories(table[label].loc[selection.rows])
        if len(names) > MAX_CHAINS or (codes < 0).any():
            raise InputError(
                f"The column “{label}” must name one of at most {MAX_CHAINS:,} chains in every row."
            )
        chains = [selection.values[codes == code] for code in range(len(names))]
    if len(chosen) > dim:
        chains = [chain[:, [j]] for chain in chains for j in range(len(chosen))]
        notes.append("Each chosen column is read as a chain of its own.")
    shortest = min(map(len, chains))
    if shortest < max(map(len, chains)):
        notes.append(f"The chains differ in length, so only the last {shortest:,} draws of each are used.")
    return UploadedDraws(np.stack([chain[-shortest:] for chain in chains]), selection, tuple(notes))


def _counts_steps(table: pd.DataFrame, name: str) -> bool:
    """A column called "draw" or "sample" may hold the draws or their numbers: whole numbers tell."""
    return bool(_STEP.fullmatch(str(name))) and not (select_numbers(table, [name]).values % 1).any()
