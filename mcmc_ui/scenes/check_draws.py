"""“Check my draws”: a student's own draws against the exact target, in one dimension or two."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

import mcmc_core as mc
from mcmc_core.chains import MAX_STEPS
from mcmc_core.diagnostics.verdict import mixing_numbers
from mcmc_core.estimate import SURPRISING
from mcmc_core.readers.columns import numeric_columns
from mcmc_core.readers.grid import TABLE_SUFFIXES
from mcmc_ui.player import (
    Axis,
    Caption,
    Histogram,
    Layer,
    Line,
    Panel,
    PerStep,
    Pick,
    Points,
    Scene,
    span,
    vline,
)
from mcmc_ui.scenes.chain_diagnostics import padded, show_diagnostics, verdict_note
from mcmc_ui.scenes.table_preview import decimal_choice, show_table_preview, uploaded_table
from mcmc_ui.scenes.target_choice import binned, density_curve
from mcmc_ui.settings import Settings, choice, choices, number, upload
from mcmc_ui.theme import SERIES
from mcmc_ui.topic import Note, View

MAX_POINTS_DRAWN = 5_000
_N_BINS = 60
_WIDEST_GAP = 2 * SURPRISING
_GAP = (
    r"\frac{\text{estimate} - \text{exact}}{\text{standard error}}",
    r"= \frac{<<value:4>> \; <<sign>> \; <<size:4>>}{<<error:2>>}",
    "= <<gap:2>>",
)
_SCORES = (
    "The height score is the target's density at a draw, squashed to between 0 and 1: it is too low when the "
    "peaks get too few draws. In two dimensions, the link measures how x and y rise together."
)
_CAPTIONS = (
    Caption("Each step holds one average over the draws against its exact value."),
    Caption("Comparison <<step>>, <<name>>: within 4 standard errors, so it agrees.", _GAP, "accepted"),
    Caption("Comparison <<step>>, <<name>>: beyond 4 standard errors, too far for chance.", _GAP, "rejected"),
    Caption(
        "Comparison <<step>>, <<name>>: <<value:4>> beside the exact <<exact:4>>, with no error to judge by."
    ),
)


def _uploaded(s: Any) -> bool:
    return s.draws_file is not None


def draws_table(s: Any) -> Any:
    return uploaded_table(s.draws_file, decimal=s.draws_decimal)


@dataclass(frozen=True)
class CheckSettings(Settings):
    draws_file: Any = upload(
        "Your draws",
        "A table with one row for each step, in order, repeats included. A column called `chain` splits the "
        "rows into chains. `np.savetxt('draws.csv', draws)` writes such a file.",
        TABLE_SUFFIXES,
        resets=("draws_columns", "draws_burn_in"),
    )
    draws_columns: tuple[str, ...] = choices(
        (),
        lambda s: {name: name for name in numeric_columns(draws_table(s), identifiers=True)},
        "Columns",
        "The column of each variable, x first. With one variable, several columns are a chain each.",
        most=len(SERIES),
        when=_uploaded,
    )
    example: str = choice(
        "correct",
        {"correct": "Correct", "faulty": "With a bug"},
        "Example draws",
        "What is checked until you upload your own.",
        radio=True,
        when=lambda s: s.draws_file is None,
    )
    draws_decimal: str = decimal_choice(when=_uploaded)
    draws_burn_in: int = number(
        0,
        0,
        MAX_STEPS,
        "Burn-in to drop",
        "How many draws to leave out at the start of each chain.",
        step=100,
    )


def checked_draws(s: Any, target: mc.Target, example: Callable[[], np.ndarray]) -> tuple[Any, Any]:
    """The check, and how the file was read. Until there is a file, ``example()`` supplies the draws."""
    if s.draws_file is None:
        return mc.check_draws(example(), target, s.draws_burn_in), None
    found = mc.draws_from_table(draws_table(s), target.variables, s.draws_columns or None)
    return mc.check_draws(found.draws, target, s.draws_burn_in), found


def check_numbers(s: Any, run: Any) -> dict[str, mc.Comparison]:
    check, _ = run
    names = [name + suffix for name in ("mean", "variance") for suffix in ("", "_y")[: check.target.dim]]
    numbers = {
        key: diagnosis.comparison(diagnosis.name.removeprefix("the ").capitalize())
        for key, diagnosis in zip(names, check.diagnoses, strict=False)
    }
    return numbers | mixing_numbers(check.diagnoses)


def check_view(
    run: Callable[[Any], Any],
    controls: Sequence[Any],
    more: Sequence[Any] = (),
    preview: Callable[[Any], None] | None = None,
    backdrop: Callable[[mc.Target], Sequence[Layer]] | None = None,
) -> View:
    """``run`` calls ``checked_draws``. ``controls`` choose the target, and ``backdrop`` draws one in 2-D."""

    def show_inputs(s: Any) -> None:
        if preview:
            preview(s)
        if s.draws_file is not None:
            show_table_preview(draws_table(s))

    return View(
        key="check",
        title="Check my draws",
        run=run,
        scene=lambda s, run: _scene(run[0], backdrop, "your draws" if run[1] else "example draws"),
        numbers=check_numbers,
        data=_table,
        notes=_notes,
        controls=("draws_file", "draws_columns", *controls, "draws_burn_in"),
        more=(*more, "draws_decimal"),
        seeded=False,
        preview=show_inputs,
        extra=lambda s, run: st.caption(_SCORES),
        diagnostics=lambda s, run: show_diagnostics(run[0].diagnoses, verdict=run[0].verdict),
        source=(mc.check_draws,),
    )


def _notes(s: Any, run: Any) -> list[Note]:
    check, found = run
    verdict = verdict_note(check.verdict)
    notes = [verdict if found else Note(f"An example. {verdict.text}", verdict.kind), *map(Note, check.hints)]
    if found is None:
        return [
            *notes,
            Note("Wrote a sampler? Choose the target that you sampled, and upload your draws."),
        ]
    n_chains, n_draws, _ = found.draws.shape
    columns = ", ".join(f"“{name}”" for name in found.selection.columns)
    read = f"Read {n_chains} chain{'s' * (n_chains > 1)} of {n_draws:,} draws from {columns}."
    return [*notes, Note(" ".join([read, *found.notes]), "warning" if found.selection.note else "info")]


def _table(s: Any, run: Any) -> Any:
    import pandas as pd

    rows = [
        (c.label, c.estimate.value, c.estimate.standard_error, c.exact, c.disagrees)
        for c in run[0].comparisons
    ]
    return pd.DataFrame(rows, columns=["comparison", "estimate", "standard_error", "exact", "disagrees"])


def _scene(check: Any, backdrop: Callable[[mc.Target], Sequence[Layer]] | None, whose: str) -> Scene:
    comparisons, gaps = check.comparisons, check.gaps
    fails = np.array([c.disagrees for c in comparisons])
    rows = {
        "value": [c.estimate.value for c in comparisons],
        "error": [c.estimate.standard_error for c in comparisons],
        "exact": [c.exact_value for c in comparisons],
        "size": [abs(c.exact_value) for c in comparisons],
        "gap": gaps,
    }
    last = int(fails.argmax()) if fails.any() else len(fails) - 1  # the one that the verdict quotes
    order = np.r_[np.delete(np.arange(len(fails)), last), last]
    slots: dict[str, Any] = {key: PerStep(np.asarray(values)[order]) for key, values in rows.items()}
    slots["name"] = Pick([c.label for c in comparisons], PerStep(order))
    slots["sign"] = Pick(("−", "+"), PerStep(np.less(rows["exact"], 0)[order]))
    picture = _histogram(check, whose) if check.target.dim == 1 else _scatter(check, backdrop, whose)
    return Scene(
        [picture, _trace(check), _gaps(check, fails, order)],
        len(comparisons),
        _CAPTIONS,
        np.r_[0, np.where(np.isnan(gaps), 3, 1 + fails)[order]],
        slots,
        grid="draws gaps / trace gaps",
        heights=(1.7, 1),
        step_name="comparison",
        description=f"Draws against the exact target. {check.verdict.sentence}",
    )


def _limits(check: Any, axis: int) -> tuple[float, float]:
    """The target and the bulk of the draws, so that draws from somewhere else are seen to be so."""
    bulk = np.quantile(check.draws[:, :, axis], [0.05, 0.95])
    return padded(np.concatenate([check.target.plot_range[axis], bulk]), 0.03)


def _histogram(check: Any, whose: str) -> Panel:
    limits = _limits(check, 0)
    edges = np.linspace(*limits, _N_BINS + 1)
    counts = np.bincount(binned(check.draws.ravel(), edges) + 1, minlength=_N_BINS + 1)
    x, pdf, top = density_curve(check.target.exact, limits)
    top = max(top, min(counts[1:].max() / counts.sum() / (edges[1] - edges[0]), 3 * top))
    layers = [
        Histogram(edges, np.arange(-1, _N_BINS), counts, settles=1, color="accepted", name=whose),
        Line(x, pdf, color="target", name="target p(x)"),
    ]
    return Panel("draws", layers, Axis(check.target.variables[0], limits), Axis("density", (0, 1.1 * top)))


def _scatter(check: Any, backdrop: Callable[[mc.Target], Sequence[Layer]] | None, whose: str) -> Panel:
    points = check.draws.reshape(-1, 2)
    x, y = points[:: -(-len(points) // MAX_POINTS_DRAWN)].T
    size, opacity = (1.2, 0.25) if len(x) > 1_000 else (2, 0.6)  # so that the contours show through
    layers = [
        *(backdrop(check.target) if backdrop else ()),
        Points(x, y, size, color="accepted", opacity=opacity, name=whose),
    ]
    across, up = (Axis(name, _limits(check, i)) for i, name in enumerate(check.target.variables))
    return Panel("draws", layers, across, up)


def _trace(check: Any) -> Panel:
    n = check.draws.shape[1]
    steps = np.arange(0, n, -(-n // MAX_POINTS_DRAWN))
    chains = check.draws[: len(SERIES), steps, 0]
    colors = SERIES if len(chains) > 1 else ("accepted",)
    layers = [
        Line(steps + 1, chain, width=1, color=color) for chain, color in zip(chains, colors, strict=False)
    ]
    return Panel("trace", layers, Axis("draw", (0, n)), Axis(check.target.variables[0]), phone_height=160)


def _gaps(check: Any, fails: np.ndarray, order: np.ndarray) -> Panel:
    n = len(fails)
    gaps = np.clip(check.gaps, -_WIDEST_GAP, _WIDEST_GAP)[order]
    color, shape = Pick(("accepted", "rejected"), fails[order]), Pick(("circle", "cross"), fails[order])
    layers = [
        span(-SURPRISING, SURPRISING, color="accepted", opacity=0.12, name="within chance"),
        vline(0.0, name="exact"),
        Points(gaps, order, 5.5, shape, width=3, color=color, born=np.arange(1, n + 1)),
        Points(PerStep(gaps), PerStep(order), 11, "ring", color="ink", width=1.5),
    ]
    ticks = {-_WIDEST_GAP: f"≤ −{_WIDEST_GAP:g}", -SURPRISING: f"−{SURPRISING:g}", 0: "0"}
    ticks |= {SURPRISING: f"{SURPRISING:g}", _WIDEST_GAP: f"≥ {_WIDEST_GAP:g}"}
    names = {i: c.label.removeprefix("the ") for i, c in enumerate(check.comparisons)}
    across = Axis("standard errors from exact", (-1.15 * _WIDEST_GAP, 1.15 * _WIDEST_GAP), ticks=ticks)
    return Panel("gaps", layers, across, Axis(range=(n - 0.4, -0.6), ticks=names), phone_height=110 + 20 * n)
