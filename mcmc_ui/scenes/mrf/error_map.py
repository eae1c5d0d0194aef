"""The error of the vote over a grid of β and η."""

from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_core.comparison import significant
from mcmc_core.lattice.scans import checkerboard_sweep
from mcmc_ui.player import Axis, Caption, Panel, PerStep, Points, Ramp, Rects, Scene, Text
from mcmc_ui.scenes.mrf import denoise, files, panels, runs, verdict
from mcmc_ui.scenes.mrf.runs import MAP_SWEEPS, Problem
from mcmc_ui.scenes.mrf.settings import PICTURE, READING, WEIGHTS
from mcmc_ui.settings import Changes
from mcmc_ui.topic import Note, Pointer, View

Found = tuple[Problem, mc.ErrorMap, mc.LatticeRun]
_FORMULA = r"E = -h \Sigma_i x_i - <<beta>> \cdot \Sigma_{i \sim j} x_i x_j - <<eta>> \cdot \Sigma_i x_i y_i"
_CLICK = " Click the map to try another β and η."


def scene(s: Any, found: Found) -> Scene:
    problem, _, run = found
    frames = run.dark_frames()
    frames[run.burn_in + 1 :] = [(p > 0.5) | ((p == 0.5) & frames[at]) for at, p in run.running_p_plus()]
    errors = np.r_[run.errors(problem.clean)[: run.burn_in + 1], run.vote_errors(problem.clean)]
    return Scene(
        [
            _map(s, found),
            panels.picture(
                "vote", "At your β and η", run.shape, [panels.two_tone(PerStep(frames))], phone_height=260
            ),
        ],
        run.n_sweeps,
        [
            Caption("The noisy picture has <<error:%>> of its pixels wrong." + _CLICK, _FORMULA),
            Caption("Sweep <<step>> (burn-in): the sample has <<error:%>> wrong." + _CLICK, _FORMULA),
            Caption("Sweep <<step>>: the vote has <<error:%>> wrong." + _CLICK, _FORMULA, "highlight"),
        ],
        np.r_[0, 1 + (np.arange(run.n_sweeps) >= run.burn_in)],
        vars(problem.model.weights) | {"error": PerStep(errors)},
        widths=(2, 1),
        step_name="sweep",
    )


def _map(s: Any, found: Found) -> Panel:
    problem, grid, run = found
    beta, eta = (values.ravel() for values in np.meshgrid(grid.betas, grid.etas))
    dx, dy = (grid.betas[1] - grid.betas[0]) / 2, (grid.etas[1] - grid.etas[0]) / 2
    errors, weights = grid.errors.ravel(), problem.model.weights
    shade = np.log(np.maximum(errors, 1 / run.n_pixels))
    best_beta, best_eta = grid.best
    layers = [
        Rects(
            beta - dx,
            eta - dy,
            beta + dx,
            eta + dy,
            color=Ramp(shade, ("paper", "rejected"), shade.min(), shade.max()),
            opacity=0.7,
        ),
        Points(-0.8 * dx, mc.matched_eta(s.noise), size=6, shape="diamond", color="exact", name="matched η"),
        Rects(
            best_beta - dx,
            best_eta - dy,
            best_beta + dx,
            best_eta + dy,
            fill=0,
            color="accepted",
            outline="accepted",
            width=3,
            name="least",
        ),
        Points(weights.beta, weights.eta, size=19, shape="ring", width=3, color="highlight", name="yours"),
        Text(
            beta,
            eta,
            [significant(100 * error, 2) for error in errors.tolist()],
            size=14,
            fit=1.8 * dx,
            halo=False,
        ),
    ]
    x = Axis(
        "smoothness β", (-dx, max(beta.max(), weights.beta) + dx), ticks={b: f"{b:g}" for b in grid.betas}
    )
    y = Axis(
        "trust in the data η",
        (min(eta.min(), weights.eta) - dy, max(eta.max(), weights.eta) + dy),
        ticks={e: f"{e:g}" for e in grid.etas},
    )
    return Panel("map", layers, x, y, "Pixels wrong, %", pointer="click", phone_height=380)


def choose(s: Any, found: Found, at: Pointer) -> Changes:
    betas, etas = found[1].betas, found[1].etas
    beta, eta = betas[np.abs(betas - at.x).argmin()], etas[np.abs(etas - at.y).argmin()]
    return {"beta": float(beta), "eta": float(eta), "match_eta": False}


def notes(s: Any, found: Found) -> list[Note]:
    text = (
        f"Each cell is the vote of one run of {MAP_SWEEPS} sweeps on the same noisy picture, so small "
        "differences are chance, and a large β may not have settled. Only knowing the clean picture makes "
        "this map possible."
    )
    return [Note(text), *files.scaling_notes(s)]


def table(s: Any, found: Found) -> pd.DataFrame:
    grid = found[1]
    beta, eta = np.meshgrid(grid.betas, grid.etas)
    return pd.DataFrame({"beta": beta.ravel(), "eta": eta.ravel(), "error": grid.errors.ravel()})


VIEW = View(
    key="map",
    title="Error map",
    run=runs.map_errors,
    numbers=runs.map_numbers,
    scene=scene,
    data=table,
    controls=(*PICTURE, *WEIGHTS, denoise.CLEAR),
    more=("h", "size"),
    below=READING,
    hidden=("strokes",),
    notes=notes,
    on_pointer=choose,
    remedy=verdict.remedy,
    source=(mc.error_map, checkerboard_sweep),
    preview=files.preview,
)
