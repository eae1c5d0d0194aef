"""Each cluster's size, mean and scatter: all that the posterior needs of the points."""

from typing import NamedTuple

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import kernel


class Clusters(NamedTuple):
    counts: Floats  # (..., component)
    means: Floats  # (..., component, dim); 0 if empty
    scatters: Floats  # (..., component, dim, dim): the sum of (x - mean)(x - mean)'

    @staticmethod
    def empty(shape: tuple[int, ...], dim: int) -> "Clusters":
        return Clusters(*(np.zeros(shape + (dim,) * n_axes) for n_axes in range(3)))


def clusters(points: Floats, labels: Ints, n_components: int) -> Clusters:
    """The clusters of one labelling (point,), or of a stack (..., point)."""
    rows = np.ascontiguousarray(labels, dtype=np.int8).reshape(-1, len(points))
    seen = Clusters.empty((len(rows), n_components), points.shape[1])
    gather(points, rows, seen, 0, len(rows))
    return Clusters(*(x.reshape(labels.shape[:-1] + x.shape[1:]) for x in seen))


@kernel
def gather(points: Floats, labellings: Ints, stack: Clusters, first: int, stop: int) -> None:
    """Fill these rows of the stack, which still hold zeros, from the same rows of the labellings."""
    dim = points.shape[1]
    for row in range(first, stop):
        counts, means, scatters = stack.counts[row], stack.means[row], stack.scatters[row]
        for i in range(len(points)):
            k = labellings[row, i]
            counts[k] += 1
            for a in range(dim):
                means[k, a] += points[i, a]
                for b in range(a + 1):
                    scatters[k, a, b] += points[i, a] * points[i, b]
        for k in range(len(counts)):
            for a in range(dim):
                means[k, a] /= max(counts[k], 1.0)
                for b in range(a + 1):  # raw sums lose nothing that matters, as the points are standardised
                    scatters[k, a, b] -= counts[k] * means[k, a] * means[k, b]
                    scatters[k, b, a] = scatters[k, a, b]
