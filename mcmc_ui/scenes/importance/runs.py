"""What the importance sampling page computes."""

import math

import mcmc_core as mc
from mcmc_core.monte_carlo.dimensions import WeightsByDimension
from mcmc_ui.scenes.importance.settings import ImportanceSettings
from mcmc_ui.scenes.independent.panels import dimensions_up_to
from mcmc_ui.scenes.independent.proposal import chosen_proposal
from mcmc_ui.scenes.independent.trial import UNKNOWN, Trial, beside, repeat_numbers
from mcmc_ui.scenes.target_choice import chosen_target


def weighted_draws(s: ImportanceSettings) -> mc.ImportanceRun:
    target = chosen_target(s)
    return mc.importance_sample(target, chosen_proposal(s, target), s.n_draws, rng=s.seed)


def weigh(s: ImportanceSettings) -> Trial:
    run = weighted_draws(s)
    average = run.average(s.f, self_normalised=not s.plain)
    correct = run.average(s.f) if s.plain else None
    if not s.repeat:
        return Trial(run, average, correct)
    wrong = mc.repeat_importance(run, s.f, self_normalised=False, rng=s.seed) if s.plain else None
    return Trial(run, average, correct, mc.repeat_importance(run, s.f, rng=s.seed), wrong)


def tail_number(index: float, label: str = "Pareto tail index") -> mc.Comparison:
    if index == -math.inf:
        return mc.Comparison(label, math.nan, missing="no tail", help="the largest weights are equal")
    return mc.Comparison(label, index, missing="too few draws", help="above 0.7 is unreliable")


def weight_numbers(s: ImportanceSettings, trial: Trial) -> dict[str, mc.Comparison]:
    if trial.repeats is not None:
        return repeat_numbers(trial)
    run, target = trial.run, trial.run.target
    z, log_z = (target.exact.z, target.exact.log_z) if target.has_exact else (UNKNOWN, UNKNOWN)
    in_theory = "an ever smaller share" if run.exact_ess == 0 else run.exact_ess
    numbers = {"estimate": beside("E[f], with plain weights" if s.plain else "E[f]", trial.average)}
    if trial.rival:
        numbers["estimate_correct"] = beside("E[f], self-normalised", trial.rival)
    return numbers | {
        "z": mc.Comparison("Z", run.z, z, help="the mean weight")
        if max(abs(target.sketch.log_z), abs(run.log_z)) < 600
        else mc.Comparison("ln Z", run.log_z, log_z),
        "ess": mc.Comparison("ESS", run.ess, in_theory, "in theory", help=f"of {s.n_draws:,} draws"),
        "largest": mc.Comparison("Largest weight", run.largest_weight, percent=True, help="of the total"),
        "tail": tail_number(run.tail_index),
    }


def pick_again(s: ImportanceSettings) -> Trial:
    run = weighted_draws(s)
    return Trial(run, run.average(), run.resample(s.n_picks, rng=s.seed))


def pick_numbers(s: ImportanceSettings, trial: Trial) -> dict[str, mc.Comparison]:
    picks, weighted = trial.rival, trial.average
    return {
        "mean": mc.Comparison("Mean of the picks", picks.estimate(weighted), weighted.exact),
        "weighted": beside("Weighted mean", weighted),
        "distinct": mc.Comparison("Different draws", picks.n_distinct, help=f"among {s.n_picks:,} picks"),
        "ess": mc.Comparison("ESS", trial.run.ess, help=f"of {s.n_draws:,} draws"),
    }


def rescue(s: ImportanceSettings) -> Trial:
    event = mc.RareEvent(s.threshold)
    run = mc.importance_sample(event.target, mc.Normal(s.shift, 1), s.n_rare, rng=s.seed)
    average = run.average(event.f, self_normalised=s.normalise)
    rival: mc.WeightedAverage | mc.Average
    if s.normalise:
        rival = run.average(event.f, self_normalised=False)
    else:
        rival = mc.plain_monte_carlo(event.target, event.f, s.n_rare, rng=s.seed)
    if not s.repeat:
        return Trial(run, average, rival)
    wrong = mc.repeat_importance(run, event.f, rng=s.seed) if s.normalise else None
    return Trial(
        run, average, rival, mc.repeat_importance(run, event.f, self_normalised=False, rng=s.seed), wrong
    )


def rescue_numbers(s: ImportanceSettings, trial: Trial) -> dict[str, mc.Comparison]:
    if trial.repeats is not None:
        return repeat_numbers(trial)
    average, terms = trial.average, "w" if s.normalise else "f·w"
    return {
        "estimate": beside(f"P(Z > {s.threshold:g})", average),
        "rival": beside("With plain weights" if s.normalise else "By plain Monte Carlo", trial.rival),
        "gain": mc.Comparison(
            "Gain in variance",
            average.variance_gain,
            missing="unknown",
            help="plain draws that one of these is worth",
        ),
        "ess": mc.Comparison(f"ESS of {terms}", average.ess, help=f"of {s.n_rare:,} draws"),
        "tail": tail_number(average.tail_index, f"Tail index of {terms}"),
    }


def degenerate(s: ImportanceSettings) -> WeightsByDimension:
    return mc.importance_by_dimension(dimensions_up_to(s.max_dim), s.ratio, s.n_each, rng=s.seed)


def degeneracy_numbers(s: ImportanceSettings, run: WeightsByDimension) -> dict[str, mc.Comparison]:
    return {
        "ess_first": mc.Comparison("ESS in 1 dimension", run.ess[0], run.exact_ess[0], "in theory"),
        "ess": mc.Comparison(f"ESS in {s.max_dim:,} dimensions", run.ess[-1], run.exact_ess[-1], "in theory"),
        "largest": mc.Comparison(
            "Largest weight there", run.largest_weight[-1], percent=True, help="of the total"
        ),
        "tail": tail_number(run.tail_index[-1], "Tail index there"),
        "z": mc.Comparison("Z there", run.z[-1], 1.0, help="the mean weight"),
    }
