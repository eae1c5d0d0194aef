"""The pictures and traces that the views share."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.arrays import Bools, Floats
from mcmc_ui.player import Axis, Layer, Line, Panel, PerStep, Pick, Ramp, Raster, Rects, Text, span
from mcmc_ui.player.values import Value

TONES = ("white", "black")
ERASED = "series1"
MEAN_BUDGET = 3_000_000  # bytes: a large picture's posterior mean is redrawn only every few sweeps
MEAN_LEVELS = 32  # greys; more would not show, and would make an exported file larger


def two_tone(is_dark: Value) -> Raster:
    return Raster(color=Pick(TONES, is_dark))


def tint(mask: Bools, color: str, name: str = "", **style: Any) -> list[Layer]:
    """A colour over the pixels of a mask, if it has any."""
    return [Raster(color=Pick([color], mask.astype(np.int8) - 1), name=name, **style)] if mask.any() else []


def observations(model: mc.IsingMRF) -> list[Layer]:
    return [two_tone(model.observed > 0), *tint(model.observed == 0, ERASED)]


def posterior_mean(run: mc.LatticeRun) -> list[Layer]:
    """The running share of votes for dark. It is empty during the burn-in."""
    every = math.ceil((run.n_sweeps - run.burn_in) * run.n_pixels / MEAN_BUDGET)
    at, greys = zip(
        *((frame, np.rint(MEAN_LEVELS * p).astype(np.uint8)) for frame, p in run.running_p_plus(every)),
        strict=True,
    )
    is_waiting = PerStep(np.arange(run.n_sweeps + 1) <= run.burn_in)
    height, width = run.shape
    return [
        Text(
            width / 2, 0.9 * height, "waits for the burn-in", color="muted", fit=0.9 * width, shown=is_waiting
        ),
        Raster(color=Ramp(PerStep(np.array(greys), at=at), TONES, 0, MEAN_LEVELS)),
    ]


def picture(key: str, title: str, shape: Sequence[int], layers: Sequence[Layer], **options: Any) -> Panel:
    frame = Rects(0, 0, shape[1], shape[0], fill=0, outline="muted", width=1)
    return Panel.picture(key, [*layers, frame], shape, title=title, **{"phone_height": 200, **options})


def trace(values: Floats, first: int = 0, **style: Any) -> Line:
    """A line that grows sweep by sweep, from sweep ``first``."""
    sweeps = first + np.arange(len(values))
    return Line(sweeps, values, born=sweeps, **{"color": "accepted", "width": 2, **style})


def burn_in(run: mc.LatticeRun, name: str = "") -> Layer:
    return span(0, run.burn_in, name=name)


def sweep_axis(n_sweeps: int) -> Axis:
    return Axis("sweep", (0, n_sweeps))


def error_axis(n_pixels: int, errors: Floats) -> Axis:
    """Logarithmic, since the errors fall a hundredfold. No error at all lies at the foot of the axis."""
    low = max(float(errors.min()), 0.5 / n_pixels) / 1.5
    high = min(max(float(errors.max()) * 1.5, 12 * low), 1.2)
    shares = [
        share * step for share in 10.0 ** np.arange(-7, 1) for step in ((1, 3) if high < 40 * low else (1,))
    ]
    return Axis("", (low, high), log=True, ticks={share: f"{round(100 * share, 6):g}%" for share in shares})
