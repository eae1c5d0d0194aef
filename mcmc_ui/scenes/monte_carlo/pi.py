"""Darts for pi."""

import math
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_ui.player import Axis, Caption, Ellipses, Panel, PerStep, Pick, Points, Rects, Scene
from mcmc_ui.scenes.chain_diagnostics import verdict_note
from mcmc_ui.scenes.independent.panels import compact, dart_layers, error_panel, running_panel, steps_of
from mcmc_ui.scenes.independent.trial import Trial, repeatable, table
from mcmc_ui.scenes.monte_carlo.runs import pi_numbers, throw_at_circle
from mcmc_ui.topic import View

_FORMULA = (
    r"\pi \approx 4 \times \frac{\text{inside}}{\text{thrown}}",
    r"= 4 \times \frac{<<inside>>}{<<step>>}",
    "= <<pi:5>>",
)
_DART = "The dart lands at (<<x:.2>>, <<y:.2>>), where x² + y² = <<r:.3>>"
_CAPTIONS = (
    Caption("The circle covers π/4 of the square, so about that share of the darts will land inside it."),
    Caption(f"{_DART} > 1: outside.", _FORMULA, "rejected"),
    Caption(f"{_DART} ≤ 1: inside.", _FORMULA, "accepted"),
)


def scene(s: Any, trial: Trial) -> Scene:
    run = trial.run
    (x, y), inside, running = map(compact, run.points.T), run.inside, run.running
    now = PerStep(inside)
    layers = [
        *dart_layers(x, y, inside, ("outside", "inside")),
        Rects(-1, -1, 1, 1, fill=0, outline="proposal"),
        Ellipses(0, 0, 1, 1, color="target", width=3),
        Points(PerStep(x), PerStep(y), 11, color="paper", outline="ink", width=1.5),
        Points(
            PerStep(x),
            PerStep(y),
            6.5,
            Pick(("cross", "circle"), now),
            width=3,
            color=Pick(("rejected", "accepted"), now),
        ),
    ]
    board = Panel(
        "board", layers, Axis("x", (-1.05, 1.05)), Axis("y", (-1.05, 1.05)), equal=True, phone_height=320
    )
    slots = {
        "x": x,
        "y": y,
        "r": compact(run.squared_radii),
        "inside": np.cumsum(inside),
        "pi": running.value,
    }
    return Scene(
        [
            board,
            running_panel(running, math.pi, "estimate of π", across=""),
            error_panel(running, math.pi, run.true_errors, "darts N"),
        ],
        len(x),
        _CAPTIONS,
        np.r_[0, 1 + inside],
        {name: PerStep(values) for name, values in slots.items()},
        grid="board running / board error",
        widths=(4, 5),
        step_name="dart",
        description="Darts on a square with a circle inside, the running estimate of pi, and its error.",
    )


def data(s: Any, trial: Trial) -> Any:
    run = trial.run
    x, y = run.points.T
    return table(dart=steps_of(x), x=x, y=y, inside=run.inside, estimate=run.running.value)


VIEW = repeatable(
    View(
        key="pi",
        title="Darts for π",
        run=throw_at_circle,
        scene=scene,
        numbers=pi_numbers,
        data=data,
        controls=("n_darts", "repeat"),
        notes=lambda s, trial: [verdict_note(trial.run.verdict)],
        source=(mc.darts_for_pi,),
    ),
    "π",
)
