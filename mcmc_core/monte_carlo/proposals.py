"""Proposals q: distributions that are easy both to draw from and to evaluate.

A proposal is anything with SciPy's ``rvs`` and ``logpdf``, so every frozen continuous distribution of
``scipy.stats`` is one. The few here are quicker, and check their parameters.
"""

import functools
import math
import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.errors import InputError
from mcmc_core.monte_carlo.limits import MAX_DRAWS
from mcmc_core.randomness import Seed, generator

MAX_PARAMETER = 1e100


class Proposal(Protocol):
    """What a sampler asks of q."""

    def rvs(self, size: int, random_state: Seed = None) -> Floats: ...

    def logpdf(self, x: ArrayLike) -> Floats: ...


def _check_place(loc: float, scale: float) -> None:
    checks.real("The proposal's centre", loc, -MAX_PARAMETER, MAX_PARAMETER)
    checks.positive("The proposal's width", scale, MAX_PARAMETER)
    if scale < max(1e-13 * abs(loc), 1 / MAX_PARAMETER):
        raise InputError(f"A width of {scale:g} is lost in rounding at {loc:g}. Widen the proposal.")


def _size(size: int) -> int:
    return checks.count("size", size, 0, MAX_DRAWS)


@dataclass(frozen=True)
class Normal:
    """The bell with mean ``loc`` and standard deviation ``scale``. Its tails are very light."""

    loc: float = 0.0
    scale: float = 1.0

    def __post_init__(self) -> None:
        _check_place(self.loc, self.scale)

    def rvs(self, size: int, random_state: Seed = None) -> Floats:
        return generator(random_state).standard_normal(_size(size)) * self.scale + self.loc

    def logpdf(self, x: ArrayLike) -> Floats:
        with np.errstate(over="ignore"):
            t = (checks.real_array("x", x) - self.loc) * (1 / self.scale)
            return -0.5 * t * t - math.log(self.scale * math.sqrt(2 * math.pi))


@dataclass(frozen=True)
class StudentT:
    """A bell whose tails fall like ``|x|^-(df + 1)``."""

    df: float = 3.0
    loc: float = 0.0
    scale: float = 1.0

    def __post_init__(self) -> None:
        checks.real("The degrees of freedom", self.df, 0.1, 1e6)
        _check_place(self.loc, self.scale)

    def rvs(self, size: int, random_state: Seed = None) -> Floats:
        return generator(random_state).standard_t(self.df, _size(size)) * self.scale + self.loc

    def logpdf(self, x: ArrayLike) -> Floats:
        df = self.df
        log_peak = math.lgamma((df + 1) / 2) - math.lgamma(df / 2) - math.log(df * math.pi) / 2
        with np.errstate(over="ignore"):
            square = np.square((checks.real_array("x", x) - self.loc) * (1 / self.scale)) * (1 / df)
        # log1p takes three times as long, and only a large df magnifies the digits that it saves.
        fall = np.log1p(square) if df > 10 else np.log(square + 1)
        return fall * (-(df + 1) / 2) + (log_peak - math.log(self.scale))


class Cauchy(StudentT):
    """Student's t with one degree of freedom: tails like ``1/x^2``, heavy enough for most targets."""

    def __init__(self, loc: float = 0.0, scale: float = 1.0) -> None:
        super().__init__(1.0, loc, scale)

    def rvs(self, size: int, random_state: Seed = None) -> Floats:
        return generator(random_state).standard_cauchy(_size(size)) * self.scale + self.loc

    def __repr__(self) -> str:
        return f"Cauchy(loc={self.loc!r}, scale={self.scale!r})"


@dataclass(frozen=True)
class Uniform:
    """Flat from ``low`` to ``high``, with no tails at all."""

    low: float = 0.0
    high: float = 1.0

    def __post_init__(self) -> None:
        low = checks.real("The proposal's lower end", self.low)
        _check_place(low, checks.real("The proposal's upper end", self.high) - low)

    def rvs(self, size: int, random_state: Seed = None) -> Floats:
        return generator(random_state).uniform(self.low, self.high, _size(size))

    def logpdf(self, x: ArrayLike) -> Floats:
        x = checks.real_array("x", x)
        return np.where((self.low <= x) & (x <= self.high), -math.log(self.high - self.low), -np.inf)

    def support(self) -> tuple[float, float]:
        return self.low, self.high


