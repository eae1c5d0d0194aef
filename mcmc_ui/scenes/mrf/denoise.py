"""The central view: Gibbs sampling cleans a noisy picture."""

from typing import Any

import numpy as np
import pandas as pd

from mcmc_core.lattice.energy import Weights, probability_of_plus
from mcmc_core.lattice.scans import checkerboard_sweep
from mcmc_ui.player import Axis, Layer, Panel, PerStep, Scene
from mcmc_ui.scenes.mrf import blanket, files, panels, runs, verdict
from mcmc_ui.scenes.mrf.runs import Denoised
from mcmc_ui.scenes.mrf.settings import PICTURE, READING, STARTS, WATCH, WEIGHTS
from mcmc_ui.settings import Changes
from mcmc_ui.topic import Button, Pointer, View

CLEAR = Button("Clear the drawing", {"strokes": ()}, when=lambda s: bool(s.strokes))


def scene(s: Any, found: Denoised) -> Scene:
    problem, run = found.problem, found.run
    pictures: dict[str, tuple[str, list[Layer]]] = {
        "noisy": ("Noisy y", panels.observations(problem.model)),
        "sample": ("Current sample x", [panels.two_tone(PerStep(run.dark_frames()))]),
        "mean": ("Posterior mean", panels.posterior_mean(run)),
    }
    energy = [panels.burn_in(run, "burn-in"), panels.trace(run.energy / run.n_pixels)]
    charts = [
        Panel("energy", energy, panels.sweep_axis(run.n_sweeps), Axis(), "Energy / pixel", phone_height=170)
    ]
    if problem.clean is None:
        grid = "noisy noisy sample sample mean mean / energy energy energy blanket blanket blanket"
        phone_grid = "noisy sample / mean mean / blanket blanket / energy energy"
    else:
        pictures = {"clean": ("Clean", [panels.two_tone(problem.clean > 0)]), **pictures}
        charts.append(_errors(found))
        top = "clean " * 3 + "noisy " * 3 + "sample " * 3 + "mean " * 3
        grid = top + "/ " + "energy " * 3 + "errors " * 4 + "blanket " * 5
        phone_grid = "clean noisy / sample mean / blanket blanket / energy energy / errors errors"
    shown = [
        panels.picture(key, title, run.shape, [*layers, blanket.marker(run)], pointer="click")
        for key, (title, layers) in pictures.items()
    ]
    return Scene(
        [*shown, blanket.panel(run), *charts],
        run.n_sweeps,
        blanket.CAPTIONS,
        blanket.caption_of_each_sweep(run),
        blanket.slots(problem.model, run) | {"start": STARTS[s.start].lower()},
        grid=grid,
        heights=(1.3, 1),
        phone_grid=phone_grid,
        step_name="sweep",
        description="The noisy picture, the current sample and the posterior mean, with one pixel magnified.",
    )


def _errors(found: Denoised) -> Panel:
    run, clean = found.run, found.problem.clean
    sample, vote = run.errors(clean), run.vote_errors(clean)
    axis = panels.error_axis(run.n_pixels, np.r_[sample, vote])
    layers = [
        panels.burn_in(run),
        panels.trace(sample, color="muted", name="sample"),
        panels.trace(vote, run.burn_in + 1, name="vote", width=3),
    ]
    return Panel("errors", layers, panels.sweep_axis(run.n_sweeps), axis, "Pixels wrong", phone_height=170)


def magnify(s: Any, found: Denoised, at: Pointer) -> Changes:
    pixel = np.clip([at.y, at.x], 0, np.subtract(found.run.shape, 1)).astype(int)
    return dict(zip(WATCH, pixel.tolist(), strict=True))


def table(s: Any, found: Denoised) -> pd.DataFrame:
    """One row for each pixel."""
    row, column = np.indices(found.run.shape)
    columns = {
        "row": row,
        "column": column,
        "clean": found.problem.clean,
        "observed": found.problem.model.observed,
        "p_dark": found.run.p_plus,
        "vote": found.run.estimate,
    }
    return pd.DataFrame({name: values.ravel() for name, values in columns.items() if values is not None})


def downloads(s: Any, found: Denoised) -> None:
    run = found.run
    files.downloads({"Result": lambda: run.estimate, "Posterior mean": lambda: 2 * run.p_plus - 1})


VIEW = View(
    key="denoise",
    title="Denoise",
    run=runs.denoise,
    numbers=runs.denoise_numbers,
    scene=scene,
    data=table,
    controls=(*PICTURE, *WEIGHTS, "h", CLEAR),
    more=("n_sweeps", "scan", "start", "size", *WATCH),
    below=READING,
    hidden=("strokes",),
    notes=verdict.notes,
    on_pointer=magnify,
    remedy=verdict.remedy,
    source=(Weights.field, probability_of_plus, checkerboard_sweep),
    preview=files.preview,
    extra=downloads,
    diagnostics=verdict.diagnostics,
)
