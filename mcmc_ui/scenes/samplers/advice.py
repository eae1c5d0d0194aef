"""What to try when one sampler's run cannot be trusted, and what else a reader should know about it."""

from typing import Any

import numpy as np

from mcmc_core.samplers.accuracy import are_islands
from mcmc_core.samplers.review import Review
from mcmc_ui.scenes.samplers.runs import warm_up_of
from mcmc_ui.scenes.samplers.settings import MAX_PAGE_STEPS
from mcmc_ui.topic import Button, Note

_FEW_SWAPS = 0.1
_OFTEN_CUT_SHORT = 0.2
_TEMPER = Button("Try tempering", {"sampler": "tempering"})
_LEAP = Button("Try a population", {"sampler": "evolution", "spread_out": True})
_REPARAMETERISE = Button("Reparameterise it", {"target": "funnel_reparameterised"})


def remedy_for(s: Any, run: Any, review: Review) -> tuple[str, Button | None]:
    """Words that end the verdict, and a button that does as they say."""
    if review.n_missed or any(not d.verdict.trusted for d in review.noticeable_modes):
        if are_islands(run.target):
            if not (s.sampler == "evolution" and s.spread_out):
                return "no heat fills a gap where the density is 0, but a population can leap it", _LEAP
        elif s.sampler != "tempering":
            return "parallel tempering is made for crossing valleys", _TEMPER
        elif review.n_missed:
            return "try a hotter ladder, or a start in another mode", None
    if s.target == "funnel":
        return "no one step size suits both the mouth and the neck, so reparameterise", _REPARAMETERISE
    if not s.tuned:
        return "let the sampler choose its step size", Button("Choose it automatically", {"tuned": True})
    if s.n_steps < MAX_PAGE_STEPS:
        return "run for longer", Button("Take more steps", {"n_steps": min(4 * s.n_steps, MAX_PAGE_STEPS)})
    return "try another sampler", None


def further_notes(s: Any, run: Any, review: Review) -> list[Note]:
    notes = []
    if review.n_divergent:
        first = warm_up_of(s) + int(np.argmax(run.divergent[0, warm_up_of(s) :])) + 1
        cure = "A higher acceptance goal" if s.tuned else "A smaller step size"
        notes.append(
            Note(
                f"{review.n_divergent:,} of the paths diverged after the warm-up, first at step {first:,}. "
                "The triangles mark where the target curves too sharply for the step, and the chain may "
                f"visit those places too seldom. {cure} helps, and so does reparameterising.",
                "info" if run.target.has_exact and review.verdict().trusted else "warning",
                Button(
                    "Watch the first divergence", {"slow_from": first, "step": first}, "Then step forward."
                ),
            )
        )
    if s.sampler == "nuts" and run.share_cut_short > _OFTEN_CUT_SHORT:
        notes.append(
            Note(
                f"{run.share_cut_short:.0%} of the paths were cut short before they turned, "
                "so the chain moves less far than it could."
            )
        )
    if s.sampler == "tempering" and (rates := run.swap_rates).min() < _FEW_SWAPS:
        cold, hot = run.temperatures[rates.argmin() :][:2]
        notes.append(
            Note(
                f"The rungs at T = {cold:.3g} and {hot:.3g} accept only {rates.min():.1%} of their swaps, "
                "so little comes down the ladder. Add rungs or lower the hottest temperature. "
                "Heated, a target with heavy tails has no finite area, "
                "and those rungs wander off for good.",
                "warning",
            )
        )
    if run.target.has_exact and review.modes:
        places = (
            "(" + ", ".join(f"{round(x, 6):.3g}" for x in np.atleast_1d(peak)) + ")"
            for peak in run.target.exact.modes[:4]
        )
        notes.append(
            Note(f"The modes are numbered from left to right. Their peaks are at {', '.join(places)}.")
        )
    return notes
