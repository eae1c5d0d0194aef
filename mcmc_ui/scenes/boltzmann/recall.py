"""Cooling a network until it settles in a stored pattern."""

from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_ui.player import Axis, Line, Panel, PerStep, Rects, Scene, hline
from mcmc_ui.scenes.boltzmann.runs import stored_patterns
from mcmc_ui.scenes.boltzmann.sampling import updates, visits
from mcmc_ui.scenes.rbm import pictures
from mcmc_ui.topic import Button, Note, Pointer

_SHAPE = (4, 3)


def _cue(s: Any) -> np.ndarray:
    return np.array(list(s.cue or "?" * 12))


def scene(s: Any, run: mc.BoltzmannRun) -> Scene:
    machine, numbers = run.machine, visits(run)
    steps, turn = np.arange(len(numbers)), np.r_[-1, np.tile(run.free, run.n_steps)]
    row, column = np.divmod(np.arange(run.dim), _SHAPE[1])
    x0, y0, x1, y1 = (PerStep(edge, row=turn) for edge in (column, row, column + 1, row + 1))
    marker = Rects(x0, y0, x1, y1, fill=0, outline="proposal", width=4)
    state = PerStep(pictures.folded(machine.states[numbers], _SHAPE))
    sweeps, ends = steps / len(run.free), np.arange(1, run.n_steps + 1)
    energy = [
        hline(machine.energy(machine.ground_states(run.clamped)[0]), name="lowest"),
        Line(
            sweeps,
            machine.energy(machine.states)[numbers],
            born=steps,
            width=1.5,
            color="proposal",
            name="first chain",
        ),
        Line(
            ends,
            run.energies.mean(axis=0),
            born=ends * len(run.free),
            color="accepted",
            name=f"mean of {run.n_chains}",
        ),
    ]
    temperature = Line(
        sweeps[1:], np.repeat(run.temperatures, len(run.free)), born=steps[1:], color="rejected"
    )
    across = Axis("sweep", (0, run.n_steps))
    return Scene(
        [
            pictures.picture(
                "stored",
                pictures.sheet(stored_patterns(s), _SHAPE, (1, 2)),
                "Stored: click to edit",
                pointer="click",
                phone_height=170,
            ),
            pictures.known_picture(
                "cue", _cue(s), _SHAPE, "Cue: click to edit", pointer="click", phone_height=170
            ),
            pictures.picture("state", state, "The first chain", over=[marker]),
            Panel("energy", energy, across, Axis("E"), "Energy"),
            Panel("temperature", [temperature], across, Axis("T", log=True), "Temperature", phone_height=170),
        ],
        grid="stored state energy / cue state temperature",
        widths=(0.9, 0.9, 1.7),
        heights=(1.2, 1),
        phone_grid="stored cue / state state / energy energy / temperature temperature",
        **updates(run, "The cue's units are clamped, and the others start at random."),
    )


def edit(s: Any, run: mc.BoltzmannRun, at: Pointer) -> dict[str, str]:
    """A click flips a stored pixel, or takes a pixel of the cue round unknown, on and off."""
    pattern, column = divmod(int(np.clip(at.x, 0, 6 if at.panel == "stored" else 2)), _SHAPE[1] + 1)
    pixel = int(np.clip(at.y, 0, _SHAPE[0] - 1)) * _SHAPE[1] + column
    if column == _SHAPE[1]:  # the gap between the patterns
        return {}
    if at.panel == "stored":
        stored = stored_patterns(s).astype(int)
        stored[pattern, pixel] ^= 1
        return {"patterns": "".join(map(str, stored.ravel()))}
    cue = _cue(s)
    cue[pixel] = pictures.NEXT_MARK[cue[pixel]]
    if "?" not in cue:
        raise mc.InputError("One pixel must stay unknown, or there is nothing to recall.")
    return {"cue": "".join(cue)}


def notes(s: Any, run: mc.BoltzmannRun) -> list[Note]:
    share, n_lowest = run.ground_state_share().value, len(run.machine.ground_states(run.clamped))
    text = f"{share * run.n_chains:.0f} of the {run.n_chains} chains ended in a state of the lowest energy."
    if share < 0.8:
        slowly = Button("Cool slowly", {"hot": 10, "cold": 0.3, "n_cooling": 100})
        return [
            Note(f"{text} The others are still too warm, or froze in a shallower valley.", "warning", slowly)
        ]
    if n_lowest > 1:
        text += f" The cue leaves {n_lowest} such states: Hebb's rule also stores each pattern's negative."
    return [Note(text, "good")]


def table(s: Any, run: mc.BoltzmannRun) -> pd.DataFrame:
    return run.to_dataframe()