@dataclass(frozen=True, init=False)
class Mixture:
    """``q = sum_j weights_j q_j`` for one-dimensional proposals ``q_j``. The weights need not sum to 1."""

    components: tuple[Proposal, ...]
    weights: tuple[float, ...]

    def __init__(self, components: Sequence[Proposal], weights: ArrayLike | None = None) -> None:
        if not isinstance(components, Sequence) or not components:
            raise InputError("A mixture needs a list of proposals, such as [Normal(0, 2), Normal(10, 2)].")
        shares = np.ones(len(components)) if weights is None else checks.finite_array("weights", weights, 1)
        if len(shares) != len(components) or shares.min() < 0 or shares.max() == 0:
            raise InputError("A mixture needs one weight for each component: none negative, and not all 0.")
        shares = shares / shares.max()
        used = np.flatnonzero(shares)
        object.__setattr__(self, "components", tuple(as_proposal(components[int(j)]) for j in used))
        object.__setattr__(self, "weights", tuple((shares[used] / shares.sum()).tolist()))

    def rvs(self, size: int, random_state: Seed = None) -> Floats:
        chooser, *sources = generator(random_state).spawn(1 + len(self.components))
        u, x = chooser.random(_size(size)), np.empty(size)
        cuts = [0.0, *np.cumsum(self.weights)[:-1], 1.0]
        for j, (component, source) in enumerate(zip(self.components, sources, strict=True)):
            slots = np.flatnonzero((cuts[j] <= u) & (u < cuts[j + 1]))
            x[slots] = component.rvs(size=len(slots), random_state=source)
        return x

    def logpdf(self, x: ArrayLike) -> Floats:
        terms = [math.log(w) + q.logpdf(x) for w, q in zip(self.weights, self.components, strict=True)]
        return functools.reduce(np.logaddexp, terms)


@dataclass(frozen=True)
class _RandomVariable:
    """SciPy's newer distributions, such as ``scipy.stats.Normal()``, call ``rvs`` ``sample``."""

    variable: Any

    def rvs(self, size: int, random_state: Seed = None) -> Floats:
        return self.variable.sample(size, rng=random_state)

    def logpdf(self, x: ArrayLike) -> Floats:
        return self.variable.logpdf(x)

    def support(self) -> tuple[float, float]:
        return self.variable.support()


@dataclass(frozen=True)
class _OneTurn:
    """SciPy's ``vonmises`` draws from -pi to pi, but reports a density that repeats along the whole line."""

    circular: Any

    def __post_init__(self) -> None:
        if not np.allclose(*self.circular.logpdf([1 - math.pi, 1 + math.pi])):
            raise InputError("A von Mises proposal cannot be scaled. Use scipy.stats.vonmises_line.")

    def rvs(self, size: int, random_state: Seed = None) -> Floats:
        return self.circular.rvs(size=size, random_state=random_state)

    def logpdf(self, x: ArrayLike) -> Floats:
        return np.where(np.abs(x) <= math.pi, self.circular.logpdf(x), -np.inf)

    def support(self) -> tuple[float, float]:
        return -math.pi, math.pi


def as_proposal(candidate: Any, dim: int = 1) -> Proposal:
    """``candidate``, once it has shown that it draws points of ``dim`` numbers and gives their density."""
    if dim == 1 and type(candidate) in (Normal, StudentT, Cauchy, Uniform, Mixture):
        return candidate  # checked when it was made
    if isinstance(candidate, type) or not hasattr(candidate, "logpdf"):
        raise InputError(
            "The proposal must be a continuous distribution with its parameters filled in, such as "
            f"mc.Normal(5, 6) or scipy.stats.t(3, 5, 6), not {reprlib.repr(candidate)}."
        )
    proposal = candidate if hasattr(candidate, "rvs") else _RandomVariable(candidate)
    if getattr(getattr(candidate, "dist", None), "name", "") == "vonmises":
        proposal = _OneTurn(candidate)
    try:
        with np.errstate(all="ignore"):
            trial = np.asarray(proposal.rvs(size=3, random_state=np.random.default_rng(0)), dtype=float)
            log_q = np.asarray(proposal.logpdf(trial), dtype=float)
    except (TypeError, ValueError, AttributeError) as error:
        raise InputError(f"The proposal cannot be drawn from. Check its parameters. ({error})") from None
    if trial.size != 3 * dim or log_q.size != 3:
        raise InputError(f"The target has {dim} dimension(s), so the proposal must draw points of that size.")
    if not np.isfinite(trial).all():
        raise InputError("The proposal draws NaN or infinity. Check its parameters.")
    if np.all(log_q == math.inf):
        raise InputError("The proposal is discrete, so it has no density. Use a continuous distribution.")
    return proposal


def draw(proposal: Proposal, n: int, dim: int, rng: np.random.Generator) -> Floats:
    """``n`` points: shape ``(n,)`` in one dimension, otherwise ``(n, dim)``."""
    with np.errstate(all="ignore"):
        points = np.asarray(proposal.rvs(size=n, random_state=rng), dtype=float)
    return points.reshape((n,) if dim == 1 else (n, dim))


def log_proposal(proposal: Proposal, points: Floats) -> Floats:
    """``log q`` at each point; far out it may overflow to minus infinity, quietly."""
    with np.errstate(all="ignore"):
        return np.asarray(proposal.logpdf(points), dtype=float).reshape(-1)


def supports(proposal: Proposal) -> list[tuple[float, float]]:
    """The intervals on which a one-dimensional proposal says that it is positive."""
    if isinstance(proposal, Mixture):
        return [interval for component in proposal.components for interval in supports(component)]
    low, high = proposal.support() if hasattr(proposal, "support") else (-math.inf, math.inf)
    return [(float(low), float(high))]
