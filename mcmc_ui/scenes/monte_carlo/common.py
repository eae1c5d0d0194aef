"""What the views that average f have in common."""

from typing import Any

import numpy as np
import streamlit as st

import mcmc_core as mc
from mcmc_ui.player import Axis, Panel, PerStep, Scene, hline
from mcmc_ui.player.component import chart
from mcmc_ui.scenes.independent.panels import draws_axis, finished, growing_line, steps_of
from mcmc_ui.scenes.independent.trial import Trial, table

MEAN_FORMULA = (r"\frac{1}{N}\sum f(x_s)", r"= \frac{<<total:5>>}{<<step>>}", "= <<mean:4>>")


def average_slots(run: mc.Average) -> dict[str, PerStep]:
    columns = {"x": run.draws, "f": run.values, "total": np.cumsum(run.values), "mean": run.running.value}
    return {name: PerStep(values) for name, values in columns.items()}


def average_table(s: Any, trial: Trial) -> Any:
    run = trial.run
    return table(
        draw=steps_of(run.draws),
        x=run.draws,
        f=run.values,
        running_mean=run.running.value,
        standard_error=run.running.standard_error,
    )


def show_spread(s: Any, trial: Trial) -> None:
    """The Diagnostics tab."""
    run, sd = trial.run, trial.run.question.sd
    layers = [growing_line(run.running_sd, "accepted", "of the draws so far")]
    exact = [] if sd is None or np.isinf(sd) else [hline(sd, name="exact")]
    panel = Panel("sd", [*layers, *exact], draws_axis(len(run.draws)), Axis("standard deviation of f"))
    chart(Scene([finished(panel)]), "diagnostics", height=290)
    st.caption(
        "The error bar is this standard deviation over √N, so it can be believed only once the curve has "
        "settled. If the variance is infinite, the curve keeps jumping up. If f is large only rarely, it "
        "stays too low until such a draw arrives."
    )
