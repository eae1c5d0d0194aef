"""The Bayesian mixture, and all that conjugacy gives in closed form once the labels are known.

    w ~ Dirichlet(alpha, ..., alpha)       cov_k ~ InverseWishart(nu0, Psi0)
    z_i ~ Categorical(w)                   mean_k ~ N(m0, cov_k / kappa0)
    x_i ~ N(mean_k, cov_k) for k = z_i

Given the labels, the posterior has the same form with other numbers (Murphy 2007, *Conjugate Bayesian
analysis of the Gaussian distribution*). Everything here broadcasts over leading axes, such as sweeps.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import kernel
from mcmc_core.errors import InputError
from mcmc_core.mixtures.data import Standardised
from mcmc_core.mixtures.model import GaussianMixture

MIN_PRIOR, MAX_PRIOR = 1e-4, 1e5  # for each number of the prior, on standardised data
MAX_PRIOR_DISTANCE = 100  # of m0 from the data's mean, in standard deviations


class Clusters(NamedTuple):
    """All that matters about the points in each cluster."""

    counts: Floats  # (..., component)
    means: Floats  # (..., component, dim); 0 if empty
    scatters: Floats  # (..., component, dim, dim): the sum of (x - mean)(x - mean)'


def clusters(points: Floats, labels: Ints, n_components: int) -> Clusters:
    """The clusters of one labelling (point,), or of a stack (..., point)."""
    shape, dim = (*labels.shape[:-1], n_components), points.shape[1]
    rows = np.ascontiguousarray(labels, dtype=np.int8).reshape(-1, len(points))
    counts, means, scatters = _gather(points, rows, n_components)
    return Clusters(counts.reshape(shape), means.reshape(*shape, dim), scatters.reshape(*shape, dim, dim))


@kernel
def _gather(points: Floats, labellings: Ints, n_components: int) -> tuple[Floats, Floats, Floats]:
    n_rows, dim = len(labellings), points.shape[1]
    counts = np.zeros((n_rows, n_components))
    means = np.zeros((n_rows, n_components, dim))
    scatters = np.zeros((n_rows, n_components, dim, dim))
    for row in range(n_rows):
        for i in range(len(points)):
            k = labellings[row, i]
            counts[row, k] += 1
            for a in range(dim):
                means[row, k, a] += points[i, a]
                for b in range(a + 1):
                    scatters[row, k, a, b] += points[i, a] * points[i, b]
        for k in range(n_components):
            for a in range(dim):
                means[row, k, a] /= max(counts[row, k], 1.0)
                for b in range(a + 1):  # raw sums lose nothing that matters, as the points are standardised
                    scatters[row, k, a, b] -= counts[row, k] * means[row, k, a] * means[row, k, b]
                    scatters[row, k, b, a] = scatters[row, k, a, b]
    return counts, means, scatters


@dataclass(frozen=True, eq=False)
class Belief:
    """A prior or posterior: a Dirichlet for the weights, a normal-inverse-Wishart for each component."""

    alpha: Floats  # (..., component)
    kappa: Floats  # (..., component)
    nu: Floats  # (..., component)
    m: Floats  # (..., component, dim)
    psi: Floats  # (..., component, dim, dim)

    @property
    def n_components(self) -> int:
        return self.m.shape[-2]

    @property
    def dim(self) -> int:
        return self.m.shape[-1]

    def given(self, seen: Clusters) -> "Belief":
        """The posterior after seeing these clusters."""
        n, gap = seen.counts, seen.means - self.m
        kappa = self.kappa + n
        m = self.m + (n / kappa)[..., None] * gap
        shift = (self.kappa * n / kappa)[..., None, None] * gap[..., :, None] * gap[..., None, :]
        return Belief(self.alpha + n, kappa, self.nu + n, m, self.psi + seen.scatters + shift)

    def log_joint(self, seen: Clusters) -> Floats:
        """``log p(x, z)``, with the weights, means and covariances integrated out."""
        log_pi_term = seen.counts.sum(axis=-1) * self.dim / 2 * math.log(math.pi)
        return self.given(seen)._log_normaliser() - self._log_normaliser() - log_pi_term

    def log_predictive(self, x: Floats) -> Floats:
        """``log t_v(x | m, Psi (kappa + 1) / (kappa v))``: each component's density for one more point."""
        gap = x[..., None, :] - self.m
        distance = (gap * np.linalg.solve(self.psi, gap[..., None])[..., 0]).sum(axis=-1)
        tail = (self.nu + 1) / 2 * np.log1p(self.kappa / (self.kappa + 1) * distance)
        return log_t_height(self.kappa, self.nu, self.dim) - np.linalg.slogdet(self.psi)[1] / 2 - tail

    def expected(self) -> GaussianMixture:
        """The mean of every parameter."""
        covariances = self.psi / np.maximum(self.nu - self.dim - 1, 1)[..., None, None]
        return GaussianMixture(self.alpha / self.alpha.sum(axis=-1, keepdims=True), self.m, covariances)

    def draw(self, gamma: np.random.Generator, normal: np.random.Generator) -> GaussianMixture:
        """One draw of every parameter, with Bartlett's triangular factor for the Wishart."""
        dim = self.dim
        shapes = np.concatenate([self.alpha[..., None], (self.nu[..., None] - np.arange(dim)) / 2], axis=-1)
        gammas = gamma.standard_gamma(shapes)
        normals = normal.standard_normal((*self.m.shape, dim + 1))
        weights = gammas[..., 0] / gammas[..., 0].sum(axis=-1, keepdims=True)
        bartlett = normals[..., 1:] * np.tri(dim, k=-1) + np.sqrt(2 * gammas[..., 1:, None]) * np.eye(dim)
        root = np.linalg.cholesky(self.psi) @ np.linalg.inv(bartlett).mT
        means = self.m + (root @ normals[..., :1])[..., 0] / np.sqrt(self.kappa)[..., None]
        return GaussianMixture(weights, means, root @ root.mT)

    def _log_normaliser(self) -> Floats:
        """Without the powers of 2 and pi, which cancel in ``log_joint`` or are counted there."""
        dirichlet = gammaln(self.alpha).sum(axis=-1) - gammaln(self.alpha.sum(axis=-1))
        multigamma = gammaln((self.nu[..., None] - np.arange(self.dim)) / 2).sum(axis=-1)
        wishart = multigamma - self.nu / 2 * np.linalg.slogdet(self.psi)[1]
        return dirichlet + (wishart - self.dim / 2 * np.log(self.kappa)).sum(axis=-1)


