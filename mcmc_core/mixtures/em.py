"""Expectation-maximisation: one best-fitting mixture, with no measure of doubt (Bishop, section 9.2.2).

E step:  r_ik  ∝  w_k N(x_i | mean_k, cov_k)
M step:  w_k, mean_k and cov_k are the share, mean and covariance of the points, weighted by r_ik
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats, Ints
from mcmc_core.mixtures.data import Standardised, standardise
from mcmc_core.mixtures.model import GaussianMixture, normalise
from mcmc_core.mixtures.sampler import check_size
from mcmc_core.mixtures.starts import spread_labels
from mcmc_core.randomness import Seed, streams

RIDGE = 1e-6  # added to each standardised variance: without it the likelihood has no maximum
TOLERANCE = 1e-8  # the gain in log-likelihood per point at which to stop


@dataclass(frozen=True, eq=False)
class EMRun:
    """The iterations from the best start."""

    data: Standardised
    first_labels: Ints  # (point,)
    labels: Ints  # (iteration, point): each point's likeliest cluster
    parameters: GaussianMixture  # (iteration, ...), in the data's units
    log_likelihood: Floats  # (iteration,)
    membership: Floats  # (point, component), at the end
    converged: bool
    degenerate: bool  # a component has shrunk to a spike on a few points

    @property
    def n_components(self) -> int:
        return self.membership.shape[1]

    @property
    def vote(self) -> Ints:
        return self.labels[-1]

    @property
    def uncertainty(self) -> Floats:
        return 1 - self.membership.max(axis=1)


def gmm_em(
    points: ArrayLike,
    n_components: int = 2,
    n_iterations: int = 100,
    n_starts: int = 4,
    rng: Seed = None,
    *,
    same_units: bool = False,
    names: Sequence[str] | None = None,
) -> EMRun:
    """Fit by EM from several k-means starts, and keep the likeliest fit that is not a spike."""
    data = standardise(points, names, same_units)
    n_points, dim = data.points.shape
    n_components, n_iterations, n_starts = check_size(n_points, dim, n_components, n_iterations, n_starts)
    starts = (spread_labels(data.standard, n_components, stream) for stream in streams(rng, n_starts))
    runs = (climb(data, labels, n_components, n_iterations) for labels in starts)
    # Starts that end on the same peak tie, and rounding must not choose among them.
    return max(
        runs,
        key=lambda run: (
            not run.degenerate,
            round((run.log_likelihood[-1] - data.log_jacobian) / n_points, 6),
        ),
    )


def climb(data: Standardised, first_labels: Ints, n_components: int, n_iterations: int) -> EMRun:
    points = np.asfortranarray(data.standard)
    responsibilities = (first_labels == np.arange(n_components)[:, None]).astype(float)
    mixtures: list[GaussianMixture] = []
    labels, heights, converged = [], [-np.inf], False
    while len(mixtures) < n_iterations and not converged:
        mixture = m_step(points, responsibilities)
        responsibilities, log_densities = normalise(mixture.log_terms(points))

        mixtures.append(mixture)
        labels.append(responsibilities.argmax(axis=0).astype(np.int8))
        heights.append(log_densities.sum())
        converged = bool(heights[-1] - heights[-2] < TOLERANCE * len(points))
    return EMRun(
        data=data,
        first_labels=first_labels,
        labels=np.array(labels),
        parameters=GaussianMixture.stack(mixtures).mapped(np.diag(data.scale), data.centre),
        log_likelihood=np.array(heights[1:]) + data.log_jacobian,
        membership=responsibilities.T,
        converged=converged,
        degenerate=bool(np.linalg.eigvalsh(mixture.covariances).min() < 2 * RIDGE),
    )


def m_step(points: Floats, responsibilities: Floats) -> GaussianMixture:
    """The likeliest mixture if point i counted ``responsibilities[k, i]`` times in component k."""
    sizes = responsibilities.sum(axis=1) + 1e-300
    means = responsibilities @ points / sizes[:, None]
    scatters = [
        (gaps := points.T - mean[:, None]) * r @ gaps.T
        for mean, r in zip(means, responsibilities, strict=True)
    ]
    covariances = np.array(scatters) / sizes[:, None, None] + RIDGE * np.eye(points.shape[1])
    return GaussianMixture(sizes / len(points), means, covariances)
