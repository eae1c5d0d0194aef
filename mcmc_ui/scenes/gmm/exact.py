"""So few points that every labelling can be listed: the sampler beside the exact posterior."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.mixtures import collapsed, summary
from mcmc_core.mixtures.replay import sweep_fits
from mcmc_ui.player import Axis, Caption, Panel, PerStep, Scene, Segments, Text, bars
from mcmc_ui.scenes.chain_diagnostics import show_diagnostics, verdict_note
from mcmc_ui.scenes.gmm import runs
from mcmc_ui.scenes.gmm.cloud import clicked, cloud_of, occupancy
from mcmc_ui.scenes.gmm.settings import PRIOR_CONTROLS
from mcmc_ui.topic import Button, View

_REMEDY = "run more sweeps"


def scene(s: Any, result: Any) -> Scene:
    data, run, exact, _ = result
    cloud, numbers = cloud_of(s, run.data, run.n_sweeps), np.arange(1, len(data.points) + 1)
    labels = np.vstack([run.first_labels[run.chain], run.labels])
    layers = [
        *cloud.outlines(sweep_fits(run), occupancy(run.labels, 2) > 0, "muted", width=1.5),
        cloud.dots(labels),
        Text(cloud.x, cloud.y, [str(i) for i in numbers], dx=15, dy=11, bold=True),
    ]
    others, truth, so_far = numbers[1:], exact.co_clustering[0, 1:], summary.running_pairs(run)
    pairs = Panel(
        "pairs",
        [
            bars(others, PerStep(so_far), 0.7, color="accepted", fill=0.7, name="all four chains so far"),
            Segments(others - 0.47, truth, others + 0.47, truth, dash="dash", color="exact", name="exact"),
        ],
        Axis("point", (1.4, numbers[-1] + 0.6), ticks={float(i): str(i) for i in others}),
        Axis("in the same cluster as point 1", (0, 1.03), percent=True),
    )
    last = numbers[-1]
    formula = [
        rf"P(z_1 = z_{{{last}}} \mid x) = \sum_{{z \text{{ with }} z_1 = z_{{{last}}}}} p(z \mid x)",
        "= <<exact>>",
    ]
    captions = [
        Caption(
            f"{len(numbers)} points have {len(exact.labellings):,} labellings: few enough to add up.", formula
        ),
        Caption("Sweep <<step>> is part of the burn-in, and is not counted.", formula),
        Caption(
            f"By sweep <<step>>, the chains have put points 1 and {last} together <<share:%>> of the time.",
            formula,
            "accepted",
        ),
    ]
    return Scene(
        [cloud.panel("cloud", layers, "One chain's labels (click to add a point)", pointer="click"), pairs],
        run.n_sweeps,
        captions,
        np.r_[0, 1 + (np.arange(run.n_sweeps) >= run.burn_in)],
        {"exact": truth[-1], "share": PerStep(so_far[:, -1])},
        step_name="sweep",
    )


def labellings(s: Any, result: Any) -> Any:
    import pandas as pd

    exact = result[2]
    columns = {f"label {i}": labels + 1 for i, labels in enumerate(exact.labellings.T, 1)}
    return pd.DataFrame(columns | {"exact probability": exact.probabilities})


VIEW = View(
    key="exact",
    title="Exact check",
    run=runs.beside_enumeration,
    scene=scene,
    numbers=runs.exact_numbers,
    data=labellings,
    controls=(
        "sampler",
        "n_long",
        Button("Remove the added points", {"extra": ()}, when=lambda s: bool(s.extra)),
    ),
    more=PRIOR_CONTROLS,
    hidden=("extra",),
    notes=lambda s, result: [verdict_note(mc.judge(result[3], _REMEDY))],
    on_pointer=lambda s, result, at: {"extra": (*s.extra, clicked(at, 2))},
    remedy=lambda s, error: Button("Remove the added points", {"extra": ()}),
    source=(mc.gmm_exact, collapsed.collapsed_sweep),
    diagnostics=lambda s, result: show_diagnostics(result[3], _REMEDY, "sweep"),
)
