"""What the RBM page shows under the player: the table as it was read, saving a model, and diagnostics."""

from typing import Any

import pandas as pd
import streamlit as st

import mcmc_core as mc
from mcmc_ui.report import show_note, show_numbers
from mcmc_ui.scenes.chain_diagnostics import show_diagnostics
from mcmc_ui.scenes.rbm.runs import chosen_table, origin
from mcmc_ui.scenes.rbm.sampling import REMEDY
from mcmc_ui.scenes.rbm.uses import N_CHAINS, Use, completion_diagnoses, dream_diagnoses
from mcmc_ui.topic import Note

_PREVIEW = (50, 40)  # rows and columns
_TEMPERATURES = 500
_CHECK_STEPS = 300


def show_table(table: mc.BinaryTable) -> None:
    """The 0s and 1s that a model learns from, and what was done to get them."""
    if table.note:
        show_note(Note(table.note))
    frame = pd.DataFrame(table.rows.astype(int), index=table.row_names, columns=table.names)
    st.caption(f"The data: {len(table):,} rows and {frame.shape[1]:,} columns.")
    st.dataframe(frame.iloc[: _PREVIEW[0], : _PREVIEW[1]], height=248, hide_index=table.row_names is None)


def preview(s: Any) -> None:
    if s.source != "file" and s.data in ("movies", "upload"):
        show_table(chosen_table(*origin(s)))


def save_button(s: Any, run: Any) -> None:
    st.download_button(
        "Save this model",
        lambda: mc.rbm_bytes(run.model),
        "rbm.npz",
        help="An .npz file. To open it again, choose “A saved file” under Model in the last three views.",
        icon=":material/download:",
        on_click="ignore",
    )


def training_diagnostics(s: Any, run: mc.RBMTraining) -> None:
    """Whether annealing finds the trained model's ln Z, and whether Gibbs sampling mixes in it."""
    model = run.model
    annealed = model.ais_log_partition(n_temperatures=_TEMPERATURES, rows=run.rows, rng=s.seed)
    exact = model.log_partition() if model.is_tractable else "too large to sum"
    show_numbers(
        [
            mc.Comparison("ln Z by annealed importance sampling", annealed, exact),
            mc.Comparison(
                "Effective chains behind it",
                annealed.ess,
                help="Out of 100; with under 10, ln Z is probably too low",
            ),
        ]
    )
    st.markdown("**Block Gibbs sampling in the trained model**, from noise:")
    chains = mc.block_gibbs_sample(model, _CHECK_STEPS, n_chains=N_CHAINS // 2, rng=s.seed)
    dream_diagnostics(
        s,
        Use(model, run.rows, None, chains),
        "train with weight decay, since large weights make the chains slow",
    )


def completion_diagnostics(s: Any, use: Use) -> None:
    if not (found := list(completion_diagnoses(s, use).values())):
        raise mc.InputError("Every visible unit is known, so there is no estimate to diagnose.")
    show_diagnostics(found, REMEDY, "step")


def dream_diagnostics(s: Any, use: Use, remedy: str = REMEDY) -> None:
    show_diagnostics(list(dream_diagnoses(s, use).values()), remedy, "step")
