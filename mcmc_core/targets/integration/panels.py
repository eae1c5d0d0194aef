"""Panels: the stretches that an integral is cut into, and the Clenshaw-Curtis rule on each of them."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.polynomial import chebyshev

from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.targets.language.work import spend

# Many parallel lines are handled at once: a function takes lines and positions, which broadcast together.
OnLines: TypeAlias = Callable[[Ints, Floats], Floats]

NODES = chebyshev.chebpts2(17)
TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(NODES, 16)).T
WEIGHTS = chebyshev.chebval(1, chebyshev.chebint(TO_COEFFICIENTS.T, lbnd=-1)) / 2  # they sum to 1

_RULES = np.vstack([WEIGHTS, TO_COEFFICIENTS[:, -3:].T])  # the last coefficients measure the error
_AT_ONCE = 1_000  # panels: few enough for the processor's cache
_NODE_COST = 20  # the rule's own work at each node, beside the integrand's


class Panels(NamedTuple):
    """Stretches x = anchor + side e^u, for u from ``start`` over ``width``."""

    line: Ints
    anchor: Floats
    side: Floats
    start: Floats
    width: Floats

    def at(self, t: Floats) -> Floats:
        """x at the points ``t`` of [-1, 1], as (panel, t)."""
        is_new = np.diff(self.width, prepend=np.nan) != 0  # neighbours mostly share their exponentials
        x = np.exp(np.outer((t + 1) / 2, self.width[is_new])).take(np.cumsum(is_new) - 1, axis=1)
        x *= self.side * np.exp(self.start)
        x += self.anchor
        return x.T

    def select(self, which: Bools | Ints | slice) -> "Panels":
        return Panels._make(array[which] for array in self)

    def joined(self, other: "Panels") -> "Panels":
        return Panels._make(map(np.concatenate, zip(self, other, strict=True)))

    def split(self, n: int) -> "Panels":
        parts = Panels._make(np.repeat(array, n) for array in self)
        width = parts.width / n
        return parts._replace(start=parts.start + width * np.tile(np.arange(n), len(self.line)), width=width)


class Measured(NamedTuple):
    """Panels with their integrands in u, which are ``e^log_unit`` times ``heights``."""

    panels: Panels
    log_unit: Floats
    heights: Floats  # (node, panel)
    mass: Floats  # in the same unit, like the next
    error: Floats
    mean: Floats  # of x


def log_integrand(log_f: OnLines, panels: Panels, t: Floats) -> Floats:
    """log f(x) + log dx/du, as (panel, t)."""
    x = panels.at(t).T
    return (_defined(log_f(panels.line, x)) + np.log(np.abs(x - panels.anchor))).T


def measure(log_f: OnLines, panels: Panels) -> Measured:
    """Apply the rule to each panel."""
    n = len(panels.line)
    spend(_NODE_COST * len(NODES) * n)
    log_unit, heights, moment = np.empty(n), np.empty((len(NODES), n)), np.empty(n)
    for first in range(0, n, _AT_ONCE):
        part = slice(first, first + _AT_ONCE)
        some = panels.select(part)
        x = some.at(NODES).T
        logs = _defined(log_f(some.line, x))
        log_unit[part] = logs.max(axis=0)
        logs -= log_unit[part]
        x -= some.anchor
        np.abs(x, out=x)
        np.exp(np.fmax(logs, -200.0, out=logs), out=logs)  # an underflow is slow, and inf - inf is NaN
        np.multiply(logs, x, out=heights[:, part])
        moment[part] = WEIGHTS @ np.multiply(heights[:, part], x, out=x)
    mass, *last = _RULES @ heights
    mean = panels.anchor + panels.side * moment / np.maximum(mass, 1e-300)
    return Measured(panels, log_unit, heights, mass * panels.width, sum(map(abs, last)) * panels.width, mean)


def power_laws(panels: Panels, log_first: Floats, rise: Floats) -> Measured:
    """Panels across which the log integrand rises in a straight line. They need no evaluating."""
    spend(_NODE_COST * len(NODES) * len(rise) / 2)
    heights = np.exp(np.outer((NODES + 1) / 2, rise))
    mass = _mean_of_exp(rise)
    mean = panels.anchor + panels.side * np.exp(panels.start) * _mean_of_exp(rise + panels.width) / mass
    return Measured(panels, log_first, heights, mass * panels.width, np.zeros(len(rise)), mean)


def _mean_of_exp(rise: Floats) -> Floats:
    return np.where(rise == 0, 1, np.expm1(rise) / rise)


def _defined(logs: Floats) -> Floats:
    return np.where(logs < np.inf, logs, -np.inf)
