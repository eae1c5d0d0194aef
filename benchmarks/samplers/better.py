"""Slice sampling, adaptive Metropolis, differential evolution, tempering, MALA and HMC beside JAX libraries.

Both sides get the same target, start, step size and number of steps, in float64. The peer's whole run is
compiled beforehand, and records only positions. Its chains are batched, which is two or three times as
fast as running them one by one. Each side's draws must agree with the exact means and variances, and
ours must have about the peer's ESS or more, or the race is void.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import mcmc_core as mc
from benchmarks.race import Race, best_times

N_CHAINS = 4
BURN_IN = 0.25  # of the steps; adaptive Metropolis adapts in them


@dataclass(frozen=True)
class Course:
    name: str
    target: mc.Target
    log_p: Callable[[Any], Any]  # the same, in JAX
    walk: float  # a good size for a random walk's step; a slice is the root of the dimension times as wide
    eps: float  # a good step size for MALA; HMC takes half of it
    n_steps: int


def races() -> Iterator[Race]:
    import jax

    with jax.enable_x64(True):
        for course in _courses():
            yield from _races_on(course)


def _courses() -> Iterator[Course]:
    import jax.numpy as jnp

    def hills(x: Any) -> Any:
        return jnp.logaddexp(jnp.log(0.3) - 0.2 * x[0] ** 2, jnp.log(0.7) - 0.2 * (x[0] - 10) ** 2)

    def typed(x: Any) -> Any:
        return jnp.log(2 + jnp.cos(3 * x[0])) - x[0] ** 4 / 4 - x[1] ** 2 + x[0] * x[1]

    def gaussian(x: Any, rho: float = 0.1) -> Any:
        return -((x**2).sum() - rho * x.sum() ** 2 / (1 + (len(x) - 1) * rho)) / (2 * (1 - rho))

    formula = mc.Target.from_formula("(2 + cos(3x)) * exp(-x^4/4 - y^2 + x*y)")
    yield Course("two hills", mc.catalogue_target("bimodal"), hills, 10.0, 3.0, 80_000)
    yield Course("a typed formula", formula, typed, 1.5, 0.7, 10_000)
    yield Course("30-dimensional Gaussian", mc.gaussian_target(30, 0.1), gaussian, 0.42, 0.85, 12_000)


def _races_on(course: Course) -> Iterator[Race]:
    from benchmarks import jax_samplers as peers

    n, dim, walk, eps = course.n_steps, course.target.dim, course.walk, course.eps
    race = partial(_race, course)
    yield race(
        "Slice sampling", mc.slice_sample, peers.slice_sample, n // (2 * dim), step_size=walk * dim**0.5
    )
    yield race(
        "Adaptive Metropolis",
        mc.adaptive_metropolis,
        peers.adaptive_metropolis,
        n,
        step_size=walk,
        n_adapt=round(BURN_IN * n),
    )
    yield race(
        "Differential evolution",
        mc.differential_evolution,
        peers.differential_evolution,
        n // 5,
        population=max(10, 2 * dim),
        step_size=2.38 / math.sqrt(2 * dim),
    )
    ladder = {"n_rungs": 5, "hottest": 50 ** (1 / math.sqrt(dim))}
    yield race("Tempering", mc.parallel_tempering, peers.parallel_tempering, n // 2, step_size=walk, **ladder)
    yield race("MALA", mc.mala, peers.mala, n // 2, step_size=eps)
    yield race("HMC", mc.hmc, peers.hmc, n // 5, step_size=eps / 2, n_leapfrog=10, jitter=0.5)


def _race(
    course: Course, title: str, sampler: Any, peer: Any, n_steps: int, population: int = 0, **settings: Any
) -> Race:
    """Chains begin at random points in the bulk of the target. A population is one run, not several."""
    import jax

    target, n_chains = course.target, population or N_CHAINS
    levels = np.random.default_rng(0).uniform(0.02, 0.98, (target.dim, n_chains))
    starts = np.column_stack([target.exact.marginal(i).quantile(u) for i, u in enumerate(levels)])
    chain, key = partial(peer, course.log_p, n_steps, **settings), jax.random.key(0)
    compiled = jax.jit(chain if population else jax.vmap(chain))
    keys = key if population else jax.random.split(key, n_chains)

    def ours() -> np.ndarray:
        return sampler(target, n_steps, starts, n_chains, 0, **settings).draws

    def theirs() -> np.ndarray:
        draws = np.asarray(compiled(keys, starts))
        return draws.swapaxes(0, 1) if population else draws

    our_time, peer_time = best_times(ours, theirs, rounds=3)
    task, n = f"{title}, {course.name}", n_steps * n_chains
    library = "NumPyro" if population else "BlackJAX"
    if _checked_ess(ours(), target, task) < 0.7 * _checked_ess(theirs(), target, f"{library}'s {task}"):
        raise RuntimeError(f"{task}: our steps are worth less than {library}'s.")
    return Race(task, "step", our_time / n, library, peer_time / n)


def _checked_ess(draws: np.ndarray, target: mc.Target, who: str) -> float:
    """The mean bulk ESS of the coordinates, once their means and variances have been found right."""
    moments = mc.diagnose_moments(draws[:, round(BURN_IN * draws.shape[1]) :], target)
    ess = float(np.mean([moment.ess for moment in moments[: target.dim]]))
    if not ess > 100 or any(moment.disagrees for moment in moments):
        raise RuntimeError(f"{who} is wrong or has not mixed. {mc.judge(moments).sentence}")
    return ess
