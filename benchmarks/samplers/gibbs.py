"""Gibbs sampling beside the textbook's loop compiled by JAX, and beside SciPy's sampler for any density."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import mcmc_core as mc
from benchmarks.race import Race, best_times


def _with_jax(rho: float, n_sweeps: int) -> Callable[[], object]:
    """The textbook's loop for a Gaussian, in float64 like ours, and set up as it runs fastest.

    NumPy draws the normals sooner than JAX does, and four sweeps at a time beat both one and sixteen.
    """
    import jax

    def sweep(y: Any, noise: Any) -> tuple[Any, Any]:
        x = rho * y + noise[0]
        y = rho * x + noise[1]
        return y, jax.numpy.stack([x, y])

    @jax.jit
    def chain(normals: Any) -> Any:
        return jax.lax.scan(sweep, 0.0, math.sqrt(1 - rho**2) * normals, unroll=4)[1]

    def run() -> object:
        with jax.enable_x64(True):
            return chain(np.random.default_rng(0).standard_normal((n_sweeps, 2))).block_until_ready()

    return run


class _RingSlice:
    """The ring is symmetric, so one slice serves both axes."""

    def __init__(self, other: float) -> None:
        self.other = other

    def pdf(self, x: float) -> float:
        return math.exp(-8 * (math.hypot(x, self.other) - 3) ** 2) + 1e-9  # SciPy needs a connected support


def _with_scipy(n_sweeps: int) -> None:
    from scipy.stats.sampling import NumericalInversePolynomial

    rng, latest = np.random.default_rng(0), 0.0
    for _ in range(2 * n_sweeps):
        peak = math.sqrt(max(9 - latest**2, 0))
        options = {"center": peak, "domain": (-6, 6), "u_resolution": 1e-5, "random_state": rng}
        latest = float(NumericalInversePolynomial(_RingSlice(latest), **options).rvs())


def races() -> Iterator[Race]:
    gaussian, n = mc.catalogue_target("gaussian", correlation=0.9), 200_000
    ours, peer = best_times(lambda: mc.gibbs(gaussian, n, (0, 0), rng=0), _with_jax(0.9, n))
    yield Race(
        "Gibbs, Gaussian", "sweep", ours / n, "jax.lax.scan with the conditionals written in", peer / n
    )

    ring = mc.catalogue_target("ring")
    ours, peer = best_times(lambda: mc.gibbs(ring, 5_000, (3, 0), rng=0), lambda: _with_scipy(50))
    yield Race(
        "Gibbs, ring (numerical conditionals)",
        "sweep",
        ours / 5_000,
        "SciPy inversion of each slice",
        peer / 50,
    )
