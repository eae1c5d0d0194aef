"""What the page says about a run, and what it offers to try."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.comparison import significant
from mcmc_ui.scenes.chain_diagnostics import verdict_note
from mcmc_ui.scenes.metropolis_hastings.runs import MISTAKES, lengths, run_sweep, step_unit
from mcmc_ui.scenes.metropolis_hastings.settings import MAX_PAGE_STEPS, on_slider
from mcmc_ui.scenes.target_choice import chosen_target
from mcmc_ui.settings import Changes
from mcmc_ui.topic import Button, Note, Pointer


def remedy(s: Any, run: mc.MetropolisRun, diagnoses: Sequence[mc.Diagnosis]) -> tuple[str, Button | None]:
    """What to try if the run cannot be trusted."""
    tune = Button("Find a good step size", _best_step)
    longer = Button("Run for longer", {"n_steps": min(10 * s.n_steps, MAX_PAGE_STEPS)})
    rate = run.acceptance_rate
    low, high = run.target.plot_range[0]
    if (
        rate >= 0.1
        and (np.abs(run.draws[:, : lengths(s)[1] + 1] - (low + high) / 2) > 0.6 * (high - low))
        .all(axis=1)
        .any()
    ):
        nearer = Button("Start inside the target", {"start": None})
        return "the burn-in ended on the way in from the start, so lengthen it or start nearer", nearer
    if rate < 0.1:
        share = f"only {significant(100 * rate, 2)}% of the" if rate else "none of the"
        return f"{share} proposals were accepted, so try {_narrower(s)}", tune
    if s.proposal == "independence":
        return "an independence proposal must cover all of the target, so try a wider one", tune
    if rate > 0.55:
        return (
            f"{rate:.0%} of the proposals were accepted because the steps are short, so try longer ones",
            tune,
        )
    if mc.judge(diagnoses).status == "disagrees":
        return "part of the target was visited too seldom, so try more steps or longer ones", tune
    return "try more steps", longer if s.n_steps < MAX_PAGE_STEPS else tune


def _narrower(s: Any) -> str:
    return "a proposal that looks more like the target" if s.proposal == "independence" else "shorter steps"


def _best_step(s: Any) -> Changes:
    sweep = run_sweep(s)
    if sweep.best is None:
        raise mc.InputError("No step size explores this target. Try more steps, or another proposal.")
    return {"sigma": on_slider(s, sweep.sigmas[sweep.best])}


def run_notes(s: Any, result: Any) -> list[Note]:
    run, diagnoses = result
    words, button = remedy(s, run, diagnoses)
    notes = [verdict_note(mc.judge(diagnoses, words), button), *setting_notes(s)]
    if run.target.prior:
        z = run.target.exact.z
        area = f"Z = {significant(z)}" if z else "Z"
        notes.append(
            Note(
                f"Prior times likelihood is easy to work out at any x, but the area under it, {area}, takes "
                "an integral, which a real model with many unknowns puts out of reach. The chain never needs "
                "it: Z cancels in A."
            )
        )
    return notes


def setting_notes(s: Any) -> list[Note]:
    """Wherever the run differs from what the controls seem to say."""
    (n_steps, burn_in), unit, notes = lengths(s), step_unit(s), []
    if unit != 1:
        size = "narrow" if unit < 1 else "wide"
        notes.append(
            Note(f"This target is very {size}, so 1 on the step size slider means {significant(unit)}.")
        )
    if n_steps != s.n_steps:
        notes.append(Note(f"To keep this quick, each repeated run has {n_steps:,} steps, not {s.n_steps:,}."))
    if burn_in != s.burn_in:
        notes.append(
            Note(f"A burn-in of {s.burn_in:,} would leave no draws, so it was cut to {burn_in:,} steps.")
        )
    return notes


def way_out(s: Any, error: mc.InputError) -> Button | None:
    """A button for settings that cannot be run."""
    if sum(getattr(s, name) for name in MISTAKES) > 1:
        return Button("Switch the mistakes off", dict.fromkeys(MISTAKES, False))
    if "never go below 0" in str(error):
        return Button("Use the Gamma(3, 1) target", {"target": "gamma", "sigma": 1.0})
    return Button("Choose the start automatically", {"start": None}) if "start" in str(error) else None


def start_at(s: Any, result: Any, click: Pointer) -> Changes:
    """The start that a click asks for, rounded to a thousandth of the picture."""
    target = chosen_target(s)
    low, high = target.plot_range[0]
    start = round(click.x, 3 - int(f"{high - low:e}".split("e")[1]))
    mc.spread_out(target, 1, first=start)  # refuses a point where the density is 0
    return {"start": start}
