"""Finding where a density does something: its peaks, jumps, kinks, edges and poles.

No grid can see a spike of width 1e-6 at x = 1000. But the formula that makes it contains ``x - 1000``, or
an exponent whose slope changes sign there, and a change of sign shows on the coarsest grid. Such parts
of a formula are its *signals*, and their zeros are its *landmarks*.
"""

import itertools
from typing import NamedTuple

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.targets.integration.panels import OnLines
from mcmc_core.targets.language.calculus import slope_terms
from mcmc_core.targets.language.terms import Evaluator, Term, in_order, variable
from mcmc_core.targets.language.work import spend

RESOLUTION = 2.0**-40  # landmarks closer than this, relatively, are one

_OSCILLATING = 16  # a signal with more zeros than this is left to the adaptive quadrature
_ROUND_COST = 100_000  # of a round of searching, however few its points
_AT_ONCE = 10_000  # points
_WAVES = {"sin", "cos", "floor"}
_SHARP = {"square", "abs", "sqrt", "sign", "log", "pow", "tanh", "atan2", "erfc", "lgamma"}


class Marks(NamedTuple):
    """Points on lines, sorted by line and then by position."""

    line: Ints
    x: Floats


def has_waves(terms: tuple[Term, ...]) -> bool:
    """Whether a formula may have more features than any list of landmarks holds."""
    return any(term.operation in _WAVES for term in in_order(terms))


def watched(outputs: tuple[Term, ...], bounds: Floats) -> tuple[list[Term], list[Term]]:
    """The parts of a formula whose zeros matter, and those whose peaks and troughs matter.

    Waves along an unbounded axis are left out, since they have no end of zeros.
    """
    endless = np.flatnonzero(np.isinf(bounds).any(axis=1)).tolist()
    waves: set[Term] = set()
    zeros: list[Term] = []
    peaks = list(outputs[:1])
    for term in in_order(outputs):
        is_wave = term.operation in _WAVES and not term.axes.isdisjoint(endless)
        if is_wave or not waves.isdisjoint(term.operands):
            waves.add(term)
        if term.operation in _SHARP:
            zeros += term.operands
        elif term.operation == "div":
            zeros.append(term.operands[1])
        elif term.operation in ("less", "at_most", "log_sub"):
            zeros.append(term.operands[0] - term.operands[1])
        if term.operation in ("exp", "log_add", "log_sub"):
            peaks += term.operands
    zeros = [term for term in dict.fromkeys(zeros) if waves.isdisjoint([term, *term.operands])]
    # A sum peaks near where its parts do, and those are watched already.
    peaks = [term for term in peaks if term not in waves and term.operation != "log_add"]
    return zeros, list(dict.fromkeys(zeros + peaks))


def signals(outputs: tuple[Term, ...], bounds: Floats, axis: int, alone: bool = False) -> Evaluator:
    """The signals along one axis. With ``alone``, only those that no other variable enters."""
    zeros, peaks = watched(outputs, bounds)
    terms = dict.fromkeys(zeros + slope_terms(peaks, axis))
    kept = [term for term in terms if (term.axes == {axis} if alone else axis in term.axes)]
    return Evaluator(*(term for term in kept if term.operands))


