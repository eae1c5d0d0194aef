"""What one chain writes down, and the draw of a label that all three samplers share."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import inlined, jitable
from mcmc_core.mixtures.clusters import Clusters, gather
from mcmc_core.mixtures.model import GaussianMixture

N_DETAILED = 40  # the points at the start of every sweep whose probabilities and uniforms are kept

_WORK_AT_ONCE = 4_000_000  # labels x components x dimensions: about a tenth of a second


class Sweeps(NamedTuple):
    """The record of some sweeps in a row."""

    labels: Ints  # (sweep, point), after each sweep
    probabilities: Floats  # (sweep, detailed point, component)
    uniforms: Floats  # (sweep, detailed point)
    clusters: Clusters  # (sweep, component, ...)


@dataclass(eq=False)
class Trace:
    """One chain's record, filled in a few sweeps at a time."""

    sweeps: Sweeps
    progress: Callable[[float], object]
    parameters: GaussianMixture | None = None  # (sweep, component, ...)
    collapse: tuple[int, int] | None = None  # the sweep and point at which the lecture's rule broke down

    @staticmethod
    def empty(
        n_sweeps: int,
        n_points: int,
        n_components: int,
        dim: int,
        progress: Callable[[float], object] = lambda share: None,
    ) -> "Trace":
        detailed = (n_sweeps, min(n_points, N_DETAILED))
        sweeps = Sweeps(
            np.empty((n_sweeps, n_points), dtype=np.int8),
            np.zeros((*detailed, n_components)),
            np.zeros(detailed),
            Clusters.empty((n_sweeps, n_components), dim),
        )
        return Trace(sweeps, progress)

    def parts(self) -> Iterator[tuple[slice, Sweeps]]:
        """Pieces for a kernel to fill, each short enough that ``progress`` is soon told."""
        labels, probabilities, uniforms, seen = self.sweeps
        at_once = math.ceil(_WORK_AT_ONCE / (labels.shape[1] * seen.means[0].size))
        for first in range(0, len(labels), at_once):
            rows = slice(first, min(first + at_once, len(labels)))
            yield (
                rows,
                Sweeps(labels[rows], probabilities[rows], uniforms[rows], Clusters(*(x[rows] for x in seen))),
            )
            self.progress(rows.stop / len(labels))


@jitable
def draw_uniforms(record: Sweeps, sweep: int, rng: np.random.Generator) -> Floats:
    """One for each point."""
    u = np.zeros((record.labels.shape[1],))
    for i in range(len(u)):
        u[i] = rng.random()
        if i < N_DETAILED:
            record.uniforms[sweep, i] = u[i]
    return u


@jitable
def end_sweep(record: Sweeps, sweep: int, points: Floats, labels: Ints) -> Clusters:
    """Record the labels and their clusters. These are gathered afresh, so that rounding cannot build up."""
    for i in range(len(labels)):
        record.labels[sweep, i] = labels[i]
    seen = record.clusters
    gather(points, record.labels, seen, sweep, sweep + 1)
    return Clusters(seen.counts[sweep], seen.means[sweep], seen.scatters[sweep])


@inlined
def draw_label(terms: Floats, u: float, i: int, probabilities: Floats) -> int:
    """The first label whose cumulative probability exceeds ``u``. Overwrites the logarithms, ``terms``."""
    top, total = -math.inf, 0.0
    for k in range(len(terms)):
        top = max(top, terms[k])
    for k in range(len(terms)):
        terms[k] = math.exp(terms[k] - top)
        total += terms[k]
    if i < len(probabilities):
        for k in range(len(terms)):
            probabilities[i, k] = terms[k] / total
    label, cumulative = 0, 0.0
    for k in range(len(terms) - 1):
        cumulative += terms[k]
        label += cumulative <= u * total
    return label
