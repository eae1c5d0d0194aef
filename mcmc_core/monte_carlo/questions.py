"""The question that a run answers, "what is E[f]?", and whether an error bar on the answer would be honest.

``sd/sqrt(N)`` rests on the central limit theorem, which needs a finite variance, and on the run having
seen the draws that make up that variance. A run cannot tell either about itself: its own standard
deviation is always finite. So both are checked against quadrature wherever that can be done.
"""

import math
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats
from mcmc_core.comparison import significant
from mcmc_core.diagnostics.verdict import Verdict, distinguishable
from mcmc_core.errors import InputError
from mcmc_core.estimate import Z_95, Estimate
from mcmc_core.lazy import cached_property
from mcmc_core.monte_carlo.running import LEAST_SHARE_SEEN
from mcmc_core.targets.cache import per_target
from mcmc_core.targets.exact import NotIntegrable
from mcmc_core.targets.formula import Formula
from mcmc_core.targets.integrand import Integrand
from mcmc_core.targets.target import Target

Function: TypeAlias = str | Callable[[Floats], ArrayLike] | None

FEW = 30  # draws; below this the normal interval is only rough


@dataclass(frozen=True, eq=False)
class Question:
    """E[f] under a target. ``f`` is a formula, a vectorised function, or None for the first coordinate."""

    target: Target
    f: Function = None

    @cached_property
    def function(self) -> Callable[[Floats], ArrayLike]:
        if self.f is None:
            return (lambda x: x) if self.target.dim == 1 else (lambda x: x[..., 0])
        if isinstance(self.f, str):
            return Formula(self.f, self.target.dim)
        if not callable(self.f):
            raise InputError(f'f must be a formula such as "x^2", or a function, not {reprlib.repr(self.f)}.')
        return self.f

    def curve(self, points: Floats) -> Floats:
        """f at each point, NaN or infinite where it is undefined."""
        try:
            with np.errstate(all="ignore"):
                values = np.asarray(self.function(points.copy()), dtype=float)
            return np.broadcast_to(values, len(points))
        except InputError:
            raise
        except (TypeError, ValueError) as error:
            raise InputError(
                f"f must take an array of points and return one number for each. ({error})"
            ) from None

    def values(self, draws: Floats) -> Floats:
        """f at draws from the target, where it has to be a number."""
        values = self.curve(draws)
        if not -1e300 < values.min(initial=0) <= values.max(initial=0) < 1e300:
            place = ", ".join(f"{x:.4g}" for x in np.ravel(draws[np.argmin(np.abs(values) < 1e300)]))
            raise InputError(
                f"f is undefined or too large at x = {place}, where the target is positive. "
                "Change f, or bound the target."
            )
        return values

    @cached_property
    def exact(self) -> float | None:
        """E[f]: NaN if it does not exist, and None if quadrature cannot tell."""
        if self._is_coordinate and self.target.has_exact:
            return float(np.ravel(self.target.exact.mean)[0])
        return self._expectation(self.function)

    @cached_property
    def sd(self) -> float | None:
        """The standard deviation of f: infinite if it has none, and None if quadrature cannot tell."""
        if (mean := self.exact) is None:
            return None
        if math.isnan(mean):
            return math.inf
        if self._is_coordinate:
            variance = np.ravel(self.target.exact.variance)[0]
        elif self.target.dim == 1:
            variance = self.integral(lambda x, log_p: log_p + 2 * self.log_distance(x, mean))
        else:
            variance = self._expectation(lambda x: (self.curve(x) - mean) ** 2)
        if variance is None:
            return None
        sd = math.inf if math.isnan(variance) else math.sqrt(variance)
        return 0.0 if sd < 1e-13 * abs(mean) else sd  # a constant f differs from its mean by rounding

    def log_distance(self, x: Floats, centre: float) -> Floats:
        """``log |f(x) - centre|``, also where a formula's own value overflows."""
        logs = np.log(np.abs(self.curve(x) - centre))
        if (huge := logs == math.inf).any():
            logs[huge] = np.maximum(*(self._integrand.log_part(x[huge, None], sign) for sign in (1, -1)))
        return logs

    def integral(
        self, log_integrand: Callable[[Floats, Floats], Floats], edges: ArrayLike = ()
    ) -> float | None:
        """The integral over a one-dimensional target's range. It may be infinite, or None if unknown.

        ``log_integrand`` takes x and the normalised ``log p(x)``. It may jump where f does, and at ``edges``.
        """
        exact = self.target.exact

        def logs(x: Floats) -> Floats:
            with np.errstate(all="ignore"):
                values = log_integrand(x.ravel(), self.target.log_density(x.ravel()) - exact.log_z)
            return np.where(values < math.inf, values, -math.inf).reshape(x.shape)

        try:
            log_integral = exact.derived(logs, np.append(self._landmarks, edges)).log_z
        except NotIntegrable:
            return math.inf
        except InputError:
            return None
        return math.exp(log_integral) if log_integral < 700 else math.inf

    @property
    def _is_coordinate(self) -> bool:
        """Whether f is x itself, whose moments the target already knows."""
        return self.f is None or (isinstance(self.f, str) and self.f.strip() in ("x", "z"))

    @cached_property
    def _integrand(self) -> Integrand:
        return Integrand(self.function, 1)

    @cached_property
    def _landmarks(self) -> Floats:
        return np.empty(0) if self.f is None else self.target.exact.marginal(0).landmarks_for(self._integrand)

    def _expectation(self, f: Callable[[Floats], ArrayLike]) -> float | None:
        try:
            return float(self.target.exact.expectation(f)) if self.target.has_exact else None
        except InputError:
            return None


