"""What one chain writes down, and the draw of a label that all three samplers share."""

import math
from dataclasses import dataclass

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import inlined
from mcmc_core.mixtures.conjugate import Clusters
from mcmc_core.mixtures.model import GaussianMixture

N_DETAILED = 40  # the points at the start of every sweep whose probabilities and uniforms are kept


@dataclass(eq=False)
class Trace:
    """One chain's record, filled in sweep by sweep."""

    labels: Ints  # (sweep, point), after each sweep
    probabilities: Floats  # (sweep, detailed point, component)
    uniforms: Floats  # (sweep, detailed point)
    clusters: Clusters  # (sweep, component, ...)
    parameters: GaussianMixture | None = None  # (sweep, component, ...)
    collapse: tuple[int, int] | None = None  # the sweep and point at which the lecture's rule broke down

    @staticmethod
    def empty(n_sweeps: int, n_points: int, n_components: int, dim: int) -> "Trace":
        detailed, each = (n_sweeps, min(n_points, N_DETAILED)), (n_sweeps, n_components)
        return Trace(
            np.empty((n_sweeps, n_points), dtype=np.int8),
            np.zeros((*detailed, n_components)),
            np.zeros(detailed),
            Clusters(np.empty(each), np.empty((*each, dim)), np.empty((*each, dim, dim))),
        )

    def record(self, sweep: int | slice, labels: Ints, u: Floats, seen: Clusters) -> None:
        self.labels[sweep], self.uniforms[sweep] = labels, u[:N_DETAILED]
        for history, value in zip(self.clusters, seen, strict=True):
            history[sweep] = value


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
