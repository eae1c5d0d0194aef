"""Random-walk Metropolis-Hastings beside BlackJAX, and its diagnostics beside ArviZ."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import mcmc_core as mc
from benchmarks.race import Race, best_times

BIMODAL = "0.3*exp(-0.2*x^2) + 0.7*exp(-0.2*(x-10)^2)"
BANANA = "exp(-x^2/8 - (y - x^2/4)^2/2)"


def races() -> Iterator[Race]:
    import jax.numpy as jnp

    def bimodal(x: Any) -> Any:
        return jnp.logaddexp(jnp.log(0.3) - 0.2 * x[0] ** 2, jnp.log(0.7) - 0.2 * (x[0] - 10) ** 2)

    def banana(x: Any) -> Any:
        return -(x[0] ** 2) / 8 - (x[1] - x[0] ** 2 / 4) ** 2 / 2

    yield _random_walk("bimodal", BIMODAL, bimodal, sigma=10.0, n_steps=100_000, n_chains=1)
    yield _random_walk("bimodal", BIMODAL, bimodal, sigma=10.0, n_steps=10_000, n_chains=4)
    yield _random_walk("banana", BANANA, banana, sigma=2.0, n_steps=100_000, n_chains=1)
    for n_draws in (1_000, 10_000, 250_000):
        run = mc.metropolis_hastings(
            mc.Target.from_formula(BIMODAL), mc.RandomWalk(10), n_draws, 0.0, 4, rng=0
        )
        yield _diagnostics("Metropolis", run.draws[:, :, 0])
    yield _diagnostics("independent", np.random.default_rng(0).normal(size=(4, 10_000)))


def _random_walk(
    name: str, formula: str, log_density: Callable[[Any], Any], sigma: float, n_steps: int, n_chains: int
) -> Race:
    """The peer's whole loop is compiled, in float64 like ours, and records only positions and decisions."""
    import blackjax
    import jax

    target = mc.Target.from_formula(formula)
    start = np.zeros(target.dim)
    with jax.enable_x64(True):
        walk = blackjax.normal_random_walk(log_density, jax.numpy.full(target.dim, sigma))

        def step(state: Any, key: Any) -> Any:
            state, info = walk.step(key, state)
            return state, (state.position, info.is_accepted)

        def chain(key: Any) -> Any:
            return jax.lax.scan(step, walk.init(jax.numpy.asarray(start)), jax.random.split(key, n_steps))[1]

        keys = jax.random.split(jax.random.key(0), n_chains)
        one_by_one, batched = jax.jit(chain), jax.jit(jax.vmap(chain))
        ours, *peer = best_times(
            lambda: mc.metropolis_hastings(target, mc.RandomWalk(sigma), n_steps, start, n_chains, rng=0),
            lambda: jax.block_until_ready([one_by_one(key) for key in keys]),
            lambda: jax.block_until_ready(batched(keys)),
            rounds=3,
        )
    n = n_steps * n_chains
    task = f"Random-walk Metropolis-Hastings, {name}, {n_chains} × {n_steps:,} steps"
    return Race(task, "step", ours / n, "BlackJAX", min(peer) / n, goal=15)


def _diagnostics(kind: str, x: np.ndarray) -> Race:
    from arviz_stats.base import array_stats

    ours, peer = best_times(
        lambda: (mc.ess(x), mc.rhat(x)), lambda: (array_stats.ess(x), array_stats.rhat(x)), rounds=7
    )
    return Race(
        f"ESS with R-hat, 4 × {x.shape[1]:,} {kind} draws",
        "draw",
        ours / x.size,
        "arviz-stats",
        peer / x.size,
        goal=3,
    )
