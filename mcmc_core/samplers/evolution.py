"""Differential-evolution MCMC: a population of chains, whose differences are each other's proposals.

Each member in turn picks two others, ``a`` and ``b``, and proposes ``x' = x + gamma (x_a - x_b) + e``, with a
very small noise ``e``. Once the population has the target's shape, so have its differences. The pair
``(b, a)`` is as likely as ``(a, b)``, so the proposal is symmetric and ``A = min(1, p~(x') / p~(x))``.
Every tenth generation has ``gamma = 1``, which carries a member from the mode of ``b`` to the mode of ``a``.

Ter Braak (2006), "A Markov chain Monte Carlo version of the genetic algorithm Differential Evolution".
"""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.accept import accepts
from mcmc_core.arrays import Floats, Ints
from mcmc_core.chains import MAX_CHAINS
from mcmc_core.compiled import kernel
from mcmc_core.errors import InputError
from mcmc_core.randomness import Seed
from mcmc_core.samplers.adaptive import BEST_SCALE
from mcmc_core.samplers.plan import Plan, Record, dimension_of
from mcmc_core.samplers.record import ProposalRun
from mcmc_core.samplers.tuning import first_step_size
from mcmc_core.samplers.vectors import add_into, copy_into, draw_normal
from mcmc_core.starts import log_densities
from mcmc_core.targets.program import log_density
from mcmc_core.targets.target import Target

LEAP_EVERY = 10  # generations
NOISE = 1e-3  # as a share of the first population's narrowest spread


@kernel
def evolution_loop(
    target: Any, x: Floats, rng: np.random.Generator, gamma: float, noise: float, record: Any
) -> None:
    """``x`` is the population, (member, dim), and the record's tables are (member, generation)."""
    draws, proposed, log_ratio, u, accepted, step_sizes, partners = record
    n, dim = x.shape
    log_p, e, difference = np.empty(n), np.empty(dim), np.empty(dim)
    for k in range(n):
        log_p[k] = log_density(target, x[k])
    for t in range(draws.shape[1]):
        for k in range(n):
            first, second = int((n - 1) * rng.random()), int((n - 2) * rng.random())
            a, b = (k + 1 + first) % n, (k + 1 + second + int(second >= first)) % n
            step_sizes[k, t] = 1.0 if (t + 1) % LEAP_EVERY == 0 else gamma
            draw_normal(e, rng)
            add_into(difference, x[a], -1.0, x[b])
            add_into(proposed[k, t], x[k], step_sizes[k, t], difference)
            add_into(proposed[k, t], proposed[k, t], noise, e)

            log_p_proposed = log_density(target, proposed[k, t])
            log_ratio[k, t], u[k, t] = log_p_proposed - log_p[k], rng.random()
            accepted[k, t] = accepts(log_ratio[k, t], u[k, t])
            if accepted[k, t]:
                copy_into(x[k], proposed[k, t])
                log_p[k] = log_p_proposed
            copy_into(draws[k, t], x[k])
            partners[k, t, 0], partners[k, t, 1] = a, b


@dataclass(frozen=True, eq=False)
class EvolutionRun(ProposalRun):
    """A chain is a member of the population, and a step a generation. ``step_sizes`` holds ``gamma``."""

    partners: Ints  # (chain, step, 2): a and b

    def seen_by(self, member: Ints, step: Ints, others: Ints) -> Floats:
        """Where ``others`` stood when ``member`` made its proposal: those before it had already moved."""
        return np.where((others < member)[..., None], self.draws[others, step], self.current[others, step])


def usual_population(dim: int) -> int:
    return max(10, 2 * dim)


def differential_evolution(
    target: Target,
    n_steps: int = 1_000,
    start: ArrayLike | None = None,
    n_chains: int | None = None,
    rng: Seed = None,
    *,
    step_size: float | None = None,
) -> EvolutionRun:
    """``n_chains`` is the size of the population, and ``step_size`` is ``gamma``.

    Members that start at one point have no differences, so they are first scattered around it.
    """
    dim = checks.count(
        "For a population to span it, the dimension", dimension_of(target), high=MAX_CHAINS - 2
    )
    n_chains = min(usual_population(dim), MAX_CHAINS) if n_chains is None else n_chains
    if checks.count("The number of chains", n_chains) < dim + 2:
        raise InputError(
            f"In {dim} dimension(s) the population needs at least {dim + 2} chains, or its differences "
            f"cannot point in every direction. {usual_population(dim)} is usual."
        )
    gamma, _ = first_step_size(step_size, BEST_SCALE / math.sqrt(2 * dim))
    plan = Plan.checked(target, n_steps, start, n_chains, rng, n_adapt=0, usual_n_adapt=0)
    starts, n_tries = _scattered(target, plan.starts, plan.rngs[1])
    plan = dataclasses.replace(plan, starts=starts)
    record: Record = plan.proposal_record() | {"partners": plan.table(2, dtype=np.int16)}
    noise = NOISE * float(starts.std(axis=0).min())
    target.run(evolution_loop, starts.copy(), plan.rngs[0], gamma, noise, tuple(record.values()))
    return EvolutionRun(**record, **plan.fields(cost=1, setup=1 + n_tries))


def _scattered(target: Target, starts: Floats, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """Starts whose differences span every direction, and the evaluations that each member took.

    A member moves by a random step, which is halved until the density there is not much lower.
    """
    n_tries = np.zeros(len(starts), dtype=int)
    if np.linalg.matrix_rank(starts - starts[0]) == target.dim:
        return starts, n_tries
    points, floor = starts.copy(), log_densities(target, starts) - target.dim - 2
    waiting = np.arange(1, len(starts))
    for size in 0.5 ** np.arange(200) * max(1.0, 1e-9 * np.abs(starts).max()):
        # Mirrored at the bounds, since few directions lead inwards from a corner.
        tried = starts[waiting] + size * rng.standard_normal((len(waiting), target.dim))
        tried = 2 * np.clip(tried, *target.bounds.T) - tried
        is_good = log_densities(target, tried) >= floor[waiting]
        n_tries[waiting] += 1
        points[waiting[is_good]] = tried[is_good]
        waiting = waiting[~is_good]
        if not len(waiting):
            break
    return points, n_tries + 1
