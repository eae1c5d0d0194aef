"""The prior of the Bayesian mixture, as a user states it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.errors import InputError
from mcmc_core.mixtures.conjugate import Belief
from mcmc_core.mixtures.data import MAX_DIMENSIONS, Standardised

MIN_PRIOR, MAX_PRIOR = 1e-4, 1e5  # for each number of the prior, on standardised data
MAX_PRIOR_DISTANCE = 100  # of m0 from the data's mean, in standard deviations


@dataclass(frozen=True, eq=False)
class MixturePrior:
    """The prior. By default it follows the data's own centre and scale, so that units do not matter."""

    alpha: float = 1.0  # imagined points in each cluster, for the weights
    kappa0: float = 0.01  # imagined points at m0, for each mean
    nu0: float | None = None  # D + 2 unless given; larger holds each covariance closer to its prior mean
    spread: float = 1.0  # the prior mean of a covariance is spread * diag(the data's variances) / K^(2/D)
    m0: ArrayLike | None = None  # in the data's units; the data's mean unless given
    psi0: ArrayLike | None = None  # in the data's units; takes the place of spread

    def __post_init__(self) -> None:
        """What depends on the data is checked in ``on``."""
        for name in ("alpha", "kappa0", "spread"):
            checks.real(name, getattr(self, name), MIN_PRIOR, MAX_PRIOR)
        if self.nu0 is not None:
            checks.real("nu0", self.nu0, 2, MAX_PRIOR)
        for name in ("m0", "psi0"):
            if getattr(self, name) is not None:
                checks.finite_array(name, getattr(self, name), most=MAX_DIMENSIONS**2)

    def on(self, data: Standardised, n_components: int) -> Belief:
        """This prior, for the standardised points."""
        dim = len(data.scale)
        alpha, kappa, spread = float(self.alpha), float(self.kappa0), float(self.spread)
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
