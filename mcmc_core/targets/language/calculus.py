"""Derivatives of terms by the chain rule, and their degrees as polynomials."""

import math
from collections.abc import Collection

from mcmc_core.targets.language.terms import MINUS_ONE, ONE, ZERO, Term, apply, in_order, variable
from mcmc_core.targets.language.work import spend

_TERM_COST = 70_000  # of writing down one term's derivative


def gradient_terms(output: Term, dim: int) -> list[Term]:
    """The partial derivatives of ``output``, by one backward pass (reverse-mode differentiation)."""
    sensitivity = {output: ONE}  # d output / d term
    for term in reversed(in_order([output])):
        if term not in sensitivity or not term.operands:
            continue
        for operand, partial in zip(term.operands, _partials(term), strict=True):
            if operand.axes and partial is not ZERO:
                # "scale", because a branch that is switched off may hold NaN or infinity.
                share = apply("scale", sensitivity[term], partial)
                sensitivity[operand] = sensitivity.get(operand, ZERO) + share
    return [sensitivity.get(variable(axis), ZERO) for axis in range(dim)]


def slope_terms(outputs: list[Term], axis: int) -> list[Term]:
    """The derivatives of many outputs along one axis, by one forward pass."""
    slopes = {variable(axis): ONE}
    for term in in_order(outputs):
        if term.operands and axis in term.axes:
            spend(_TERM_COST)
            pairs = zip(_partials(term), term.operands, strict=True)
            slopes[term] = sum((apply("scale", partial, slopes.get(a, ZERO)) for partial, a in pairs), ZERO)
    return [slopes.get(output, ZERO) for output in outputs]


def _partials(term: Term) -> tuple[Term, ...]:
    """The derivative of an operation's result by each of its operands."""
    a, b = term.operands[0], term.operands[-1]
    match term.operation:
        case "add":
            return ONE, ONE
        case "sub":
            return ONE, MINUS_ONE
        case "mul" | "scale":
            return b, a
        case "div":
            return ONE / b, -term / b
        case "neg":
            return (MINUS_ONE,)
        case "square":
            return (a * 2,)
        case "abs":
            return (apply("sign", a),)
        case "sqrt":
            return (apply("div", 0.5, term),)
        case "where":
            return ZERO, apply("where", a, 1, 0), apply("where", a, 0, 1)
        case "exp":
            return (term,)
        case "log":
            return (ONE / a,)
        case "log_add":
            return apply("exp", a - term), apply("exp", b - term)
        case "log_sub":
            side = apply("sign", a - b)
            return side * apply("exp", a - term), -side * apply("exp", b - term)
        case "pow":
            return b * apply("pow", a, b - 1), apply("scale", term, apply("log", a))
        case "sin":
            return (apply("cos", a),)
        case "cos":
            return (-apply("sin", a),)
        case "tanh":
            return (ONE - apply("square", term),)
        case "atan2":
            radius_squared = apply("square", a) + apply("square", b)
            return b / radius_squared, -a / radius_squared
        case "erfc":
            return (apply("exp", -apply("square", a)) * (-2 / math.sqrt(math.pi)),)
        case "lgamma":
            return (apply("digamma", a),)
    return (ZERO,) * len(term.operands)  # steps: comparisons, sign and floor


def degree(output: Term, axes: Collection[int]) -> float:
    """The degree of ``output`` as a polynomial in the variables ``axes``; infinite if it is not one."""
    degrees: dict[Term, float] = {}
    for term in in_order([output]):
        parts = [degrees[operand] for operand in term.operands]
        if term.axes.isdisjoint(axes):
            degrees[term] = 0
        elif term.operation == "variable":
            degrees[term] = 1
        elif term.operation in ("add", "sub", "neg") or (term.operation == "div" and parts[1] == 0):
            degrees[term] = max(parts)
        elif term.operation in ("mul", "square"):
            degrees[term] = parts[0] + parts[-1]
        else:
            degrees[term] = math.inf
    return degrees[output]
