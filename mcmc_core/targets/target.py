"""The density p~ that a sampler draws from, known only up to its integral Z."""

import copy
import math
import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats
from mcmc_core.chains import coordinate_names
from mcmc_core.checks import count, flag, sequence
from mcmc_core.errors import InputError
from mcmc_core.lazy import cached_property
from mcmc_core.targets.cache import cached_target
from mcmc_core.targets.densities import CallableDensity, Density, TermDensity
from mcmc_core.targets.exact import MAX_INTEGRAL_WORK, Exact, ExactUnknown, limited_work
from mcmc_core.targets.formula import Formula, as_points
from mcmc_core.targets.language.quantity import exp
from mcmc_core.targets.survey import survey

MAX_TARGET_DIM = 10_000
MAX_BOUND = 1e50


class Target:
    """An unnormalised density, from a Python callable or (``from_formula``) from text.

    ``log_density`` takes a vector of ``dim`` numbers and returns log p~. ``grad`` returns its gradient;
    without it, finite differences are used. ``bounds`` is (low, high), or one such pair for each variable,
    with ``None`` for no bound.
    """

    formula: Formula | None = None
    latex = ""
    prior: "Target | None" = None  # for a posterior whose two factors can be drawn
    likelihood: "Target | None" = None

    def __init__(
        self,
        log_density: Callable[[Floats], Any] | TermDensity,
        dim: int = 1,
        grad: Callable[[Floats], ArrayLike] | None = None,
        bounds: Any = None,
    ) -> None:
        self.dim = count("dim", dim, high=MAX_TARGET_DIM)
        self.source: Density
        if isinstance(log_density, TermDensity):
            self.source = log_density
        elif callable(log_density) and (grad is None or callable(grad)):
            self.source = CallableDensity(log_density, grad, checked_bounds(bounds, self.dim))
        else:
            raise InputError("log_density and grad must be functions. For text, use Target.from_formula.")
        self.bounds = self.source.bounds
        self.is_compiled = isinstance(self.source, TermDensity)
        self.gradient_cost = self.source.gradient_cost
        self.variables = coordinate_names(self.dim)

    @staticmethod
    def from_formula(text: str, bounds: Any = None, log: bool = False, dim: int | None = None) -> "Target":
        """The density, or with ``log`` the log-density, typed in x or in x and y."""
        formula = Formula(text, dim)
        limits = tuple(map(tuple, checked_bounds(bounds, formula.dim).tolist()))
        return _formula_target(text, limits, flag("log", log))

    def __repr__(self) -> str:
        return f"<Target {self.formula.text}>" if self.formula else f"<Target in {self.dim} dimension(s)>"

    def log_density(self, x: ArrayLike) -> Floats:
        """log p~ at many points: finite, or -inf outside the support.

        In one dimension each entry of ``x`` is a point. In more, the last axis holds the coordinates.
        """
        points, shape = as_points(x, self.dim)
        return self.source.log_density(points).reshape(shape)[()]

    def density(self, x: ArrayLike) -> Floats:
        """p~ itself, which can underflow or overflow. ``exact.pdf`` is the normalised density."""
        with np.errstate(over="ignore"):
            return np.exp(self.log_density(x))

    def gradient(self, x: ArrayLike) -> Floats:
        """The gradient of log p~, shaped like ``x``; 0 outside the support and where there is none."""
        points, _ = as_points(x, self.dim)
        slopes = self.source.slopes(points)
        inside = np.isfinite(self.log_density(points)).reshape(-1, 1)
        return np.where(inside & np.isfinite(slopes), slopes, 0.0).reshape(np.shape(x))[()]

    def run(self, kernel: Callable[..., Any], *arguments: Any) -> Any:
        """Call ``kernel(program, *arguments)``: compiled for a formula, as plain Python for a callable."""
        return self.source.run(kernel, *arguments)

    @cached_property
    def sketch(self) -> Exact:
        """Where the mass is. Good for placing things even where it is too rough to be ``exact``."""
        return survey(self.source, self.variables)

    @property
    def exact(self) -> Any:
        """The exact answers: an ``Exact``, which in one dimension is an ``Exact1D``."""
        if self._why_not_exact:
            raise copy.copy(self._why_not_exact)
        return self.sketch

    @property
    def has_exact(self) -> bool:
        return self._why_not_exact is None

    @cached_property
    def _why_not_exact(self) -> InputError | None:
        try:
            sketch = self.sketch
            with limited_work(MAX_INTEGRAL_WORK * 2 / 3):
                sketch.verify()
        except InputError as error:
            return error.with_traceback(None)
        return None

    @property
    def start(self) -> Floats:
        """A point, (dim,), where the density is positive: for a formula, one in the bulk of the mass."""
        points = self.sketch.typical_point[None] if self.is_compiled else self.source.points_inside()
        if not len(points) and self.dim <= 2:
            points = self.sketch.typical_point[None]
        if not len(points):
            raise InputError("No point of positive density was found. Give a start, or bounds.")
        return points[0].copy()

    @property
    def plot_range(self) -> Floats:
        """For each variable, (dim, 2), an interval that shows all of the mass that matters."""
        return np.array([self.sketch.marginal(axis).plot_range for axis in range(self.dim)])

    @property
    def support(self) -> Floats:
        """The bounds, (dim, 2), tightened for a formula to where it is positive."""
        if not self.is_compiled or self.dim > 2:
            return self.bounds
        return np.array([self.sketch.marginal(axis).support for axis in range(self.dim)])