def ask(target: Target, f: Function | Question) -> Question:
    """The question. That of a formula is kept with its target, since its exact answers are costly."""
    if isinstance(f, Question):
        return f
    return _kept_question(target, f) if isinstance(f, str | None) else Question(target, f)


@per_target
def _kept_question(target: Target, f: str | None) -> Question:
    return Question(target, f)


def doubt_about_error(nominal: Estimate, exact: float | None, true_error: float | None) -> str:
    """Why a run's own standard error cannot be believed; empty if nothing speaks against it."""
    if exact is not None and math.isnan(exact):
        return "E[f] does not exist, so the average never settles, however many draws are taken"
    if true_error == math.inf:
        return "The variance of this estimate is infinite, so rare huge draws will keep jolting it"
    if math.isnan(nominal.standard_error):
        return "One draw says nothing about its own error"
    if true_error is not None and true_error > 1e-9 * abs(nominal.value):
        share = nominal.standard_error / true_error
        if share < LEAST_SHARE_SEEN:
            seen = "0" if share == 0 else f"only {significant(nominal.standard_error, 2)}"
            return (
                f"This run has not met the rare draws that matter most: its standard error would be {seen}, "
                f"where the true one is {significant(true_error, 2)}"
            )
    return ""


def against_exact(estimate: Estimate, exact: float | None, n_useful: float) -> Verdict:
    """The verdict on an estimate whose error bar is honest, and which rests on ``n_useful`` draws."""
    if n_useful < FEW:
        draws = "draw" if n_useful < 1.5 else "draws"
        return Verdict(
            "few",
            f"The estimate rests on only {max(n_useful, 1):.0f} useful {draws}, so its error bar is rough. "
            "Use a longer run.",
        )
    if exact is None:
        return Verdict("trusted", "No warning signs, though there is no exact answer to check against.")
    if estimate.disagrees_with(exact):
        value, truth = distinguishable(estimate.value, exact)
        return Verdict("disagrees", f"The estimate, {value}, is too far from the exact {truth} to be chance.")
    if (distance := estimate.errors_from(exact)) > Z_95:
        return Verdict(
            "trusted",
            f"The estimate is {distance:.1f} standard errors from the exact answer. Chance alone takes one "
            "run in 20 outside its 95% band.",
        )
    return Verdict("trusted", "The estimate agrees with the exact answer, within its Monte Carlo error.")
