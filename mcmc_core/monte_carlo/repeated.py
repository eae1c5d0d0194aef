"""Repeating a run many times, to tell its bias from its noise.

Each repeat keeps the textbook's error bar, believable or not, because how often that bar covers the
truth is the very thing being measured. Only where E[f] does not exist is there no bar at all.
"""

import math
from collections.abc import Callable

import numpy as np

from mcmc_core import checks
from mcmc_core.diagnostics.repeats import N_REPEATS, Repeats, repeat
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.monte_carlo.darts import PiDarts, darts_for_pi
from mcmc_core.monte_carlo.importance import ImportanceRun, weigh_draws
from mcmc_core.monte_carlo.integration import Average, average
from mcmc_core.monte_carlo.limits import MAX_REPEATED_DRAWS, MAX_REPEATED_WORK
from mcmc_core.monte_carlo.questions import Function, ask
from mcmc_core.monte_carlo.rejection import RejectionRun, kept_darts, throw_darts
from mcmc_core.monte_carlo.running import mean_estimate
from mcmc_core.monte_carlo.weights import normalise
from mcmc_core.randomness import Seed
from mcmc_core.targets.language.work import allowance


def repeat_average(run: Average | PiDarts, n_repeats: int = N_REPEATS, *, rng: Seed = None) -> Repeats:
    """Repeat a run of ``plain_monte_carlo`` or of ``darts_for_pi``."""
    if isinstance(run, PiDarts):
        n = len(run.inside)
        return _repeat(lambda stream: darts_for_pi(n, rng=stream).estimate, math.pi, n, n_repeats, rng)
    _check_kind(run, Average, "plain_monte_carlo")
    question, n = run.question, len(run.draws)
    return _repeat(lambda stream: average(question, n, stream).nominal, run.exact, n, n_repeats, rng)


def repeat_rejection(
    run: RejectionRun, f: Function = None, n_repeats: int = N_REPEATS, *, rng: Seed = None
) -> Repeats:
    """Repeat a rejection run with the same envelope, and estimate E[f] each time."""
    _check_kind(run, RejectionRun, "rejection_sample")
    question = ask(run.target, f)

    def once(stream: np.random.Generator) -> Estimate:
        z, _, kept, _ = throw_darts(run.target, run.proposal, run.log_k, len(run.accepted), stream)
        return mean_estimate(question.values(kept_darts(z, kept))) if kept.any() else Estimate(math.nan)

    return _repeat(once, question.exact, run.proposals.size, n_repeats, rng)


def repeat_importance(
    run: ImportanceRun,
    f: Function = None,
    n_repeats: int = N_REPEATS,
    *,
    self_normalised: bool = True,
    rng: Seed = None,
) -> Repeats:
    """Repeat an importance run with the same proposal, and estimate E[f] each time."""
    _check_kind(run, ImportanceRun, "importance_sample")
    self_normalised = checks.flag("self_normalised", self_normalised)
    question = ask(run.target, f)

    def once(stream: np.random.Generator) -> Estimate:
        draws, log_weights = weigh_draws(run.target, run.proposal, len(run.draws), stream)
        if log_weights.max() == -math.inf:
            return Estimate(math.nan if self_normalised else 0.0)
        again = ImportanceRun(run.target, run.proposal, draws, log_weights, *normalise(log_weights))
        return again.average(question, self_normalised).nominal

    return _repeat(once, question.exact, run.draws.size, n_repeats, rng)


def _repeat(
    once: Callable[[np.random.Generator], Estimate], exact: float | None, n: int, n_repeats: int, rng: Seed
) -> Repeats:
    n_repeats = checks.count("n_repeats", n_repeats, low=2)
    checks.count("Draws times repeats", n * n_repeats, high=MAX_REPEATED_DRAWS)
    too_costly = "These formulas are too long to work out so often. Take fewer draws, or simplify them."

    @allowance(MAX_REPEATED_WORK / n_repeats, lambda: InputError(too_costly))  # so the first run refuses
    def limited(stream: np.random.Generator) -> Estimate:
        estimate = once(stream)
        return Estimate(estimate.value) if exact is not None and math.isnan(exact) else estimate

    return repeat(limited, exact, n_repeats, rng)


def _check_kind(run: object, kind: type, maker: str) -> None:
    if not isinstance(run, kind):
        raise InputError(f"The run to repeat must come from {maker}, not be a {type(run).__name__}.")
