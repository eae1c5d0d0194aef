"""The methods side by side: the error of the marginals against the number of samples."""

from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_core.networks.sampling import ErrorCurves
from mcmc_ui.player import Axis, Caption, Layer, Line, Panel, PerStep, Points, Scene
from mcmc_ui.scenes.bayes_nets import editing, runs
from mcmc_ui.topic import Note, View

STYLES = {
    "ancestral": ("series0", "square"),
    "rejection": ("series4", "cross"),
    "weighting": ("series0", "square"),
    "gibbs": ("series2", "circle"),
    "single-site": ("wrong", "diamond"),
}


def scene(s: Any, curves: ErrorCurves) -> Scene:
    n, steps = curves.n_samples, np.arange(1, len(curves.n_samples) + 1)
    layers: list[Layer] = [Line(n, 0.5 / np.sqrt(n), color="muted", dash="dash", name="falling as 1/√N")]
    slots: dict[str, Any] = {"n": PerStep(n)}
    for number, (method, errors) in enumerate(curves.errors.items()):
        color, shape = STYLES[method]
        positive = np.where(errors > 1e-9, errors, np.nan)
        layers.append(Line(n, positive, born=steps, color=color))
        layers.append(
            Points(n, positive, born=steps, color=color, shape=shape, name=runs.METHOD_NAMES[method])
        )
        slots[f"error{number}"] = PerStep(errors)
    results = ", ".join(
        f"{runs.METHOD_NAMES[method]} <<error{k}:2>>" for k, method in enumerate(curves.errors)
    )
    formula = r"\text{error} = \sqrt{\text{mean of } (\text{estimate} - \text{exact})^2}"
    return Scene(
        [
            Panel(
                "errors",
                layers,
                Axis("samples N, rejected ones included", log=True),
                Axis("error", log=True),
                phone_height=320,
            )
        ],
        len(n),
        captions=[
            Caption("Each method draws samples, and its marginals are held against the exact ones.", formula),
            Caption(f"After <<n>> samples: {results}.", formula, "accepted"),
        ],
        caption=np.r_[0, np.ones_like(steps)],
        slots=slots,
        description="Each method's error against the number of samples, on logarithmic axes.",
    )


def notes(s: Any, curves: ErrorCurves) -> list[Note]:
    repeats = f"{curves.n_repeats} runs" if curves.n_repeats > 1 else "one run"
    sentence = (
        f"Each curve averages every marginal over {repeats}. A sound method needs 100 times the samples for "
        "a tenth of the error; a curve that levels off is heading for a wrong answer."
    )
    found = [Note(sentence)]
    if any(np.isnan(errors[0]) for errors in curves.errors.values()):
        found.append(Note("A curve begins only when each of its runs has a sample that fits the evidence."))
    if "ancestral" in curves.errors:
        found.append(
            Note("Without evidence, rejection and likelihood weighting are just ancestral sampling.")
        )
    return found


VIEW = View(
    key="errors",
    title="Compare the methods",
    run=runs.compare,
    numbers=runs.error_numbers,
    scene=scene,
    notes=notes,
    data=lambda s, curves: pd.DataFrame({"samples": curves.n_samples, **curves.errors}),
    controls=("network", "file", "evidence", "n_samples", "single_site"),
    below=("table", "edits", editing.UNDO),
    remedy=editing.remedy,
    source=(mc.error_curves,),
)
