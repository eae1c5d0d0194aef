"""A squeeze, which spares a long rejection run nearly all its evaluations of p~.

The board is cut into narrow columns, and the chance ``p~/kq`` is bracketed in each. A dart in a square below
the bracket is kept and one above it is thrown away; only those in between need p~ itself. The decisions are
the same, just sooner. Marsaglia (1977), *The squeeze method for generating gamma variates*.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.compiled import jitable, kernel
from mcmc_core.monte_carlo.proposals import Proposal, supports
from mcmc_core.targets.target import Target

N_COLUMNS = 2048
N_LEVELS = 256  # squares in a column
WORTHWHILE = 30_000  # darts; for fewer, making the table costs more than it saves
UNKNOWN = 2.0  # stands for any chance above 1, which leaves a column without a bracket
THROWN_AWAY, KEPT, UNSURE = 0, 1, 2
BATCH = 1024


def squeeze(
    chance: Callable[[Floats], Floats], z: Floats, heights: Floats, target: Target, proposal: Proposal
) -> tuple[Bools, Ints | slice]:
    """Which darts are surely kept, and which are still to be decided."""
    kept = np.zeros(len(z), dtype=bool)
    if len(z) < WORTHWHILE or target.dim != 1 or not target.has_exact:
        return kept, slice(None)
    start, lower, middle, upper, end = np.sort(z[:2000])[[5, 500, 1000, -501, -6]]
    if not 1e-300 < upper - lower <= end - start < 1e300:
        return kept, slice(None)
    scale = upper - lower

    def columns(x: Floats) -> Ints:
        return _place(np.clip(x, start, end), middle, scale).astype(int)

    # Two points in each column, more where columns are wide, and the quadrature's grid, which resolves
    # every feature of p~, however narrow.
    across = (np.arange(2 * N_COLUMNS) + 0.5) / N_COLUMNS - 1
    in_each = middle + scale * across / (1 - np.abs(across))
    points = np.concatenate([in_each, np.linspace(start, end, 2 * N_COLUMNS), target.exact.grid, z[:1000]])
    points = points[(start < points) & (points < end)]
    edges = np.append(target.exact.landmarks, [*supports(proposal), (start, end)])  # peaks, jumps and ends
    squares = _squares(*_brackets(columns(points), chance(points), columns(edges)))
    unsure = np.empty(len(z), np.int32)
    n_unsure = _look_up(np.ascontiguousarray(z), heights, middle, scale, squares, kept, unsure)
    return kept, unsure[:n_unsure].astype(np.intp)


@jitable
def _place(x: Any, middle: float, scale: float) -> Any:
    """The whole line, squashed into 0 to N_COLUMNS, so that columns are narrow where darts are thick."""
    return ((x - middle) / (abs(x - middle) + scale) + 1) * (N_COLUMNS / 2)


def _brackets(columns: Ints, chances: Floats, untrusted: Ints) -> tuple[Floats, Floats]:
    """Limits on the chance in each column, from its values at points in the given columns."""
    chances = np.fmin(chances, UNKNOWN)
    least, most = np.full(N_COLUMNS + 1, UNKNOWN), np.zeros(N_COLUMNS + 1)
    np.minimum.at(least, columns, chances)
    np.maximum.at(most, columns, chances)
    most[0] = most[most < least] = most[untrusted] = UNKNOWN

    # Each bracket takes in both neighbours, and is then made three times as wide.
    least = np.minimum.reduce([np.roll(least, shift) for shift in (-1, 0, 1)])
    most = np.maximum.reduce([np.roll(most, shift) for shift in (-1, 0, 1)])
    margin = np.where(most > 1 + 1e-9, np.inf, most - least + 1e-9)
    return least - margin, most + margin


def _squares(low: Floats, high: Floats) -> Ints:
    """The outcome in each square: column after column, each from the bottom up."""
    ends = np.column_stack([np.floor(low * N_LEVELS), np.ceil(high * N_LEVELS)]).clip(0, N_LEVELS)
    lengths = np.diff(ends, prepend=0, append=N_LEVELS).astype(int)
    return np.tile(np.array([KEPT, UNSURE, THROWN_AWAY], np.uint8), len(low)).repeat(lengths.ravel())


@kernel
def _look_up(
    z: Floats, heights: Floats, middle: float, scale: float, squares: Ints, kept: Bools, unsure: Ints
) -> int:
    """Fill in ``kept``, list the ``unsure`` darts, and count them."""
    hit, n_unsure = np.empty(BATCH, np.uint32), np.uint64(0)
    for first in range(0, len(z), BATCH):  # the first inner loop, kept apart, works on several darts at once
        along, up, is_kept = z[first : first + BATCH], heights[first:], kept[first:]
        for i in range(len(along)):
            place = _place(along[i], middle, scale)
            column = np.int32(place if place > 0 else 0.0)  # an infinite z gives NaN
            hit[i] = column * N_LEVELS + np.int32(up[i] * N_LEVELS)
        for i in range(len(along)):
            outcome = squares[hit[i]]
            is_kept[i], unsure[n_unsure] = outcome == KEPT, first + i
            n_unsure += np.uint64(outcome == UNSURE)
    return int(n_unsure)
