"""One walker: each move with its uniform number, and the visits that pile up."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from mcmc_core.categorical import cumulative
from mcmc_core.finite import walk as walking
from mcmc_core.finite.walk import Walk
from mcmc_ui.player import (
    Axis,
    Caption,
    Histogram,
    Panel,
    PerStep,
    Pick,
    Points,
    Rects,
    Scene,
    Segments,
    Text,
)
from mcmc_ui.scenes.chain_diagnostics import show_diagnostics
from mcmc_ui.scenes.markov_chains import runs, words
from mcmc_ui.scenes.markov_chains.common import CHAIN_CONTROLS, MATRIX, start_at
from mcmc_ui.scenes.markov_chains.picture import Graph, levels, state_panel
from mcmc_ui.topic import Button, Note, View

ROUGH = 0.05  # a standard error above this says little about a share
FORMULA = (
    r"P(<<here>> \to <<there>>) = <<p>>",
    r"\qquad <<low>> \le u = <<u>> < <<high>>",
)


def scene(s: Any, run: Walk) -> Scene:
    chain, path, n = run.chain, run.states[0], len(run.chain.states)
    source, destination = path[:-1], path[1:]
    low, high = run.stretches.T
    graph = Graph.of(chain)
    arrows, labels = graph.arrows(chain.P)
    at = PerStep(graph.x, row=path), PerStep(graph.y, row=path)
    walker = Points(*at, size=graph.radius, scaled=True, color="accepted", opacity=0.65, name="the walker")
    move = graph.arrow(source, destination, PerStep, color="accepted", width=6)

    first = run.arrival or 0
    edges = (np.arange(n)[:, None] + [-0.35, 0.35]).ravel()
    visits = Histogram(
        edges,
        2 * path[first:],
        born=np.arange(first, len(path)),
        heights="share",
        settles=1,
        color="accepted",
        name="visits so far",
    )
    exact = levels(run.long_run, n, name="stationary π")
    top = max(*run.long_run, *(estimate.value for estimate in run.visit_frequencies), 2 / n)
    return Scene(
        [
            graph.panel([arrows, move, graph.states(), walker, *graph.names(), *labels], "The chain"),
            state_panel(chain, [visits, exact], "share of time", top),
            _row_panel(run, low, high),
        ],
        s.n_steps,
        captions=[
            Caption("The walker starts in <<there>>. Its next state will depend on that alone."),
            Caption(
                "u falls in the stretch of <<there>>: the walker moves from <<here>> to <<there>>.",
                FORMULA,
                "accepted",
            ),
            Caption(
                "u falls in the stretch of <<there>>: the walker stays, and that counts as a visit.",
                FORMULA,
                "accepted",
            ),
        ],
        caption=np.r_[0, 1 + (source == destination)],
        slots={
            "here": Pick(chain.states, PerStep(source)),
            "there": Pick(chain.states, PerStep(path)),
            "p": PerStep(chain.P[source, destination]),
            "u": PerStep(run.u[0]),
            "low": PerStep(low),
            "high": PerStep(high),
        },
        grid="graph graph / bars row" if graph.is_flat else "graph bars / graph row",
        widths=(1.5, 1),
        heights=(1, 1) if graph.is_flat else (2.1, 1),
        description="A walker on the graph of states, beside its share of time in each state.",
    )


def _row_panel(run: Walk, low: np.ndarray, high: np.ndarray) -> Panel:
    """The walker's row of P laid end to end, and where u fell on it."""
    chain, source = run.chain, run.states[0, :-1]
    ends = cumulative(chain.P)
    row = np.r_[source[0], source]
    middles = np.where(chain.P > 0.07, ends - chain.P / 2, np.nan)
    u = PerStep(run.u[0])
    layers = [
        Rects(
            PerStep(ends - chain.P, row=row),
            0,
            PerStep(ends, row=row),
            1,
            color="faint",
            outline="muted",
            width=1,
        ),
        Rects(PerStep(low), 0, PerStep(high), 1, color="accepted", opacity=0.5),
        Segments(u, 0, u, 1.2, color="highlight", width=3),
        Text(u, 1.5, "u", color="highlight", bold=True),
        Text(PerStep(middles, row=row), 0.5, chain.states, bold=True, fit=0.2),
    ]
    x, y = Axis("the walker's row of P, end to end", (0, 1)), Axis(range=(0, 1.8), hidden=True)
    return Panel("row", layers, x, y, phone_height=110)


def notes(s: Any, run: Walk) -> list[Note]:
    return [_verdict(s, run), *words.chain_notes(s, run.chain)]


def _verdict(s: Any, run: Walk) -> Note:
    longer = (
        Button("Walk for longer", {"n_steps": min(100 * s.n_steps, 100_000)}) if s.n_steps < 100_000 else None
    )
    if run.arrival is None:
        return Note(
            "The walker is still in states that it will leave for good: its shares estimate nothing yet.",
            "bad",
            longer,
        )
    estimates = run.visit_frequencies
    if any(estimate.disagrees_with(p) for estimate, p in zip(estimates, run.long_run, strict=True)):
        return Note(
            "The walker has not forgotten its start: its shares of time are still far from π.", "bad", longer
        )
    if (error := max(estimate.standard_error for estimate in estimates)) > ROUGH:
        return Note(
            f"The walk is short for this chain: a share can still be off by {error:.2f} or more.",
            "warning",
            longer,
        )
    sentence = "The walker's shares of time agree with the stationary distribution, within their errors."
    if len(run.chain.closed_classes) > 1:
        return Note(sentence + " But that is only for the class that it fell into.", "warning")
    return Note(sentence + f" Visits count from step {run.arrival:,}." * bool(run.arrival), "good")


def moves(s: Any, run: Walk) -> pd.DataFrame:
    names = np.array(run.chain.states, dtype=object)[run.states[0]]
    return pd.DataFrame(
        {"step": np.arange(1, len(names)), "from": names[:-1], "u": run.u[0], "to": names[1:]}
    )


def all_states(s: Any, run: Walk) -> None:
    words.show_all_states(
        run.chain, words.estimate_columns("share of time", run.visit_frequencies, run.long_run)
    )


def diagnostics(s: Any, run: Walk) -> None:
    st.caption(f"These compare the walker with {len(run.states) - 1} others, from the same start.")
    states = np.flatnonzero(run.long_run)[: runs.N_CARDS]
    show_diagnostics([run.diagnosis(int(state)) for state in states], draw_name="step")


VIEW = View(
    key="walker",
    title="One walker",
    run=runs.walk,
    numbers=runs.walk_numbers,
    scene=scene,
    notes=notes,
    data=moves,
    extra=all_states,
    diagnostics=diagnostics,
    controls=(*CHAIN_CONTROLS, "start", "n_steps"),
    on_pointer=lambda s, run, click: start_at(run.chain, click),
    source=(walking.walk_from,),
    **MATRIX,
)
