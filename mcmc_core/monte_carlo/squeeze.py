"""A squeeze, which spares a long rejection run nearly all its evaluations of p~.

A table brackets the chance ``p~/kq`` in each of many narrow cells. A dart below the bracket is kept and
one above it is thrown away; only those inside need p~ itself. The decisions are the same, just sooner.
Marsaglia (1977), *The squeeze method for generating gamma variates*.
"""

from collections.abc import Callable

import numpy as np

from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.compiled import kernel
from mcmc_core.monte_carlo.proposals import Proposal, supports
from mcmc_core.targets.target import Target

N_CELLS = 2048  # with one more at each end, for everything beyond
WORTHWHILE = 25_000  # darts; for fewer, making the table costs more than it saves
UNKNOWN = 2.0  # stands for any chance above 1, which leaves a cell without a bracket


def squeeze(
    chance: Callable[[Floats], Floats], z: Floats, heights: Floats, target: Target, proposal: Proposal
) -> tuple[Bools, Ints | slice]:
    """Which darts are surely kept, and which are still to be decided."""
    kept = np.zeros(len(z), dtype=bool)
    if len(z) < WORTHWHILE or target.dim != 1 or not target.has_exact:
        return kept, slice(None)
    start, end = np.sort(z[:1000])[[5, -6]]
    if not 1e-300 < end - start < 1e300:
        return kept, slice(None)
    per_unit = N_CELLS / (end - start)

    def cells(x: Floats) -> Ints:
        return (
            ((np.clip(x, start - 1 / per_unit, end) - start) * per_unit + 1).astype(int).clip(0, N_CELLS + 1)
        )

    # The quadrature's grid resolves every feature of p~, however narrow.
    points = np.concatenate([np.linspace(start, end, 2 * N_CELLS), target.exact.grid, z[:1000]])
    chances = np.nan_to_num(chance(points), nan=UNKNOWN).clip(0, UNKNOWN)
    least, most = np.full(N_CELLS + 2, UNKNOWN), np.zeros(N_CELLS + 2)
    np.minimum.at(least, cells(points), chances)
    np.maximum.at(most, cells(points), chances)
    most[[0, -1]] = most[most < least] = UNKNOWN
    most[cells(np.append(target.exact.landmarks, supports(proposal)))] = UNKNOWN  # peaks, jumps and edges

    # Each bracket takes in both neighbours, and is then made three times as wide.
    least = np.minimum.reduce([np.roll(least, shift) for shift in (-1, 0, 1)])
    most = np.maximum.reduce([np.roll(most, shift) for shift in (-1, 0, 1)])
    margin = np.where(most > 1 + 1e-9, np.inf, most - least + 1e-9)
    unsure = np.empty(len(z), dtype=bool)
    _look_up(np.ascontiguousarray(z), heights, start, per_unit, least - margin, most + margin, kept, unsure)
    return kept, np.flatnonzero(unsure)


@kernel
def _look_up(
    z: Floats,
    heights: Floats,
    start: float,
    per_unit: float,
    low: Floats,
    high: Floats,
    kept: Bools,
    unsure: Bools,
) -> None:
    for i in range(len(z)):
        place = (z[i] - start) * per_unit + 1
        cell = int(place) if 0 < place < N_CELLS + 1 else 0
        kept[i] = heights[i] < low[cell]
        unsure[i] = (heights[i] < high[cell]) != kept[i]
