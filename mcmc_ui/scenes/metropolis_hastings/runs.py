"""From the page's settings to runs and numbers. This is also the code of the exported script."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_ui.scenes.check_draws import checked_draws
from mcmc_ui.scenes.target_choice import chosen_target

MISTAKES = ("drop_rejected", "no_hastings", "redraw", "keep_burn_in")
MAX_REPEATED_STEPS = 20_000  # in each of the 200 runs


def step_unit(s: Any) -> float:
    """What 1 on the step size slider stands for: 1, unless the target is very narrow or very wide."""
    spread = mc.typical_step(chosen_target(s), mc.RandomWalk()) / 2.4
    return 1.0 if s.proposal == "lognormal" or 0.01 <= spread <= 100 else 10.0 ** round(math.log10(spread))


def chosen_proposal(s: Any) -> Any:
    sigma = s.sigma * step_unit(s)
    if s.proposal == "drift":
        return mc.DriftingWalk(sigma, drift=s.drift * sigma)
    if s.proposal == "independence":
        median = float(chosen_target(s).sketch.marginal(0).quantile(0.5))
        return mc.Independence(sigma, centre=median if s.centre is None else s.centre)
    walks = {"normal": mc.RandomWalk, "uniform": mc.UniformWalk, "cauchy": mc.CauchyWalk}
    return walks.get(s.proposal, mc.LogNormalWalk)(sigma)


def lengths(s: Any) -> tuple[int, int]:
    """The number of steps and the burn-in, which is cut to half of a run that it would swallow."""
    n_steps = min(s.n_steps, MAX_REPEATED_STEPS) if s.repeat else s.n_steps
    return n_steps, s.burn_in if s.burn_in < n_steps else n_steps // 2


def chosen_mistake(s: Any) -> Any:
    switched_on = [name for name in MISTAKES if getattr(s, name)]
    if len(switched_on) > 1:
        raise mc.InputError("Make one mistake at a time, so that its effect is plain. Switch the others off.")
    return switched_on[0] if switched_on else None


def sample(s: Any, mistake: Any = None, thin: int = 1) -> Any:
    """A chain and the diagnoses of its mean and variance or, with the switch on, 200 chains' estimates."""
    target, proposal = chosen_target(s), chosen_proposal(s)
    n_steps, burn_in = lengths(s)
    thin = min(thin, n_steps)
    options = {"start": s.start, "rng": s.seed, "mistake": mistake}
    if s.repeat:
        return mc.repeat_metropolis(target, proposal, n_steps, burn_in, thin, s.moment, **options)
    run = mc.metropolis_hastings(target, proposal, n_steps, **options)
    return run, mc.diagnose_moments(run.kept(burn_in, thin), target)


def run_walk(s: Any) -> Any:
    return sample(s)


def if_known(exact: float, digits: int) -> float | str:
    return "cannot be computed" if math.isnan(exact) else float(f"{exact:.{digits}g}")


def acceptance_number(s: Any, run: mc.MetropolisRun, label: str = "Acceptance rate") -> mc.Comparison:
    exact = mc.long_run(run.target, run.proposal).acceptance_rate if run.target.has_exact else "not known"
    return mc.Comparison(label, run.acceptance(lengths(s)[1]), exact, percent=True)


def ess_number(diagnoses: Any, label: str) -> mc.Comparison:
    return replace(mc.mixing_numbers(diagnoses)["ess"], label=label)


def walk_numbers(s: Any, result: Any) -> dict[str, mc.Comparison]:
    if s.repeat:
        return result.comparisons()
    run, diagnoses = result
    exact_time = (
        mc.long_run(run.target, run.proposal).autocorrelation_time if run.target.has_exact else math.nan
    )
    mixing = mc.mixing_numbers(diagnoses)
    time = float(f"{diagnoses[0].autocorrelation_time:.3g}")
    numbers = {
        "acceptance": acceptance_number(s, run),
        "mean": diagnoses[0].comparison("Mean"),
        "variance": diagnoses[1].comparison("Variance"),
        "ess": mixing["ess"],
    }
    if run.n_chains > 1:
        return numbers | {"rhat": mixing["rhat"]}
    help = "steps for one independent draw of x"
    tau = mc.Comparison(
        "Autocorrelation time", time, if_known(exact_time, 3), missing=mixing["ess"].missing, help=help
    )
    return numbers | {"tau": tau}


