"""Uncollapsed Gibbs: two blocks in turn, the parameters given the labels and the labels given the parameters.

    P(z_i = k | w, means, covariances)  ∝  w_k N(x_i | mean_k, cov_k)

Given the parameters the labels are independent, so all are drawn at once. This is EM with draws in place of
averages and maxima.
"""

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.mixtures.conjugate import Belief, clusters
from mcmc_core.mixtures.model import GaussianMixture, normalise
from mcmc_core.mixtures.trace import N_DETAILED, Trace


def uncollapsed_chain(
    points: Floats, labels: Ints, prior: Belief, trace: Trace, rng: np.random.Generator
) -> None:
    uniform, gamma, normal = rng.spawn(3)
    by_column = np.asfortranarray(points)
    seen, drawn = clusters(points, labels, prior.n_components), []
    for sweep in range(len(trace.labels)):
        mixture = prior.given(seen).draw(gamma, normal)
        probabilities, _ = normalise(mixture.log_terms(by_column))
        u = uniform.random(len(points))
        labels = (probabilities[:-1].cumsum(axis=0) <= u).sum(axis=0, dtype=np.int8)
        seen = clusters(points, labels, prior.n_components)

        drawn.append(mixture)
        trace.probabilities[sweep] = probabilities[:, :N_DETAILED].T
        trace.record(sweep, labels, u, seen)
    trace.parameters = GaussianMixture.stack(drawn)
