"""Arithmetic that carries a logarithm and a sign beside each value.

``exp(-(x-50)^2/2)`` underflows at 0, but its logarithm does not. So the logarithm is taken structurally:

    log |a b| = log |a| + log |b|        log |a^k| = k log |a|        log exp(u) = u
    log |a + b| = log |e^log|a| ± e^log|b||,  with the larger part factored out

Signs travel separately, since ``(x-1)*(x-2)`` and ``sin(3x)^2`` have negative factors.
"""

import math
from dataclasses import dataclass, replace

from mcmc_core.targets.language.terms import ONE, Term, apply, constant

_SAFE_GROWTH = 4  # up to x^4, a sum neither overflows nor underflows anywhere that matters


@dataclass(frozen=True)
class Quantity:
    """A value, the logarithm of its size, and its sign (-1 or +1), each as a term."""

    value: Term
    log: Term
    sign: Term
    growth: float  # it grows or shrinks no faster than this power of x
    is_condition: bool = False  # 1 where something holds and 0 elsewhere

    def __neg__(self) -> "Quantity":
        return Quantity(-self.value, self.log, -self.sign, self.growth)

    def __add__(self, other: "Quantity") -> "Quantity":
        value, growth = self.value + other.value, max(self.growth, other.growth)
        if growth <= _SAFE_GROWTH:
            return plain(value, growth, positive=self.sign is ONE and other.sign is ONE)
        logs = self.log, other.log
        log = apply("where", self.sign * other.sign, apply("log_add", *logs), apply("log_sub", *logs))
        return Quantity(value, log, apply("where", apply("less", *logs), other.sign, self.sign), growth)

    def __sub__(self, other: "Quantity") -> "Quantity":
        return self + -other

    def __mul__(self, other: "Quantity") -> "Quantity":
        growth = self.growth + other.growth
        return Quantity(self.value * other.value, self.log + other.log, self.sign * other.sign, growth)

    def __truediv__(self, other: "Quantity") -> "Quantity":
        growth = self.growth + other.growth
        return Quantity(self.value / other.value, self.log - other.log, self.sign * other.sign, growth)

    def __abs__(self) -> "Quantity":
        return Quantity(apply("abs", self.value), self.log, ONE, self.growth)

    def __pow__(self, exponent: "Quantity") -> "Quantity":
        k = exponent.value
        if not self.value.axes and self.sign is ONE and math.isfinite(self.log.number):
            raised = exp(plain(k * self.log))
            return raised if k.axes else replace(raised, value=apply("pow", self.value, k))
        value = apply("pow", self.value, k)
        if k.axes:
            unit = plain(apply("pow", self.sign, k) if self.sign is not ONE else ONE)  # ±1, or undefined
            return Quantity(value, apply("scale", k, self.log) + unit.log, unit.sign, math.inf)
        growth = self.growth * abs(k.number) if self.growth and k.number else 0
        if k.number.is_integer():
            return Quantity(value, apply("scale", k, self.log), self.sign if k.number % 2 else ONE, growth)
        return Quantity(value, k * self.real_log, ONE, growth)

    @property
    def real_log(self) -> Term:
        """The logarithm, which is NaN where the value is negative."""
        if self.log is apply("log", apply("abs", self.value)):
            return apply("log", self.value)
        negative_log = apply("where", apply("at_most", self.log, -math.inf), -math.inf, math.nan)
        return apply("where", self.sign, self.log, negative_log)


def plain(value: Term, growth: float = 1, positive: bool = False) -> Quantity:
    """A value whose logarithm is simply taken."""
    if positive:
        return Quantity(value, apply("log", value), ONE, growth)
    return Quantity(value, apply("log", apply("abs", value)), apply("sign", value), growth)


def number(value: float) -> Quantity:
    return plain(constant(value), growth=0)


def exp(u: Quantity) -> Quantity:
    is_moderate = not u.value.axes and abs(u.value.number) < 100
    return Quantity(apply("exp", u.value), u.value, ONE, 0 if is_moderate else math.inf)


def condition(holds: Term) -> Quantity:
    return Quantity(holds, apply("where", holds, 0, -math.inf), ONE, 0, is_condition=True)


def compare(a: Quantity, b: Quantity, operation: str = "less") -> Quantity:
    """a < b, or a <= b for "at_most". Values that may underflow are compared by their logarithms."""
    if max(a.growth, b.growth) > _SAFE_GROWTH and a.sign is ONE and b.sign is ONE:
        return condition(apply(operation, a.log, b.log))
    return condition(apply(operation, a.value, b.value))


def where(test: Quantity, a: Quantity, b: Quantity) -> Quantity:
    """``a`` where ``test`` is positive and ``b`` elsewhere. The other branch may be undefined."""
    return Quantity(
        apply("where", test.value, a.value, b.value),
        apply("where", test.value, a.log, b.log),
        apply("where", test.value, a.sign, b.sign),
        max(a.growth, b.growth),
    )
