"""Adaptive quadrature of exp(log f) along many lines at once, wholly in log space.

From each landmark c a *ladder* leads half-way to the next, or far out into a tail, in the variable
u = log |x - c|. Every scale then gets equal attention, and a pole or a heavy tail |x - c|^a becomes the
exponential e^((a+1) u): what lies beyond a ladder's end is a geometric series, summed or seen to diverge.
The panels between rungs are integrated by the Clenshaw-Curtis rule, and quartered until they are accurate.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.lazy import cached_property
from mcmc_core.targets.integration.landmarks import RESOLUTION, Marks
from mcmc_core.targets.integration.panels import (
    NODES,
    WEIGHTS,
    Measured,
    OnLines,
    Panels,
    log_integrand,
    measure,
    power_laws,
)
from mcmc_core.targets.language.work import spend

# A number that log f does not exceed on each line from a to b, or NaN where none is known.
Roof: TypeAlias = Callable[[Ints, Floats, Floats], Floats]

_RUNG_COST = 150  # the work on each rung, beside the integrand's
_ROUND_COST = 200_000  # of a round of refining, however few its panels
_RUNG = math.log(16)
_LOWEST = -1e308  # stands in for -inf where a difference is taken


class Effort(NamedTuple):
    tolerance: float  # of each panel, as a share of the integral
    reach: float  # ladders run from 1/reach to reach
    max_splits: int  # on each line
    blind: int = 0  # for waves, which the rungs cannot sum up: try this many panels between every two


SKETCH = Effort(tolerance=1e-2, reach=1e6, max_splits=4)  # enough to see where the mass is


class Ends(NamedTuple):
    """What lies beyond the ends of the ladders: between ``x`` and ``limit``, an anchor or infinity."""

    line: Ints
    x: Floats
    limit: Floats
    share: Floats
    diverges: Bools


@dataclass(frozen=True)
class Integrals:
    """One integral for each line, and the mesh behind them."""

    log_value: Floats
    error: Floats  # a cautious estimate, relative to the value
    ends: Ends
    parts: list[Measured]  # every panel that was tried
    kept: Ints  # those that make up the mesh, counting on from part to part

    @cached_property
    def panels(self) -> Panels:
        return Panels._make(map(self._gathered, zip(*(part.panels for part in self.parts), strict=True)))

    @cached_property
    def heights(self) -> Floats:
        """(panel, node): the integrand in u, divided by its line's integral."""
        return (self._gathered([part.heights for part in self.parts]) * self._units).T

    def nodes(self) -> tuple[Floats, Floats]:
        """Positions and weights, (panel, node). A line's weights sum to 1, but for its ends' shares."""
        return self.panels.at(NODES), self.heights * WEIGHTS * self.panels.width[:, None]

    def means(self) -> Floats:
        """The mean of x along each line."""
        mass = self._gathered([part.mass for part in self.parts]) * self._units
        moment = mass * self._gathered([part.mean for part in self.parts])
        moments, totals = (np.bincount(self._line, array, len(self.log_value)) for array in (moment, mass))
        return moments / np.maximum(totals, 1e-300)

    @property
    def nbytes(self) -> int:
        return sum(part.heights.nbytes for part in self.parts)

    @cached_property
    def _line(self) -> Ints:
        return self._gathered([part.panels.line for part in self.parts])

    @cached_property
    def _units(self) -> Floats:
        log_units = self._gathered([part.log_unit for part in self.parts])
        return np.exp(log_units - np.maximum(self.log_value, _LOWEST)[self._line])

    def _gathered(self, arrays: Sequence[Any]) -> Any:
        return np.concatenate(arrays, axis=-1).take(self.kept, axis=-1)


def integrate(
    log_f: OnLines, marks: Marks, low: float, high: float, effort: Effort, roof: Roof | None = None
) -> Integrals:
    """Integrate from ``low`` to ``high``. Every line needs a mark, and finite bounds must be marks."""
    n_lines = int(marks.line[-1]) + 1
    with np.errstate(all="ignore"):
        rungs, first, last, is_tail = _ladders(marks, low, high, effort.reach)
        spend(_RUNG_COST * len(rungs.line))
        parts = _first_panels(log_f, roof, rungs, last, n_lines, effort)
        kept, log_inner, error = _refine(log_f, parts, n_lines, effort)

        ends, end_error = _beyond(log_f, rungs.select(first), rungs.select(last[is_tail]), log_inner)
        growth = 1 + np.bincount(ends.line, ends.share, n_lines)
        error = (error + np.bincount(ends.line, end_error, n_lines)) / growth
        ends = ends._replace(share=ends.share / growth[ends.line])
        return Integrals(log_inner + np.log(growth), error, ends, parts, kept)


