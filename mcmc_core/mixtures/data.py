"""The points to be clustered, standardised so that no result depends on a column's units or offset."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats
from mcmc_core.errors import InputError

MAX_POINTS = 1_000_000
MAX_DIMENSIONS = 10
MAX_COMPONENTS = 10
MAX_MAGNITUDE = 1e100  # beyond it, and below its inverse, variances overflow


@dataclass(frozen=True, eq=False)
class Standardised:
    """``points = centre + scale * standard``, each (point, dim)."""

    points: Floats
    standard: Floats
    centre: Floats
    scale: Floats
    names: tuple[str, ...]

    @property
    def log_jacobian(self) -> float:
        """What turns a log density of all the standardised points into one of the points as given."""
        return -len(self.points) * float(np.log(self.scale).sum())

    @property
    def cautions(self) -> list[str]:
        """What in the data will distort the clusters."""
        n_points, dim = self.standard.shape
        sentences = []
        shares = self.standard**2 / (self.standard**2).sum(axis=0)
        point, column = np.unravel_index(shares.argmax(), shares.shape)
        if n_points >= 20 and shares[point, column] > 0.5:
            sentences.append(
                f"One value of “{self.names[column]}”, {self.points[point, column]:g}, lies so far out "
                "that it makes up most of the column's variance and squeezes the other points together. "
                "If it is a mistake, remove it."
            )
        if (
            n_points >= 20
            and (two := np.flatnonzero([np.isin(c, (c.min(), c.max())).all() for c in self.points.T])).size
        ):
            sentences.append(
                f"“{self.names[two[0]]}” takes only two values, and the clusters may simply split on it. "
                "If it is a category and no measurement, leave it out."
            )
        if 1 < dim < n_points and np.linalg.eigvalsh(np.corrcoef(self.standard.T))[0] < 1e-9:
            sentences.append(
                "One column can be worked out from the others, so the points lie in a flat slice, "
                "which favours too few clusters. Leave that column out."
            )
        return sentences


def as_points(points: ArrayLike) -> Floats:
    """A (point, dim) array. A flat list is one column."""
    array = checks.finite_array("The data", points)
    array = array[:, None] if array.ndim == 1 else array
    if array.ndim != 2:
        raise InputError(f"The data must have one row for each point, but its shape is {array.shape}.")
    checks.count("The number of points", len(array), high=MAX_POINTS)
    checks.count("The number of columns", array.shape[1], high=MAX_DIMENSIONS)
    if np.abs(array).max() > MAX_MAGNITUDE:
        raise InputError(f"The data holds a number beyond {MAX_MAGNITUDE:g}. Use larger units.")
    return array


def is_constant(points: Floats) -> Bools:
    """Which columns vary by no more than rounding."""
    with np.errstate(over="ignore"):
        return np.ptp(points, axis=0) <= np.maximum(1e-14 * np.abs(points).max(axis=0), 1 / MAX_MAGNITUDE)


def standardise(
    points: ArrayLike, names: Sequence[str] | None = None, same_units: bool = False
) -> Standardised:
    """Give each column mean 0 and variance 1. With ``same_units`` all share one scale, which keeps shapes."""
    array = as_points(points)
    checks.count("The number of points", len(array), low=2)
    dim = array.shape[1]
    given = getattr(points, "columns", [f"column {j + 1}" for j in range(dim)]) if names is None else names
    if not hasattr(given, "__len__") or len(given) != dim:
        raise InputError(f"Give one name for each of the {dim} columns.")
    columns = tuple(map(str, given))
    if (constant := np.flatnonzero(is_constant(array))).size:
        raise InputError(
            f"Every point has the same value of “{columns[constant[0]]}”, so it cannot tell clusters apart. "
            "Leave that column out."
        )
    centre, variance = array.mean(axis=0), array.var(axis=0)
    scale = np.sqrt(np.full(dim, variance.mean()) if checks.flag("same_units", same_units) else variance)
    return Standardised(array, (array - centre) / scale, centre, scale, columns)
