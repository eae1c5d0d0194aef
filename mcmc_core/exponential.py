"""``exp`` for loops over many numbers.

The C library's ``exp`` is a call, so a kernel must take its numbers one at a time. These are plain
arithmetic, which the compiler does on four or eight numbers at once:

    exp(x) = 2^n exp(r),    with n the whole number nearest x / ln 2, and so |r| <= ln(2) / 2

``2^n`` is written straight into a float's exponent bits. ``exp(r)`` is the Padé approximant
``(even + odd) / (even - odd)``. For a single number, ``math.exp`` is as fast.
"""

import math

import numpy as np

from mcmc_core.compiled import jitable

_LN_2 = math.log(2)
_LN_2_HEAD = 2977044471 / 2**32  # so few digits that n times it is exact
_LN_2_TAIL = 1.9082149292705877e-10


@jitable
def exp(x: float) -> float:
    """Within two units of the last digit. It is 0 below -708, and stops growing at 709."""
    within = min(max(x, -708.0), 709.0)
    n = np.rint(within * (1 / _LN_2))
    r = within - n * _LN_2_HEAD - n * _LN_2_TAIL
    square = r * r
    even = 1 + square * (5 / 44 + square * (1 / 792 + square * (1 / 665280)))
    odd = r * (1 / 2 + square * (1 / 66 + square * (1 / 15840)))
    power = np.int64((np.int64(np.int32(n)) + 1023) << 52).view(np.float64)
    return 0.0 if x < -708 else (even + odd) / (even - odd) * power


@jitable
def exp32(x: np.float32) -> np.float32:
    """In single precision, as exact as ``x`` itself allows. ``x`` is held within ±80."""
    doublings = min(max(x, np.float32(-80)), np.float32(80)) * np.float32(1 / _LN_2)
    n = np.rint(doublings)
    r = (doublings - n) * np.float32(_LN_2)
    even = np.float32(1) + r * r * np.float32(1 / 10)
    odd = r * (np.float32(1 / 2) + r * r * np.float32(1 / 120))
    return (even + odd) / (even - odd) * np.int32((np.int32(n) + 127) << 23).view(np.float32)
