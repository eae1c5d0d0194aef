"""The diagnostics of a run's means and variances, beside the target's exact ones."""

import math

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.diagnostics.verdict import Diagnosis, diagnose
from mcmc_core.errors import InputError
from mcmc_core.targets.cache import per_target
from mcmc_core.targets.target import Target, checked_target

MAX_MAGNITUDE = 1e100  # of a draw, so that its square is still a float


def diagnose_moments(draws: ArrayLike, target: Target) -> list[Diagnosis]:
    """Each coordinate's mean, then each variance, then in two dimensions the covariance.

    ``draws`` is (chain, draw, dim), with the burn-in removed. Where the tails are too heavy for a mean to
    have an error bar, the share of draws below the exact median follows, since that always has one.
    """
    x = as_draws(draws, target)
    shifted = x - x[0, 0]  # so that a frozen chain's variance is exactly 0
    centred = shifted - shifted.mean(axis=(0, 1))
    means, variances, others = [], [], []
    for i, name in enumerate(target.variables):
        exact = target.exact.marginal(i) if target.has_exact else None
        mean, variance = (exact.mean, exact.variance) if exact else (None, None)
        light, very_light = has_moment(target, i, 2), has_moment(target, i, 4)
        means.append(diagnose(x[:, :, i], mean, f"the mean of {name}", light))
        variances.append(diagnose(centred[:, :, i] ** 2, variance, f"the variance of {name}", very_light))
        if exact and not light:
            below = x[:, :, i] < exact.quantile(0.5)
            if below.any() and not below.all():
                others.append(diagnose(below, 0.5, f"P({name} < its median)"))
    if target.dim == 2:
        covariance = float(target.exact.covariance[0, 1]) if target.has_exact else None
        has_error = has_moment(target, 0, 4) and has_moment(target, 1, 4)
        others.insert(0, diagnose(centred.prod(axis=2), covariance, "the covariance", has_error))
    return means + variances + others


def as_draws(draws: ArrayLike, target: Target) -> Floats:
    """(chain, draw, dim). One chain needs no chain axis, and one dimension no last axis."""
    checked_target(target)
    x = checks.finite_array("The draws", draws)
    shape = x.shape
    if target.dim == 1 and x.ndim in (1, 2) and (x.ndim == 1 or shape[-1] != 1):
        x = x[..., None]
    if x.ndim not in (2, 3) or x.shape[-1] != target.dim:
        raise InputError(f"The draws must be shaped (chain, draw, {target.dim}), but their shape is {shape}.")
    if np.abs(x).max() > MAX_MAGNITUDE:
        raise InputError(
            f"Some draws lie beyond ±{MAX_MAGNITUDE:g}: the chain has run away. Try smaller steps."
        )
    return x if x.ndim == 3 else x[None]


@per_target
def has_moment(target: Target, axis: int, power: int) -> bool:
    """Whether a coordinate's ``power``-th moment is finite. With no exact answer, it is assumed to be.

    If the quantile that leaves mass ``u`` in a tail grows as ``u^-g``, the moments below ``1 / g`` exist.
    ``g`` is measured as far out as a long run reaches, since that is what its error bars depend on.
    """
    if not target.has_exact:
        return True
    exact = target.exact.marginal(axis)
    if power <= 2 or not math.isfinite(exact.variance):
        return math.isfinite(exact.variance if power > 1 else exact.mean)
    far, further = (np.ptp(exact.quantile(np.array([u, 1 - u]))) for u in (1e-4, 1e-6))
    growth = math.log(further / far) / math.log(100)
    return growth * power < 0.98
