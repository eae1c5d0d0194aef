"""One Gibbs sweep over a bordered picture, in each of three orders.

A pixel's conditional depends only on its observation (-1, 0 or +1) and the sum of its four neighbours
(-4 to 4), so there are 27 cases, worked out beforehand. The pixel becomes +1 if ``u < p_plus[case]``, and
the pixels after it see the new value. For speed, both u and p_plus are whole numbers out of 2^32.

Each sweep leaves in ``seen`` what the watched pixel met: its neighbours (up, left, right, down) and its u.
"""

import numpy as np

from mcmc_core.arrays import Ints
from mcmc_core.compiled import jitable, kernel
from mcmc_core.lattice.pixels import Image

SCANS = ("checkerboard", "raster", "random")
ONE = 2**32
CASE_OBSERVATION = np.repeat([-1, 0, 1], 9)
CASE_NEIGHBOUR_SUM = np.tile(np.arange(-4, 5), 3)


@jitable
def case(observation: int, neighbour_sum: int) -> np.uint8:
    return np.uint8(9 * (observation + 1) + neighbour_sum + 4)


@jitable
def _note(seen: Ints, x: Image, i: int, j: int, u: int) -> None:
    seen[0], seen[1], seen[2], seen[3], seen[4] = (
        x[i, j + 1],
        x[i + 1, j],
        x[i + 1, j + 2],
        x[i + 2, j + 1],
        u,
    )


@jitable
def wrap_border(x: Image) -> None:
    """Copy each side of the picture into the border opposite, which makes the lattice a torus."""
    for i in range(x.shape[0]):
        x[i, 0], x[i, -1] = x[i, -2], x[i, 1]
    for j in range(x.shape[1]):
        x[0, j], x[-1, j] = x[-2, j], x[1, j]


@kernel
def checkerboard_sweep(
    x: Image, y: Image, p_plus: Ints, u: Ints, watch: tuple[int, int], seen: Ints, torus: bool
) -> None:
    """The squares of one colour, then the other. No two of a colour touch, so their order is immaterial."""
    height, width = u.shape
    cases = np.empty(width, np.uint8)
    for colour in range(2):
        if (watch[0] + watch[1]) % 2 == colour:
            _note(seen, x, watch[0], watch[1], u[watch])
        for i in range(height):
            above, row, below, observed, draws = x[i], x[i + 1], x[i + 2], y[i + 1], u[i]
            for j in range(width):  # a whole row at once is quicker than every other pixel
                cases[j] = case(observed[j + 1], above[j + 1] + row[j] + row[j + 2] + below[j + 1])
            first = (i + colour) & 1
            for k in range((width - first + 1) // 2):
                j = first + 2 * k
                row[j + 1] = 1 if draws[j] < p_plus[cases[j]] else -1
        if torus:
            wrap_border(x)


@kernel
def raster_sweep(x: Image, y: Image, p_plus: Ints, u: Ints, watch: tuple[int, int], seen: Ints) -> None:
    """Left to right and top to bottom, as one reads."""
    height, width = u.shape
    cases = np.empty(width, np.uint8)
    p_plus_beside_dark = p_plus[2:]  # the neighbour sum is 2 higher
    for i in range(height):
        above, row, below, observed, draws = x[i], x[i + 1], x[i + 2], y[i + 1], u[i]
        if i == watch[0]:
            _note(seen, x, i, watch[1], u[watch])
        for j in range(width):  # as if the left neighbour, which is yet to be drawn, were -1
            cases[j] = case(observed[j + 1], above[j + 1] - 1 + row[j + 2] + below[j + 1])
        dark = draws[0] < p_plus[cases[0] + 1]  # the first pixel has no left neighbour
        row[1] = dark
        for j in range(1, width):
            # Make both comparisons, so as not to wait for the left neighbour. It can only raise p_plus.
            dark = (draws[j] < p_plus[cases[j]]) | (dark & (draws[j] < p_plus_beside_dark[cases[j]]))
            row[j + 1] = dark
        for j in range(width):  # from 0 and 1 to -1 and +1
            row[j + 1] = 2 * row[j + 1] - 1
        if i == watch[0]:
            seen[1] = row[watch[1]]


@kernel
def random_sweep(
    x: Image, y: Image, p_plus: Ints, u: Ints, watch: tuple[int, int], seen: Ints, sites: Ints
) -> None:
    """As many updates as there are pixels, each at a pixel picked at random: some twice, some never."""
    width = np.uint32(u.shape[1])
    draws = u.reshape(-1)
    for k in range(len(sites)):
        i, j = np.uint32(sites[k] // width), np.uint32(sites[k] % width)
        if (i == watch[0]) & (j == watch[1]):
            _note(seen, x, int(i), int(j), draws[k])
        neighbour_sum = x[i, j + 1] + x[i + 1, j] + x[i + 1, j + 2] + x[i + 2, j + 1]
        x[i + 1, j + 1] = 1 if draws[k] < p_plus[case(y[i + 1, j + 1], neighbour_sum)] else -1
