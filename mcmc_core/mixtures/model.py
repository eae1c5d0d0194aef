"""A mixture of Gaussians, ``p(x) = sum_k w_k N(x | mean_k, cov_k)`` (Bishop, section 9.2)."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import kernel
from mcmc_core.errors import InputError
from mcmc_core.exponential import exp
from mcmc_core.lazy import cached_property
from mcmc_core.mixtures.data import MAX_POINTS, as_points
from mcmc_core.mixtures.matrices import cholesky, log_determinant, triangular_inverse
from mcmc_core.randomness import Seed, streams


@dataclass(frozen=True, eq=False)
class GaussianMixture:
    """One mixture, or a stack of them with leading axes such as (chain, sweep). Index it to get one."""

    weights: Floats  # (..., component)
    means: Floats  # (..., component, dim)
    covariances: Floats  # (..., component, dim, dim)

    def __getitem__(self, index: Any) -> "GaussianMixture":
        return GaussianMixture(self.weights[index], self.means[index], self.covariances[index])

    @staticmethod
    def stack(mixtures: "list[GaussianMixture]") -> "GaussianMixture":
        return GaussianMixture.join([mixture[None] for mixture in mixtures])

    @staticmethod
    def join(stacks: "list[GaussianMixture]") -> "GaussianMixture":
        """Stacks put end to end."""
        fields = zip(*((m.weights, m.means, m.covariances) for m in stacks), strict=True)
        return GaussianMixture(*map(np.concatenate, fields))

    def mean(self, axis: int | tuple[int, ...] = 0) -> "GaussianMixture":
        """The average of each parameter over leading axes."""
        return GaussianMixture(*(x.mean(axis=axis) for x in (self.weights, self.means, self.covariances)))

    @property
    def sds(self) -> Floats:
        """Each component's standard deviation in each column."""
        return np.sqrt(np.diagonal(self.covariances, axis1=-2, axis2=-1))

    def mapped(self, matrix: Floats, offset: Floats) -> "GaussianMixture":
        """The distribution of ``matrix @ x + offset``."""
        return GaussianMixture(
            self.weights, self.means @ matrix.T + offset, matrix @ self.covariances @ matrix.T
        )

    def log_densities(self, points: Floats) -> Floats:
        """``log N(x_i | mean_k, cov_k)`` as (component, point)."""
        return replace(self, weights=np.ones(len(self.means))).log_terms(points)

    def log_terms(self, points: Floats) -> Floats:
        """``log w_k N(x_i | mean_k, cov_k)`` as (component, point)."""
        if self.means.ndim != 2 or points.shape[1:] != self.means.shape[1:]:
            raise InputError(
                f"This needs a single mixture, and points with {self.means.shape[-1]} column(s)."
            )
        arrays = (points.T, self.weights, self.means, self.covariances)
        return weighted_log_densities(*(np.ascontiguousarray(x, dtype=float) for x in arrays))

    def membership(self, points: ArrayLike) -> Floats:
        """``P(z_i = k | x_i)`` as (point, component)."""
        return normalise(self.log_terms(as_points(points)))[0].T

    def log_likelihood(self, points: ArrayLike) -> float:
        return float(normalise(self.log_terms(as_points(points)))[1].sum())

    def label_entropy(self, points: Floats) -> float:
        """``-sum_ik P(z_i = k | x_i) log P(z_i = k | x_i)``"""
        log_terms = self.log_terms(points)
        probabilities, log_totals = normalise(log_terms)
        return float(log_totals.sum() - np.vdot(probabilities, log_terms))

    def curves(self, x: Floats) -> Floats:
        """In one dimension, ``w_k N(x | mean_k, var_k)`` as (..., component, x). Their sum is the density."""
        sd = np.maximum(self.sds, 1e-150)
        distance = np.minimum(np.abs(x - self.means) / sd, 40.0)
        return self.weights[..., None] * np.exp(-0.5 * distance**2) / (sd * math.sqrt(2 * math.pi))

    def sample(self, n_points: int, rng: Seed = None) -> tuple[Floats, Ints]:
        """Points and their components, in random order, with each component's share as exact as can be."""
        n_points = checks.count("The number of points", n_points, high=MAX_POINTS)
        order, noise = streams(rng, 2)
        sizes = np.diff(np.round(np.cumsum(self.weights) * n_points), prepend=0).astype(int)
        labels = order.permutation(np.repeat(np.arange(len(sizes)), sizes))
        white = noise.standard_normal((n_points, self.means.shape[1]))
        roots = np.linalg.cholesky(self.covariances)
        return self.means[labels] + np.einsum("ide,ie->id", roots[labels], white), labels

    @cached_property
    def best_accuracy(self) -> float:
        """The integral of ``max_k w_k N(x | k)``: on average, no rule labels more points rightly."""
        dim = checks.count(
            "The number of columns for the best possible accuracy", self.means.shape[1], high=2
        )
        low, high = (self.means - 6 * self.sds).min(axis=0), (self.means + 6 * self.sds).max(axis=0)
        axes = np.linspace(low, high, 100_000 if dim == 1 else 400).T
        grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, dim)
        return float(np.exp(self.log_terms(grid).max(axis=0)).sum() * np.prod(axes[:, 1] - axes[:, 0]))


@kernel
def weighted_log_densities(columns: Floats, weights: Floats, means: Floats, covariances: Floats) -> Floats:
    """``GaussianMixture.log_terms`` of points (dim, point). Each inner loop runs along the points."""
    dim, n_points = columns.shape
    L = cholesky(covariances)
    whiten, terms, white = triangular_inverse(L), np.zeros((len(L), n_points)), np.zeros((n_points,))
    for k in range(len(L)):
        height = math.log(max(weights[k], 1e-300)) - (log_determinant(L, k) + dim * math.log(2 * math.pi)) / 2
        for i in range(n_points):
            terms[k, i] = height
        for a in range(dim):
            for b in range(a + 1):
                factor, mean = whiten[k, a, b], means[k, b]
                for i in range(n_points):
                    white[i] += factor * (columns[b, i] - mean)
            for i in range(n_points):
                terms[k, i] -= white[i] * white[i] / 2
                white[i] = 0.0
    return terms


def normalise(log_terms: Floats) -> tuple[Floats, Floats]:
    """Probabilities (component, point), and the logarithm of the total that each point's were divided by."""
    probabilities = log_terms.copy()
    top, total = exponentiate(probabilities)
    return probabilities, top + np.log(total)


@kernel
def exponentiate(terms: Floats) -> tuple[Floats, Floats]:
    """Turn each column of logarithms into probabilities. Its sum was ``exp(top) * total``."""
    n_points = terms.shape[1]
    top, total = np.zeros((n_points,)), np.zeros((n_points,))
    for k in range(len(terms)):
        for i in range(n_points):
            top[i] = max(top[i], terms[k, i]) if k else terms[k, i]
    for k in range(len(terms)):
        for i in range(n_points):
            terms[k, i] = exp(terms[k, i] - top[i])
            total[i] += terms[k, i]
    for k in range(len(terms)):
        for i in range(n_points):
            terms[k, i] /= total[i]
    return top, total
