"""Darts under the envelope, and the histogram of those kept."""

from typing import Any

import numpy as np
import streamlit as st

import mcmc_core as mc
from mcmc_core.comparison import significant
from mcmc_core.monte_carlo.rejection import throw_darts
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
    Segments,
    Text,
)
from mcmc_ui.player.component import chart
from mcmc_ui.scenes.chain_diagnostics import verdict_note
from mcmc_ui.scenes.independent.panels import (
    N_BINS,
    compact,
    compact_logs,
    compact_places,
    dart_layers,
    finished,
    precise,
    running_panel,
    steps_of,
)
from mcmc_ui.scenes.independent.proposal import REFIT, centre_at_click, proposal_name
from mcmc_ui.scenes.independent.trial import Trial, repeatable, table
from mcmc_ui.scenes.rejection.refusal import better_proposal, show_target_and_tails
from mcmc_ui.scenes.rejection.runs import dart_numbers, throw
from mcmc_ui.scenes.target_choice import TARGET_CONTROLS, TARGET_MORE, binned, coin_layers, density_curve
from mcmc_ui.topic import Button, Note, View

LOW_ACCEPTANCE = 0.05
_FORMULA = (
    r"z = <<z>> \sim q,\quad",
    r"u = <<u:exp>> \sim U[0,\ kq(z) = <<kq:exp>>],\quad",
    r"\tilde p(z) = <<p:exp>>",
)
_TALLY = "Kept so far: <<kept>> of <<step>>."
_CAPTIONS = (
    Caption("Each dart takes its place z from q = <<q>>, and its height u evenly from 0 up to kq(z)."),
    Caption(f"u = <<u:exp>> > p̃(z) = <<p:exp>>: thrown away. {_TALLY}", _FORMULA, "rejected"),
    Caption(f"u = <<u:exp>> ≤ p̃(z) = <<p:exp>>: keep z = <<z>>. {_TALLY}", _FORMULA, "accepted"),
    Caption(
        f"Kept, as is every dart here: none can reach p̃(z), above the envelope. {_TALLY}", _FORMULA, "wrong"
    ),
)


def scene(s: Any, trial: Trial) -> Scene:
    run = trial.run
    z = run.proposals
    log_p, log_kq = run.target.log_density(z), run.log_envelope(z)
    with np.errstate(divide="ignore"):
        log_u = log_kq + np.log(run.heights)
    low, high = run.target.plot_range[0]
    limits = (low - 0.15 * (high - low), high + 0.15 * (high - low))
    slots = {name: compact_logs(logs) for name, logs in (("u", log_u), ("kq", log_kq), ("p", log_p))}
    slots |= {"z": compact_places(z, limits), "kept": np.cumsum(run.accepted)}
    return Scene(
        [_board(run, limits, log_u, log_kq), _histogram(trial, limits)],
        len(z),
        precise(_CAPTIONS, limits),
        np.r_[0, 1 + run.accepted + (run.accepted & (log_p > log_kq + 1e-6))],
        {name: PerStep(values) for name, values in slots.items()} | {"q": proposal_name(run.proposal)},
        grid="board / kept",
        heights=(3, 2),
        step_name="dart",
        description="Darts under the envelope kq(z). Those under the target are kept, and form the "
        "histogram below.",
    )


def _board(run: mc.RejectionRun, limits: tuple[float, float], log_u: np.ndarray, log_kq: np.ndarray) -> Panel:
    exact, z, kept = run.target.sketch, compact_places(run.proposals, limits), run.accepted
    # Heights are those of p~ itself, unless they are too tiny or too huge for an axis.
    is_scaled = abs(exact.log_z) > 20
    unit = 1.0 if is_scaled else exact.z

    def height(logs: np.ndarray) -> np.ndarray:
        return unit * np.exp(np.minimum(logs - exact.log_z, 200))

    x, pdf, top = density_curve(exact, limits)
    target, envelope = unit * pdf, height(run.log_envelope(x))
    ceiling = 1.08 * max(unit * top, envelope.max())
    u = compact(height(log_u), 1e-6 * ceiling)
    layers = dart_layers(z, u, kept, ("thrown away", "kept"), opacity=0.7)
    if not run.covers:
        lower = np.minimum(target, envelope)
        layers.append(Line(x, target, 0, fill=0.5, base=lower, color="wrong", name="uncovered"))
    outcome = Pick(("rejected", "accepted"), PerStep(kept))
    here, up = PerStep(z), PerStep(u)
    beyond = PerStep((z < limits[0]) | (z > limits[1]))
    layers += [
        Line(x, envelope, 3, color="proposal", name=f"envelope kq(z), q = {proposal_name(run.proposal)}"),
        Line(x, target, 3, color="target", name="target p̃(z)"),
        Segments(here, 0.0, here, PerStep(compact(height(log_kq), 1e-6 * ceiling)), 1.5, color="ink"),
        Points(here, up, 11, color="paper", outline="ink", width=1.5),
        Points(here, up, 6.5, Pick(("cross", "circle"), PerStep(kept)), width=3, color=outcome),
        Text(
            PerStep(z.clip(*limits)), 0.3 * ceiling, "z = <<z>>, off the picture", {"z": here}, shown=beyond
        ),
    ]
    label = "height ÷ Z" if is_scaled else "height u"
    return Panel(
        "board", layers, Axis("", limits), Axis(label, (0, ceiling)), pointer="click", phone_height=280
    )


