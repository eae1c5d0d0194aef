"""NUTS beside BlackJAX's on the two-dimensional targets: time, and gradients, for each effective draw.

Both adapt a step size and a diagonal mass for the same number of steps towards the same acceptance rate, in
float64, and the adaptation counts towards the time. The peer's whole run is compiled beforehand.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import mcmc_core as mc
from benchmarks.race import Race, best_times

N_CHAINS, N_ADAPT, N_KEPT, GOAL = 8, 500, 2_000, 0.9


def races() -> Iterator[Race]:
    import jax.numpy as jnp

    log_densities = {
        "gaussian": lambda x, y: -(x**2 - 1.8 * x * y + y**2) / (2 * (1 - 0.9**2)),
        "banana": lambda x, y: -(x**2) / 2 - 2 * (y - x**2 / 2) ** 2,
        "ring": lambda x, y: -8 * (jnp.sqrt(x**2 + y**2) - 3) ** 2,
        "funnel": lambda x, y: -(y**2) / 18 - y / 2 - x**2 * jnp.exp(-y) / 2,
        "funnel_reparameterised": lambda x, y: -(y**2) / 18 - x**2 / 2,
    }
    for key, log_density in log_densities.items():
        yield from _nuts(key, log_density)


def _nuts(key: str, log_density: Callable[[Any, Any], Any]) -> Iterator[Race]:
    import blackjax
    import jax

    target = mc.catalogue_target(key)
    start = target.start

    def log_p(x: Any) -> Any:
        return log_density(x[0], x[1])

    def chain(rng: Any) -> Any:
        adapt_rng, rng = jax.random.split(rng)
        adaptation = blackjax.window_adaptation(blackjax.nuts, log_p, target_acceptance_rate=GOAL)
        (state, tuned), _ = adaptation.run(adapt_rng, jax.numpy.asarray(start), N_ADAPT)
        sampler = blackjax.nuts(log_p, **tuned)

        def step(state: Any, rng: Any) -> Any:
            state, info = sampler.step(rng, state)
            return state, (state.position, info.num_integration_steps)

        return jax.lax.scan(step, state, jax.random.split(rng, N_KEPT))[1]

    def ours() -> Any:
        return mc.nuts(target, N_ADAPT + N_KEPT, start, N_CHAINS, 0, n_adapt=N_ADAPT, acceptance_goal=GOAL)

    with jax.enable_x64(True):
        compiled, rngs = jax.jit(chain), jax.random.split(jax.random.key(0), N_CHAINS)

        def peer() -> Any:  # one chain at a time: batched, every chain would wait for the longest path
            return jax.block_until_ready([compiled(rng) for rng in rngs])

        our_time, peer_time = best_times(ours, peer, rounds=2)
        peer_draws, peer_gradients = (np.array(part) for part in zip(*peer(), strict=True))
    run = ours()
    our_ess, peer_ess = _ess(run.kept()), _ess(peer_draws)
    task = f"NUTS, {key.replace('_', ' ')}"
    yield Race(task, "effective draw", our_time / our_ess, "BlackJAX", peer_time / peer_ess)
    our_cost, peer_cost = run.n_leapfrog[:, N_ADAPT:].sum() / our_ess, peer_gradients.sum() / peer_ess
    yield Race(task, "effective draw", our_cost, "BlackJAX", peer_cost, goal=0.8, cost="gradients")


def _ess(draws: np.ndarray) -> float:
    """That of the worse coordinate."""
    return min(mc.ess(draws[:, :, axis]) for axis in range(draws.shape[2]))
