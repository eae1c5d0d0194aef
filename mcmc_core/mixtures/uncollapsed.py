"""Uncollapsed Gibbs: two blocks in turn, the parameters given the labels and the labels given the parameters.

    P(z_i = k | w, means, covariances)  ∝  w_k N(x_i | mean_k, cov_k)

Given the parameters the labels are independent, so all are drawn at once. This is EM with draws in place of
averages and maxima.
"""

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import kernel
from mcmc_core.mixtures.clusters import Clusters, clusters
from mcmc_core.mixtures.conjugate import Belief, draw_gaussians, gamma_shapes, updated
from mcmc_core.mixtures.model import GaussianMixture, exponentiate, weighted_log_densities
from mcmc_core.mixtures.trace import N_DETAILED, Sweeps, Trace, draw_uniforms, end_sweep


def uncollapsed_chain(
    points: Floats, labels: Ints, prior: Belief, trace: Trace, rng: np.random.Generator
) -> None:
    columns, streams = points.T.copy(), rng.spawn(3)
    weights, means, covariances = (np.zeros_like(x) for x in trace.sweeps.clusters)
    for rows, record in trace.parts():
        seen, drawn = (
            clusters(points, labels, prior.n_components),
            (weights[rows], means[rows], covariances[rows]),
        )
        uncollapsed_sweeps(points, columns, labels, seen, prior, record, *drawn, *streams)
    trace.parameters = GaussianMixture(weights / weights.sum(axis=1, keepdims=True), means, covariances)


@kernel
def uncollapsed_sweeps(
    points: Floats,
    columns: Floats,  # the points again, as (dim, point)
    labels: Ints,
    seen: Clusters,
    prior: Belief,
    record: Sweeps,
    weights: Floats,  # (sweep, component), to be drawn, up to a factor
    means: Floats,
    covariances: Floats,
    uniform: np.random.Generator,
    gamma: np.random.Generator,
    normal: np.random.Generator,
) -> None:
    n_components, dim = prior.m.shape
    normals = np.zeros((n_components, dim, dim + 1))
    for sweep in range(len(record.labels)):
        # The parameters, given the labels.
        belief = updated(prior, seen)
        gammas = gamma_shapes(belief.alpha, belief.nu, dim)
        for i in range(gammas.size):
            gammas.flat[i] = gamma.standard_gamma(gammas.flat[i])
        for i in range(normals.size):
            normals.flat[i] = normal.standard_normal()
        for k in range(n_components):
            weights[sweep, k] = gammas[k, 0]
        draw_gaussians(belief, gammas, normals, means[sweep], covariances[sweep])

        # The labels, given the parameters: each is the first whose cumulative probability exceeds u.
        p = weighted_log_densities(columns, weights[sweep], means[sweep], covariances[sweep])
        exponentiate(p)
        u = draw_uniforms(record, sweep, uniform)
        for i in range(len(points)):
            label, cumulative = 0, 0.0
            for k in range(n_components - 1):
                cumulative += p[k, i]
                label += cumulative <= u[i]
            labels[i] = label
        for i in range(min(len(points), N_DETAILED)):
            for k in range(n_components):
                record.probabilities[sweep, i, k] = p[k, i]
        seen = end_sweep(record, sweep, points, labels)
