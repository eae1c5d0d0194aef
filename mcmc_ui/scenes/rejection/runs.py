"""What the rejection page computes."""

import math

import numpy as np

import mcmc_core as mc
from mcmc_core.monte_carlo.dimensions import AcceptanceByDimension
from mcmc_ui.scenes.independent.panels import dimensions_up_to
from mcmc_ui.scenes.independent.proposal import chosen_proposal
from mcmc_ui.scenes.independent.trial import UNKNOWN, Trial, beside, repeat_numbers
from mcmc_ui.scenes.rejection.settings import RejectionSettings
from mcmc_ui.scenes.target_choice import chosen_target


def throw(s: RejectionSettings) -> Trial:
    target = chosen_target(s)
    q = chosen_proposal(s, target)
    try:
        run = mc.rejection_sample(target, q, s.n_darts, k_factor=0.3 if s.small_k else s.k_factor, rng=s.seed)
    except mc.NoEnvelopeError:
        if not s.small_k:
            raise
        run = mc.rejection_sample(target, q, s.n_darts, log_k=target.sketch.log_z, k_factor=3, rng=s.seed)
    correct = mc.rejection_sample(target, q, s.n_darts, rng=s.seed) if run.tight and not run.covers else None
    if not s.repeat:
        return Trial(run, rival=correct)
    repeats = [mc.repeat_rejection(each, s.f, rng=s.seed) for each in (correct, run) if each]
    return Trial(run, None, correct, *repeats)


def dart_numbers(s: RejectionSettings, trial: Trial) -> dict[str, mc.Comparison]:
    if trial.repeats is not None:
        return repeat_numbers(trial)
    run, is_known = trial.run, trial.run.target.has_exact
    log_tight = run.tight.log_k if run.tight else math.nan
    numbers = {
        "acceptance": mc.Comparison(
            "Acceptance rate",
            run.acceptance,
            run.exact_acceptance if is_known else UNKNOWN,
            "Z/k" if run.covers else "exact",
            percent=True,
            help=f"{len(run.samples):,} darts kept",
        ),
        "k": mc.Comparison("k", run.k, math.exp(log_tight), "tight k")
        if abs(run.log_k) < 600
        else mc.Comparison("ln k", run.log_k, log_tight, "tight"),
    }
    if len(run.samples):
        centre = np.nan_to_num(run.target.exact.mean) if is_known else run.samples.mean()
        numbers["mean"] = beside("Mean", run.average())
        numbers["variance"] = beside("Variance", run.average(f"(z - ({float(centre)}))^2"))
    if is_known and not run.covers:
        numbers["uncovered"] = mc.Comparison(
            "Uncovered", run.uncovered_mass, percent=True, help="of the target's area lies above kq"
        )
    if trial.rival and len(trial.rival.samples):
        numbers["mean_correct"] = beside("Mean with the tight k", trial.rival.average())
    return numbers


def raise_dimension(s: RejectionSettings) -> AcceptanceByDimension:
    return mc.rejection_by_dimension(dimensions_up_to(s.max_dim), s.ratio, s.n_each, rng=s.seed)


def dimension_numbers(s: RejectionSettings, run: AcceptanceByDimension) -> dict[str, mc.Comparison]:
    last = f"in {run.dims[-1]:,} dimensions"
    return {
        "acceptance_first": mc.Comparison(
            "Acceptance in 1 dimension", run.acceptance[0], run.exact[0], percent=True
        ),
        "acceptance": mc.Comparison(
            f"Acceptance {last}",
            run.acceptance[-1],
            run.exact[-1] or "too small to write",
            percent=True,
            help=f"{run.n_kept[-1]:,} of {s.n_each:,} darts kept",
        ),
        "k": mc.Comparison(f"k {last}", math.exp(run.log_k[-1]), help="darts thrown for each one kept")
        if run.log_k[-1] < 600
        else mc.Comparison(f"ln k {last}", run.log_k[-1]),
    }
