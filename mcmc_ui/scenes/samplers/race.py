"""The race view: each sampler's draws on the same target, and three ways to score them.

No axis depends on the budget, since one axis that changes has every panel's contours drawn again.
"""

import math
from typing import Any

import numpy as np
import streamlit as st

from mcmc_core.comparison import significant
from mcmc_core.samplers import entrants
from mcmc_core.samplers.race import Lane, SamplerRace, race_samplers
from mcmc_ui.player import (
    Axis,
    Caption,
    Layer,
    Line,
    Panel,
    PerStep,
    Points,
    Scene,
    Segments,
    Text,
    bars,
    span,
)
from mcmc_ui.report import show_note
from mcmc_ui.scenes.chain_diagnostics import show_diagnostics, verdict_note
from mcmc_ui.scenes.plane_choice import PLANE_BELOW, show_plane_target
from mcmc_ui.scenes.samplers.runs import race_numbers, run_race
from mcmc_ui.scenes.samplers.settings import TARGET_CONTROLS, TARGET_MORE
from mcmc_ui.scenes.samplers.stage import Stage, start_at
from mcmc_ui.topic import Button, Note, View

COLORS = ("series1", "series2", "series3", "series6")


def scene(s: Any, race: SamplerRace) -> Scene:
    stage, lanes, n = Stage(race.target, race.start[None]), list(race.lanes.values()), len(race.checkpoints)
    tracks = [_track(lane, color, stage, race) for lane, color in zip(lanes, COLORS, strict=False)]
    by_exact = [_distance(race), _modes(race)] if race.target.has_exact else []
    scores = [*filter(None, by_exact), _efficiency(race)]
    slots: dict[str, Any] = {"spent": PerStep(race.checkpoints), "budget": s.budget}
    for lane in lanes:
        steps = np.searchsorted(lane.spent, race.checkpoints, side="right")
        slots[f"draws_{lane.key}"] = PerStep(steps * len(lane.draws))
        slots[f"ess_{lane.key}"] = lane.ess
    bought = ", ".join(f"{lane.title} <<draws_{lane.key}>>" for lane in lanes)
    spent = r"\text{evaluations spent} = <<spent>> \text{ of } <<budget>>"
    captions = [
        Caption("Every sampler has the same start, and the same budget of <<budget>> evaluations."),
        Caption(f"Warming up. Draws so far: {bought}", spent),
        Caption(f"Draws so far: {bought}", spent, "proposal"),
        Caption("No sampler wins this race.", spent, "rejected"),
    ]
    if race.winner:
        slots["best"] = race.ranking[0].ess_per_evaluation
        formula = [
            r"\frac{\text{ESS}}{\text{evaluations}}",
            rf"= \frac{{<<ess_{race.winner}>>}}{{<<budget>>}}",
            "= <<best>>",
        ]
        captions[-1] = Caption(f"{race.ranking[0].title} wins. Draws made: {bought}", formula, "accepted")
    caption = np.r_[0, 1 + (race.checkpoints[:-1] > entrants.WARM_UP * s.budget), 3]
    columns = math.lcm(len(tracks), len(scores))
    rows = (" ".join(p.key for p in row for _ in range(columns // len(row))) for row in (tracks, scores))
    pairs = [tracks[first : first + 2] for first in range(0, len(tracks), 2)]
    return Scene(
        [*tracks, *scores],
        n,
        captions,
        caption,
        slots,
        grid=" / ".join(rows),
        phone_grid=" / ".join(f"{row[0].key} {row[-1].key}" for row in (*pairs, *zip(scores))),
        heights=(1.15, 1),
        step_name="round",
        description="Each sampler's draws, their distance from the target, and their ESS per evaluation.",
    )


def _track(lane: Lane, color: str, stage: Stage, race: SamplerRace) -> Panel:
    born = 1 + np.searchsorted(race.checkpoints, lane.spent)
    early, kept = slice(lane.n_warm), slice(lane.n_warm, None)
    latest = np.vstack([race.start, lane.draws[0]])[
        np.r_[0, np.searchsorted(lane.spent, race.checkpoints, "right")]
    ]
    layers = [
        stage.left_out(lane.draws[:, early], born[early]),
        stage.cloud(lane.draws[:, kept], born[kept], color),
        Points(
            *stage.place(lane.draws[0, lane.divergent]),
            4,
            "triangle",
            born=born[lane.divergent],
            color="ink",  # the usual colour is also a lane's
            outline="paper",
            width=1,
            name="divergence" * bool(len(lane.divergent)),
        ),
        Points(*stage.moving(latest), 5, outline="paper"),
    ]
    return stage.panel(lane.key, layers, title=lane.title, phone_height=200)


def _distance(race: SamplerRace) -> Panel:
    spent, born = race.checkpoints / race.checkpoints[-1], np.arange(1, len(race.checkpoints) + 1)
    layers: list[Layer] = [span(0, entrants.WARM_UP, name="warm-up")]
    layers += [
        Line(spent, lane.distance, born=born, color=color)
        for lane, color in zip(race.lanes.values(), COLORS, strict=False)
    ]
    floor = 0.0003 if any((lane.distance < 0.003).any() for lane in race.lanes.values()) else 0.003
    up = Axis("", (floor, 1.1), log=True, ticks={0.001: "0.001", 0.01: "0.01", 0.1: "0.1", 1: "1"})
    across = Axis("budget spent", (0, 1), percent=True)
    return Panel("distance", layers, across, up, "Distance from exact", phone_height=190)


def _modes(race: SamplerRace) -> Panel | None:
    weights = race.target.exact.mode_weights
    if len(weights) == 1:
        return None
    modes, width = np.arange(1, len(weights) + 1), 0.8 / len(race.lanes)
    layers: list[Layer] = [
        bars(modes - 0.4 + (k + 0.5) * width, PerStep(lane.mode_shares), 0.9 * width, color=COLORS[k])
        for k, lane in enumerate(race.lanes.values())
    ]
    layers.append(
        Segments(modes - 0.45, weights, modes + 0.45, weights, dash="dash", color="exact", name="exact")
    )
    across = Axis(
        "mode, from left to right", (0.4, len(modes) + 0.6), ticks={k: str(k) for k in modes.tolist()}
    )
    return Panel(
        "modes", layers, across, Axis("", (0, 1.05), percent=True), "Share of each mode", phone_height=190
    )


def _efficiency(race: SamplerRace) -> Panel:
    lanes, n = list(race.lanes.values()), len(race.checkpoints)
    rates = np.nan_to_num([1000 * lane.ess_per_evaluation for lane in lanes])
    lengths, is_over = rates / (rates.max() or 1.0), np.arange(n + 1) == n
    layers: list[Layer] = [
        Text(0.5, (len(lanes) - 1) / 2, "measured at the finish", color="muted", shown=PerStep(~is_over))
    ]
    finish = PerStep(is_over)
    for k, lane in enumerate(lanes):
        wins, opacity = lane.key == race.winner, 0.2 if lane.fault else 0.65
        remark = lane.fault.replace(" with the exact answer", "").replace(" the", "") or "wins" * wins
        score = f"{lane.title} {significant(rates[k])}" if rates[k] else lane.title
        words = f"{score}: {remark}" if remark else score
        layers += [
            bars([k], lengths[k], horizontal=True, color=COLORS[k], opacity=opacity, shown=finish),
            Text(0.0, k, words, align="left", dx=5, size=14, halo=False, bold=wins, shown=finish),
        ]
    across, up = Axis(range=(-0.05, 1.02), hidden=True), Axis(range=(len(lanes) - 0.5, -0.5), hidden=True)
    return Panel("efficiency", layers, across, up, "ESS per 1,000 evaluations", phone_height=190)


def notes(s: Any, race: SamplerRace) -> list[Note]:
    found = [verdict_note(race.verdict)]
    if (
        race.winner
        and {"mala", "hmc", "nuts"} & set(race.lanes)
        and race.winner in ("metropolis", "adaptive", "evolution")
    ):
        found.append(
            Note(
                "In one or two dimensions a tuned walk is hard to beat, because its steps are so cheap. "
                "Gradients earn their cost as the dimension grows.",
                button=Button("See efficiency against dimension", {"view": "dimension"}),
            )
        )
    return found


def diagnostics(s: Any, race: SamplerRace) -> None:
    lanes = {lane.title: lane for lane in race.lanes.values()}
    lane = lanes[st.selectbox("Sampler", list(lanes), key="samplers-diagnosed", width=360)]
    if lane.review is None:
        show_note(Note("The budget bought too few draws to diagnose. Raise it.", "warning"))
    else:
        show_diagnostics(lane.review.diagnoses, verdict=lane.review.verdict())


def table(s: Any, race: SamplerRace) -> Any:
    import pandas as pd

    frames = [
        pd.DataFrame(
            {"sampler": lane.title, "evaluations": race.checkpoints, "distance": lane.distance}
            | {f"share_of_mode_{k}": shares for k, shares in enumerate(lane.mode_shares.T, start=1)}
            | {"final_ess": lane.ess}
        )
        for lane in race.lanes.values()
    ]
    return pd.concat(frames, ignore_index=True)


VIEW = View(
    key="race",
    title="The race",
    run=run_race,
    scene=scene,
    numbers=race_numbers,
    notes=notes,
    data=table,
    controls=("racers", *TARGET_CONTROLS, "budget"),
    more=TARGET_MORE,
    below=PLANE_BELOW,
    on_pointer=lambda s, race, click: start_at(race.target, click),
    preview=lambda s: show_plane_target(s, None),
    diagnostics=diagnostics,
    source=(race_samplers, entrants.spend),
)
