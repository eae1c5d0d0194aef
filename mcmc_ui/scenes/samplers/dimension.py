"""The views that raise the dimension: each sampler's efficiency, and a walk's best acceptance rate."""

from typing import Any

import numpy as np

from mcmc_core.samplers.scaling import WALK_LIMIT, Scaling, efficiency_by_dimension
from mcmc_core.samplers.walk_optimum import (
    LIMIT,
    AcceptanceSweep,
    best_acceptance,
    exact_best_acceptance,
    exact_walk,
)
from mcmc_ui.player import (
    Axis,
    Caption,
    Layer,
    Line,
    Panel,
    PerStep,
    Pick,
    Points,
    Scene,
    Segments,
    hline,
    vline,
)
from mcmc_ui.scenes.samplers.race import COLORS
from mcmc_ui.scenes.samplers.runs import acceptance_numbers, dimension_numbers, run_acceptance, run_dimensions
from mcmc_ui.scenes.samplers.settings import RACERS
from mcmc_ui.theme import SERIES
from mcmc_ui.topic import Note, View

_SHAPES = ("circle", "square", "diamond", "triangle")


def _dimension_axis(dims: np.ndarray) -> Axis:
    return Axis(
        "dimension d", (0.85, 1.2 * dims[-1]), log=True, ticks={dim: str(dim) for dim in dims.tolist()}
    )


def efficiency_scene(s: Any, scaling: Scaling) -> Scene:
    dims, born = scaling.dims, np.arange(1, len(scaling.dims) + 1)
    layers: list[Layer] = []
    slots: dict[str, Any] = {"d": PerStep(dims)}
    for key, color, shape in zip(s.climbers, COLORS, _SHAPES, strict=False):
        efficiency, mixed = scaling.efficiency(key), scaling.mixed[key]
        layers += [
            Line(dims, efficiency, width=1.5, dash="dot", born=born, color=color),
            Line(dims, np.where(mixed, efficiency, np.nan), born=born, color=color),
            Points(dims[mixed], efficiency[mixed], 6, shape, born=born[mixed], color=color, name=RACERS[key]),
            Points(dims[~mixed], efficiency[~mixed], 6, "ring", born=born[~mixed], color=color),
        ]
        costs = 1 / efficiency
        slots[key] = PerStep(np.where(mixed, costs, [float(f"{cost:.2g}") for cost in costs]))
        slots[f"rough_{key}"] = Pick(("(rough)", ""), PerStep(mixed))
    if "metropolis" in s.climbers and s.shared_correlation == 0:
        layers.append(Line(dims, WALK_LIMIT / dims, dash="dash", width=1.5, color="exact", name="0.331 / d"))
    values = np.concatenate([scaling.efficiency(key) for key in s.climbers])
    ticks = {10.0**-k: f"{10.0**-k:.{k}f}" for k in range(8)}
    floor = 10 ** np.floor(np.log10(np.fmin.reduce([*values, 0.01]) / 1.2))  # so that the axis seldom moves
    up = Axis("ESS per evaluation", (floor, np.fmax.reduce([*values, 0.8]) * 1.3), log=True, ticks=ticks)
    formula = [rf"\text{{{RACERS[key]}: }} <<{key}>> \; <<rough_{key}>> \quad" for key in s.climbers]
    return Scene(
        [Panel("efficiency", layers, _dimension_axis(dims), up, phone_height=340)],
        len(dims),
        [
            Caption("The target is a Gaussian. Each step of the player raises its dimension."),
            Caption("The evaluations that one effective draw costs, at d = <<d>>.", formula),
        ],
        np.r_[0, np.ones_like(born)],
        slots,
        step_name="size",
        description="Each sampler's ESS per evaluation against the dimension, on logarithmic axes.",
    )


def efficiency_notes(s: Any, scaling: Scaling) -> list[Note]:
    slope = Note(
        "A slope of −1 means that twice the dimension costs twice the evaluations. "
        "The warm-up is not charged here, and ESS is that of x or of |x|, whichever is less."
    )
    unmixed = [
        f"{RACERS[key]} at d = {', '.join(map(str, scaling.dims[~mixed]))}"
        for key, mixed in scaling.mixed.items()
        if not mixed.all()
    ]
    if not unmixed:
        return [Note("Every run was long enough for its ESS to be measured.", "good"), slope]
    text = f"Too short to measure: {'; '.join(unmixed)}. Rings mark those rough values: raise the budget."
    return [Note(text, "warning"), slope]