def find_landmarks(
    signal: OnLines, n_lines: int, low: float, high: float, per_decade: int, nearest: bool = False
) -> Marks:
    """The zeros of ``signal``, which gives (signal, point), together with 0 and the finite bounds.

    A signal with too many zeros gives none, or with ``nearest``, on one line, the few nearest to 0.
    """
    fixed = np.array(sorted({x for x in (low, 0.0, high) if np.isfinite(x) and low <= x <= high}))
    marks = on_every_line(fixed, n_lines)
    misfit = np.full(len(marks.x), -1.0)
    grid = on_every_line(_coarse_grid(fixed, low, high, per_decade), n_lines)
    on_grid = signal(*grid)
    # Two zeros may hide between grid points. A third one between them, such as a slope's, reveals them.
    for _ in range(0 if not len(on_grid) else 1 if nearest else 4):
        gap = np.maximum(np.abs(marks.x) * RESOLUTION, 1e-60)
        beside = Marks(np.tile(marks.line, 2), np.concatenate([marks.x - gap, marks.x + gap]))
        beside = Marks._make(a[(low < beside.x) & (beside.x < high)] for a in beside)
        line, x = (
            np.concatenate([grid.line, beside.line, marks.line]),
            np.concatenate([grid.x, beside.x, marks.x]),
        )
        values = np.hstack([on_grid, signal(*beside), np.full((len(on_grid), len(marks.x)), np.nan)])
        spend(_ROUND_COST + 80 * len(x) + 10 * values.size)
        order = np.lexsort((x, line))
        line, x, values = line[order], x[order], values[:, order]

        above, below = values > 0, values <= 0
        changes = (above[:, :-1] & below[:, 1:]) | (below[:, :-1] & above[:, 1:])
        which, left = np.nonzero(changes & (line[:-1] == line[1:]))
        group = which * n_lines + line[left]
        is_calm = np.bincount(group)[group] <= _OSCILLATING
        if nearest:
            is_calm |= (np.abs(x[left])[:, None] > np.abs(x[left])).sum(
                axis=1, where=which[:, None] == which
            ) < 8
        which, left = which[is_calm], left[is_calm]
        if not len(left):
            break
        ends = np.stack([left, left + 1], axis=1)
        zeros, sizes = _close_in(signal, which, line[left], x[ends], values[which[:, None], ends])
        found = Marks(np.append(marks.line, line[left]), np.append(marks.x, zeros))
        marks, misfit = merged(found, np.append(misfit, sizes))
    return marks


def on_every_line(x: Floats, n_lines: int) -> Marks:
    return Marks(np.repeat(np.arange(n_lines), len(x)), np.tile(x, n_lines))


def merged(marks: Marks, misfit: Floats, resolution: float = RESOLUTION) -> tuple[Marks, Floats]:
    """Sorted marks, keeping the one with the least misfit from each cluster."""
    order = np.lexsort((marks.x, marks.line))
    line, x, misfit = marks.line[order], marks.x[order], misfit[order]
    is_apart = (np.diff(line) > 0) | (np.diff(x) > 2 * resolution * np.abs(x[1:]) + 1e-200)
    is_first = np.append(True, is_apart)
    best = np.lexsort((misfit, np.cumsum(is_first)))[is_first]
    return Marks(line[best], x[best]), misfit[best]


def _coarse_grid(fixed: Floats, low: float, high: float, per_decade: int) -> Floats:
    """Points at every scale around the fixed marks. They avoid round numbers, where zeros tend to lie."""
    decades = np.append(np.arange(-3, 4, 1 / per_decade), [-40, -20, -12, -8, -5, 4, 6, 9, 13, 20, 40])
    steps = 1.0137 * 10.0**decades
    points = [mark + side * steps for mark in fixed for side in (-1, 1)]
    if np.isfinite(high - low):
        points.append(low + (high - low) * (np.arange(8 * per_decade) + 0.4871) / (8 * per_decade))
    grid = np.unique(np.concatenate(points))
    is_apart = np.abs(grid[:, None] - fixed) > 2 * RESOLUTION * np.abs(fixed)
    return grid[(low < grid) & (grid < high) & is_apart.all(axis=1)]