def checked_target(target: Target) -> Target:
    """Refuse anything else, such as the text of a formula."""
    if not isinstance(target, Target):
        raise InputError(
            f'The target must be a Target, such as mc.Target.from_formula("exp(-x^2/2)"), '
            f"not {reprlib.repr(target)}."
        )
    return target


@cached_target
def _formula_target(text: str, bounds: tuple[tuple[float, float], ...], log: bool) -> Target:
    formula = Formula(text, len(bounds))
    density = exp(formula.quantity) if log else formula.quantity
    source = TermDensity(density, checked_bounds(bounds, formula.dim))
    target = Target(source, formula.dim)
    target.formula, target.variables = formula, formula.variables
    names = ", ".join(formula.variables).replace("theta", r"\theta")
    target.latex = (r"\log " if log else "") + rf"\tilde p({names}) = {formula.latex}"
    try:
        target.sketch = survey(source, formula.variables)  # now, to refuse what has no finite integral
    except ExactUnknown:
        raise InputError("The formula is too intricate to find where its mass lies. Simplify it.") from None
    return target


def checked_bounds(bounds: Any, dim: int) -> Floats:
    """(dim, 2), from ``None``, one (low, high) for every variable, or one for each."""
    try:
        pairs: list[Any] = [(None, None)] if bounds is None else sequence("bounds", bounds, MAX_TARGET_DIM)
        if len(pairs) == 2 and all(np.ndim(end) == 0 for end in pairs):
            pairs = [tuple(pairs)]
        ends = [(None, None) if pair is None else pair for pair in pairs]
        filled = [(-math.inf if a is None else a, math.inf if b is None else b) for a, b in ends]
        limits = np.broadcast_to(np.array(filled, dtype=float), (dim, 2)).copy()
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            f"bounds must be (low, high), or one such pair for each variable, not {reprlib.repr(bounds)}."
        ) from None
    for low, high in limits[~(limits[:, 0] < limits[:, 1])]:
        raise InputError(f"The lower bound must be below the upper bound, but they are {low:g} and {high:g}.")
    finite = np.abs(np.where(np.isfinite(limits), limits, 0)).max(axis=1)
    if finite.max() > MAX_BOUND or (np.diff(limits)[:, 0] < np.maximum(1e-11 * finite, 1 / MAX_BOUND)).any():
        raise InputError(
            f"Bounds must lie within ±{MAX_BOUND:g}, and not be so close that rounding blurs them. "
            "Rescale the variable."
        )
    limits.flags.writeable = False
    return limits
