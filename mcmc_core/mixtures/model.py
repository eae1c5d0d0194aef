"""A mixture of Gaussians, ``p(x) = sum_k w_k N(x | mean_k, cov_k)`` (Bishop, section 9.2)."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.errors import InputError
from mcmc_core.mixtures.data import MAX_POINTS, as_points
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
        roots = np.linalg.cholesky(self.covariances)
        log_heights = -np.log(math.sqrt(2 * math.pi) * np.diagonal(roots, axis1=1, axis2=2)).sum(axis=1)
        columns = np.ascontiguousarray(points.T)
        result = np.empty((len(roots), len(points)))
        for k, whiten in enumerate(np.linalg.inv(roots)):
            white = whiten @ (columns - self.means[k, :, None])
            result[k] = log_heights[k] - 0.5 * np.einsum("di,di->i", white, white)
        return result

    def log_terms(self, points: Floats) -> Floats:
        """``log w_k N(x_i | mean_k, cov_k)`` as (component, point)."""
        return np.log(np.maximum(self.weights, 1e-300))[:, None] + self.log_densities(points)

    def membership(self, points: ArrayLike) -> Floats:
        """``P(z_i = k | x_i)`` as (point, component)."""
        return normalise(self.log_terms(self._checked(points)))[0].T

    def log_likelihood(self, points: ArrayLike) -> float:
        return float(normalise(self.log_terms(self._checked(points)))[1].sum())

    def label_entropy(self, points: Floats) -> float:
        """``-sum_ik P(z_i = k | x_i) log P(z_i = k | x_i)``"""
        log_terms = self.log_terms(points)
        probabilities, log_totals = normalise(log_terms)
        return float(log_totals.sum() - (probabilities * log_terms).sum())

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

    def _checked(self, points: ArrayLike) -> Floats:
        array = as_points(points)
        if self.means.ndim != 2 or array.shape[1] != self.means.shape[1]:
            raise InputError(
                f"This needs a single mixture, and points with {self.means.shape[-1]} column(s)."
            )
        return array


def normalise(log_terms: Floats) -> tuple[Floats, Floats]:
    """Probabilities along the first axis, and the logarithm of the total that they were divided by."""
    top = log_terms.max(axis=0)
    terms = np.exp(log_terms - top)
    total = terms.sum(axis=0)
    return terms / total, top + np.log(total)
