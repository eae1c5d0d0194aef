"""Dividing a density on a grid into its modes.

Every cell climbs to a peak. Two peaks count as separate modes only if the highest pass between them is
under half the height of the lower one, so that ripples and ridges make no modes.
"""

import itertools
import math

import numpy as np

from mcmc_core.arrays import Floats, Ints

_DEEP = math.log(2)
_LEAST_MASS = 1e-4


def basins(log_density: Floats, mass: Floats) -> Ints:
    """Each cell's mode, numbered from 0, on a grid of any dimension. ``mass`` sums to 1."""
    a, b = _neighbours(log_density.shape)
    by_height = np.argsort(log_density, axis=None, kind="stable")
    rank = np.argsort(by_height)
    highest = rank.copy()
    np.maximum.at(highest, a, rank[b])
    peak = by_height[highest]
    while not np.array_equal(peak[peak], peak):
        peak = peak[peak]

    peaks, basin = np.unique(rank[peak], return_inverse=True)  # lower peaks get lower numbers
    heights = log_density.ravel()
    tops, masses = heights[by_height[peaks]].tolist(), np.bincount(basin, mass.ravel()).tolist()
    a, b = a[basin[a] < basin[b]], b[basin[a] < basin[b]]
    passes = np.minimum(heights[a], heights[b])
    order = np.argsort(-passes, kind="stable")
    order = order[np.sort(np.unique((basin[a] * len(peaks) + basin[b])[order], return_index=True)[1])]

    parent = list(range(len(peaks)))

    def root(index: int) -> int:
        while parent[index] != index:
            parent[index] = index = parent[parent[index]]
        return index

    for one, other, height in zip(basin[a[order]], basin[b[order]], passes[order].tolist(), strict=True):
        lower, higher = sorted((root(one), root(other)))
        if lower != higher and (
            height > tops[lower] - _DEEP or min(masses[lower], masses[higher]) < _LEAST_MASS
        ):
            parent[lower] = higher
            masses[higher] += masses[lower]
    roots = np.array([root(index) for index in range(len(peaks))])
    return np.unique(roots, return_inverse=True)[1][basin].reshape(log_density.shape)


def _neighbours(shape: tuple[int, ...]) -> tuple[Ints, Ints]:
    """The flat indices of every ordered pair of touching cells, diagonals included."""
    index = np.arange(math.prod(shape)).reshape(shape)
    shifts = [
        (slice(1, None), slice(None, -1)),
        (slice(None), slice(None)),
        (slice(None, -1), slice(1, None)),
    ]
    pairs = [tuple(zip(*shift, strict=True)) for shift in itertools.product(shifts, repeat=len(shape))]
    a, b = (np.concatenate([index[pair[end]].ravel() for pair in pairs]) for end in (0, 1))
    return a, b
