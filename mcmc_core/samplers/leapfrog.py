"""A frictionless puck on the surface ``-log p~``, simulated by leapfrog steps.

With position ``x`` and momentum ``r``, its energy is ``H = -log p~(x) + |r|^2 / 2``. A step of size ``eps``
is

    r += (eps / 2) grad log p~(x),    x += eps r,    r += (eps / 2) grad log p~(x).

This is reversible and keeps volume. It keeps ``H`` to within an error of order ``eps^2``, unless the surface
curves too sharply for ``eps``. Then the error explodes: the path diverges. ``scale`` stretches the step along
each axis, like a mass of ``1 / scale^2``. At the ``walls``, which are the target's bounds, the puck bounces.

Neal (2011), "MCMC using Hamiltonian dynamics".
"""

import math
from typing import Any

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.compiled import kernel, uncounted
from mcmc_core.targets.program import gradient
from mcmc_core.targets.target import Target

X, R, SLOPE = range(3)  # the rows of a puck, (3, dim): position, momentum and the gradient of log p~
SOUND, DIVERGED, OUTSIDE, U_TURN, INNER_U_TURN = range(5)  # how a path ends; only NUTS looks for U-turns
DIVERGENCE = 1000.0  # an energy error that no sound path has


def walls_of(target: Target) -> Floats:
    """(dim, 2): the least and the greatest value of each coordinate. No rows if it is unbounded."""
    if target.source.is_quadratic(*range(target.dim)) or np.isinf(target.support).all():
        return np.empty((0, 2))
    return np.array(target.support, dtype=float)


@uncounted
def leapfrog(target: Any, puck: Floats, eps: float, scale: Floats, walls: Floats) -> float:
    """Move the puck one step, backwards in time if ``eps`` is negative, and return log p~ there."""
    _kick(puck, eps, scale, walls)
    _slide(puck, eps, scale, walls)
    log_p = gradient(target, puck[X], puck[SLOPE])
    _kick(puck, eps, scale, walls)
    return log_p


@kernel
def _kick(puck: Floats, eps: float, scale: Floats, walls: Floats) -> None:
    """Half a step of the momentum. The force fades within a step of a wall, where it is often infinite.

    Any force that depends on the position alone keeps the path reversible, and so the sampler exact.
    """
    for i in range(len(scale)):
        room = min(puck[X, i] - walls[i, 0], walls[i, 1] - puck[X, i]) if len(walls) else math.inf
        puck[R, i] += math.copysign(min(abs(eps) * scale[i], room), eps) / 2 * puck[SLOPE, i]


@kernel
def _slide(puck: Floats, eps: float, scale: Floats, walls: Floats) -> None:
    for i in range(len(scale)):
        puck[X, i] += eps * scale[i] * puck[R, i]
    for i in range(len(walls)):
        x, low, high = puck[X, i], walls[i, 0], walls[i, 1]
        if not low <= x <= high and high - low < math.inf:  # there and back again changes nothing
            x = low + (x - low) % (2 * (high - low))
        if not low <= x <= high:
            x, puck[R, i] = 2 * (low if x < low else high) - x, -puck[R, i]
        puck[X, i] = x


@kernel
def longest_step(scale: Floats, walls: Floats) -> float:
    """A limit for tuning: on a flat floor between walls, steps have no error and would grow for ever."""
    longest = math.inf
    for i in range(len(walls)):
        longest = min(longest, (walls[i, 1] - walls[i, 0]) / (4 * scale[i]))
    return longest


@kernel
def kinetic_energy(puck: Floats) -> float:
    total = 0.0
    for i in range(puck.shape[1]):
        total += puck[R, i] ** 2
    return total / 2


@kernel
def copy_puck(out: Floats, puck: Floats) -> None:
    for row in range(3):
        for i in range(puck.shape[1]):
            out[row, i] = puck[row, i]


@uncounted
def health(puck: Floats, log_p: float, energy_error: float) -> int:
    """SOUND, DIVERGED, or OUTSIDE the support. A puck that is flung out at great speed has diverged."""
    if energy_error < DIVERGENCE:
        return SOUND
    is_calm = kinetic_energy(puck) < DIVERGENCE + puck.shape[1]
    return OUTSIDE if log_p == -math.inf and is_calm else DIVERGED
