"""The central view: labels evolve from their start, point by point and then sweep by sweep, to the vote."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.mixtures import collapsed, plugin, uncollapsed
from mcmc_core.mixtures.em import climb
from mcmc_ui.player import (
    Axis,
    Layer,
    Line,
    Panel,
    PerStep,
    Pick,
    Points,
    Rects,
    Scene,
    Segments,
    Text,
    hline,
    span,
)
from mcmc_ui.scenes.gmm import report, runs
from mcmc_ui.scenes.gmm.captions import step_words
from mcmc_ui.scenes.gmm.cloud import Cloud, clicked, cloud_of, occupancy, tenth_below
from mcmc_ui.scenes.gmm.settings import DATA_CONTROLS, FILE_CONTROLS, PRIOR_CONTROLS
from mcmc_ui.scenes.gmm.timeline import Kind, Timeline, timeline
from mcmc_ui.theme import SERIES
from mcmc_ui.topic import Pointer, View


def scene(s: Any, result: Any) -> Scene:
    data, run = result
    steps = timeline(run, s.detail)
    sizes = occupancy(steps.labels, run.n_components)
    cloud = cloud_of(s, run.data, steps.n_steps, truth=data.truth)
    layers = [cloud.dots(steps.labels[:, cloud.drawn], opacity=0.8), _doubt(cloud, run, steps)]
    layers += [*cloud.outlines(steps.fits, sizes > 0), _visited(cloud, steps), *_culprit(cloud, run, steps)]
    can_click = s.data not in ("upload", "iris")
    title = "Labels (click to add a point)" if can_click else "Labels"
    return Scene(
        [
            cloud.panel("cloud", layers, title, pointer="click" if can_click else None),
            _slices(steps, sizes),
            _progress(s, data, run, steps),
        ],
        steps.n_steps,
        grid="cloud slices / cloud progress",
        widths=(1.35, 1),
        heights=(1, 2.3),
        description="Points coloured by cluster label, the chances of each label, and the run's progress.",
        **step_words(s, run, steps),
    )


def _doubt(cloud: Cloud, run: Any, steps: Timeline) -> Layer:
    """Rings that are the bolder the less sure the vote is."""
    doubt = run.uncertainty[cloud.drawn]
    unsure = doubt >= runs.UNSURE
    return Points(
        cloud.x[unsure],
        cloud.y[unsure],
        cloud.size + 2.2,
        "ring",
        width=1.2 if len(doubt) > 100 else 2.5,
        opacity=np.minimum(2 * doubt[unsure], 1),
        shown=PerStep(steps.kinds == Kind.END),
        name="unsure",
    )


def _visited(cloud: Cloud, steps: Timeline) -> Layer:
    n_visited = int((steps.kinds == Kind.POINT).sum())
    x, y = (PerStep(steps.at_points(values[:n_visited])) for values in (cloud.x, cloud.y))
    return Points(x, y, cloud.size + 9, "ring", width=4, color="highlight")


def _culprit(cloud: Cloud, run: Any, steps: Timeline) -> list[Layer]:
    """The point at which the lecture's rule collapsed."""
    if not (isinstance(run, mc.MixtureRun) and (collapse := run.collapses[run.chain])):
        return []
    here, at_end = cloud.drawn == collapse[1], PerStep([False, True], at=[0, steps.n_steps - 1])
    style: dict[str, Any] = {"width": 4, "color": "rejected", "shown": at_end, "name": "collapse"}
    return [Points(cloud.x[here], cloud.y[here], cloud.size + 9, "ring", **style)]


def _slices(steps: Timeline, sizes: np.ndarray) -> Panel:
    """One bar from 0 to 1, cut by a point's probabilities, or else by the clusters' sizes."""
    shares, is_point = sizes / sizes.sum(axis=1, keepdims=True), steps.kinds == Kind.POINT
    clusters = np.arange(sizes.shape[1])
    layers: list[Layer] = []
    if steps.points:
        shares[is_point] = steps.points.probabilities
        u = PerStep(steps.at_points(steps.points.u))
        layers = [Segments(u, 1.55, u, 1.0, arrow=True, width=3, color="highlight")]
    ends = shares.cumsum(axis=1)
    heading = Pick(["Share of the points in each cluster", "This point's chances, and u"], PerStep(is_point))
    layers += [
        Rects(PerStep(ends - shares), 0.0, PerStep(ends), 1.0, color=Pick(SERIES, clusters), fill=0.55),
        Text(
            PerStep(ends - shares / 2),
            0.5,
            "<<k>>: <<share:%>>",
            {"k": clusters + 1, "share": PerStep(shares)},
            shown=PerStep(shares > 0.16),
            halo=False,
        ),
        Text(0.0, 1.95, heading, align="left", bold=True, size=16),
    ]
    return Panel("slices", layers, Axis(range=(0, 1)), Axis(range=(0, 2.3), hidden=True), phone_height=120)


def _progress(s: Any, data: Any, run: Any, steps: Timeline) -> Panel:
    """Accuracy where the true classes are known; otherwise the height that the method climbs."""
    born = np.flatnonzero(np.isin(steps.kinds, (Kind.START, Kind.SWEEP)))
    sweeps, is_em = steps.sweeps[born], s.method == "em"
    across = Axis("iteration" if is_em else "sweep", (0, 1.03 * sweeps[-1]))
    layers: list[Layer] = [] if is_em or run.collapses[run.chain] else [span(0, run.burn_in, name="burn-in")]
    if data.classes is None:
        heights = run.log_likelihood[None] if is_em else run.log_joint[:, : sweeps[-1]]
        shown = 0 if is_em else run.chain
        for other in np.delete(heights, shown, axis=0):
            layers.append(Line(sweeps[1:], other, born=born[1:], width=1, color="muted", name="other chains"))
        layers.append(
            Line(
                sweeps[1:], heights[shown], born=born[1:], color="accepted", name="shown" * (len(heights) > 1)
            )
        )
        return Panel("progress", layers, across, Axis("log-likelihood" if is_em else "log joint"))

    accuracy = mc.label_accuracy(steps.labels[np.r_[born, -1]], data.classes)
    layers += [
        Line(sweeps, accuracy[:-1], born=born, color="accepted", name="labels"),
        Points(
            sweeps[-1:], accuracy[-1:], 7, "diamond", born=[steps.n_steps], color="highlight", name="vote"
        ),
    ]
    if data.truth:
        layers.append(hline(data.truth.best_accuracy, name="best possible"))
    low = min(tenth_below(accuracy.min()), 0.8)
    return Panel("progress", layers, across, Axis("right", (low, 1 + 0.04 * (1 - low)), percent=True))


def add_point(s: Any, result: Any, at: Pointer) -> dict[str, Any]:
    return {"added": (*s.added, clicked(at, len(result[0].names)))}


VIEW = View(
    key="labels",
    title="Labels",
    run=runs.cluster,
    scene=scene,
    numbers=runs.cluster_numbers,
    data=report.labelled_rows,
    controls=(*DATA_CONTROLS, "method", "n_components", "n_sweeps"),
    more=(*FILE_CONTROLS, "n_chains", "chain", "burn_in", "start", "detail", *PRIOR_CONTROLS),
    hidden=("added",),
    notes=report.notes,
    on_pointer=add_point,
    remedy=report.remedy,
    source=(collapsed.collapsed_sweep, uncollapsed.uncollapsed_sweeps, plugin.plugin_sweep, climb),
    preview=report.preview,
    extra=report.show_clusters,
    diagnostics=report.show_mixing,
)
