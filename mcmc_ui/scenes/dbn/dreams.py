"""Generating digits: block Gibbs in the top RBM, then a pass down."""

from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_core.boltzmann.dbn import Generation
from mcmc_ui.player import Axis, Caption, Panel, PerStep, Scene, bars
from mcmc_ui.scenes.chain_diagnostics import show_diagnostics
from mcmc_ui.scenes.dbn.layers import NO_EXACT
from mcmc_ui.scenes.rbm import pictures
from mcmc_ui.topic import Note


def scene(s: Any, run: tuple[mc.DBN, Generation]) -> Scene:
    model, dream = run
    n, top = len(model.rbms), dream.top
    sheets = pictures.sheet(dream.pictures.swapaxes(0, 1), (8, 8), (5, 10))
    panels = [
        pictures.picture(
            f"layer{k}",
            PerStep(pictures.folded(dream.layers[k][0], pictures.block(dream.layers[k].shape[2], 4))),
            f"Layer {k}" + ", the top" * (k == n),
            pictures.ACTIVITY,
            phone_height=130,
        )
        for k in range(n, 0, -1)
    ]
    labels = [
        bars(
            np.arange(10),
            PerStep(dream.label_units[0]),
            color="accepted" if s.digit == "free" else "highlight",
        )
    ]
    digits = Axis("", (-0.6, 9.6), ticks={d: str(d) for d in range(10)})
    panels += [
        Panel(
            "labels",
            labels,
            digits,
            Axis(range=(0, 1), hidden=True),
            "Label units" + ", clamped" * (s.digit != "free"),
            phone_height=130,
        ),
        pictures.picture(
            "dreams", PerStep(sheets), "Fifty chains; the layers shown belong to the first", phone_height=220
        ),
    ]
    steps, unit = np.arange(top.h.shape[1]), np.abs(top.p_h[0] - 0.5).argmin(axis=1)
    inputs = model.rbms[-1].hidden_input(np.vstack([top.start[0], top.v[0, :-1]]))
    keys = [panel.key for panel in panels[:-1]]
    keys.insert(1, keys.pop())
    return Scene(
        panels,
        n_steps=len(steps),
        captions=[
            Caption("The layer under the top starts as noise."),
            Caption(
                "Top unit <<j>> drew <<drawn>>. After each step, one pass down gives the pixels.",
                [
                    r"P(h_{<<j>>} = 1 \mid \text{below, label})",
                    r"= \operatorname{sigmoid}(c_j + (W'v)_j)",
                    r"= \operatorname{sigmoid}(<<input>>)",
                    "= <<p>>",
                ],
                "accepted",
            ),
        ],
        caption=np.minimum(np.arange(len(steps) + 1), 1),
        slots={
            "j": PerStep(unit + 1),
            "input": PerStep(inputs[steps, unit]),
            "p": PerStep(top.p_h[0, steps, unit]),
            "drawn": PerStep(top.h[0, steps, unit]),
        },
        grid=" / ".join(f"{key} dreams" for key in keys),
        widths=(1, 3.2),
        phone_grid=" / ".join(["dreams", *keys]),
        step_name="Gibbs step",
    )


def notes(s: Any, run: tuple[mc.DBN, Generation]) -> list[Note]:
    free = " With free labels a chain seldom changes its digit, so the mix of digits may be off."
    return [Note(NO_EXACT + free * (s.digit == "free"))]


def diagnostics(s: Any, run: tuple[mc.DBN, Generation]) -> None:
    """Chains with different labels ought to differ, so only those like the first are compared."""
    ink = run[1].pictures[:: 10 if s.digit == "each" else 1, s.n_steps // 2 :].sum(axis=2)
    show_diagnostics([mc.diagnose(ink, name="the ink in a picture")], "take more Gibbs steps", "step")


def table(s: Any, run: tuple[mc.DBN, Generation]) -> pd.DataFrame:
    frame = pd.DataFrame(run[1].pictures[:, -1], columns=[f"pixel{i + 1}" for i in range(64)])
    return frame.assign(label=run[1].label_units[:, -1].argmax(axis=1))
