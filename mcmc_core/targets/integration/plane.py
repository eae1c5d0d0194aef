"""Integration over the plane, one variable inside the other."""

from collections.abc import Callable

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
from mcmc_core.targets.integration.quadrature import Effort, Integrals, integrate
from mcmc_core.targets.language.terms import Term
from mcmc_core.targets.language.work import spend

OnPoints = Callable[[Floats], Floats]

_POINT_COST = 30  # the quadrature's own work for each point, beside the formula's

_INNER = Effort(tolerance=1e-7, reach=1e20, max_splits=150)
_OUTER = Effort(tolerance=1e-6, reach=1e12, max_splits=150)
_SKETCH = Effort(tolerance=1e-2, reach=1e6, max_splits=4)

_STARTS = np.array([[0.37, 0.81], [-1.7, 0.59], [2.9, -1.3], [-0.71, -3.1], [13.0, 17.0], [-19.0, -11.0]])
_MOST_LANDMARKS = 24


class Slices:
    """A function on the plane, integrated across ``axis``: one integral for each value of that variable."""

    def __init__(
        self,
        log_f: OnPoints,
        signal: OnPoints,
        terms: tuple[Term, ...],
        bounds: Floats,
        axis: int,
        is_sketch: bool = False,
    ) -> None:
        self._log_f, self._signal, self.bounds, self.axis = log_f, signal, bounds, axis
        self._low, self._high = bounds[1 - axis]
        self._inner, self.outer = (_SKETCH, _SKETCH) if is_sketch else (_INNER, _OUTER)
        if has_waves(terms) and not is_sketch:
            # The two orders use different meshes, so that they cannot agree on a wrong answer by symmetry.
            self._inner, self.outer = _INNER._replace(blind=1 + axis), _OUTER._replace(blind=1)
        self._known: dict[float, tuple[float, float, float]] = {}

    def points(self, fixed: Floats, across: Floats) -> Floats:
        spend(_POINT_COST * len(across))
        return np.stack([across, fixed] if self.axis else [fixed, across]).T

    def landmarks(self, fixed: Floats) -> Marks:
        def signal(line: Ints, x: Floats) -> Floats:
            return self._signal(self.points(fixed[line], x))

        with np.errstate(all="ignore"):
            return find_landmarks(signal, len(fixed), self._low, self._high, per_decade=2)

    def integrals(self, fixed: Floats) -> Integrals:
        def log_f(line: Ints, x: Floats) -> Floats:
            return self._log_f(self.points(fixed[line], x))

        return integrate(log_f, self.landmarks(fixed), self._low, self._high, self._inner)

    def summaries(self, fixed: Floats) -> Floats:
        """Rows of each slice's log integral, its relative error, and the mean of the other variable."""
        new = np.array([x for x in dict.fromkeys(fixed.tolist()) if x not in self._known])
        for first in range(0, len(new), 500):
            batch = new[first : first + 500]
            integrals = self.integrals(batch)
            x, weights = integrals.nodes()
            line = integrals.panels.line
            total = np.bincount(line, weights.sum(axis=1), len(batch))
            mean = np.bincount(line, (x * weights).sum(axis=1), len(batch)) / np.maximum(total, 1e-300)
            rows = zip(integrals.log_value.tolist(), integrals.error.tolist(), mean.tolist(), strict=True)
            self._known.update(zip(batch.tolist(), rows, strict=True))
        return np.array([self._known[x] for x in fixed.tolist()]).reshape(-1, 3).T

    def known_errors(self, fixed: Floats) -> Floats:
        """The errors of the slices integrated so far, and 0 for those that were not needed."""
        return np.array([self._known[x][1] if x in self._known else 0 for x in fixed.tolist()])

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
