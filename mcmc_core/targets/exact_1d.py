"""Exact answers in one dimension, by quadrature."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats
from mcmc_core.checks import count
from mcmc_core.lazy import cached_property
from mcmc_core.targets.exact import (
    LOG_OF_ZERO,
    TOO_INTRICATE,
    TRUSTED_ERROR,
    ExactUnknown,
    Function,
    NotIntegrable,
    limited_work,
    refuse_blur,
)
from mcmc_core.targets.integrand import Integrand, difference
from mcmc_core.targets.integration.landmarks import Marks, find_landmarks, has_waves, merged
from mcmc_core.targets.integration.poles import wave_poles
from mcmc_core.targets.integration.quadrature import SKETCH, Effort, Integrals, integrate
from mcmc_core.targets.language.rounding import blur, hidden_by_ties
from mcmc_core.targets.language.terms import Term
from mcmc_core.targets.line_shape import LineShape

LogFunction = Callable[[Floats], Floats]
Roof = Callable[[Floats, Floats], Floats]  # a number that a LogFunction does not exceed from a to b, or NaN

THOROUGH = Effort(tolerance=1e-11, reach=1e60, max_splits=1_500)
BLIND_FOR_WAVES = 8


def blind_panels(terms: tuple[Term, ...]) -> int:
    """How blindly to integrate a formula, or a callable, which has no terms and may do anything."""
    return BLIND_FOR_WAVES * has_waves(terms) if terms else 2


@limited_work()
def landmarks_of(signal: Callable[[Floats], Floats], low: float, high: float) -> Floats:
    """The landmarks of signals that take (point, 1) and give (signal, point)."""
    with np.errstate(all="ignore"):
        return find_landmarks(lambda _, x: signal(x[:, None]), 1, low, high, per_decade=16).x


def refuse_limits(name: str, limits: Floats) -> None:
    """Refuse a density whose integral diverges at any of these poles or infinities."""
    for limit in limits:
        where = f"near {name} = {limit:g}" if np.isfinite(limit) else f"as {name} goes to {limit:+}"
        cause = "rises too steeply" if np.isfinite(limit) else "does not fall fast enough"
        raise NotIntegrable(
            f"The formula has no finite integral: it {cause} {where.replace('inf', '∞')}. "
            "Add bounds, or change the formula."
        )


class Exact1D(LineShape):
    """The distribution with density proportional to ``exp(log_f(x))`` from ``low`` to ``high``.

    ``term`` is ``log_f`` as a formula, if it is one.
    """

    def __init__(
        self,
        log_f: LogFunction,
        low: float,
        high: float,
        landmarks: Floats,
        name: str = "x",
        effort: Effort = THOROUGH,
        term: Term | None = None,
        roof: Roof | None = None,
    ) -> None:
        self._log_f, self.low, self.high, self.name, self._effort = log_f, low, high, name, effort
        self.landmarks = self._with(landmarks, np.empty(0))
        self._term, self._roof, self.is_sketch = term, roof, effort is SKETCH
        self.integral = self._integrate(log_f, roof=roof)
        self.log_z = float(self.integral.log_value[0])
        self.error = float(self.integral.error[0])
        self.mesh_bytes = self.integral.nbytes
        refuse_limits(name, self.integral.ends.limit[self.integral.ends.diverges])
        if term:
            refuse_limits(name, wave_poles(term, np.array([[low, high]])))
        if self.log_z > 1e13:
            raise NotIntegrable(
                "The formula grows too large to have a finite integral. Add bounds, or change it."
            )

    def _with(self, landmarks: Floats, more: ArrayLike) -> Floats:
        """Landmarks within the bounds, with the bounds themselves; where two coincide, the earlier one."""
        x = np.concatenate([[self.low, self.high], landmarks, np.ravel(more)])
        x = x[np.isfinite(x) & (self.low <= x) & (x <= self.high)]
        return merged(Marks(np.zeros(len(x), dtype=int), x), np.arange(len(x), dtype=float))[0].x

    @limited_work()
    def _integrate(
        self, log_f: LogFunction, more: ArrayLike = (), blind: int = 0, roof: Roof | None = None
    ) -> Integrals:
        x = self._with(self.landmarks, more)
        marks = Marks(np.zeros(len(x), dtype=int), x)

        def on_mesh(blind: int) -> Integrals:
            return integrate(
                lambda _, x: log_f(x.ravel()).reshape(x.shape),
                marks,
                self.low,
                self.high,
                self._effort._replace(blind=blind),
                None if roof is None else lambda _, a, b: roof(a, b),
            )

        blind = max(blind, self._effort.blind)
        integral = on_mesh(blind)
        # Narrow waves can slip between the nodes unnoticed, but not in the same way on another mesh.
        for finer in (blind + 1, 7 * blind, 7 * blind + 1) if blind > 1 else ():
            before, integral = float(integral.log_value[0]), on_mesh(finer)
            change = 0 if before == integral.log_value[0] else abs(before - integral.log_value[0])
            integral = replace(integral, error=np.maximum(integral.error, change))
            if change < 1e-7 or integral.ends.diverges.any():
                break
        return replace(integral, error=integral.error + self._cut_short(log_f, integral))

    def _cut_short(self, log_f: LogFunction, integral: Integrals) -> float:
        """The mass that borders on a stretch of infinities.

        ``1/log(1+x)`` rounds to 1/0 below 1e-16, which hides that its integral goes on growing there.
        """
        with np.errstate(all="ignore"):
            nearer = integral.panels._replace(start=integral.panels.start - 3).at(np.array([-1.0]))[:, 0]
            return float(integral.nodes()[1][log_f(nearer) == np.inf].sum())

    def weighted(self, log_weight: LogFunction, more: ArrayLike = (), blind: int = 0) -> Integrals:
        """The integral of a weight times p~, with ``more`` landmarks for the weight."""
        return self._integrate(lambda x: log_weight(x) + self._log_f(x), more, blind)

    def moment(self, log_weight: LogFunction) -> Integrals:
        """As ``weighted``, for a weight that is greatest at an end of any interval, such as |x - c|^k."""
        own = self._roof

        def roof(a: Floats, b: Floats) -> Floats:
            return own(a, b) + np.fmax(np.fmax(log_weight(a), log_weight(b)), -np.inf) if own else a * np.nan

        return self._integrate(lambda x: log_weight(x) + self._log_f(x), roof=roof)

    def _log_mean(self, integral: Integrals) -> float:
        """The log of the weight's expectation; +inf if that is infinite."""
        if integral.ends.diverges.any() or integral.log_value[0] > 1e13:
            return math.inf
        log_mean = float(integral.log_value[0]) - self.log_z
        if integral.error[0] > TRUSTED_ERROR and log_mean > LOG_OF_ZERO:
            raise ExactUnknown
        return log_mean

    def _blur(self, integral: Integrals, *terms: Term) -> float:
        """The share of an integral that rounding could change, in p~ or in the log of its weight."""
        return sum(blur(term, *self._points(integral)) for term in (self._term, *terms) if term)

    def log_density(self, points: Floats) -> Floats:
        x = points[:, 0]
        logs = self._log_f(x)
        return np.where((self.low <= x) & (x <= self.high) & (logs < np.inf), logs, -np.inf)

    @cached_property
    def mean(self) -> float:
        # Measured from a landmark near the mass, which keeps the digits of a narrow density far from 0.
        centre = float(self.landmarks[np.argmin(np.abs(self.landmarks - self.quantile(0.5)))])
        above = self._log_mean(self.moment(lambda x: np.log(x - centre)))
        below = self._log_mean(self.moment(lambda x: np.log(centre - x)))
        if math.inf in (above, below):
            return math.nan
        mean = centre + difference(above, below)
        return 0.0 if abs(mean) < 10 * self._effort.tolerance * math.exp(max(above, below)) else mean

    @cached_property
    def variance(self) -> float:
        if math.isnan(self.mean):
            return math.nan
        integral = self.moment(lambda x: 2 * np.log(np.abs(x - self.mean)))
        if (log_variance := self._log_mean(integral)) == math.inf:
            return math.nan
        refuse_blur(self._blur(integral))
        return difference(log_variance, -math.inf)

    @property
    def covariance(self) -> Floats:
        return np.array([[self.variance]])

    def marginal(self, axis: int) -> "Exact1D":
        count("axis", axis, low=0, high=0)
        return self

    def expectation(self, f: Function) -> float:
        integrand = Integrand(f, 1)
        integrand.check_defined(*self._points(self.integral))
        more, blind = self.landmarks_for(integrand), blind_panels(integrand.terms)

        def part(sign: int) -> tuple[float, Integrals]:
            integral = self.weighted(lambda x: integrand.log_part(x[:, None], sign), more, blind)
            overflows = integrand.overflows(*self._points(integral))
            return math.inf if overflows else self._log_mean(integral), integral

        (plus, _), (minus, _) = parts = part(1), part(-1)
        if math.inf in (plus, minus):
            return math.nan
        for log_mean, integral in parts:
            if log_mean > LOG_OF_ZERO:
                refuse_blur(
                    self._blur(integral, *integrand.terms[:1]) * math.exp(log_mean - max(plus, minus))
                )
        return difference(plus, minus)

    def landmarks_for(self, integrand: Integrand) -> Floats:
        return landmarks_of(integrand.signal(np.array([[self.low, self.high]]), 0), self.low, self.high)

    @staticmethod
    def _points(integral: Integrals) -> tuple[Floats, Floats]:
        x, weights = integral.nodes()
        return x.reshape(-1, 1), weights.ravel()

    def derived(self, log_f: LogFunction, landmarks: ArrayLike = ()) -> "Exact1D":
        """Exact answers for a related density, such as min(p~, kq), with the same bounds and landmarks."""
        other = Exact1D(
            log_f, self.low, self.high, self._with(self.landmarks, landmarks), self.name, self._effort
        )
        if other.error > TRUSTED_ERROR:
            raise ExactUnknown
        return other

    def verify(self) -> None:
        if self.is_sketch:
            raise ExactUnknown(TOO_INTRICATE)
        refuse_blur(self._blur(self.integral))
        if self._term:
            refuse_blur(math.exp(min(hidden_by_ties(self._term, self.low, self.high) - self.log_z, 0)))
        if self.error > TRUSTED_ERROR:
            raise ExactUnknown
        _ = self.variance
