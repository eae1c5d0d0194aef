"""The lecture's rule: plug each cluster's own mean and variance into a round Gaussian.

    P(z_i = k)  ∝  N(x_i | mean_k, var_k I),    with mean_k and var_k from cluster k without point i

It looks like Gibbs sampling, but no joint distribution has these conditionals. It ignores the clusters'
sizes, and it collapses once a cluster has too few points to have a variance.
"""

import math

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import kernel
from mcmc_core.mixtures.conjugate import Belief, Clusters, clusters
from mcmc_core.mixtures.model import GaussianMixture
from mcmc_core.mixtures.trace import Trace, draw_label

NO_VARIANCE = 1e-12  # of standardised points: zero, but for rounding


def plugin_chain(points: Floats, labels: Ints, prior: Belief, trace: Trace, rng: np.random.Generator) -> None:
    """After a collapse the labels stay as they were. The prior gives only the number of clusters."""
    (uniform,) = rng.spawn(1)
    seen = clusters(points, labels, prior.n_components)
    for sweep in range(len(trace.labels)):
        u = uniform.random(len(points))
        squares = np.trace(seen.scatters, axis1=1, axis2=2)
        n_done = plugin_sweep(points, labels, u, seen.counts, seen.means, squares, trace.probabilities[sweep])
        seen = clusters(points, labels, prior.n_components)
        if n_done < len(points):
            trace.collapse = (sweep, n_done)
            trace.record(slice(sweep, None), labels, u, seen)
            break
        trace.record(sweep, labels, u, seen)
    trace.parameters = plugin_fit(trace.clusters)


def plugin_fit(seen: Clusters) -> GaussianMixture:
    """Each cluster's share, mean and one variance. The rule itself makes no use of the shares."""
    dim = seen.means.shape[-1]
    variances = np.trace(seen.scatters, axis1=-2, axis2=-1) / (dim * np.maximum(seen.counts, 1))
    covariances = np.maximum(variances, NO_VARIANCE)[..., None, None] * np.eye(dim)
    return GaussianMixture(seen.counts / seen.counts.sum(axis=-1, keepdims=True), seen.means, covariances)


@kernel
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
