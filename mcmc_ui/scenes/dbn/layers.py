"""Training the stack layer by layer, and what each layer's units come to respond to."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from mcmc_core.boltzmann.dbn_training import DBNTraining, Snapshot
from mcmc_ui.player import Axis, Caption, Line, Panel, PerStep, Scene
from mcmc_ui.scenes.rbm import pictures
from mcmc_ui.theme import SERIES
from mcmc_ui.topic import Note

NO_EXACT = "A stack has no exact likelihood to compare with, so it is judged on digits that it has not seen."
_SHOWN = (5, 4)  # rows and columns of units


def _errors(snapshots: Sequence[Snapshot], growing: bool) -> Panel:
    layer, epoch, error = (
        np.array([getattr(s, name) for s in snapshots]) for name in ("layer", "epoch", "reconstruction_error")
    )
    lines = [
        Line(
            epoch[own],
            error[own],
            born=np.flatnonzero(own) if growing else None,
            color=SERIES[n],
            name=f"RBM {n + 1}",
        )
        for n, own in enumerate(layer == np.unique(layer)[:, None])
    ]
    return Panel("errors", lines, Axis("epoch"), Axis("mean squared error"), "Reconstruction error")


def interim(snapshots: Sequence[Snapshot]) -> Scene:
    return Scene([_errors(snapshots, growing=False)])


def scene(s: Any, run: DBNTraining) -> Scene:
    layer, n_layers = np.array([snapshot.layer for snapshot in run.snapshots]), len(run.model.rbms)
    panels = []
    for n in range(n_layers):
        at = np.flatnonzero(layer == n)
        sheets = pictures.sheet([run.snapshots[t].responses for t in at], (8, 8), _SHOWN)
        panels.append(
            pictures.picture(
                f"layer{n}", PerStep(sheets, at=at), f"What excites layer {n + 1}", phone_height=300
            )
        )
    formula = [r"\text{reconstruction error of RBM } <<n>> = <<error>>"]
    return Scene(
        [*panels, _errors(run.snapshots, growing=True)],
        n_steps=len(layer) - 1,
        captions=[
            Caption("Epoch <<epoch>>: RBM 1 learns from the pixels.", formula, SERIES[0]),
            Caption("Epoch <<epoch>>: RBM 2 learns from layer 1, which is now fixed.", formula, SERIES[1]),
            Caption(
                "Epoch <<epoch>>: the top RBM learns from the layer below and the labels.",
                formula,
                SERIES[n_layers - 1],
            ),
        ],
        caption=np.where(layer == n_layers - 1, 2, layer),
        slots={
            "n": PerStep(layer + 1),
            "epoch": PerStep([snapshot.epoch for snapshot in run.snapshots]),
            "error": PerStep([snapshot.reconstruction_error for snapshot in run.snapshots]),
        },
        step_name="checkpoint",
    )


def notes(s: Any, run: Any) -> list[Note]:
    tiles = "Each tile belongs to one unit, and is the mean of the 20 digits that excite it most."
    return [Note(f"{NO_EXACT} {tiles}" if s.view == "layers" else NO_EXACT)]


def table(s: Any, run: DBNTraining) -> pd.DataFrame:
    rows = [(snapshot.layer + 1, snapshot.epoch, snapshot.reconstruction_error) for snapshot in run.snapshots]
    return pd.DataFrame(rows, columns=["rbm", "epoch", "reconstruction_error"])
