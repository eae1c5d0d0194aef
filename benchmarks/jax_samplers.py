"""The peers of ``samplers/better.py``: each runs one chain from a key and a start, and returns its draws.

BlackJAX has slice sampling, MALA and HMC, and NumPyro differential evolution. For the other two, BlackJAX
supplies the Metropolis step and the rest is vectorised JAX, which is far faster than the loops of PINTS.
"""

from collections.abc import Callable
from typing import Any

import blackjax
import jax
import jax.numpy as jnp
from blackjax.mcmc import random_walk
from blackjax.mcmc.slice import fixed_order, stepping_out
from numpyro.infer import AIES

from mcmc_core.samplers.adaptive import BEST_SCALE
from mcmc_core.samplers.evolution import LEAP_EVERY
from mcmc_core.samplers.slice import MAX_WIDTHS

_add_step = random_walk.build_additive_step()


def _scan(step: Callable[..., Any], state: Any, key: Any, n_steps: int) -> tuple[Any, Any]:
    """Repeat ``state, draw = step(state, key, t)``."""
    turns = (jax.random.split(key, n_steps), jnp.arange(n_steps))
    return jax.lax.scan(lambda state, turn: step(state, *turn), state, turns)


def _draws(move: Callable[[Any, Any], Any], state: Any, key: Any, n_steps: int) -> Any:
    def step(state: Any, key: Any, t: Any) -> Any:
        state, _ = move(key, state)
        return state, state.position

    return _scan(step, state, key, n_steps)[1]


def slice_sample(log_p: Any, n_steps: int, key: Any, x: Any, step_size: float) -> Any:
    sampler = blackjax.coordinate_slice(
        log_p,
        initial_widths=step_size,
        interval=stepping_out,
        max_expansions=MAX_WIDTHS,
        coordinate_order=fixed_order,
    )
    return _draws(sampler.step, sampler.init(x), key, n_steps)


def mala(log_p: Any, n_steps: int, key: Any, x: Any, step_size: float) -> Any:
    """BlackJAX's step size is ``eps^2 / 2``, and it does not cut the drift."""
    sampler = blackjax.mala(log_p, step_size**2 / 2)
    return _draws(sampler.step, sampler.init(x), key, n_steps)


def hmc(log_p: Any, n_steps: int, key: Any, x: Any, step_size: float, n_leapfrog: int, jitter: float) -> Any:
    key, sizes_key = jax.random.split(key)
    sizes = step_size * jax.random.uniform(sizes_key, (n_steps,), minval=1 - jitter, maxval=1 + jitter)

    def step(state: Any, key: Any, t: Any) -> Any:
        state, _ = blackjax.hmc(log_p, sizes[t], jnp.ones(len(x)), n_leapfrog).step(key, state)
        return state, state.position

    return _scan(step, blackjax.hmc.init(x, log_p), key, n_steps)[1]


def adaptive_metropolis(log_p: Any, n_steps: int, key: Any, x: Any, step_size: float, n_adapt: int) -> Any:
    """Andrieu and Thoms's algorithm 4, with the same weights for the past, and frozen after ``n_adapt``."""
    dim = len(x)

    def walk(key: Any, state: Any, factor: Any) -> Any:
        return _add_step(key, state, log_p, lambda key, _: factor @ jax.random.normal(key, (dim,)))

    def adapt(carried: Any, key: Any, t: Any) -> Any:
        state, s, mean, C = carried
        state, info = walk(key, state, s * jnp.linalg.cholesky(C))
        s *= jnp.exp((info.acceptance_rate - (0.234 + 0.206 / dim)) / (t + 1) ** 0.6)
        g, gap = 1 / (t + 10 + dim**2), state.position - mean
        return (state, s, mean + g * gap, (1 - g) * (C + g * jnp.outer(gap, gap))), state.position

    s, keys = BEST_SCALE / dim**0.5, jax.random.split(key)
    first = (random_walk.init(x, log_p), s, x, jnp.eye(dim) * (step_size / s) ** 2)
    (state, s, _, C), early = _scan(adapt, first, keys[0], n_adapt)
    factor = s * jnp.linalg.cholesky(C)
    late = _draws(lambda key, state: walk(key, state, factor), state, keys[1], n_steps - n_adapt)
    return jnp.concatenate([early, late])


def differential_evolution(log_p: Any, n_steps: int, key: Any, x: Any, step_size: float) -> Any:
    """``x`` is the population. NumPyro moves half of it at once, and puts its noise into ``gamma``."""
    moves = {AIES.DEMove(g0=step_size): LEAP_EVERY - 1, AIES.DEMove(g0=1.0): 1}
    with jax.ensure_compile_time_eval():  # the set-up checks its arguments
        sampler = AIES(potential_fn=lambda x: -log_p(x), moves=moves)
        first = sampler.init(jax.random.split(jax.random.key(0), len(x)), 0, jnp.zeros(x.shape))

    def step(state: Any, _: None) -> Any:
        state = sampler.sample(state, (), {})
        return state, state.z

    return jax.lax.scan(step, first._replace(z=x, rng_key=key), length=n_steps)[1]


def parallel_tempering(
    log_p: Any, n_steps: int, key: Any, x: Any, step_size: float, n_rungs: int, hottest: float
) -> Any:
    """All rungs walk at once, and then the even or the odd pairs swap at once."""
    temperatures, rungs = jnp.geomspace(1, hottest, n_rungs), jnp.arange(n_rungs)

    def walk(key: Any, x: Any, log_density: Any, T: Any) -> Any:
        state, normal = random_walk.RWState(x, log_density / T), random_walk.normal(step_size * jnp.sqrt(T))
        state, _ = _add_step(key, state, lambda x: log_p(x) / T, normal)
        return state.position, state.logdensity * T

    def step(ladder: Any, key: Any, t: Any) -> Any:
        keys = jax.random.split(key, n_rungs + 1)
        x, logs = jax.vmap(walk)(keys[1:], ladder[0], ladder[1], temperatures)
        other = jnp.clip(rungs + 1 - 2 * ((rungs + t) % 2), 0, n_rungs - 1)
        log_ratio = (1 / temperatures - 1 / temperatures[other]) * (logs[other] - logs)
        u = jax.random.uniform(keys[0], (n_rungs,))[jnp.minimum(rungs, other)]
        source = jnp.where(u < jnp.exp(log_ratio), other, rungs)
        return (x[source], logs[source]), x[source[0]]

    return _scan(step, (jnp.tile(x, (n_rungs, 1)), jnp.full(n_rungs, log_p(x))), key, n_steps)[1]
