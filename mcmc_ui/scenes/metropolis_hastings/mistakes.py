"""A known mistake, or thinning, beside the correct run on the same seed."""

import dataclasses
import math
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.comparison import significant
from mcmc_ui.player import Axis, Layer, Line, Panel, Scene, Text, hline
from mcmc_ui.scenes.chain_diagnostics import padded, show_diagnostics, verdict_note
from mcmc_ui.scenes.metropolis_hastings import advice, pictures, walk
from mcmc_ui.scenes.metropolis_hastings.captions import narration
from mcmc_ui.scenes.metropolis_hastings.runs import (
    MISTAKES,
    chosen_mistake,
    chosen_proposal,
    lengths,
    mistake_numbers,
    run_mistake,
)
from mcmc_ui.scenes.metropolis_hastings.settings import EXAMPLES
from mcmc_ui.scenes.repeats import repeats_notes, repeats_scene, repeats_table
from mcmc_ui.scenes.target_choice import TARGET_MORE, chosen_target, density_curve
from mcmc_ui.topic import Button, Note, View

_WHY = {
    "drop_rejected": "A chain rejects most where the density is highest, and waiting there is how it "
    "gives those places their weight. Counting each visit once takes that weight away.",
    "no_hastings": "This proposal favours one direction. Without the Hastings term to cancel that, the chain "
    "samples the target tilted the same way.",
    "redraw": "Near an edge, redrawing turns rejections into moves away from it. The proposal is no longer "
    "symmetric, and the edge gets too few draws.",
    "keep_burn_in": "The first draws say where the chain started, not where the target is. This bias "
    "fades in a longer run, but slowly. It also widens its own error bar, so repeat the run to see it "
    "plainly.",
}
_UNSEEN = "With the mistake. No diagnostic notices it: any effect on this run is smaller than the noise."


def _change(s: Any) -> str:
    return "the mistake" if chosen_mistake(s) else "thinning"


def scene(s: Any, result: Any) -> Scene:
    correct, changed, limit = result
    if s.repeat:
        return repeats_scene(correct, f"the {s.moment}", changed, _change(s))
    run, burn_in = correct[0], lengths(s)[1]
    thin = min(s.thin, run.n_steps)
    frame = pictures.Frame.of(run.target, run.starts, normalised=True)
    color = "wrong" if chosen_mistake(s) else "highlight"
    if limit is not None and limit is not run.target.sketch:
        x, pdf, top = density_curve(limit, frame.limits)
        frame = dataclasses.replace(frame, top=min(max(frame.top, 1.2 * top), 2 * frame.top))
        tends_to = [Line(x, pdf, dash="dash", color="wrong", name="what it really samples")]
    else:
        tends_to = []

    def picture(run: mc.MetropolisRun, thin: int, color: str, named: bool) -> list[Layer]:
        histogram = frame.histogram(run, run.counted(burn_in, thin), color=color)
        return [histogram, *frame.target_layers(named), *pictures.move_layers(frame, run, labelled=False)]

    hint = Text(
        np.mean(frame.limits), frame.top / 2, "Switch on a mistake to see it here", color="muted", size=17
    )
    other: list[Any] = picture(changed[0], thin, color, False) + tends_to if changed else [hint]
    panels = [
        frame.panel("correct", picture(run, 1, "accepted", True), title="Correct", pointer="click"),
        frame.panel(
            "changed", other, title=f"With {_change(s)}" if changed else "With a mistake", pointer="click"
        ),
        _running(s, result, color),
    ]
    return Scene(
        panels,
        grid="correct changed / running running",
        heights=(1.4, 1),
        description=f"The correct and the changed chain: their histograms, and estimates of the {s.moment}.",
        **narration(frame, (changed or correct)[0], burn_in, thin),
    )


