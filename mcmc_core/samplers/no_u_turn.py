"""The No-U-Turn sampler (NUTS): Hamiltonian Monte Carlo that finds its own path length and step size.

The path doubles again and again, forwards or backwards in time at random, until its ends ``-`` and ``+``
start to come closer: ``(x+ - x-) . r- < 0`` or ``(x+ - x-) . r+ < 0``. A new half that has such a U-turn
within it, or diverges, is thrown away whole, which keeps the choice of path reversible. Otherwise it offers
one of its points, picked by the weights ``exp(-H)``, and the draw moves there with probability
``min(1, W_new / W_old)``, the ratio of the two halves' total weights.

Hoffman and Gelman (2014), algorithm 6, with the weights of Betancourt (2017), appendix A, in place of a
slice.
"""

import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.accept import accepts
from mcmc_core.arrays import Floats
from mcmc_core.compiled import inlined, jitable, kernel
from mcmc_core.randomness import Seed
from mcmc_core.samplers.leapfrog import (
    INNER_U_TURN,
    SLOPE,
    SOUND,
    U_TURN,
    R,
    X,
    copy_puck,
    health,
    kinetic_energy,
    leapfrog,
    longest_step,
    walls_of,
)
from mcmc_core.samplers.plan import Plan
from mcmc_core.samplers.trees import NutsRun
from mcmc_core.samplers.tuning import chance, checked_goal, dual_average, first_step_size, within_limits
from mcmc_core.samplers.vectors import copy_into, draw_normal
from mcmc_core.targets.program import gradient
from mcmc_core.targets.target import Target

MAX_DEPTH = 14  # doublings
_WINDOWS = (0.1, 0.15, 0.25, 0.45, 0.75)  # shares of the adaptation; the scales are measured between each two


@kernel
def nuts_loop(
    target: Any,
    x: Floats,
    rng: np.random.Generator,
    n_adapt: int,
    eps: float,
    goal: float,
    walls: Floats,
    record: Any,
) -> float:
    """Run from ``x``, and return the step size to go on with."""
    draws, step_sizes, scales, momenta, reach, ending, mean_acceptance, turn_span = record[:8]
    directions, log_ratio, u, picks = record[8:]
    dim, max_depth = len(x), directions.shape[1]
    here, offer = np.empty((3, dim)), np.empty((3, dim))
    ends, firsts = np.empty((2, 3, dim)), np.empty((max_depth, 3, dim))
    first_eps, memory = eps, np.zeros(3)
    copy_into(here[X], x)
    log_p = gradient(target, here[X], here[SLOPE])
    for t in range(len(draws)):
        draw_normal(here[R], rng)
        copy_into(momenta[t], here[R])
        copy_puck(ends[0], here)
        copy_puck(ends[1], here)
        energy, log_w_old, total_acceptance, pick = kinetic_energy(here) - log_p, 0.0, 0.0, 0

        for depth in range(max_depth):
            side = int(rng.random() < 0.5)
            direction = directions[t, depth] = 2 * side - 1
            ending[t], n_new, turn_span[t], log_w_new, leap, log_p_offer, acceptance = new_half(
                target, ends[side], direction * eps, scales[t], walls, depth, energy, rng, offer, firsts
            )
            total_acceptance += acceptance
            if ending[t] == SOUND:
                log_ratio[t, depth], u[t, depth] = log_w_new - log_w_old, rng.random()
                if accepts(log_ratio[t, depth], u[t, depth]):
                    copy_puck(here, offer)
                    log_p, pick = log_p_offer, direction * (reach[t, side] + leap)
                log_w_old = _log_add(log_w_old, log_w_new)
                if has_turned(ends[0], ends[1], eps, scales[t]):
                    ending[t] = U_TURN
            reach[t, side], picks[t, depth] = reach[t, side] + n_new, pick
            if ending[t] != SOUND:
                break

        copy_into(draws[t], here[X])
        step_sizes[t], mean_acceptance[t] = eps, total_acceptance / (reach[t, 0] + reach[t, 1])
        if t < n_adapt:
            trial, smoothed = dual_average(first_eps, mean_acceptance[t] - goal, memory)
            eps = min(trial if t + 1 < n_adapt else smoothed, longest_step(scales[t], walls))
    return eps


