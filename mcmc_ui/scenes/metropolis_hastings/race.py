"""Three step sizes racing on one seed."""

import dataclasses
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.comparison import significant
from mcmc_ui.player import Caption, Panel, PerStep, Pick, Scene
from mcmc_ui.scenes.chain_diagnostics import show_diagnostics, verdict_note
from mcmc_ui.scenes.metropolis_hastings import advice, pictures, walk
from mcmc_ui.scenes.metropolis_hastings.runs import lengths, race_numbers, run_race
from mcmc_ui.scenes.target_choice import TARGET_MORE
from mcmc_ui.topic import Note, View

SIZES = ("small", "medium", "large")
_CAPTIONS = (
    Caption("Three chains start together, and share every random number. Only the step size differs."),
    Caption(
        "Small: <<verdict_small>>. Medium: <<verdict_medium>>. Large: <<verdict_large>>. "
        "Each moves if u is below its A.",
        ["u = <<u>>", *(rf"\qquad A_\text{{{size}}} = <<A_{size}:exp>>" for size in SIZES)],
    ),
)


def _name(size: str, run: mc.MetropolisRun) -> str:
    sigma: Any = run.proposal.sigma
    return f"{size.capitalize()} steps, σ = {significant(sigma)}"


def scene(s: Any, racers: Any) -> Scene:
    first, burn_in = racers[0][0], lengths(s)[1]
    frame = pictures.Frame.of(first.target, first.starts, normalised=True)
    frame = frame.with_room_for([run for run, _ in racers], burn_in)
    panels: list[Panel] = []
    slots: dict[str, Any] = {"u": PerStep(first.u[0].astype(np.float32))}
    for size, (run, _) in zip(SIZES, racers, strict=True):
        layers = [
            frame.histogram(run, run.counted(burn_in)),
            *frame.target_layers(named=False),
            pictures.proposal_shape(frame, run, named=False),
            *pictures.move_layers(frame, run, labelled=False),
        ]
        panels.append(frame.panel(size, layers, title=_name(size, run), pointer="click", phone_height=190))
        panels.append(
            pictures.trace(f"{size}_trace", frame, [pictures.trace_line(frame, run)], run.n_steps, burn_in)
        )
        slots[f"A_{size}"] = PerStep(pictures.log_acceptance(run))
        slots[f"verdict_{size}"] = Pick(("rejected", "accepted"), PerStep(run.accepted[0]))
    return Scene(
        panels,
        first.n_steps,
        _CAPTIONS,
        np.minimum(np.arange(first.n_steps + 1), 1),
        slots,
        grid="small medium large / small_trace medium_trace large_trace",
        heights=(1.3, 1),
        description="For each of three step sizes, a histogram against the target, with the trace beneath.",
    )


def notes(s: Any, racers: Any) -> list[Note]:
    verdicts = [
        verdict_note(mc.judge(diagnoses, advice.remedy(s, run, diagnoses)[0])) for run, diagnoses in racers
    ]
    named = [
        dataclasses.replace(note, text=f"{_name(size, run)}. {note.text}")
        for size, (run, _), note in zip(SIZES, racers, verdicts, strict=True)
    ]
    return named + advice.setting_notes(s)


def table(s: Any, racers: Any) -> Any:
    import pandas as pd

    return pd.concat(walk.steps_table(s, racer).assign(sigma=racer[0].proposal.sigma) for racer in racers)


def diagnostics(s: Any, racers: Any) -> None:
    means = (diagnoses[0] for _, diagnoses in racers)
    show_diagnostics(
        [
            dataclasses.replace(d, name=f"the mean with {size} steps")
            for size, d in zip(SIZES, means, strict=True)
        ]
    )


VIEW = View(
    key="race",
    title="Step size race",
    run=run_race,
    scene=scene,
    numbers=race_numbers,
    data=table,
    notes=notes,
    controls=(*walk.PROBLEM, "sigma", "ratio", "n_steps"),
    more=("burn_in", "start", *TARGET_MORE),
    on_pointer=advice.start_at,
    diagnostics=diagnostics,
    **walk.COMMON,
)
