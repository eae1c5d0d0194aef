"""What a syntax tree computes."""

import math
from functools import reduce

from mcmc_core.errors import InputError
from mcmc_core.targets.language.functions import CONSTANTS, FUNCTIONS
from mcmc_core.targets.language.parser import Node
from mcmc_core.targets.language.quantity import Quantity, compare, condition, number, plain, where
from mcmc_core.targets.language.terms import ONE, apply, variable


def meaning(node: Node) -> Quantity:
    """The quantity that ``node`` stands for. ``y`` is the second variable; any other is the first."""
    quantity = _combine(node, [meaning(part) for part in node.parts])
    if not quantity.log.axes and not quantity.log.number < math.inf:
        raise InputError(
            "A number in the formula is infinite or undefined. Look for a huge power, a division by zero, "
            "or the root or logarithm of a negative number."
        )
    return quantity


def _combine(node: Node, parts: list[Quantity]) -> Quantity:
    match node.kind:
        case "number":
            return number(float(node.text))
        case "name":
            return CONSTANTS.get(node.text) or plain(variable(int(node.text == "y")))
        case "call":
            return FUNCTIONS[node.text](*parts)
        case "negative":
            return -parts[0]
        case "power":
            return parts[0] ** parts[1]
        case "sum":
            terms = (part if link == "+" else -part for link, part in zip(node.links, parts[1:], strict=True))
            return sum(terms, start=parts[0])
        case "product":
            return _product(parts, ("*", *node.links))
        case "comparison":
            return _all([_compare(*step) for step in zip(parts, node.links, parts[1:], strict=False)])
        case "both":
            return _all(parts)
        case _:
            return condition(reduce(lambda rest, part: apply("where", part.value, 1, rest), parts, ONE * 0))


def _product(factors: list[Quantity], links: tuple[str, ...]) -> Quantity:
    """A factor such as ``(x>0)`` switches the rest off, even where the rest is undefined or infinite."""
    product, conditions = number(1), []
    for link, factor in zip(links, factors, strict=True):
        if link == "*" and factor.is_condition:
            conditions.append(factor)
        elif link == "/" and not factor.log.axes and factor.log.number == -math.inf:
            raise InputError("The formula divides by zero. Change the divisor.")
        else:
            product = product * factor if link == "*" else product / factor
    if len(conditions) == len(factors):
        return _all(conditions)
    return where(_all(conditions), product, number(0)) if conditions else product


def _compare(a: Quantity, symbol: str, b: Quantity) -> Quantity:
    operation = "at_most" if symbol.endswith("=") else "less"
    return compare(a, b, operation) if symbol.startswith("<") else compare(b, a, operation)


def _all(tests: list[Quantity]) -> Quantity:
    holds = (test.value if test.is_condition else apply("less", 0, test.value) for test in tests)
    return condition(math.prod(holds, start=ONE))
