"""A sensible first proposal for a one-dimensional target, in round numbers, so that it can be varied."""

import math

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.errors import InputError
from mcmc_core.monte_carlo.proposals import Cauchy, Mixture, Normal, Proposal, StudentT, Uniform
from mcmc_core.targets.target import Target, checked_target

FAMILIES = ("normal", "student", "cauchy", "uniform", "mixture")
MAX_BELLS = 12
QUARTILES_APART = 1.349  # in standard deviations, for a normal


def fitted_proposal(
    target: Target,
    family: str = "normal",
    centre: float | None = None,
    scale: float | None = None,
    stretch: float = 1.0,
    bells: ArrayLike | None = None,
) -> Proposal:
    """A proposal from one of ``FAMILIES``, with whatever is not given fitted to the target.

    ``scale`` is half the length of a uniform proposal. A mixture takes ``bells`` instead of a centre and
    a scale: one row of (weight, mean, sd) for each normal component. ``stretch`` multiplies every width.
    """
    low, high = _line(target).plot_range[0]
    stretch = checks.positive("stretch", stretch)
    centre = None if centre is None else checks.real("The proposal's centre", centre)
    scale = None if scale is None else checks.positive("The proposal's width", scale)
    rows = None if bells is None else checks.finite_array("The mixture", bells, ndim=2)
    if checks.one_of("family", family, FAMILIES) == "mixture":
        rows = fitted_bells(target) if rows is None else rows
        if rows.shape[1] != 3 or len(rows) > MAX_BELLS:
            raise InputError(f"A mixture takes up to {MAX_BELLS} rows of weight, centre and width.")
        return Mixture([Normal(mean, stretch * sd) for _, mean, sd in rows.tolist()], rows[:, 0])

    if family == "uniform":
        edges = target.support[0]
        low, high = np.where(np.isfinite(edges), edges, _rounded([low, high], (high - low) / 10))
        if centre is None and scale is None and stretch == 1:
            return Uniform(float(low), float(high))
        fitted_centre, fitted_scale = (low + high) / 2, (high - low) / 2
    else:
        low, high = target.sketch.marginal(0).quantile([0.05, 0.95])
        fitted_scale = _round_width((high - low) / (3.3 if family == "cauchy" else 2.3))
        fitted_centre = _rounded((low + high) / 2, fitted_scale / 2)
    centre = float(fitted_centre) if centre is None else centre
    scale = stretch * (float(fitted_scale) if scale is None else scale)
    if family == "uniform":
        return Uniform(centre - scale, centre + scale)
    if family == "normal":
        return Normal(centre, scale)
    return Cauchy(centre, scale) if family == "cauchy" else StudentT(3, centre, scale)


def fitted_bells(target: Target) -> Floats:
    """(weight, mean, sd) of one normal bell for each mode, a quarter wider than the mode itself."""
    exact = _line(target).sketch.marginal(0)
    weights = exact.mode_weights
    shares = np.cumsum(weights)[:, None] - weights[:, None] * [0.75, 0.5, 0.25]
    rows = []
    for mode in np.sort(np.argsort(weights)[-MAX_BELLS:]):
        lower, middle, upper = exact.quantile(shares[mode].clip(0, 1))
        sd = _round_width(1.25 * (upper - lower) / QUARTILES_APART)
        rows.append((float(f"{weights[mode]:.1e}"), _rounded(middle, sd / 5), sd))
    return np.array(rows)


def _round_width(width: float) -> float:
    exponent = math.floor(math.log10(max(width, 1e-300)))
    widths = [float(f"{digits}e{exponent}") for digits in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)]
    return min(widths, key=lambda candidate: abs(candidate - width))


def _rounded(x: ArrayLike, unit: float) -> Floats:
    """``x``, to the decimal place of ``unit``'s first digit."""
    return np.round(np.asarray(x, dtype=float), -math.floor(math.log10(max(unit, 1e-300)))) + 0.0


def _line(target: Target) -> Target:
    if checked_target(target).dim != 1:
        raise InputError("A proposal can be fitted to a target in one variable only.")
    return target
