"""Where the mass of a one-dimensional density lies: its cdf, quantiles, support and modes."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats, Ints
from mcmc_core.checks import finite_array
from mcmc_core.errors import InputError
from mcmc_core.lazy import cached_property
from mcmc_core.targets.exact import Exact
from mcmc_core.targets.formula import as_points
from mcmc_core.targets.integration.basins import basins
from mcmc_core.targets.integration.cells import Cells
from mcmc_core.targets.integration.quadrature import Integrals


class LineShape(Exact):
    """What can be read off the mesh of a finished integral."""

    dim = 1
    low: float
    high: float
    landmarks: Floats
    integral: Integrals
    _log_f: Callable[[Floats], Floats]

    @cached_property
    def _cells(self) -> Cells:
        return Cells(self.integral)

    def cdf(self, x: ArrayLike) -> Floats:
        """P(X <= x)."""
        points, shape = as_points(x, 1)
        if np.isnan(points).any():
            raise InputError("The cdf needs numbers, not NaN.")
        return self._cells.cdf(points[:, 0]).reshape(shape)[()]

    def quantile(self, u: ArrayLike) -> Floats:
        """The inverse of the cdf. Of uniform draws, it makes independent draws from the target."""
        points, shape = as_points(u, 1)
        if not ((points >= 0) & (points <= 1)).all():
            raise InputError("A quantile needs a probability from 0 to 1.")
        x = np.clip(self._cells.quantile(points[:, 0]), self.low, self.high)
        if (is_median := points[:, 0] == 0.5).any():  # a symmetric density's is 0, and not 3e-15
            spread = np.ptp(self._cells.quantile(np.array([0.25, 0.75])))
            x[is_median & (np.abs(x) < 1e-7 * spread) & (abs(self.cdf(0) - 0.5) < 1e-7)] = 0
        return x.reshape(shape)[()]

    def bin_masses(self, edges: ArrayLike) -> Floats:
        """The probability between each two successive edges."""
        points = as_points(edges, 1)[0][:, 0]
        if len(points) < 2 or not (points[:-1] <= points[1:]).all():
            raise InputError("Bins need at least two edges, in rising order.")
        return np.diff(self.cdf(points))

    @cached_property
    def grid(self) -> Floats:
        """Sorted points that resolve every mode, jump and edge, and all but 1e-15 of both tails."""
        return np.unique(np.append(self.integral.nodes()[0], self.landmarks))

    @cached_property
    def support(self) -> tuple[float, float]:
        """The narrowest interval outside which the density is zero."""
        edges = np.unique([self.low, *self.landmarks, self.high])
        far = 2 * np.abs(self.landmarks).max() + 1
        finite = np.clip(edges, -far, far)
        probes = finite[:-1, None] + np.diff(finite)[:, None] * np.array([1e-6, 0.31, 0.73, 1 - 1e-6])
        is_positive = np.isfinite(self._log_f(probes.ravel())).reshape(probes.shape).any(axis=1)
        is_positive |= self.bin_masses(edges) > 1e-9
        return float(edges[:-1][is_positive][0]), float(edges[1:][is_positive][-1])

    @cached_property
    def valleys(self) -> Floats:
        """The points that divide each mode from the next."""
        cells = self._cells
        between = (cells.right[:-1] + cells.left[1:]) / 2
        heights = np.log(cells.mass) - np.log(cells.width)
        # No cell covers a stretch without mass, so the cell before it takes the height found there.
        gaps = np.flatnonzero(cells.left[1:] - cells.right[:-1] > 1e-9 * np.ptp(self.quantile([0.25, 0.75])))
        heights[gaps] = np.fmin(heights[gaps], self._log_f(between[gaps]) - self.log_z)
        return between[np.flatnonzero(np.diff(basins(heights, cells.mass)))]

    @cached_property
    def modes(self) -> Floats:
        heights, basin = self.log_density(self.grid[:, None]), self.mode_of(self.grid)
        # A peak's landmark is preferred to the nodes beside it, which differ from it only by rounding.
        heights[np.isin(self.grid, self.landmarks)] += 1e-9
        peaks = [
            np.argmax(np.where(basin == mode, heights, -np.inf)) for mode in range(len(self.valleys) + 1)
        ]
        return self.grid[peaks, None]

    @property
    def mode_weights(self) -> Floats:
        return self.bin_masses([-np.inf, *self.valleys, np.inf])

    def mode_of(self, x: ArrayLike) -> Ints:
        return np.searchsorted(self.valleys, finite_array("x", x))

    @cached_property
    def plot_range(self) -> tuple[float, float]:
        """An interval that shows every mode, without following a heavy tail until the rest is a spike."""
        weights = self.mode_weights[:, None]
        shares = np.cumsum(weights)[:, None] - weights * (1 - np.array([0.0005, 0.25, 0.75, 0.9995]))
        lowest, lower, upper, highest = self.quantile(np.clip(shares, 0, 1)).T
        low = min(np.maximum(lowest, lower - 5 * (upper - lower)).min(), self.quantile(0.04))
        high = max(np.minimum(highest, upper + 5 * (upper - lower)).max(), self.quantile(0.96))
        margin = max(0.06 * (high - low), 64 * np.spacing(abs(high)))
        return float(low - margin), float(high + margin)

    @property
    def typical_point(self) -> Floats:
        candidates = self.quantile([0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8])[:, None]
        heights = self.log_density(candidates)
        return candidates[np.argmax(heights >= heights.max() - 1)]
