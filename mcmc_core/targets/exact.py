"""What is known exactly about a target, in any dimension: the answers that estimates stand beside."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats, Ints
from mcmc_core.errors import InputError
from mcmc_core.targets.formula import Formula, as_points
from mcmc_core.targets.language.work import allowance

if TYPE_CHECKING:
    from mcmc_core.targets.exact_1d import Exact1D

Function: TypeAlias = str | Formula | Callable[[Floats], ArrayLike]

MAX_INTEGRAL_WORK = 1.2e9  # in additions: a second or so
TRUSTED_ERROR = 1e-4  # an integral whose cautious error estimate is larger counts as unknown
LOG_OF_ZERO = -1e3  # below this an expectation underflows to 0, however large its relative error
TOO_INTRICATE = "the formula is too intricate"
_AGREEMENT = 1e-6


class NotIntegrable(InputError):
    """The integral is infinite."""


class ExactUnknown(InputError):
    """The exact answer cannot be computed reliably."""

    def __init__(self, cause: str = "it oscillates too fast, is too narrow, or decays too slowly") -> None:
        super().__init__(cause)

    def __str__(self) -> str:
        return f"No exact answer can be computed here: {self.args[0]}."


def refuse_blur(share: float) -> None:
    """Give up on an integral if rounding could change this share of it."""
    if share > TRUSTED_ERROR:
        raise ExactUnknown(
            "rounding decides the formula's value where that matters, as it does for 1 + x > 1 or "
            "1 - cos(x) near 0. Write it another way"
        )


def limited_work(work: float = MAX_INTEGRAL_WORK) -> Any:
    """A decorator, or a ``with`` block, that gives up on an integral that takes too much work."""
    return allowance(work, lambda: ExactUnknown(TOO_INTRICATE))


class Exact(ABC):
    """The integral, moments and modes of a density. A moment that does not exist is NaN."""

    dim: int
    log_z: float
    is_sketch = False  # whether it was integrated only roughly
    mesh_bytes = 0  # the memory held by its quadrature

    @property
    def z(self) -> float:
        """The integral of p~. It may underflow to 0 or overflow, where ``log_z`` does not."""
        return math.exp(self.log_z) if self.log_z < 709 else math.inf

    @property
    def mean(self) -> Any:
        """A number in one dimension, and otherwise (dim,)."""
        return np.array([self.marginal(axis).mean for axis in range(self.dim)])

    @property
    def variance(self) -> Any:
        return np.array([self.marginal(axis).variance for axis in range(self.dim)])

    @property
    def sd(self) -> Any:
        return self.variance**0.5

    @property
    @abstractmethod
    def covariance(self) -> Floats:
        """(dim, dim)."""

    @property
    def correlation(self) -> float:
        """The correlation of the first two variables; NaN in one dimension."""
        return float(self.covariance[0, 1] / (self.sd[0] * self.sd[1])) if self.dim > 1 else math.nan

    @abstractmethod
    def log_density(self, points: Floats) -> Floats:
        """log p~ at (point, axis)."""

    def pdf(self, x: ArrayLike) -> Floats:
        """The normalised density."""
        points, shape = as_points(x, self.dim)
        with np.errstate(over="ignore"):
            return np.exp(self.log_density(points) - self.log_z).reshape(shape)[()]

    @abstractmethod
    def marginal(self, axis: int) -> "Exact1D":
        """The distribution of one variable."""

    @abstractmethod
    def expectation(self, f: Function) -> float:
        """E[f] for a formula or a vectorised callable; NaN if E|f| is infinite."""

    def smooth_expectations(self, *functions: Callable[[Floats], Floats]) -> list[float]:
        """``expectation`` for functions within ±1, and much quicker where they are smooth.

        Two meshes that were made for the density alone serve for all of them, as long as the two agree.
        """
        meshes = self._meshes()
        sums = [[round(float(weights @ f(points)), 9) + 0.0 for points, weights in meshes] for f in functions]
        return [
            values[0] if values and abs(values[0] - values[1]) < _AGREEMENT else self.expectation(f)
            for f, values in zip(functions, sums, strict=True)
        ]

    def _meshes(self) -> list[tuple[Floats, Floats]]:
        """Two different sets of points and weights that stand for the distribution, or none."""
        return []

    @property
    @abstractmethod
    def modes(self) -> Floats:
        """The peaks that deep valleys separate, as (mode, dim), in order of position."""

    @property
    @abstractmethod
    def mode_weights(self) -> Floats:
        """The probability of each mode's basin."""

    @abstractmethod
    def mode_of(self, x: ArrayLike) -> Ints:
        """The index of the mode in whose basin each point lies."""

    @property
    @abstractmethod
    def typical_point(self) -> Floats:
        """A point, (dim,), well inside the bulk of the mass."""

    @abstractmethod
    def verify(self) -> None:
        """Raise ``ExactUnknown`` unless Z, the mean and the variance can all be relied on."""
