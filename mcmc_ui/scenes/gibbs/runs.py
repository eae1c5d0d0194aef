"""From the page's settings to runs and numbers. This is also the code of the exported script."""

import dataclasses
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_ui.scenes.check_draws import checked_draws
from mcmc_ui.scenes.plane_choice import plane_target

CORRELATIONS = (0.0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
DIMENSIONS = (2, 3, 4, 6, 10, 20)
MAX_PAGE_WORK = 4e9  # additions in one Gibbs run: a few seconds


def burn_in_of(s: Any) -> int:
    return min(s.burn_in, s.n_sweeps // 2)


def chosen_starts(s: Any, target: mc.Target) -> np.ndarray:
    """The first chain starts where it was told to, or else out at the edge of the mass."""
    edge = mc.spread_out(target, 2)[1]
    first = [edge[0] if s.start_x is None else s.start_x, edge[1] if s.start_y is None else s.start_y]
    return mc.spread_out(target, s.n_chains, first)


def diagnosed(run: Any, burn_in: int) -> tuple[Any, list[mc.Diagnosis]]:
    """A run with the diagnoses of its correlation, its two means and its two variances."""
    draws = run.kept(burn_in)
    moments = [d for d in mc.diagnose_moments(draws, run.target) if d.name != "the covariance"]
    return run, [mc.diagnose_correlation(draws, run.target), *moments]


def run_both(s: Any) -> Any:
    """Gibbs and its rival: Metropolis, or with the switch on, the mistaken sampler."""
    target, burn_in = plane_target(s), burn_in_of(s)
    starts = chosen_starts(s, target)
    job = (target, s.n_sweeps, starts, s.n_chains, s.seed)
    gibbs = diagnosed(mc.gibbs(*job, s.scan, max_work=MAX_PAGE_WORK), burn_in)
    if s.simultaneous:
        wrong = mc.gibbs(*job, mistake="simultaneous")
        return gibbs, diagnosed(wrong, burn_in)
    # Between these two quantiles lie two standard deviations of a normal distribution.
    spreads = [np.ptp(target.sketch.marginal(axis).quantile([0.159, 0.841])) / 2 for axis in (0, 1)]
    walk = mc.RandomWalk([s.step_size * spread for spread in spreads])
    metropolis = mc.metropolis_hastings(target, walk, 2 * s.n_sweeps, starts, s.n_chains, s.seed)
    return gibbs, diagnosed(metropolis, 2 * burn_in)


def both_numbers(s: Any, result: Any) -> dict[str, mc.Comparison]:
    (gibbs, ours), (rival, theirs) = result
    if s.simultaneous:
        return {
            "correlation": ours[0].comparison("Correlation, in turn"),
            "correlation_wrong": theirs[0].comparison("Correlation, at once"),
            "mean_wrong": theirs[1].comparison("Mean of x, at once"),
            "variance_wrong": theirs[3].comparison("Variance of x, at once"),
        }
    lag_one, accepted = mc.diagnose_lag_one(gibbs, burn_in_of(s)), rival.acceptance(2 * burn_in_of(s))
    return {
        **sampler_numbers("Gibbs", "", ours),
        "lag_one": mc.Comparison("Gibbs: lag-1 autocorrelation", lag_one.estimate, lag_one.exact),
        **sampler_numbers("Metropolis", "_metropolis", theirs),
        "acceptance": mc.Comparison("Metropolis: acceptance rate", accepted, percent=True),
    }


def sampler_numbers(name: str, suffix: str, diagnoses: list[mc.Diagnosis]) -> dict[str, mc.Comparison]:
    ess, rhat = mc.mixing_numbers(diagnoses[1:3])["ess"], mc.mixing_numbers(diagnoses)["rhat"]
    return {
        f"correlation{suffix}": diagnoses[0].comparison(f"{name}: correlation"),
        f"mean{suffix}": diagnoses[1].comparison(f"{name}: mean of x"),
        f"ess{suffix}": dataclasses.replace(ess, label=f"{name}: ESS of the means"),
        f"rhat{suffix}": dataclasses.replace(rhat, label=f"{name}: R-hat"),
    }


def run_correlations(s: Any) -> Any:
    return mc.gibbs_efficiency(2, CORRELATIONS, s.n_long, s.scan, s.seed)


def run_dimensions(s: Any) -> Any:
    return mc.gibbs_efficiency(DIMENSIONS, s.shared_correlation, s.n_sweeps, s.scan, s.seed)


def efficiency_numbers(s: Any, run: Any) -> dict[str, mc.Comparison]:
    """The ESS of the easiest case and of the hardest."""
    numbers = {}
    for key, case in (("first", 0), ("last", -1)):
        where = (
            f"ρ = {run.correlations[case]:g}" if s.view == "correlation" else f"{run.dims[case]} dimensions"
        )
        gibbs, exact, walk = (
            np.round(run.n_sweeps * ess[case]) for ess in (run.gibbs, run.exact, run.metropolis)
        )
        numbers[f"ess_{key}"] = mc.Comparison(f"Gibbs ESS, {where}", gibbs, exact)
        numbers[f"ess_metropolis_{key}"] = mc.Comparison(f"Metropolis ESS, {where}", walk, missing="stuck")
    return numbers


def run_check(s: Any) -> Any:
    target = plane_target(s)

    def example() -> np.ndarray:
        mistake: Any = "simultaneous" if s.example == "faulty" else None
        return mc.gibbs(target, 5_000, rng=0, mistake=mistake, max_work=MAX_PAGE_WORK).draws

    return checked_draws(s, target, example)
