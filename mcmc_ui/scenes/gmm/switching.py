"""Label switching: the chains find the same clusters under different names."""

from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.mixtures import alignment, summary
from mcmc_ui.player import Axis, Caption, Layer, Line, Panel, PerStep, Points, Scene, span
from mcmc_ui.scenes.chain_diagnostics import padded, verdict_note
from mcmc_ui.scenes.gmm import report, runs
from mcmc_ui.scenes.gmm.cloud import Cloud, cloud_of
from mcmc_ui.scenes.gmm.settings import DATA_CONTROLS, FILE_CONTROLS, PRIOR_CONTROLS
from mcmc_ui.theme import SERIES
from mcmc_ui.topic import Button, Note, View


def scene(s: Any, result: Any) -> Scene:
    data, run = result
    column, cloud = summary.most_separating_column(run), cloud_of(s, run.data, 0, truth=data.truth)
    chains, k = np.flatnonzero(run.in_same_mode), int(summary.occupied(run)[0])
    named, aligned = (draws.means[chains, :, k, column] for draws in (run.parameters, run.aligned_parameters))
    # The mean of an empty cluster is drawn from the prior, and may lie far outside the data.
    values = run.data.points[:, column]
    centres = summary.chain_average(run).means[summary.occupied(run), column]
    shown = np.r_[centres, named.ravel()].clip(values.min(), values.max())
    if data.truth:  # so that the axis seldom moves from one sample to the next
        means, sds = data.truth.means[:, column], data.truth.sds[:, column]
        shown = np.r_[shown, means - 0.7 * sds, means + 0.7 * sds]
    limits = padded(shown, 0.05 if data.truth else 0.15)
    up = Axis(f"mean of {run.data.names[column]}"[:24], limits)
    panels = [
        cloud.panel("cloud", _averages(s, run, cloud), "Average clusters"),
        _traces("named", f"Each chain's cluster {k + 1}, as named", chains, named, run, up),
        _traces("aligned", f"Each chain's cluster {k + 1}, aligned", chains, aligned, run, up),
    ]
    grid = "cloud named / cloud aligned"
    return Scene(panels, run.n_sweeps, grid=grid, step_name="sweep", **_words(s, run, named, aligned, k + 1))


def _averages(s: Any, run: Any, cloud: Cloud) -> list[Layer]:
    """The clusters that averaging gives, rightly and wrongly."""
    occupied = np.isin(np.arange(run.n_components), summary.occupied(run))
    layers: list[Layer] = [Points(cloud.x, cloud.y, cloud.size, color="muted", opacity=0.35)]
    layers += cloud.outlines(summary.average(run), occupied, "accepted", name="aligned", width=3.5)
    if s.unaligned:
        wrong = summary.average(run, align=False)
        layers += cloud.outlines(wrong, occupied, "wrong", name="not aligned", width=3.5)
    return layers


def _traces(key: str, title: str, chains: np.ndarray, means: np.ndarray, run: Any, up: Axis) -> Panel:
    sweeps = np.arange(1, run.n_sweeps + 1)
    lines = [
        Line(sweeps, mean, born=sweeps, width=1.6, color=SERIES[c], name=str(c + 1))
        for c, mean in zip(chains, means, strict=True)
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
    end = f"With aligned labels, the mean of cluster {k} is estimated as <<right>>."
    captions = [
        Caption("Each chain starts from its own labels, and nothing says which cluster is to be number 1."),
        Caption(
            f"Sweep <<step>>: where each chain puts the mean of cluster {k}, before and after renaming.",
            formula,
        ),
        Caption(
            end + " Without, as <<wrong>>." * s.unaligned,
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

    return pd.DataFrame(report.interval_rows(result[0], result[1], align=not s.unaligned))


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
    extra=lambda s, result: report.show_intervals(result[0], result[1], align=not s.unaligned),
    diagnostics=report.show_mixing,
)
