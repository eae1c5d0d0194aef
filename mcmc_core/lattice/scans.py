"""One Gibbs sweep over a bordered picture, in each of three orders.

A pixel's conditional depends only on its observation (-1, 0 or +1) and the sum of its four neighbours
(-4 to 4), so there are 27 cases, worked out beforehand. The pixel becomes +1 if ``u < p_plus[case]``, and
the pixels after it see the new value. For speed, both u and p_plus are whole numbers out of 2^32.

Each sweep leaves in ``seen`` what the watched pixel met: its neighbours (up, left, right, down) and its u.
"""

from collections.abc import Iterator

import numpy as np

from mcmc_core.arrays import Ints
from mcmc_core.compiled import inlined, jitable, kernel
from mcmc_core.lattice.pixels import Image
from mcmc_core.randomness import Seed, streams

SCANS = ("checkerboard", "raster", "random")
ONE = 2**32
CASE_OBSERVATION = np.repeat([-1, 0, 1], 9)
CASE_NEIGHBOUR_SUM = np.tile(np.arange(-4, 5), 3)


def random_draws(shape: tuple[int, ...], scan: str, rng: Seed) -> Iterator[tuple[Ints, Ints | None]]:
    """For sweep after sweep, a u for each update, and the pixels that a random scan picks."""
    u_stream, site_stream = streams(rng, 2)
    bits = np.random.SFC64(u_stream.integers(2**63, size=4))  # NumPy's quickest: drawing u is half the work
    n = shape[0] * shape[1]
    while True:
        u = bits.random_raw((n + 1) // 2).view(np.uint32)[:n].reshape(shape)
        yield u, site_stream.integers(n, size=n, dtype=np.uint32) if scan == "random" else None


def sweep(
    scan: str,
    x: Image,
    y: Image,
    p_plus: Ints,
    u: Ints,
    sites: Ints | None,
    watch: tuple[int, int],
    seen: Ints,
    torus: bool = False,
) -> None:
    """Update ``x`` in place."""
    if sites is not None:
        random_sweep(x, y, p_plus, u, watch, seen, sites)
    elif scan == "raster":
        raster_sweep(x, y, p_plus, u, watch, seen)
    else:
        checkerboard_sweep(x, y, p_plus, u, watch, seen, torus)


@jitable
def case(observation: int, neighbour_sum: int) -> np.uint8:
    return np.uint8(9 * (observation + 1) + neighbour_sum + 4)


@inlined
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
    height, width = u.shape
    pixels, observed = x.reshape(-1), y.reshape(-1)
    places = np.empty(width, np.uint32)  # unsigned, which spares a test for negative indices
    left, up, watched = np.uint32(1), np.uint32(width + 2), (watch[0] + 1) * (width + 2) + watch[1] + 1
    for batch in range(height):
        picks, draws = sites[batch * width :], u[batch]
        for k in range(width):  # from the picture to the bordered picture, many at once
            site = np.int32(picks[k])
            places[k] = site + 2 * np.int32((site + 0.5) * (1 / width)) + width + 3
        for k in range(width):
            at = places[k]
            if at == watched:
                _note(seen, x, watch[0], watch[1], draws[k])
            neighbour_sum = pixels[at - up] + pixels[at - left] + pixels[at + left] + pixels[at + up]
            pixels[at] = 2 * (draws[k] < p_plus[case(observed[at], neighbour_sum)]) - 1
