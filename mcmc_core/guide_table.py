"""Finding the stretch of [0, 1] on which u falls, without a binary search (Chen and Asau, 1974).

Stretch j ends at ``ends[j]``. A guide holds the answer for evenly spaced values of u, at least as many as
there are stretches, so that the search for any other u begins about one step from its end.
"""

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import kernel


def stretches_of(u: Floats, ends: Floats) -> Ints:
    """``ends.searchsorted(u, side="right")``, for u from 0 to 1 and below the last end."""
    n = 1 << len(ends).bit_length()  # a power of two, so that u * n is exact
    found = np.empty(len(u), np.int64)
    _search(np.ascontiguousarray(u), ends, np.zeros(n + 1, np.int32), found)
    return found


@kernel
def _search(u: Floats, ends: Floats, guide: Ints, found: Ints) -> None:
    """``guide[k]`` comes to hold the number of stretches that end before k/n."""
    n, so_far = len(guide) - 1, np.int32(0)
    for stretch in range(len(ends)):
        if ends[stretch] < 1:
            guide[np.uint64(np.int64(ends[stretch] * n) + 1)] = stretch + 1
    for k in range(n + 1):
        so_far = guide[k] = max(so_far, guide[k])

    for i in range(len(u)):
        j = np.uint64(guide[np.uint64(np.int64(u[i] * n))])
        j += np.uint64(u[i] >= ends[j])  # the likeliest step, taken without a branch to mispredict
        while u[i] >= ends[j]:
            j += np.uint64(1)
        found[i] = j
