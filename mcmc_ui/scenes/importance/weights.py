"""Draws from q, sized by their weights, and the weighted histogram."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.monte_carlo.importance import weigh_draws
from mcmc_core.monte_carlo.proposals import log_proposal
from mcmc_core.monte_carlo.running import mean_estimate
from mcmc_core.monte_carlo.spread import weighted_sd
from mcmc_core.monte_carlo.weights import effective_size
from mcmc_ui.player import Axis, Caption, Histogram, Layer, Panel, PerStep, Points, Scene, vline
from mcmc_ui.scenes.chain_diagnostics import verdict_note
from mcmc_ui.scenes.importance.common import (
    NORMALISED_FORMULA,
    PLAIN_FORMULA,
    WEIGHT_FORMULA,
    both_limits,
    crowd,
    density_layers,
    show_weights,
    weight_slots,
    weights_table,
)
from mcmc_ui.scenes.importance.runs import weigh, weight_numbers
from mcmc_ui.scenes.independent.panels import (
    N_BINS,
    compact,
    compact_logs,
    compact_places,
    function_line,
    precise,
    running_panel,
    steps_of,
)
from mcmc_ui.scenes.independent.proposal import AUTOMATIC, REFIT, centre_at_click, show_target_and_f
from mcmc_ui.scenes.independent.trial import Trial, repeatable
from mcmc_ui.scenes.target_choice import TARGET_CONTROLS, TARGET_MORE, binned
from mcmc_ui.topic import Button, Note, View

_OUTCOMES = (
    ("x = <<x>> lies where the target is 0, so it counts for nothing.", "rejected"),
    ("q is too fond of x = <<x>>, so f(x) = <<f>> counts for only w/Z = <<worth:exp>> of a draw.", "muted"),
    ("q neglects x = <<x>>, so f(x) = <<f>> counts for w/Z = <<worth:exp>> draws.", "accepted"),
    ("q and p agree at x = <<x>>, so f(x) = <<f>> counts as one draw.", "accepted"),
)


def scene(s: Any, trial: Trial) -> Scene:
    run, average = trial.run, trial.average
    steps, limits = steps_of(run.draws), both_limits(run)
    here = PerStep(draws := compact_places(run.draws, limits))
    log_worth = run.log_weights - run.target.sketch.log_z
    slots = weight_slots(run, average, draws) | {"worth": PerStep(compact_logs(log_worth))}
    edges = np.linspace(*limits, N_BINS + 1)
    curves, x, top = density_layers(run, limits)
    q_here = np.exp(log_proposal(run.proposal, run.draws))
    marker = vline(here, color="ink", dash="solid", width=1.5)
    layers: list[Layer] = [
        Histogram(
            edges, binned(run.draws, edges), run.weights, born=steps, color="accepted", name="weighted draws"
        ),
        *curves,
        marker,
        Points(here, PerStep(compact(q_here, 1e-6 * (top + q_here))), 6, color="proposal"),
        Points(here, PerStep(compact(run.target.sketch.pdf(run.draws), 1e-6 * top)), 6, color="target"),
    ]
    curve, f_limits = function_line(average.question, x)
    f_here = Points(
        here, PerStep(compact_places(average.question.curve(run.draws), f_limits)), 6, color="highlight"
    )
    rivals = [(trial.rival.running.value, "accepted", "self-normalised")] if trial.rival else []
    style: dict[str, Any] = {"color": "wrong", "name": "plain weights"} if trial.rival else {}
    formula = (*WEIGHT_FORMULA, PLAIN_FORMULA if s.plain else NORMALISED_FORMULA)
    return Scene(
        [
            Panel("densities", layers, Axis("", limits), Axis("density", (0, 1.25 * top)), pointer="click"),
            crowd(draws, run.weights, limits, "area = weight"),
            Panel("f", [curve, marker, f_here], Axis("x", limits), Axis("f(x)", f_limits), phone_height=170),
            running_panel(average.running, average.exact, "estimate of E[f]", rivals=rivals, **style),
        ],
        len(steps),
        [
            Caption("Draws come from q, not from p. Each gets the weight p̃/q to make up for that."),
            *precise([Caption(words, formula, color) for words, color in _OUTCOMES], limits),
        ],
        np.r_[0, 1 + np.isfinite(log_worth) + (log_worth > -1e-6) + (np.abs(log_worth) < 1e-6)],
        slots,
        grid="densities running / crowd f",
        widths=(3, 2),
        heights=(3, 2),
        step_name="draw",
        description="Draws from the proposal, sized by weight. Their weighted histogram follows the target.",
    )


def notes(s: Any, trial: Trial) -> list[Note]:
    verdict = trial.average.verdict
    if s.plain:
        return [verdict_note(verdict, Button("Self-normalise", {"plain": False}))]
    return [verdict_note(verdict, None if verdict.trusted else _heavier_proposal(trial.average))]


def _heavier_proposal(average: mc.WeightedAverage) -> Button | None:
    """Offered only where it gives a finite variance."""
    cauchy = mc.fitted_proposal(average.question.target, "cauchy")
    if cauchy == average.proposal or weighted_sd(average.question, cauchy, True) in (None, np.inf):
        return None
    return Button("Use a Cauchy proposal, fitted to the target", {**AUTOMATIC, "proposal": "cauchy"})


VIEW = repeatable(
    View(
        key="weights",
        title="Weighted draws",
        run=weigh,
        scene=scene,
        numbers=weight_numbers,
        data=weights_table,
        controls=(*TARGET_CONTROLS, "f", "proposal", "width", "n_draws", "plain", "repeat"),
        more=("centre", "scale", REFIT, *TARGET_MORE),
        below=("bells",),
        notes=notes,
        on_pointer=centre_at_click,
        source=(weigh_draws, mean_estimate, effective_size),
        preview=show_target_and_f,
        diagnostics=show_weights,
    ),
    "E[f]",
)
