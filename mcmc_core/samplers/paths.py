"""The record of a sampler that follows leapfrog paths.

A path is fixed by its start, momentum and step size. So a run keeps only those, and retraces a path on
request.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.chains import MAX_RECORDED
from mcmc_core.compiled import kernel
from mcmc_core.samplers.leapfrog import DIVERGED, DIVERGENCE, SLOPE, R, X, kinetic_energy, leapfrog, walls_of
from mcmc_core.samplers.record import SamplerRun
from mcmc_core.samplers.vectors import copy_into
from mcmc_core.targets.program import gradient

_RUNAWAY = 5.0  # an energy error


@dataclass(frozen=True, eq=False)
class Paths:
    """One chain's paths, end to end, each in order of time. Step ``t`` set out from point ``origin[t]``."""

    origin: Ints  # (step,)
    leap: Ints  # (point,): leapfrog steps from the origin, negative if backwards in time
    x: Floats  # (point, dim)
    r: Floats  # (point, dim)
    energy_error: Floats  # (point,): H less its value at the origin


@dataclass(frozen=True, eq=False)
class PathRun(SamplerRun):
    step_sizes: Floats  # (chain, step)
    scales: Floats  # (chain, step, dim)
    momenta: Floats  # (chain, step, dim), as drawn
    reach: Ints  # (chain, step, 2): the leapfrog steps taken backwards, and forwards
    ending: Ints  # (chain, step): SOUND, DIVERGED, OUTSIDE, U_TURN or INNER_U_TURN

    @property
    def n_leapfrog(self) -> Ints:
        return self.reach.sum(axis=2)

    @property
    def divergent(self) -> Bools:
        return self.ending == DIVERGED

    @property
    def n_divergent(self) -> int:
        """Divergences after the adaptation. Those during it only show that a step size was too bold."""
        return int(self.divergent[:, self.counted()].sum())

    def paths(self, chain: int = 0) -> Paths:
        """Every point that one chain's paths passed through."""
        c = checks.count("The chain", chain, low=0, high=self.n_chains - 1)
        lengths = self.n_leapfrog[c] + 1
        n = int(lengths.sum())
        checks.count("Points on the paths × dimensions", n * self.dim, high=MAX_RECORDED)
        origin = np.cumsum(lengths) - lengths + self.reach[c, :, 0]
        x, r, energy_error = np.empty((n, self.dim)), np.empty((n, self.dim)), np.zeros(n)
        steps = (self.current[c], self.momenta[c], self.step_sizes[c], self.scales[c], self.reach[c], origin)
        self.target.run(_retrace, walls_of(self.target), steps, x, r, energy_error)
        return Paths(origin, np.arange(n) - np.repeat(origin, lengths), x, r, energy_error)

    def divergences(self, paths: Paths, chain: int = 0) -> tuple[Ints, Floats]:
        """The steps of a chain that diverged, and for each the last point before its energy ran away."""
        steps, points = np.flatnonzero(self.divergent[chain]), []
        for origin, (back, forth) in zip(paths.origin[steps], self.reach[chain, steps], strict=True):
            is_forwards = not paths.energy_error[origin + forth] < DIVERGENCE
            way = origin + (np.arange(forth + 1) if is_forwards else -np.arange(back + 1))
            points.append(way[np.argmin(paths.energy_error[way] < _RUNAWAY) - 1])
        return steps, paths.x[points]

    def step_statistics(self) -> dict[str, NDArray[Any]]:
        named_as_in_arviz = {
            "step_size": self.step_sizes,
            "n_steps": self.n_leapfrog,
            "diverging": self.divergent,
        }
        return super().step_statistics() | named_as_in_arviz


@kernel
def _retrace(target: Any, walls: Floats, steps: Any, x: Floats, r: Floats, energy_error: Floats) -> None:
    starts, momenta, step_sizes, scales, reach, origin = steps
    puck = np.empty((3, x.shape[1]))
    for t in range(len(starts)):
        for side in range(2):
            copy_into(puck[X], starts[t])
            copy_into(puck[R], momenta[t])
            log_p = gradient(target, puck[X], puck[SLOPE])
            energy, direction = kinetic_energy(puck) - log_p, 2 * side - 1
            for leap in range(reach[t, side] + 1):
                if leap > 0:
                    log_p = leapfrog(target, puck, direction * step_sizes[t], scales[t], walls)
                at = origin[t] + direction * leap
                copy_into(x[at], puck[X])
                copy_into(r[at], puck[R])
                energy_error[at] = kinetic_energy(puck) - log_p - energy
