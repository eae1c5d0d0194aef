"""The least and the greatest value that a term can take in a box, by interval arithmetic (Moore, 1966).

The true range may be narrower, but never wider. NaN means that nothing is known: the term may be undefined.
"""

import math
from typing import Any

import numpy as np

from mcmc_core.targets.language.terms import OPERATIONS, Term, cost_of, in_order
from mcmc_core.targets.language.work import spend

Range = tuple[Any, Any]  # (least, greatest): numbers, or arrays with an entry for each box

_LGAMMA_TROUGH = 1.4616321449683623


def value_range(output: Term, *sides: Range) -> Range:
    """The range of ``output`` while each variable stays within its side of the box."""
    order = in_order([output])
    spend(6 * cost_of(order, max(np.size(low) for low, _ in sides)))
    ranges: dict[Term, Range] = {}
    with np.errstate(all="ignore"):
        for term in order:
            if term.operands:
                ranges[term] = _range(term.operation, *(ranges[a] for a in term.operands))
            else:
                ranges[term] = sides[int(term.number)] if term.axes else (term.number, term.number)
    return ranges[output]


def _range(operation: str, a: Range, b: Range = (0.0, 0.0), c: Range = (0.0, 0.0)) -> Range:
    f, (low, high) = OPERATIONS[operation], a
    match operation:
        case "add" | "log_add":
            return f(low, b[0]), f(high, b[1])
        case "sqrt" | "exp" | "log" | "tanh" | "floor":
            return f(low), f(high)
        case "neg" | "erfc":
            return f(high), f(low)
        case "sub":
            return low - b[1], high - b[0]
        case "mul" | "scale":
            return _span(*(np.multiply(p, q) for p in a for q in b))
        case "div":
            return _only_if((b[0] > 0) | (b[1] < 0), _span(*(f(p, q) for p in a for q in b)))
        case "pow":
            return _only_if(low >= 0, _span(*(f(p, q) for p in a for q in b)))
        case "abs" | "square":
            return _span(f(low), f(high), f(np.clip(0, low, high)))
        case "lgamma":
            return _only_if(low > 0, _span(f(low), f(high), f(np.clip(_LGAMMA_TROUGH, low, high))))
        case "sin" | "cos":  # neither changes faster than its argument
            reach = np.minimum((high - low) / 2, 2)
            centre = f(np.where(reach < 2, (low + high) / 2, 0))
            return np.maximum(centre - reach, -1), np.minimum(centre + reach, 1)
        case "atan2":
            is_uncut = (low > 0) | (high < 0) | (b[0] > 0)
            least, greatest = _span(*(f(p, q) for p in a for q in b))
            return np.where(is_uncut, least, -math.pi + 0 * least), np.where(is_uncut, greatest, math.pi)
        case "log_sub":
            return math.nan, np.maximum(high, b[1])
        case "sign":  # of an undefined value it is 1
            return np.where(low >= 0, 1.0, -1.0), np.where(_holds("less", a, b), -1.0, 1.0)
        case "less" | "at_most":
            is_never = low >= b[1] if operation == "less" else low > b[1]
            return 1.0 * _holds(operation, a, b), np.where(is_never, 0.0, 1.0)
        case "where":
            is_always, is_never = _holds("less", (0.0, 0.0), a), high <= 0
            either = np.minimum(b[0], c[0]), np.maximum(b[1], c[1])
            least, greatest = (np.where(is_always, b[i], np.where(is_never, c[i], either[i])) for i in (0, 1))
            return least, greatest
    return math.nan, math.nan


def _holds(comparison: str, a: Range, b: Range) -> Any:
    """Whether the comparison is true all over the box, which it is not where a side is undefined."""
    return (OPERATIONS[comparison](a[1], b[0]) > 0) & (a[0] <= a[1]) & (b[0] <= b[1])


def _span(*values: Any) -> Range:
    least = greatest = values[0]
    for value in values[1:]:
        least, greatest = np.minimum(least, value), np.maximum(greatest, value)
    return least, greatest


def _only_if(is_valid: Any, known: Range) -> Range:
    return np.where(is_valid, known[0], math.nan), np.where(is_valid, known[1], math.nan)
