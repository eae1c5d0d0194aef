"""Gibbs sampling beside a hand-written loop, and beside SciPy's sampler for a density given as a function."""

import math
from collections.abc import Iterator

import numpy as np

import mcmc_core as mc
from benchmarks.race import Race, best_times


def _by_hand(rho: float, n_sweeps: int) -> np.ndarray:
    """The textbook's loop for a Gaussian, with its normal draws made beforehand."""
    noise = (math.sqrt(1 - rho**2) * np.random.default_rng(0).standard_normal((n_sweeps, 2))).tolist()
    x, y, draws = 0.0, 0.0, []
    for for_x, for_y in noise:
        x = rho * y + for_x
        y = rho * x + for_y
        draws.append((x, y))
    return np.array(draws)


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
    ours, peer = best_times(lambda: mc.gibbs(gaussian, n, (0, 0), rng=0), lambda: _by_hand(0.9, n))
    yield Race("Gibbs, Gaussian", "sweep", ours / n, "Python loop with the conditionals written in", peer / n)

    ring = mc.catalogue_target("ring")
    ours, peer = best_times(lambda: mc.gibbs(ring, 5_000, (3, 0), rng=0), lambda: _with_scipy(50))
    yield Race(
        "Gibbs, ring (numerical conditionals)",
        "sweep",
        ours / 5_000,
        "SciPy inversion of each slice",
        peer / 50,
    )
