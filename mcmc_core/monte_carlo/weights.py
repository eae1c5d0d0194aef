"""Arithmetic on importance weights, which arrive as logarithms because they may be as small as e^-1000."""

import math

import numpy as np

from mcmc_core.arrays import Floats


def normalise(log_weights: Floats) -> tuple[Floats, float]:
    """Each weight's share of the total, and the logarithm of the mean weight. Some weight is above 0."""
    peak = log_weights.max()
    shares = log_weights - peak
    total = np.exp(shares, out=shares).sum()
    shares /= total
    return shares, float(peak + math.log(total / len(shares)))


def effective_size(weights: Floats) -> float:
    """``sum(w)^2/sum(w^2)``: N if the weights are equal, and 1 if one of them is everything."""
    return float(weights.sum() ** 2 / (weights @ weights))
