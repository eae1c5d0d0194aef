"""The conditional of one coordinate: the slice through p~ along that axis, divided by its area.

If log p~ is a quadratic in the coordinate, the slice is a normal density and has a closed form. Any other
slice is covered by a mesh of cells in which log p~ is nearly straight, and drawn from by rejection under
that mesh, as in adaptive rejection sampling (Gilks and Wild, 1992) but without needing concavity.

Both return ``(draw, log area, low, high, evaluations)``; the slice is negligible outside low to high.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.compiled import jitable
from mcmc_core.gibbs_sampling.mesh import LEFT, LOG_LEFT, LOG_RIGHT, MASS, RIGHT, cover, height, place_knots
from mcmc_core.targets.program import gradient

Draw: TypeAlias = tuple[float, float, float, float, int]

NORMAL_REACH = 4.0  # in standard deviations: a normal slice is negligible beyond


@jitable
def draw_normal(target: Any, x: Floats, i: int, slopes: Floats, rng: np.random.Generator) -> Draw:
    """The slope of a normal's log-density is ``(mean - x) / variance``, so two slopes give both."""
    here = x[i]
    log_p = gradient(target, x, slopes)
    slope = slopes[i]
    x[i] = here + (1 + abs(here))
    gradient(target, x, slopes)
    variance = (x[i] - here) / (slope - slopes[i])
    x[i] = here
    if not 0 < variance < math.inf:
        return here, math.nan, here, here, 1
    mean, sd = here + slope * variance, math.sqrt(variance)
    log_area = log_p + slope * slope * variance / 2 + math.log(sd * math.sqrt(2 * math.pi))
    return mean + sd * rng.standard_normal(), log_area, mean - NORMAL_REACH * sd, mean + NORMAL_REACH * sd, 1


@jitable
def draw_numerically(
    target: Any, signature: Any, x: Floats, i: int, seeds: Floats, work: Floats, rng: np.random.Generator
) -> Draw:
    """Rejection under the mesh raised by ``margin``, which is exact wherever that covers the slice."""
    here, knots, cells = x[i], work[0], work[1]
    n_knots, cost = place_knots(target, signature, x, i, seeds, knots)
    margin, drawn, log_area, low, high = 0.1, here, -math.inf, here, here
    for _ in range(3):
        n_cells, log_area, spent = cover(target, x, i, knots, n_knots, margin, cells, work[2])
        cost += spent
        if n_cells == 0:
            break
        excess = -math.inf
        for _ in range(1000):
            candidate, log_mesh = _draw_from_mesh(cells, n_cells, rng.random(), rng.random())
            excess, cost = height(target, x, i, candidate) - log_mesh - margin, cost + 1
            if math.log(1 - rng.random()) < excess:
                drawn = candidate
                break
        low, high = math.inf, -math.inf
        for c in range(n_cells):
            if cells[c, MASS] > 1e-4:
                low, high = min(low, cells[c, LEFT]), max(high, cells[c, RIGHT])
        if excess <= 0:
            break
        margin /= 4  # the slice stuck out above the mesh: draw again under a finer one
    x[i] = here
    return drawn, log_area, low, high, cost


@jitable
def _draw_from_mesh(cells: Floats, n_cells: int, u: float, v: float) -> tuple[float, float]:
    """A cell by its mass, then a point of it by inverting its exponential cdf; and the mesh's log there."""
    c = 0
    while c < n_cells - 1 and u >= cells[c, MASS]:
        u, c = u - cells[c, MASS], c + 1
    rise = cells[c, LOG_RIGHT] - cells[c, LOG_LEFT]
    if abs(rise) > 1e-9:
        from_top = -math.log1p(v * math.expm1(-abs(rise))) / abs(rise)
        v = 1 - from_top if rise > 0 else from_top
    return cells[c, LEFT] + v * (cells[c, RIGHT] - cells[c, LEFT]), cells[c, LOG_LEFT] + v * rise
