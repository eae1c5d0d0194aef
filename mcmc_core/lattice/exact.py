"""Exact posterior probabilities, to set beside the sampled ones.

A narrow picture can be summed over one pixel at a time, keeping a number for each of the 2^width ways to
colour the last ``width`` pixels (the transfer matrix). A wide one cannot. But with beta >= 0, darkening any
pixel only makes every other more likely to be dark. So the answer for one pixel lies between the exact
answers for a window around it with everything outside light, and with everything outside dark.
"""

from dataclasses import dataclass

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.compiled import kernel
from mcmc_core.errors import InputError
from mcmc_core.exponential import log_add
from mcmc_core.lattice.energy import Weights
from mcmc_core.lattice.pixels import Image

MAX_EXACT_WIDTH = 16  # the shorter side
MAX_EXACT_LENGTH = 64  # the longer
WINDOW = 12
SPINS = np.array([-1.0, 1.0])


@dataclass(frozen=True, eq=False)
class ExactPosterior:
    """ln Z, and P(x_i = +1 | y) for every pixel."""

    log_z: float
    p_plus: Floats


def exact_posterior(weights: Weights, observed: Image) -> ExactPosterior:
    """Sum over every picture, in effect."""
    if min(observed.shape) > MAX_EXACT_WIDTH or max(observed.shape) > MAX_EXACT_LENGTH:
        raise InputError(
            f"A picture of shape {observed.shape} is too large to sum over exactly. "
            f"Use one of up to {MAX_EXACT_WIDTH} by {MAX_EXACT_LENGTH}, or ask for one pixel's exact_bounds."
        )
    pull = weights.field(0, observed)
    if pull.shape[1] <= pull.shape[0]:
        return _forward_backward(pull, weights.beta)
    turned = _forward_backward(pull.T, weights.beta)
    return ExactPosterior(turned.log_z, turned.p_plus.T)


def marginal_bounds(weights: Weights, observed: Image, pixel: tuple[int, int]) -> tuple[float, float]:
    """Limits on P(x_i = +1 | y) for one pixel. They coincide if the window holds the whole picture."""
    top, left = (
        max(0, min(at - WINDOW // 2, size - WINDOW)) for at, size in zip(pixel, observed.shape, strict=True)
    )
    pull = weights.field(0, observed[top : top + WINDOW, left : left + WINDOW])
    n_outside = np.zeros(pull.shape)  # each pixel's neighbours beyond the window
    n_outside[0] += top > 0
    n_outside[-1] += top + WINDOW < observed.shape[0]
    n_outside[:, 0] += left > 0
    n_outside[:, -1] += left + WINDOW < observed.shape[1]
    row, column = pixel[0] - top, pixel[1] - left

    def with_outside(spin: int) -> float:
        window = pull + spin * weights.beta * n_outside
        # Given the pixel's row, the rows above and the rows below are independent.
        from_above = _forward(window[: row + 1], weights.beta)[-1]
        from_below = _forward(window[row:][::-1], weights.beta)[-1]
        row_alone = _forward(window[row : row + 1], weights.beta)[-1]
        return float(_row_marginals(from_above + from_below - row_alone)[column])

    low, high = sorted((with_outside(-1), with_outside(+1)))
    return low, high


def _forward_backward(pull: Floats, beta: float) -> ExactPosterior:
    from_above, from_below = _forward(pull, beta), _forward(pull[::-1], beta)[::-1]
    p_plus = [
        _row_marginals(above + below - _forward(row[None], beta)[0])  # both sums hold the row's own terms
        for above, below, row in zip(from_above, from_below, pull, strict=True)
    ]
    return ExactPosterior(float(np.logaddexp.reduce(from_above[-1])), np.array(p_plus))


def _forward(pull: Floats, beta: float) -> list[Floats]:
    """For each row and each colouring of it, ln sum exp(-E) over the rows above, with E up to that row.

    A colouring is a number whose binary digits are the row's pixels, from left to right.
    """
    width = pull.shape[1]
    colourings = _colourings(width)
    along_row = beta * (colourings[:, 1:] * colourings[:, :-1]).sum(axis=1)
    sums: list[Floats] = []
    for row in pull:
        above = sums[-1] if sums else np.zeros(2**width)
        for _ in range(width if sums else 0):
            above, before = np.empty_like(above), above
            _sum_out(before[: len(before) // 2], before[len(before) // 2 :], beta, above)
        sums.append(above + along_row + colourings @ row)
    return sums


@kernel
def _sum_out(light: Floats, dark: Floats, beta: float, sums: Floats) -> None:
    """Sum over a colouring's first digit, and append the pixel below that one as the last digit."""
    for rest in range(len(light)):
        sums[2 * rest] = log_add(light[rest] + beta, dark[rest] - beta)
        sums[2 * rest + 1] = log_add(light[rest] - beta, dark[rest] + beta)


def _row_marginals(log_weight: Floats) -> Floats:
    weight = np.exp(log_weight - log_weight.max())
    return np.minimum(weight @ (_colourings(len(weight).bit_length() - 1) > 0) / weight.sum(), 1.0)


def _colourings(width: int) -> Floats:
    return SPINS[(np.arange(2**width)[:, None] >> np.arange(width)[::-1]) & 1]
