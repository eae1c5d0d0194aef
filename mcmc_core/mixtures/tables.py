"""From a user's table to points, and back to their own rows with the clusters added."""

import re
from collections.abc import Hashable, Sequence
from itertools import islice

import pandas as pd
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.errors import InputError
from mcmc_core.mixtures.alignment import MAX_CLASSES
from mcmc_core.mixtures.data import MAX_DIMENSIONS, is_constant
from mcmc_core.mixtures.points import PointSet
from mcmc_core.readers.columns import categories, numeric_columns, select_numbers

_NAMES_CLASSES = re.compile(
    r"(true\W?_?)?(class|label|species|variety|group|cluster|category|type|target)", re.I
)


def class_column(table: pd.DataFrame) -> str | None:
    """The column whose name and few different values suggest that it holds the true classes."""
    named = (name for name in table if _NAMES_CLASSES.fullmatch(str(name)))
    return next((name for name in named if 2 <= len(categories(table[name])[1]) <= 20), None)


def points_from_table(table: pd.DataFrame, columns: Sequence[str] = (), classes: str | None = "") -> PointSet:
    """The points in ``columns``: by default the first ten measurements that vary.

    ``classes`` names the column of true classes. By default ``class_column`` finds it; None uses none.
    """
    measured = numeric_columns(table)
    if not isinstance(classes, Hashable):
        raise InputError("classes must be the name of one column, or None.")
    classes = class_column(table) if classes == "" else classes
    columns = checks.sequence(
        "columns", [columns] if isinstance(columns, str) and columns else columns, len(table.columns)
    )
    if classes is not None and classes not in list(table):
        raise InputError(f"The table has no column “{classes}” of true classes. Choose another, or none.")
    if not columns:
        others = (name for name in measured if name != classes)
        varied = (name for name in others if not is_constant(select_numbers(table[[name]]).values)[0])
        columns = list(islice(varied, MAX_DIMENSIONS)) or measured
    chosen = select_numbers(table, columns)
    if classes is None:
        return PointSet(chosen.values, chosen.columns, selection=chosen)
    codes, names = categories(table[classes].loc[chosen.rows])
    if not 0 < len(names) < MAX_CLASSES:
        raise InputError(
            f"“{classes}” has {len(names):,} different values, so it cannot hold the true classes. "
            f"Choose a column with fewer than {MAX_CLASSES}, or none."
        )
    return PointSet(chosen.values, chosen.columns, codes, names, selection=chosen)


def with_clusters(
    table: pd.DataFrame, rows: ArrayLike, membership: ArrayLike, prefix: str = ""
) -> pd.DataFrame:
    """Every row of ``table``, with its cluster (from 1) and its probability of each.

    ``rows`` are the index labels of the rows that were clustered. The others get empty cells.
    ``prefix`` begins each new column's name.
    """
    shares = checks.finite_array("The membership probabilities", membership, 2)
    index, prefix = (
        pd.Index(checks.sequence("rows", rows, len(shares)), tupleize_cols=False),
        checks.text("prefix", prefix),
    )
    if not all(isinstance(label, Hashable) for label in index):
        raise InputError("rows must be a flat list of the table's index labels.")
    if not isinstance(table, pd.DataFrame) or not (table.index.is_unique and index.is_unique):
        raise InputError("The table must be a DataFrame in which no two rows have the same index label.")
    if len(index) != len(shares) or not index.isin(table.index).all():
        raise InputError("Give one row of the table for each row of membership probabilities.")
    added = {"cluster": pd.Series(shares.argmax(axis=1) + 1, index, dtype="Int64")}
    added |= {f"P(cluster {k + 1})": pd.Series(share, index) for k, share in enumerate(shares.T)}
    result = table.copy()
    for name, values in added.items():
        name = prefix + name
        while name in result:  # the user's own column of that name stays
            name = f"new {name}"
        result[name] = values
    return result
