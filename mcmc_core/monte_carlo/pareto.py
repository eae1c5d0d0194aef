"""The Pareto tail index: how heavy the tail of a sample is.

Far enough out, most tails look like ``P(W > w) ~ w^(-1/k)``. The variance is finite only if ``k < 1/2``
and the mean only if ``k < 1``; above about 0.7, no practical number of draws gives a reliable average.
``k`` is estimated by fitting a generalised Pareto distribution to the largest values.

Vehtari, Simpson, Gelman, Yao and Gabry (2024), *Pareto smoothed importance sampling*; the fit is that of
Zhang and Stephens (2009).
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats

FINITE_VARIANCE = 0.5
RELIABLE = 0.7
FEWEST_IN_TAIL = 5


def pareto_tail_index(values: ArrayLike) -> float:
    """The tail index of ``|values|``.

    It is minus infinity if the largest values tie, so that there is no tail, and NaN if fewer than 25
    values, or fewer than 5 that are not 0, leave nothing to fit.
    """
    sizes = np.abs(checks.finite_array("values", values)).ravel()
    n_tail = int(min(len(sizes) / 5, 3 * math.sqrt(len(sizes))))
    if min(n_tail, int(np.count_nonzero(sizes))) < FEWEST_IN_TAIL:
        return math.nan
    largest = np.sort(np.partition(sizes, -n_tail - 1)[-n_tail - 1 :]) / sizes.max()
    if largest[-FEWEST_IN_TAIL] > 1 - 1e-12:
        return -math.inf
    excess = largest[1:] - largest[0]
    excess = excess[excess > 1e-12 * largest[0]]  # ties with the threshold are not part of the tail
    if len(excess) < FEWEST_IN_TAIL:
        return math.nan
    # A weak prior, worth ten values at k = 1/2, steadies short tails.
    return (len(excess) * _fit_shape(np.maximum(excess, 1e-300)) + 10 * 0.5) / (len(excess) + 10)


def _fit_shape(excess: Floats) -> float:
    """The shape ``k`` of ``P(W > w) = (1 + theta w)^(-1/k)``, for sorted positive values.

    Given ``theta``, the best ``k`` is the mean of ``log(1 + theta w)``. So only ``theta`` is unknown,
    and it is averaged over a grid, weighted by its likelihood.
    """
    n = len(excess)
    n_grid = 30 + math.isqrt(n)
    quartile = excess[int(n / 4 + 0.5) - 1]
    theta = (np.sqrt(n_grid / (np.arange(n_grid) + 0.5)) - 1) / (3 * quartile) - 1 / excess[-1]
    theta = theta[theta != 0]
    k = np.log1p(np.outer(theta, excess)).mean(axis=1)
    log_likelihood = n * (np.log(theta / k) - k - 1)
    best_theta = np.average(theta, weights=np.exp(log_likelihood - log_likelihood.max()))
    return float(np.log1p(best_theta * excess).mean())
