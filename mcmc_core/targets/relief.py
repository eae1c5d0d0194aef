"""A two-dimensional density as a map, with heights that suit any target."""

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.targets.target import Target


def relief(target: Target, limits: Floats) -> tuple[Floats, Floats, Floats]:
    """Grids of x and y within ``limits`` (2, 2), and heights from 0 to 1 of shape (y, x).

    A point's height is the share of the mass in view that lies at a density no higher than its own. The
    contour at 0.05 thus encloses 95% of the mass, whether the density spans one decade or a hundred.
    """
    x, y = (_grid(target, axis, *limits[axis]) for axis in (0, 1))
    logs = target.log_density(np.stack(np.meshgrid(x, y), axis=-1))
    if not np.isfinite(logs).any():
        return x, y, np.zeros_like(logs)
    mass = np.exp(logs - logs.max()) * np.outer(np.gradient(y), np.gradient(x))
    _, level = np.unique(logs, return_inverse=True)
    return x, y, (np.cumsum(np.bincount(level.ravel(), mass.ravel())) / mass.sum())[level]


def _grid(target: Target, axis: int, low: float, high: float) -> Floats:
    """Even steps, with more points where the mass is concentrated."""
    even = np.linspace(low, high, 90)
    dense = target.sketch.marginal(axis).quantile(np.linspace(0.01, 0.99, 41))
    is_close = np.gradient(dense) < (even[1] - even[0]) / 2
    return np.unique(np.append(even, dense[is_close & (low < dense) & (dense < high)]))
