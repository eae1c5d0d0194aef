"""Parallel tempering: hot copies of the target cross its valleys, and hand their finds down a ladder.

The rung at temperature ``T`` makes a random walk on ``p~^(1/T)``, which is flatter the hotter it is. After
each walk, neighbouring rungs ``k`` and ``k + 1`` propose to swap states, and accept with probability

    A = min(1, [p~(x_k+1) / p~(x_k)] ^ (1/T_k - 1/T_k+1)).

Only the rung at ``T = 1`` gives draws. Even and odd pairs take turns, which keeps a state moving the same
way.

Geyer (1991); the alternating swaps are from Okabe, Kawata, Okamoto and Mikami (2001).
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcmc_core import checks
from mcmc_core.accept import accepts
from mcmc_core.arrays import Bools, Floats
from mcmc_core.compiled import kernel
from mcmc_core.lazy import cached_property
from mcmc_core.randomness import Seed
from mcmc_core.samplers.plan import Plan, Record, dimension_of
from mcmc_core.samplers.record import SamplerRun
from mcmc_core.samplers.tuning import chance, first_step_size, nudged, walk_goal
from mcmc_core.samplers.vectors import add_into, copy_into, draw_normal
from mcmc_core.targets.program import log_density
from mcmc_core.targets.target import Target

MAX_RUNGS = 100
MAX_TEMPERATURE = 1e12
USUAL_RUNGS = 5


@kernel
def tempering_loop(
    target: Any, start: Floats, rng: np.random.Generator, n_adapt: int, sigma: float, T: Floats, record: Any
) -> None:
    ladder, proposed, log_ratio, u, accepted, step_sizes, swap_log_ratio, swap_u, swapped = record
    n_rungs, dim = len(T), len(start)
    x, z, sigmas = np.empty((n_rungs, dim)), np.empty(dim), np.empty(n_rungs)
    log_p, memory = np.full(n_rungs, log_density(target, start)), np.zeros((n_rungs, 2))
    for k in range(n_rungs):
        copy_into(x[k], start)
        sigmas[k] = sigma * math.sqrt(T[k])  # heating widens a Gaussian by this much
    for t in range(len(ladder)):
        for k in range(n_rungs):
            draw_normal(z, rng)
            add_into(proposed[t, k], x[k], sigmas[k], z)
            log_p_proposed = log_density(target, proposed[t, k])
            log_ratio[t, k], u[t, k] = (log_p_proposed - log_p[k]) / T[k], rng.random()
            accepted[t, k], step_sizes[t, k] = accepts(log_ratio[t, k], u[t, k]), sigmas[k]
            if accepted[t, k]:
                copy_into(x[k], proposed[t, k])
                log_p[k] = log_p_proposed
            if t < n_adapt:
                sigmas[k] = nudged(sigmas[k], chance(log_ratio[t, k]) - walk_goal(dim), memory[k])

        for k in range(t % 2, n_rungs - 1, 2):
            swap_log_ratio[t, k] = (1 / T[k] - 1 / T[k + 1]) * (log_p[k + 1] - log_p[k])
            swap_u[t, k] = rng.random()
            swapped[t, k] = accepts(swap_log_ratio[t, k], swap_u[t, k])
            if swapped[t, k]:
                log_p[k], log_p[k + 1] = log_p[k + 1], log_p[k]
                for i in range(dim):
                    x[k, i], x[k + 1, i] = x[k + 1, i], x[k, i]
        for k in range(n_rungs):
            copy_into(ladder[t, k], x[k])


@dataclass(frozen=True, eq=False)
class TemperingRun(SamplerRun):
    """A chain is a whole ladder, and ``draws`` its coldest rung. Pair ``k`` is rungs ``k`` and ``k + 1``."""

    temperatures: Floats  # (rung,)
    ladder: Floats  # (chain, step, rung, dim), after the swaps
    proposed: Floats  # likewise
    log_ratio: Floats  # (chain, step, rung), like the next three
    u: Floats
    accepted: Bools
    step_sizes: Floats
    swap_log_ratio: Floats  # (chain, step, pair), like the next two; NaN when it is not the pair's turn
    swap_u: Floats
    swapped: Bools

    @cached_property
    def before_walk(self) -> Floats:
        """(chain, step, rung, dim): the ladder as each step finds it."""
        first = np.broadcast_to(self.starts[:, None, None], self.ladder[:, :1].shape)
        return np.concatenate([first, self.ladder[:, :-1]], axis=1)

    @property
    def before_swaps(self) -> Floats:
        return np.where(self.accepted[..., None], self.proposed, self.before_walk)

    @property
    def swap_rates(self) -> Floats:
        """(pair,): the share of swaps accepted after the adaptation; NaN if none was proposed."""
        steps = self.counted()
        n_tried = np.isfinite(self.swap_u[:, steps]).sum(axis=(0, 1))
        return self.swapped[:, steps].sum(axis=(0, 1)) / np.where(n_tried, n_tried, np.nan)

    def step_statistics(self) -> dict[str, NDArray[Any]]:
        hotter = {
            f"{name}_rung_{k + 1}": self.ladder[:, :, k, i]
            for k in range(1, len(self.temperatures))
            for i, name in enumerate(self.names)
        }
        swaps = {f"swapped_{k + 1}_{k + 2}": self.swapped[:, :, k] for k in range(self.swapped.shape[2])}
        return super().step_statistics() | hotter | swaps


def parallel_tempering(
    target: Target,
    n_steps: int = 10_000,
    start: ArrayLike | None = None,
    n_chains: int = 1,
    rng: Seed = None,
    *,
    n_rungs: int = USUAL_RUNGS,
    hottest: float = 50.0,
    step_size: float | None = None,
    n_adapt: int | None = None,
) -> TemperingRun:
    """Temperatures rise from 1 to ``hottest`` in equal ratios. ``step_size`` is that of the coldest walk."""
    n_rungs = checks.count("The number of rungs", n_rungs, low=2, high=MAX_RUNGS)
    temperatures = np.geomspace(
        1, checks.real("The hottest temperature", hottest, 1, MAX_TEMPERATURE), n_rungs
    )
    dim = dimension_of(target)
    sigma, usual = first_step_size(step_size, 1 / math.sqrt(dim))
    plan = Plan.checked(target, n_steps, start, n_chains, rng, n_adapt, usual, width=n_rungs * dim)
    record: Record = plan.proposal_record(n_rungs) | {
        "swap_log_ratio": plan.table(n_rungs - 1) + np.nan,
        "swap_u": plan.table(n_rungs - 1) + np.nan,
        "swapped": plan.table(n_rungs - 1, dtype=bool),
    }
    plan.run(tempering_loop, record, sigma, temperatures)
    record["ladder"], record["draws"] = record["draws"], record["draws"][:, :, 0].copy()
    return TemperingRun(**record, **plan.fields(cost=n_rungs, setup=1), temperatures=temperatures)
