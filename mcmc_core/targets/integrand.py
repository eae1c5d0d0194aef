"""The function f of an expectation, in the form that quadrature needs: a logarithm and a sign."""

import math
import reprlib
from collections.abc import Callable

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.errors import InputError
from mcmc_core.targets.exact import TRUSTED_ERROR, ExactUnknown, Function
from mcmc_core.targets.formula import Formula
from mcmc_core.targets.integration.landmarks import signals
from mcmc_core.targets.language.terms import Evaluator, Term


class Integrand:
    """E[f] is taken as E[f+] - E[f-], so that it is seen not to exist when either part is infinite."""

    def __init__(self, f: Function, dim: int) -> None:
        self.terms: tuple[Term, ...] = ()
        self._log_and_sign: Callable[[Floats], Floats]
        if isinstance(f, str | Formula):
            quantity = Formula(f if isinstance(f, str) else f.text, dim).quantity
            self.terms = quantity.log, quantity.sign
            self._log_and_sign = Evaluator(*self.terms)
        elif callable(f):
            self._function = f
            self._log_and_sign = self._called
        else:
            raise InputError(f"f must be a formula or a function of an array, not {reprlib.repr(f)}.")

    def _called(self, points: Floats) -> Floats:
        with np.errstate(all="ignore"):
            values = np.asarray(
                self._function(points[:, 0].copy() if points.shape[1] == 1 else points.copy())
            )
            if values.dtype.kind not in "fiub" or values.shape not in ((), (len(points),)):
                raise InputError("f must take an array of points and return one real number for each.")
            values = np.broadcast_to(values.astype(float), len(points))
            return np.stack([np.log(np.abs(values)), np.sign(values)])

    def log_part(self, points: Floats, sign: float) -> Floats:
        """log |f| where f has this sign, and -inf elsewhere."""
        log_size, signs = self._log_and_sign(points)
        return np.where(signs * sign > 0, log_size, -np.inf)

    def values(self, points: Floats) -> Floats:
        log_size, signs = self._log_and_sign(points)
        with np.errstate(over="ignore"):
            return np.nan_to_num(signs * np.exp(log_size))

    def signs(self, points: Floats) -> Floats:
        return self._log_and_sign(points)[1]

    def signal(self, bounds: Floats, axis: int) -> Callable[[Floats], Floats]:
        """The signals whose zeros are the landmarks of f. A callable has only its own sign."""
        return signals(self.terms, bounds, axis) if self.terms else lambda points: self.signs(points)[None]

    def check_defined(self, points: Floats, weights: Floats) -> None:
        """Refuse an f that has no value on part of the distribution given by these nodes."""
        undefined = np.where(np.isnan(self._log_and_sign(points)[0]), weights, 0)
        if undefined.sum() > 1e-9:
            place = ", ".join(f"{x:.3g}" for x in points[np.argmax(undefined)])
            raise InputError(
                f"f is undefined at ({place}), where the target has mass. Change f or the bounds."
            )

    def overflows(self, points: Floats, weights: Floats) -> bool:
        """Whether |f| p is still large where a callable f overflows, so that the integral has no end."""
        share = 0 if self.terms else weights[self._log_and_sign(points)[0] > math.log(1e250)].sum()
        if TRUSTED_ERROR**2 < share < 0.05:
            raise ExactUnknown("f overflows where it still matters. Give f as a formula")
        return bool(share >= 0.05)


def difference(log_plus: float, log_minus: float, noise: float = 1e-11) -> float:
    """e^log_plus - e^log_minus. What is only the rounding of two equal parts is returned as 0."""
    if max(log_plus, log_minus) > 709:
        raise ExactUnknown("the expectation is too large for a floating-point number")
    return 0.0 if abs(log_plus - log_minus) < noise else math.exp(log_plus) - math.exp(log_minus)
