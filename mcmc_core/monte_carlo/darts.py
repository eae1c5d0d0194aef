"""Pi from darts. A circle fills ``pi/4`` of its square, so pi is ``E[4 * (the dart is inside)]``."""

import math
from dataclasses import dataclass

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats
from mcmc_core.diagnostics.verdict import Verdict
from mcmc_core.estimate import Estimate
from mcmc_core.monte_carlo.limits import MAX_DRAWS
from mcmc_core.monte_carlo.questions import against_exact
from mcmc_core.monte_carlo.running import RunningEstimate, proportion, running_mean
from mcmc_core.randomness import Seed, generator

DART_SD = math.sqrt(math.pi * (4 - math.pi))


@dataclass(frozen=True, eq=False)
class PiDarts:
    """Darts thrown evenly at the square from -1 to 1."""

    points: Floats  # (dart, 2)
    squared_radii: Floats
    inside: Bools

    exact = math.pi

    @property
    def estimate(self) -> Estimate:
        share = proportion(int(self.inside.sum()), len(self.inside))
        return Estimate(4 * share.value, 4 * share.standard_error)

    @property
    def running(self) -> RunningEstimate:
        """The estimate after each dart."""
        return running_mean(4.0 * self.inside).with_honest_errors(DART_SD)

    @property
    def true_errors(self) -> Floats:
        """``sd/sqrt(n)`` for n = 1 ... N."""
        return DART_SD / np.sqrt(np.arange(1, len(self.inside) + 1))

    @property
    def verdict(self) -> Verdict:
        return against_exact(self.estimate, math.pi, len(self.inside))


def darts_for_pi(n_darts: int = 10_000, *, rng: Seed = None) -> PiDarts:
    """Throw the darts."""
    points = generator(rng).uniform(-1, 1, (checks.count("n_darts", n_darts, high=MAX_DRAWS), 2))
    squared_radii = points[:, 0] ** 2 + points[:, 1] ** 2
    return PiDarts(points, squared_radii, squared_radii <= 1)
