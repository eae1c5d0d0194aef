"""Label switching: the chains find the same clusters under different names."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.mixtures import alignment, summary
from mcmc_ui.player import Axis, Caption, Layer, Line, Panel, PerStep, Pick, Points, Scene, span
from mcmc_ui.scenes.chain_diagnostics import padded, verdict_note
from mcmc_ui.scenes.gmm import report, runs
from mcmc_ui.scenes.gmm.cloud import Cloud, cloud_of
from mcmc_ui.scenes.gmm.settings import DATA_CONTROLS, FILE_CONTROLS, PRIOR_CONTROLS
from mcmc_ui.theme import SERIES
from mcmc_ui.topic import Button, Note, View


def scene(s: Any, result: Any) -> Scene:
    _, run = result
    column, cloud = summary.most_separating_column(run), cloud_of(s, run.data, 0, n_panels=3)
    chains, clusters = np.flatnonzero(run.in_same_mode), summary.occupied(run)
    named, aligned = (draws.means[chains, ..., column] for draws in (run.parameters, run.aligned_parameters))
    up = Axis(f"mean of {run.data.names[column]}"[:24], padded(run.data.points[:, column], 0.0))
    panels = [
        cloud.panel("cloud", _averages(s, run, cloud), "Average clusters"),
        _traces("named", "As each chain names them", named, np.arange(run.n_components), run, up),
        _traces("aligned", "After aligning", aligned, clusters, run, up),
    ]
    return Scene(
        panels,
        run.n_sweeps,
        grid="cloud named / cloud aligned",
        step_name="sweep",
        **_words(s, run, named[..., clusters[0]], aligned[..., clusters[0]], int(clusters[0]) + 1),
    )


def _averages(s: Any, run: Any, cloud: Cloud) -> list[Layer]:
    """Each chain's means at this sweep, and at the end the clusters that their average gives."""
    layers: list[Layer] = [Points(cloud.x, cloud.y, cloud.size, color="muted", opacity=0.3)]
    draws = (run.parameters if s.unaligned else run.aligned_parameters)[run.in_same_mode]
    means = cloud.view.of_points(draws.means).swapaxes(0, 1)  # (sweep, chain, component, axis)
    x, y = (PerStep(means[..., axis].reshape(run.n_sweeps, -1)) for axis in (0, -1))
    names = Pick(SERIES, np.tile(np.arange(run.n_components), means.shape[1]))
    layers.append(Points(x, 0.0 if cloud.is_line else y, 6, "diamond", "paper", 1, color=names))

    occupied = np.isin(np.arange(run.n_components), summary.occupied(run))
    at_end: dict[str, Any] = {"opacity": PerStep([0, 1], at=[0, run.n_sweeps])}
    layers += cloud.outlines(summary.average(run), occupied, "accepted", name="aligned", **at_end)
    if s.unaligned:
        wrong = summary.average(run, align=False)
        layers += cloud.outlines(wrong, occupied, "wrong", name="not aligned", width=3.5, **at_end)
    return layers


def _traces(key: str, title: str, means: np.ndarray, clusters: np.ndarray, run: Any, up: Axis) -> Panel:
    sweeps = np.arange(1, run.n_sweeps + 1)
    lines = [
        Line(
            sweeps,
            chain[:, k],
            born=sweeps,
            width=1.3,
            color=SERIES[k],
            name=str(k + 1) * (len(clusters) < 5),
        )
        for chain in means
        for k in clusters
    ]
    return Panel(key, [span(0, run.burn_in), *lines], Axis("sweep", (0, run.n_sweeps)), up, title=title)


def _words(s: Any, run: Any, named: np.ndarray, aligned: np.ndarray, k: int) -> dict[str, Any]:
    """``named`` and ``aligned`` are one cluster's mean, as (chain, sweep)."""
    chains = range(min(len(named), 4))
    slots: dict[str, Any] = {f"n{c}": PerStep(named[c]) for c in chains} | {
        f"a{c}": PerStep(aligned[c]) for c in chains
    }
    slots |= {"right": aligned[:, run.burn_in :].mean(), "wrong": named[:, run.burn_in :].mean()}
    as_named, as_aligned = (r",\; ".join(f"<<{letter}{c}>>" for c in chains) for letter in "na")
    formula = [
        rf"\text{{as named: }} \mu_{{{k}}} = {as_named}",
        rf"\qquad \text{{aligned: }} \mu_{{{k}}} = {as_aligned}",
    ]
    end = f"Aligned, the draws of cluster {k}'s mean average <<right>>."
    captions = [
        Caption("Each chain starts from its own labels, and nothing says which cluster is to be number 1."),
        Caption(
            f"Sweep <<step>>: where each chain puts the mean of cluster {k}, before and after renaming.",
            formula,
        ),
        Caption(
            end + " As named, they average <<wrong>>." * s.unaligned,
            formula,
            "wrong" if s.unaligned else "accepted",
        ),
    ]
    return {"captions": captions, "caption": np.r_[0, np.ones(run.n_sweeps - 1, int), 2], "slots": slots}


def notes(s: Any, result: Any) -> list[Note]:
    data, run = result
    n_namings, n_changes = summary.n_switches(run)
    if n_namings == 1:
        text = (
            "By chance these chains all gave the clusters the same numbers, so aligning changes nothing here."
        )
        finding = Note(text, "info", Button("Try another seed", {"seed": (s.seed + 1) % 100_000}))
    elif n_changes:
        finding = Note(
            "The clusters swap numbers even within a chain, so every sweep must be aligned on its own."
        )
    else:
        text = (
            "The chains number the same clusters differently. With few points, they also swap within a chain."
        )
        finding = Note(
            text, "info", Button("Try 20 points", {"data": "lecture", "n_points": 20, "n_sweeps": 500})
        )
    return [verdict_note(mc.mixture_verdict(run)), finding, *report.data_notes(data, run)]


def intervals(s: Any, result: Any) -> Any:
    import pandas as pd

    return pd.DataFrame(report.interval_rows(*result, align=not s.unaligned))


VIEW = View(
    key="switching",
    title="Label switching",
    run=runs.sample_chains,
    scene=scene,
    numbers=runs.switching_numbers,
    data=intervals,
    controls=(*DATA_CONTROLS, "n_components", "n_sweeps", "n_chains", "unaligned"),
    more=(*FILE_CONTROLS, "sampler", "chain", "burn_in", "start", *PRIOR_CONTROLS),
    hidden=("added",),
    notes=notes,
    remedy=report.remedy,
    source=(alignment.renamings, alignment.overlaps),
    preview=report.preview,
    extra=lambda s, result: report.show_intervals(*result, align=not s.unaligned),
    diagnostics=report.show_mixing,
)
