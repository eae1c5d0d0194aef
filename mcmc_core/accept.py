"""The Metropolis decision, shared by every sampler that proposes a move and may refuse it.

A move is accepted with probability ``A = min(1, ratio)``: draw ``u`` uniformly from [0, 1) and accept if
``u < A``. A ratio that is NaN, as after a numerical overflow, counts as 0.
"""

import math

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.compiled import jitable


@jitable
def accepts(log_ratio: float, u: float) -> bool:
    """Whether ``u < min(1, exp(log_ratio))``."""
    return log_ratio >= 0.0 or u < math.exp(log_ratio)


def acceptance_probability(log_ratio: Floats) -> Floats:
    """``A`` for each recorded log-ratio."""
    return np.nan_to_num(np.exp(np.minimum(log_ratio, 0.0)), nan=0.0)
