"""Gibbs beside Metropolis, or beside its own mistaken form, on one target."""

import math
from typing import Any

import numpy as np
import streamlit as st

import mcmc_core as mc
from mcmc_core.gibbs_sampling.conditional import draw_normal, draw_numerically
from mcmc_core.gibbs_sampling.gaussian import gaussian_loop
from mcmc_core.gibbs_sampling.sampler import gibbs_loop
from mcmc_core.targets.relief import relief
from mcmc_ui.player import Axis, Panel, Points, Scene, Segments
from mcmc_ui.player.component import chart
from mcmc_ui.scenes.chain_diagnostics import padded, show_diagnostics, verdict_note
from mcmc_ui.scenes.gibbs.captions import beside_metropolis, beside_mistake
from mcmc_ui.scenes.gibbs.pictures import gibbs_layers, marginal, metropolis_layers, plane, view_limits
from mcmc_ui.scenes.gibbs.runs import both_numbers, burn_in_of, run_both
from mcmc_ui.scenes.plane_choice import PLANE_BELOW, PLANE_CONTROLS, PLANE_MORE, contours, show_plane_target
from mcmc_ui.settings import Changes
from mcmc_ui.topic import Button, Note, Pointer, View

_N_LINES = 40


def _rival_name(s: Any) -> str:
    return "Both at once" if s.simultaneous else "Metropolis"


def _scene(s: Any, result: Any) -> Scene:
    (gibbs, _), (rival, _) = result
    target, updates = gibbs.target, gibbs.updates()
    limits = view_limits(target, gibbs.starts[0])
    backdrop = contours(target, limits)
    if s.simultaneous:
        wrong = rival.updates()
        layers, text = gibbs_layers(rival, wrong, limits), beside_mistake(updates, wrong)
    else:
        layers, text = metropolis_layers(rival), beside_metropolis(updates, rival)
    is_round = s.target in ("ring", "islands")
    panels = [
        plane("gibbs", "Gibbs", [*backdrop, *gibbs_layers(gibbs, updates, limits)], target, limits, is_round),
        plane("rival", _rival_name(s), [*backdrop, *layers], target, limits, is_round),
        *(marginal(axis, (gibbs, rival), burn_in_of(s), limits) for axis in (0, 1)),
    ]
    return Scene(
        panels,
        2 * s.n_sweeps,
        grid="gibbs rival x / gibbs rival y",
        widths=(1.4, 1.4, 1),
        step_name="update",
        description="Two samplers' paths over the target's contours, and their histograms of x and y.",
        **text,
    )


def _remedies(s: Any, target: mc.Target) -> tuple[str, str]:
    """What to try if Gibbs, or its rival, cannot be trusted."""
    if len(target.sketch.modes) > 1:
        ours = "moves along the axes may never link these modes, so try several chains"
    else:
        ours = "try more sweeps"
    return ours, "switch the mistake off" if s.simultaneous else "try another step size, or more sweeps"


def _notes(s: Any, result: Any) -> list[Note]:
    (gibbs, ours), (rival, theirs) = result
    target = gibbs.target
    means_first = [[*moments, correlation] for correlation, *moments in (ours, theirs)]
    verdicts = [mc.judge(*pair) for pair in zip(means_first, _remedies(s, target), strict=True)]
    if s.simultaneous and verdicts[1].trusted and target.has_exact:
        # On a ring, say, the mistake leaves the correlation at 0. It takes the full check to see it.
        verdicts[1] = mc.check_draws(rival.draws, target, burn_in_of(s)).verdict
    notes = zip(("Gibbs", _rival_name(s)), map(verdict_note, verdicts), strict=True)
    return [Note(f"{name}. {note.text}", note.kind) for name, note in notes]


def _diagnostics(s: Any, result: Any) -> None:
    names = ["Gibbs", _rival_name(s)]
    chosen = names.index(st.radio("Sampler", names, horizontal=True, key="gibbs-diagnosed"))
    run, (correlation, *moments) = result[chosen]
    draw_name = "sweep" if isinstance(run, mc.GibbsRun) else "step"
    show_diagnostics([*moments, correlation], _remedies(s, run.target)[chosen], draw_name)


def _start_at(s: Any, result: Any, click: Pointer) -> Changes:
    """The clicked point, to a thousandth of the plot; or the nearest one where the density is positive."""
    gibbs = result[0][0]
    limits = view_limits(gibbs.target, gibbs.starts[0])
    span = np.ptp(limits, axis=1)
    grid = np.stack(np.meshgrid(*relief(gibbs.target, limits)[:2]), axis=-1).reshape(-1, 2)
    points = np.vstack([click.path[:1], grid, gibbs.draws[0]])
    points = np.column_stack([points[:, i].round(3 - math.ceil(math.log10(span[i]))) for i in (0, 1)])
    points = points[np.isfinite(gibbs.target.log_density(points))]
    if not len(points):
        return {}
    x, y = points[np.argmin(np.hypot(*((points - click.path[0]) / span).T))].tolist()
    return {"start_x": x, "start_y": y}


def _remedy(s: Any, error: mc.InputError) -> Button | None:
    has_start = s.start_x is not None or s.start_y is not None
    return Button("Choose the start for me", {"start_x": None, "start_y": None}) if has_start else None


def _regression_lines(s: Any, result: Any) -> None:
    """Each draw is a line through the data."""
    if s.target != "regression":
        return
    draws = result[0][0].kept(burn_in_of(s))[0]
    intercept, slope = draws[:: max(len(draws) // _N_LINES, 1)].T
    t, v = np.array(s.data).T
    left, right = padded(t, 0.15)
    at_left, at_right = intercept + slope * left, intercept + slope * right
    layers = [
        Segments(left, at_left, right, at_right, width=1, color="accepted", opacity=0.4, name="Gibbs draws"),
        Points(t, v, 5, name="data"),
    ]
    heights = padded(np.concatenate([v, at_left, at_right]))
    panel = Panel(
        "lines",
        layers,
        Axis("input t", (left, right)),
        Axis("output v", heights),
        "Each draw is a line v = x + y t",
    )
    chart(
        Scene([panel], description="The data, and lines drawn from the posterior."), "regression", height=280
    )


def _table(s: Any, result: Any) -> Any:
    import pandas as pd

    frames = {"Gibbs": result[0][0].to_dataframe(), _rival_name(s): result[1][0].to_dataframe()}
    return pd.concat(frames, names=["sampler", "row"]).reset_index("sampler").reset_index(drop=True)


VIEW = View(
    key="both",
    title="Gibbs and Metropolis",
    run=run_both,
    scene=_scene,
    numbers=both_numbers,
    data=_table,
    notes=_notes,
    controls=(*PLANE_CONTROLS, "scan", "n_sweeps", "step_size", "simultaneous"),
    more=("burn_in", "n_chains", "start_x", "start_y", *PLANE_MORE),
    below=PLANE_BELOW,
    on_pointer=_start_at,
    remedy=_remedy,
    preview=show_plane_target,
    extra=_regression_lines,
    diagnostics=_diagnostics,
    source=(gaussian_loop, gibbs_loop, draw_normal, draw_numerically),
)
