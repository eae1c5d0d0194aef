"""A mesh over one slice of a density: cells in each of which the log-density is nearly a straight line.

Knots go at the seeds, which span the coordinate's marginal; at the slice's own landmarks, where a formula's
*signature* (the signs of its signals) changes; and outwards for as long as a tail holds mass. The cells
between knots are then halved until they are straight or negligible.
"""

import math
from typing import Any

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.compiled import jitable, uncounted
from mcmc_core.targets.program import log_density

MAX_CELLS = 4_000  # past this a mesh is no longer refined

LEFT, RIGHT, LOG_LEFT, LOG_RIGHT, MASS = range(5)  # the columns of a table of cells
_MAY_PEAK = MASS  # while a cell waits to be examined, its last column holds this flag instead
_MAX_KNOTS = 1_000
_NEGLIGIBLE = math.log(1e-6)


def workspace() -> Floats:
    """Room for the knots, the finished cells and the waiting ones."""
    return np.empty((3, MAX_CELLS + 4 * _MAX_KNOTS, 5))


@jitable
def _none_yet() -> int:
    """A count of 0. For a literal 0, numba would compile each helper that takes it a second time."""
    return int(np.int64(0))


@uncounted
def height(target: Any, x: Floats, i: int, position: float) -> float:
    x[i] = position
    return log_density(target, x)


@uncounted
def _add(table: Floats, n: int, a: float, b: float, log_a: float, log_b: float, last: float) -> int:
    table[n, LEFT], table[n, RIGHT] = a, b
    table[n, LOG_LEFT], table[n, LOG_RIGHT], table[n, MASS] = log_a, log_b, last
    return n + 1


@jitable
def _insert(target: Any, x: Floats, i: int, knots: Floats, n: int, position: float) -> int:
    """Add a knot to a sorted table that holds each one's position and log-density."""
    place = n
    while place > 0 and knots[place - 1, LEFT] > position:
        place -= 1
    if place > 0 and knots[place - 1, LEFT] == position:
        return n
    for k in range(n, place, -1):
        knots[k, LEFT], knots[k, LOG_LEFT] = knots[k - 1, LEFT], knots[k - 1, LOG_LEFT]
    knots[place, LEFT], knots[place, LOG_LEFT] = position, height(target, x, i, position)
    return n + 1


@uncounted
def place_knots(
    target: Any, signature: Any, x: Floats, i: int, seeds: Floats, knots: Floats
) -> tuple[int, int]:
    """Fill ``knots``. Returns how many there are, and how many evaluations they cost."""
    here, n = x[i], _none_yet()
    for seed in seeds:
        n = _insert(target, x, i, knots, n, seed)
    n = _insert(target, x, i, knots, n, here)

    top = -math.inf
    for k in range(n - 1):
        lower = min(knots[k, LOG_LEFT], knots[k + 1, LOG_LEFT])
        top = max(top, lower + math.log(knots[k + 1, LEFT] - knots[k, LEFT]))
    for side in (-1, 1):
        step = knots[n - 1, LEFT] - knots[0, LEFT]
        for _ in range(100):
            end = 0 if side < 0 else n - 1
            mass = knots[end, LOG_LEFT] + math.log(step)
            if not (mass > top + _NEGLIGIBLE or knots[end, LOG_LEFT] > knots[end - side, LOG_LEFT]):
                break
            top, step = max(top, mass - 2), 4 * step
            n = _insert(target, x, i, knots, n, knots[end, LEFT] + side * step / 8)

    cost = n
    if signature is not None:
        k, at_a = 0, height(signature, x, i, knots[0, LEFT])
        while k < n - 1 and n < _MAX_KNOTS:
            a, b = knots[k, LEFT], knots[k + 1, LEFT]
            at_b = height(signature, x, i, b)
            if at_b != at_a and min(at_a, at_b) > -math.inf:
                for _ in range(18):
                    middle = (a + b) / 2
                    at_middle = height(signature, x, i, middle)
                    a, b, at_b = (middle, b, at_b) if at_middle == at_a else (a, middle, at_middle)
                n = _insert(target, x, i, knots, _insert(target, x, i, knots, n, a), b)
                cost += 20
            while knots[k, LEFT] < b:
                k += 1
            at_a, cost = at_b, cost + 1
    return n, cost


