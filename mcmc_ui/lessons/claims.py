"""A lesson's use of a run's numbers: written into its text, and compared to check its answers."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from mcmc_core import Comparison, InputError

Numbers = Mapping[str, Comparison]

_NAME = r"[A-Za-z_]\w*"
MENTION = re.compile(rf"\{{({_NAME})(?:\.(exact|error))?\}}")
_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
_SIDE = re.compile(rf"({_NUMBER})|(?:({_NUMBER}) ?\* ?)?({_NAME})(?:\.(exact|error|off|gap))?")


def fill(text: str, numbers: Numbers) -> str:
    """``text`` with each ``{name}`` of the run written out."""

    def written(match: re.Match[str]) -> str:
        if (number := numbers.get(match[1])) is None:
            return match[0]
        return {None: number.value_text, "exact": number.exact_text, "error": number.error_text}[match[2]]

    return MENTION.sub(written, text)


@dataclass(frozen=True)
class Claim:
    """``a < b``, ``a > b`` or ``a is missing``."""

    text: str
    relation: str
    sides: tuple[re.Match[str], ...]

    @classmethod
    def parse(cls, text: str) -> "Claim":
        parts = re.split(r"([<>]| is missing$)", " ".join(text.split()))
        if len(parts) == 3:
            relation = parts[1].strip()
            sides = [
                _SIDE.fullmatch(side.strip()) for side in (parts[::2] if relation in "<>" else parts[:1])
            ]
            if all(sides):
                return cls(text, relation, tuple(filter(None, sides)))
        raise InputError(f"“{text[:80]}” is not a comparison. Write one like: acceptance > 0.9")

    def holds(self, numbers: Numbers) -> bool:
        values = [_value(side, numbers) for side in self.sides]
        if self.relation == "is missing":
            return math.isnan(values[0])
        return values[0] < values[1] if self.relation == "<" else values[0] > values[1]


def measured(name: str, numbers: Numbers) -> float:
    """The value of one side of a comparison, such as ``mean`` or ``mean.exact``."""
    return _value(Claim.parse(f"{name} is missing").sides[0], numbers)


def _value(side: re.Match[str], numbers: Numbers) -> float:
    constant, factor, name, part = side.groups()
    if constant:
        return float(constant)
    if name not in numbers:
        raise InputError(f"This run has no number “{name}”. It has {', '.join(numbers)}.")
    estimate, exact = numbers[name].estimate, numbers[name].exact_value
    parts = {
        None: estimate.value,
        "exact": exact,
        "error": estimate.standard_error,
        "off": estimate.errors_from(exact),
        "gap": abs(estimate.value - exact),
    }
    return float(factor or 1) * parts[part]
