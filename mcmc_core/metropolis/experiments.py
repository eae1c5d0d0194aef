"""Runs made to be compared: across step sizes, across thinnings, and across seeds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats
from mcmc_core.chains import check_size
from mcmc_core.diagnostics.convergence import chain_mean, ess_mean
from mcmc_core.diagnostics.moments import has_moment
from mcmc_core.diagnostics.repeats import MAX_REPEATS, N_REPEATS, Repeats, repeat
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.metropolis.proposals import MULTIPLY, Proposal
from mcmc_core.metropolis.record import MetropolisRun
from mcmc_core.metropolis.sampler import check_pair, metropolis_hastings
from mcmc_core.metropolis.theory import check_one_dimension, long_run
from mcmc_core.randomness import Seed, generator
from mcmc_core.targets.target import Target

MAX_STEP_SIZES = 200
MAX_EXPERIMENT_STEPS = 200_000_000  # over all the runs of one experiment
_N_TRACED = 500


def typical_step(target: Target, proposal: Proposal) -> float:
    """A first guess at the step size: 2.4 standard deviations, which is best for a normal target.

    Quantiles stand in for the standard deviation, so that it exists for any target.
    """
    check_one_dimension(target, proposal)
    low, high = target.sketch.marginal(0).quantile(np.array([0.16, 0.84]))
    if proposal.kind == MULTIPLY:
        low, high = np.log(np.maximum([low, high], np.finfo(float).tiny))
    return 2.4 * float(high - low) / 2


def race_step_sizes(
    target: Target,
    proposal: Proposal,
    sigmas: ArrayLike,
    n_steps: int = 10_000,
    rng: Seed = None,
    **options: Any,
) -> list[MetropolisRun]:
    """One run for each step size, all from the same start and with the same random numbers.

    ``options`` go to ``metropolis_hastings``.
    """
    sizes = _step_sizes(target, proposal, sigmas)
    n_steps, n_chains = check_size(n_steps, options.get("n_chains", 1), target.dim)
    check_size(n_steps, n_chains, target.dim * len(sizes))  # every run is kept
    seed = _shared_seed(rng)
    return [
        metropolis_hastings(target, proposal.with_step_size(s), n_steps, rng=seed, **options) for s in sizes
    ]


@dataclass(frozen=True, eq=False)
class StepSizeSweep:
    """Acceptance and the ESS of the mean at each step size, measured and exact (NaN where there is none)."""

    sigmas: Floats
    acceptance_rate: Floats
    ess: Floats
    exact_acceptance_rate: Floats
    exact_ess: Floats
    misleading: Bools  # the run disagrees with the target, so its measured ESS means nothing
    traces: Floats  # (step size, draw): how each run's first chain began

    @property
    def best(self) -> int | None:
        """The index of the most efficient step size, or None if no run can be believed.

        The exact ESS decides where it can, since a chain that never leaves its mode overrates itself.
        """
        ess = np.where(np.isnan(self.exact_ess), np.where(self.misleading, np.nan, self.ess), self.exact_ess)
        return None if np.isnan(ess).all() else int(np.nanargmax(ess))


def sweep_step_size(
    target: Target,
    proposal: Proposal,
    sigmas: ArrayLike,
    n_steps: int = 10_000,
    burn_in: int = 0,
    rng: Seed = None,
    **options: Any,
) -> StepSizeSweep:
    """Measure the first coordinate at each step size, on one seed. ``options`` go to the sampler."""
    sizes = _step_sizes(target, proposal, sigmas)
    _check_total(len(sizes), n_steps, options.get("n_chains", 1), target.dim)
    seed, rows, misleading, traces = _shared_seed(rng), [], [], []
    for sigma in sizes:
        run = metropolis_hastings(target, proposal.with_step_size(sigma), n_steps, rng=seed, **options)
        x = run.kept(burn_in)[:, :, 0]
        exact = (math.nan, math.nan)
        if target.dim == 1 and target.has_exact and run.mistake is None:
            limit = long_run(target, run.proposal)
            exact = (limit.acceptance_rate, x.size / limit.autocorrelation_time)
        rows.append((sigma, run.accepted[:, int(burn_in) :].mean(), ess_mean(x), *exact))
        misleading.append(target.dim == 1 and target.has_exact and _misses_the_median(target, x))
        traces.append(run.draws[0, :_N_TRACED, 0].copy())
    sizes_run, acceptance, ess, exact_acceptance, exact_ess = np.array(rows).T
    return StepSizeSweep(
        sizes_run, acceptance, ess, exact_acceptance, exact_ess, np.array(misleading), np.array(traces)
    )


def repeat_metropolis(
    target: Target,
    proposal: Proposal,
    n_steps: int = 10_000,
    burn_in: int = 0,
    thin: int = 1,
    moment: str = "mean",
    n_repeats: int = N_REPEATS,
    rng: Seed = None,
    **options: Any,
) -> Repeats:
    """The ``"mean"`` or ``"variance"`` from many independent runs. ``options`` go to the sampler."""
    check_one_dimension(target, proposal)
    power = 1 if checks.one_of("moment", moment, ("mean", "variance")) == "mean" else 2
    n_repeats = checks.count("The number of repeats", n_repeats, low=2, high=MAX_REPEATS)
    _check_total(n_repeats, n_steps, options.get("n_chains", 1), 1)
    has_error = has_moment(target, 0, 2 * power)

    def estimate(stream: np.random.Generator) -> Estimate:
        run = metropolis_hastings(target, proposal, n_steps, rng=stream, **options)
        if run.mistake == "drop_rejected" and not run.counted(burn_in, thin).any():
            return Estimate(math.nan)
        x = run.kept(burn_in, thin)[:, :, 0]
        result = chain_mean(x if power == 1 else (x - x.mean()) ** 2)
        return result if has_error else Estimate(result.value)

    return repeat(estimate, getattr(target.exact, moment) if target.has_exact else None, n_repeats, rng)


def _misses_the_median(target: Target, x: Floats) -> bool:
    below = chain_mean(x < target.exact.quantile(0.5))
    return math.isnan(below.standard_error) or below.disagrees_with(0.5)


def _step_sizes(target: Target, proposal: Proposal, sigmas: ArrayLike) -> Sequence[float]:
    check_pair(target, proposal)
    sizes = checks.finite_array("The step sizes", sigmas, ndim=1)
    checks.count("The number of step sizes", sizes.size, high=MAX_STEP_SIZES)
    return sizes.tolist()


def _check_total(n_runs: int, n_steps: int, n_chains: int, dim: int) -> None:
    total = n_runs * math.prod(check_size(n_steps, n_chains, dim)) * dim
    if total > MAX_EXPERIMENT_STEPS:
        raise InputError(
            f"These runs would take {total:,} steps in all, and the limit is {MAX_EXPERIMENT_STEPS:,}. "
            "Use fewer or shorter runs."
        )


def _shared_seed(rng: Seed) -> int:
    """A seed that can be used again, which a Generator cannot."""
    return rng if isinstance(rng, int) else int(generator(rng).integers(2**63))