@jitable
def _log_mass(a: float, b: float, log_a: float, log_b: float) -> float:
    """The log of the area under an exponential."""
    rise = max(abs(log_b - log_a), 1e-12)
    return max(log_a, log_b) + math.log((b - a) * -math.expm1(-rise) / rise)


@uncounted
def cover(
    target: Any,
    x: Floats,
    i: int,
    knots: Floats,
    n_knots: int,
    tolerance: float,
    cells: Floats,
    waiting: Floats,
) -> tuple[int, float, int]:
    """Fill ``cells``, whose masses sum to 1. Returns their number, the slice's log area, and the cost."""
    n_waiting, n, cost, top = _none_yet(), _none_yet(), 0, -math.inf
    # Cells beside a peak go on the stack last, so that the mass is found before anything is compared with it.
    for wanted in (False, True):
        for k in range(n_knots - 1):
            log_a, log_b = knots[k, LOG_LEFT], knots[k + 1, LOG_LEFT]
            beyond = knots[max(k - 1, 0) if log_a > log_b else min(k + 2, n_knots - 1), LOG_LEFT]
            if max(log_a, log_b) > -math.inf and (max(log_a, log_b) >= beyond) == wanted:
                n_waiting = _add(
                    waiting, n_waiting, knots[k, LEFT], knots[k + 1, LEFT], log_a, log_b, 1.0 * wanted
                )

    while n_waiting > 0:
        n_waiting -= 1
        a, b, may_peak = waiting[n_waiting, LEFT], waiting[n_waiting, RIGHT], waiting[n_waiting, _MAY_PEAK]
        log_a, log_b = waiting[n_waiting, LOG_LEFT], waiting[n_waiting, LOG_RIGHT]
        log_width, middle = math.log(b - a), (a + b) / 2
        is_whole = min(log_a, log_b) > -math.inf
        if not (max(log_a, log_b) + log_width > top + _NEGLIGIBLE or (may_peak and is_whole)):
            continue
        log_middle, cost = height(target, x, i, middle), cost + 1
        bend = log_middle - (log_a + log_b) / 2
        top = max(top, min(log_a, log_b, log_middle) + log_width)
        if abs(bend) < tolerance:
            lift = bend / 6  # the average by which a parabola stands above its two chords
            n = _add(cells, n, a, middle, log_a + lift, log_middle + lift, 0.0)
            n = _add(cells, n, middle, b, log_middle + lift, log_b + lift, 0.0)
        elif a < middle < b and n + n_waiting < MAX_CELLS:
            left_peaks, right_peaks = (
                may_peak * (log_b <= max(log_a, log_middle)),
                may_peak * (log_a <= max(log_b, log_middle)),
            )
            if log_a < log_b:  # the higher half is examined first
                n_waiting = _add(waiting, n_waiting, a, middle, log_a, log_middle, left_peaks)
            n_waiting = _add(waiting, n_waiting, middle, b, log_middle, log_b, right_peaks)
            if not log_a < log_b:
                n_waiting = _add(waiting, n_waiting, a, middle, log_a, log_middle, left_peaks)
        else:
            roof = max(log_a, log_b, log_middle)
            n = _add(cells, n, a, b, roof, roof, 0.0)

    top, total = -math.inf, 0.0
    for c in range(n):
        cells[c, MASS] = _log_mass(cells[c, LEFT], cells[c, RIGHT], cells[c, LOG_LEFT], cells[c, LOG_RIGHT])
        top = max(top, cells[c, MASS])
    for c in range(n):
        cells[c, MASS] = math.exp(cells[c, MASS] - top)
        total += cells[c, MASS]
    for c in range(n):
        cells[c, MASS] /= total
    return n, top + np.log(total), cost
