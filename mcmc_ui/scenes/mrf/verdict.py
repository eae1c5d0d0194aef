"""How far a denoising run can be trusted, and what to try if it cannot."""

from typing import Any

import numpy as np
import streamlit as st

import mcmc_core as mc
from mcmc_core.comparison import significant
from mcmc_ui.scenes.chain_diagnostics import show_diagnostics
from mcmc_ui.scenes.mrf.files import scaling_notes
from mcmc_ui.scenes.mrf.runs import MAX_REPLAYED_UPDATES, TIGHT_BOUNDS, Denoised, denoise_numbers
from mcmc_ui.scenes.mrf.settings import MAX_PAGE_SWEEPS
from mcmc_ui.topic import Button, Note

SETTLED = 0.01  # two chains' votes may differ on this share of pixels, which are near-ties along the edges
MUCH_INK = 0.25


def percent(share: float, digits: int = 2) -> str:
    return significant(100 * share, digits) + "%"


def notes(s: Any, found: Denoised) -> list[Note]:
    return [_trust(s, found), *_lost_ink(s, found), *scaling_notes(s)]


def _trust(s: Any, found: Denoised) -> Note:
    longer = min(5 * s.n_sweeps, MAX_PAGE_SWEEPS, MAX_REPLAYED_UPDATES // found.run.n_pixels)
    button = Button(f"Run {longer:,} sweeps", {"n_sweeps": longer}) if longer > s.n_sweeps else None
    second = "a second chain, started from coin tosses, votes"
    if found.disagreement > max(SETTLED, 3 / found.run.n_pixels):
        text = (
            f"The vote has not settled: {second} differently on {percent(found.disagreement)} of the pixels."
        )
        return Note(
            f"{text} More sweeps help; so does a lower β if whole patches are stuck.", "warning", button
        )
    text = f"The vote has settled: {second} the same on {percent(1 - found.disagreement, 4)} of the pixels."
    if s.view == "denoise" and _is_far_off(denoise_numbers(s, found)["p_dark"], found):
        return Note(
            f"{text} But the ringed pixel's probability is off: it changes too rarely.",
            "warning",
            button,
        )
    if found.problem.clean is None:
        text += " With no clean picture, there is no telling how much of it is right."
    return Note(text, "good")


def _is_far_off(p_dark: mc.Comparison, found: Denoised) -> bool:
    """Whether the estimate is far outside the exact bounds. A pixel that never changed has no error bar."""
    estimate = p_dark.estimate
    nearest = float(np.clip(estimate.value, *found.bounds))
    is_frozen = np.isnan(estimate.standard_error)
    return abs(estimate.value - nearest) > 0.1 if is_frozen else estimate.disagrees_with(nearest)


def _lost_ink(s: Any, found: Denoised) -> list[Note]:
    """Few pixels wrong can still mean that all the handwriting is gone."""
    clean = found.problem.clean
    if clean is None:
        return []
    is_ink = clean == (1 if clean.mean() < 0 else -1)
    lost = mc.pixel_error(found.run.estimate, clean, is_ink & ~found.problem.erased)
    if not (lost > MUCH_INK and s.beta > 0.5):
        return []
    text = f"{percent(lost)} of the ink is lost: the prior takes fine strokes for noise. Lower β or the noise"
    return [Note(f"{text}, or use thicker strokes.", "warning", Button("Lower β to 0.5", {"beta": 0.5}))]


def remedy(s: Any, error: mc.InputError) -> Button | None:
    if s.picture == "upload" and (s.file is None or s.file.data is None):
        return Button("Use the cat", {"picture": "cat"})
    offers = {
        "already noisy": Button("Add noise to it instead", {"already_noisy": False}),
        "fewer sweeps": Button("Run 100 sweeps", {"n_sweeps": 100}),
        "ringed": Button("Choose a pixel for me", {"watch_row": None, "watch_column": None}),
        "drawing": Button("Clear the drawing", {"strokes": ()}),
    }
    return next((button for cause, button in offers.items() if cause in str(error)), None)


def diagnose_chains(s: Any, found: Denoised) -> tuple[list[mc.Diagnosis], mc.Verdict]:
    """The energy and the ringed pixel in four chains, and the verdict on the vote in their light."""
    model, first, (low, high) = found.problem.model, found.run, found.bounds
    runs = [first] + [
        model.gibbs(s.n_sweeps, scan=s.scan, start=start, watch=first.watched.pixel, rng=s.seed + k)
        for k, start in enumerate(("random", "random", s.start), 1)
    ]
    diagnoses = [mc.diagnose([run.energy[run.burn_in + 1 :] for run in runs], name="the energy")]
    is_dark = np.array([run.watched.value[run.burn_in :] > 0 for run in runs])
    if is_dark.any() and not is_dark.all():  # a pixel that is all but certain never changes, and rightly so
        exact = (low + high) / 2 if high - low < TIGHT_BOUNDS else None
        diagnoses.append(mc.diagnose(is_dark, exact, "P(ringed pixel is dark)"))
    of_vote, of_sums = _trust(s, found), mc.judge(diagnoses, "run more sweeps")
    if of_vote.kind != "good":
        return diagnoses, mc.Verdict("few", of_vote.text)
    if of_sums.status in ("trusted", "few"):
        return diagnoses, mc.Verdict("trusted", of_vote.text)
    return diagnoses, mc.Verdict("few", f"{of_vote.text} Finer details have not. {of_sums.sentence}")


def diagnostics(s: Any, found: Denoised) -> None:
    diagnoses, verdict = diagnose_chains(s, found)
    st.caption(
        "Four chains: the one above, another from the same start, and two from coin tosses. "
        "The vote needs only each pixel's majority, so it settles sooner than these averages do."
    )
    show_diagnostics(diagnoses, draw_name="sweep", verdict=verdict)
