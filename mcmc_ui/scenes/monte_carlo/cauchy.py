"""A Cauchy mean that never settles, beside a normal mean that does."""

import dataclasses
from typing import Any

import numpy as np

from mcmc_core.monte_carlo.integration import average
from mcmc_ui.player import Axis, Caption, Line, Panel, PerStep, Points, Scene
from mcmc_ui.scenes.chain_diagnostics import padded, verdict_note
from mcmc_ui.scenes.independent.panels import running_panel, steps_of
from mcmc_ui.scenes.independent.trial import Trial, repeatable
from mcmc_ui.scenes.monte_carlo.common import average_slots, average_table, show_spread
from mcmc_ui.scenes.monte_carlo.runs import average_cauchy, cauchy_numbers
from mcmc_ui.topic import View

JOLT = 0.04  # after the first few, a draw is marked if it moves the mean by this share of the picture
_FORMULA = (r"\frac{1}{N}\sum x_s", r"= \frac{<<total:5>>}{<<step>>}", "= <<mean>>")
_CAPTIONS = (
    Caption("Both distributions are bells centred on 0. Only the tails differ."),
    Caption("The Cauchy draw is <<x>>. It moves the average by <<move:+>>.", _FORMULA),
    Caption(
        "The Cauchy draw is <<x>>. All by itself it moves the average by <<move:+>>.", _FORMULA, "rejected"
    ),
)


def scene(s: Any, trial: Trial) -> Scene:
    run, steps = trial.run, steps_of(trial.run.draws)
    mean = run.running.value
    move = np.diff(mean, prepend=0.0)
    limits = padded(np.r_[-1.5, 1.5, mean])
    jolts = (np.abs(move) > JOLT * (limits[1] - limits[0])) & (steps > 30)
    cauchy = running_panel(run.running, None, "average", limits=limits)
    marks = Points(
        steps[jolts], mean[jolts], 4, "diamond", born=steps[jolts], color="rejected", name="one huge draw"
    )
    # Every step is drawn, so that no jump is rounded off.
    layers = [Line(steps, mean, born=steps, color="accepted"), *[marks] * int(jolts.any()), cauchy.layers[-1]]
    normal = running_panel(trial.rival.running, 0.0, "average", limits=limits)
    return Scene(
        [
            Panel("cauchy", layers, cauchy.x, Axis("average", limits), "Cauchy draws: no mean to settle on"),
            dataclasses.replace(normal, title="Normal draws, on the same scale"),
        ],
        len(steps),
        _CAPTIONS,
        np.r_[0, 1 + jolts],
        average_slots(run) | {"move": PerStep(move)},
        step_name="draw",
        description="The running average of Cauchy draws keeps jumping, while that of normal draws settles.",
    )


VIEW = repeatable(
    View(
        key="cauchy",
        title="A mean that never settles",
        run=average_cauchy,
        scene=scene,
        numbers=cauchy_numbers,
        data=average_table,
        controls=("n_draws", "repeat"),
        notes=lambda s, trial: [verdict_note(trial.run.verdict)],
        source=(average,),
        diagnostics=show_spread,
    ),
    "the mean",
)
