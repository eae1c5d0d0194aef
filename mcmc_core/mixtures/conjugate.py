"""The Bayesian mixture, and all that conjugacy gives in closed form once the labels are known.

    w ~ Dirichlet(alpha, ..., alpha)       cov_k ~ InverseWishart(nu0, Psi0)
    z_i ~ Categorical(w)                   mean_k ~ N(m0, cov_k / kappa0)
    x_i ~ N(mean_k, cov_k) for k = z_i

Given the labels, the posterior has the same form with other numbers (Murphy 2007, *Conjugate Bayesian
analysis of the Gaussian distribution*). A ``Belief`` broadcasts over leading axes, such as sweeps.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from mcmc_core.arrays import Floats
from mcmc_core.compiled import kernel
from mcmc_core.mixtures.clusters import Clusters
from mcmc_core.mixtures.matrices import cholesky, triangular_inverse
from mcmc_core.mixtures.model import GaussianMixture


class Belief(NamedTuple):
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
        shape = seen.counts.shape
        return Belief(*(x.reshape(shape + x.shape[1:]) for x in updated(self, Clusters(*in_one_row(seen)))))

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
        """One draw of every parameter."""
        flat = Belief(*in_one_row(self))
        gammas = gamma.standard_gamma(gamma_shapes(flat.alpha, flat.nu, self.dim))
        means, covariances = np.zeros_like(flat.m), np.zeros_like(flat.psi)
        draw_gaussians(flat, gammas, normal.standard_normal((*means.shape, self.dim + 1)), means, covariances)
        weights = gammas[:, 0].reshape(self.alpha.shape)
        return GaussianMixture(
            weights / weights.sum(axis=-1, keepdims=True),
            means.reshape(self.m.shape),
            covariances.reshape(self.psi.shape),
        )

    def _log_normaliser(self) -> Floats:
        """Without the powers of 2 and pi, which cancel in ``log_joint`` or are counted there."""
        dirichlet = gammaln(self.alpha).sum(axis=-1) - gammaln(self.alpha.sum(axis=-1))
        multigamma = gammaln((self.nu[..., None] - np.arange(self.dim)) / 2).sum(axis=-1)
        wishart = multigamma - self.nu / 2 * np.linalg.slogdet(self.psi)[1]
        return dirichlet + (wishart - self.dim / 2 * np.log(self.kappa)).sum(axis=-1)


def in_one_row(fields: Belief | Clusters) -> list[Floats]:
    """Each field with its leading axes and its components made into one axis, as kernels take them."""
    return [np.ascontiguousarray(x).reshape(-1, *x.shape[fields[0].ndim :]) for x in fields]


def log_t_height(kappa: Floats, nu: Floats, dim: int) -> Floats:
    """The logarithm of the predictive density at its centre, if ``Psi`` had determinant 1."""
    return (
        gammaln((nu + 1) / 2) - gammaln((nu + 1 - dim) / 2) + dim / 2 * np.log(kappa / (kappa + 1) / math.pi)
    )


@kernel
def updated(prior: Belief, seen: Clusters) -> Belief:
    """``Belief.given``, for the clusters of one labelling, or of several one after another."""
    n, dim = seen.counts, seen.means.shape[1]
    alpha, kappa, nu = np.zeros(n.shape), np.zeros(n.shape), np.zeros(n.shape)
    m, psi = np.zeros(seen.means.shape), np.zeros(seen.scatters.shape)
    for j in range(len(n)):
        k = j % len(prior.alpha)
        alpha[j], kappa[j], nu[j] = prior.alpha[k] + n[j], prior.kappa[k] + n[j], prior.nu[k] + n[j]
        for a in range(dim):
            gap = seen.means[j, a] - prior.m[k, a]
            m[j, a] = prior.m[k, a] + n[j] / kappa[j] * gap
            for b in range(dim):
                shift = prior.kappa[k] * n[j] / kappa[j] * gap * (seen.means[j, b] - prior.m[k, b])
                psi[j, a, b] = prior.psi[k, a, b] + seen.scatters[j, a, b] + shift
    return Belief(alpha, kappa, nu, m, psi)


@kernel
def gamma_shapes(alpha: Floats, nu: Floats, dim: int) -> Floats:
    """Of the gamma variates that each component needs: one for its weight, ``dim`` for its covariance."""
    shapes = np.zeros((len(alpha), dim + 1))
    for k in range(len(alpha)):
        shapes[k, 0] = alpha[k]
        for a in range(dim):
            shapes[k, a + 1] = (nu[k] - a) / 2
    return shapes


@kernel
def draw_gaussians(
    belief: Belief, gammas: Floats, normals: Floats, means: Floats, covariances: Floats
) -> None:
    """Add a draw to ``means`` and ``covariances``, which hold zeros. ``normals`` is (k, dim, dim + 1).

    With Bartlett's triangular factor ``B`` of a standard Wishart, and ``Psi = L L'``, the covariance is
    ``R R'`` for ``R = L B'^-1``, and the mean is ``m + R z / sqrt(kappa)``.
    """
    n_components, dim = means.shape
    bartlett, root = np.zeros(covariances.shape), np.zeros(covariances.shape)
    for k in range(n_components):
        for a in range(dim):
            for b in range(a + 1):
                bartlett[k, a, b] = normals[k, a, b + 1] if b < a else math.sqrt(2 * gammas[k, a + 1])
    L, inverse = cholesky(belief.psi), triangular_inverse(bartlett)
    for k in range(n_components):
        for a in range(dim):
            means[k, a] += belief.m[k, a]
            for b in range(dim):
                for c in range(dim):
                    root[k, a, b] += L[k, a, c] * inverse[k, b, c]
                means[k, a] += root[k, a, b] * normals[k, b, 0] / math.sqrt(belief.kappa[k])
        for a in range(dim):
            for b in range(dim):
                for c in range(dim):
                    covariances[k, a, b] += root[k, a, c] * root[k, b, c]
