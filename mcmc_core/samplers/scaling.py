"""Efficiency against dimension, on a Gaussian.

To keep its acceptance rate as the dimension ``d`` grows, each sampler must shorten its steps. The cost of an
effective draw then grows like ``d`` for a random walk, ``d^(1/3)`` for MALA, and ``d^(1/4)`` for Hamiltonian
Monte Carlo.

Roberts, Gelman and Gilks (1997); Roberts and Rosenthal (1998); Beskos, Pillai, Roberts, Sanz-Serna and
Stuart (2013).
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.diagnostics.convergence import MIN_DRAWS, autocorrelation_time
from mcmc_core.randomness import Seed, generator
from mcmc_core.samplers.entrants import ENTRANTS, Entrant, spend
from mcmc_core.samplers.race import MAX_RACE_SIZE, MIN_BUDGET, checked_entrants
from mcmc_core.targets.models import MAX_CORRELATION, MAX_GAUSSIAN_DIM, gaussian_target

DIMENSIONS = (1, 2, 5, 10, 20, 50, 100)
MAX_DIMENSIONS = 20  # in one experiment
LIMITING_SLOPES = {
    "metropolis": -1.0,
    "gibbs": -1.0,
    "slice": -1.0,
    "mala": -1 / 3,
    "hmc": -1 / 4,
    "nuts": -1 / 4,
}
WALK_LIMIT = 0.3314  # a random walk's best ESS per step, times d, as d grows
_LEAST_ESS = 10  # in each chain; below this, an estimate of the ESS is mostly its own floor
_N_AXES = 5  # coordinates measured


@dataclass(frozen=True, eq=False)
class Scaling:
    """For each sampler, a value for each dimension."""

    dims: Ints
    correlation: float
    ess: dict[str, Floats]  # of a typical coordinate
    evaluations: dict[str, Ints]  # after the warm-up
    mixed: dict[str, Bools]  # where False, the run was too short to measure, and the truth is likely lower

    def efficiency(self, key: str) -> Floats:
        """ESS per evaluation."""
        return self.ess[key] / np.maximum(self.evaluations[key], 1)

    def limiting_slope(self, key: str) -> float | None:
        """What theory gives for that slope in very many independent dimensions; None if it says nothing."""
        return LIMITING_SLOPES.get(key) if self.correlation == 0 else None

    def slope(self, key: str) -> float:
        """The power of ``d`` that the efficiency follows from ``d = 5``; NaN if too few runs mixed."""
        used = self.mixed[key] & (self.dims >= 5)
        if used.sum() < 2:
            return math.nan
        return float(np.polyfit(np.log(self.dims[used]), np.log(self.efficiency(key)[used]), 1)[0])


def efficiency_by_dimension(
    samplers: Sequence[str] = ("metropolis", "mala", "nuts"),
    dims: ArrayLike = DIMENSIONS,
    correlation: float = 0.0,
    budget: int = 40_000,
    rng: Seed = None,
    progress: Callable[[float], None] | None = None,
) -> Scaling:
    """``budget`` is that for 100 dimensions. Fewer need less, and get it in proportion to ``d + 15``."""
    keys, sizes = checked_entrants(samplers, least=1), checked_dimensions(dims)
    rho = checks.real("The correlation", correlation, 0, MAX_CORRELATION)
    budget = checks.count("The budget", budget, 10 * MIN_BUDGET, MAX_RACE_SIZE // MAX_GAUSSIAN_DIM)
    checks.function("progress", progress, optional=True)
    budgets, rng = budget * (sizes + 15) // 115, generator(rng)
    rows: dict[str, list[tuple[float, int, bool]]] = {key: [] for key in keys}
    for dim, share in zip(sizes.tolist(), budgets.tolist(), strict=True):
        start = math.sqrt(1 - rho) * rng.standard_normal(dim) + math.sqrt(rho) * rng.standard_normal()
        seed = int(rng.integers(2**63))
        for index, key in enumerate(keys):
            if progress:
                progress(float((sizes[sizes < dim].sum() + dim * index / len(keys)) / sizes.sum()))
            run = spend(_entrant(key, dim), gaussian_target(dim, rho), share, start, seed)
            typical, mixed = _measured(run.kept, rho)
            cost = int(run.spent.max(initial=0)) - run.warm_up_cost
            rows[key].append((typical, cost, mixed))
    columns = ({key: np.array([row[k] for row in rows[key]]) for key in keys} for k in range(3))
    return Scaling(sizes, rho, *columns)


def checked_dimensions(dims: ArrayLike) -> Ints:
    """Different dimensions, in rising order."""
    sizes = np.unique(checks.finite_array("The dimensions", dims, ndim=1))
    checks.count("The number of dimensions to try", len(sizes), high=MAX_DIMENSIONS)
    return np.array([checks.count("A dimension", size, high=MAX_GAUSSIAN_DIM) for size in sizes])


def _entrant(key: str, dim: int) -> Entrant:
    """HMC gets enough leapfrog steps to keep its path's length, as the steps shrink like ``d^(-1/4)``."""
    if key == "hmc":
        return replace(ENTRANTS[key], options={"n_leapfrog": round(2 * dim**0.25)})
    return ENTRANTS[key]


def _measured(draws: Floats, rho: float) -> tuple[float, bool]:
    """A typical coordinate's ESS, and whether the run was long enough to measure it.

    It is the lower ESS of ``x`` and ``|x|``: a chain that swings from ``x`` to ``-x`` learns no spread.
    """
    n_chains, n, dim = draws.shape
    if n < MIN_DRAWS:
        return math.nan, False
    x = np.moveaxis(draws[:, :, :_N_AXES], 2, 0).copy()
    if rho == 0 or dim == 1:
        tau = slowest = _mean_tau(x)
    else:
        # The coordinates' average holds this share of each one's variance, and moves far more slowly than the
        # rest. A short run hardly sees it move, so that each coordinate alone would seem to mix well.
        average, share = draws.mean(axis=2), (1 + (dim - 1) * rho) / dim
        slowest = np.maximum(autocorrelation_time(average), _least_tau(average, share))
        tau = share * slowest + (1 - share) * _mean_tau(x - average)
    tau = np.maximum(tau, _mean_tau(np.abs(x)))
    return float(n_chains * n / tau), bool(n >= _LEAST_ESS * np.maximum(tau, slowest))


def _mean_tau(coordinates: Floats) -> float:
    """All coordinates are alike, so they are pooled as if they were chains."""
    return autocorrelation_time(coordinates.reshape(-1, coordinates.shape[2]))


def _least_tau(x: Floats, variance: float) -> float:
    """``(1 + r) / (1 - r)`` for the lag-1 autocorrelation ``r``: no reversible chain has a shorter ``tau``.

    Given the exact variance, even a short run knows ``r``: its mean squared jump is ``2 variance (1 - r)``.
    """
    jump = float(np.mean(np.diff(x) ** 2))
    return 4 * variance / jump - 1 if jump else math.nan
