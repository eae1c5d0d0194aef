"""The prior alone. With no observations (eta = 0, h = 0) the model is Ising's magnet.

On the infinite lattice it has a phase transition at beta = ln(1 + sqrt 2) / 2. Below that, dark and light
balance. Above it one colour takes over, with mean pixel m = ±(1 - sinh(2 beta)^-4)^(1/8)
(Onsager, 1944; Yang, 1952).
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.checks import count, real
from mcmc_core.errors import InputError
from mcmc_core.lattice.chain import beginning, check_sweeps, run_sweeps, usual_burn_in
from mcmc_core.lattice.energy import MAX_WEIGHT, Weights
from mcmc_core.lattice.pixels import MAX_PIXELS
from mcmc_core.lattice.run import LatticeRun
from mcmc_core.randomness import Seed

CRITICAL_BETA = math.log(1 + math.sqrt(2)) / 2


def sample_ising(
    beta: float, size: int = 64, n_sweeps: int = 1_000, *, start: str | ArrayLike = "dark", rng: Seed = None
) -> LatticeRun:
    """Checkerboard Gibbs on a torus of ``size`` by ``size``, which has no edges to disturb it."""
    weights = Weights(beta, eta=0.0, h=0.0)
    size = count("size", size, 4, math.isqrt(MAX_PIXELS))
    if size % 2:
        raise InputError(f"size must be even, so that a checkerboard fits round the torus. Try {size + 1}.")
    n_sweeps = check_sweeps(n_sweeps, size**2)
    nothing = np.zeros((size, size), np.int8)
    first, sweep_stream = beginning(start, nothing, rng)
    return run_sweeps(
        weights,
        nothing,
        first,
        np.ones(n_sweeps),
        scan="checkerboard",
        burn_in=usual_burn_in(n_sweeps),
        watch=(size // 2, size // 2),
        rng=sweep_stream,
        torus=True,
    )


def onsager_magnetisation(beta: float) -> float:
    """|m| on the infinite lattice."""
    beta = real("beta", beta, 0, MAX_WEIGHT)
    if beta <= CRITICAL_BETA:
        return 0.0
    inverse_sinh = 2 * math.exp(-2 * beta) / (1 - math.exp(-4 * beta))
    return max(0.0, 1 - inverse_sinh**4) ** (1 / 8)


def onsager_energy(beta: float) -> float:
    """The mean of -sum_edges x_i x_j per pixel on the infinite lattice: E / beta, from 0 down to -2."""
    from scipy.special import ellipkm1

    beta = real("beta", beta, 0, MAX_WEIGHT)
    if beta < 1e-4:  # the formula cancels to nothing here, and this is its leading term
        return -2 * beta
    t = math.tanh(2 * beta)
    gap = 2 * t**2 - 1  # 0 at the critical point, where it outweighs the elliptic integral's pole
    return -(1 + (2 / math.pi * gap * float(ellipkm1(gap**2)) if gap else 0.0)) / t
