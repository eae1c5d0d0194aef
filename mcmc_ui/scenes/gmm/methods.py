"""Four methods side by side, on the same points."""

from dataclasses import replace
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.mixtures import collapsed, plugin, uncollapsed
from mcmc_core.mixtures.em import climb
from mcmc_ui.player import Axis, Caption, Layer, Line, Panel, PerStep, Scene, hline
from mcmc_ui.scenes.chain_diagnostics import verdict_note
from mcmc_ui.scenes.gmm import report, runs
from mcmc_ui.scenes.gmm.cloud import cloud_of, occupancy, tenth_below
from mcmc_ui.scenes.gmm.settings import DATA_CONTROLS, FILE_CONTROLS, PRIOR_CONTROLS
from mcmc_ui.scenes.gmm.timeline import timeline
from mcmc_ui.topic import Note, View

_SHORT = {"collapsed": "collapsed", "uncollapsed": "uncollapsed", "plugin": "lecture", "em": "EM"}
_COLORS = {"collapsed": "series2", "uncollapsed": "series6", "plugin": "series3", "em": "series8"}


def scene(s: Any, result: Any) -> Scene:
    data, fitted = result
    n_steps = s.n_sweeps + 1
    cloud = cloud_of(s, fitted["collapsed"].data, n_steps, n_panels=len(fitted), truth=data.truth)
    panels, scores = [], {}
    for method, run in fitted.items():
        steps = timeline(run)
        # A method that has converged or collapsed waits for the others.
        rows = np.r_[np.minimum(np.arange(n_steps), steps.n_steps - 1), steps.n_steps]
        sizes = occupancy(steps.labels, run.n_components)[rows]
        layers = [
            cloud.dots(steps.labels[:, cloud.drawn][rows], opacity=0.8),
            *cloud.outlines(steps.fits[rows], sizes > 0),
        ]
        panel = cloud.panel(method, layers, phone_height=260)
        panels.append(replace(panel, title=runs.METHODS[method] + (panel.title if method == "em" else "")))
        if data.classes is None:
            scores[method] = sizes.max(axis=1) / len(data.points)
        else:
            scores[method] = mc.label_accuracy(steps.labels, data.classes)[rows]

    formula = [rf"\quad \text{{{_SHORT[method]}}}\; <<{method}:%>>" for method in fitted]
    measure = "the largest cluster's share" if data.classes is None else "the share of labels that are right"
    sentences = ("The start", "After sweep <<step>>", "The samplers' votes and EM's answer")
    return Scene(
        [*panels, _progress(data, scores)],
        n_steps,
        [Caption(f"{sentence}: {measure}, by each method.", formula) for sentence in sentences],
        np.r_[0, np.ones(s.n_sweeps, int), 2],
        {method: PerStep(score) for method, score in scores.items()},
        grid="collapsed uncollapsed plugin em / progress progress progress progress",
        phone_grid="collapsed uncollapsed / plugin em / progress progress",
        heights=(1.65, 1),
        description="The same points as four methods label them, and each method's progress.",
    )


def _progress(data: Any, scores: dict[str, np.ndarray]) -> Panel:
    """Each method's score after each sweep. The last score is the vote's, which the formula gives."""
    sweeps = np.arange(len(scores["em"]) - 1)
    layers: list[Layer] = [
        Line(sweeps, score[:-1], born=sweeps, width=2, color=_COLORS[method], name=_SHORT[method])
        for method, score in scores.items()
    ]
    if data.truth:
        layers.append(hline(data.truth.best_accuracy, name="best possible"))
    low = tenth_below(min(score.min() for score in scores.values()))
    up = Axis("largest" if data.classes is None else "right", (low, 1.03), percent=True)
    return Panel("progress", layers, Axis("sweep", (0, sweeps[-1])), up, phone_height=220)


def notes(s: Any, result: Any) -> list[Note]:
    data, fitted = result
    found = []
    for method, run in fitted.items():
        note = verdict_note(verdict := mc.mixture_verdict(run))
        if method == "plugin":  # a standing caution, unless the rule has broken down
            found.append(replace(note, kind="info") if verdict.status == "unreliable" else note)
        elif method == "collapsed" or verdict.status not in ("trusted", "few"):
            found.append(replace(note, text=f"{runs.METHODS[method]}. {note.text}"))
    return found + report.data_notes(data, fitted["collapsed"])


def votes(s: Any, result: Any) -> Any:
    data, fitted = result
    table, rows = report.table_of(s, data)
    for method, run in fitted.items():
        table = mc.with_clusters(table, rows, run.membership, prefix=f"{_SHORT[method]} ")
    return table


VIEW = View(
    key="methods",
    title="Four methods",
    run=runs.every_method,
    scene=scene,
    numbers=runs.method_numbers,
    data=votes,
    controls=(*DATA_CONTROLS, "n_components", "n_sweeps"),
    more=(*FILE_CONTROLS, "n_chains", "burn_in", "start", *PRIOR_CONTROLS),
    hidden=("added",),
    notes=notes,
    remedy=report.remedy,
    source=(collapsed.collapsed_sweep, uncollapsed.uncollapsed_sweeps, plugin.plugin_sweep, climb),
    preview=report.preview,
    diagnostics=lambda s, result: report.show_mixing(s, (result[0], result[1]["collapsed"])),
)