def _close_in(signal: OnLines, which: Ints, line: Ints, x: Floats, value: Floats) -> tuple[Floats, Floats]:
    """Shrink brackets, (bracket, 2), to adjacent floats. Returns the zeros and the signals' sizes there.

    Each round tries points around the secant's zero, which settle a smooth signal in a few rounds, and
    evenly spaced ones, which settle any.
    """
    evenly = np.linspace(0, 1, int(np.clip(512 // len(x), 3, 64)))[1:-1]
    around = np.array([-3e-2, -1e-5, -1e-12, 1e-12, 1e-5, 3e-2])
    for _ in range(64):
        active = np.flatnonzero((np.nextafter(x[:, 0], np.inf) < x[:, 1]) & (value != 0).all(axis=1))
        if not len(active):
            break
        (a, b), (at_a, at_b) = x[active].T[..., None], value[active].T[..., None]
        secant = np.nan_to_num(at_a / (at_a - at_b), nan=0.5)
        shares = np.hstack([np.clip(secant + around, 0, 1), np.tile(evenly, (len(active), 1))])
        tried = np.clip(a + (b - a) * np.sort(shares), np.nextafter(a, b), np.nextafter(b, a))
        spend(_ROUND_COST + 40 * tried.size)
        results = _own_values(signal, which[active], line[active], tried)
        tried, results = np.hstack([a, tried, b]), np.hstack([at_a, results, at_b])
        ends = np.argmax((results > 0) != (at_a > 0), axis=1)[:, None] + np.array([-1, 0])
        x[active], value[active] = np.take_along_axis(tried, ends, 1), np.take_along_axis(results, ends, 1)
    sizes = np.nan_to_num(np.abs(value), nan=np.inf)
    return x[np.arange(len(x)), np.argmin(sizes, axis=1)], sizes.min(axis=1)


def _own_values(signal: OnLines, which: Ints, line: Ints, x: Floats) -> Floats:
    """One signal's values at each row of ``x``. A few rows at a time, since every signal is worked out."""
    width = x.shape[1]
    parts = []
    for first in range(0, len(x), step := _AT_ONCE // width):
        rows = slice(first, first + step)
        values = signal(np.repeat(line[rows], width), x[rows].ravel())
        parts.append(values[np.repeat(which[rows], width), np.arange(values.shape[1])])
    return np.concatenate(parts).reshape(x.shape)


def find_crossings(outputs: tuple[Term, ...], bounds: Floats, starts: Floats) -> Floats:
    """Points of the plane, (point, 2), where two signals are zero together, by Newton's method.

    They are the peaks of each part of the formula, the corners of its regions, and the outermost points
    of its curves: the places where a marginal density does something.
    """
    zeros, peaks = watched(outputs, bounds)
    slopes = dict(zip(peaks, zip(slope_terms(peaks, 0), slope_terms(peaks, 1), strict=True), strict=True))
    curves = [term for term in zeros if len(term.axes) == 2]
    edges = [variable(axis) - end for axis in (0, 1) for end in bounds[axis] if np.isfinite(end)]
    straight = [term for term in zeros if len(term.axes) == 1] + edges
    pairs = [slopes[term] for term in peaks]
    pairs += [(curve, slope) for curve in curves for slope in slopes[curve]]
    pairs += [*itertools.combinations(curves, 2), *itertools.product(curves, straight)]
    pairs = [(f, g) for f, g in dict.fromkeys(pairs) if f.axes and g.axes and len(f.axes | g.axes) == 2][:100]
    if not pairs:
        return np.empty((0, 2))

    terms = list(dict.fromkeys(itertools.chain(*pairs)))
    evaluate = Evaluator(*terms, *slope_terms(terms, 0), *slope_terms(terms, 1))
    rows = np.repeat([[terms.index(f), terms.index(g)] for f, g in pairs], len(starts), axis=0).T
    points = np.tile(starts, (len(pairs), 1))
    is_settled = np.zeros(len(points), dtype=bool)
    for _ in range(30):
        values = evaluate(points).reshape(3, len(terms), -1)[:, rows, np.arange(len(points))]
        (f, g), (f_x, g_x), (f_y, g_y) = values
        determinant = f_x * g_y - f_y * g_x
        step = np.stack([f * g_y - g * f_y, g * f_x - f * g_x], axis=1) / determinant[:, None]
        points = points - step
        size = np.abs(points).max(axis=1, keepdims=True)
        is_settled = (np.abs(step) <= 1e-11 * size).all(axis=1) & (size[:, 0] < 1e15)
        if (is_settled | ~np.isfinite(size[:, 0])).all():
            break
    is_settled &= np.abs(determinant) > 1e-9 * np.abs(f_x * g_y)  # else the two share a whole curve
    points[np.abs(points) < 1e-11 * size] = 0
    return points[is_settled & ((bounds[:, 0] <= points) & (points <= bounds[:, 1])).all(axis=1)]
