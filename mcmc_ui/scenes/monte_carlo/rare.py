"""A rare event that plain sampling misses."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.monte_carlo.integration import average
from mcmc_ui.player import Axis, Caption, Panel, PerStep, Points, Rects, Scene, hline
from mcmc_ui.scenes.chain_diagnostics import verdict_note
from mcmc_ui.scenes.independent.panels import dot_size, running_panel, steps_of
from mcmc_ui.scenes.independent.trial import Trial, repeatable
from mcmc_ui.scenes.monte_carlo.common import average_slots, average_table, show_spread
from mcmc_ui.scenes.monte_carlo.runs import event_numbers, wait_for_event
from mcmc_ui.topic import Note, View

_FORMULA = (
    r"P(Z > <<t>>) \approx \frac{\text{times seen}}{\text{draws}}",
    r"= \frac{<<total>>}{<<step>>}",
    "= <<mean>>",
)
_CAPTIONS = (
    Caption("Z is a standard normal draw. Count how often it exceeds <<t>>."),
    Caption("Z = <<x>> is not above <<t>>. The largest draw so far is <<largest>>.", _FORMULA),
    Caption("Z = <<x>> is above <<t>>: the event has happened.", _FORMULA, "accepted"),
)


def scene(s: Any, trial: Trial) -> Scene:
    run, exact = trial.run, mc.RareEvent(s.threshold).probability
    z, steps, hit = run.draws, steps_of(run.draws), run.values > 0
    size = dot_size(len(z))
    layers = [
        Rects(
            -np.inf, s.threshold, np.inf, np.inf, color="highlight", opacity=0.15, name=f"Z > {s.threshold:g}"
        ),
        hline(s.threshold, color="highlight", dash="solid"),
        Points(steps[~hit], z[~hit], size, born=steps[~hit], color="muted", opacity=0.6, name="draws"),
        Points(
            steps[hit],
            z[hit],
            size if hit.sum() > 50 else 6,
            "diamond",
            born=steps[hit],
            color="accepted",
            name="hits",
        ),
        Points(PerStep(steps), PerStep(z), 8, "ring"),
    ]
    draws = Panel(
        "draws", layers, Axis("draw", (0, 1.02 * len(z))), Axis("Z", (-4.6, max(s.threshold + 1, 5)))
    )
    top = 1.15 * max(2.5 * exact if exact < 0.2 else 0.8, run.running.value[len(z) // 10 :].max())
    return Scene(
        [draws, running_panel(run.running, exact, "estimate", limits=(-0.06 * top, top))],
        len(z),
        _CAPTIONS,
        np.r_[0, 1 + hit],
        average_slots(run) | {"t": s.threshold, "largest": PerStep(np.maximum.accumulate(z))},
        step_name="draw",
        description="Normal draws against the threshold, and the running estimate of the chance of "
        "exceeding it.",
    )


def notes(s: Any, trial: Trial) -> list[Note]:
    found = [verdict_note(trial.run.verdict)]
    if not trial.run.verdict.trusted:
        found.append(Note("Importance sampling rescues this estimate, by drawing where the event is."))
    return found


VIEW = repeatable(
    View(
        key="rare",
        title="A rare event",
        run=wait_for_event,
        scene=scene,
        numbers=event_numbers,
        data=average_table,
        controls=("threshold", "n_draws", "repeat"),
        notes=notes,
        source=(average,),
        diagnostics=show_spread,
    ),
    "the probability",
)
