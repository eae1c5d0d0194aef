"""The two kinds of log-density behind a Target: terms from a formula, and a Python callable."""

import math
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.errors import InputError
from mcmc_core.lazy import cached_property
from mcmc_core.targets.integration.landmarks import signals
from mcmc_core.targets.integration.plane import on_plane
from mcmc_core.targets.language.calculus import degree, gradient_terms
from mcmc_core.targets.language.quantity import Quantity
from mcmc_core.targets.language.ranges import value_range
from mcmc_core.targets.language.terms import ZERO, Evaluator, Term, apply
from mcmc_core.targets.program import assemble

_STEP = 6e-6  # the cube root of the float64 precision balances a central difference's two errors


class Density(ABC):
    """A log-density within bounds, (dim, 2). Its methods take points as (point, axis)."""

    bounds: Floats
    cost = 0  # of one evaluation, in additions, if it is known
    gradient_cost = 1  # in evaluations of the density or of a gradient that is known
    term: Term | None = None  # log p~, if it is known symbolically
    terms: tuple[Term, ...] = ()

    @abstractmethod
    def logs(self, points: Floats) -> Floats:
        """log p~, unchecked: it may be NaN or +inf, and may ignore the bounds."""

    def logs_on_plane(self, x: Floats, y: Floats) -> Floats:
        """``logs`` in two dimensions, for arrays of x and y that broadcast together."""
        return on_plane(self.logs)(x, y)

    @abstractmethod
    def slopes(self, points: Floats) -> Floats:
        """The gradient of log p~, unchecked."""

    @abstractmethod
    def signal(self, axis: int) -> Callable[[Floats], Floats]:
        """Functions, as (signal, point), whose zeros along ``axis`` are the density's landmarks."""

    @abstractmethod
    def run(self, kernel: Any, *arguments: Any) -> Any:
        """Call ``kernel(program, *arguments)``."""

    def signature(self, axis: int) -> Any:
        """A program whose value changes at each landmark along ``axis``, or None if there can be none."""
        return None

    def roof(self, low: Floats, high: Floats) -> Floats:
        """In one dimension, a number that log p~ does not exceed on each interval; NaN if none is known."""
        return value_range(self.term, (low, high))[1] if self.term else np.array(np.nan)

    def is_quadratic(self, *axes: int) -> bool:
        """Whether log p~ is known to be a quadratic in these variables, without bounds: a Gaussian."""
        return False

    def log_density(self, points: Floats) -> Floats:
        """log p~: finite, or -inf outside the support."""
        logs = self.logs(points)
        is_outside = ~(logs < math.inf)
        for axis in np.flatnonzero(np.isfinite(self.bounds).any(axis=1)):
            is_outside |= (points[:, axis] < self.bounds[axis, 0]) | (points[:, axis] > self.bounds[axis, 1])
        logs[is_outside] = -math.inf
        return logs

    def points_inside(self) -> Floats:
        """The first points of positive density among a fixed series of guesses, if there are any."""
        low, high = self.bounds.T
        is_boxed = np.isfinite(low) & np.isfinite(high)
        centre = np.clip(0, low, high)
        centre[is_boxed] = self.bounds[is_boxed].mean(axis=1)
        scale = np.where(is_boxed, (high - low) / 4, 1)
        rng = np.random.default_rng(0)
        plain = np.array([0, 1, -1, 0.5, -0.5, 2, -2, 10, -10])[:, None]
        for offsets in [*plain[:, None], *(10.0**k * rng.normal(size=(100, len(low))) for k in range(-3, 7))]:
            points = centre + scale * offsets
            points = points[np.isfinite(self.log_density(points))]
            if len(points):
                break
        return points


