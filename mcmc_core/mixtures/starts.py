"""First labels."""

import math

import numpy as np

from mcmc_core.arrays import Floats, Ints


def random_labels(points: Floats, n_components: int, rng: np.random.Generator) -> Ints:
    """Labels dealt out like cards. Every cluster then looks like the whole data set."""
    return (rng.permutation(len(points)) % n_components).astype(np.int8)


def spread_labels(points: Floats, n_components: int, rng: np.random.Generator) -> Ints:
    """The labels of a few rounds of k-means, from centres far apart (greedy k-means++)."""
    columns = np.ascontiguousarray(points.T)

    def distances(centres: Floats) -> Floats:
        return np.array([((columns - centre[:, None]) ** 2).sum(axis=0) for centre in centres])

    centres = points[rng.integers(len(points), size=1)]
    nearest = distances(centres)[0]
    while len(centres) < n_components and nearest.any():
        tried = points[rng.choice(len(points), 2 + int(math.log(n_components)), p=nearest / nearest.sum())]
        outcomes = np.minimum(nearest, distances(tried))
        best = outcomes.sum(axis=1).argmin()
        centres, nearest = np.vstack([centres, tried[best]]), outcomes[best]
    for _ in range(5):
        labels = distances(centres).argmin(axis=0)
        centres = np.array(
            [columns[:, labels == k].mean(axis=1) for k in np.flatnonzero(np.bincount(labels))]
        )
    return labels.astype(np.int8)
