"""E[f] for a typed f under a chosen distribution."""

import math
from typing import Any

import numpy as np

from mcmc_core.monte_carlo.integration import average
from mcmc_core.monte_carlo.running import mean_estimate
from mcmc_ui.player import Axis, Caption, Histogram, Line, Panel, PerStep, Points, Scene, vline
from mcmc_ui.scenes.chain_diagnostics import verdict_note
from mcmc_ui.scenes.independent.panels import (
    N_BINS,
    error_panel,
    function_line,
    precise,
    running_panel,
    steps_of,
)
from mcmc_ui.scenes.independent.proposal import show_target_and_f
from mcmc_ui.scenes.independent.trial import Trial, repeatable
from mcmc_ui.scenes.monte_carlo.common import MEAN_FORMULA, average_slots, average_table, show_spread
from mcmc_ui.scenes.monte_carlo.runs import average_f, average_numbers
from mcmc_ui.scenes.target_choice import TARGET_CONTROLS, TARGET_MORE, binned, coin_layers, density_curve
from mcmc_ui.topic import View

_CAPTIONS = (
    Caption("Draw x from p, work out f(x), and keep the average."),
    Caption(
        "Draw <<step>> is x = <<x>>, where f(x) = <<f>>. It joins the average.", MEAN_FORMULA, "accepted"
    ),
)


def scene(s: Any, trial: Trial) -> Scene:
    run = trial.run
    target, steps, here = run.question.target, steps_of(run.draws), PerStep(run.draws)
    limits: tuple[float, float] = target.exact.plot_range
    edges = np.linspace(*limits, N_BINS + 1)
    x, pdf, top = density_curve(target.exact, limits)
    curve, f_limits = function_line(run.question, x)
    marker = vline(here, color="ink", dash="solid", width=1.5)
    draws = [
        Histogram(edges, binned(run.draws, edges), born=steps, color="accepted", name="draws"),
        *coin_layers(target),
        Line(x, pdf, color="target", name="target p(x)"),
        marker,
    ]
    panels = [
        Panel("draws", draws, Axis("", limits), Axis("density", (0, 1.25 * top))),
        Panel(
            "f",
            [curve, marker, Points(here, PerStep(run.values), 6, color="highlight")],
            Axis("x", limits),
            Axis("f(x)", f_limits),
        ),
    ]
    has_exact = run.exact is not None and math.isfinite(run.exact)
    panels.append(
        running_panel(run.running, run.exact, "average of f", across="" if has_exact else "draws N")
    )
    if has_exact:
        panels.append(error_panel(run.running, run.exact, run.true_errors))
    return Scene(
        panels,
        len(steps),
        precise(_CAPTIONS, limits),
        np.r_[0, np.ones_like(steps)],
        average_slots(run),
        grid="draws running / f error" if has_exact else "draws running / f running",
        step_name="draw",
        description="Draws from the target, the function f, the running average of f and its error.",
    )


VIEW = repeatable(
    View(
        key="expectation",
        title="Any average E[f]",
        run=average_f,
        scene=scene,
        numbers=average_numbers,
        data=average_table,
        controls=(*TARGET_CONTROLS, "f", "n_draws", "repeat"),
        more=TARGET_MORE,
        notes=lambda s, trial: [verdict_note(trial.run.verdict)],
        source=(average, mean_estimate),
        preview=show_target_and_f,
        diagnostics=show_spread,
    ),
    "E[f]",
)
