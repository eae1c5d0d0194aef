"""Monte Carlo against a grid, as the dimension rises."""

import math
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.monte_carlo.dimensions import GridContest
from mcmc_ui.player import Axis, Caption, Line, Panel, PerStep, Points, Scene, hline
from mcmc_ui.scenes.independent.trial import table
from mcmc_ui.scenes.monte_carlo.runs import grid_numbers, race_grid
from mcmc_ui.topic import Note, View

MOST_PER_AXIS = 40  # a finer grid is drawn as this
_FORMULA = (
    r"\text{points along each axis} = \lfloor N^{1/D} \rfloor",
    r"= \lfloor {<<n>>}^{1/<<step>>} \rfloor",
    "= <<m>>",
)
_ERRORS = "D = <<step>>: the grid is off by <<grid:2>> and Monte Carlo by about <<random:2>>."
_CAPTIONS = (
    Caption("Both methods integrate (x₁² + … + x_D²)/√D over the unit cube, with <<n>> points."),
    Caption(f"{_ERRORS} The grid wins.", _FORMULA, "proposal"),
    Caption(f"{_ERRORS} Monte Carlo wins.", _FORMULA, "accepted"),
)


def scene(s: Any, run: GridContest) -> Scene:
    dims = run.dims
    errors = [
        hline(run.expected_error, name="sd/√N"),
        Line(dims, run.grid_error, born=dims, color="proposal"),
        Points(dims, run.grid_error, 5, "square", born=dims, color="proposal", name="grid"),
        Line(dims, run.monte_carlo_error, born=dims, color="accepted"),
        Points(dims, run.monte_carlo_error, 5, born=dims, color="accepted", name="Monte Carlo"),
    ]
    floor = max(run.grid_error.min(), run.expected_error / 1e4) / 3
    up = Axis("error", (floor, 3 * max(run.grid_error.max(), run.expected_error)), log=True)
    slots = {"m": run.points_per_axis, "grid": run.grid_error, "random": run.monte_carlo_error}
    return Scene(
        [
            _face(run),
            Panel("errors", errors, Axis("dimension D", (0.5, len(dims) + 0.5)), up, "Error with N points"),
        ],
        len(dims),
        _CAPTIONS,
        np.r_[0, 1 + (dims >= run.overtakes)],
        {name: PerStep(values) for name, values in slots.items()} | {"n": s.n_points},
        widths=(2, 3),
        step_name="dimension",
        description="The grid's error rises with the dimension, while that of Monte Carlo stays level.",
    )


def _face(run: GridContest) -> Panel:
    """The grid seen along all its axes but two, where its points hide behind each other."""
    x, y = np.full((2, len(run.dims), MOST_PER_AXIS**2), np.nan)
    per_axis = np.minimum(run.points_per_axis, MOST_PER_AXIS)
    for row, m in enumerate(per_axis):
        across, up = np.meshgrid((np.arange(m) + 0.5) / m, (np.arange(m) + 0.5) / m if row else [0.5])
        x[row, : across.size], y[row, : up.size] = across.ravel(), up.ravel()
    layers = [
        Points(PerStep(x), PerStep(y), PerStep(np.clip(40 / per_axis, 2, 8)), "square", color="proposal")
    ]
    return Panel(
        "face", layers, Axis("x₁", (0, 1)), Axis("x₂", (0, 1)), "The grid, seen from one side", equal=True
    )


def notes(s: Any, run: GridContest) -> list[Note]:
    if math.isnan(run.overtakes):
        return [Note("In so few dimensions the grid is the better method. Raise the highest dimension.")]
    return [
        Note(
            f"From {run.overtakes:.0f} dimensions on, random points beat the grid, which has too few points "
            "along each axis. The Monte Carlo error, taken over 20 runs, does not depend on the dimension."
        )
    ]


def data(s: Any, run: GridContest) -> Any:
    return table(
        dimension=run.dims,
        exact=run.exact,
        points_per_axis=run.points_per_axis,
        grid_error=run.grid_error,
        monte_carlo_error=run.monte_carlo_error,
    )


VIEW = View(
    key="grid",
    title="Against a grid",
    run=race_grid,
    scene=scene,
    numbers=grid_numbers,
    data=data,
    controls=("n_points", "max_dim"),
    notes=notes,
    source=(mc.grid_against_monte_carlo,),
)
