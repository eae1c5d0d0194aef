"""Acceptance against dimension, simulated beside the exact curve."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.comparison import significant
from mcmc_core.monte_carlo.dimensions import AcceptanceByDimension
from mcmc_ui.player import Axis, Caption, Line, Panel, PerStep, Points, Scene
from mcmc_ui.scenes.independent.panels import steps_of
from mcmc_ui.scenes.independent.trial import table
from mcmc_ui.scenes.rejection.runs import dimension_numbers, raise_dimension
from mcmc_ui.topic import Note, View

_FORMULA = (
    r"\frac{Z}{k} = \left(\frac{\sigma_p}{\sigma_q}\right)^{D}",
    r"= {\left(\frac{1}{<<ratio>>}\right)}^{<<dim>>}",
    "= <<exact:exp>>",
)
_CAPTIONS = (
    Caption("The target is a round normal bell. The proposal is the same bell, <<ratio>> times as wide."),
    Caption("At D = <<dim>> the run kept <<kept>> of <<n>> darts.", _FORMULA, "accepted"),
    Caption("D = <<dim>>: not one of <<n>> darts was kept.", _FORMULA, "rejected"),
)


def scene(s: Any, run: AcceptanceByDimension) -> Scene:
    steps, rate, none = steps_of(run.dims), run.acceptance_rate, run.n_kept == 0
    z = np.linspace(-4, 4, 201)
    bell = np.exp(mc.Normal().logpdf(z))
    slice_ = Panel(
        "slice",
        [
            Line(s.ratio * z, bell, 4, color="proposal", name="envelope kq(z)"),
            Line(z, bell, 2, color="target", fill=0.15, name="target p(z)"),
        ],
        Axis("z", (-4, 4)),
        Axis("height", (0, 0.45)),
        "In one dimension",
    )
    layers = [
        Line(run.dims, run.exact, dash="dash", color="exact", name="exact"),
        Points(run.dims[~none], rate[~none], 5, born=steps[~none], color="accepted", name="simulated"),
        Points(PerStep(run.dims), PerStep(rate), 10, "ring"),
    ]
    if none.any():
        layers.append(
            Points(run.dims[none], 0.0, 5, "cross", born=steps[none], color="rejected", name="none kept")
        )
    across = Axis("dimension D", (0.85, 1.2 * run.dims[-1]), log=True)
    curve = Panel(
        "curve", layers, across, Axis("darts kept", (-0.05, 1.05), percent=True), "As the dimension rises"
    )
    slots = {"dim": PerStep(run.dims), "kept": PerStep(run.n_kept), "exact": PerStep(-run.log_k)}
    return Scene(
        [slice_, curve],
        len(steps),
        _CAPTIONS,
        np.r_[0, 1 + none],
        slots | {"ratio": s.ratio, "n": s.n_each},
        widths=(1, 2),
        step_name="trial",
        description="The acceptance rate falls exponentially with the dimension.",
    )


def notes(s: Any, run: AcceptanceByDimension) -> list[Note]:
    if s.ratio == 1:
        return [Note("The proposal is the target itself, so every dart is kept. No real problem is so kind.")]
    return [
        Note(
            f"Each dimension wastes {significant(100 * (1 - run.exact[0]), 2)}% of the darts, and the "
            "losses multiply. In many dimensions even an excellent proposal is of no use."
        )
    ]


VIEW = View(
    key="dimension",
    title="Against dimension",
    run=raise_dimension,
    scene=scene,
    numbers=dimension_numbers,
    data=lambda s, run: table(
        dimension=run.dims, kept=run.n_kept, acceptance=run.acceptance_rate, exact=run.exact
    ),
    controls=("ratio", "max_dim", "n_each"),
    notes=notes,
    source=(mc.rejection_by_dimension,),
)
