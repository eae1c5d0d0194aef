"""Several chains from spread-out starts, and the R-hat that compares them."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.diagnostics.verdict import RHAT_MIXED
from mcmc_ui.player import Axis, Caption, Layer, Line, Panel, PerStep, Pick, Points, Scene, hline
from mcmc_ui.scenes.metropolis_hastings import advice, pictures, walk
from mcmc_ui.scenes.metropolis_hastings.runs import lengths, run_chains, walk_numbers
from mcmc_ui.scenes.target_choice import TARGET_MORE
from mcmc_ui.theme import SERIES
from mcmc_ui.topic import View

_MOVES = "<<n_moved>> of the <<n_chains>> chains moved at this step."
_RHAT = (
    r"\hat R = \sqrt{\frac{\text{variance of all draws}}{\text{variance within a chain}}}",
    "= <<rhat:.3>>",
)
_CAPTIONS = (
    Caption("Each chain has its own start and its own random numbers.", _RHAT[0]),
    Caption(f"{_MOVES} This is burn-in: the chains are still forgetting their starts.", _RHAT[0]),
    Caption(f"{_MOVES} There is not yet enough to compare them by.", _RHAT[0]),
    Caption(
        f"{_MOVES} By step <<checked>> they still differ: R-hat is above {RHAT_MIXED}.", _RHAT, "rejected"
    ),
    Caption(
        f"{_MOVES} By step <<checked>> they look alike: R-hat is at most {RHAT_MIXED}.", _RHAT, "accepted"
    ),
)


def scene(s: Any, result: Any) -> Scene:
    (run, diagnoses), burn_in = result, lengths(s)[1]
    frame = pictures.Frame.of(run.target, run.starts, normalised=True).with_room_for([run], burn_in)
    counted, chains = run.counted(burn_in), np.arange(run.n_chains)
    colors = SERIES[: run.n_chains]
    layers: list[Layer] = [
        frame.histogram(run, counted & (chains == c)[:, None], color=colors[c], outline_only=True)
        for c in chains
    ]
    now = PerStep(frame.inside(np.column_stack([pictures.path(run, c) for c in chains])))
    layers += [
        Line(frame.x, frame.curve, dash="dash", color="exact", name="exact p(x)"),
        Points(frame.inside(run.starts[:, 0]), 0.0, 7, "triangle", color=Pick(colors, chains), name="starts"),
        Points(
            now, frame.top * (0.95 - 0.15 * chains / len(chains)), 6.5, color=Pick(colors, chains), name="now"
        ),
    ]
    lines: list[Layer] = [
        pictures.trace_line(frame, run, int(c), color=colors[c], opacity=0.7) for c in chains
    ]

    n_draws, rhat = mc.running_rhat(diagnoses[0].values, 25 if run.draws.size <= 200_000 else 10)
    checked = burn_in + n_draws
    steps = np.arange(run.n_steps + 1)
    latest = np.r_[np.nan, rhat][np.searchsorted(checked, steps, side="right")]
    return Scene(
        [
            frame.panel("target", layers, title="Each chain's histogram", pointer="click", phone_height=260),
            pictures.trace("trace", frame, lines, run.n_steps, burn_in, title="Traces"),
            _rhat_panel(checked, rhat, run.n_steps),
        ],
        run.n_steps,
        _CAPTIONS,
        np.select([steps == 0, steps <= burn_in, np.isnan(latest), latest > RHAT_MIXED], [0, 1, 2, 3], 4),
        {
            "n_moved": PerStep(run.accepted.sum(axis=0)),
            "n_chains": run.n_chains,
            "rhat": PerStep(rhat, at=checked),
            "checked": PerStep(checked, at=checked),
        },
        grid="target rhat / trace trace",
        widths=(2, 1),
        heights=(1.35, 1),
        description=f"The histograms and traces of {run.n_chains} chains, and their R-hat as the run grows.",
    )


def _rhat_panel(checked: np.ndarray, rhat: np.ndarray, n_steps: int) -> Panel:
    rise = max(float(np.nanmax([*rhat, 1])) - 1, 0.04)
    layers = [
        hline(RHAT_MIXED, color="muted", name=f"goal: {RHAT_MIXED}"),
        Line(checked, rhat, born=checked, color="accepted"),
        Points(checked, rhat, 2.5, born=checked, color="accepted"),
    ]
    height = Axis("R-hat", (1 - 0.1 * rise, 1 + 1.1 * rise))
    return Panel("rhat", layers, Axis("step", (0, 1.02 * n_steps)), height, "R-hat so far", phone_height=170)


VIEW = View(
    key="chains",
    title="Several chains",
    run=run_chains,
    scene=scene,
    numbers=walk_numbers,
    data=walk.steps_table,
    notes=advice.run_notes,
    controls=(*walk.PROBLEM, "sigma", "n_chains", "spread", "n_steps"),
    more=("burn_in", "start", *TARGET_MORE),
    on_pointer=advice.start_at,
    diagnostics=walk.diagnostics,
    **walk.COMMON,
)
