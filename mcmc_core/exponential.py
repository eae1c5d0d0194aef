"""``exp`` for loops over many numbers.

The C library's ``exp`` is a call, so a kernel must take its numbers one at a time. These are plain
arithmetic, which the compiler does on four or eight numbers at once:

    exp(x) = 2^n exp(r),    with n the whole number nearest x / ln 2, and so |r| <= ln(2) / 2

``2^n`` is written straight into a float's exponent bits. ``exp(r)`` is the Padé approximant
``(even + odd) / (even - odd)``. For a single number, ``math.exp`` is as fast.
"""

import math

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.compiled import inlined, jitable, kernel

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


@inlined
def log_add(a: float, b: float) -> float:
    """``log(exp(a) + exp(b))``, by the series ``log(y) = 2 (s + s^3/3 + ...)`` with ``s = (y-1)/(y+1)``."""
    gap = 0.0 if a == b else -abs(a - b)
    t = exp(gap)
    is_halved = t > 0.4  # y is 1 + t, or half of that, whichever is nearer 1
    s = (t - 1 if is_halved else t) / (t + 3 if is_halved else t + 2)
    q = s * s
    rest = 1 / 11 + q * (1 / 13 + q * (1 / 15 + q * (1 / 17 + q * (1 / 19 + q * (1 / 21)))))
    series = 1 + q * (1 / 3 + q * (1 / 5 + q * (1 / 7 + q * (1 / 9 + q * rest))))
    return max(a, b) + (2 * s * series + (_LN_2 if is_halved else 0.0)) if gap <= 0 else gap


def log_add_arrays(a: Floats | float, b: Floats | float) -> Floats:
    """``np.logaddexp``, in a third of the time if the arrays are long."""
    a, b = np.broadcast_arrays(np.asarray(a, dtype=float), np.asarray(b, dtype=float))
    sums = np.array(a, order="C")
    _add_to(sums.reshape(-1), b.flatten())
    return sums


@kernel
def _add_to(sums: Floats, terms: Floats) -> None:
    for i in range(len(sums)):
        sums[i] = log_add(sums[i], terms[i])
