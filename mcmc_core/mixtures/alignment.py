"""Making labels comparable.

Swapping the names of two clusters changes no probability, so "cluster 1" may mean something else in
another chain, or later in the same one. Before any average, each labelling is renamed to agree as far as
it can with one reference.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import kernel
from mcmc_core.errors import InputError

MAX_CLASSES = 100


def renamings(labellings: Ints, reference: Ints, n_components: int) -> Ints:
    """For each labelling (..., point), the new name of each of its clusters, as (..., component)."""
    rows = labellings.reshape(-1, len(reference))
    tables = overlaps(rows, reference, n_components, n_components)
    names = [linear_sum_assignment(table, maximize=True)[1] for table in tables]
    return np.array(names, dtype=np.int8).reshape(*labellings.shape[:-1], n_components)


def overlaps(labellings: Ints, reference: Ints, n_labels: int, n_classes: int) -> Ints:
    """How many points have each label and each class of the reference, as (labelling, label, class)."""
    counts = np.zeros((len(labellings), n_labels, n_classes), dtype=np.int64)
    _count_pairs(np.require(labellings, np.int8, ["C", "W"]), reference.astype(np.int8), counts)
    return counts


@kernel
def _count_pairs(labellings: Ints, reference: Ints, counts: Ints) -> None:
    for row in range(len(labellings)):
        for i in range(len(reference)):
            counts[row, labellings[row, i], reference[i]] += 1


def shares(labellings: Ints, names: Ints) -> Floats:
    """How often each point has each label after renaming, as (point, component)."""
    counts = np.zeros((names.shape[1], labellings.shape[1]))
    kinds, kind_of = np.unique(names, axis=0, return_inverse=True)  # few, as most sweeps share one renaming
    for kind, renaming in enumerate(kinds):
        alike = labellings[kind_of == kind]
        for old, new in enumerate(renaming):
            counts[new] += (alike == old).sum(axis=0, dtype=np.int32)
    return counts.T / len(labellings)


@dataclass(frozen=True, eq=False)
class Confusion:
    """Clusters against true classes, each cluster paired with at most one class."""

    counts: Ints  # (class, cluster)
    cluster_of: Ints  # for each class, its cluster; -1 if there are too few clusters
    accuracy: float

    @property
    def merged(self) -> list[int]:
        """The largest set of classes that each have most of their points in one and the same cluster."""
        is_mostly_in = 2 * self.counts > self.counts.sum(axis=1, keepdims=True)
        classes = np.flatnonzero(is_mostly_in[:, is_mostly_in.sum(axis=0).argmax()])
        return classes.tolist() if len(classes) > 1 else []


def confusion(labels: ArrayLike, classes: ArrayLike) -> Confusion:
    """Compare one labelling with the true classes. A class of -1 is unknown, and is not counted."""
    if np.ndim(checks.finite_array("The labels", labels)) != 1:
        raise InputError("A confusion table needs one label for each point.")
    counts = _against_classes(labels, classes)[0].T
    paired_classes, paired_clusters = linear_sum_assignment(counts, maximize=True)
    cluster_of = np.full(len(counts), -1)
    cluster_of[paired_classes] = paired_clusters
    return Confusion(counts, cluster_of, float(counts[paired_classes, paired_clusters].sum() / counts.sum()))


def label_accuracy(labels: ArrayLike, classes: ArrayLike) -> Floats:
    """The share of points that are right under the best pairing of names, for (point,) or (..., point)."""
    tables = _against_classes(labels, classes)
    right = [table[linear_sum_assignment(table, maximize=True)].sum() for table in tables]
    return (np.reshape(right, np.shape(labels)[:-1]) / tables[0].sum())[()]


def _against_classes(labels: ArrayLike, classes: ArrayLike) -> Ints:
    found, true = _codes("The labels", labels, 0), _codes("The classes", classes, -1)
    if true.ndim != 1 or found.shape[-1:] != true.shape or true.max() < 0:
        raise InputError("Give one class for each point, at least one of them known.")
    n_classes = int(true.max()) + 1
    rows = found.reshape(-1, len(true))
    return overlaps(rows, true + 1, int(found.max()) + 1, n_classes + 1)[:, :, 1:]


def _codes(name: str, value: ArrayLike, low: int) -> Ints:
    is_whole = isinstance(value, np.ndarray) and value.dtype.kind in "iu" and value.size > 0
    array = np.asarray(value) if is_whole else checks.finite_array(name, value)
    if array.min() < low or array.max() >= MAX_CLASSES or (not is_whole and (array % 1).any()):
        raise InputError(f"{name} must be whole numbers from {low} to {MAX_CLASSES - 1}; see mc.categories.")
    return array.astype(np.int8, copy=False)
