"""A user's own rows, with the clusters added."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.errors import InputError


def with_clusters(table: pd.DataFrame, rows: ArrayLike, membership: ArrayLike) -> pd.DataFrame:
    """Every row of ``table``, with its cluster (from 1) and its probability of each.

    ``rows`` are the index labels of the rows that were clustered. The others get empty cells.
    """
    shares = checks.finite_array("The membership probabilities", membership, 2)
    index = pd.Index(np.ravel(rows))
    if not isinstance(table, pd.DataFrame) or not (table.index.is_unique and index.is_unique):
        raise InputError("The table must be a DataFrame in which no two rows have the same index label.")
    if len(index) != len(shares) or not index.isin(table.index).all():
        raise InputError("Give one row of the table for each row of membership probabilities.")
    added = {"cluster": pd.Series(shares.argmax(axis=1) + 1, index, dtype="Int64")}
    added |= {f"P(cluster {k + 1})": pd.Series(share, index) for k, share in enumerate(shares.T)}
    result = table.copy()
    for name, values in added.items():
        while name in result:  # the user's own column of that name stays
            name = f"new {name}"
        result[name] = values
    return result
