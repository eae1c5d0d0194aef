"""Adaptive Metropolis: a random walk whose proposal learns the target's shape from the chain's own past.

The proposal is ``x' ~ N(x, s^2 C)``. After each adapting step, with a weight ``g`` that falls like ``1/t``,

    C <- (1 - g) (C + g (x - m)(x - m)'),    m <- m + g (x - m),

which makes ``m`` and ``C`` the mean and covariance of the draws so far. ``s`` follows the acceptance rate.
The loop holds ``C`` as ``L L'``, with ``L`` lower triangular, so that ``x' = x + s L z`` for normal ``z``.

Haario, Saksman and Tamminen (2001); the tuning of ``s`` is from Andrieu and Thoms (2008), algorithm 4.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.accept import accepts
from mcmc_core.arrays import Floats
from mcmc_core.compiled import kernel
from mcmc_core.randomness import Seed
from mcmc_core.samplers.plan import Plan, dimension_of
from mcmc_core.samplers.record import ProposalRun
from mcmc_core.samplers.tuning import MAX_STEP_SIZE, chance, first_step_size, nudged, walk_goal
from mcmc_core.samplers.vectors import add_into, copy_into, dot, draw_normal
from mcmc_core.targets.program import log_density
from mcmc_core.targets.target import Target

MAX_LEARNT_DIM = 1_000  # C has the square of this many entries
BEST_SCALE = 2.38  # over the root of the dimension, when C is a Gaussian target's own covariance


@kernel
def adaptive_loop(
    target: Any, x: Floats, rng: np.random.Generator, n_adapt: int, s: float, n_round: int, record: Any
) -> None:
    """The proposal stays round for ``n_round`` steps, while the chain finds the target and ``s`` its size."""
    draws, proposed, log_ratio, u, accepted, step_sizes, corners = record
    dim = len(x)
    L = np.zeros((dim if n_round < n_adapt else 0, dim))
    mean, z, memory = np.empty(dim), np.empty(dim), np.zeros(2)
    log_p = log_density(target, x)
    for t in range(len(draws)):
        draw_normal(z, rng)
        if t > n_round:
            _multiply(L, z, corners[t])
        add_into(proposed[t], x, s, z)
        log_p_proposed = log_density(target, proposed[t])
        log_ratio[t], u[t], step_sizes[t] = log_p_proposed - log_p, rng.random(), s
        accepted[t] = accepts(log_ratio[t], u[t])
        if accepted[t]:
            copy_into(x, proposed[t])
            log_p = log_p_proposed
        copy_into(draws[t], x)

        if t < n_adapt:
            s = nudged(s, chance(log_ratio[t]) - walk_goal(dim), memory)
            if t == n_round:  # the first guess at C is the one for which this step size is the best
                for i in range(dim):
                    mean[i], L[i, i] = x[i], s * math.sqrt(dim) / BEST_SCALE
                s = BEST_SCALE / math.sqrt(dim)
            elif t > n_round and dot(x, x) < MAX_STEP_SIZE**2:  # a runaway chain would overflow C
                # The first guess counts for more where C has more entries to learn.
                learn_covariance(L, mean, x, 1 / (t - n_round + 10 + dim**2), z)


@kernel
def learn_covariance(L: Floats, mean: Floats, x: Floats, g: float, v: Floats) -> None:
    """Take ``x`` into the mean and into ``L``, by rotating ``v = sqrt(g) (x - m)`` into its columns."""
    for i in range(len(x)):
        v[i] = math.sqrt(g) * (x[i] - mean[i])
        mean[i] += g * (x[i] - mean[i])
    fade = math.sqrt(1 - g)
    for j in range(len(x)):
        length = math.hypot(L[j, j], v[j])
        cos, sin = L[j, j] / length, v[j] / length
        for i in range(j, len(x)):
            L[i, j], v[i] = fade * (cos * L[i, j] + sin * v[i]), cos * v[i] - sin * L[i, j]


@kernel
def _multiply(L: Floats, z: Floats, corner: Floats) -> None:
    """Replace ``z`` by ``L z``, and record the corner of ``L`` that moves the first two coordinates."""
    for i in range(len(z) - 1, -1, -1):
        total = 0.0
        for j in range(i + 1):
            total += L[i, j] * z[j]
        z[i] = total
    for i in range(len(corner)):
        for j in range(i + 1):
            corner[i, j] = L[i, j]


@dataclass(frozen=True, eq=False)
class AdaptiveRun(ProposalRun):
    """``step_sizes`` holds ``s``. Shapes are recorded for the first two coordinates, or the only one."""

    corners: Floats  # (chain, step, 2, 2), of L
    n_round: int  # the index of the last step whose proposal is round

    @property
    def covariances(self) -> Floats:
        """(chain, step, 2, 2): ``C`` as each step used it."""
        return self.corners @ self.corners.swapaxes(-1, -2)

    @property
    def proposal_covariances(self) -> Floats:
        """``s^2 C``."""
        return self.step_sizes[..., None, None] ** 2 * self.covariances


def adaptive_metropolis(
    target: Target,
    n_steps: int = 10_000,
    start: ArrayLike | None = None,
    n_chains: int = 1,
    rng: Seed = None,
    *,
    step_size: float | None = None,
    n_adapt: int | None = None,
    learn_shape: bool = True,
) -> AdaptiveRun:
    """``step_size`` is the first ``s``. Without ``learn_shape``, it is a random walk that tunes its size."""
    dim = dimension_of(target)
    if checks.flag("learn_shape", learn_shape):
        checks.count("For learning a covariance, the dimension", dim, high=MAX_LEARNT_DIM)
    s, _ = first_step_size(step_size, 1 / math.sqrt(dim))
    plan = Plan.checked(target, n_steps, start, n_chains, rng, n_adapt, usual_n_adapt=500 * dim)
    n_round = min(plan.n_adapt // 8, 200) if learn_shape and plan.n_adapt else plan.n_steps
    shown = min(dim, 2)
    record = plan.proposal_record() | {"corners": plan.table(shown, shown) + np.eye(shown)}
    plan.run(adaptive_loop, record, s, n_round)
    return AdaptiveRun(**record, **plan.fields(cost=1, setup=1), n_round=n_round)
