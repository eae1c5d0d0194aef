"""Weights degenerating as the dimension rises."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.monte_carlo.dimensions import WeightsByDimension
from mcmc_core.monte_carlo.pareto import RELIABLE
from mcmc_ui.player import Axis, Caption, Line, Panel, PerStep, Points, Scene, bars
from mcmc_ui.scenes.importance.runs import degeneracy_numbers, degenerate
from mcmc_ui.scenes.independent.panels import steps_of
from mcmc_ui.scenes.independent.trial import table
from mcmc_ui.topic import Note, View

_FORMULA = (r"\text{ESS} = \frac{(\sum w)^2}{\sum w^2}", r"= <<ess>> \text{ of } <<n>>")
_WORDS = "D = <<dim>>: the heaviest draw holds <<largest:%>> of all the weight."
_CAPTIONS = (
    Caption("The target is a round normal bell. The proposal is the same bell, <<ratio>> times as wide."),
    Caption(_WORDS, _FORMULA, "accepted"),
    Caption(f"{_WORDS} The tail index, <<tail:.2>>, is above {RELIABLE}: unreliable.", _FORMULA, "rejected"),
)


def scene(s: Any, run: WeightsByDimension) -> Scene:
    steps, bad = steps_of(run.dims), run.tail_index > RELIABLE
    layers = [
        Line(run.dims, np.maximum(run.exact_ess, 1e-3), dash="dash", color="exact", name="in theory"),
        Points(
            run.dims[~bad],
            run.ess[~bad],
            5,
            born=steps[~bad],
            color="accepted",
            name=f"tail index up to {RELIABLE}",
        ),
        Points(
            run.dims[bad],
            run.ess[bad],
            5,
            "cross",
            born=steps[bad],
            color="rejected",
            name=f"above {RELIABLE}",
        ),
        Points(PerStep(run.dims), PerStep(run.ess), 10, "ring"),
    ]
    across = Axis("dimension D", (0.85, 1.2 * run.dims[-1]), log=True)
    ranks = steps_of(run.top_weights[0])
    top = Axis("share of all the weight", (0, 1.1 * run.largest_weight.max()), percent=True)
    columns = {"dim": run.dims, "ess": run.ess, "largest": run.largest_weight, "tail": run.tail_index}
    return Scene(
        [
            Panel(
                "ess", layers, across, Axis("ESS", (0.5, 2 * s.n_each), log=True), "What the draws are worth"
            ),
            Panel(
                "top",
                [bars(ranks, PerStep(run.top_weights), color="accepted")],
                Axis("rank"),
                top,
                "The heaviest draws",
            ),
        ],
        len(steps),
        _CAPTIONS,
        np.r_[0, 1 + bad],
        {name: PerStep(values) for name, values in columns.items()} | {"ratio": s.ratio, "n": s.n_each},
        widths=(3, 2),
        step_name="trial",
        description="As the dimension rises, the effective sample size falls and a few draws take all the "
        "weight.",
    )


def notes(s: Any, run: WeightsByDimension) -> list[Note]:
    if s.ratio == 1:
        return [Note("The proposal is the target itself, so all the weights are equal.", "good")]
    if run.exact_ess[0] == 0:
        return [
            Note(
                "A proposal this narrow gives the weights an infinite variance, even in one dimension.", "bad"
            )
        ]
    if not (bad := run.dims[run.tail_index > RELIABLE]).size:
        return [Note("The weights are still usable, but every further dimension multiplies their spread.")]
    return [
        Note(
            f"By {bad[0]:,} dimensions the weights have degenerated. A weight is a product of one factor "
            "for each axis, so small mismatches multiply until a few draws carry everything.",
            "warning",
        )
    ]


def data(s: Any, run: WeightsByDimension) -> Any:
    return table(
        dimension=run.dims,
        ess=run.ess,
        exact_ess=run.exact_ess,
        largest_weight=run.largest_weight,
        tail_index=run.tail_index,
        z=run.z,
    )


VIEW = View(
    key="dimension",
    title="Against dimension",
    run=degenerate,
    scene=scene,
    numbers=degeneracy_numbers,
    data=data,
    controls=("ratio", "max_dim", "n_each"),
    notes=notes,
    source=(mc.importance_by_dimension,),
)