def log_t_height(kappa: Floats, nu: Floats, dim: int) -> Floats:
    """The logarithm of the predictive density at its centre, if ``Psi`` had determinant 1."""
    return (
        gammaln((nu + 1) / 2) - gammaln((nu + 1 - dim) / 2) + dim / 2 * np.log(kappa / (kappa + 1) / math.pi)
    )


@dataclass(frozen=True, eq=False)
class MixturePrior:
    """The prior. By default it follows the data's own centre and scale, so that units do not matter."""

    alpha: float = 1.0  # imagined points in each cluster, for the weights
    kappa0: float = 0.01  # imagined points at m0, for each mean
    nu0: float | None = None  # D + 2 unless given; larger holds each covariance closer to its prior mean
    spread: float = 1.0  # the prior mean of a covariance is spread * diag(the data's variances) / K^(2/D)
    m0: ArrayLike | None = None  # in the data's units; the data's mean unless given
    psi0: ArrayLike | None = None  # in the data's units; takes the place of spread

    def on(self, data: Standardised, n_components: int) -> Belief:
        """This prior, for the standardised points."""
        dim = len(data.scale)
        alpha, kappa, spread = (
            checks.real(name, getattr(self, name), MIN_PRIOR, MAX_PRIOR)
            for name in ("alpha", "kappa0", "spread")
        )
        nu = dim + 2.0 if self.nu0 is None else checks.real("nu0", self.nu0, dim + 1, MAX_PRIOR)
        psi = spread * max(nu - dim - 1, 1) * np.eye(dim) / n_components ** (2 / dim)
        m = np.zeros(dim)
        with np.errstate(over="ignore"):
            if self.m0 is not None:
                m = (_shaped("m0", self.m0, (dim,)) - data.centre) / data.scale
            if self.psi0 is not None:
                psi = _checked_psi(_shaped("psi0", self.psi0, (dim, dim)) / np.outer(data.scale, data.scale))
        if np.abs(m).max() > MAX_PRIOR_DISTANCE:
            raise InputError(
                f"m0 must lie within {MAX_PRIOR_DISTANCE} standard deviations of the data's mean."
            )
        return Belief(*(np.array([value] * n_components) for value in (alpha, kappa, nu, m, psi)))


def belief_for(prior: MixturePrior | None, data: Standardised, n_components: int) -> Belief:
    if not isinstance(prior, MixturePrior | None):
        raise InputError("prior must be a MixturePrior, such as mc.MixturePrior(alpha=2).")
    return (prior or MixturePrior()).on(data, n_components)


def _shaped(name: str, value: ArrayLike, shape: tuple[int, ...]) -> Floats:
    array = checks.finite_array(name, value)
    if array.shape != shape:
        raise InputError(f"{name} must have the shape {shape}, to match the data, not {array.shape}.")
    return array


def _checked_psi(psi: Floats) -> Floats:
    if np.abs(psi).max() > MAX_PRIOR or not np.allclose(psi, psi.T) or np.linalg.eigvalsh(psi)[0] < MIN_PRIOR:
        raise InputError(
            f"psi0 must be symmetric and positive definite, from {MIN_PRIOR:g} to {MAX_PRIOR:g} times "
            "the data's variance in every direction."
        )
    return (psi + psi.T) / 2
