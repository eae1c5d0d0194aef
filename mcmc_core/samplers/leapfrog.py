"""A frictionless puck on the surface ``-log p~``, simulated by leapfrog steps.

With position ``x`` and momentum ``r``, its energy is ``H = -log p~(x) + |r|^2 / 2``. One step of size ``eps`` is

    r += (eps / 2) grad log p~(x),    x += eps r,    r += (eps / 2) grad log p~(x).

This is reversible and keeps volume, and it keeps ``H`` to within an error of order ``eps^2``, unless the surface
curves too sharply for ``eps``. Then the error explodes: the path diverges. ``scale`` stretches the step along
each axis, which is the same as giving the puck a mass of ``1 / scale^2`` there.

Neal (2011), "MCMC using Hamiltonian dynamics", section 2.3.
"""

import math
from typing import Any

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.compiled import inlined, kernel
from mcmc_core.targets.program import gradient

# The rows of a puck, (3, dim): position, momentum and the gradient of log p~. They are NumPy's integers because
# numba would compile a kernel again for each plain constant that it is handed.
X, R, SLOPE = np.arange(3)
SOUND, DIVERGED, OUTSIDE, U_TURN, INNER_U_TURN = range(5)  # how a path ends; only NUTS looks for U-turns
DIVERGENCE = 1000.0  # an energy error that no sound path has


@inlined
def leapfrog(target: Any, puck: Floats, eps: float, scale: Floats) -> float:
    """Move the puck one step, backwards in time if ``eps`` is negative, and return log p~ there."""
    _push(puck, R, eps / 2, scale, SLOPE)
    _push(puck, X, eps, scale, R)
    log_p = gradient(target, puck[X], puck[SLOPE])
    _push(puck, R, eps / 2, scale, SLOPE)
    return log_p


@kernel
def _push(puck: Floats, row: int, eps: float, scale: Floats, by: int) -> None:
    for i in range(len(scale)):
        puck[row, i] += eps * scale[i] * puck[by, i]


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


@inlined
def health(puck: Floats, log_p: float, energy_error: float) -> int:
    """SOUND, DIVERGED, or OUTSIDE the support. A puck that is flung out at great speed has diverged."""
    if energy_error < DIVERGENCE:
        return SOUND
    is_calm = kinetic_energy(puck) < DIVERGENCE + puck.shape[1]
    return OUTSIDE if log_p == -math.inf and is_calm else DIVERGED