def _ladders(marks: Marks, low: float, high: float, reach: float) -> tuple[Panels, Ints, Ints, Bools]:
    """Every rung, as the panel that starts at it; each ladder's first and last; and which are tails."""
    half_gap = np.where(np.diff(marks.line) == 0, np.diff(marks.x) / 2, np.inf)
    length = np.concatenate([[np.inf], half_gap, half_gap, [np.inf]])
    line, anchor, side = np.tile(marks.line, 2), np.tile(marks.x, 2), np.repeat([-1.0, 1.0], len(marks.x))
    is_inside = anchor != np.where(side < 0, low, high)
    line, anchor, side, length = (array[is_inside] for array in (line, anchor, side, length))

    is_tail = np.isinf(length)
    length = np.where(is_tail, np.maximum(reach, 1e6 * np.abs(anchor)), length)
    nearest = np.maximum(np.abs(anchor) * RESOLUTION / 16, np.minimum(1 / reach, length * 1e-9))
    span = np.log(length) - np.log(nearest)
    n_steps = np.maximum(np.ceil(span / _RUNG), 3).astype(int)
    last = np.cumsum(n_steps + 1) - 1
    first = last - n_steps
    rungs = Panels(line, anchor, side, np.log(nearest), span / n_steps)
    rungs = rungs.select(np.repeat(np.arange(len(line)), n_steps + 1))
    step = np.arange(len(rungs.line)) - np.repeat(first, n_steps + 1)
    return rungs._replace(start=rungs.start + step * rungs.width), first, last, is_tail


def _line_max(line: Ints, values: Floats, n_lines: int) -> Floats:
    largest = np.full(n_lines, _LOWEST)
    np.maximum.at(largest, line, values)
    return largest


def _first_panels(
    log_f: OnLines, roof: Roof | None, rungs: Panels, last: Ints, n_lines: int, effort: Effort
) -> list[Measured]:
    """The panels that may hold mass, judged by their rungs. Plain power laws need no more evaluating."""
    logs = log_integrand(log_f, rungs, NODES[:1])[:, 0]
    top = _line_max(rungs.line, logs, n_lines)[rungs.line]
    rise = np.append(np.diff(logs), np.nan)
    rise[last] = np.nan
    before, after = np.roll(rise, 1), np.roll(rise, -1)
    # The next rungs count too, since a panel's own may happen to fall on a zero of the integrand.
    size = np.exp(reduce(np.maximum, (np.roll(logs, shift) for shift in (-2, -1, 0, 1))) - top)
    bend = np.fmax(np.abs(rise - before), np.abs(rise - after))
    is_flat = (size * bend <= effort.tolerance) & (bend < 1) & (np.abs(rise) < 6)
    may_peak = ((before > 0) & (rise < 0)) | ((rise > 0) & (after < 0))
    is_kept = (size > effort.tolerance * 1e-4) | (may_peak & (bend > 30))
    if effort.blind:  # waves can hide between rungs, except right beside a landmark, or under a low roof
        is_flat &= (rise > 0) & (size < 1e-3)
        is_kept |= ~is_flat
        if roof:
            asked, x = is_kept & ~is_flat, rungs.select(is_kept & ~is_flat).at(NODES[[0, -1]]).T
            most = roof(rungs.line[asked], np.minimum(*x), np.maximum(*x)) + (rungs.start - top)[asked]
            is_kept[asked] = ~(most < math.log(effort.tolerance * 1e-4))
    is_kept[last] = False
    is_flat &= is_kept
    return [
        power_laws(rungs.select(is_flat), logs[is_flat], rise[is_flat]),
        measure(log_f, rungs.select(is_kept & ~is_flat).split(effort.blind or 1)),
    ]


