"""A distribution cut into thousands of small cells, for its cdf and quantiles."""

import numpy as np
from numpy.polynomial import chebyshev

from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import jitable, kernel
from mcmc_core.guide_table import stretches_of
from mcmc_core.lazy import cached_property
from mcmc_core.targets.integration.panels import TO_COEFFICIENTS
from mcmc_core.targets.integration.quadrature import Integrals

MANY = 30_000  # quantiles at once; fewer are not worth loading a kernel for


class Cells:
    """One integral's cells, sorted. In each, the cdf is a cubic that fits the density at both ends."""

    def __init__(self, integral: Integrals) -> None:
        panels, ends = integral.panels, integral.ends
        t = np.linspace(-1, 1, 65 if len(panels.line) < 500 else 9)
        coefficients = (integral.heights @ TO_COEFFICIENTS).T
        x = panels.at(t)
        areas = (chebyshev.chebvander(t, 17) @ chebyshev.chebint(coefficients)).T * panels.width[:, None] / 2
        density = (chebyshev.chebvander(t, 16) @ coefficients).T / np.abs(x - panels.anchor[:, None])

        def in_pairs(array: Floats) -> Floats:
            return np.stack([array[:, :-1].ravel(), array[:, 1:].ravel()], axis=1)

        beyond = np.stack([ends.x, np.where(np.isinf(ends.limit), 16 * ends.x, ends.limit)], axis=1)
        edges = np.vstack([in_pairs(x), beyond])
        mass = np.append(np.diff(areas).ravel(), ends.share)
        density = np.vstack([in_pairs(density), np.tile(ends.share[:, None] / np.abs(np.diff(beyond)), 2)])
        is_reversed = edges[:, 0] > edges[:, 1]
        edges[is_reversed], density[is_reversed] = edges[is_reversed, ::-1], density[is_reversed, ::-1]

        kept = np.flatnonzero(mass > 0)
        kept = kept[np.argsort(edges[kept, 0], kind="stable")]
        self.left, self.right = edges[kept].T
        self.width = np.maximum(self.right - self.left, np.spacing(np.abs(self.left)))
        self.mass = mass[kept] / mass[kept].sum()
        self.below = np.append(0, np.cumsum(self.mass)[:-1])
        # Slopes of the cdf, scaled to the unit square. Limits of 1/3 and 3 keep it and its inverse rising.
        self._slopes = np.clip(density[kept].T * self.width / self.mass, 1 / 3, 3)

    def cdf(self, x: Floats) -> Floats:
        cell = np.maximum(np.searchsorted(self.left, x, side="right") - 1, 0)
        across = np.clip(x - self.left[cell], 0, self.width[cell]) / self.width[cell]
        return np.minimum(self.below[cell] + self.mass[cell] * _cubic(across, *self._slopes[:, cell]), 1)

    def quantile(self, u: Floats) -> Floats:
        ends, rows = self._inverse
        if len(u) < MANY:
            return _within(u, *rows[np.searchsorted(ends, u, side="right")].T)
        x = np.empty(len(u))
        _invert(np.ascontiguousarray(u), stretches_of(u, ends), rows, x)
        return x

    @cached_property
    def _inverse(self) -> tuple[Floats, Floats]:
        """Where each cell's stretch of u ends, and a row of the arguments of ``_within`` for each."""
        rows = np.column_stack([self.below, self.mass, self.left, self.width, *(1 / self._slopes)])
        return np.append(self.below[1:], np.inf), rows

    def density(self, x: Floats) -> Floats:
        """The density, interpolated along each cell."""
        cell = np.maximum(np.searchsorted(self.left, x, side="right") - 1, 0)
        across = np.clip(x - self.left[cell], 0, self.width[cell]) / self.width[cell]
        first, last = self._slopes[:, cell]
        slope = first * (1 - across) + last * across + 3 * (2 - first - last) * across * (1 - across)
        is_inside = (self.left[cell] <= x) & (x <= self.right[cell] + 1e-3 * self.width[cell])
        return np.where(is_inside, np.maximum(slope, 0) * self.mass[cell] / self.width[cell], 0)


@kernel
def _invert(u: Floats, cells: Ints, rows: Floats, x: Floats) -> None:
    for i in range(len(u)):
        j = np.uint64(cells[i])
        x[i] = _within(u[i], rows[j, 0], rows[j, 1], rows[j, 2], rows[j, 3], rows[j, 4], rows[j, 5])


@jitable
def _within(
    u: Floats, below: Floats, mass: Floats, left: Floats, width: Floats, first: Floats, last: Floats
) -> Floats:
    """The quantile of u, in the cell that holds it."""
    return left + width * _cubic(np.minimum(u - below, mass) / mass, first, last)


@jitable
def _cubic(t: Floats, first: Floats, last: Floats) -> Floats:
    """The cubic from (0, 0) to (1, 1) with the given slopes at its ends."""
    return t + t * (1 - t) * ((first - 1) * (1 - t) - (last - 1) * t)
