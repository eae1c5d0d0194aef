"""What the views of weighted draws have in common."""

from typing import Any

import numpy as np
import streamlit as st

import mcmc_core as mc
from mcmc_core.arrays import Floats
from mcmc_core.monte_carlo.pareto import FINITE_VARIANCE, RELIABLE
from mcmc_core.monte_carlo.proposals import log_proposal
from mcmc_ui.player import Axis, Layer, Line, Panel, PerStep, Points, Scene
from mcmc_ui.player.component import chart
from mcmc_ui.report import show_note
from mcmc_ui.scenes.chain_diagnostics import verdict_note
from mcmc_ui.scenes.independent.panels import (
    checkpoints,
    compact,
    compact_logs,
    dot_size,
    spread_evenly,
    steps_of,
)
from mcmc_ui.scenes.independent.proposal import proposal_name
from mcmc_ui.scenes.independent.trial import Trial, table
from mcmc_ui.scenes.target_choice import coin_layers, density_curve

WEIGHT_FORMULA = (r"w = \frac{\tilde p(x)}{q(x)}", r"= \frac{<<p:exp>>}{<<q:exp>>}", r"= <<w:exp>>,\qquad")
NORMALISED_FORMULA = r"\frac{\sum w f}{\sum w} = <<estimate:4>>"
PLAIN_FORMULA = r"\frac{1}{N}\sum w f = <<estimate:4>>"
MAX_RADIUS = 22.0


def weight_slots(run: mc.ImportanceRun, average: mc.WeightedAverage, x: Floats) -> dict[str, PerStep]:
    """``x`` is the draws, as the scene sends them."""
    columns = {
        "x": x,
        "p": compact_logs(run.target.log_density(run.draws)),
        "q": compact_logs(log_proposal(run.proposal, run.draws)),
        "w": compact_logs(run.log_weights),
        "f": compact(average.values),
        "estimate": average.running.value,
    }
    return {name: PerStep(values) for name, values in columns.items()}


def both_limits(run: mc.ImportanceRun) -> tuple[float, float]:
    """The target, and as much of the proposal as leaves the target a third of the picture."""
    low, high = run.target.plot_range[0]
    first, last = np.quantile(run.draws, [0.03, 0.97])
    return float(np.clip(first, 2 * low - high, low)), float(np.clip(last, high, 2 * high - low))


def density_layers(run: mc.ImportanceRun, limits: tuple[float, float]) -> tuple[list[Layer], Floats, float]:
    """The curves of p and q, the points that they pass through, and a height for their axis."""
    x, pdf, top = density_curve(run.target.sketch, limits)
    along = np.union1d(x, run.draws[:200].clip(*limits))
    q = np.exp(log_proposal(run.proposal, along))
    layers = [
        *coin_layers(run.target),
        Line(along, q, color="proposal", name=f"proposal q = {proposal_name(run.proposal)}"),
        Line(x, pdf, color="target", name="target p(x)"),
    ]
    return layers, x, max(top, min(float(q.max()), 2.5 * top))


def radii(shares: Floats) -> Floats:
    """Dots whose areas are in proportion to the shares. One with next to none stays just visible."""
    typical = 1.2 * dot_size(len(shares)) * np.sqrt(np.count_nonzero(shares))
    return np.maximum(np.sqrt(shares) * min(typical, MAX_RADIUS / np.sqrt(shares.max() or 1.0)), 0.5)


def crowd(x: Floats, shares: Floats, limits: tuple[float, float], name: str, replay: bool = True) -> Panel:
    """The draws along the x axis, each with an area in proportion to its share."""
    y, size = compact(spread_evenly(len(x))), compact(radii(shares))
    layers = [
        Points(x, y, size, born=steps_of(x) if replay else None, color="accepted", opacity=0.5, name=name)
    ]
    if replay:
        layers.append(Points(PerStep(x), PerStep(y), PerStep(size + 5), "ring", width=2.5))
    up = Axis("draws", (-0.15, 1.15), ticks={})
    return Panel("crowd", layers, Axis("x", limits), up, pointer="click", phone_height=170)


def weights_table(s: Any, trial: Trial) -> Any:
    run = trial.run
    return table(
        draw=steps_of(run.draws),
        x=run.draws,
        log_weight=run.log_weights,
        share_of_weight=run.weights,
        f=trial.average.values,
        estimate=trial.average.running.value,
    )


def show_weights(s: Any, trial: Trial) -> None:
    """The Diagnostics tab: how unequal the terms of the sum are."""
    average = trial.average
    show_note(verdict_note(average.verdict))
    shares = np.sort(average.shares)[::-1]
    n, ranks = len(shares), checkpoints(len(shares))
    name = "weight" if average.self_normalised else "|f| w"
    across = Axis(f"draws, from the largest {name} down", (1, n), log=True)
    floor = 1e-3 / n
    sizes = [
        Line([1, n], [1 / n, 1 / n], dash="dash", color="exact", name="all equal"),
        Line(ranks, np.maximum(shares[ranks - 1], floor / 10), color="accepted", name="this run"),
    ]
    totals = [
        Line(ranks, ranks / n, dash="dash", color="exact"),
        Line(ranks, np.cumsum(shares)[ranks - 1], color="accepted"),
    ]
    panels = [
        Panel("sizes", sizes, across, Axis("share of one draw", (floor, 2), log=True)),
        Panel("totals", totals, across, Axis("share of all so far", (0, 1.05), percent=True)),
    ]
    chart(Scene(panels), "diagnostics", height=290)
    st.caption(
        "A healthy curve on the left starts flat. If it starts on a slope, a longer run will find larger "
        f"weights still; the tail index measures that slope. Below {FINITE_VARIANCE} the variance looks "
        f"finite, and above {RELIABLE} no practical number of draws is enough. Neither it nor the ESS can "
        "see a part of the target that no draw has reached."
    )
