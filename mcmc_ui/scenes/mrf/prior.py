"""The prior alone: Ising's magnet across its phase transition."""

import dataclasses
from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_core.diagnostics.verdict import Diagnosis
from mcmc_core.lattice.scans import checkerboard_sweep
from mcmc_ui.player import Axis, Caption, Line, Panel, PerStep, Points, Scene, Segments, hline, vline
from mcmc_ui.scenes.chain_diagnostics import show_diagnostics, verdict_note
from mcmc_ui.scenes.mrf import panels, runs
from mcmc_ui.settings import Changes
from mcmc_ui.topic import Button, Note, Pointer, View

# Pixels are correlated over about 1 / (4 |β − β_c|) steps, so beyond this the lattice is ten times as wide.
FAR_FROM_CRITICAL = 2.5
_FORMULA = (
    r"P(x_i = +1 \mid \text{rest}) = \operatorname{sigmoid}(2 \cdot <<beta>> \cdot \Sigma_j x_j),",
    r"m = \frac{<<dark>> - <<light>>}{<<n>>} = <<m>>",
)


def scene(s: Any, run: mc.LatticeRun) -> Scene:
    m, exact, frames = run.magnetisation, mc.onsager_magnetisation(s.coupling), run.dark_frames()
    trace = [
        panels.burn_in(run, "burn-in"),
        panels.trace(m, width=1.5),
        hline(np.unique([-exact, exact]), name="Onsager"),
    ]
    n_dark = np.rint((m + 1) * run.n_pixels / 2).astype(int)
    side = "above" if s.coupling > mc.CRITICAL_BETA else "below"
    outcome = (
        "one colour takes over" if s.coupling > mc.CRITICAL_BETA else "dark and light balance in the long run"
    )
    return Scene(
        [
            panels.picture(
                "lattice", "Current sample", run.shape, [panels.two_tone(PerStep(frames))], phone_height=340
            ),
            Panel("trace", trace, panels.sweep_axis(run.n_sweeps), Axis("m", (-1.08, 1.08)), "Mean pixel m"),
            _curve(s, run),
        ],
        run.n_sweeps,
        [
            Caption(
                "There is no noisy picture here: each pixel only wants to match its neighbours.", _FORMULA
            ),
            Caption(
                f"Sweep <<step>>: β = <<beta>> is {side} the critical 0.4407, so {outcome}.",
                _FORMULA,
                "accepted",
            ),
        ],
        np.arange(run.n_sweeps + 1).clip(max=1),
        {
            "beta": s.coupling,
            "m": PerStep(m),
            "n": run.n_pixels,
            "dark": PerStep(n_dark),
            "light": PerStep(run.n_pixels - n_dark),
        },
        grid="lattice curve / lattice trace",
        widths=(1, 1.45),
        heights=(1.35, 1),
        step_name="sweep",
    )


def _curve(s: Any, run: mc.LatticeRun) -> Panel:
    betas = np.r_[0, mc.CRITICAL_BETA + np.linspace(0, 1, 120) ** 4 * (1.02 - mc.CRITICAL_BETA)]
    sampled = runs.magnetisation_curve(s.lattice, s.seed)
    low, high = np.array([estimate.interval for estimate in sampled]).T
    layers = [
        vline(mc.CRITICAL_BETA, color="muted", dash="dot", width=1),
        Line(
            betas,
            [mc.onsager_magnetisation(beta) for beta in betas],
            color="exact",
            dash="dash",
            name="Onsager",
        ),
        Segments(runs.CURVE_BETAS, low, runs.CURVE_BETAS, high, color="accepted"),
        Points(
            runs.CURVE_BETAS, [estimate.value for estimate in sampled], color="accepted", name="short runs"
        ),
        Points(
            s.coupling,
            runs.prior_numbers(s, run)["magnetisation"].estimate.value,
            size=8,
            shape="ring",
            width=3,
            color="highlight",
            name="this run",
        ),
    ]
    return Panel(
        "curve",
        layers,
        Axis("β", (0, 1.02)),
        Axis("|m|", (-0.08, 1.1)),
        "Magnetisation",
        pointer="click",
        phone_height=260,
    )


def choose(s: Any, run: mc.LatticeRun, at: Pointer) -> Changes:
    return {"coupling": round(min(max(at.x, 0.05), 1.0), 2)}


def _is_near_critical(s: Any) -> bool:
    return abs(s.coupling - mc.CRITICAL_BETA) * s.lattice < FAR_FROM_CRITICAL


def _diagnoses(s: Any, run: mc.LatticeRun) -> list[Diagnosis]:
    """Onsager's values count as exact only where a lattice this size behaves like an infinite one."""
    m, energy = runs.prior_traces(s, run)
    is_large = not _is_near_critical(s)
    exact_m = mc.onsager_magnetisation(s.coupling) if is_large and s.coupling > mc.CRITICAL_BETA else None
    return [
        mc.diagnose(m, exact_m, "|m|"),
        mc.diagnose(energy, mc.onsager_energy(s.coupling) if is_large else None, "the energy per pixel"),
    ]


def _remedy(s: Any) -> str:
    is_quenched = s.prior_start == "random" and s.coupling > mc.CRITICAL_BETA
    return "patches from a random start can take very long to merge" if is_quenched else "run more sweeps"


def notes(s: Any, run: mc.LatticeRun) -> list[Note]:
    verdict = mc.judge(_diagnoses(s, run), _remedy(s))
    longer = Button("Run 5,000 sweeps", {"prior_sweeps": 5_000}) if s.prior_sweeps < 5_000 else None
    about = dataclasses.replace(verdict, sentence=f"{verdict.sentence} This concerns |m| and the energy.")
    found = [verdict_note(about, None if verdict.trusted else longer)]
    if _is_near_critical(s):
        found.append(
            Note(
                "Near the critical β, patches grow as wide as the lattice. Gibbs slows down, and "
                "a finite lattice rounds off Onsager's sharp curve."
            )
        )
    elif s.coupling < mc.CRITICAL_BETA:
        found.append(
            Note("m wanders around 0, so on a finite lattice its size |m| stays a little above Onsager's 0.")
        )
    else:
        found.append(
            Note(
                "Swapping dark and light gives an equally likely picture. The chain almost never "
                "crosses between the two, so trust |m| and not m."
            )
        )
    return found


def table(s: Any, run: mc.LatticeRun) -> pd.DataFrame:
    return pd.DataFrame(
        {"sweep": np.arange(run.n_sweeps + 1), "magnetisation": run.magnetisation, "energy": run.energy}
    )


VIEW = View(
    key="prior",
    title="The prior alone",
    run=runs.sample_prior,
    numbers=runs.prior_numbers,
    scene=scene,
    data=table,
    controls=("coupling", "lattice", "prior_sweeps", "prior_start"),
    notes=notes,
    on_pointer=choose,
    source=(mc.onsager_magnetisation, checkerboard_sweep),
    diagnostics=lambda s, run: show_diagnostics(_diagnoses(s, run), _remedy(s), "sweep"),
)
