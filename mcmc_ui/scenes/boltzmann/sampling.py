"""Gibbs sampling, one unit at a time, against the exact distribution."""

from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_core.boltzmann.units import numbers_of
from mcmc_core.comparison import significant
from mcmc_ui.player import (
    Axis,
    Caption,
    Histogram,
    Layer,
    Panel,
    PerStep,
    Pick,
    Points,
    Rects,
    Scene,
    Segments,
    Text,
    bars,
)
from mcmc_ui.scenes.boltzmann.network import network, ring
from mcmc_ui.scenes.boltzmann.runs import sampling_diagnoses
from mcmc_ui.scenes.chain_diagnostics import show_diagnostics, verdict_note
from mcmc_ui.scenes.rbm.pictures import ACTIVITY, NEXT_MARK
from mcmc_ui.topic import Note, Pointer

_MOST_STATES = 16
_MOST_LABELLED = 5  # units in a network whose weights are written on its links
_REMEDY = "raise the temperature, or run more sweeps"


def visits(run: mc.BoltzmannRun) -> np.ndarray:
    """The first chain's state at the start and after each update, as its row in ``machine.states``."""
    numbers = np.r_[numbers_of(run.starts[0]), numbers_of(run.states_by_update())]
    if run.synchronous:  # nothing changes until the sweep ends
        return numbers[np.arange(len(numbers)) // len(run.free) * len(run.free)]
    return numbers


def updates(run: mc.BoltzmannRun, opening: str) -> dict[str, Any]:
    """The captions of a scene whose steps are the first chain's single updates."""
    unit = np.tile(run.free, run.n_steps)
    sweep = np.arange(len(unit)) // len(run.free)
    formula = [
        r"P(x_{<<i>>} = 1 \mid \text{rest}) = \operatorname{sigmoid}\frac{\sum_j w_{ij} x_j + \theta_i}{T}",
        r"= \operatorname{sigmoid}\frac{<<sum>> + <<theta:()>>}{<<T>>}",
        "= <<p>>",
    ]
    when = " when the sweep ends" if run.synchronous else ""
    return {
        "n_steps": len(unit),
        "captions": [
            Caption(opening),
            Caption(f"Sweep <<sweep>>: u = <<u>> > <<p>>, so x<<i>> is off{when}.", formula),
            Caption(f"Sweep <<sweep>>: u = <<u>> < <<p>>, so x<<i>> is on{when}.", formula, "accepted"),
        ],
        "caption": np.r_[0, 1 + (run.u[0] < run.p_on[0]).ravel()],
        "slots": {
            "i": PerStep(unit + 1),
            "sweep": PerStep(sweep + 1),
            "sum": PerStep((run.inputs[0].ravel() - run.machine.theta[unit]).round(10)),
            "theta": PerStep(run.machine.theta[unit]),
            "T": PerStep(run.temperatures[sweep]),
            "p": PerStep(run.p_on[0].ravel()),
            "u": PerStep(run.u[0].ravel()),
        },
        "step_name": "update",
    }


def _network(run: mc.BoltzmannRun) -> Panel:
    machine, (positions, radius) = run.machine, ring(run.dim)
    x, y = positions.T
    turn, held = np.r_[-1, np.tile(run.free, run.n_steps)], list(run.clamped)
    around: dict[str, Any] = {"size": 1.3 * radius, "scaled": True, "shape": "ring", "width": 4}
    over: list[Layer] = [
        Points(PerStep(x, row=turn), PerStep(y, row=turn), color="proposal", name="its turn", **around),
        Points([], [], color="accepted", size=7, name="on"),
    ]
    if held:
        over.append(Points(x[held], y[held], color="highlight", name="clamped", **around))
    if run.dim <= _MOST_LABELLED:
        i, j = np.nonzero(np.triu(machine.W))
        along = (
            0.5 if run.dim < 4 else np.where((j - i) % (run.dim - 1) > 1, 0.35, 0.5)[:, None]
        )  # links cross
        middles = positions[i] + along * (positions[j] - positions[i])
        outside = y + np.where(y > -0.1, 1, -1) * (radius + 0.18)
        over += [
            Text(middles[:, 0], middles[:, 1], [significant(w) for w in machine.W[i, j]], bold=True, dy=14),
            Text(x, outside, [f"θ = {significant(bias)}" for bias in machine.theta], color="muted"),
        ]
    lit = Pick(ACTIVITY, PerStep(machine.states == 1, row=visits(run)))
    return network(machine.W, run.names, lit, "Click a unit to clamp it", over, pointer="click")


def scene(s: Any, runs: list[mc.BoltzmannRun]) -> Scene:
    run, machine = runs[-1], runs[0].machine
    exact, energies = machine.distribution(s.temperature, run.clamped), machine.energy(machine.states)
    listed = np.flatnonzero(machine.allowed(run.clamped))
    title = "How often each state is visited"
    if len(listed) > _MOST_STATES:
        title = f"The {_MOST_STATES} likeliest of {len(listed):,} states"
        listed = listed[np.argsort(energies[listed], kind="stable")[:_MOST_STATES]]
    places, place = np.arange(len(listed)), np.full(len(exact), -1)
    place[listed] = places
    now = np.where(place[visits(run)] < 0, np.nan, place[visits(run)]).astype(np.float32)
    here = Rects(-np.inf, PerStep(now - 0.5), np.inf, PerStep(now + 0.5), color="proposal", opacity=0.22)

    born = np.repeat(np.arange(1, run.n_steps + 1) * len(run.free), run.n_chains)
    styles: list[dict[str, Any]] = [
        {"color": "accepted", "name": f"{run.n_chains} chains"},
        {"color": "wrong", "name": "all at once", "outline_only": True},
    ]
    edges = np.arange(len(listed) + 1) - 0.5
    counts = [
        Histogram(
            edges,
            place[each.state_numbers.T.ravel()],
            born=born,
            heights="share",
            horizontal=True,
            settles=40,
            **style,
        )
        for each, style in zip(runs, styles, strict=False)
    ]
    truth = Segments(
        exact[listed],
        places - 0.5,
        exact[listed],
        places + 0.5,
        color="exact",
        dash="dash",
        width=3,
        name="exact",
    )
    top = max(exact.max(), *(each.frequencies()[listed].max() for each in runs))
    span, names = (
        (len(listed) - 0.5, -0.5),
        {float(n): f"{state:0{run.dim}b}" for n, state in enumerate(listed)},
    )
    levels = [here, bars(places, energies[listed], 0.7, horizontal=True, color="target")]
    return Scene(
        [
            _network(run),
            Panel(
                "states",
                [here, *counts, truth],
                Axis("share of sweeps", (0, 1.15 * top), percent=True),
                Axis("", span, ticks=names),
                title,
                phone_height=400,
            ),
            Panel("energies", levels, Axis("E"), Axis("", span, ticks={}), "Its energy", phone_height=400),
        ],
        widths=(1.25, 1.4, 0.6),
        phone_grid="network network network / states states energies",
        **updates(run, "Each chain starts in a random state. The network shows the first chain."),
    )


def clamp(s: Any, runs: list[mc.BoltzmannRun], at: Pointer) -> dict[str, str]:
    """A click takes the nearest unit round free, on and off."""
    marks = list(s.clamps or "?" * runs[0].dim)
    i = int(np.hypot(*(ring(len(marks))[0] - at.path[0]).T).argmin())
    marks[i] = NEXT_MARK[marks[i]]
    if "?" not in marks:
        raise mc.InputError("One unit must stay free, or there is nothing to sample.")
    return {"clamps": "".join(marks)}


def notes(s: Any, runs: list[mc.BoltzmannRun]) -> list[Note]:
    found = [verdict_note(mc.judge(sampling_diagnoses(runs[0]), _REMEDY))]
    if s.synchronous:
        text = (
            "That verdict is on the correct sampler. Updating all units at once samples something else: "
            f"it misplaces {runs[1].distance():.1%} of the probability, against {runs[0].distance():.1%}."
        )
        found.append(Note(text, "warning"))
    return found


def diagnostics(s: Any, runs: list[mc.BoltzmannRun]) -> None:
    show_diagnostics(
        sampling_diagnoses(runs[-1]), "update one unit at a time" if s.synchronous else _REMEDY, "sweep"
    )


def table(s: Any, runs: list[mc.BoltzmannRun]) -> pd.DataFrame:
    run, machine = runs[0], runs[0].machine
    columns = {
        "energy": machine.energy(machine.states),
        "exact": machine.distribution(s.temperature, run.clamped),
    }
    columns |= {
        name: each.frequencies() for name, each in zip(("frequency", "all_at_once"), runs, strict=False)
    }
    return pd.DataFrame(machine.states.astype(int), columns=run.names).assign(**columns)
