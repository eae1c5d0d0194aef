"""The rare event, rescued by a shifted proposal."""

import dataclasses
from typing import Any

import numpy as np

from mcmc_core.monte_carlo.importance import weigh_draws
from mcmc_ui.player import Axis, Caption, Panel, PerStep, Scene, span, vline
from mcmc_ui.scenes.chain_diagnostics import verdict_note
from mcmc_ui.scenes.importance.common import (
    NORMALISED_FORMULA,
    PLAIN_FORMULA,
    WEIGHT_FORMULA,
    crowd,
    density_layers,
    show_weights,
    weight_slots,
    weights_table,
)
from mcmc_ui.scenes.importance.runs import rescue, rescue_numbers
from mcmc_ui.scenes.independent.panels import compact_places, running_panel
from mcmc_ui.scenes.independent.trial import Trial, repeatable
from mcmc_ui.topic import Button, Note, View


def scene(s: Any, trial: Trial) -> Scene:
    run, average = trial.run, trial.average
    limits = (-3.5, max(s.shift, s.threshold) + 3.5)
    x = compact_places(run.draws, limits)
    event = span(s.threshold, np.inf, color="highlight", opacity=0.15)
    layers = [
        dataclasses.replace(event, name=f"Z > {s.threshold:g}"),
        *density_layers(run, limits)[0],
        vline(PerStep(x), color="ink", dash="solid", width=1.5),
    ]
    draws = crowd(x, average.shares, limits, "area = weight" if s.normalise else "area = f·w")
    if s.normalise:
        style, rival = {"color": "wrong", "name": "self-normalised"}, ("accepted", "plain weights")
    else:
        style, rival = {"name": "importance sampling"}, ("muted", "plain Monte Carlo")
    top = 1.1 * max(2 * average.exact, average.nominal.value, trial.rival.nominal.value)
    formula = (*WEIGHT_FORMULA, NORMALISED_FORMULA if s.normalise else PLAIN_FORMULA)
    return Scene(
        [
            Panel("densities", layers, Axis("", limits), Axis("density", (0, 0.45)), pointer="click"),
            dataclasses.replace(draws, layers=[event, *draws.layers]),
            running_panel(
                average.running,
                average.exact,
                "estimate",
                rivals=[(trial.rival.running.value, *rival)],
                limits=(-0.05 * top, top),
                **style,
            ),
        ],
        len(run.draws),
        [
            Caption("Under q the event is no longer rare. The weights make up for the shift."),
            Caption("x = <<x>> is not above <<t>>, so f = 0 and it adds nothing to the sum of w f.", formula),
            Caption(
                "x = <<x>> is above <<t>>: a hit, but it counts only as much as its weight.",
                formula,
                "accepted",
            ),
        ],
        np.r_[0, 1 + (average.values > 0)],
        weight_slots(run, average, x) | {"t": s.threshold},
        grid="densities running / crowd running",
        heights=(3, 2),
        step_name="draw",
        description="A proposal shifted into the tail, and its estimate beside that of plain Monte Carlo.",
    )


def notes(s: Any, trial: Trial) -> list[Note]:
    if s.normalise:
        why = (
            "The sum of all the weights should estimate Z = 1, but it rests on the rare draws that land "
            "back near 0. Here p is normalised, so there is no need to divide by it."
        )
        return [
            verdict_note(trial.average.verdict),
            Note(why, "info", Button("Use plain weights", {"normalise": False})),
        ]
    offer = Button("Centre q on the threshold", {"shift": s.threshold}) if s.shift != s.threshold else None
    return [verdict_note(trial.average.verdict, offer)]


VIEW = repeatable(
    View(
        key="rare",
        title="A rare event, rescued",
        run=rescue,
        scene=scene,
        numbers=rescue_numbers,
        data=weights_table,
        controls=("threshold", "shift", "n_rare", "normalise", "repeat"),
        notes=notes,
        on_pointer=lambda s, trial, pointer: {"shift": float(np.clip(round(4 * pointer.x) / 4, 0, 10))},
        source=(weigh_draws,),
        diagnostics=show_weights,
    ),
    "the probability",
)
