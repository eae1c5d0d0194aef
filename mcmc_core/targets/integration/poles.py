"""Poles that a wave makes, as in ``exp(-x^2) / cos(x/20)^2``.

An endless wave gives no landmarks, and far out in a tail no node comes near enough to a pole to feel it.
"""

import math

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.targets.integration.landmarks import find_landmarks, has_waves
from mcmc_core.targets.language.calculus import slope_terms
from mcmc_core.targets.language.ranges import value_range
from mcmc_core.targets.language.terms import Evaluator, Term, apply, in_order

_MOST_DIVISORS = 8
_DISTANCES = 1e-6 * np.array([1, 2, 4])  # from a zero, as a share of its distance from 0


def wave_poles(log_f: Term, bounds: Floats, axis: int = 0, other: float = 0.0) -> Floats:
    """Places along ``axis``, the nearest to 0 first, where exp(``log_f``) rises as 1 / distance or faster.

    In two dimensions, the second variable is held at ``other``.
    """
    low, high = bounds[axis]
    sides = [tuple(bounds[axis].clip(-1e9, 1e9)) if i == axis else (other, other) for i in range(len(bounds))]
    logged = [term.operands[-1] for term in in_order([log_f]) if term.operation in ("log", "div")]
    waves = [term for term in logged[: 4 * _MOST_DIVISORS] if has_waves((term,))]
    divisors = [term for term in waves if not value_range(term, *sides)[0] > 0][:_MOST_DIVISORS]
    if not divisors or value_range(log_f, *sides)[1] < math.inf:
        return np.empty(0)

    def along(evaluate: Evaluator, x: Floats) -> Floats:
        return evaluate.at(*(x if i == axis else np.full(x.shape, other) for i in range(len(bounds))))

    # Where a divisor touches 0, either its slope changes sign or it jumps.
    jumps = [
        apply("sin", term.operands[0] * math.pi) for term in in_order(divisors) if term.operation == "floor"
    ]
    signal = Evaluator(*slope_terms(divisors, axis), *jumps[:_MOST_DIVISORS])
    with np.errstate(all="ignore"):
        zeros = find_landmarks(lambda _, x: along(signal, x), 1, low, high, 8, nearest=True).x
        x = zeros[:, None, None] * (1 + np.outer([-1, 1], _DISTANCES))
        logs = np.where((low < x) & (x < high), along(Evaluator(log_f), x)[0], np.nan)
        powers = np.diff(logs) / math.log(2)
        poles = zeros[((powers < -0.998).all(axis=2) & (np.ptp(powers, axis=2) < 0.01)).any(axis=1)]
    return poles[np.argsort(np.abs(poles))]
