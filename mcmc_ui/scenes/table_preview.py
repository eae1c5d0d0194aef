"""An uploaded table: the settings for reading it, and a preview of what was read."""

from typing import TYPE_CHECKING, Any

import streamlit as st

import mcmc_core as mc
from mcmc_ui.cache import cached
from mcmc_ui.safe_text import plain
from mcmc_ui.settings import choice

if TYPE_CHECKING:
    import pandas as pd

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 40


def header_choice(**more: Any) -> Any:
    options = {"auto": "Find out", "yes": "Yes", "no": "No"}
    return choice("auto", options, "Has column names", "Whether a row names the file's columns.", **more)


def decimal_choice(**more: Any) -> Any:
    options = {"auto": "Find out", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
    return choice("auto", options, "Decimal mark", "How to read a number such as 1,234.", **more)


@cached
def uploaded_table(file: Any, header: str = "auto", decimal: str = "auto", sheet: str = "") -> Any:
    """The file as a DataFrame, read as ``header_choice`` and ``decimal_choice`` say."""
    return mc.read_table(
        file.read_bytes(),
        header={"yes": True, "no": False}.get(header),
        decimal={"point": ".", "comma": ","}.get(decimal),
        sheet=sheet or None,
    )


def show_table_preview(table: "pd.DataFrame", selection: "mc.Selection | None" = None) -> None:
    """The first rows as they were read, what was skipped, and which columns and rows are in use."""
    sentences = [f"Read {len(table):,} rows and {table.shape[1]:,} columns.", *table.attrs.get("notes", ())]
    shown = table.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    shown = shown.apply(lambda column: column.fillna("").astype(str) if column.dtype == object else column)
    if selection is not None:
        names = ", ".join(f"“{name}”" for name in selection.columns[:PREVIEW_COLUMNS])
        sentences += [f"Using {len(selection.rows):,} rows of {names}.", selection.note]
        if selection.n_left_out:
            shown.insert(0, "✓", shown.index.isin(selection.rows), allow_duplicates=True)
    if table.shape[0] > PREVIEW_ROWS or table.shape[1] > PREVIEW_COLUMNS:
        sentences.append("The preview shows only the start of the table.")
    with st.expander("What was read from your file", expanded=True):
        st.markdown(plain(" ".join(sentences)))
        st.dataframe(shown, height=min(38 + 35 * len(shown), 215), placeholder="")