def run_chains(s: Any) -> Any:
    target = chosen_target(s)
    starts = mc.spread_out(target, s.n_chains, first=s.start) if s.spread else s.start
    if starts is None:
        starts = target.start
    run = mc.metropolis_hastings(target, chosen_proposal(s), s.n_steps, starts, s.n_chains, rng=s.seed)
    return run, mc.diagnose_moments(run.kept(lengths(s)[1]), target)


def run_mistake(s: Any) -> Any:
    """The correct result, the changed one on the same seed, and the distribution that the mistake samples."""
    mistake, limit = chosen_mistake(s), None
    changed = sample(s, mistake, s.thin) if mistake or s.thin > 1 else None
    if mistake:
        try:
            limit = mc.mistaken_distribution(chosen_target(s), chosen_proposal(s), mistake)
            limit.verify()
        except mc.InputError:  # the chain drifts away for ever, or too far to follow
            limit = None
    return sample(s), changed, limit


def mistake_numbers(s: Any, result: Any) -> dict[str, mc.Comparison]:
    correct, changed, limit = result
    suffix, remark = ("_wrong", ", with the mistake") if chosen_mistake(s) else ("_thinned", ", thinned")
    numbers: dict[str, mc.Comparison] = {}
    for outcome, ending, label in ((correct, "", ""), (changed, suffix, remark)):
        if outcome is not None and s.repeat:
            numbers |= outcome.comparisons(ending, label)
        elif outcome is not None:
            numbers[f"mean{ending}"] = outcome[1][0].comparison(f"Mean{label}")
            numbers[f"variance{ending}"] = outcome[1][1].comparison(f"Variance{label}")
            if s.thin > 1:
                numbers[f"ess{ending}"] = ess_number(outcome[1], f"ESS{label}")
    if limit is not None:
        numbers["limit"] = mc.Comparison(
            f"The mistaken {s.moment} tends to",
            getattr(limit, s.moment),
            missing="nothing",
            help="in an endless run, by quadrature",
        )
    return numbers


def run_race(s: Any) -> Any:
    target, proposal = chosen_target(s), chosen_proposal(s)
    sigmas = proposal.sigma * s.ratio ** np.array([-1.0, 0.0, 1.0])
    runs = mc.race_step_sizes(target, proposal, sigmas, s.n_steps, start=s.start, rng=s.seed)
    return [(run, mc.diagnose_moments(run.kept(lengths(s)[1]), target)) for run in runs]


def race_numbers(s: Any, racers: Any) -> dict[str, mc.Comparison]:
    numbers = {}
    for size, (run, diagnoses) in zip(("small", "medium", "large"), racers, strict=True):
        numbers[f"acceptance_{size}"] = acceptance_number(s, run, f"Accepted, {size} steps")
        numbers[f"mean_{size}"] = diagnoses[0].comparison(f"Mean, {size} steps")
        numbers[f"ess_{size}"] = ess_number(diagnoses, f"ESS, {size} steps")
    return numbers


def run_sweep(s: Any) -> Any:
    """Round step sizes, over two powers of ten on each side of a typical one."""
    target, proposal = chosen_target(s), chosen_proposal(s)
    middle = round(5 * math.log10(mc.typical_step(target, proposal)))
    sigmas = [(1, 1.5, 2.4, 4, 6)[k % 5] * 10.0 ** (k // 5) for k in range(middle - 10, middle + 9)]
    return mc.sweep_step_size(target, proposal, sigmas, *lengths(s), start=s.start, rng=s.seed)


def sweep_numbers(s: Any, sweep: Any) -> dict[str, mc.Comparison]:
    if (best := sweep.best) is None:
        return {"best_sigma": mc.Comparison("Best step size", math.nan, missing="none found")}
    return {
        "best_sigma": mc.Comparison("Best step size", sweep.sigmas[best]),
        "acceptance": mc.Comparison(
            "Its acceptance rate",
            sweep.acceptance_rate[best],
            if_known(sweep.exact_acceptance_rate[best], 4),
            percent=True,
        ),
        "ess": mc.Comparison(
            "Its effective sample size", float(np.round(sweep.ess[best])), if_known(sweep.exact_ess[best], 3)
        ),
    }


def run_check(s: Any) -> Any:
    target = chosen_target(s)

    def example() -> np.ndarray:
        proposal = mc.RandomWalk(mc.typical_step(target, mc.RandomWalk()))
        mistake: Any = "drop_rejected" if s.example == "faulty" else None
        return mc.metropolis_hastings(target, proposal, 100_000, rng=0, mistake=mistake).kept()

    return checked_draws(s, target, example)
