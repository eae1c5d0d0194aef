"""Targets that are built from data or from a dimension: two posteriors, and a Gaussian of any size."""

import copy
import math

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats
from mcmc_core.checks import count, finite_array, real
from mcmc_core.errors import InputError
from mcmc_core.targets.cache import cached_target
from mcmc_core.targets.densities import TermDensity
from mcmc_core.targets.language.quantity import exp, plain
from mcmc_core.targets.language.terms import ZERO, apply, variable
from mcmc_core.targets.program import gaussian_program
from mcmc_core.targets.target import Target, checked_bounds

MAX_TOSSES = 1_000_000
MIN_PRIOR_COUNT, MAX_PRIOR_COUNT = 0.1, 1_000
MAX_CORRELATION = 0.9999
MAX_GAUSSIAN_DIM = 100
MAX_REGRESSION_VALUE = 1e9

REGRESSION_DATA = ((1.0, 2.1), (2.0, 2.4), (3.0, 4.3), (4.0, 4.1), (5.0, 6.2), (6.0, 6.0))


def coin_posterior(heads: float = 7, tails: float = 3, prior_a: float = 2, prior_b: float = 2) -> Target:
    """The chance x of heads: a Beta(a, b) prior times the likelihood x^heads (1 - x)^tails.

    The factors are the target's ``prior`` and ``likelihood``. The prior is normalised, so Z is the
    probability of this sequence of tosses.
    """
    heads, tails = count("heads", heads, 0, MAX_TOSSES), count("tails", tails, 0, MAX_TOSSES)
    a = real("prior_a", prior_a, MIN_PRIOR_COUNT, MAX_PRIOR_COUNT)
    b = real("prior_b", prior_b, MIN_PRIOR_COUNT, MAX_PRIOR_COUNT)
    return _coin(heads, tails, a, b)


@cached_target
def _coin(heads: int, tails: int, a: float, b: float) -> Target:
    prior = f"gamma({a + b:.12g})/(gamma({a:.12g})*gamma({b:.12g})) * x^({a - 1:.12g}) * (1-x)^({b - 1:.12g})"
    likelihood = f"x^{heads} * (1-x)^{tails}"
    posterior = copy.copy(Target.from_formula(f"{prior} * {likelihood}", (0, 1)))
    posterior.prior, posterior.likelihood = (
        Target.from_formula(text, (0, 1)) for text in (prior, likelihood)
    )
    posterior.latex = (
        rf"\tilde p(x) = \underbrace{{\mathrm{{Beta}}(x \mid {a:g}, {b:g})}}_{{\text{{prior}}}} \; "
        rf"\underbrace{{x^{{{heads}}} (1 - x)^{{{tails}}}}}_{{\text{{likelihood}}}}"
    )
    return posterior


def regression_posterior(data: ArrayLike = REGRESSION_DATA, noise: float = 1, prior_sd: float = 10) -> Target:
    """The intercept x and slope y of a line through rows (t, v), where v ~ N(x + y t, noise^2).

    Both have the prior N(0, prior_sd^2). The sum of squares is written about the means of the data,
    which keeps its digits and makes its cost independent of the number of rows.
    """
    rows = finite_array("The table of data", data)
    if rows.shape[1:] != (2,) or np.abs(rows).max() > MAX_REGRESSION_VALUE:
        raise InputError(f"The data need two columns, t and v, of numbers within ±{MAX_REGRESSION_VALUE:g}.")
    noise, prior_sd = real("noise", noise, 1e-6, 1e6), real("prior_sd", prior_sd, 1e-6, 1e6)
    mean_t, mean_v = rows.mean(axis=0).tolist()
    t, v = (rows - rows.mean(axis=0)).T
    spread = float(t @ t)
    slope = float(t @ v) / spread if spread else 0.0
    residual = float(np.sum((v - slope * t) ** 2))
    squares = f"{len(rows)}*(x + {mean_t!r}*y - {mean_v!r})^2 + {spread!r}*(y - {slope!r})^2 + {residual!r}"
    text = f"exp(-({squares})/(2*{noise!r}^2) - (x^2 + y^2)/(2*{prior_sd!r}^2))"
    return _regression(text, len(rows), noise, prior_sd)


@cached_target
def _regression(text: str, n_rows: int, noise: float, prior_sd: float) -> Target:
    posterior = copy.copy(Target.from_formula(text))
    posterior.latex = (
        rf"\tilde p(x, y) = \exp\left(-\sum_{{i=1}}^{{{n_rows}}} \frac{{(v_i - x - y\,t_i)^2}}"
        rf"{{2 \cdot {noise:g}^2}} - \frac{{x^2 + y^2}}{{2 \cdot {prior_sd:g}^2}}\right)"
    )
    return posterior


def gaussian_target(dim: int, correlation: float = 0.0) -> Target:
    """``dim`` standard normals, every two of which have the same correlation."""
    dim = count("dim", dim, high=MAX_GAUSSIAN_DIM)
    return _gaussian(
        dim, real("correlation", correlation, -MAX_CORRELATION / max(dim - 1, 1), MAX_CORRELATION)
    )


@cached_target
def _gaussian(dim: int, rho: float) -> Target:
    return Target(_GaussianDensity(dim, rho), dim)


class _GaussianDensity(TermDensity):
    """By the Sherman-Morrison formula, x'Px = (sum x^2 - rho (sum x)^2 / (1 + (dim - 1) rho)) / (1 - rho).

    Values come from that closed form, since the terms are five for each axis, and slow to work through.
    """

    def __init__(self, dim: int, rho: float) -> None:
        self._a, self._b = -0.5 / (1 - rho), rho / (1 + (dim - 1) * rho)
        x = [variable(axis) for axis in range(dim)]
        squares = sum((apply("square", coordinate) for coordinate in x), ZERO)
        if rho:
            squares = squares - apply("square", sum(x, ZERO)) * self._b
        super().__init__(exp(plain(squares * self._a, growth=math.inf)), checked_bounds(None, dim))
        self._program = gaussian_program(self._a, self._b)

    def logs(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self._a * (np.einsum("ij,ij->i", points, points) - self._b * points.sum(axis=1) ** 2)

    def is_quadratic(self, *axes: int) -> bool:
        return True