def efficiency_table(s: Any, scaling: Scaling) -> Any:
    import pandas as pd

    frames = [
        pd.DataFrame(
            {
                "sampler": RACERS[key],
                "dimension": scaling.dims,
                "evaluations": scaling.evaluations[key],
                "ess": scaling.ess[key],
                "ess_per_evaluation": scaling.efficiency(key),
                "mixed": scaling.mixed[key],
            }
        )
        for key in s.climbers
    ]
    return pd.concat(frames, ignore_index=True)


def acceptance_scene(s: Any, sweep: AcceptanceSweep) -> Scene:
    dims, steps = sweep.dims, np.arange(len(sweep.dims) + 1)
    best, (low, high) = np.array([e.value for e in sweep.best]), np.array([e.interval for e in sweep.best]).T
    curves: list[Layer] = [vline(LIMIT, color="muted", width=1.5)]
    for k, dim in enumerate(dims.tolist()):
        style: dict[str, Any] = {"color": SERIES[k], "shown": PerStep(steps > k)}
        curves += [
            Line(*sweep.exact_curve(dim), width=1.5, dash="dash", **style),
            Points(sweep.acceptance[k], sweep.jump[k], 4.5, name=f"d = {dim}", **style),
        ]
    curves.append(vline(PerStep(best), color=Pick(SERIES, PerStep(steps[:-1])), dash="solid"))
    every = np.unique(np.geomspace(1, dims[-1], 25).round().astype(int))
    colors = Pick(SERIES, steps[:-1])
    falling = [
        hline(LIMIT, color="muted", width=1.5, name="0.234"),
        Line(
            every,
            [exact_best_acceptance(dim) for dim in every.tolist()],
            dash="dash",
            width=2,
            color="exact",
            name="exact",
        ),
        Segments(dims, low, dims, high, born=steps[1:], color=colors),
        Points(dims, best, 6, born=steps[1:], color=colors),
    ]
    panels = [
        Panel(
            "jumps",
            curves,
            Axis("acceptance rate", (0, 1), percent=True),
            Axis("mean squared jump", (0, 1.55)),
            phone_height=300,
        ),
        Panel(
            "best", falling, _dimension_axis(dims), Axis("best acceptance rate", (0.15, 0.5), percent=True)
        ),
    ]
    formula = [r"E\,|x_{t+1} - x_t|^2", r"\text{ is greatest at an acceptance rate of } <<best:%>>"]
    return Scene(
        panels,
        len(dims),
        [
            Caption("A random walk on standard normals tries ten step sizes in each dimension."),
            Caption(
                "At d = <<d>> the exact best rate is <<exact:%>>. Dots are runs; dashes are exact.",
                formula,
            ),
        ],
        np.minimum(steps, 1),
        {"d": PerStep(dims), "best": PerStep(best), "exact": PerStep(sweep.exact_best)},
        widths=(3, 2),
        step_name="size",
        description="The jump against the acceptance rate, and the best rate against the dimension.",
    )


def acceptance_notes(s: Any, sweep: AcceptanceSweep) -> list[Note]:
    return [
        Note(
            "Short steps are nearly all accepted and go nowhere; long ones are nearly all rejected. "
            "The peak between is broad, so its place is measured only roughly. In many dimensions, "
            "any rate from 15% to 40% does nearly as well."
        )
    ]


def acceptance_table(s: Any, sweep: AcceptanceSweep) -> Any:
    import pandas as pd

    columns = {"sigma": sweep.sigmas, "acceptance_rate": sweep.acceptance, "mean_squared_jump": sweep.jump}
    dims = sweep.dims.repeat(sweep.sigmas.shape[1])
    return pd.DataFrame({"dimension": dims} | {name: values.ravel() for name, values in columns.items()})


EFFICIENCY_VIEW = View(
    key="dimension",
    title="Dimension",
    run=run_dimensions,
    scene=efficiency_scene,
    numbers=dimension_numbers,
    notes=efficiency_notes,
    data=efficiency_table,
    controls=("climbers", "shared_correlation", "dimension_budget"),
    source=(efficiency_by_dimension,),
)
ACCEPTANCE_VIEW = View(
    key="acceptance",
    title="Best acceptance rate",
    run=run_acceptance,
    scene=acceptance_scene,
    numbers=acceptance_numbers,
    notes=acceptance_notes,
    data=acceptance_table,
    controls=("walk_steps",),
    source=(best_acceptance, exact_walk),
)
