"""Acceptance and effective sample size across step sizes."""

from typing import Any

import numpy as np

from mcmc_core.comparison import significant
from mcmc_ui.player import Axis, Caption, Layer, Line, Panel, PerStep, Points, Scene, vline
from mcmc_ui.scenes.metropolis_hastings import advice, pictures, walk
from mcmc_ui.scenes.metropolis_hastings.runs import run_sweep, sweep_numbers
from mcmc_ui.scenes.metropolis_hastings.settings import on_slider
from mcmc_ui.scenes.target_choice import TARGET_MORE, chosen_target
from mcmc_ui.settings import Changes
from mcmc_ui.topic import Button, Note, Pointer, View

_FORMULA = (r"\sigma = <<sigma>>", r"\qquad \text{accepted} = <<rate:%>>", r"\qquad \text{ESS} = <<ess>>")
_CAPTIONS = (
    Caption("Each step is a whole run with a larger step size, on the same seed."),
    Caption("Narrower than the best: far parts of the target are reached too slowly.", _FORMULA),
    Caption(
        "The best of these: in the long run it has the largest ESS. That, not acceptance, is what counts.",
        _FORMULA,
        "accepted",
    ),
    Caption("Wider than the best: too many proposals are rejected, and the chain waits.", _FORMULA),
    Caption("The chain never moved, so it has no effective sample size.", _FORMULA[:2], "rejected"),
)


def scene(s: Any, sweep: Any) -> Scene:
    n, best = len(sweep.sigmas), sweep.best
    shown = np.r_[np.arange(n), n - 1 if best is None else best]  # the last step returns to the winner
    now = vline(PerStep(sweep.sigmas[shown]), color="proposal", dash="solid", width=3, opacity=0.6)

    def curves(measured: np.ndarray, exact: np.ndarray) -> list[Layer]:
        born = np.arange(1, n + 1)
        return [
            now,
            Line(
                sweep.sigmas,
                exact,
                dash="dash",
                width=2,
                color="exact",
                name="exact" * bool(np.isfinite(exact).any()),
            ),
            Points(sweep.sigmas, measured, 4.5, born=born, color="accepted", name="measured"),
        ]

    ticks = {sigma: significant(sigma) for sigma in sweep.sigmas if f"{sigma:e}".startswith("1.0")}
    across = Axis("step size σ", (sweep.sigmas[0] / 1.3, sweep.sigmas[-1] * 1.3), log=True, ticks=ticks)
    most = float(np.nanmax([*sweep.ess, *sweep.exact_ess, 1]))
    frame = pictures.Frame.of(chosen_target(s), sweep.traces[:, 0])
    n_traced = sweep.traces.shape[1]
    trace = Line(np.arange(1, n_traced + 1), PerStep(sweep.traces[shown]), width=1.5, color="accepted")
    panels = [
        Panel(
            "acceptance",
            curves(sweep.acceptance_rate, sweep.exact_acceptance_rate),
            across,
            Axis("accepted", (-0.05, 1.08), percent=True),
            "Acceptance rate",
            pointer="click",
        ),
        Panel(
            "ess",
            curves(sweep.ess, sweep.exact_ess),
            across,
            Axis("ESS", (-0.05 * most, 1.12 * most)),
            "Effective sample size",
            pointer="click",
        ),
        pictures.trace("trace", frame, [trace], n_traced, 0, title="How this run began"),
    ]
    outcome = np.where(np.isnan(sweep.ess[shown]), 4, 2 + np.sign(shown - shown[-1]))
    numbers = {"sigma": sweep.sigmas, "rate": sweep.acceptance_rate, "ess": sweep.ess}
    return Scene(
        panels,
        n + 1,
        _CAPTIONS,
        np.r_[0, outcome],
        {name: PerStep(values[shown]) for name, values in numbers.items()},
        grid="acceptance trace / ess trace",
        widths=(1.7, 1),
        step_name="run",
        description="The acceptance rate and the ESS at each step size, measured and exact.",
    )


def _watch(s: Any, sigma: float) -> Changes:
    return {"view": "walk", "sigma": on_slider(s, sigma)}


def watch_clicked(s: Any, sweep: Any, click: Pointer) -> Changes:
    return _watch(s, click.x)


def notes(s: Any, sweep: Any) -> list[Note]:
    if sweep.best is None:
        return [Note("No run explored enough of the target to be believed. Try more steps.", "bad")]
    sigma, rate = sweep.sigmas[sweep.best], sweep.acceptance_rate[sweep.best]
    found = [
        Note(
            f"The most efficient of these step sizes is σ = {significant(sigma)}, which rejects "
            f"{1 - rate:.0%} of its proposals. Click a plot to watch the chain at any step size.",
            "good" if np.isfinite(sweep.exact_ess[sweep.best]) else "info",
            Button("Watch the best chain", _watch(s, sigma)),
        )
    ]
    if (sweep.misleading & np.isfinite(sweep.ess)).any():
        text = "Some runs missed part of the target. A chain cannot know what it has not visited, so "
        found.append(Note(text + "their measured ESS is too high.", "warning"))
    return found + advice.setting_notes(s)


def table(s: Any, sweep: Any) -> Any:
    import pandas as pd

    names = ("acceptance_rate", "exact_acceptance_rate", "ess", "exact_ess")
    return pd.DataFrame({"sigma": sweep.sigmas} | {name: getattr(sweep, name) for name in names})


VIEW = View(
    key="sweep",
    title="Best step size",
    run=run_sweep,
    scene=scene,
    numbers=sweep_numbers,
    data=table,
    notes=notes,
    controls=(*walk.PROBLEM, "n_steps"),
    more=("burn_in", "start", *TARGET_MORE),
    on_pointer=watch_clicked,
    **walk.COMMON,
)
