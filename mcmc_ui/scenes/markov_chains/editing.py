"""The matrix as a table to edit, and the repairs on offer for a faulty one."""

import contextlib
import itertools
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import mcmc_core as mc
from mcmc_core.categorical import probability_text
from mcmc_core.readers.matrix import parse_cells
from mcmc_ui.scenes.markov_chains.runs import written_matrix
from mcmc_ui.topic import Button

MAX_EDITED_STATES = 15  # the edited table travels in the link


def editable(s: Any) -> pd.DataFrame:
    cells = written_matrix(s)
    if not _is_editable(cells):
        raise mc.InputError("This matrix cannot be edited as a table.")
    return _frame(cells)


def show_large_matrix(s: Any) -> None:
    if len(cells := written_matrix(s)) > MAX_EDITED_STATES:
        st.markdown(f"**Transition matrix** (one of over {MAX_EDITED_STATES} states is edited at its source)")
        st.dataframe(_frame(cells))


def _is_editable(cells: list[list[str]]) -> bool:
    return len(cells) <= MAX_EDITED_STATES and all(len(row) == len(cells) + 1 for row in cells)


def _frame(cells: list[list[str]]) -> pd.DataFrame:
    columns = [f"to {row[0]}" for row in cells]
    if len(set(columns)) < len(columns):  # the run refuses such names, and they must stay open to repair
        columns = [f"to {number}" for number in range(1, len(cells) + 1)]
    return pd.DataFrame(cells, columns=["from", *columns], index=range(1, len(cells) + 1))


def _n_editable(s: Any) -> int:
    with contextlib.suppress(mc.InputError):
        cells = written_matrix(s)
        return len(cells) * _is_editable(cells)
    return 0


def _with_another_state(s: Any) -> dict[str, Any]:
    cells = written_matrix(s)
    taken = {row[0] for row in cells}
    name = next(name for name in map(chr, itertools.count(ord("A"))) if name not in taken)
    return {"cells": [*([*row, "0"] for row in cells), [name, *["0"] * len(cells), "1"]]}


def _without_last_state(s: Any) -> dict[str, Any]:
    return {"cells": [row[:-1] for row in written_matrix(s)[:-1]], "start": "1"}


UNDO = Button("Undo my edits", {"cells": [], "start": "1"}, when=lambda s: bool(s.cells))
BUTTONS = (
    Button("Add a state", _with_another_state, when=lambda s: 0 < _n_editable(s) < MAX_EDITED_STATES),
    Button("Remove the last state", _without_last_state, when=lambda s: _n_editable(s) > 1),
)


def repair(s: Any, error: mc.InputError) -> Button | None:
    """A button that turns the faulty matrix into a chain, if transposing or scaling it would."""
    with contextlib.suppress(mc.InputError):
        cells = written_matrix(s)
        P, names = parse_cells(cells)
        if not _is_editable(cells):
            return None
        if "columns of this matrix" in str(error):
            columns = list(zip(*cells, strict=True))[1:]
            return Button("Transpose it", {"cells": [[a, *b] for a, b in zip(names, columns, strict=True)]})
        if "sums to" in str(error) and 0 <= np.min(P) <= np.max(P) <= 1 and all(map(any, P)):
            scaled = [[probability_text(p / sum(row)) for p in row] for row in P]
            rows = [[name, *row] for name, row in zip(names, scaled, strict=True)]
            return Button("Scale each row to sum to 1", {"cells": rows})
    return None
