"""The settings of the Boltzmann machine page."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mcmc_core import InputError
from mcmc_core.boltzmann.machine import MAX_UNITS
from mcmc_core.boltzmann.recipe import MAX_RATE
from mcmc_ui.scenes.boltzmann.runs import weight_table
from mcmc_ui.scenes.rbm.settings import table_upload, threshold_number
from mcmc_ui.scenes.table_preview import decimal_choice, header_choice
from mcmc_ui.settings import Settings, Upload, choice, mistake, number, rows, slider, text

NETWORKS = {
    "teams": "Two rival teams (4 units)",
    "pair": "Two units that agree",
    "rivals": "Three units that disagree",
    "random": "Random weights (2 to 12 units)",
}
DATA = {
    "movies": "The movie table",
    "xor": "Exclusive or",
    "bars": "3x3 bars and stripes",
    "upload": "Your table",
}
STATISTICS = {"exact": "Exact sums", "sampled": "Gibbs chains"}

_MARKS = "1, 0 or ? for each unit, such as 1??0. A click on a unit changes it too."


def _show_weights(s: Any) -> pd.DataFrame:
    table = weight_table(s)
    names = [f"x{i + 1}" for i in range(len(table))]
    return pd.DataFrame(table, index=names, columns=[*names, "bias θ"])


def _keep_weights(s: Any, edited: pd.DataFrame) -> list[list[float]]:
    """An edited weight is copied to its mirror image, since a link has one weight."""
    table = edited.to_numpy(dtype=float, copy=True)
    for i, j in np.argwhere(table[:, :-1] != weight_table(s)[:, :-1]):
        if i == j:
            raise InputError("A unit has no link to itself. Change its bias instead.")
        table[j, i] = table[i, j]
    return table.tolist()


def _uploads(s: Any) -> bool:
    return s.data == "upload"


@dataclass(frozen=True)
class BoltzmannSettings(Settings):
    network: str = choice(
        "teams",
        NETWORKS,
        "Network",
        "A starting point. Edit its weights under the picture.",
        resets=("weights", "clamps"),
    )
    n_units: int = slider(
        6,
        2,
        MAX_UNITS,
        "Units",
        "Each doubles the number of states.",
        when=lambda s: s.network == "random",
        resets=("weights", "clamps"),
    )
    weights: tuple[tuple[float, ...], ...] = rows(
        "Weights and biases",
        "number",
        MAX_UNITS,
        (3, MAX_UNITS + 1),
        help="A positive weight makes two units like to be on together. Its mirror image follows your edit.",
        show=_show_weights,
        keep=_keep_weights,
    )
    temperature: float = slider(
        1.0, 0.05, 20, "Temperature T", "When it is hot, energy hardly matters.", log=True
    )
    n_sweeps: int = slider(2000, 10, 10_000, "Sweeps", "A sweep updates each free unit once.", log=True)
    clamps: str = text("", "Clamped units", _MARKS, max_chars=MAX_UNITS, placeholder="none")
    synchronous: bool = mistake(
        "Update all units at once", "Every unit looks at the old state, and none sees another's new value."
    )

    hot: float = slider(
        10.0,
        0.05,
        50,
        "First temperature",
        "Start hot, so that the chain can leave a shallow valley.",
        log=True,
    )
    cold: float = slider(
        0.3, 0.05, 50, "Last temperature", "End cold, so that it stays in a deep one.", log=True
    )
    n_cooling: int = slider(
        30, 1, 500, "Sweeps", "The temperature falls by the same factor at each.", log=True
    )
    cue: str = text("?1??1???????", "Cue", _MARKS, max_chars=MAX_UNITS, placeholder="none")
    patterns: str = text(
        "",
        "Stored patterns",
        "What clicks set: 1 or 0 for each of the 24 pixels.",
        max_chars=2 * MAX_UNITS,
        placeholder="T and C",
    )

    data: str = choice("movies", DATA, "Data", "Each column is a visible unit.", resets=("n_hidden",))
    file: Upload | None = table_upload(when=_uploads)
    threshold: float | None = threshold_number(when=_uploads)
    header: str = header_choice(when=_uploads)
    decimal: str = decimal_choice(when=_uploads)
    n_hidden: int = slider(
        0, 0, 6, "Hidden units", f"Units that no column sets. There can be {MAX_UNITS} units in all."
    )
    statistics: str = choice(
        "exact",
        STATISTICS,
        "The model's statistics",
        "A large network would have to sample them.",
        radio=True,
    )
    n_epochs: int = slider(700, 10, 2000, "Epochs", "Each is one update on all the rows.", log=True)
    rate: float | None = number(
        None, 0.001, MAX_RATE, "Learning rate", "Left empty, 0.3 for exact sums and 2 for chains.", step=0.1
    )
