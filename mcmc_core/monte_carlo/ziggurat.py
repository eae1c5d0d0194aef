"""Normal draws by the ziggurat, which is itself a rejection sampler (Marsaglia and Tsang, 2000).

Half of the bell ``f(x) = exp(-x^2/2)`` is covered by a stack of 256 boxes of equal area. Pick a box and a
dart in it. Nearly always x is less than the width of the box above, so the dart is surely under f.

The random bits are spent as NumPy spends them, so the draws are those of ``Generator.standard_normal`` to
14 digits. They come in under half the time, since the sign is set by arithmetic and not by a branch.
"""

import math
from collections.abc import Callable

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.compiled import kernel

TAIL = 3.6541528853610088  # where the tail must begin for the last box to end at the top of the bell


def _box_widths() -> Floats:
    """Box 0 is the base, widened to hold the tail's area too. Then come the others, from the top down."""
    base_height = math.exp(-(TAIL**2) / 2)
    area = TAIL * base_height + math.sqrt(math.pi / 2) * math.erfc(TAIL / math.sqrt(2))
    widths = [TAIL]
    while len(widths) < 255:
        widths.append(math.sqrt(-2 * math.log(math.exp(-(widths[-1] ** 2) / 2) + area / widths[-1])))
    return np.array([area / base_height, *reversed(widths)])


WIDTH = _box_widths()
SURELY_UNDER = np.array([TAIL, 0.0, *WIDTH[1:-1]])
LEVEL = np.array([1.0, *np.exp(-(WIDTH[1:] ** 2) / 2)])  # box i spans the heights LEVEL[i] to LEVEL[i - 1]


def normal_draws(rng: np.random.Generator, n: int, loc: float, scale: float) -> Floats:
    """``n`` draws from ``N(loc, scale^2)``."""
    draws, source = np.empty(n), rng.bit_generator.ctypes
    with rng.bit_generator.lock:
        _fill(draws, float(loc), float(scale), source.next_uint64, source.next_double, source.state_address)
    return draws


@kernel
def _fill(
    draws: Floats,
    loc: float,
    scale: float,
    random_bits: Callable[[int], int],
    uniform: Callable[[int], float],
    state: int,
) -> None:
    i = 0
    while i < len(draws):
        bits = np.int64(random_bits(state))
        box, is_negative = bits & 255, (bits >> 8) & 1
        x = ((bits >> 9) & (2**52 - 1)) * 2.0**-52 * WIDTH[box]
        if x >= SURELY_UNDER[box]:
            if box == 0:  # the tail, by rejection under an exponential
                beyond = -math.log1p(-uniform(state)) / TAIL
                while -math.log1p(-uniform(state)) <= beyond * beyond / 2:
                    beyond = -math.log1p(-uniform(state)) / TAIL
                x, is_negative = TAIL + beyond, (bits >> 17) & 1
            elif LEVEL[box] + uniform(state) * (LEVEL[box - 1] - LEVEL[box]) >= math.exp(-x * x / 2):
                continue
        draws[np.uint64(i)] = loc + scale * (1 - 2 * is_negative) * x
        i += 1
