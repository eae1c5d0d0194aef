"""Arithmetic on importance weights, which arrive as logarithms because they may be as small as e^-1000."""

import math

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.compiled import kernel
from mcmc_core.exponential import exp


def normalise(log_weights: Floats) -> tuple[Floats, float]:
    """Each weight's share of the total, and the logarithm of the mean weight. Some weight is above 0."""
    peak, shares = float(log_weights.max()), np.empty(len(log_weights))
    _relative_to(peak, log_weights, shares)
    total = shares.sum()
    shares /= total
    return shares, peak + math.log(total / len(shares))


@kernel
def _relative_to(peak: float, log_weights: Floats, weights: Floats) -> None:
    for i in range(len(weights)):
        weights[i] = exp(log_weights[i] - peak)


def effective_size(weights: Floats) -> float:
    """``sum(w)^2/sum(w^2)``: N if the weights are equal, and 1 if one of them is everything."""
    return float(weights.sum() ** 2 / (weights @ weights))
