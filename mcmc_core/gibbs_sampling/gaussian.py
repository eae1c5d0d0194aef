"""Gibbs sampling of a Gaussian, whose conditionals can be written down before the run begins.

With mean ``m`` and precision ``P``, the conditional of ``x_i`` is a regression on the other coordinates:

    x_i | the others  ~  N(m_i - sum_(j != i) P_ij (x_j - m_j) / P_ii,  1 / P_ii)
"""

import math
from typing import NamedTuple

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import kernel
from mcmc_core.gibbs_sampling.conditional import NORMAL_REACH
from mcmc_core.starts import log_densities
from mcmc_core.targets.exact_gaussian import ExactGaussian
from mcmc_core.targets.target import Target


class Regressions(NamedTuple):
    """``x_i | the others ~ N(intercept[i] + slopes[i] @ x, sd[i]^2)``, where ``slopes[i, i]`` is 0."""

    intercept: Floats
    slopes: Floats
    sd: Floats


def regressions(target: Target) -> Regressions | None:
    """The conditionals of a Gaussian in two or more dimensions, and None for any other target."""
    if not (target.is_compiled and isinstance(exact := target.sketch, ExactGaussian)):
        return None
    diagonal = np.diag(exact.precision)
    slopes = np.eye(target.dim) - exact.precision / diagonal[:, None]
    return Regressions(exact.mean - slopes @ exact.mean, slopes, diagonal**-0.5)


@kernel
def gaussian_loop(
    x: Floats,
    axes: Ints,
    conditionals: tuple[Floats, ...],
    at_once: bool,
    rng: np.random.Generator,
    record: tuple[Floats, Floats],
) -> None:
    """Run one chain from ``x``. Sweep ``t`` updates the coordinates ``axes[t]``, or else each in turn."""
    intercept, slopes, sd = conditionals
    draws, drawn = record
    for t in range(len(draws)):
        for k in range(len(x)):
            i = np.uint64(axes[t, k] if len(axes) else k)
            new = intercept[i] + sd[i] * rng.standard_normal()
            for j in range(len(x)):
                new += slopes[i, j] * x[j]
            drawn[t, k] = new
            if not at_once:
                x[i] = new  # the next conditional already sees it
        for k in range(len(x)):
            if at_once:
                x[k] = drawn[t, k]  # WRONG: each was drawn given the others' old values
            draws[t, k] = x[k]


def normal_slices(target: Target, given: Floats, axis: Ints) -> Floats:
    """The log area and the two ends, as (update, 3), of the slices along ``axis`` through ``given``."""
    conditionals = regressions(target)
    assert conditionals is not None
    intercept, slopes, sd = (array[axis] for array in conditionals)
    mean, peaks = intercept + np.einsum("uj,uj->u", slopes, given), given.copy()
    peaks[np.arange(len(axis)), axis] = mean
    log_area = log_densities(target, peaks) + np.log(sd * math.sqrt(2 * math.pi))
    return np.column_stack([log_area, mean - NORMAL_REACH * sd, mean + NORMAL_REACH * sd])
