"""Telling where a formula's computed value is an accident of rounding.

``1 + x > 1`` is false below 1e-16, and ``1 - cos(x)`` is 0 below 1e-8, so either can hide a pole. Such
places show when the formula is worked out again with every step rounded differently (Vignes, 1993).
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.targets.language.terms import OPERATIONS, Term, cost_of, in_order
from mcmc_core.targets.language.work import spend

_STEPS = {"less", "at_most", "sign", "floor"}
_EXACT = {"neg", "abs", "where", *_STEPS}
_JOLT = 2.0**-51  # two units in the last place
_HUGE = 1e290  # what is near to overflow or underflow is pushed over the edge
_AT_ONCE = 4_000  # points


def blur(log_f: Term, points: Floats, weights: Floats) -> float:
    """The share of an integral of exp(``log_f``), given by its nodes, that rounding could change."""
    points, weights = points[weights > 1e-10], weights[weights > 1e-10]
    order = in_order([log_f])
    spend(4 * cost_of(order, len(points)))
    jolts = 1 + _JOLT * np.random.default_rng(0).choice([-1, 1], min(len(points), _AT_ONCE) + len(order))

    def shaken(term: Term, place: int, operands: list[Any]) -> Any:
        value = _plain(term, place, operands)
        if term.operation not in _EXACT:
            size = np.abs(value)
            is_whole = (size < 1e9) & (value == np.rint(value))  # and so most likely exact, as x / x is
            value = np.where(is_whole, value, value * jolts[place : place + len(value)])
            value[size > _HUGE] *= math.inf
            value[size < 1 / _HUGE] = 0
        return value

    total = 0.0
    with np.errstate(all="ignore"):
        for first in range(0, len(points), _AT_ONCE):
            some = slice(first, first + _AT_ONCE)
            plain, other = (_evaluate(order, points[some], rule) for rule in (_plain, shaken))
            change = np.where(np.isfinite(plain), np.fmin(np.abs(other - plain), 1), 0)
            total += float(np.sum(weights[some] * change))
    return total


def hidden_by_ties(log_f: Term, low: float, high: float) -> float:
    """The log of the most mass, in a decade of x, that a comparison switches only because its sides tie."""
    x = np.outer([-1.0137, 1.0137], 10.0 ** np.arange(-60, 61)).ravel()
    x = x[(low < x) & (x < high), None]

    def reversed_ties(term: Term, place: int, operands: list[Any]) -> Any:
        value = _plain(term, place, operands)
        is_rounded = any(a.operands and a.operation not in _EXACT for a in term.operands)
        if term.operation not in ("less", "at_most") or not is_rounded:
            return value
        a, b = operands
        return np.where((a == b) & (a != 0) & np.isfinite(a), 1 - value, value)

    with np.errstate(all="ignore"):
        plain, other = (_evaluate(in_order([log_f]), x, rule) for rule in (_plain, reversed_ties))
        masses = np.maximum(plain, other) + np.log(np.abs(x[:, 0]))
        return float(np.max(masses, where=np.abs(other - plain) > 1, initial=-math.inf))


def _plain(term: Term, place: int, operands: list[Any]) -> Any:
    return OPERATIONS[term.operation](*operands)


def _evaluate(order: list[Term], points: Floats, rule: Callable[[Term, int, list[Any]], Any]) -> Any:
    """The last term's values. ``rule`` works out every operation that rounding may have a say in."""
    values: dict[Term, Any] = {}
    stepped: set[Term] = set()  # constant in stretches, as mod(floor(x), 2) is, and then as a rule exact
    for place, term in enumerate(order):
        if not term.operands:
            values[term] = points[:, int(term.number)] if term.axes else term.number
            continue
        is_exact = all(a in stepped or not a.axes for a in term.operands[term.operation == "where" :])
        values[term] = (_plain if is_exact else rule)(term, place, [values[a] for a in term.operands])
        if is_exact or term.operation in _STEPS:
            stepped.add(term)
    return values[order[-1]]
