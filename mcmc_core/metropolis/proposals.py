"""Proposals ``q(x' | x)``. Each moves every coordinate by its own noise ``e``, scaled by the step size.

=================  ==========================  =========  ====================
Proposal           ``x'``                      ``e``      leans towards ``t``
=================  ==========================  =========  ====================
``RandomWalk``     ``x + sigma e``             normal     1
``UniformWalk``    ``x + sigma e``             U(-1, 1)   1
``CauchyWalk``     ``x + sigma e``             Cauchy     1
``DriftingWalk``   ``x + drift + sigma e``     normal     ``exp(2 drift x / sigma^2)``
``Independence``   ``centre + sigma e``        normal     ``q(x)``
``LogNormalWalk``  ``x exp(sigma e)``          normal     ``1 / x``
=================  ==========================  =========  ====================

For each, ``q(x' | x) / q(x | x') = t(x') / t(x)``. The Hastings term ``t(x) / t(x')`` undoes this lean, and
a chain that leaves it out samples ``p t`` in place of ``p``.
"""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import ndtri

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.compiled import jitable
from mcmc_core.errors import InputError
from mcmc_core.targets.target import MAX_TARGET_DIM

ADD, REPLACE, MULTIPLY = range(3)  # what a proposal does with the current point


@jitable
def move(kind: int, x: Any, noise: Any, sigma: float, shift: float) -> Any:
    """One coordinate of the proposed point."""
    if kind == ADD:
        return x + shift + sigma * noise
    if kind == REPLACE:
        return shift + sigma * noise
    return x * np.exp(sigma * noise)


@jitable
def log_hastings(kind: int, x: Any, proposed: Any, sigma: float, shift: float) -> Any:
    """One coordinate's part of ``log q(x | x') - log q(x' | x)``."""
    if kind == ADD:
        return -2 * (shift / sigma) * ((proposed - x) / sigma)
    if kind == REPLACE:
        return ((proposed - x) / sigma) * ((proposed - shift + (x - shift)) / sigma) / 2
    return np.log(proposed) - np.log(x)


@dataclass(frozen=True)
class Proposal:
    """What all proposals share. Each parameter is one number, or one for each dimension."""

    sigma: float | Sequence[float] = 1.0
    kind: ClassVar[int] = ADD

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            check = checks.positive if name == "sigma" else checks.real
            label = "The step size sigma" if name == "sigma" else f"The {name}"
            if np.iterable(value):
                checked: object = tuple(
                    check(label, e) for e in checks.sequence(label, value, MAX_TARGET_DIM)
                )
            else:
                checked = check(label, value)
            object.__setattr__(self, name, checked)

    @property
    def shift(self) -> float | Sequence[float]:
        return 0.0

    @property
    def symmetric(self) -> bool:
        """Whether ``q(x' | x) = q(x | x')``, so that the Hastings term is 1."""
        return self.kind == ADD and not np.any(self.shift)

    def with_step_size(self, sigma: float) -> Self:
        return dataclasses.replace(self, sigma=sigma)

    def parameters(self, dim: int) -> tuple[Floats, Floats]:
        """The step size and the shift of each coordinate."""
        try:
            return np.full(dim, self.sigma), np.full(dim, self.shift)
        except ValueError:
            raise InputError(
                f"The target has {dim} dimension(s), so each parameter of the proposal must be one number "
                "or one for each dimension."
            ) from None

    def log_density(self, proposed: Floats, x: Floats) -> Floats:
        """``log q(x' | x)`` for points whose last axis holds the coordinates."""
        proposed, x = np.broadcast_arrays(proposed, x)
        sigma, shift = self.parameters(x.shape[-1])
        with np.errstate(all="ignore"):
            if self.kind == MULTIPLY:
                log_q = self.noise_log_density(np.log(proposed / x) / sigma) - np.log(proposed)
            else:
                log_q = self.noise_log_density((proposed - move(self.kind, x, 0.0, 0.0, shift)) / sigma)  # type: ignore[arg-type]
        return (np.where(np.isnan(log_q), -np.inf, log_q) - np.log(sigma)).sum(axis=-1)

    def draw_noise(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
        return rng.standard_normal(shape)

    def noise_quantile(self, u: Floats) -> Floats:
        return ndtri(u)

    def noise_log_density(self, noise: Floats) -> Floats:
        return -(noise**2) / 2 - math.log(2 * math.pi) / 2


@dataclass(frozen=True)
class RandomWalk(Proposal):
    """Normal steps with standard deviation ``sigma``."""


@dataclass(frozen=True)
class UniformWalk(Proposal):
    """Steps anywhere from ``-sigma`` to ``sigma``."""

    def draw_noise(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
        return self.noise_quantile(rng.random(shape))

    def noise_quantile(self, u: Floats) -> Floats:
        return 2 * u - 1

    def noise_log_density(self, noise: Floats) -> Floats:
        return np.where(np.abs(noise) <= 1 + 1e-9, -math.log(2), -np.inf)  # allowing for rounding in x' - x


@dataclass(frozen=True)
class CauchyWalk(Proposal):
    """Steps of which half are shorter than ``sigma``, and a few are very long."""

    def draw_noise(self, rng: np.random.Generator, shape: tuple[int, ...]) -> Floats:
        return self.noise_quantile(rng.random(shape))

    def noise_quantile(self, u: Floats) -> Floats:
        return np.tan(np.pi * (u - 0.5))

    def noise_log_density(self, noise: Floats) -> Floats:
        return -np.log1p(noise**2) - math.log(math.pi)


@dataclass(frozen=True)
class DriftingWalk(Proposal):
    """Normal steps whose mean is ``drift``, not 0."""

    drift: float | Sequence[float] = 0.5

    @property
    def shift(self) -> float | Sequence[float]:
        return self.drift

    def with_step_size(self, sigma: float) -> Self:
        """The drift grows in proportion, which keeps the proposal's shape."""
        drift = np.multiply(self.drift, np.divide(checks.positive("The step size sigma", sigma), self.sigma))
        return dataclasses.replace(self, sigma=sigma, drift=drift.tolist())


@dataclass(frozen=True)
class Independence(Proposal):
    """Draws from one normal distribution about ``centre``, wherever the chain is."""

    centre: float | Sequence[float] = 0.0
    kind: ClassVar[int] = REPLACE

    @property
    def shift(self) -> float | Sequence[float]:
        return self.centre


@dataclass(frozen=True)
class LogNormalWalk(Proposal):
    """A normal walk in ``log x``, for a target on the positive numbers."""

    kind: ClassVar[int] = MULTIPLY