def _histogram(trial: Trial, limits: tuple[float, float]) -> Panel:
    run, edges = trial.run, np.linspace(*limits, N_BINS + 1)
    x, pdf, top = density_curve(run.target.sketch, limits)

    def bars(of: mc.RejectionRun, **style: Any) -> list[Layer]:
        born = np.flatnonzero(of.accepted) + 1
        return [Histogram(edges, binned(of.samples, edges), born=born, **style)] if len(born) else []

    layers = bars(run, color="accepted" if run.covers else "wrong", name="kept darts")
    if trial.rival:
        layers += bars(trial.rival, color="accepted", outline_only=True, name="with the tight k")
    layers += [*coin_layers(run.target), Line(x, pdf, color="target", name="p(z) = p̃(z)/Z")]
    if not run.covers and run.target.has_exact:
        x, sampled, sampled_top = density_curve(run.sampled, limits)
        top = max(top, min(sampled_top, 3 * top))
        layers.append(Line(x, sampled, 3, "dash", color="wrong", name="really sampled: min(p̃, kq)"))
    return Panel("kept", layers, Axis("z", limits), Axis("density", (0, 1.3 * top)), pointer="click")


def notes(s: Any, trial: Trial) -> list[Note]:
    run = trial.run
    if not run.covers:
        tight = Button("Use the tight k", {"k_factor": 1.0, "small_k": False})
        return [verdict_note(run.verdict(), tight if run.tight else better_proposal(s))]
    if not run.target.has_exact:
        return [verdict_note(run.verdict())]
    if run.target.exact.variance > 0 or not len(run.samples):
        found = [verdict_note(run.verdict())]
    else:
        lacks = "mean" if np.isnan(run.target.exact.mean) else "variance"
        found = [
            Note(
                "The envelope covers the target, so the kept darts are exact draws. But this target has no "
                f"{lacks}, so their average has no honest error bar."
            )
        ]
    if run.z_over_k < LOW_ACCEPTANCE:
        share = significant(100 * run.z_over_k, 2) + "%" if run.z_over_k else "next to none"
        found.append(
            Note(
                f"The target fills only {share} of the area under the envelope. The envelope has to cover "
                f"the place where q fits worst, z = {significant(run.tight.touch)}, and is far too high "
                "elsewhere.",
                "warning",
                better_proposal(s, at_least=2 * run.z_over_k),
            )
        )
    return found


def diagnostics(s: Any, trial: Trial) -> None:
    run = trial.run
    low, high = limits = tuple(run.target.plot_range[0])
    x = density_curve(run.target.sketch, limits)[0]
    with np.errstate(all="ignore"):
        chance = np.exp(np.minimum(run.target.log_density(x) - run.log_envelope(x), 5))
    fit = Panel(
        "chance",
        [
            Line([low, high], [1, 1], 2, color="proposal", name="envelope"),
            Line(x, chance, color="target", name="p̃(z)/kq(z)"),
        ],
        Axis("z", limits),
        Axis("target ÷ envelope", (0, 1.1 * float(np.clip(np.nanmax(chance), 1, 4))), percent=True),
    )
    exact = run.exact_acceptance if run.target.has_exact else None
    rate = running_panel(run.running_acceptance, exact, "share kept", across="darts")
    chart(Scene([fit, finished(rate)]), "diagnostics", height=290)
    st.caption(
        "With the tight k the left curve just touches 100%. Above 100% the envelope has failed. The kept "
        "darts are independent, so each is worth a whole draw: there is no burn-in and no autocorrelation "
        "to check."
    )


def data(s: Any, trial: Trial) -> Any:
    run = trial.run
    return table(dart=steps_of(run.proposals), z=run.proposals, u_over_kq=run.heights, kept=run.accepted)


VIEW = repeatable(
    View(
        key="darts",
        title="Darts under an envelope",
        run=throw,
        scene=scene,
        numbers=dart_numbers,
        data=data,
        controls=(*TARGET_CONTROLS, "proposal", "width", "k_factor", "n_darts", "small_k", "repeat", "f"),
        more=("centre", "scale", REFIT, *TARGET_MORE),
        below=("bells",),
        notes=notes,
        on_pointer=centre_at_click,
        remedy=lambda s, error: better_proposal(s) if isinstance(error, mc.NoEnvelopeError) else None,
        source=(throw_darts,),
        preview=show_target_and_tails,
        diagnostics=diagnostics,
    ),
    "E[f]",
)
