"""Which pixels a round pen covers."""

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Bools, Floats
from mcmc_core.checks import count, finite_array, positive
from mcmc_core.errors import InputError
from mcmc_core.lattice.pixels import MAX_PIXELS, as_pixel

MAX_STROKE_POINTS = 2_000
MAX_STROKE_PIXELS = 200_000_000  # in the boxes around all of a stroke's segments
MAX_COORDINATE = 1e6


def stroke_mask(shape: tuple[int, int], points: ArrayLike, radius: float) -> Bools:
    """The pixels within ``radius`` of the line through ``points``, each (x, y) = (column, row)."""
    height, width = as_pixel("shape", shape, (MAX_PIXELS, MAX_PIXELS))
    count("The number of pixels", height * width, 1, MAX_PIXELS)
    radius = positive("radius", radius, MAX_COORDINATE)
    path = finite_array("points", points, ndim=2)
    if path.shape[1] != 2 or len(path) > MAX_STROKE_POINTS or np.abs(path).max() > MAX_COORDINATE:
        raise InputError(f"points must be up to {MAX_STROKE_POINTS:,} pairs (x, y), on or near the picture.")

    starts = np.vstack([path[:1], path[:-1]])  # the first segment is a dot
    near = np.clip(np.ceil(np.minimum(starts, path) - radius), 0, (width, height)).astype(int)
    far = np.clip(np.floor(np.maximum(starts, path) + radius) + 1, 0, (width, height)).astype(int)
    if (far - near).prod(axis=1).sum() > MAX_STROKE_PIXELS:
        raise InputError("The drawing crosses the picture too often. Use fewer points, or a narrower pen.")

    mask = np.zeros((height, width), dtype=bool)
    for a, b, (left, top), (right, bottom) in zip(starts, path, near, far, strict=True):
        x, y = np.arange(left, right) - a[0], np.arange(top, bottom)[:, None] - a[1]
        mask[top:bottom, left:right] |= _squared_distance(x, y, b - a) <= radius**2
    return mask


def simplified(path: Floats, tolerance: float) -> Floats:
    """The (point, 2) path with as few points as keep it within ``tolerance`` (Douglas and Peucker, 1973)."""
    keep, spans = {0, len(path) - 1}, [(0, len(path) - 1)]
    while spans:
        first, last = spans.pop()
        x, y = (path[first : last + 1] - path[first]).T
        distance = _squared_distance(x, y, path[last] - path[first])
        if distance.max() > tolerance**2:
            farthest = first + int(distance.argmax())
            keep.add(farthest)
            spans += [(first, farthest), (farthest, last)]
    return path[sorted(keep)]


def _squared_distance(x: Floats, y: Floats, end: Floats) -> Floats:
    """From each (x, y) to the segment that joins the origin to ``end``."""
    dx, dy = end
    along = np.clip((x * dx + y * dy) / max(dx**2 + dy**2, 1e-12), 0, 1)
    return (x - along * dx) ** 2 + (y - along * dy) ** 2
