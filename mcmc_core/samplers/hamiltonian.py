"""Hamiltonian Monte Carlo: flick the puck, let it slide, and propose where it ends.

Draw a momentum ``r ~ N(0, I)`` and take ``L`` leapfrog steps. Exact motion would keep the energy ``H``, so
the end is accepted with probability ``A = min(1, exp(H_start - H_end))``, which is near 1 however far away
it is. The step size varies at random from path to path. A fixed one could bring the puck back to its start
every time, or be too long for some part of the target, which the chain would then never enter.

Duane, Kennedy, Pendleton and Roweth (1987); Neal (2011), "MCMC using Hamiltonian dynamics".
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.accept import accepts
from mcmc_core.arrays import Floats
from mcmc_core.compiled import kernel
from mcmc_core.randomness import Seed
from mcmc_core.samplers.leapfrog import (
    SLOPE,
    SOUND,
    R,
    X,
    copy_puck,
    health,
    kinetic_energy,
    leapfrog,
    longest_step,
    walls_of,
)
from mcmc_core.samplers.paths import PathRun
from mcmc_core.samplers.plan import Plan, Record
from mcmc_core.samplers.record import ProposalRun
from mcmc_core.samplers.tuning import chance, checked_goal, first_step_size, nudged
from mcmc_core.samplers.vectors import copy_into, draw_normal
from mcmc_core.targets.program import gradient
from mcmc_core.targets.target import Target

MAX_LEAPFROG = 10_000  # in one path
MAX_LEAPFROG_WORK = 2_000_000_000  # leapfrog steps x dimensions, in one run
USUAL_LEAPFROG = 10


@kernel
def hmc_loop(
    target: Any,
    x: Floats,
    rng: np.random.Generator,
    n_adapt: int,
    eps: float,
    goal: float,
    L: int,
    jitter: float,
    walls: Floats,
    record: Any,
) -> None:
    draws, proposed, log_ratio, u, accepted, step_sizes, scales, momenta, reach, ending = record
    here, puck, memory = np.empty((3, len(x))), np.empty((3, len(x))), np.zeros(2)
    copy_into(here[X], x)
    log_p = gradient(target, here[X], here[SLOPE])
    for t in range(len(draws)):
        draw_normal(here[R], rng)
        energy = kinetic_energy(here) - log_p
        step_sizes[t] = eps * (1 + jitter * (2 * rng.random() - 1))

        copy_puck(puck, here)
        log_p_proposed, error, scale = log_p, 0.0, scales[t]
        while reach[t, 1] < L and ending[t] == SOUND:
            log_p_proposed = leapfrog(target, puck, step_sizes[t], scale, walls)
            error = kinetic_energy(puck) - log_p_proposed - energy
            reach[t, 1], ending[t] = reach[t, 1] + 1, health(puck, log_p_proposed, error)

        log_ratio[t], u[t] = -error, rng.random()
        accepted[t] = accepts(log_ratio[t], u[t])
        copy_into(momenta[t], here[R])
        copy_into(proposed[t], puck[X])
        if accepted[t]:
            copy_puck(here, puck)
            log_p = log_p_proposed
        copy_into(draws[t], here[X])
        if t < n_adapt:
            eps = min(nudged(eps, chance(log_ratio[t]) - goal, memory), longest_step(scale, walls))


@dataclass(frozen=True, eq=False)
class HamiltonianRun(PathRun, ProposalRun):
    """``log_ratio`` is minus the energy error. A path stops early if it diverges or leaves the support."""


def hmc(
    target: Target,
    n_steps: int = 1_000,
    start: ArrayLike | None = None,
    n_chains: int = 1,
    rng: Seed = None,
    *,
    step_size: float | None = None,
    n_leapfrog: int = USUAL_LEAPFROG,
    jitter: float = 0.5,
    n_adapt: int | None = None,
    acceptance_goal: float = 0.9,
) -> HamiltonianRun:
    """Each path's step is uniform within the share ``jitter`` of ``step_size``, which is tuned if None."""
    eps, usual = first_step_size(step_size, 0.2)
    goal = checked_goal(acceptance_goal)
    L = checks.count("The number of leapfrog steps", n_leapfrog, high=MAX_LEAPFROG)
    plan = Plan.checked(target, n_steps, start, n_chains, rng, n_adapt, usual)
    work = L * plan.n_steps * plan.starts.size
    checks.count("Leapfrog steps × steps × chains × dimensions", work, high=MAX_LEAPFROG_WORK)
    record: Record = plan.proposal_record() | {
        "scales": plan.table(target.dim) + 1,
        "momenta": plan.table(target.dim),
        "reach": plan.table(2, dtype=np.int64),
        "ending": plan.table(dtype=np.int8),
    }
    plan.run(hmc_loop, record, eps, goal, L, checks.real("The jitter", jitter, 0, 0.99), walls_of(target))
    cost = 1 + target.gradient_cost
    return HamiltonianRun(**record, **plan.fields(cost * record["reach"][:, :, 1], setup=cost))
