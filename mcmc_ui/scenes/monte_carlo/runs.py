"""What the Monte Carlo page computes."""

import math

import numpy as np

import mcmc_core as mc
from mcmc_core.monte_carlo.dimensions import GridContest
from mcmc_ui.scenes.independent.trial import UNKNOWN, Trial, beside, repeat_numbers
from mcmc_ui.scenes.monte_carlo.settings import MonteCarloSettings
from mcmc_ui.scenes.target_choice import chosen_target


def repeats_of(s: MonteCarloSettings, run: mc.Average | mc.PiDarts) -> mc.Repeats | None:
    return mc.repeat_average(run, rng=s.seed) if s.repeat else None


def throw_at_circle(s: MonteCarloSettings) -> Trial:
    run = mc.darts_for_pi(s.n_darts, rng=s.seed)
    return Trial(run, repeats=repeats_of(s, run))


def pi_numbers(s: MonteCarloSettings, trial: Trial) -> dict[str, mc.Comparison]:
    if trial.repeats is not None:
        return repeat_numbers(trial)
    run = trial.run
    return {
        "pi": mc.Comparison("π", run.estimate, math.pi),
        "inside": mc.Comparison("Darts inside", run.inside.sum(), help=f"of {s.n_darts:,}"),
        "error": mc.Comparison(
            "Actual error", abs(run.estimate.value - math.pi), run.true_errors[-1], "sd/√N"
        ),
    }


def average_f(s: MonteCarloSettings) -> Trial:
    run = mc.plain_monte_carlo(chosen_target(s), s.f, s.n_draws, rng=s.seed)
    return Trial(run, repeats=repeats_of(s, run))


def average_numbers(s: MonteCarloSettings, trial: Trial) -> dict[str, mc.Comparison]:
    if trial.repeats is not None:
        return repeat_numbers(trial)
    run, sd = trial.run, trial.run.question.sd
    exact_sd = UNKNOWN if sd is None else "infinite" if sd == math.inf else sd
    numbers = {
        "estimate": beside("E[f]", run),
        "sd": mc.Comparison("Standard deviation of f", run.running_sd[-1], exact_sd),
    }
    if sd is not None and sd < math.inf:
        error = abs(run.estimate.value - run.exact)
        numbers["error"] = mc.Comparison("Actual error", error, run.true_errors[-1], "sd/√N")
    return numbers


def wait_for_event(s: MonteCarloSettings) -> Trial:
    event = mc.RareEvent(s.threshold)
    run = mc.plain_monte_carlo(event.target, event.f, s.n_draws, rng=s.seed)
    return Trial(run, repeats=repeats_of(s, run))


def event_numbers(s: MonteCarloSettings, trial: Trial) -> dict[str, mc.Comparison]:
    event = mc.RareEvent(s.threshold)
    none = event.chance_of_none(s.n_draws)
    if trial.repeats is not None:
        blank = np.mean(trial.repeats.values == 0)
        return repeat_numbers(trial) | {
            "none": mc.Comparison("Runs that never see it", blank, none, percent=True)
        }
    return {
        "estimate": mc.Comparison(f"P(Z > {s.threshold:g})", trial.run.estimate, event.probability),
        "hits": mc.Comparison(
            "Times seen", trial.run.values.sum(), s.n_draws * event.probability, "expected"
        ),
        "none": mc.Comparison(
            "Chance of never seeing it", none, percent=True, help=f"in {s.n_draws:,} draws"
        ),
        "needed": mc.Comparison("Draws needed", event.draws_needed(0.1), help="for a standard error of 10%"),
    }


def average_cauchy(s: MonteCarloSettings) -> Trial:
    run = mc.plain_monte_carlo(mc.catalogue_target("cauchy"), None, s.n_draws, rng=s.seed)
    normal = mc.plain_monte_carlo(mc.catalogue_target("normal"), None, s.n_draws, rng=s.seed)
    return Trial(run, rival=normal, repeats=repeats_of(s, run))


def cauchy_numbers(s: MonteCarloSettings, trial: Trial) -> dict[str, mc.Comparison]:
    if trial.repeats is not None:
        low, high = np.quantile(trial.repeats.values, [0.25, 0.75])
        middle = mc.Comparison(
            "Width of the middle half", high - low, 2.0, "for single draws", help="of the averages"
        )
        return {
            "middle_half": middle,
            "wildest": mc.Comparison("Wildest average", np.abs(trial.repeats.values).max()),
        }
    return {
        "cauchy": beside("Mean of Cauchy draws", trial.run),
        "normal": beside("Mean of normal draws", trial.rival),
        "largest": mc.Comparison(
            "Largest Cauchy draw", np.abs(trial.run.draws).max(), help="ignoring its sign"
        ),
    }


def race_grid(s: MonteCarloSettings) -> GridContest:
    return mc.grid_against_monte_carlo(range(1, s.max_dim + 1), s.n_points, rng=s.seed)


def grid_numbers(s: MonteCarloSettings, run: GridContest) -> dict[str, mc.Comparison]:
    last = f"in {s.max_dim} dimensions"
    return {
        "overtakes": mc.Comparison("Monte Carlo wins from dimension", run.overtakes, missing="not yet"),
        "grid_first": mc.Comparison("Grid error in 1 dimension", run.grid_error[0]),
        "grid": mc.Comparison(f"Grid error {last}", run.grid_error[-1]),
        "monte_carlo_first": mc.Comparison(
            "Monte Carlo error in 1 dimension", run.monte_carlo_error[0], run.expected_error, "sd/√N"
        ),
        "monte_carlo": mc.Comparison(
            f"Monte Carlo error {last}", run.monte_carlo_error[-1], run.expected_error, "sd/√N"
        ),
    }
