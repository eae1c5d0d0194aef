"""Adaptive quadrature of exp(log f) along many lines at once, wholly in log space.

From each landmark c a *ladder* leads half-way to the next, or far out into a tail, in the variable
u = log |x - c|. Every scale then gets equal attention, and a pole or a heavy tail |x - c|^a becomes the
exponential e^((a+1) u): what lies beyond a ladder's end is a geometric series, summed or seen to diverge.
The panels between rungs are integrated by the Clenshaw-Curtis rule, and quartered until they are accurate.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.targets.integration.landmarks import RESOLUTION, Marks, OnLines

NODES = chebyshev.chebpts2(17)
TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(NODES, 16)).T
WEIGHTS = chebyshev.chebval(1, chebyshev.chebint(TO_COEFFICIENTS.T, lbnd=-1)) / 2  # they sum to 1

_RUNG = math.log(16)
_LOWEST = -1e308  # stands in for -inf where a difference is taken


class Effort(NamedTuple):
    tolerance: float  # of each panel, as a share of the integral
    reach: float  # ladders run from 1/reach to reach
    max_splits: int  # on each line
    blind: int = 0  # for waves, which the rungs cannot sum up: try this many panels between every two


class Panels(NamedTuple):
    """Stretches x = anchor + side e^u, for u from ``start`` over ``width``."""

    line: Ints
    anchor: Floats
    side: Floats
    start: Floats
    width: Floats

    def at(self, t: Floats) -> Floats:
        """x at the points ``t`` of [-1, 1], as (panel, t)."""
        x = np.stack([self.start, self.width], axis=1) @ np.stack([np.ones(len(t)), (t + 1) / 2])
        np.exp(x, out=x)
        x *= self.side[:, None]
        x += self.anchor[:, None]
        return x

    def select(self, which: Bools | Ints) -> "Panels":
        return Panels._make(array[which] for array in self)

    def joined(self, other: "Panels") -> "Panels":
        return Panels._make(map(np.append, self, other))

    def split(self, n: int) -> "Panels":
        parts = self.select(np.repeat(np.arange(len(self.line)), n))
        width = parts.width / n
        return parts._replace(start=parts.start + width * (np.arange(len(width)) % n), width=width)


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
    panels: Panels
    heights: Floats  # (panel, node): the integrand in u, divided by its line's integral
    ends: Ends

    def nodes(self) -> tuple[Floats, Floats]:
        """Positions and weights, (panel, node). A line's weights sum to 1, but for its ends' shares."""
        return self.panels.at(NODES), self.heights * WEIGHTS * self.panels.width[:, None]


def integrate(log_f: OnLines, marks: Marks, low: float, high: float, effort: Effort) -> Integrals:
    """Integrate from ``low`` to ``high``. Every line needs a mark, and finite bounds must be marks."""
    n_lines = int(marks.line[-1]) + 1
    with np.errstate(all="ignore"):
        rungs, first, last, is_tail = _ladders(marks, low, high, effort.reach)
        panels, logs = (_blind_panels if effort.blind else _scouted_panels)(
            log_f, rungs, last, n_lines, effort
        )
        panels, logs, log_inner, error = _refine(log_f, panels, logs, n_lines, effort)

        ends, end_error = _beyond(log_f, rungs.select(first), rungs.select(last[is_tail]), log_inner)
        growth = 1 + np.bincount(ends.line, ends.share, n_lines)
        log_value = log_inner + np.log(growth)
        heights = np.exp(logs - np.maximum(log_value, _LOWEST)[panels.line, None])
        error = (error + np.bincount(ends.line, end_error, n_lines)) / growth
    return Integrals(log_value, error, panels, heights, ends._replace(share=ends.share / growth[ends.line]))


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


def _log_integrand(log_f: OnLines, panels: Panels, t: Floats) -> Floats:
    """log f(x) + log dx/du, as (panel, t)."""
    x = panels.at(t)
    logs = log_f(np.repeat(panels.line, len(t)), x.ravel()).reshape(x.shape)
    return np.where(logs < np.inf, logs, -np.inf) + np.log(np.abs(x - panels.anchor[:, None]))


def _line_max(line: Ints, values: Floats, n_lines: int) -> Floats:
    largest = np.full(n_lines, _LOWEST)
    np.maximum.at(largest, line, values)
    return largest


def _blind_panels(
    log_f: OnLines, rungs: Panels, last: Ints, n_lines: int, effort: Effort
) -> tuple[Panels, Floats]:
    """The panels that hold mass, found by trying them all, with their log integrands."""
    panels = rungs.select(np.delete(np.arange(len(rungs.line)), last)).split(effort.blind)
    logs = _log_integrand(log_f, panels, NODES)
    tallest = logs.max(axis=1)
    relative = tallest - _line_max(panels.line, tallest, n_lines)[panels.line]
    is_kept = relative > math.log(effort.tolerance * 1e-4)
    return panels.select(is_kept), logs[is_kept]


def _scouted_panels(
    log_f: OnLines, rungs: Panels, last: Ints, n_lines: int, effort: Effort
) -> tuple[Panels, Floats]:
    """The panels that may hold mass, judged by their rungs. Plain power laws need no more evaluating."""
    logs, tolerance = _log_integrand(log_f, rungs, NODES[:1])[:, 0], effort.tolerance
    rise = np.append(np.diff(logs), np.nan)
    rise[last] = np.nan
    before, after = np.roll(rise, 1), np.roll(rise, -1)
    # The next rungs count too, since a panel's own may happen to fall on a zero of the integrand.
    nearby = np.max([np.roll(logs, shift) for shift in (-2, -1, 0, 1)], axis=0)
    size = np.exp(nearby - _line_max(rungs.line, logs, n_lines)[rungs.line])
    bend = np.nan_to_num(np.fmax(np.abs(rise - before), np.abs(rise - after)), nan=1)
    may_peak = ((before > 0) & (rise < 0)) | ((rise > 0) & (after < 0))
    is_kept = (size > tolerance * 1e-4) | (may_peak & (bend > 30))
    is_kept[last] = False
    is_curved = ((size * bend > tolerance) | (bend >= 1))[is_kept]

    panels = rungs.select(is_kept)
    filled = logs[is_kept, None] + rise[is_kept, None] * (NODES + 1) / 2
    filled[is_curved] = _log_integrand(log_f, panels.select(is_curved), NODES)
    return panels, filled


def _refine(
    log_f: OnLines, panels: Panels, logs: Floats, n_lines: int, effort: Effort
) -> tuple[Panels, Floats, Floats, Floats]:
    """Quarter the worst panels until none is left. Also returns each line's log integral and error."""
    log_mass, log_error = _assess(panels, logs)
    n_splits = np.zeros(n_lines)
    while True:
        shift = _line_max(panels.line, log_mass, n_lines)
        total = np.bincount(panels.line, np.exp(log_mass - shift[panels.line]), n_lines)
        error = np.nan_to_num(np.exp(log_error - shift[panels.line]) / total[panels.line])
        # Below this width, the rounding of x makes more noise than quartering could remove.
        finest = 1e-13 * (1 + np.abs(panels.anchor) * np.exp(-panels.start))
        wanted = np.where(panels.width > finest, error, 0)
        threshold = np.maximum(effort.tolerance, 1e-3 * _line_max(panels.line, wanted, n_lines))
        threshold[n_splits > effort.max_splits] = np.inf
        is_split = wanted > threshold[panels.line]
        if not is_split.any():
            # The errors of many unresolved panels, as under an oscillating tail, partly cancel.
            return panels, logs, shift + np.log(total), np.sqrt(np.bincount(panels.line, error**2, n_lines))
        n_splits += np.bincount(panels.line[is_split], minlength=n_lines)
        quarters = panels.select(is_split).split(4)
        new_logs = _log_integrand(log_f, quarters, NODES)
        kept = ~is_split
        panels = panels.select(kept).joined(quarters)
        logs, log_mass, log_error = (
            np.concatenate([old[kept], new])
            for old, new in zip(
                (logs, log_mass, log_error), (new_logs, *_assess(quarters, new_logs)), strict=True
            )
        )


