"""Drawing on the picture, and erasing parts of it for the sampler to fill in."""

import dataclasses
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.lattice.strokes import simplified
from mcmc_ui.player import Caption, Layer, PerStep, Scene
from mcmc_ui.scenes.mrf import denoise, panels, runs
from mcmc_ui.scenes.mrf.runs import Denoised
from mcmc_ui.scenes.mrf.settings import MAX_STROKE_NUMBERS, MAX_STROKES, PICTURE, TOOLS, WEIGHTS
from mcmc_ui.settings import Changes
from mcmc_ui.topic import Button, Pointer

SCRATCH = (runs.ERASE, 50, 120, 720, 420, 600, 720, 700)
TOLERANCE = 3  # thousandths of the picture: how far a stored stroke may stray from the drawn one


def scene(s: Any, found: Denoised) -> Scene:
    problem, run = found.problem, found.run
    picture = problem.noisy if problem.clean is None else problem.clean
    pictures: dict[str, tuple[str, list[Layer]]] = {
        "canvas": (
            "Draw or erase here",
            [panels.two_tone(picture > 0), *panels.tint(problem.erased, panels.ERASED, opacity=0.6)],
        ),
        "noisy": ("What the sampler sees", panels.observations(problem.model)),
        "sample": ("Current sample", [panels.two_tone(PerStep(run.dark_frames()))]),
        "mean": ("Posterior mean", panels.posterior_mean(run)),
    }
    brush = s.pen_width * max(run.shape) / 100
    shown = [
        # On a phone only the canvas takes strokes, so that a finger elsewhere still scrolls the page.
        panels.picture(
            key,
            title,
            run.shape,
            layers,
            **({"pointer": "draw", "brush": brush, "phone_height": 370} if key == "canvas" else {}),
        )
        for key, (title, layers) in pictures.items()
    ]
    if problem.erased.any():
        formula = (
            r"y_i = 0: \quad P(x_i = +1 \mid \text{rest}) = \operatorname{sigmoid}(2(<<h>> + <<beta>> "
            r"\Sigma_j x_j))"
        )
        captions = [
            Caption("The <<n>> erased pixels (orange) have no observation.", formula),
            Caption(
                "Sweep <<step>>: the <<n>> erased pixels (orange) are redrawn from their neighbours alone.",
                formula,
                panels.ERASED,
            ),
        ]
    else:
        formula = (
            r"P(x_i = +1 \mid \text{rest}) = \operatorname{sigmoid}(2(<<h>> + <<beta>> "
            r"\cdot \Sigma_j x_j + <<eta>> \cdot y_i))"
        )
        captions = [
            Caption("Drag across the first picture with mouse or finger, then press Play.", formula)
        ] * 2
    return Scene(
        shown,
        run.n_sweeps,
        captions,
        np.arange(run.n_sweeps + 1).clip(max=1),
        vars(problem.model.weights) | {"n": int(problem.erased.sum())},
        grid="canvas noisy sample / canvas mean sample",
        widths=(2, 1.05, 2),
        phone_grid="canvas canvas / sample sample / noisy mean",
        step_name="sweep",
    )


def add_stroke(s: Any, found: Denoised, at: Pointer) -> Changes:
    path = simplified(at.path.clip(0, max(found.run.shape)) * 1000 / max(found.run.shape), TOLERANCE)
    strokes = (
        *s.strokes,
        (list(TOOLS).index(s.tool), 10 * s.pen_width, *path.round().astype(int).ravel().tolist()),
    )
    if len(strokes) > MAX_STROKES or sum(map(len, strokes)) > MAX_STROKE_NUMBERS:
        raise mc.InputError("A link can hold no more strokes. Undo some, or upload a finished drawing.")
    return {"strokes": strokes}


VIEW = dataclasses.replace(
    denoise.VIEW,
    key="draw",
    title="Draw and erase",
    numbers=runs.repair_numbers,
    scene=scene,
    controls=(
        *PICTURE,
        "tool",
        "pen_width",
        Button("Erase a scratch for me", {"strokes": [SCRATCH]}, when=lambda s: not s.strokes),
        Button("Undo", lambda s: {"strokes": s.strokes[:-1]}, when=lambda s: bool(s.strokes)),
        denoise.CLEAR,
        *WEIGHTS[:2],
    ),
    more=(*WEIGHTS[2:], "h", "n_sweeps", "scan", "start", "size"),
    on_pointer=add_stroke,
)