def _running(s: Any, result: Any, color: str) -> Panel:
    correct, changed, limit = result
    n_steps, burn_in = lengths(s)
    layers: list[Layer] = []
    shown: list[Any] = []
    for outcome, thin, role in ((correct, 1, "accepted"), (changed, min(s.thin, n_steps), color)):
        if outcome:
            run, diagnosis = outcome[0], outcome[1][s.moment == "variance"]
            running = mc.running_mean(diagnosis.values)
            steps = np.flatnonzero(run.counted(burn_in, thin)[0])[running.n_draws - 1] + 1
            name = "correct" if outcome is correct else f"with {_change(s)}"
            if math.isfinite(diagnosis.estimate.standard_error):
                low, high = running.interval
                layers.append(Line(steps, high, base=low, fill=0.15, width=0, born=steps, color=role))
                shown.append([low[-1], high[-1]])
            layers.append(Line(steps, running.mean, born=steps, color=role, name=name))
            shown.append(running.mean[len(steps) // 8 :])
    truth = correct[1][s.moment == "variance"].exact
    for value, style in ((truth, {"name": "exact"}), (getattr(limit, s.moment, None), {"color": "wrong"})):
        if value is not None and math.isfinite(value):
            layers.insert(0, hline(value, **style))
            shown.append([value])
    height = Axis(s.moment, padded(np.concatenate(shown), 0.15))
    return Panel(
        "running", layers, Axis("step", (0, n_steps)), height, f"The {s.moment} so far", phone_height=200
    )


def notes(s: Any, result: Any) -> list[Note]:
    correct, changed, limit = result
    if s.repeat:
        found = repeats_notes(correct, changed, _change(s))
    else:
        openings = [(changed, f"With {_change(s)}. "), (correct, "Without it. " if changed else "")]
        verdicts = [(verdict_note(mc.judge(outcome[1])), opening) for outcome, opening in openings if outcome]
        found = [dataclasses.replace(note, text=opening + note.text) for note, opening in verdicts]
        if chosen_mistake(s) and found[0].kind == "good":  # a faulty sampler must never be called trustworthy
            found[0] = Note(_UNSEEN, "warning")
    if mistake := chosen_mistake(s):
        found.append(_explanation(s, mistake, changed, limit))
    elif changed:
        found.append(
            Note(
                f"Thinning keeps 1 draw in {s.thin}. Those left are less correlated, but the chain did the "
                "same work and the rest are thrown away, so the estimate gets no better."
            )
        )
    return found + advice.setting_notes(s)


def _explanation(s: Any, mistake: str, changed: Any, limit: Any) -> Note:
    example = EXAMPLES[mistake]
    is_example = all(getattr(s, name) == example[name] for name in ("target", "proposal", "start"))
    button = None if is_example else Button("Show it on a clear example", example)
    if mistake == "no_hastings" and chosen_proposal(s).symmetric:
        return Note(
            "This proposal is symmetric, so its Hastings term is 1 and nothing changes.", "info", button
        )
    if mistake == "redraw" and not (np.isfinite(chosen_target(s).support).any() or s.target == "formula"):
        return Note(
            "This target has no edge, so no proposal falls outside and nothing changes.", "info", button
        )
    if mistake == "redraw" and not s.repeat and not changed[0].redrawn.any():
        return Note("No proposal of this run fell outside the support, so nothing changed.", "info", button)
    if limit is None:
        ending = " Here it has no limit that can be computed: the chain may drift away for ever."
    elif mistake == "keep_burn_in" or not math.isfinite(value := getattr(limit, s.moment)):
        ending = ""
    else:
        ending = f" However long it runs, its {s.moment} tends to {significant(value, 4)}."
    return Note(_WHY[mistake] + ending, "info", button)


def table(s: Any, result: Any) -> Any:
    import pandas as pd

    correct, changed, _ = result
    if s.repeat:
        return repeats_table(correct, changed)
    tables = [walk.steps_table(s, correct).assign(changed=False)]
    return pd.concat(
        tables + ([walk.steps_table(s, changed, s.thin).assign(changed=True)] if changed else [])
    )


def diagnostics(s: Any, result: Any) -> None:
    correct, changed, _ = result
    if s.repeat or not changed:
        walk.diagnostics(s, correct)
    else:
        renamed = [dataclasses.replace(d, name=f"{d.name} with {_change(s)}") for d in changed[1]]
        show_diagnostics(renamed + correct[1])


VIEW = View(
    key="mistakes",
    title="Mistakes",
    run=run_mistake,
    scene=scene,
    numbers=mistake_numbers,
    data=table,
    notes=notes,
    controls=(*MISTAKES, "thin", "repeat", "moment", *walk.PROBLEM, "sigma"),
    more=("n_steps", "burn_in", "start", *TARGET_MORE),
    on_pointer=advice.start_at,
    diagnostics=diagnostics,
    **walk.COMMON,
)
