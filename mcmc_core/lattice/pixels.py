"""Pictures as arrays of -1 (light) and +1 (dark), and the noise that flips their pixels."""

import math
import reprlib
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcmc_core.arrays import Bools
from mcmc_core.checks import count, real, within_size
from mcmc_core.errors import InputError
from mcmc_core.randomness import Seed, generator

Image: TypeAlias = NDArray[np.int8]

DARK, LIGHT, ERASED = 1, -1, 0
MAX_PIXELS = 2**24


def as_image(
    name: str, value: ArrayLike, shape: tuple[int, ...] | None = None, *, gaps: bool = False
) -> Image:
    """A checked copy of a picture. With ``gaps``, a pixel may also be 0, which means erased."""
    within_size(name, value)
    try:
        array = np.asarray(value)
    except ValueError:
        raise InputError(f"{name} must have rows of equal length.") from None
    if array.ndim != 2 or array.size == 0:
        raise InputError(f"{name} must have rows and columns of pixels, but its shape is {array.shape}.")
    if array.size > MAX_PIXELS:
        raise InputError(
            f"{name} has {array.size:,} pixels, and the limit is {MAX_PIXELS:,}. "
            "Scale it down, for example with read_image(path, max_side=2000)."
        )
    if shape is not None and array.shape != shape:
        raise InputError(f"{name} must have the shape {shape}, not {array.shape}.")
    allowed = (LIGHT, ERASED, DARK) if gaps else (LIGHT, DARK)
    if array.dtype.kind not in "iuf" or sum(np.count_nonzero(array == v) for v in allowed) < array.size:
        raise InputError(f"{name} must hold only -1 and +1. For 0 and 1, or False and True, pass 2 * x - 1.")
    return array.astype(np.int8, order="C")


def as_mask(name: str, value: ArrayLike, shape: tuple[int, ...]) -> Bools:
    """A checked array of True and False, one for each pixel."""
    within_size(name, value)
    try:
        mask = np.asarray(value)
    except ValueError:
        mask = np.array(None)
    if mask.dtype != bool or mask.shape != shape:
        raise InputError(f"{name} must be an array of True and False with the picture's shape, {shape}.")
    return mask


def as_pixel(name: str, value: object, shape: tuple[int, ...]) -> tuple[int, int]:
    """A checked (row, column) inside a picture of this shape."""
    pair = value.tolist() if isinstance(value, np.ndarray) and value.size == 2 else value
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"{name} must be a pair (row, column), not {reprlib.repr(value)}.")
    return (
        count(f"The row of {name}", pair[0], 0, shape[0] - 1),
        count(f"The column of {name}", pair[1], 0, shape[1] - 1),
    )


def flip_pixels(image: ArrayLike, rate: float, rng: Seed = None) -> Image:
    """Flip each pixel with probability ``rate``. On one seed, a higher rate only adds flips."""
    clean = as_image("image", image)
    flipped = generator(rng).random(clean.shape) < real("rate", rate, 0, 1)
    return np.where(flipped, -clean, clean)


def matched_eta(rate: float) -> float:
    """The eta that describes a flip rate q exactly: ln((1 - q) / q) / 2."""
    q = real("rate", rate, 0, 1)
    if q in (0, 1):
        raise InputError(f"A flip rate of {q:g} would need an infinite eta. Give a rate between 0 and 1.")
    return (math.log1p(-q) - math.log(q)) / 2


def implied_flip_rate(eta: float) -> float:
    """The flip rate that ``eta`` assumes: 1 / (1 + exp(2 eta))."""
    return math.exp(-np.logaddexp(0, 2 * real("eta", eta)))


def pixel_error(image: ArrayLike, clean: ArrayLike, where: ArrayLike | None = None) -> float:
    """The share of pixels in which ``image`` differs from ``clean``. An erased pixel differs.

    With the mask ``where``, only its pixels count; if it has none, the share is NaN.
    """
    truth = as_image("clean", clean)
    differs = as_image("image", image, truth.shape, gaps=True) != truth
    counted = differs if where is None else differs[as_mask("where", where, truth.shape)]
    return int(np.count_nonzero(counted)) / counted.size if counted.size else math.nan


def contested_pixel(image: ArrayLike) -> tuple[int, int]:
    """The pixel nearest the middle whose neighbours are most evenly split: one that is worth watching."""
    x = np.pad(as_image("image", image), 1, mode="edge")
    imbalance = np.abs(neighbour_sums(x))
    rows, columns = np.nonzero(imbalance == imbalance.min())
    nearest = np.hypot(rows - len(imbalance) // 2, columns - imbalance.shape[1] // 2).argmin()
    return int(rows[nearest]), int(columns[nearest])


def bordered(picture: NDArray[Any]) -> NDArray[Any]:
    """``np.pad(picture, 1)``, which takes longer than a sweep of a small picture."""
    x = np.zeros((picture.shape[0] + 2, picture.shape[1] + 2), picture.dtype)
    x[1:-1, 1:-1] = picture
    return x


def neighbour_sums(x: Image) -> Image:
    """The sum of each pixel's four neighbours, for a picture with a border one pixel wide."""
    return x[:-2, 1:-1] + x[1:-1, :-2] + x[1:-1, 2:] + x[2:, 1:-1]