@inlined
def new_half(
    target: Any,
    end: Floats,
    eps: float,
    scale: Floats,
    walls: Floats,
    depth: int,
    energy: float,
    rng: np.random.Generator,
    offer: Floats,
    firsts: Floats,
) -> tuple[int, int, int, float, int, float, float]:
    """Move ``end`` on by up to ``2^depth`` leapfrog steps, and pick one of the new points into ``offer``.

    The half is a binary tree: every aligned stretch of 2, 4, 8... points is checked for a U-turn once
    complete, and ``firsts[k]`` holds the first point of the open stretch of ``2^k``. Returns the ending, the
    steps taken, the length of the stretch that turned, the log weight, the offer's step and log p~, and the
    sum of ``A``.
    """
    log_w, leap, log_p_offer, acceptance = -math.inf, 0, 0.0, 0.0
    for n in range(1, (1 << depth) + 1):
        log_p = leapfrog(target, end, eps, scale, walls)
        error = kinetic_energy(end) - log_p - energy
        acceptance += chance(-error)
        ending = health(end, log_p, error)
        if ending != SOUND:
            return ending, n, 0, log_w, leap, log_p_offer, acceptance
        log_w = _log_add(log_w, -error)
        if accepts(-error - log_w, rng.random()):
            copy_puck(offer, end)
            leap, log_p_offer = n, log_p
        for k in range(1, depth + 1):
            place = n & ((1 << k) - 1)
            if place > 1:
                break
            if place == 1:
                copy_puck(firsts[k], end)
            elif has_turned(firsts[k], end, eps, scale):
                return INNER_U_TURN, n, 1 << k, log_w, leap, log_p_offer, acceptance
    return SOUND, 1 << depth, 0, log_w, leap, log_p_offer, acceptance


@kernel
def has_turned(first: Floats, last: Floats, eps: float, scale: Floats) -> bool:
    """Whether either end of a stretch, walked in steps of ``eps``, is heading towards the other."""
    at_first, at_last = 0.0, 0.0
    for i in range(len(scale)):
        gap = (last[X, i] - first[X, i]) / (eps * scale[i])
        at_first, at_last = at_first + gap * first[R, i], at_last + gap * last[R, i]
    return at_first < 0 or at_last < 0


@jitable
def _log_add(a: float, b: float) -> float:
    return max(a, b) + math.log(1 + math.exp(-abs(a - b)))


def nuts(
    target: Target,
    n_steps: int = 1_000,
    start: ArrayLike | None = None,
    n_chains: int = 1,
    rng: Seed = None,
    *,
    step_size: float | None = None,
    n_adapt: int | None = None,
    acceptance_goal: float = 0.9,
    max_depth: int = 10,
    learn_scales: bool = True,
) -> NutsRun:
    """Adapting tunes the step size and, with ``learn_scales``, measures each coordinate in its own sd."""
    first_eps, usual = first_step_size(step_size, 0.25)
    goal = checked_goal(acceptance_goal)
    max_depth = checks.count("The most doublings", max_depth, high=MAX_DEPTH)
    checks.flag("learn_scales", learn_scales)
    plan = Plan.checked(target, n_steps, start, n_chains, rng, n_adapt, usual, width=max_depth // 2)
    record, walls = NutsRun.tables(plan, max_depth), walls_of(target)
    cuts = [round(share * plan.n_adapt) for share in _WINDOWS] if learn_scales and plan.n_adapt >= 100 else []

    for c, chain_rng in enumerate(plan.rngs):
        x, eps = plan.starts[c], first_eps
        scale: Floats = np.ones(target.dim)
        for begin, end in itertools.pairwise([0, *cuts, plan.n_steps]):
            record["scales"][c, begin:end] = scale
            rows = tuple(table[c, begin:end] for table in record.values())
            eps = target.run(nuts_loop, x, chain_rng, min(plan.n_adapt, end) - begin, eps, goal, walls, rows)
            x = record["draws"][c, end - 1]
            if begin > 0 and end in cuts:
                eps, scale = _rescaled(eps, scale, record["draws"][c, begin:end])

    n_gradients = record["reach"].sum(axis=2)
    n_gradients[:, [0, *cuts]] += 1
    return NutsRun(**record, **plan.fields((1 + target.gradient_cost) * n_gradients, setup=0))


def _rescaled(eps: float, scale: Floats, draws: Floats) -> tuple[float, Floats]:
    """Scales moved towards the draws' sd, and the step size that makes no coordinate's step longer."""
    sd = (draws - draws[0]).std(axis=0)
    if not sd.all():  # the chain did not move
        return eps, scale
    growth = sd / scale
    common = np.exp(np.log(growth).mean())
    growth = common * (growth / common) ** (len(draws) / (len(draws) + 5))  # few draws say little about shape
    return within_limits(eps / float(growth.max())), scale * growth
