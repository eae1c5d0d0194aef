"""The grammar of formulas, read by recursive descent. Nothing typed is ever run as code.

either     = both {"or" both}
both       = comparison {"and" comparison}
comparison = sum {("<" | "<=" | ">" | ">=") sum}
sum        = product {("+" | "-") product}
product    = signed {("*" | "/") signed | power}        side by side means times
signed     = {"+" | "-"} power
power      = atom ["^" signed | superscript]
atom       = number | name | function arguments | "(" either ")" | "|" either "|"
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from mcmc_core.targets.language.functions import CONSTANTS, FUNCTIONS
from mcmc_core.targets.language.tokens import VARIABLES, FormulaError, Token, syntax_error, tokenise

MAX_NESTING = 30

_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Node:
    """A piece of a formula. In a chain such as a sum, ``links[i]`` stands before ``parts[i + 1]``."""

    kind: str  # number, name, call, negative, power, product, sum, comparison, both or either
    text: str = ""
    parts: tuple["Node", ...] = ()
    links: tuple[str, ...] = ()

    def names(self) -> set[str]:
        """The variables and constants used."""
        return {self.text} if self.kind == "name" else set().union(*(part.names() for part in self.parts))


def parse(formula: str) -> Node:
    """The syntax tree of ``formula``."""
    parser = _Parser(formula)
    tree = parser.either()
    if parser.next.kind != "end":
        raise parser.unexpected()
    return tree


class _Parser:
    def __init__(self, formula: str) -> None:
        self.formula = formula
        self.tokens = tokenise(formula)
        self.index = 0
        self.depth = 0
        self.inside_bars = False  # there, a bar after a value closes rather than opens

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def take(self) -> Token:
        self.index += 1
        return self.tokens[self.index - 1]

    def error(self, problem: str, token: Token | None = None) -> FormulaError:
        return syntax_error(self.formula, (token or self.next).position, problem)

    def unexpected(self) -> FormulaError:
        if self.next.text == ",":
            return self.error(
                "a comma does not belong here. Write decimals with a point, as in 0.5, and a condition as a "
                "factor, as in exp(-x) * (x > 0)."
            )
        if self.next.text in _CLOSERS.values():
            return self.error(f"“{self.next.text}” has no matching opening bracket. Add one, or remove it.")
        return self.error(f"an operator is missing before “{self.next.text}”. Write * or ^ there.")

    def chain(self, kind: str, symbols: tuple[str, ...], part: Callable[[], Node]) -> Node:
        parts, links = [part()], []
        while self.next.text in symbols:
            links.append(self.take().text)
            parts.append(part())
        return Node(kind, "", tuple(parts), tuple(links)) if links else parts[0]

    def either(self) -> Node:
        return self.chain("either", ("or",), self.both)

    def both(self) -> Node:
        return self.chain("both", ("and",), self.comparison)

    def comparison(self) -> Node:
        return self.chain("comparison", ("<", "<=", ">", ">="), self.sum)

    def sum(self) -> Node:
        return self.chain("sum", ("+", "-"), self.product)

    def product(self) -> Node:
        parts = [self.signed()]
        links: list[str] = []
        while self.next.text in ("*", "/") or self.factor_follows():
            if links[-1:] == ["/"] and parts[-1].kind == "number" and self.next.text == "pi":
                raise self.error("it is unclear whether pi divides. Write 1/(2*pi), or (1/2)*pi.")
            links.append(self.take().text if self.next.text in ("*", "/") else "*")
            parts.append(self.signed())
        return Node("product", "", tuple(parts), tuple(links)) if links else parts[0]

    def factor_follows(self) -> bool:
        """Whether a factor is written side by side. ``x2`` is not taken for one: it may mean a square."""
        if self.next.kind == "word":
            return self.next.text not in ("and", "or")
        if self.next.kind == "number":
            return self.tokens[self.index - 1].text in _CLOSERS.values()
        return self.next.text in _CLOSERS or (self.next.text == "|" and not self.inside_bars)

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.error(f"it is nested more than {MAX_NESTING} deep. Simplify it.")
        negative = False
        while self.next.text in ("+", "-"):
            negative ^= self.take().text == "-"
        node = self.raised(self.atom())
        self.depth -= 1
        return Node("negative", parts=(node,)) if negative else node

    def raised(self, base: Node) -> Node:
        first = self.index
        exponent = self.exponent(self.signed)
        if exponent and base.text == "e" and self.exponent_may_go_on(self.tokens[first : self.index]):
            raise self.error("it is unclear where the power of e ends. Add brackets, as in e^(-x^2/2).")
        return Node("power", parts=(base, exponent)) if exponent else base

    def exponent_may_go_on(self, so_far: list[Token]) -> bool:
        """People who type ``e^-2x`` or ``e^-x^2/2`` seldom mean what the rules of precedence say."""
        if so_far[0].text != "^" or so_far[1].text in _CLOSERS:
            return False
        if so_far[-1].kind == "number" and not any(token.text in VARIABLES for token in so_far):
            return self.factor_follows()
        return self.next.text == "/" and self.tokens[self.index + 1].kind == "number"

    def exponent(self, read: Callable[[], Node]) -> Node | None:
        if self.next.kind == "superscript":
            text = self.next.text
            size = self.number(text.lstrip("-"))
            return Node("negative", parts=(size,)) if text.startswith("-") else size
        if self.next.text == "^":
            self.take()
            return read()
        return None

    def number(self, text: str) -> Node:
        is_zero = not text.lower().partition("e")[0].strip("0.")
        if math.isinf(float(text)) or (float(text) == 0 and not is_zero):
            raise self.error("this number is too large or too small. Write it as a power, as in 10^400.")
        self.take()
        return Node("number", text)

    def atom(self) -> Node:
        token = self.next
        if token.kind == "number":
            return self.number(token.text)
        if token.text in VARIABLES or token.text in CONSTANTS:
            return Node("name", self.take().text)
        if token.text in FUNCTIONS:
            return self.call()
        if token.text == "frac":
            self.take()
            return Node("product", parts=(*self.enclosed(), *self.enclosed()), links=("/",))
        if token.text == "|":
            return Node("call", "abs", self.enclosed())
        if token.text in _CLOSERS:
            return self.enclosed()[0]
        raise self.error("a number, a name or an opening bracket is missing.")

    def enclosed(self, commas: bool = False) -> tuple[Node, ...]:
        """What stands between a pair of brackets or bars."""
        if self.next.text not in (*_CLOSERS, "|"):
            raise self.error("an opening bracket is missing.")
        opener = self.take()
        closer = _CLOSERS.get(opener.text, "|")
        outer, self.inside_bars = self.inside_bars, closer == "|"
        parts = [self.either()]
        while commas and self.next.text == ",":
            self.take()
            parts.append(self.either())
        if self.next.kind == "end":
            raise self.error(f"this “{opener.text}” is never closed. Add “{closer}”.", opener)
        if self.next.text != closer:
            raise self.unexpected()
        self.take()
        self.inside_bars = outer
        return tuple(parts)

    def call(self) -> Node:
        """``sin(3x)``, and also ``sin 3x`` and ``sin^2(x)``."""
        name = self.take()
        exponent = self.exponent(self.plain_exponent)
        if exponent and exponent.kind != "number":
            raise self.error(f"this power of {name.text} is ambiguous. Put it after the argument.", name)
        arguments = self.enclosed(commas=True) if self.next.text in _CLOSERS else (self.bare_argument(name),)
        wanted = FUNCTIONS[name.text].__code__.co_argcount
        if len(arguments) != wanted:
            hint = " Write decimals with a point, as in 0.5." if len(arguments) > wanted else ""
            raise self.error(f"{name.text} takes {wanted} argument(s), not {len(arguments)}.{hint}", name)
        node = Node("call", name.text, arguments)
        return Node("power", parts=(node, exponent)) if exponent else node

    def plain_exponent(self) -> Node:
        """The 2 of ``sin^2(x)``."""
        if self.next.kind != "number":
            raise self.error("a function needs its argument in brackets first, as in exp(-x) or sin(x)^2.")
        return self.number(self.next.text)

    def bare_argument(self, name: Token) -> Node:
        """The ``3x`` of ``sin 3x``."""
        if self.next.kind != "number" and self.next.text not in (*VARIABLES, *CONSTANTS, "|"):
            raise self.error(f"{name.text} needs its argument in brackets, as in {name.text}(x).")
        parts = [self.signed()]
        while self.next.text in (*VARIABLES, "pi"):
            parts.append(self.signed())
        return Node("product", "", tuple(parts), ("*",) * (len(parts) - 1)) if parts[1:] else parts[0]
