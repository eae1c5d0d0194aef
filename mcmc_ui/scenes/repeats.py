"""“Repeat it 200 times”: the estimates of many independent runs, against the exact value."""

import math
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.diagnostics.repeats import N_REPEATS
from mcmc_ui.player import (
    Axis,
    Caption,
    Histogram,
    Layer,
    Panel,
    PerStep,
    Pick,
    Points,
    Scene,
    Segments,
    hline,
    vline,
)
from mcmc_ui.report import show_note
from mcmc_ui.scenes.chain_diagnostics import padded
from mcmc_ui.scenes.target_choice import binned
from mcmc_ui.settings import toggle
from mcmc_ui.topic import Note

_N_BINS = 40
_INTERVAL = (
    r"\text{interval} = <<value:4>> \pm 1.96 \times <<error:2>>",
    r"= [<<low:4>>,\ <<high:4>>]",
)
_SO_FAR = "So far <<covered>> of <<step>> intervals cover it."
_CAPTIONS = (
    Caption("Each step is a whole new run, with the same settings and fresh random numbers."),
    Caption(f"Run <<step>> misses the exact <<exact:4>>. {_SO_FAR}", _INTERVAL, "rejected"),
    Caption(f"Run <<step>> covers the exact <<exact:4>>. {_SO_FAR}", _INTERVAL, "accepted"),
    Caption("Run <<step>> gives <<value:4>>, with no honest error bar."),
    Caption("Run <<step>> has no exact value to be compared with.", _INTERVAL),
)


def repeat_switch(**more: Any) -> Any:
    """The setting that turns this picture on."""
    return toggle(
        False,
        f"Repeat it {N_REPEATS} times",
        "Run again and again with fresh random numbers. Noise scatters the estimates around the exact value; "
        "bias shifts them all to one side.",
        **more,
    )


def repeats_scene(
    repeats: mc.Repeats, name: str, wrong: mc.Repeats | None = None, change: str = "the mistake"
) -> Scene:
    """A step is a run. ``name`` labels the axis. ``wrong`` has the same seeds, and is run with ``change``."""
    told = wrong or repeats
    n = told.values.size
    limits = _limits([repeats, told])
    edges = np.linspace(*limits, _N_BINS + 1)
    series = [(repeats, "accepted", "without" if wrong else "")]
    series += [(wrong, "wrong", f"with {change}")] if wrong else []

    spread: list[Layer] = []
    tallest = 0.0
    for runs, color, label in series:
        bins = binned(runs.values, edges)
        born = np.minimum(np.arange(1, bins.size + 1), n)
        tallest = max(tallest, np.bincount(bins + 1, minlength=2)[1:].max() / bins.size)
        spread.append(
            Histogram(edges, bins, heights="share", settles=bins.size, born=born, color=color, name=label)
        )
    exact = [vline(told.exact, name="exact")] if math.isfinite(told.exact) else []
    n_beyond = int((binned(told.values, edges) < 0).sum())
    title = "Where the estimates fall" + (f" ({n_beyond} lie beyond the picture)" if n_beyond else "")
    across = Axis(f"estimate of {name}", limits)
    panels = [
        Panel(
            "spread", spread + exact, across, Axis("share of runs", (0, 1.12 * tallest), percent=True), title
        ),
        Panel(
            "intervals",
            _intervals(told) + [hline(told.exact, name="exact")] * len(exact),
            Axis("run", (0, n + 1)),
            Axis(across.label, limits),
            f"Each run, with {change}" if wrong else "Each run, with its 95% interval",
        ),
    ]
    low, high = told.intervals
    outcome = np.where(np.isnan(told.standard_errors), 3, 1 + told.covers if exact else 4)
    rows = {"value": told.values, "error": told.standard_errors, "low": low, "high": high}
    rows["covered"] = np.cumsum(told.covers)
    return Scene(
        panels,
        n,
        _CAPTIONS,
        np.r_[0, outcome],
        {key: PerStep(values) for key, values in rows.items()} | {"exact": told.exact},
        widths=(2, 3),
        step_name="run",
        description=f"{n} independent estimates of {name}. {told.sentence}",
    )


def _intervals(repeats: mc.Repeats) -> list[Layer]:
    runs = np.arange(1, repeats.values.size + 1)
    low, high = repeats.intervals
    misses = ~repeats.covers & math.isfinite(repeats.coverage)
    layers: list[Layer] = [
        Segments(
            runs,
            low,
            runs,
            high,
            born=runs,
            width=1.4,
            opacity=0.6,
            color=Pick(("accepted", "rejected"), misses),
        )
    ]
    for chosen, shape, color, label in (
        (~misses, "circle", "accepted", "covers" if math.isfinite(repeats.coverage) else "estimate"),
        (misses, "cross", "rejected", "misses"),
    ):
        if chosen.any():
            size = 2.2 if shape == "circle" else 3.5
            at = runs[chosen]
            layers.append(Points(at, repeats.values[chosen], size, shape, born=at, color=color, name=label))
    return layers


def _limits(all_repeats: list[mc.Repeats]) -> tuple[float, float]:
    """The exact value and the bulk of the intervals. A few wild estimates must not squash the rest."""
    shown = [all_repeats[0].exact]
    for repeats in all_repeats:
        ends = np.concatenate([repeats.values, *repeats.intervals])
        lowest, low, high, highest = np.quantile(ends[np.isfinite(ends)], [0, 0.1, 0.9, 1])
        shown += [max(lowest, low - 2 * (high - low)), min(highest, high + 2 * (high - low))]
    return padded(np.array(shown), 0.04)


def repeats_notes(
    repeats: mc.Repeats, wrong: mc.Repeats | None = None, change: str = "the mistake"
) -> list[Note]:
    notes = [_note(wrong, f"With {change}. "), _note(repeats, "Without it. ")] if wrong else [_note(repeats)]
    if n_failed := (wrong or repeats).n_failed:
        notes.append(Note(f"{n_failed:,} of the runs gave no estimate at all, and are left out.", "warning"))
    return notes


def _note(repeats: mc.Repeats, opening: str = "") -> Note:
    if repeats.is_biased or repeats.covers_too_rarely:
        return Note(opening + repeats.sentence, "bad" if repeats.is_biased else "warning")
    return Note(opening + repeats.sentence, "info" if math.isnan(repeats.coverage) else "good")


def show_repeats_have_no_trace() -> None:
    """The Diagnostics tab while the switch is on."""
    show_note(Note(f"These diagnostics judge one run. Switch off “Repeat it {N_REPEATS} times” to see them."))


def repeats_table(repeats: mc.Repeats, wrong: mc.Repeats | None = None) -> Any:
    import pandas as pd

    return pd.concat(
        pd.DataFrame(
            {
                "run": np.arange(1, runs.values.size + 1),
                "changed": runs is wrong,
                "estimate": runs.values,
                "standard_error": runs.standard_errors,
                "covers_exact": runs.covers,
            }
        )
        for runs in (repeats, wrong)
        if runs
    )
