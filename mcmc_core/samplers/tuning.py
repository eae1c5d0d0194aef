"""Two ways to find the step size at which the acceptance probability ``A`` averages a chosen goal.

Both lengthen the step when ``A`` is above the goal and shorten it when below, by less and less.

Robbins and Monro (1951), with Kesten's (1958) rule; Hoffman and Gelman (2014), section 3.2.
"""

import math

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.compiled import jitable
from mcmc_core.samplers.plan import USUAL_ADAPTATION

MAX_STEP_SIZE = 1e60
MIN_STEP_SIZE = 1 / MAX_STEP_SIZE


def first_step_size(step_size: float | None, guess: float) -> tuple[float, int]:
    """The step size to begin with, and the usual number of adapting steps: none if a size is given."""
    if step_size is None:
        return guess, USUAL_ADAPTATION
    return checks.real("The step size", step_size, MIN_STEP_SIZE, MAX_STEP_SIZE), 0


def checked_goal(goal: float) -> float:
    return checks.real("The acceptance goal", goal, 0.05, 0.999)


@jitable
def within_limits(step_size: float) -> float:
    return min(max(step_size, MIN_STEP_SIZE), MAX_STEP_SIZE)


@jitable
def chance(log_ratio: float) -> float:
    """``A = min(1, exp(log_ratio))``, or 0 for NaN."""
    if log_ratio >= 0:
        return 1.0
    return math.exp(log_ratio) if log_ratio < 0 else 0.0


@jitable
def walk_goal(dim: int) -> float:
    """Close to a random walk's best acceptance rate on a Gaussian: 0.44 in one dimension, 0.234 in many."""
    return 0.234 + 0.206 / dim


@jitable
def nudged(step_size: float, miss: float, memory: Floats) -> float:
    """The next step size, where ``miss = A - goal``. ``memory`` is two numbers, at first 0.

    The gain falls only when the miss changes sign, so a size that is wrong a millionfold is still soon right.
    """
    if miss * memory[1] < 0:
        memory[0] += 1
    memory[1] = miss
    return within_limits(step_size * math.exp(miss / (1 + memory[0]) ** 0.6))


@jitable
def dual_average(first: float, miss: float, memory: Floats) -> tuple[float, float]:
    """The next step size to try, and a smoothed one to keep. ``memory`` is three numbers, at first 0.

    The log step size is the sum of all misses so far, weighed down as they grow in number.
    """
    n = memory[0] = memory[0] + 1
    memory[1] += miss
    trial = within_limits(first * np.exp(math.sqrt(n) / 0.05 * memory[1] / (n + 10)))
    memory[2] += (math.log(trial) - memory[2]) / n**0.75
    return trial, math.exp(memory[2])