def _assess(panels: Panels, logs: Floats) -> tuple[Floats, Floats]:
    """The logs of each panel's integral and of its error, judged by its last Chebyshev coefficients."""
    shift = logs.max(axis=1, initial=_LOWEST)
    heights = np.exp(logs - shift[:, None])
    error = np.abs(heights @ TO_COEFFICIENTS[:, -3:]).sum(axis=1)
    return shift + np.log(heights @ WEIGHTS * panels.width), shift + np.log(error * panels.width)


def _beyond(log_f: OnLines, inner: Panels, tails: Panels, log_total: Floats) -> tuple[Ends, Floats]:
    """Continue each ladder's end as a power law. Returns the ends, and the errors of their shares."""
    ends = inner.joined(tails)
    is_tail = np.arange(len(ends.line)) >= len(inner.line)
    # Four points lead inwards from each end; in a tail they are far apart, to see past any oscillation.
    ends, t = ends._replace(width=np.where(is_tail, -3 * _RUNG, 3 * math.log(2))), np.linspace(-1, 1, 4)
    x = ends.at(t)
    relative = _log_integrand(log_f, ends, t) - np.maximum(log_total, _LOWEST)[ends.line, None]
    decay = np.diff(relative) / np.abs(np.diff(np.log(np.abs(x - ends.anchor[:, None]))))
    rate, drift = decay[:, 0], np.ptp(decay, axis=1)

    is_summable = rate > np.maximum(1e-4, 20 * drift)
    is_steep = (decay > 0.5).all(axis=1)
    share = np.where(is_summable, np.exp(relative[:, 0]) / rate, 0)
    tallest = np.exp(np.minimum(np.where(is_steep, relative[:, 0], relative.max(axis=1)), 0))
    error = np.where(is_summable, share * np.minimum(1, 3 * drift / rate**2), tallest)
    # A decay that steadily quickens, as a very wide log-normal's does, may yet converge out of reach.
    quickening = -np.diff(decay)
    is_steady = (quickening > 0.01).all(axis=1) & (np.ptp(quickening, axis=1) < 0.3 * quickening[:, 0])
    is_a_peak = ~is_tail & ((rate > 0.05) | (quickening > 0.1).all(axis=1))
    diverges = ~(is_summable | is_steep | is_steady | is_a_peak) & (error > 1e-3)
    limit = np.where(is_tail, ends.side * np.inf, ends.anchor)
    return Ends(ends.line, x[:, 0], limit, np.nan_to_num(share), diverges), np.nan_to_num(error)
