"""The matrix product of a layer's states with its weights.

Most pixels of a picture are off, and add nothing to any unit's input. In a large model with few units on,
adding up their rows of weights is several times faster than the full product.
"""

from collections.abc import Callable

import numpy as np
from numba.extending import overload

from mcmc_core.arrays import Floats
from mcmc_core.compiled import kernel

_LONG = 500_000  # multiplications
_WIDE = 48  # shorter rows of weights are not worth a loop of their own
_FEW_ON = {4: 0.25, 8: 0.4}  # by the bytes in a number: the share at which the full product is as fast
_CACHE_BYTES = 2**18


def product(states: Floats, weights: Floats) -> Floats:
    """``states @ weights``. A kernel that calls this always gets the full product."""
    if len(states) * weights.size >= _LONG and weights.shape[1] >= _WIDE and weights.flags.c_contiguous:
        sample = states[::17]
        if np.count_nonzero(sample != 0) < _FEW_ON[weights.itemsize] * sample.size:
            return _sum_rows(states, weights)
    return states.dot(weights)


@overload(product, strict=False)
def _product_in_kernels(states: Floats, weights: Floats) -> Callable[[Floats, Floats], Floats]:
    return lambda states, weights: np.dot(states, weights)


@kernel
def _sum_rows(states: Floats, W: Floats) -> Floats:
    """Every state is taken through one part of ``W``, while that is in the cache, before the next."""
    sums, on = np.zeros((len(states), W.shape[1]), W.dtype), np.empty(len(W), np.uint32)
    part = _CACHE_BYTES // (W.shape[1] * W.itemsize)
    for start in range(0, len(W), part):
        for row in range(len(states)):
            x, n_on = states[row], 0
            for i in range(start, min(start + part, len(W))):
                on[np.uint64(n_on)] = i
                n_on += x[np.uint64(i)] != 0
            for first in range(0, n_on - 3, 4):  # four at a time, so that the sums are stored less often
                a, b, c, d = on[first], on[first + 1], on[first + 2], on[first + 3]
                xa, xb, xc, xd = x[a], x[b], x[c], x[d]
                for j in range(W.shape[1]):
                    sums[row, j] += xa * W[a, j] + xb * W[b, j] + xc * W[c, j] + xd * W[d, j]
            for last in range(n_on - n_on % 4, n_on):
                a, xa = on[last], x[on[last]]
                for j in range(W.shape[1]):
                    sums[row, j] += xa * W[a, j]
    return sums
