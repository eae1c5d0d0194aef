"""Arithmetic on vectors, in place. These stay compiled even when a loop runs as Python for a callable."""

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.compiled import inlined, kernel


@kernel
def copy_into(out: Floats, x: Floats) -> None:
    for i in range(len(x)):
        out[i] = x[i]


@kernel
def add_into(out: Floats, x: Floats, factor: float, v: Floats) -> None:
    """``out = x + factor v``."""
    for i in range(len(x)):
        out[i] = x[i] + factor * v[i]


@kernel
def dot(v: Floats, w: Floats) -> float:
    total = 0.0
    for i in range(len(v)):
        total += v[i] * w[i]
    return total


@inlined
def draw_normal(out: Floats, rng: np.random.Generator) -> None:
    for i in range(len(out)):
        out[i] = rng.standard_normal()
