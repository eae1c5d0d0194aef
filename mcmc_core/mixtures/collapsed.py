"""Collapsed Gibbs: only the labels are sampled, with the weights, means and covariances integrated out.

    P(z_i = k | rest)  ∝  (n_k + alpha) t_v(x_i | m_n, Psi_n (kappa_n + 1) / (kappa_n v))

The numbers of cluster k leave out point i, and v = nu_n - D + 1. With q = (x - m)' Psi^-1 (x - m),

    log t = height(n) - log|Psi| / 2 - (nu + 1)/2 log(1 + q kappa / (kappa + 1))    for another cluster,
    log t = height(n - 1) - log|Psi| / 2 + (nu - 1)/2 log(1 - q kappa / (kappa - 1))    for the point's own.

The second line takes the point out on paper only, so a cluster is touched only when a label changes.
"""

import math

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import inlined, jitable, kernel
from mcmc_core.mixtures.clusters import Clusters, clusters
from mcmc_core.mixtures.conjugate import Belief, log_t_height, updated
from mcmc_core.mixtures.matrices import inverse_and_log_determinant
from mcmc_core.mixtures.trace import Sweeps, Trace, draw_label, draw_uniforms, end_sweep


def collapsed_chain(
    points: Floats, labels: Ints, prior: Belief, trace: Trace, rng: np.random.Generator
) -> None:
    uniform, gamma, normal = rng.spawn(3)
    sizes = np.arange(len(points) + 1)
    height = np.log(sizes + prior.alpha[0]) + log_t_height(
        prior.kappa[0] + sizes, prior.nu[0] + sizes, prior.dim
    )
    for _, record in trace.parts():
        _sweeps(points, labels, clusters(points, labels, prior.n_components), prior, height, record, uniform)
    # The chain never needs the parameters, but a draw given each sweep's labels is one from their posterior.
    trace.parameters = prior.given(trace.sweeps.clusters).draw(gamma, normal)


@kernel
def _sweeps(
    points: Floats,
    labels: Ints,
    seen: Clusters,
    prior: Belief,
    height: Floats,
    record: Sweeps,
    rng: np.random.Generator,
) -> None:
    kappa0, nu0, n = prior.kappa[0], prior.nu[0], np.empty(len(seen.counts), np.int64)
    for sweep in range(len(record.labels)):
        now, u = updated(prior, seen), draw_uniforms(record, sweep, rng)
        inverse, log_det = inverse_and_log_determinant(now.psi)
        for k in range(len(n)):
            n[k] = seen.counts[k]
        collapsed_sweep(
            points, labels, u, kappa0, nu0, height, n, now.m, inverse, log_det, record.probabilities[sweep]
        )
        seen = end_sweep(record, sweep, points, labels)


@jitable
def collapsed_sweep(
    points: Floats,
    labels: Ints,
    u: Floats,
    kappa0: float,
    nu0: float,
    height: Floats,  # by cluster size n; includes log(n + alpha)
    n: Ints,
    m: Floats,
    inverse: Floats,  # of each Psi
    log_det: Floats,
    probabilities: Floats,
) -> None:
    """Redraw each point's label in turn, given all the other labels."""
    dim = points.shape[1]
    gaps, scratch = np.zeros(m.shape), np.zeros((dim,))
    stretch, log_terms = np.zeros(n.shape), np.zeros(n.shape)
    for i in range(len(points)):
        old = labels[i] + 0  # as wide an integer as new
        for k in range(len(n)):
            for a in range(dim):
                gaps[k, a] = points[i, a] - m[k, a]
            sign, kappa = 1 - 2 * (k == old), kappa0 + n[k]
            stretch[k] = max(1 + sign * kappa / (kappa + sign) * _distance(gaps, inverse, k), 1e-300)
        for k in range(len(n)):
            sign = 1 - 2 * (k == old)
            tail = sign * (nu0 + n[k] + sign) / 2 * math.log(stretch[k])
            log_terms[k] = height[n[k] - (k == old)] - log_det[k] / 2 - tail
        new = draw_label(log_terms, u[i], i, probabilities)
        if new != old:
            labels[i] = new
            for k, sign in ((old, -1), (new, 1)):
                log_det[k] += _move(gaps, sign, kappa0 + n[k], m, inverse, k, scratch)
                n[k] += sign


@inlined
def _distance(gaps: Floats, inverse: Floats, k: int) -> float:
    """``q = (x - m_k)' Psi_k^-1 (x - m_k)``"""
    q = 0.0
    for a in range(gaps.shape[1]):
        row = 0.0
        for b in range(a):
            row += inverse[k, a, b] * gaps[k, b]
        q += gaps[k, a] * (2 * row + inverse[k, a, a] * gaps[k, a])
    return q


@inlined
def _move(gaps: Floats, sign: int, kappa: float, m: Floats, inverse: Floats, k: int, v: Floats) -> float:
    """Add a point to cluster k (sign +1) or take it out (-1), by Sherman-Morrison.

    Returns the change in log|Psi|.
    """
    dim, step, q = gaps.shape[1], sign / (kappa + sign), 0.0
    for a in range(dim):
        row = 0.0
        for b in range(dim):
            row += inverse[k, a, b] * gaps[k, b]
        v[a] = row
        q += row * gaps[k, a]
    stretch = max(1 + kappa * step * q, 1e-300)
    shrink = kappa * step / stretch
    for a in range(dim):
        m[k, a] += step * gaps[k, a]
        for b in range(dim):
            inverse[k, a, b] -= shrink * v[a] * v[b]
    return math.log(stretch)
