"""Cutting a formula into numbers, names and symbols, however people spell them."""

import re
import reprlib
from collections.abc import Iterator
from typing import NamedTuple

from mcmc_core.errors import InputError
from mcmc_core.targets.language.functions import CONSTANTS, FUNCTIONS

MAX_FORMULA_LENGTH = 1_000

VARIABLES = ("x", "y", "z", "theta")

_SPELLINGS = {
    "**": "^", "·": "*", "⋅": "*", "×": "*", "∗": "*", "cdot": "*", "times": "*", "÷": "/", "−": "-",
    "–": "-", "≤": "<=", "≥": ">=", "&": "and", "&&": "and", "π": "pi", "θ": "theta", "√": "sqrt",
    "ln": "log", "arcsin": "asin", "arccos": "acos", "arctan": "atan", "arctan2": "atan2", "if": "where",
    "minimum": "min", "maximum": "max", "sgn": "sign", "gammaln": "lgamma", "logistic": "sigmoid",
    "power": "pow",
}  # fmt: skip
_WORDS = {*VARIABLES, *CONSTANTS, *FUNCTIONS, "and", "or", "frac", *filter(str.isalnum, _SPELLINGS)}
_LONGEST_WORD = re.compile("|".join(sorted(_WORDS, key=len, reverse=True)))
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")

# A left-hand side such as "p(x) =", which people copy along with the formula.
_LEFT_SIDE = re.compile(r"\s*(?:(?:log|ln) ?)?[A-Za-zπ]~?(?:\([A-Za-zθ, ]*\))?\s*(?:=(?!=)|∝)")
_TOKEN = re.compile(
    r"""(?P<skip>\s+|(?:np|numpy|math)\.|\\left|\\right|\\(?=[a-z]))
      | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
      | (?P<superscript>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)
      | (?P<word>[A-Za-z_][A-Za-z_0-9]*|[πθ√])
      | (?P<symbol>\*\*|<=|>=|&&|[-+*/^()\[\]{}|,<>&·⋅×∗÷−–≤≥])""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: str  # "number", "superscript", "word", "symbol" or "end"
    text: str  # in its standard spelling
    position: int


class FormulaError(InputError):
    """A formula that cannot be read. ``position`` is the index of the character at fault."""

    position = 0


def syntax_error(formula: str, position: int, problem: str) -> FormulaError:
    """An error that says where in ``formula`` the problem is."""
    before = formula[max(0, position - 12) : position].strip()
    where = "At the end" if position >= len(formula.rstrip()) else f"At character {position + 1}"
    error = FormulaError(f"{where} of the formula{f', after “{before}”' if before else ''}: {problem}")
    error.position = position
    return error


def tokenise(formula: str) -> list[Token]:
    """The tokens of ``formula``, closed by one of kind "end"."""
    if not isinstance(formula, str):
        raise InputError(f"A formula must be text, such as 'exp(-x^2/2)', not {reprlib.repr(formula)}.")
    if len(formula) > MAX_FORMULA_LENGTH:
        raise InputError(f"The formula is longer than {MAX_FORMULA_LENGTH:,} characters. Shorten it.")
    if not formula.strip():
        raise InputError("The formula is empty. Type one, such as exp(-x^2/2).")
    left_side = _LEFT_SIDE.match(formula)
    position = left_side.end() if left_side else 0
    tokens: list[Token] = []
    while position < len(formula):
        match = _TOKEN.match(formula, position)
        if match is None:
            remedy = "Put a number in its place." if formula[position].isalpha() else "Remove it."
            raise syntax_error(formula, position, f"{formula[position]!r} has no meaning here. {remedy}")
        kind, text = str(match.lastgroup), match.group()
        if kind == "word":
            tokens.extend(_words(formula, text, position))
        elif kind != "skip":
            tokens.append(Token(kind, _SPELLINGS.get(text, text).translate(_SUPERSCRIPTS), position))
        position = match.end()
    return [*tokens, Token("end", "", len(formula))]


def _words(formula: str, letters: str, position: int) -> Iterator[Token]:
    """Known names written without a gap, as in ``xy``, ``xexp(-x)`` or ``sin3x``."""
    offset = 0
    while offset < len(letters):
        rest = letters[offset:].lower()
        word = _LONGEST_WORD.match(rest)
        if word or rest == "√":
            text = word.group() if word else rest
            yield Token("word", _SPELLINGS.get(text, text), position + offset)
        elif digits := re.match("[0-9]+", rest):
            text = digits.group()
            yield Token("number", text, position + offset)
        else:
            problem = (
                f"“{letters[:20]}” is not a known name. Use x (and y in two dimensions), numbers in place "
                f"of parameters, pi, e, and the functions {', '.join(FUNCTIONS)}."
            )
            raise syntax_error(formula, position, problem)
        offset += len(text)
