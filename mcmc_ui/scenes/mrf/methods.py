"""Gibbs, annealing, ICM and the graph cut on one noisy picture."""

import math
from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_core.comparison import significant
from mcmc_core.lattice.chain import run_sweeps
from mcmc_ui.player import Axis, Caption, Layer, Panel, PerStep, Ramp, Raster, Scene
from mcmc_ui.scenes.mrf import denoise, files, panels, runs, verdict
from mcmc_ui.scenes.mrf.runs import METHODS, Contest
from mcmc_ui.scenes.mrf.settings import PICTURE, READING, WEIGHTS
from mcmc_ui.topic import Note, View

STYLES: dict[str, dict[str, Any]] = {
    "gibbs": {"name": "Gibbs", "color": "series2"},
    "annealing": {"name": "annealing", "color": "series1"},
    "icm": {"name": "ICM", "color": "series0", "width": 3},
}
_FORMULA = (
    r"E_{\text{Gibbs}} = <<gibbs:.0>>,",
    r"E_{\text{annealing}} = <<annealing:.0>>,",
    r"E_{\text{ICM}} = <<icm:.0>>,",
    r"E_{\min} = <<least:.0>>",
)
_WORDS = "Sweep <<step>>: Gibbs samples at T = 1, annealing at T = <<T:2>>, and ICM "
CAPTIONS = (
    Caption(
        "All three start from the same picture. The graph cut needs no sweeps: it finds the "
        "least energy exactly.",
        _FORMULA,
    ),
    Caption(_WORDS + "(T = 0) only goes downhill.", _FORMULA),
    Caption(_WORDS + "stopped at sweep <<stopped>>, where no single flip lowers E.", _FORMULA),
    Caption("The four answers and their energies. Gibbs now shows its vote.", _FORMULA),
)


def scene(s: Any, contest: Contest) -> Scene:
    problem, gibbs, icm = contest.problem, contest.runs["gibbs"], contest.runs["icm"]
    n_steps = gibbs.n_sweeps + 1  # the last step shows the answers, however long ICM went on
    steps = np.arange(n_steps + 1)
    at_end = PerStep(steps == n_steps)
    pictures, energies = [], {}
    for key, estimate in contest.estimates.items():
        layers: list[Layer] = [panels.two_tone(estimate > 0)]
        if run := contest.runs.get(key):
            row = np.minimum(steps, run.n_sweeps)
            layers.append(panels.two_tone(PerStep(run.dark_frames(n_steps), row=np.r_[row[:-1], -1])))
            energies[key] = PerStep(np.r_[run.energy[row[:-1]], problem.model.energy(estimate)])
        if problem.clean is not None:
            layers += panels.tint(estimate != problem.clean, "rejected", shown=at_end)
        pictures.append(panels.picture(key, METHODS[key], gibbs.shape, layers))
    doubt = Raster(color=Ramp(gibbs.uncertainty, ("paper", "highlight"), 0, 0.5))
    pictures += [
        panels.picture("noisy", "Noisy", gibbs.shape, panels.observations(problem.model)),
        panels.picture("doubt", "Uncertainty (Gibbs)", gibbs.shape, [doubt]),
    ]
    caption = np.r_[0, 1 + (steps[1:-1] >= icm.n_sweeps), 3]
    temperature = contest.runs["annealing"].temperature
    return Scene(
        [*pictures, _energies(contest, n_steps)],
        n_steps,
        CAPTIONS
        if problem.clean is None
        else (
            *CAPTIONS[:3],
            Caption(f"{CAPTIONS[3].words} Wrong pixels are coloured.", _FORMULA, "rejected"),
        ),
        caption,
        energies
        | {
            "least": contest.least_energy,
            "stopped": icm.n_sweeps,
            "T": PerStep(temperature[steps[:-1].clip(max=len(temperature) - 1)]),
        },
        grid="gibbs annealing icm cut / noisy doubt energy energy",
        phone_grid="gibbs annealing / icm cut / noisy doubt / energy energy",
        step_name="step",
    )


def _energies(contest: Contest, n_steps: int) -> Panel:
    """On a log scale, which tells the methods apart. The least energy itself lies below the axis."""
    gaps = {
        key: run.energy[np.minimum(np.arange(n_steps), run.n_sweeps)] - contest.least_energy
        for key, run in contest.runs.items()
    }
    every_gap = np.concatenate(list(gaps.values()))
    low, high = max(float(every_gap.min()), 1), max(float(every_gap.max()), 10)
    layers = [panels.trace(gap.clip(min=low / 10), **STYLES[key]) for key, gap in gaps.items()]
    return Panel(
        "energy", layers, panels.sweep_axis(n_steps), Axis("E − least E", (low / 2, 2 * high), log=True)
    )


def notes(s: Any, contest: Contest) -> list[Note]:
    model, clean = contest.problem.model, contest.problem.clean
    gaps = {key: model.energy(contest.estimates[key]) - contest.least_energy for key in ("annealing", "icm")}
    ends = {
        key: "at it" if math.isclose(gap, 0, abs_tol=1e-6) else f"{significant(gap)} above it"
        for key, gap in gaps.items()
    }
    text = (
        f"The graph cut's energy is exactly the least. Annealing ends {ends['annealing']}, and ICM "
        f"{ends['icm']}."
    )
    if clean is not None and (gap := model.energy(clean) - contest.least_energy) > 1e-6:
        text += (
            f" The clean picture itself is {significant(gap)} above: the least energy need not be the truth."
        )
    return [Note(text), *files.scaling_notes(s)]


def table(s: Any, contest: Contest) -> pd.DataFrame:
    frames = []
    for key, run in contest.runs.items():
        frame = pd.DataFrame({"method": key, "sweep": np.arange(run.n_sweeps + 1), "energy": run.energy})
        frames.append(
            frame if contest.problem.clean is None else frame.assign(error=run.errors(contest.problem.clean))
        )
    return pd.concat(frames, ignore_index=True)


def downloads(s: Any, contest: Contest) -> None:
    files.downloads({METHODS[key]: image.copy for key, image in contest.estimates.items()})


VIEW = View(
    key="methods",
    title="Four methods",
    run=runs.compare_methods,
    numbers=runs.method_numbers,
    scene=scene,
    data=table,
    controls=(*PICTURE, *WEIGHTS, "h", denoise.CLEAR),
    more=("n_sweeps", "scan", "start", "size"),
    below=READING,
    hidden=("strokes",),
    notes=notes,
    remedy=verdict.remedy,
    source=(mc.IsingMRF.anneal, run_sweeps),
    preview=files.preview,
    extra=downloads,
)
