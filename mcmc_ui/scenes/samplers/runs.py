"""From the page's settings to runs and numbers. This is also the code of the exported script."""

import math
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_ui.scenes.plane_choice import plane_target


def warm_up_of(s: Any) -> int:
    return min(s.warm_up, s.n_steps // 2)


def chosen_start(s: Any, target: mc.Target) -> list[float]:
    given = (s.start_x, s.start_y)
    return [usual if given[axis] is None else given[axis] for axis, usual in enumerate(target.start)]


def sample(s: Any, target: mc.Target) -> Any:
    start, n_adapt = chosen_start(s, target), warm_up_of(s)
    if s.sampler == "adaptive":
        return mc.adaptive_metropolis(target, s.n_steps, start, rng=s.seed, n_adapt=n_adapt)
    if s.sampler == "evolution":
        starts, gamma = None if s.spread_out else start, None if s.tuned else s.step_size
        return mc.differential_evolution(target, s.n_steps, starts, s.population, s.seed, step_size=gamma)
    options = {"rng": s.seed, "n_adapt": n_adapt} if s.tuned else {"rng": s.seed, "step_size": s.step_size}
    if s.sampler == "slice":
        return mc.slice_sample(target, s.n_steps, start, **options)
    if s.sampler == "tempering":
        return mc.parallel_tempering(
            target, s.n_steps, start, n_rungs=s.n_rungs, hottest=s.hottest, **options
        )
    if s.sampler == "mala":
        return mc.mala(target, s.n_steps, start, **options)
    if s.sampler == "hmc":
        options |= {"n_leapfrog": s.n_leapfrog, "jitter": 0.5 if s.jitter else 0.0}
        return mc.hmc(target, s.n_steps, start, acceptance_goal=s.goal, **options)
    return mc.nuts(target, s.n_steps, start, acceptance_goal=s.goal, max_depth=s.max_depth, **options)


def run_one(s: Any) -> Any:
    """The run, and the review of its draws after the warm-up."""
    run = sample(s, plane_target(s, None))
    n_divergent = int(run.divergent[:, warm_up_of(s) :].sum()) if s.sampler in ("hmc", "nuts") else 0
    return run, mc.review_draws(run.kept(warm_up_of(s)), run.target, n_divergent)


def one_numbers(s: Any, result: Any) -> dict[str, mc.Comparison]:
    run, review = result
    numbers = {}
    for axis, name in enumerate(run.names):
        suffix = "_y" * axis
        numbers[f"mean{suffix}"] = review.moments[axis].comparison(f"Mean of {name}")
        numbers[f"variance{suffix}"] = review.moments[run.dim + axis].comparison(f"Variance of {name}")
    for k, mode in enumerate(review.modes[:4], start=1):
        numbers[f"mode_{k}"] = mode.comparison(f"Share of mode {k}", percent=True)
    numbers |= mc.mixing_numbers(review.diagnoses)
    numbers["evaluations"] = mc.Comparison(
        "Evaluations", int(run.evaluations.sum()), help="of the density and its gradient"
    )
    if s.sampler in ("adaptive", "evolution", "mala", "hmc"):
        numbers["acceptance"] = mc.Comparison("Accepted", run.acceptance(warm_up_of(s)), percent=True)
    if s.sampler in ("hmc", "nuts"):
        numbers["divergences"] = mc.Comparison("Divergences", review.n_divergent, help="after the warm-up")
    if review.n_divergent:
        steps, where = run.divergences(run.paths())
        numbers["divergence_at"] = mc.Comparison(
            f"Typical {run.names[-1]} of a divergence", float(np.median(where[steps >= warm_up_of(s), -1]))
        )
    if s.sampler == "tempering":
        numbers["swaps"] = mc.Comparison(
            "Swaps accepted", float(run.swap_rates.min()), percent=True, help="by the worst pair of rungs"
        )
    return numbers


def run_race(s: Any) -> Any:
    target = plane_target(s, None)
    return mc.race_samplers(target, s.racers, s.budget, chosen_start(s, target), s.seed)


def race_numbers(s: Any, race: Any) -> dict[str, mc.Comparison]:
    numbers = {}
    for key, lane in race.lanes.items():
        numbers[f"efficiency_{key}"] = mc.Comparison(
            f"{lane.title}: ESS per 1,000 evaluations",
            float(f"{1000 * lane.ess_per_evaluation:.3g}"),
            help=lane.fault or ("the winner" if key == race.winner else ""),
        )
    for key, lane in race.lanes.items():
        numbers[f"distance_{key}"] = mc.Comparison(
            f"{lane.title}: distance from exact", round(float(lane.distance[-1]), 4), missing="not known"
        )
    return numbers


def run_dimensions(s: Any, progress: Any = None) -> Any:
    return mc.efficiency_by_dimension(
        s.climbers, correlation=s.shared_correlation, budget=s.dimension_budget, rng=s.seed, progress=progress
    )


def dimension_numbers(s: Any, scaling: Any) -> dict[str, mc.Comparison]:
    numbers = {}
    for key in s.climbers:
        numbers[f"cost_{key}"] = mc.Comparison(
            f"{mc.ENTRANTS[key].title}: cost at d = 100",
            float(np.round(1 / scaling.efficiency(key)[-1])) if scaling.mixed[key][-1] else math.nan,
            missing="not mixed",
            help="evaluations for one effective draw",
        )
    for key in s.climbers:
        numbers[f"slope_{key}"] = mc.Comparison(
            f"{mc.ENTRANTS[key].title}: slope",
            round(scaling.slope(key), 2),
            scaling.limiting_slope(key),
            exact_label="theory, for large d",
            missing="not mixed",
        )
    return numbers


def run_acceptance(s: Any) -> Any:
    return mc.best_acceptance(n_steps=s.walk_steps, rng=s.seed)


def acceptance_numbers(s: Any, sweep: Any) -> dict[str, mc.Comparison]:
    return {
        f"best_{dim}": mc.Comparison(f"Best acceptance rate, d = {dim}", best, exact, percent=True)
        for dim, best, exact in zip(sweep.dims, sweep.best, sweep.exact_best.tolist(), strict=True)
    }
