"""Four methods side by side, on the same points."""

from dataclasses import replace
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.mixtures import collapsed, plugin, uncollapsed
from mcmc_core.mixtures.em import climb
from mcmc_ui.player import Caption, PerStep, Scene
from mcmc_ui.scenes.chain_diagnostics import verdict_note
from mcmc_ui.scenes.gmm import report, runs
from mcmc_ui.scenes.gmm.cloud import cloud_of, occupancy
from mcmc_ui.scenes.gmm.settings import DATA_CONTROLS, FILE_CONTROLS, PRIOR_CONTROLS
from mcmc_ui.scenes.gmm.timeline import timeline
from mcmc_ui.topic import Note, View

_SHORT = {"collapsed": "collapsed", "uncollapsed": "uncollapsed", "plugin": "lecture", "em": "EM"}


def scene(s: Any, result: Any) -> Scene:
    data, fitted = result
    n_steps = s.n_sweeps + 1
    cloud = cloud_of(s, fitted["collapsed"].data, n_steps, n_panels=len(fitted))
    panels, slots = [], {}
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
            slots[method] = PerStep(sizes.max(axis=1) / len(data.points))
        else:
            slots[method] = PerStep(mc.label_accuracy(steps.labels, data.classes)[rows])

    formula = [rf"\quad \text{{{_SHORT[method]}}}\; <<{method}:%>>" for method in fitted]
    measure = "the largest cluster's share" if data.classes is None else "the share of labels that are right"
    sentences = ("The start", "After sweep <<step>>", "The samplers' votes and EM's answer")
    return Scene(
        panels,
        n_steps,
        [Caption(f"{sentence}: {measure}, by each method.", formula) for sentence in sentences],
        np.r_[0, np.ones(s.n_sweeps, int), 2],
        slots,
        grid="" if cloud.equal else "collapsed uncollapsed / plugin em",
    )


def notes(s: Any, result: Any) -> list[Note]:
    data, fitted = result
    found = []
    for method, run in fitted.items():
        note = verdict_note(verdict := mc.mixture_verdict(run))
        if method == "plugin":
            found.append(note)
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
    source=(collapsed.collapsed_sweep, uncollapsed.uncollapsed_chain, plugin.plugin_sweep, climb),
    preview=report.preview,
    diagnostics=lambda s, result: report.show_mixing(s, (result[0], result[1]["collapsed"])),
)