def _refine(
    log_f: OnLines, parts: list[Measured], n_lines: int, effort: Effort
) -> tuple[Ints, Floats, Floats]:
    """Quarter the worst panels until none is left, and add the quarters to ``parts``.

    Returns the panels that remain, and each line's log integral and error.
    """
    panels = reduce(Panels.joined, (part.panels for part in parts))
    log_mass, log_error, log_fixable = np.hstack([_assess(part) for part in parts])
    n_splits = np.zeros(n_lines)
    kept = np.arange(len(log_mass))
    if effort.blind:
        shares = log_mass - _line_max(panels.line, log_mass, n_lines)[panels.line]
        kept = kept[shares > math.log(effort.tolerance * 1e-4)]
    while True:
        spend(_ROUND_COST + 30 * len(kept))
        line = panels.line[kept]
        shift = _line_max(line, log_mass[kept], n_lines)
        log_total = shift + np.log(np.bincount(line, np.exp(log_mass[kept] - shift[line]), n_lines))
        wanted = log_fixable[kept]
        threshold = np.maximum(log_total + math.log(effort.tolerance), _line_max(line, wanted, n_lines) - 7)
        threshold[n_splits > effort.max_splits] = np.inf
        is_split = wanted > threshold[line]
        if not is_split.any():
            # The errors of many unresolved panels, as under an oscillating tail, partly cancel.
            squares = np.nan_to_num(np.exp(2 * (log_error[kept] - log_total[line])))
            return kept, log_total, np.sqrt(np.bincount(line, squares, n_lines))
        n_splits += np.bincount(line[is_split], minlength=n_lines)
        parts.append(measure(log_f, panels.select(kept[is_split]).split(4)))
        panels = panels.joined(parts[-1].panels)
        kept = np.append(kept[~is_split], np.arange(len(log_mass), len(panels.line)))
        log_mass, log_error, log_fixable = map(
            np.append, (log_mass, log_error, log_fixable), _assess(parts[-1])
        )


def _assess(part: Measured) -> Floats:
    """The logs of each panel's integral, of its error, and of the error that quartering could remove."""
    log_mass, log_error = part.log_unit + np.log(part.mass), part.log_unit + np.log(part.error)
    # Below this width, the rounding of x makes more noise than quartering could remove.
    finest = 1e-13 * (1 + np.abs(part.panels.anchor) * np.exp(-part.panels.start))
    return np.stack([log_mass, log_error, np.where(part.panels.width > finest, log_error, -np.inf)])


def _beyond(log_f: OnLines, inner: Panels, tails: Panels, log_total: Floats) -> tuple[Ends, Floats]:
    """Continue each ladder's end as a power law. Returns the ends, and the errors of their shares."""
    ends = inner.joined(tails)
    is_tail = np.arange(len(ends.line)) >= len(inner.line)
    # Four points lead inwards from each end; in a tail they are far apart, to see past any oscillation.
    ends, t = ends._replace(width=np.where(is_tail, -3 * _RUNG, 3 * math.log(2))), np.linspace(-1, 1, 4)
    x = ends.at(t)
    relative = log_integrand(log_f, ends, t) - np.maximum(log_total, _LOWEST)[ends.line, None]
    decay = np.diff(relative) / np.abs(np.diff(np.log(np.abs(x - ends.anchor[:, None]))))
    rate, drift = decay[:, 0], np.ptp(decay, axis=1)

    is_summable = rate > np.maximum(1e-4, 20 * drift)
    is_steep = (decay > 0.5).all(axis=1)
    share = np.where(is_summable, np.exp(relative[:, 0]) / rate, 0)
    rounding = 1e-11 * np.maximum(log_total, 0)[ends.line]  # of a huge logarithm
    tallest = np.exp(np.minimum(np.where(is_steep, relative[:, 0], relative.max(axis=1)) + rounding, 0))
    error = np.where(is_summable, share * np.minimum(1, 3 * drift / rate**2), tallest)
    # A decay that steadily quickens, as a very wide log-normal's does, may yet converge out of reach.
    quickening = -np.diff(decay)
    is_steady = (quickening > 0.01).all(axis=1) & (np.ptp(quickening, axis=1) < 0.3 * quickening[:, 0])
    is_a_peak = ~is_tail & ((rate > 0.05) | (quickening > 0.1).all(axis=1))
    diverges = ~(is_summable | is_steep | is_steady | is_a_peak) & (error > 1e-3)
    # A plain power law that does not fall has no finite sum, however low it starts.
    diverges |= (rate < 1e-4) & (drift < 1e-3) & (np.abs(relative[:, 0]) + np.abs(log_total)[ends.line] < 1e9)
    limit = np.where(is_tail, ends.side * np.inf, ends.anchor)
    return Ends(ends.line, x[:, 0], limit, np.nan_to_num(share), diverges), np.nan_to_num(error)
