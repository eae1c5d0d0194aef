"""The lecture's rule: plug each cluster's own mean and variance into a round Gaussian.

    P(z_i = k)  ∝  N(x_i | mean_k, var_k I),    with mean_k and var_k from cluster k without point i

It looks like Gibbs sampling, but no joint distribution has these conditionals. It ignores the clusters'
sizes, and it collapses once a cluster has too few points to have a variance.
"""

import math

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import jitable, kernel
from mcmc_core.mixtures.clusters import Clusters, clusters
from mcmc_core.mixtures.conjugate import Belief
from mcmc_core.mixtures.model import GaussianMixture
from mcmc_core.mixtures.trace import Sweeps, Trace, draw_label, draw_uniforms, end_sweep

NO_VARIANCE = 1e-12  # of standardised points: zero, but for rounding


def plugin_chain(points: Floats, labels: Ints, prior: Belief, trace: Trace, rng: np.random.Generator) -> None:
    """After a collapse the labels stay as they were. The prior gives only the number of clusters."""
    (uniform,) = rng.spawn(1)
    for rows, record in trace.parts():
        sweep, n_done = _sweeps(points, labels, clusters(points, labels, prior.n_components), record, uniform)
        if n_done < len(points):
            last = rows.start + sweep
            trace.collapse = (last, n_done)
            for history in (trace.sweeps.labels, trace.sweeps.uniforms, *trace.sweeps.clusters):
                history[last:] = history[last]
            trace.progress(1.0)
            break
    trace.parameters = plugin_fit(trace.sweeps.clusters)


@kernel
def _sweeps(
    points: Floats, labels: Ints, seen: Clusters, record: Sweeps, rng: np.random.Generator
) -> tuple[int, int]:
    """Returns the last sweep that was begun, and the number of points that it visited."""
    for sweep in range(len(record.labels)):
        n, means, squares = (
            np.zeros(seen.counts.shape),
            np.zeros(seen.means.shape),
            np.zeros(seen.counts.shape),
        )
        for k in range(len(n)):
            n[k] = seen.counts[k]
            for a in range(points.shape[1]):
                means[k, a] = seen.means[k, a]
                squares[k] += seen.scatters[k, a, a]
        u = draw_uniforms(record, sweep, rng)
        n_done = plugin_sweep(points, labels, u, n, means, squares, record.probabilities[sweep])
        seen = end_sweep(record, sweep, points, labels)
        if n_done < len(points):
            break
    return sweep, n_done


def plugin_fit(seen: Clusters) -> GaussianMixture:
    """Each cluster's share, mean and one variance. The rule itself makes no use of the shares."""
    dim = seen.means.shape[-1]
    variances = np.trace(seen.scatters, axis1=-2, axis2=-1) / (dim * np.maximum(seen.counts, 1))
    covariances = np.maximum(variances, NO_VARIANCE)[..., None, None] * np.eye(dim)
    return GaussianMixture(seen.counts / seen.counts.sum(axis=-1, keepdims=True), seen.means, covariances)


@jitable
def plugin_sweep(
    points: Floats, labels: Ints, u: Floats, n: Floats, means: Floats, squares: Floats, probabilities: Floats
) -> int:
    """Redraw each label in turn; ``squares`` sums each cluster's squared distances from its mean.

    Returns the number of points visited, which falls short if a cluster is left without a variance.
    """
    dim = points.shape[1]
    log_terms, distances = np.empty(len(n)), np.empty(len(n))
    for i in range(len(points)):
        old = labels[i] + 0  # as wide an integer as new
        for k in range(len(n)):
            distances[k] = 0.0
            for a in range(dim):
                distances[k] += (points[i, a] - means[k, a]) ** 2
            size = n[k] - (k == old)
            farther = n[k] / size  # leaving the point out moves its own cluster's mean away from it
            variance = (squares[k] - (k == old) * farther * distances[k]) / (size * dim)
            if size < 2 or variance < NO_VARIANCE:
                return i
            log_terms[k] = -(dim * math.log(variance) + farther**2 * distances[k] / variance) / 2
        new = draw_label(log_terms, u[i], i, probabilities)
        if new != old:
            labels[i] = new
            for k, sign in ((old, -1), (new, 1)):
                squares[k] += sign * distances[k] * n[k] / (n[k] + sign)
                n[k] += sign
                for a in range(dim):
                    means[k, a] += sign * (points[i, a] - means[k, a]) / n[k]
    return len(points)
