"""The replay of slice sampling: a height, the interval stepping out, and then shrinking."""

from typing import Any

import numpy as np

from mcmc_core.samplers.slice import FOUND, HEIGHT, SHRINK, STEP_OUT, STOP, SliceEvents, SliceRun
from mcmc_core.starts import log_densities
from mcmc_ui.player import Axis, Caption, Layer, Line, Panel, PerStep, Pick, Points, Segments, Text, hline
from mcmc_ui.scenes.samplers.film import Film, Mechanism
from mcmc_ui.scenes.samplers.stage import Stage

_ACROSS = np.linspace(0, 1, 72)
_COLORS = ("ink", "proposal", "muted", "rejected", "accepted")  # by the kind of event
_SHAPES = ("circle", "diamond", "diamond", "cross", "circle")


def replay(run: SliceRun, stage: Stage, slow_from: int) -> Mechanism:
    events = run.events()
    n_events = np.bincount(events.update // run.dim)
    film = Film(n_events, slow_from)
    now = (n_events.cumsum() - n_events)[film.step] + film.phase  # each frame's event
    firsts = np.flatnonzero(events.kind == HEIGHT)  # each update's
    update, axis = events.update[now], events.update[now] % run.dim
    first, log_h = firsts[update], events.log_p[firsts[update]]

    # While y is updated x is already new, and while x is updated y is still old.
    before = np.where(np.arange(run.dim) < axis[:, None], run.draws[0, film.step], run.current[0, film.step])

    def point(along: np.ndarray, frame: np.ndarray | slice = np.s_[:]) -> np.ndarray:
        return np.where(np.arange(run.dim) == axis[frame, None], along[:, None], before[frame])

    def on_slice(along: np.ndarray, frame: np.ndarray | slice = np.s_[:]) -> tuple[np.ndarray, np.ndarray]:
        x, y = stage.place(point(along, frame))
        return x, y if stage.is_flat else np.exp(np.minimum(log_h[frame] - run.target.sketch.log_z, 700))

    def moving(along: np.ndarray) -> tuple[PerStep, PerStep]:
        x, y = on_slice(along)
        return PerStep(x), PerStep(y)

    tried, alive = film.stretches(first + 1, now)
    kinds = events.kind[tried]
    marks = {"color": Pick(_COLORS, kinds), "shape": Pick(_SHAPES, kinds), "width": 2.5, **alive}
    came_from = stage.moving(run.current[0, film.step])
    layers: list[Layer] = [
        Segments(*came_from, *stage.moving(before), width=1.5),
        Segments(*stage.moving(before), *moving(events.position[first]), dash="dot"),
        Segments(
            *moving(events.left[now]),
            *moving(events.right[now]),
            width=5,
            color="proposal",
            opacity=0.8,
            name="interval",
        ),
        Points(*on_slice(events.position[tried], alive["born"] - 1), 6, **marks),
    ]
    top = log_densities(run.target, before)
    is_found = events.kind[now] == FOUND
    counts = [np.cumsum(events.kind == kind) for kind in (STEP_OUT, SHRINK)]
    slots: dict[str, Any] = {
        "axis": Pick(run.names, PerStep(axis)),
        "at": PerStep(events.position[now]),
        "p": PerStep(events.log_p[now]),
        "h": PerStep(log_h),
        "top": PerStep(top),
        "share": PerStep(log_h - top),
        "w": PerStep(run.widths[0, film.step, axis]),
        "left": PerStep(events.left[now]),
        "right": PerStep(events.right[now]),
        "n_out": PerStep(counts[0][now] - counts[0][first]),
        "n_in": PerStep(counts[1][now] - counts[1][first]),
    }

    low, width = _windows(events, firsts)[:, update]
    along = (low[:, None] + width[:, None] * _ACROSS).ravel()
    logs = log_densities(run.target, point(along, np.arange(len(now)).repeat(len(_ACROSS)))).reshape(
        len(now), -1
    )
    peak = np.maximum(logs.max(axis=1), top)
    curve = np.round(255 * np.exp(logs - peak[:, None])).astype(np.uint8)
    height, frame = np.exp(log_h - peak), alive["born"] - 1
    left, right, x0 = (
        PerStep((x - low) / width) for x in (events.left[now], events.right[now], events.position[first])
    )
    section = [
        Line(_ACROSS, PerStep(curve), sy=1 / 255, color="target", fill=0.15),
        hline(PerStep(height), color="muted", width=1.5, name="height h"),
        Segments(x0, 0.0, x0, PerStep(np.exp(top - peak)), dash="dot"),
        Segments(left, PerStep(height), right, PerStep(height), width=5, color="proposal", opacity=0.8),
        Points(x0, PerStep(height), 5),
        Points((events.position[tried] - low[frame]) / width[frame], height[frame], 6, **marks),
        Text(left, -0.1, "<<at>>", {"at": slots["left"]}, align="right", size=14),
        Text(right, -0.1, "<<at>>", {"at": slots["right"]}, align="left", size=14),
        Text(0.0, 1.1, "along <<axis>>", {"axis": slots["axis"]}, align="left"),
    ]
    side = Panel(
        "side", section, Axis(range=(0, 1), hidden=True), Axis(range=(-0.2, 1.2), hidden=True), "The slice"
    )
    here = np.where(is_found[:, None], point(events.position[now]), before)
    return Mechanism(film, layers, side, _captions(), events.kind[now], slots, here)


def _windows(events: SliceEvents, firsts: np.ndarray) -> np.ndarray:
    """(2, update): the left edge and the width of a view that holds the interval at its longest."""
    low, high = np.minimum.reduceat(events.left, firsts), np.maximum.reduceat(events.right, firsts)
    width = np.maximum(high - low, 1e-300)
    return np.array([low - 0.2 * width, 1.4 * width])


def _captions() -> list[Caption]:
    above, below = ([r"\tilde p(<<axis>> = <<at>>) = <<p:exp>>", rf"{sign} h = <<h:exp>>"] for sign in "><")
    captions = {
        HEIGHT: Caption(
            "to update <<axis>>, draw a height h under the density, and lay down an interval of width <<w>>.",
            [r"h = u \, \tilde p", r"= <<share:exp>> \times <<top:exp>>", "= <<h:exp>>"],
            "proposal",
        ),
        STEP_OUT: Caption("this end is still on the slice, so step it out by <<w>>.", above, "proposal"),
        STOP: Caption("this end is off the slice, so it stays.", below),
        SHRINK: Caption(
            "the point tried is off the slice: shrink the interval to [<<left>>, <<right>>].",
            below,
            "rejected",
        ),
        FOUND: Caption(
            "on the slice, so <<axis>> moves to <<at>>. Steps out: <<n_out>>. Shrinks: <<n_in>>.",
            above,
            "accepted",
        ),
    }
    return [captions[kind] for kind in range(len(captions))]
