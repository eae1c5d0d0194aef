"""Every function and constant that a formula may name. Most are written with a few elementary ones."""

import math
from collections.abc import Callable

from mcmc_core.targets.language.quantity import Quantity, compare, exp, number, plain, where
from mcmc_core.targets.language.terms import ONE, Term, apply

_0, _HALF, _1, _2 = number(0), number(0.5), number(1), number(2)


def _log(u: Quantity) -> Quantity:
    return plain(u.real_log)


def _bounded(operation: str, *arguments: Quantity) -> Quantity:
    return plain(apply(operation, *(argument.value for argument in arguments)), growth=0)


def _floor(u: Quantity) -> Quantity:
    return plain(apply("floor", u.value), u.growth)


def _cosh(u: Quantity) -> Quantity:
    return (exp(u) + exp(-u)) / _2


def _erfc(u: Term) -> Quantity:
    return plain(apply("erfc", u), growth=math.inf, positive=True)


def _gamma(u: Quantity) -> Quantity:
    size = exp(plain(apply("lgamma", u.value)))
    sign = apply("where", u.value, ONE, apply("sign", apply("sin", u.value * math.pi)))
    return Quantity(size.value * sign, size.log, sign, size.growth)


def _larger(a: Quantity, b: Quantity) -> Quantity:
    larger = where(compare(a, b), b, a)
    return abs(larger) if ONE in (a.sign, b.sign) else larger


CONSTANTS = {"pi": number(math.pi), "e": exp(_1)}

FUNCTIONS: dict[str, Callable[..., Quantity]] = {
    "exp": exp,
    "log": _log,
    "log2": lambda u: _log(u) / _log(_2),
    "log10": lambda u: _log(u) / _log(number(10)),
    "log1p": lambda u: _log(_1 + u),
    "expm1": lambda u: exp(u) - _1,
    "sqrt": lambda u: u**_HALF,
    "pow": lambda a, b: a**b,
    "abs": lambda u: abs(u),
    "sin": lambda u: _bounded("sin", u),
    "cos": lambda u: _bounded("cos", u),
    "tan": lambda u: _bounded("sin", u) / _bounded("cos", u),
    "asin": lambda u: _bounded("atan2", u, (_1 - u**_2) ** _HALF),
    "acos": lambda u: _bounded("atan2", (_1 - u**_2) ** _HALF, u),
    "atan": lambda u: _bounded("atan2", u, _1),
    "atan2": lambda a, b: _bounded("atan2", a, b),
    "sinh": lambda u: (exp(u) - exp(-u)) / _2,
    "cosh": _cosh,
    "tanh": lambda u: _bounded("tanh", u),
    "sech": lambda u: _1 / _cosh(u),
    "sigmoid": lambda u: _1 / (_1 + exp(-u)),
    "erf": lambda u: plain(ONE - _erfc(u.value).value, growth=0),
    "erfc": lambda u: _erfc(u.value),
    "gamma": _gamma,
    "lgamma": lambda u: plain(apply("lgamma", u.value), u.growth + 1),
    "floor": _floor,
    "ceil": lambda u: -_floor(-u),
    "mod": lambda a, b: a - b * _floor(a / b),
    "sign": lambda u: compare(_0, u) - compare(u, _0),
    "min": lambda a, b: where(compare(b, a), b, a),
    "max": _larger,
    "where": where,
}