class TermDensity(Density):
    """A density known symbolically, so that it can be compiled, differentiated and inspected."""

    term: Term

    def __init__(self, density: Quantity, bounds: Floats) -> None:
        self.quantity = density
        self.bounds = bounds
        self.term = apply("where", density.sign, density.log, -math.inf)
        self.terms = (self.term,)
        self._logs = Evaluator(self.term)
        self.cost = self._logs.cost
        self._signals: dict[int, Evaluator] = {}

    def logs(self, points: Floats) -> Floats:
        return self._logs(points)[0]

    def logs_on_plane(self, x: Floats, y: Floats) -> Floats:
        return self._logs.at(x, y)[0]

    def slopes(self, points: Floats) -> Floats:
        return self._slopes(points).T

    def signal(self, axis: int) -> Evaluator:
        if axis not in self._signals:
            self._signals[axis] = signals(self.terms, self.bounds, axis)
        return self._signals[axis]

    def signature(self, axis: int) -> np.ndarray:
        signs = (
            [apply("less", 0, term) for term in self.signal(axis).outputs] if len(self.bounds) <= 2 else []
        )
        code = sum((sign * 2.0 ** (place % 50) for place, sign in enumerate(signs)), ZERO)
        return assemble(code, [ZERO] * len(self.bounds), self.bounds)

    def is_quadratic(self, *axes: int) -> bool:
        return degree(self.term, axes) == 2 and bool(np.isinf(self.bounds[list(axes)]).all())

    def run(self, kernel: Any, *arguments: Any) -> Any:
        return kernel(self._program.copy(), *arguments)  # a copy, since it holds the working values too

    @cached_property
    def _slopes(self) -> Evaluator:
        return Evaluator(*gradient_terms(self.term, len(self.bounds)))

    @cached_property
    def _program(self) -> np.ndarray:
        return assemble(self.term, list(self._slopes.outputs), self.bounds)


class CallableDensity(Density):
    """A log-density that can only be called, one point at a time."""

    def __init__(self, function: Callable[..., Any], grad: Callable[..., Any] | None, bounds: Floats) -> None:
        self.function = function
        self.grad = grad
        self.bounds = bounds
        self.gradient_cost = 1 if grad else 2 * len(bounds)
        self._is_bounded = bool(np.isfinite(bounds).any())

    def logs(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return np.array([self.log_density_at(point) for point in points])

    def slopes(self, points: Floats) -> Floats:
        slopes = np.empty_like(points)
        with np.errstate(all="ignore"):
            for point, out in zip(points, slopes, strict=True):
                self.gradient_at(point, out)
        return slopes

    def signal(self, axis: int) -> Callable[[Floats], Floats]:
        """With no formula to inspect, only the edges of the support and the peaks that show can be found."""

        def edge_and_slope(points: Floats) -> Floats:
            moved = points.copy()
            moved[:, axis] += 1e-9 * np.abs(points[:, axis]) + 1e-12
            logs = self.logs(points)
            return np.stack(
                [np.where(logs > -math.inf, 1.0, -1.0), self.logs(moved) - logs - 1e-14 * abs(logs)]
            )

        return edge_and_slope

    def run(self, kernel: Any, *arguments: Any) -> Any:
        with np.errstate(all="ignore"):
            return getattr(kernel, "py_func", kernel)(self, *arguments)

    def log_density_at(self, x: Floats) -> float:
        if self._is_bounded and not ((self.bounds[:, 0] <= x) & (x <= self.bounds[:, 1])).all():
            return -math.inf
        try:
            result = self.function(x.copy())
        except OverflowError:  # the math module's way of saying what NumPy says with inf
            return -math.inf
        except ValueError as error:  # and with NaN, as for log(0); its wording changed in Python 3.14
            if not str(error).startswith(
                ("math domain error", "expected a positive", "expected a nonnegative")
            ):
                raise
            return -math.inf
        log_p = result if isinstance(result, float) else _numbers(result, 1, "The log-density")[0]
        return np.float64(log_p if log_p < math.inf else -math.inf)

    def gradient_at(self, x: Floats, out: Floats) -> float:
        log_p = self.log_density_at(x)
        if log_p == -math.inf:
            out[:] = 0
        elif self.grad:
            out[:] = _numbers(self.grad(x.copy()), len(x), "grad")
        else:
            out[:] = [self._difference(x, axis, log_p) for axis in range(len(x))]
        out[~np.isfinite(out)] = 0
        return log_p

    def _difference(self, x: Floats, axis: int, log_p: float) -> float:
        """A central difference, or a one-sided one at the edge of the support."""
        ends = []
        for direction in (-1, 1):
            moved = x.copy()
            moved[axis] += direction * _STEP * max(abs(x[axis]), 1e-3)
            log_moved = self.log_density_at(moved)
            ends.append((moved[axis], log_moved) if log_moved > -math.inf else (x[axis], log_p))
        (left, log_left), (right, log_right) = ends
        return (log_right - log_left) / (right - left)


def _numbers(result: Any, size: int, name: str) -> Floats:
    array = np.asarray(result)
    if array.dtype.kind not in "fiu" or array.size != size:
        raise InputError(f"{name} must return {size} real number(s) for a point, not {reprlib.repr(result)}.")
    return array.astype(float).ravel()
