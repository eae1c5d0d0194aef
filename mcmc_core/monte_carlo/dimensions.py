"""Three experiments on what happens as the dimension D rises.

Plain Monte Carlo does not mind: its error is ``sd/sqrt(N)`` whatever D is, while a grid of N points has
only ``N^(1/D)`` along each axis. Rejection and importance sampling do mind: a proposal that is slightly
too wide along each axis is exponentially too wide in all of them together.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.monte_carlo.limits import MAX_DIMENSIONS, MAX_DRAWS, MAX_REPEATED_DRAWS, MAX_RUNS
from mcmc_core.monte_carlo.pareto import pareto_tail_index
from mcmc_core.monte_carlo.running import proportion
from mcmc_core.monte_carlo.weights import effective_size, normalise
from mcmc_core.randomness import Seed, streams

MAX_EXPERIMENTS = 200  # dimensions tried in one call
MAX_SCALE = 100.0


@dataclass(frozen=True)
class GridContest:
    """The errors of a grid and of Monte Carlo on one budget of points, with one entry per dimension."""

    dims: Ints
    exact: Floats
    points_per_axis: Ints
    grid_error: Floats
    monte_carlo_error: Floats  # root mean square over the runs
    expected_error: float  # sd/sqrt(N)

    @property
    def overtakes(self) -> float:
        """The least dimension in which the grid's error exceeds ``sd/sqrt(N)``; NaN if there is none."""
        beaten = self.dims[self.grid_error > self.expected_error]
        return float(beaten.min()) if beaten.size else math.nan


def grid_against_monte_carlo(
    dims: ArrayLike = range(1, 16), n_points: int = 10_000, *, n_runs: int = 20, rng: Seed = None
) -> GridContest:
    """Integrate ``f = (x_1^2 + ... + x_D^2)/sqrt(D)`` over the unit cube, both ways.

    The integral is ``sqrt(D)/3``. Dividing by ``sqrt(D)`` gives f the same standard deviation,
    ``sqrt(4/45)``, in every dimension, so that only the methods differ.
    """
    n_points = checks.count("n_points", n_points, high=MAX_DRAWS)
    n_runs = checks.count("n_runs", n_runs, high=MAX_RUNS)
    dims = _checked_dims(dims)
    top = checks.count("The largest dimension", dims.max(), high=MAX_EXPERIMENTS)
    checks.count("Points times runs times dimension", n_points * n_runs * top, high=MAX_REPEATED_DRAWS)
    exact = np.sqrt(dims) / 3

    per_axis = np.floor(n_points ** (1 / dims) * (1 + 1e-12)).astype(int)
    # f is a sum over axes, so its mean over the whole grid follows from the midpoints of one axis.
    grid = np.sqrt(dims) * [np.mean(((np.arange(m) + 0.5) / m) ** 2) for m in per_axis]

    sums = [[np.square(run.random(n_points)).sum() for _ in range(top)] for run in streams(rng, n_runs)]
    estimates = np.cumsum(sums, axis=1)[:, dims - 1] / (n_points * np.sqrt(dims))
    error = np.sqrt(np.mean((estimates - exact) ** 2, axis=0))
    return GridContest(dims, exact, per_axis, np.abs(grid - exact), error, math.sqrt(4 / 45 / n_points))


@dataclass(frozen=True)
class AcceptanceByDimension:
    """Rejection sampling of ``N(0, I)`` from ``N(0, scale^2 I)``. Arrays have one entry per dimension."""

    dims: Ints
    log_k: Floats
    n_kept: Ints
    acceptance: tuple[Estimate, ...]
    exact: Floats  # 1/k = scale^-D

    @property
    def acceptance_rate(self) -> Floats:
        return np.array([share.value for share in self.acceptance])


def rejection_by_dimension(
    dims: ArrayLike = (1, 10, 100, 1000), scale: float = 1.01, n_proposals: int = 10_000, *, rng: Seed = None
) -> AcceptanceByDimension:
    """Run rejection sampling in each dimension, with the tight ``k = scale^D``."""
    if checks.positive("scale", scale, MAX_SCALE) < 1:
        raise InputError(
            "A normal proposal narrower than the target has no finite k. Use a scale of 1 or more."
        )
    dims, n_proposals = _checked_job(dims, "n_proposals", n_proposals)
    log_k = dims * math.log(scale)
    n_kept = np.empty(len(dims), dtype=int)
    for i, stream in enumerate(streams(rng, len(dims))):
        log_ratio = _log_ratios(dims[i], scale, n_proposals, stream)
        n_kept[i] = np.count_nonzero(stream.random(n_proposals) <= np.exp(log_ratio - log_k[i]))
    acceptance = tuple(proportion(count, n_proposals) for count in n_kept.tolist())
    return AcceptanceByDimension(dims, log_k, n_kept, acceptance, np.exp(-log_k))


@dataclass(frozen=True)
class WeightsByDimension:
    """Importance sampling of ``N(0, I)`` from ``N(0, scale^2 I)``. Arrays have one entry per dimension."""

    dims: Ints
    ess: Floats
    exact_ess: Floats  # N/E[w^2], which is 0 where the weights have no variance
    largest_weight: Floats  # as a share of the total
    tail_index: Floats
    z: Floats  # the mean weight, whose exact value is 1
    top_weights: Floats  # (dimension, rank): the largest shares, in falling order


def importance_by_dimension(
    dims: ArrayLike = (1, 10, 100, 1000), scale: float = 1.2, n_draws: int = 10_000, *, rng: Seed = None
) -> WeightsByDimension:
    """Weigh ``n_draws`` draws in each dimension. ``E[w^2] = (scale^2/sqrt(2 scale^2 - 1))^D``."""
    scale = checks.real("scale", scale, 1 / MAX_SCALE, MAX_SCALE)
    dims, n_draws = _checked_job(dims, "n_draws", n_draws)
    rows, top_weights = [], []
    for dim, stream in zip(dims, streams(rng, len(dims)), strict=True):
        weights, log_z = normalise(_log_ratios(dim, scale, n_draws, stream))
        rows.append((effective_size(weights), weights.max(), pareto_tail_index(weights), math.exp(log_z)))
        top_weights.append(np.sort(weights)[::-1][:30].copy())
    ess, largest, tail_index, z = np.transpose(rows)
    exact_ess = n_draws * (math.sqrt(max(2 * scale**2 - 1, 0)) / scale**2) ** dims
    return WeightsByDimension(dims, ess, exact_ess, largest, tail_index, z, np.array(top_weights))


def _log_ratios(dim: int, scale: float, n: int, rng: np.random.Generator) -> Floats:
    """``log p/q`` at ``n`` draws from q. It depends only on a draw's length, so only that is drawn."""
    squared_length = scale**2 * rng.chisquare(dim, n)
    return dim * math.log(scale) - squared_length / 2 * (1 - 1 / scale**2)


def _checked_dims(dims: ArrayLike) -> Ints:
    values = checks.finite_array("dims", dims, ndim=1, most=MAX_EXPERIMENTS)
    return np.array([checks.count("Each dimension", value, high=MAX_DIMENSIONS) for value in values])


def _checked_job(dims: ArrayLike, name: str, n: int) -> tuple[Ints, int]:
    dims, n = _checked_dims(dims), checks.count(name, n, high=MAX_DRAWS)
    checks.count(f"{name} times the number of dimensions", n * len(dims), high=MAX_REPEATED_DRAWS)
    return dims, n
