"""The Metropolis-adjusted Langevin algorithm (MALA): a random walk that drifts uphill.

The proposal is ``x' ~ N(x + (eps^2 / 2) grad log p~(x), eps^2 I)``. It is not symmetric, so

    A = min(1, [p~(x') q(x | x')] / [p~(x) q(x' | x)]).

On a steep slope the drift would overshoot so far that the chain never moved again. So it is cut to at most
the typical length of the noise, ``eps sqrt(dim)``, both ways alike.

Roberts and Tweedie (1996), who also truncate the drift; Roberts and Rosenthal (1998) for the goal of 0.574.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.accept import accepts
from mcmc_core.arrays import Bools, Floats
from mcmc_core.compiled import inlined, kernel
from mcmc_core.randomness import Seed
from mcmc_core.samplers.plan import Plan, Record
from mcmc_core.samplers.record import ProposalRun
from mcmc_core.samplers.tuning import chance, checked_goal, first_step_size, nudged
from mcmc_core.samplers.vectors import add_into, copy_into, dot, draw_normal
from mcmc_core.targets.program import gradient
from mcmc_core.targets.target import Target


@inlined
def drift(out: Floats, x: Floats, slope: Floats, eps: float) -> None:
    """Write the centre of the proposal from ``x`` into ``out``."""
    factor, steepness = eps**2 / 2, math.sqrt(dot(slope, slope) / len(x))
    add_into(out, x, eps / steepness if factor * steepness > eps else factor, slope)


@kernel
def mala_loop(
    target: Any, x: Floats, rng: np.random.Generator, n_adapt: int, eps: float, goal: float, record: Any
) -> None:
    draws, proposed, log_ratio, u, accepted, step_sizes, centres, centres_back, log_hastings = record
    slope, slope_proposed, z, memory = np.empty(len(x)), np.empty(len(x)), np.empty(len(x)), np.zeros(2)
    log_p = gradient(target, x, slope)
    for t in range(len(draws)):
        drift(centres[t], x, slope, eps)
        draw_normal(z, rng)
        add_into(proposed[t], centres[t], eps, z)
        log_q_forward = -dot(z, z) / 2

        log_p_proposed = gradient(target, proposed[t], slope_proposed)
        drift(centres_back[t], proposed[t], slope_proposed, eps)
        add_into(z, x, -1.0, centres_back[t])  # the noise that the way back would take
        log_hastings[t] = -dot(z, z) / (2 * eps**2) - log_q_forward

        log_ratio[t], u[t], step_sizes[t] = log_p_proposed - log_p + log_hastings[t], rng.random(), eps
        accepted[t] = accepts(log_ratio[t], u[t])
        if accepted[t]:
            copy_into(x, proposed[t])
            copy_into(slope, slope_proposed)
            log_p = log_p_proposed
        copy_into(draws[t], x)
        if t < n_adapt:
            eps = nudged(eps, chance(log_ratio[t]) - goal, memory)


@dataclass(frozen=True, eq=False)
class LangevinRun(ProposalRun):
    centres: Floats  # (chain, step, dim): the current point plus its drift
    centres_back: Floats  # the proposed point plus its own drift
    log_hastings: Floats  # (chain, step): log q(x | x') - log q(x' | x)

    @property
    def is_cut(self) -> Bools:
        """(chain, step): whether the drift was cut to its greatest length."""
        length = np.linalg.norm(self.centres - self.current, axis=2)
        return np.isclose(length, self.step_sizes * math.sqrt(self.dim), rtol=1e-6, atol=0)


def mala(
    target: Target,
    n_steps: int = 10_000,
    start: ArrayLike | None = None,
    n_chains: int = 1,
    rng: Seed = None,
    *,
    step_size: float | None = None,
    n_adapt: int | None = None,
    acceptance_goal: float = 0.574,
) -> LangevinRun:
    """``step_size`` is ``eps``. By default it is tuned until the acceptance rate meets the goal."""
    eps, usual = first_step_size(step_size, 0.5)
    goal = checked_goal(acceptance_goal)
    plan = Plan.checked(target, n_steps, start, n_chains, rng, n_adapt, usual)
    record: Record = plan.proposal_record() | {
        "centres": plan.table(target.dim),
        "centres_back": plan.table(target.dim),
        "log_hastings": plan.table(),
    }
    plan.run(mala_loop, record, eps, goal)
    cost = 1 + target.gradient_cost
    return LangevinRun(**record, **plan.fields(cost, setup=cost))
