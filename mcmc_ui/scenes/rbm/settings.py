"""The settings of the RBM page, and its presets."""

import contextlib
from dataclasses import dataclass
from typing import Any

from mcmc_core import InputError
from mcmc_core.boltzmann.rbm import MAX_VISIBLE
from mcmc_core.boltzmann.recipe import (
    MAX_BATCH,
    MAX_EPOCHS,
    MAX_MOMENTUM,
    MAX_RATE,
    MAX_WEIGHT_DECAY,
    default_rate,
)
from mcmc_core.readers.grid import TABLE_SUFFIXES
from mcmc_ui.scenes.rbm.runs import chosen_table, origin
from mcmc_ui.scenes.table_preview import decimal_choice, header_choice
from mcmc_ui.settings import Settings, Upload, choice, choices, number, slider, text, toggle, upload
from mcmc_ui.topic import Button

DATA = {
    "movies": "The movie table",
    "digits": "8x8 digits",
    "bars": "Bars and stripes",
    "upload": "Your table",
}
METHODS = {
    "cd": "CD-k",
    "growing": "CD, k = 1, 3, 5, 7, 9",
    "pcd": "Persistent CD",
    "exact": "Exact gradient",
}
SOURCES = {"trained": "Trained here", "lecture": "The lecture's printed weights", "file": "A saved file"}
DAMAGE = {"bottom": "Bottom half", "left": "Left half", "scattered": "Half, at random", "all": "Everything"}

_MARKS = ("known", "experts")  # what clicks have set; it belongs to one model's units


def table_upload(**more: Any) -> Any:
    words = "One row per case and one column per visible unit: 0/1, yes/no or true/false. Names are optional."
    return upload("Your table", words, TABLE_SUFFIXES, **more)


def threshold_number(**more: Any) -> Any:
    words = "For columns that hold other numbers than 0 and 1: a value above this counts as 1."
    return number(None, -1e12, 1e12, "Threshold", words, placeholder="each column's mean", **more)


def _trains(s: Any) -> bool:
    return s.source == "trained"


def _uploads(s: Any) -> bool:
    return _trains(s) and s.data == "upload"


def _has_pictures(s: Any) -> bool:
    return s.source == "file" or (_trains(s) and s.data != "movies")


