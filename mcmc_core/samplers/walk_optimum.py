"""The acceptance rate at which a random walk moves furthest, on standard normals in ``d`` dimensions.

Progress is the mean squared jump, counting 0 for a rejection. A step of length ``R`` changes ``log p~`` by a
normal amount with mean ``-R^2 / 2`` and variance ``R^2``, so it is accepted with probability
``2 Phi(-R / 2)``. Averaging over ``R = sigma chi_d`` gives the exact curves. As ``d`` grows the best
``sigma`` nears ``2.38 / sqrt(d)``, and its acceptance rate falls from 0.44 to 0.234.

Roberts, Gelman and Gilks (1997), "Weak convergence and optimal scaling of random walk Metropolis algorithms".
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr

from mcmc_core import checks
from mcmc_core.accept import accepts
from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import kernel
from mcmc_core.estimate import Estimate
from mcmc_core.lazy import cached_property
from mcmc_core.randomness import Seed, generator, streams
from mcmc_core.samplers.scaling import checked_dimensions
from mcmc_core.samplers.tuning import chance
from mcmc_core.samplers.vectors import add_into, copy_into, dot
from mcmc_core.targets.models import MAX_GAUSSIAN_DIM

LIMIT = 0.234
MIN_WALK, MAX_WALK = 500, 50_000  # steps at each step size
_LENGTHS = np.array([0.4, 0.8, 1.2, 1.6, 2.0, 2.4, 2.9, 3.5, 4.4, 6.0])  # sigma sqrt(d)
_NEAR_PEAK = slice(2, 9)
_N_WALKS = 20
_CURVE = np.geomspace(0.02, 200, 160)


def exact_walk(dim: int, sigma: Floats) -> tuple[Floats, Floats]:
    """The acceptance rate and mean squared jump, in closed form as a normal over a chi is Student's t."""
    rate = 2 * stdtr(dim, -sigma * math.sqrt(dim) / 2)
    return rate, sigma**2 * dim * 2 * stdtr(dim + 2, -sigma * math.sqrt(dim + 2) / 2)


@lru_cache(MAX_GAUSSIAN_DIM)
def exact_best_acceptance(dim: int) -> float:
    rate, jump = exact_walk(dim, np.linspace(2.3, 2.5, 2001) / math.sqrt(dim))
    return float(rate[jump.argmax()])


@dataclass(frozen=True, eq=False)
class AcceptanceSweep:
    dims: Ints
    sigmas: Floats  # (dimension, step size)
    walks: Floats  # (dimension, step size, walk, 2): the acceptance rate and the jump

    @property
    def acceptance(self) -> Floats:
        return self.walks[..., 0].mean(axis=2)

    @property
    def jump(self) -> Floats:
        return self.walks[..., 1].mean(axis=2)

    @cached_property
    def best(self) -> list[Estimate]:
        """Each dimension's best acceptance rate. Its error comes from leaving out one walk at a time."""
        estimates = []
        for walks in self.walks:
            total = walks.sum(axis=1, keepdims=True)
            best, *without = _peaks(np.hstack([total / _N_WALKS, (total - walks) / (_N_WALKS - 1)])).tolist()
            estimates.append(Estimate(best, math.sqrt((_N_WALKS - 1) * np.var(without))))
        return estimates

    @property
    def exact_best(self) -> Floats:
        return np.array([exact_best_acceptance(dim) for dim in self.dims.tolist()])

    def exact_curve(self, dim: int) -> tuple[Floats, Floats]:
        """Acceptance rates from nearly 1 to nearly 0, and the jump at each."""
        return exact_walk(dim, _CURVE / math.sqrt(dim))


def best_acceptance(
    dims: ArrayLike = (1, 2, 5, 20, 100), n_steps: int = 5_000, rng: Seed = None
) -> AcceptanceSweep:
    """Try ten step sizes, each for ``n_steps`` in all, or longer in under ten dimensions.

    The steps are shared among short walks that start from exact draws. Those are independent, which one
    long walk's stretches are not, and so they give an honest error bar.
    """
    sizes, rng = checked_dimensions(dims), generator(rng)
    n_each = checks.count("The number of steps", n_steps, MIN_WALK, MAX_WALK) // _N_WALKS
    sigmas = _LENGTHS / np.sqrt(sizes)[:, None]
    walks = np.empty((*sigmas.shape, _N_WALKS, 2))
    for i, dim in enumerate(sizes.tolist()):
        starts, seed = rng.standard_normal((_N_WALKS, dim)), int(rng.integers(2**63))
        n = n_each * math.ceil(math.sqrt(10 / dim))
        for w, walk_rng in enumerate(streams(seed, _N_WALKS)):
            noise_rng, u_rng = walk_rng.spawn(2)
            noise, u = noise_rng.standard_normal((n, dim)), u_rng.random(n)
            walks[i, :, w] = walk_loop(starts[w], sigmas[i], noise, u)
    return AcceptanceSweep(sizes, sigmas, walks)


@kernel
def walk_loop(start: Floats, sigmas: Floats, noise: Floats, u: Floats) -> Floats:
    """(step size, 2): the acceptance rate and the jump of walks that all use the same random numbers."""
    x, means = np.empty((len(sigmas), len(start))), np.zeros((len(sigmas), 2))
    for k in range(len(sigmas)):
        copy_into(x[k], start)
    for t in range(len(u)):
        z = noise[t]
        squared_noise = dot(z, z)
        for k in range(len(sigmas)):
            jump = sigmas[k] ** 2 * squared_noise
            log_ratio = -sigmas[k] * dot(x[k], z) - jump / 2  # (|x|^2 - |x + sigma z|^2) / 2
            if accepts(log_ratio, u[t]):
                add_into(x[k], x[k], sigmas[k], z)
            A = chance(log_ratio)  # less noisy than the decision itself
            means[k, 0] += A / len(u)
            means[k, 1] += A * jump / len(u)
    return means


def _peaks(sweeps: Floats) -> Floats:
    """For (step size, sweep, 2), the acceptance rate at the top of a smooth curve through the jumps."""
    (rate, jump), at = np.moveaxis(sweeps[_NEAR_PEAK], 2, 0), _LENGTHS[_NEAR_PEAK, None]
    grid = np.linspace(at[0], at[-1], 2000)
    # A jump is the squared step times a share that falls smoothly, so it is the share that is fitted.
    log_share = np.polyval(np.polyfit(at[:, 0], np.log(jump / at**2), 3), grid)
    top = grid[(log_share + 2 * np.log(grid)).argmax(axis=0), 0]
    return np.polyval(np.polyfit(at[:, 0], rate, 4), top)
