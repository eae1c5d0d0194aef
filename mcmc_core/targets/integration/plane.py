"""Integration over the plane, one variable inside the other."""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.targets.integration.landmarks import (
    Marks,
    find_crossings,
    find_landmarks,
    has_waves,
    merged,
    signals,
)
from mcmc_core.targets.integration.quadrature import SKETCH, Effort, Integrals, integrate
from mcmc_core.targets.language.ranges import Range, value_range
from mcmc_core.targets.language.terms import Term
from mcmc_core.targets.language.work import spend

OnPlane: TypeAlias = Callable[[Floats, Floats], Floats]  # of arrays of x and y, which broadcast together

T = TypeVar("T")

_FURTHEST = 1e60  # no slice reaches beyond
_BATCH = 400  # slices at a time

_INNER = Effort(tolerance=1e-7, reach=1e20, max_splits=150)
_OUTER = Effort(tolerance=1e-6, reach=1e12, max_splits=150)

_STARTS = np.array([[0.37, 0.81], [-1.7, 0.59], [2.9, -1.3], [-0.71, -3.1], [13.0, 17.0], [-19.0, -11.0]])
_MOST_LANDMARKS = 24


def on_plane(function: Callable[[Floats], Floats]) -> OnPlane:
    """A function of (point, axis) as one of x and y."""

    def of_x_and_y(x: Floats, y: Floats) -> Floats:
        points = np.stack(np.broadcast_arrays(x, y))
        spend(5 * points.size)
        values = function(points.reshape(2, -1).T)
        return values.reshape(*values.shape[:-1], *points.shape[1:])

    return of_x_and_y


class Slices:
    """A function on the plane, integrated across ``axis``: one integral for each value of that variable.

    ``terms`` are what is known of the function, and ``ceiling`` is a term that ``log_f`` never exceeds.
    """

    def __init__(
        self,
        log_f: OnPlane,
        signal: OnPlane,
        terms: tuple[Term, ...],
        bounds: Floats,
        axis: int,
        is_sketch: bool = False,
        ceiling: Term | None = None,
    ) -> None:
        self._log_f, self._signal, self._ceiling = log_f, signal, ceiling
        self.bounds, self.axis = bounds, axis
        self._low, self._high = bounds[1 - axis]
        self._inner, self.outer = (SKETCH, SKETCH) if is_sketch else (_INNER, _OUTER)
        if has_waves(terms) and not is_sketch:
            # The two orders use different meshes, so that they cannot agree on a wrong answer by symmetry.
            self._inner, self.outer = _INNER._replace(blind=1 + axis), _OUTER._replace(blind=1)
        self._known = np.empty((4, 0))  # fixed values in rising order, over their summaries

    def _in_order(self, fixed: T, across: T) -> tuple[T, T]:
        return (across, fixed) if self.axis else (fixed, across)

    def landmarks(self, fixed: Floats) -> Marks:
        def signal(line: Ints, x: Floats) -> Floats:
            return self._signal(*self._in_order(fixed[line], x))

        with np.errstate(all="ignore"):
            return find_landmarks(signal, len(fixed), self._low, self._high, per_decade=2)

    def log_along(self, fixed: Floats, across: Floats) -> Floats:
        return self._log_f(*self._in_order(fixed, across))

    def integrals(self, fixed: Floats) -> Integrals:
        return integrate(
            lambda line, x: self.log_along(fixed[line], x),
            self.landmarks(fixed),
            self._low,
            self._high,
            self._inner,
            lambda line, a, b: self._highest((fixed[line], fixed[line]), (a, b)),
        )

    def nodes(self, fixed: Floats, shares: Floats, least: float = 0.0) -> tuple[Floats, Floats]:
        """Points, (point, 2), and weights above ``least`` that stand for slices with these shares."""
        integrals = self.integrals(fixed)
        across, weights = integrals.nodes()
        line = integrals.panels.line[:, None]
        weights = weights * shares[line]
        kept = weights > least
        points = np.stack(self._in_order(np.broadcast_to(fixed[line], kept.shape)[kept], across[kept])).T
        return points, weights[kept] / weights[kept].sum()

    def roof(self, a: Floats, b: Floats) -> Floats:
        """A number that the log marginal does not exceed from ``a`` to ``b``."""
        low, high = np.clip([self._low, self._high], -_FURTHEST, _FURTHEST)
        return self._highest((a, b), (low, high)) + np.log(high - low)

    def _highest(self, fixed: Range, across: Range) -> Floats:
        if self._ceiling is None:
            return np.array(np.nan)
        return value_range(self._ceiling, *self._in_order(fixed, across))[1]

    def summaries(self, fixed: Floats) -> Floats:
        """Rows of each slice's log integral, its relative error, and the mean of the other variable."""
        known = self._known  # which another thread may replace
        new = np.setdiff1d(fixed, known[0])
        for first in range(0, len(new), _BATCH):
            batch = new[first : first + _BATCH]
            integrals = self.integrals(batch)
            rows = [batch, integrals.log_value, integrals.error, integrals.means()]
            self._known = known = np.insert(known, np.searchsorted(known[0], batch), rows, axis=1)
        return known[1:, np.searchsorted(known[0], fixed)]

    def known_errors(self, fixed: Floats) -> Floats:
        """The errors of the slices integrated so far, and 0 for those that were not needed."""
        done, _, errors, _ = self._known
        places = np.minimum(np.searchsorted(done, fixed), len(done) - 1)
        return np.where(done[places] == fixed, errors[places], 0)

    def log_marginal(self, fixed: Floats) -> Floats:
        return self.summaries(fixed)[0]


def outer_landmarks(terms: tuple[Term, ...], bounds: Floats) -> tuple[list[Floats], Floats]:
    """The landmarks of each marginal of a formula, and the points of the plane that gave rise to them."""
    with np.errstate(all="ignore"):
        alone = [_alone(terms, bounds, axis) for axis in (0, 1)]
        middle = np.array([np.mean(x) for x in alone])
        spread = np.array([np.ptp(x) or 1.0 for x in alone])
        starts = np.vstack([_STARTS, middle + spread * _STARTS[:4] / 7])
        crossings = find_crossings(terms, bounds, starts)
    landmarks = []
    for axis in (0, 1):
        x = np.append(alone[axis], crossings[:, axis])
        marks, order = merged(Marks(np.zeros(len(x), dtype=int), x), np.arange(len(x), dtype=float), 1e-10)
        landmarks.append(marks.x[np.argsort(order)[: len(alone[axis]) + _MOST_LANDMARKS]])
    return landmarks, crossings


def _alone(terms: tuple[Term, ...], bounds: Floats, axis: int) -> Floats:
    signal, (low, high) = signals(terms, bounds, axis, alone=True), bounds[axis]
    return find_landmarks(lambda _, x: signal(np.stack([x, x]).T), 1, low, high, per_decade=16).x