def _suited(s: Any) -> dict[str, Any]:
    """A hidden layer and a rate that suit the data."""
    n_visible = 6 if s.data == "movies" else 64
    if s.data == "upload":
        with contextlib.suppress(InputError):  # the run meets the same fault, and reports it
            n_visible = chosen_table(*origin(s)).rows.shape[1]
    n_hidden = max(2, min(16, n_visible // 3))
    return {"n_hidden": n_hidden, "rate": default_rate(n_visible, n_hidden)}


_AFRESH = {"then": _suited, "resets": (*_MARKS, "n_epochs", "decay", "momentum", "n_chains", "patient")}


@dataclass(frozen=True)
class RBMSettings(Settings):
    source: str = choice("trained", SOURCES, "Model", "Where the weights come from.", resets=_MARKS)
    model_file: Upload | None = upload(
        "Your model",
        "An .npz file saved on this page.",
        ["npz"],
        when=lambda s: s.source == "file",
        resets=_MARKS,
    )
    data: str = choice("movies", DATA, "Data", "The rows of 0 and 1 to learn from.", when=_trains, **_AFRESH)
    file: Upload | None = table_upload(when=_uploads, **_AFRESH)
    threshold: float | None = threshold_number(when=_uploads)
    header: str = header_choice(when=_uploads)
    decimal: str = decimal_choice(when=_uploads)
    n_hidden: int = slider(
        2,
        1,
        64,
        "Hidden units",
        "The likelihood is exact up to 20, and estimated beyond.",
        when=_trains,
        resets=("experts",),
    )
    method: str = choice(
        "pcd",
        METHODS,
        "Method",
        "Where the model's statistics come from. CD, contrastive divergence, starts its chains at the data; "
        "persistent CD keeps its chains from one update to the next.",
        when=_trains,
    )
    methods: tuple[str, ...] = choices(
        tuple(METHODS), METHODS, "Methods", "All start from the same weights.", 4, placeholder="all"
    )
    k: int = slider(
        1,
        1,
        10,
        "Gibbs steps k",
        "Block Gibbs steps in each update.",
        when=lambda s: _trains(s) and s.method in ("cd", "pcd"),
    )
    rate: float = slider(
        0.1, 0.001, MAX_RATE, "Learning rate", "How far each update moves.", log=True, when=_trains
    )
    n_epochs: int | None = number(
        None,
        1,
        MAX_EPOCHS,
        "Epochs",
        "Passes through the data. Left empty, as many as make about 3,000 updates.",
        whole=True,
        step=100,
        when=_trains,
    )
    decay: bool = toggle(True, "Let the rate decay", "It falls in a straight line to 0.", when=_trains)
    batch_size: int = slider(
        32, 1, MAX_BATCH, "Batch size", "Rows in each update, at most.", log=True, when=_trains
    )
    n_chains: int = slider(
        100,
        1,
        MAX_BATCH,
        "Persistent chains",
        "The fantasy particles.",
        log=True,
        when=lambda s: _trains(s) and s.method == "pcd",
    )
    momentum: float = slider(
        0.5, 0, MAX_MOMENTUM, "Momentum", "The share of the last change that is repeated.", when=_trains
    )
    weight_decay: float = number(
        0.0,
        0,
        MAX_WEIGHT_DECAY,
        "Weight decay",
        "Pulls each weight towards 0. Try 0.001.",
        step=0.001,
        when=_trains,
    )
    patient: bool = toggle(
        False, "Wait for a slow exact gradient", "Otherwise it is left out if it takes long."
    )
    moment: str = choice(
        "10",
        {"0": "The very first", "2": "After 2% of training", "10": "After 10%", "50": "Halfway"},
        "Which update",
        "A real update from the training run.",
        display=True,
    )
    example: int = slider(
        1,
        1,
        30,
        "Example",
        "Which row to begin from; a held-out one if there are any.",
        when=_has_pictures,
        resets=_MARKS,
    )
    damage: str = choice(
        "bottom", DAMAGE, "Erase", "What the model must fill in.", when=_has_pictures, resets=("known",)
    )
    pen: str = choice(
        "1",
        {"1": "Ink", "0": "Paper", "?": "Eraser"},
        "Pen",
        "Draw on the first picture. Ink and paper are clamped; what is erased is sampled.",
        radio=True,
        display=True,
        when=_has_pictures,
    )
    n_steps: int = slider(
        1500, 10, 2000, "Gibbs steps", "Each draws the hidden layer, then the visible.", log=True
    )
    known: str = text(
        "", "Known units", "What clicks set: 1, 0 or ? for each visible unit.", max_chars=MAX_VISIBLE
    )
    experts: str = text(
        "", "Hidden units that are on", "What clicks set: 1 or 0 for each hidden unit.", max_chars=MAX_VISIBLE
    )


_PLAIN_BARS = {
    "data": "bars",
    "n_hidden": 16,
    "k": 1,
    "n_epochs": 10_000,
    "batch_size": 32,
    "n_chains": 30,
    "momentum": 0.0,
    "weight_decay": 0.0,
}
PRESETS = (
    Button(
        "Preset: CD-1 goes wrong",
        _PLAIN_BARS | {"view": "train", "method": "cd", "rate": 0.5, "decay": False},
        "On bars and stripes the likelihood rises and then falls, while reconstruction keeps improving.",
    ),
    Button(
        "Preset: persistent CD wins",
        _PLAIN_BARS | {"view": "compare", "methods": ("cd", "pcd"), "rate": 0.05, "decay": True},
        "On bars and stripes, at a small and decaying rate.",
    ),
)
