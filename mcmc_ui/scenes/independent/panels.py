"""Panels and layers that several views draw."""

import dataclasses
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.monte_carlo.questions import Question
from mcmc_core.monte_carlo.running import RunningEstimate
from mcmc_ui.player import Axis, Caption, Layer, Line, Panel, PerStep, Points, hline
from mcmc_ui.scenes.chain_diagnostics import padded

N_BINS = 60
N_VERTICES = 1500
CROWD = 20_000  # draws; from here on marks are a pixel or two wide, and the payload matters


def steps_of(values: np.ndarray) -> Ints:
    return np.arange(1, len(values) + 1)


def dot_size(n: int) -> float:
    """Smaller dots for a larger crowd."""
    return float(np.clip(13 / n**0.25, 0.8, 4.5))


def dart_layers(x: Floats, y: Floats, kept: Bools, names: tuple[str, str], opacity: float = 1) -> list[Layer]:
    """Crosses for the darts thrown away, and dots for those kept. A cross too small to make out is a dot."""
    size, steps = dot_size(len(x)), steps_of(x)
    cross = (1.2 * size, "cross") if len(x) < CROWD else (size, "circle")
    lost: dict[str, Any] = {"color": "rejected", "opacity": opacity, "name": names[0], "width": 1}
    return [
        Points(x[~kept], y[~kept], *cross, born=steps[~kept], **lost),
        Points(x[kept], y[kept], size, born=steps[kept], color="accepted", opacity=opacity, name=names[1]),
    ]


def compact(values: Floats, error: Floats | float | None = None) -> Floats:
    """A long run's values in half the bytes, if none then moves by more than ``error`` (1e-6 of itself)."""
    if len(values) < CROWD:
        return values
    with np.errstate(over="ignore", invalid="ignore"):
        single = values.astype(np.float32)
        moved = np.abs(single - values) > (1e-6 * np.abs(values) if error is None else error)
    return values if moved.any() else single


def compact_logs(logs: Floats) -> Floats:
    """For logarithms that a caption writes out as numbers of three digits."""
    return compact(logs, 1e-4)


def compact_places(x: Floats, limits: tuple[float, float]) -> Floats:
    """For points on an axis, which may be narrow and far from 0."""
    low, high = limits
    return compact(x, 1e-6 * (high - low + np.abs(x - low)))


def checkpoints(n: int) -> Ints:
    """Steps evenly spread on a logarithmic axis."""
    return np.unique(np.geomspace(1, n, N_VERTICES).round().astype(int))


def draws_axis(n: int, label: str = "draws N") -> Axis:
    return Axis(label, (1, max(n * 1.15, 2)), log=True)


def growing_line(values: Floats, color: str, name: str = "", width: float = 2.5) -> Line:
    """One value for each step, traced as the run goes on."""
    at = checkpoints(len(values))
    shown = values[at - 1]
    return Line(at, np.where(np.isfinite(shown), shown, np.nan), width, born=at, color=color, name=name)


def running_panel(
    running: RunningEstimate,
    exact: float | None,
    label: str,
    *,
    color: str = "accepted",
    name: str = "",
    rivals: Sequence[tuple[Floats, str, str]] = (),
    across: str = "draws N",
    limits: tuple[float, float] | None = None,
) -> Panel:
    """An estimate in its 95% band, against the exact value. A rival is (values, colour, name)."""
    n, (low, high) = len(running.value), running.band
    at = checkpoints(n)
    layers: list[Layer] = []
    if has_band := np.isfinite(low).any():
        layers.append(
            Line(at, high[at - 1], 0, fill=0.2, base=low[at - 1], born=at, color=color, name="95% band")
        )
    layers += [growing_line(*rival, width=2) for rival in rivals]
    if is_known := exact is not None and math.isfinite(exact):
        layers.append(hline(exact, name="exact"))
    layers += [
        growing_line(running.value, color, name),
        Points(PerStep(steps_of(running.value)), PerStep(running.value), 4.5, color=color),
    ]
    # The first few draws swing wildly, and would squash the rest.
    settled = slice(min(n // 4, 15), None)
    shown = [running.value, *([low, high] if has_band else []), *(rival[0] for rival in rivals)]
    heights = np.concatenate([[exact] * is_known, *(values[settled] for values in shown)])
    return Panel(
        "running",
        layers,
        draws_axis(n, across),
        Axis(label, limits or padded(heights if np.isfinite(heights).any() else np.zeros(1))),
    )


def error_panel(
    running: RunningEstimate, exact: float, true_errors: Floats, across: str = "draws N"
) -> Panel:
    """The actual error beside sd/sqrt(N), on logarithmic axes."""
    errors = running.distance_from(exact)
    n = len(errors)
    layers: list[Layer] = []
    if true_errors[0] > 0:
        low, high = true_errors[-1] / 30, true_errors[0] * 3
        layers.append(Line([1, n], true_errors[[0, -1]], dash="dash", color="exact", name="sd/√N"))
    else:
        high = 3 * float(errors.max()) or 1.0
        low = high / 1e4
    layers.insert(0, growing_line(np.maximum(errors, low), "accepted", "actual error", 1.5))
    return Panel("error", layers, draws_axis(n, across), Axis("error", (low, high), log=True))


def finished(panel: Panel) -> Panel:
    """A running panel as it ends, for a chart that has no playhead."""
    layers = [
        dataclasses.replace(layer, born=None) for layer in panel.layers if not isinstance(layer, Points)
    ]
    return dataclasses.replace(panel, layers=layers)


def function_line(question: Question, x: Floats) -> tuple[Line, tuple[float, float]]:
    """The curve of f over the points ``x``, and a range for it that a pole does not run away with."""
    f = question.curve(x)
    f = np.where(np.abs(f) < 1e300, f, np.nan)
    if np.isnan(f).all():
        return Line(x, f, color="highlight", name="f(x)"), (0.0, 1.0)
    low, high = np.nanquantile(f, [0.02, 0.98])
    room = 3 * (high - low) or math.inf
    limits = padded(f.clip(low - room, high + room))
    span = limits[1] - limits[0]
    return Line(x, f.clip(limits[0] - span, limits[1] + span), color="highlight", name="f(x)"), limits


def precise(captions: Sequence[Caption], limits: tuple[float, float]) -> list[Caption]:
    """The captions, with enough digits in x and z to tell apart the points of a narrow picture far from 0."""
    low, high = limits
    digits = min(3 + max(0, math.ceil(math.log10(max(-low, high) / (high - low)) - 0.3)), 15)

    def widened(text: str) -> str:
        return re.sub(r"<<([xz])>>", rf"<<\1:{digits}>>", text)

    return [Caption(widened(c.words), [widened(piece) for piece in c.formula], c.color) for c in captions]


def spread_evenly(n: int) -> Floats:
    """Heights from 0 to 1 that keep marks on one axis from hiding each other."""
    return (np.arange(1, n + 1) * (math.sqrt(5) - 1) / 2) % 1


def dimensions_up_to(highest: int, count: int = 30) -> Ints:
    return np.unique(np.geomspace(1, highest, count).round().astype(int))
