"""The energy of a picture x given the observations y, and the conditional that follows from it.

    E(x) = -h sum_i x_i - beta sum_edges x_i x_j - eta sum_i x_i y_i,    P(x | y) = exp(-E) / Z
    P(x_i = +1 | rest) = sigmoid(2 (h + beta sum_neighbours x_j + eta y_i))

Each edge counts once. Pictures here carry a border one pixel wide: zeros, so that a missing neighbour
adds nothing, or on a torus a copy of the opposite side. (Bishop, section 8.3.3; his h has the other sign.)
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats
from mcmc_core.checks import real
from mcmc_core.compiled import kernel
from mcmc_core.lattice.pixels import Image

MAX_WEIGHT = 1_000.0


@dataclass(frozen=True)
class Weights:
    """How much a pixel wants to match its neighbours (beta), match its observation (eta) and be +1 (h)."""

    beta: float
    eta: float
    h: float

    def __post_init__(self) -> None:
        for name, low in (("beta", 0.0), ("eta", -MAX_WEIGHT), ("h", -MAX_WEIGHT)):
            object.__setattr__(self, name, real(name, getattr(self, name), low, MAX_WEIGHT))

    def energy(self, x: Image, y: Image) -> float:
        """E(x), for bordered pictures."""
        sum_x, sum_xx, sum_xy = _sums(x, y)
        return -self.h * sum_x - self.beta * sum_xx - self.eta * sum_xy

    def field(self, neighbour_sum: ArrayLike, y: ArrayLike) -> Floats:
        """Half of the energy that a pixel saves by being +1 rather than -1."""
        return self.h + self.beta * np.asarray(neighbour_sum) + self.eta * np.asarray(y)


def probability_of_plus(field: Floats, temperature: Floats | float = 1.0) -> Floats:
    """sigmoid(2 field / T), the conditional of exp(-E / T)."""
    return np.exp(-np.logaddexp(0, -2 * field / temperature))


@kernel
def _sums(x: Image, y: Image) -> tuple[int, int, int]:
    sum_x = sum_xx = sum_xy = 0
    for i in range(1, len(x) - 1):
        row, below, observed = x[i], x[i + 1], y[i]
        # Narrow sums let the processor add many pixels at once.
        row_x = row_xx = row_xy = np.int32(0)
        for j in range(len(row) - 2):
            pixel = row[j + 1]
            row_x = np.int32(row_x + pixel)
            row_xx = np.int32(row_xx + np.int8(pixel * (row[j + 2] + below[j + 1])))
            row_xy = np.int32(row_xy + np.int8(pixel * observed[j + 1]))
        sum_x += int(row_x)
        sum_xx += int(row_xx)
        sum_xy += int(row_xy)
    return sum_x, sum_xx, sum_xy
