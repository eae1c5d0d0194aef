"""The magnified pixel: its Markov blanket, its conditional and its draw, sweep by sweep."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_ui.player import Axis, Caption, Panel, PerStep, Pick, Points, Rects, Segments, Text
from mcmc_ui.scenes.mrf.panels import ERASED

# The pixel, its neighbours (up, left, right, down) and its observation.
_X = np.array([0, 0, -1, 1, 0, 1.0])
_Y = np.array([0, 1, 0, 0, -1, -1.0])
_HALF, _BAR_LEFT, _BAR_RIGHT = 0.34, 2.0, 4.7
_FORMULA = (
    r"P(x_i = +1 \mid \text{rest}) = \operatorname{sigmoid}(2(h + \beta \Sigma_j x_j + \eta y_i))",
    r"= \operatorname{sigmoid}(2(<<h>> + <<beta>> \cdot <<total:()>> + <<eta>> \cdot <<y:()>>))",
    r"= <<p:4>>",
)
_PIXEL = "Sweep <<step>>, pixel (<<row>>, <<column>>): "
CAPTIONS = (
    Caption("The chain starts from <<start>>. Each sweep redraws every pixel given its Markov blanket."),
    Caption(_PIXEL + "u = <<u:4>> ≥ <<p:4>>, so it is drawn light (−1).", _FORMULA, "highlight"),
    Caption(_PIXEL + "u = <<u:4>> < <<p:4>>, so it is drawn dark (+1).", _FORMULA, "highlight"),
    Caption(_PIXEL + "the random scan did not pick it this time, so it stays as it was."),
)


def caption_of_each_sweep(run: mc.LatticeRun) -> np.ndarray:
    return np.r_[0, np.where(run.watched.visited, 1 + (run.watched.value > 0), 3)]


def slots(model: mc.IsingMRF, run: mc.LatticeRun) -> dict[str, Any]:
    seen = run.watched
    return vars(model.weights) | {
        "row": seen.pixel[0],
        "column": seen.pixel[1],
        "y": seen.observed,
        "total": PerStep(seen.neighbours.sum(axis=1)),
        "p": PerStep(seen.p_plus),
        "u": PerStep(seen.u),
    }


def marker(run: mc.LatticeRun) -> Points:
    """The ring that shows where the pixel is in a picture."""
    row, column = run.watched.pixel
    return Points(column + 0.5, row + 0.5, size=8, shape="ring", width=2.5, color="highlight")


def panel(run: mc.LatticeRun) -> Panel:
    seen, values = run.watched, _values(run)
    exists = np.r_[True, values[0, 1:5] != 0, True]
    x, y, tone = _X[exists], _Y[exists], PerStep(values[:, exists] + 1)
    visited = PerStep(np.r_[False, seen.visited])
    p_end, u = (PerStep(_BAR_LEFT + (_BAR_RIGHT - _BAR_LEFT) * share) for share in (seen.p_plus, seen.u))
    is_pixel = np.arange(len(x)) == 0
    layers = [
        Segments(0, 0, x[1:], y[1:], color="muted", width=3),
        Rects(
            x[:-1] - _HALF,
            y[:-1] - _HALF,
            x[:-1] + _HALF,
            y[:-1] + _HALF,
            color=Pick(("white", "faint", "black"), PerStep(values[:, exists][:, :-1] + 1)),
            outline=Pick(("muted", "highlight"), is_pixel[:-1]),
            width=np.where(is_pixel[:-1], 4.0, 1.5),
        ),
        Points(1, -1, size=_HALF * 1.1, scaled=True, outline="muted", width=1.5,
               color=("white", ERASED, "black")[seen.observed + 1]),
        Text(x, y, Pick(("−1", "0", "+1"), tone), color=Pick(("black", "black", "white"), tone),
             size=17, bold=True, halo=False, fit=1.8 * _HALF),
        Text(-0.6, 0.55, "xᵢ", color="highlight", size=18, bold=True),
        Text(1.62, -1, "yᵢ", color="muted", size=18, bold=True),
        Rects(_BAR_LEFT, -_HALF, _BAR_RIGHT, _HALF, color="white", outline="muted", width=1, shown=visited),
        Rects(_BAR_LEFT, -_HALF, p_end, _HALF, color="black", outline="muted", width=1, shown=visited),
        Text(_BAR_LEFT, _HALF, "P(dark) = <<p>>", {"p": PerStep(seen.p_plus)}, align="left", dy=14, size=17,
             shown=visited),
        Segments(u, -1.4 * _HALF, u, _HALF, color="highlight", width=4, shown=visited),
        Text(u, -1.4 * _HALF, "u", color="highlight", dy=-10, size=18, bold=True, shown=visited),
    ]  # fmt: skip
    x_axis, y_axis = (
        Axis(range=(-1.45, _BAR_RIGHT + 0.15), hidden=True),
        Axis(range=(-1.45, 1.4), hidden=True),
    )
    title = "The ringed pixel and its Markov blanket"
    return Panel("blanket", layers, x_axis, y_axis, title, equal=True, phone_height=190)


def _values(run: mc.LatticeRun) -> np.ndarray:
    """(step, node). Where the pixel had no turn, the neighbours are as they stood at the end of the sweep."""
    seen, (i, j) = run.watched, run.watched.pixel
    values = np.zeros((run.n_sweeps + 1, 6), dtype=np.int8)
    values[1:, 0], values[1:, 1:5], values[:, 5] = seen.value, seen.neighbours, seen.observed
    for frame in np.flatnonzero(np.r_[True, ~seen.visited]).tolist():
        values[frame, :5] = np.pad(run.image(frame), 1)[
            i + 1 - _Y[:5].astype(int), j + 1 + _X[:5].astype(int)
        ]
    return values
