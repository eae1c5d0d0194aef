"""Resampling by weight, which turns weighted draws into plain ones."""

import dataclasses
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_ui.player import Axis, Caption, Histogram, Panel, PerStep, Points, Scene, vline
from mcmc_ui.scenes.chain_diagnostics import verdict_note
from mcmc_ui.scenes.importance.common import both_limits, crowd, density_layers, radii, show_weights
from mcmc_ui.scenes.importance.runs import pick_again, pick_numbers
from mcmc_ui.scenes.independent.panels import N_BINS, precise, spread_evenly, steps_of
from mcmc_ui.scenes.independent.proposal import REFIT, centre_at_click
from mcmc_ui.scenes.independent.trial import Trial, table
from mcmc_ui.scenes.target_choice import TARGET_CONTROLS, TARGET_MORE, binned, show_target
from mcmc_ui.topic import Note, View

_FORMULA = (
    r"P(\text{pick draw } i) = \frac{w_i}{\sum_j w_j}",
    r"= \frac{<<w:exp>>}{<<total:exp>>}",
    "= <<share>>",
)
_CAPTIONS = (
    Caption("Pick among the weighted draws again and again, each with a chance in proportion to its weight."),
    Caption(
        "Draw <<i>>, at x = <<x>>, is picked for the first time. Different draws so far: <<distinct>>.",
        _FORMULA,
        "accepted",
    ),
    Caption(
        "Draw <<i>>, at x = <<x>>, is picked again: a copy adds nothing new. Different draws so far: "
        "<<distinct>>.",
        _FORMULA,
    ),
)


def scene(s: Any, trial: Trial) -> Scene:
    run, picks, samples = trial.run, trial.rival.picks, trial.rival.samples
    steps, limits, is_new = steps_of(picks), both_limits(run), trial.rival.is_new
    edges = np.linspace(*limits, N_BINS + 1)
    pool = crowd(run.draws, run.weights, limits, "draws from q: area = weight", replay=False)
    y, size = spread_evenly(len(run.draws))[picks], radii(run.weights)[picks]
    marks = [
        dataclasses.replace(pool.layers[0], color="proposal"),
        Points(samples[is_new], y[is_new], size[is_new], born=steps[is_new], color="accepted", name="picked"),
        Points(PerStep(samples), PerStep(y), PerStep(size + 5), "ring", width=2.5),
    ]
    curves, _, top = density_layers(run, limits)
    layers = [
        Histogram(edges, binned(samples, edges), born=steps, color="accepted", name="picks, unweighted"),
        *curves,
        vline(PerStep(samples), color="ink", dash="solid", width=1.5),
    ]
    columns = {"i": picks + 1, "x": samples, "w": run.log_weights[picks], "share": run.weights[picks]}
    slots = {name: PerStep(values) for name, values in (columns | {"distinct": np.cumsum(is_new)}).items()}
    return Scene(
        [
            dataclasses.replace(pool, layers=marks, x=Axis("", limits)),
            Panel("picks", layers, Axis("x", limits), Axis("density", (0, 1.25 * top)), pointer="click"),
        ],
        len(picks),
        precise(_CAPTIONS, limits),
        np.r_[0, 2 - is_new],
        slots | {"total": run.log_z + np.log(len(run.draws))},
        grid="crowd / picks",
        heights=(2, 3),
        step_name="pick",
        description="Weighted draws are picked in proportion to their weights. The picks follow the target.",
    )


def notes(s: Any, trial: Trial) -> list[Note]:
    found = [verdict_note(trial.average.verdict)]
    if s.n_picks > 2 * trial.rival.n_distinct:
        found.append(Note("Most of the picks are copies. Resampling adds no information."))
    return found


VIEW = View(
    key="resample",
    title="Resampling",
    run=pick_again,
    scene=scene,
    numbers=pick_numbers,
    data=lambda s, trial: table(
        pick=steps_of(trial.rival.picks), draw=trial.rival.picks + 1, x=trial.rival.samples
    ),
    controls=(*TARGET_CONTROLS, "proposal", "width", "n_draws", "n_picks"),
    more=("centre", "scale", REFIT, *TARGET_MORE),
    below=("bells",),
    notes=notes,
    on_pointer=centre_at_click,
    source=(mc.ImportanceRun.resample,),
    preview=show_target,
    diagnostics=show_weights,
)
