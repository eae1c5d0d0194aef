"""How a sampler's loop evaluates its target.

A loop calls ``log_density(program, x)`` and ``gradient(program, x, out)``. For a formula, ``program`` is a
table of operations that one compiled interpreter runs, so a new formula needs no compiling. For a Python
callable the loop itself runs as plain Python. ``Target.run`` chooses between the two.
"""

# ruff: noqa: E701, SIM109

import math
from typing import Any

import numpy as np
from numba.extending import overload

from mcmc_core.arrays import Floats
from mcmc_core.compiled import jitable, kernel
from mcmc_core.targets.language.terms import Term, in_order, variable

# A program has one row for each term: a header, the variables, the constants, then the operations.
_CODES = (
    "add", "sub", "mul", "div", "neg", "square", "abs", "sqrt", "scale", "where", "less", "at_most", "sign",
    "exp", "log", "log_add", "log_sub", "pow", "sin", "cos", "tanh", "atan2", "floor", "erfc", "lgamma",
    "digamma",
)  # fmt: skip
ADD, SUB, MUL, DIV, NEG, SQUARE, ABS, SQRT, SCALE, WHERE, LESS, AT_MOST, SIGN = range(13)
EXP, LOG, LOG_ADD, LOG_SUB, POW, SIN, COS, TANH, ATAN2, FLOOR, ERFC, LGAMMA = range(13, 25)
_GAUSSIAN = 1  # as the header's code: the program is not a table of operations

_ROW = np.dtype([("value", "f8"), ("code", "u4"), ("a", "u4"), ("b", "u4"), ("c", "u4")], align=True)


def assemble(log_p: Term, slopes: list[Term], bounds: Floats) -> np.ndarray:
    """The program for a log-density, its partial derivatives and its bounds.

    In the header, operations ``a`` up to ``b`` give the log-density, in row ``c``; the later ones give the
    gradient. A variable's ``a`` and ``b`` are the rows of its bounds, and ``c`` that of its derivative.
    """
    dim = len(slopes)
    terms = in_order([log_p, *slopes])
    constants = [term for term in terms if not term.axes]
    operations = [term for term in terms if term.operands]
    listed = [*map(variable, range(dim)), *constants, *operations]
    row = {term: index + 1 + (2 * dim if index >= dim else 0) for index, term in enumerate(listed)}
    first = 1 + 3 * dim + len(constants)
    n_needed = sum(bool(term.operands) for term in in_order([log_p]))

    rows: list[tuple[float, ...]] = [(0.0, 0, first, first + n_needed, row[log_p])]
    rows += [(0.0, 0, 1 + dim + 2 * i, 2 + dim + 2 * i, row[slopes[i]]) for i in range(dim)]
    rows += [(number, 0, 0, 0, 0) for number in [*bounds.ravel(), *(term.number for term in constants)]]
    for term in operations:
        operands = [row[operand] for operand in term.operands] + [0, 0]
        rows.append((0.0, _CODES.index(term.operation), *operands[:3]))
    return np.array(rows, dtype=_ROW)


def gaussian_program(a: float, b: float) -> np.ndarray:
    """The program for ``a (sum x^2 - b (sum x)^2)``. As operations, it would take five rows for each axis."""
    return np.array([(a, _GAUSSIAN, 0, 0, 0), (b, 0, 0, 0, 0)], dtype=_ROW)


@kernel
def _gaussian(program: Any, x: Floats) -> tuple[float, float]:
    """log p~, and ``b sum x``, towards which the gradient pulls each coordinate."""
    total = squares = 0.0
    for i in range(len(x)):
        total, squares = total + x[i], squares + x[i] * x[i]
    log_p = program[0].value * (squares - total * total * program[1].value)
    return log_p if log_p < math.inf else -math.inf, program[1].value * total


@jitable
def _digamma(a: float) -> float:
    """By reflection, recurrence and the asymptotic series (Abramowitz and Stegun 6.3.5, 6.3.7, 6.3.18)."""
    total = 0.0
    if a < 0.5:
        total, a = -math.pi / math.tan(math.pi * a), 1 - a
    while a < 20:
        total, a = total - 1 / a, a + 1
    r = 1 / (a * a)
    return total + math.log(a) - 0.5 / a - r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r / 240)))


@kernel
def _interpret(program: Any, x: Floats, with_gradient: bool) -> float:
    for axis in range(len(x)):
        row = program[1 + axis]
        if not program[row.a].value <= x[axis] <= program[row.b].value:
            return -math.inf
        row.value = x[axis]
    header = program[0]
    for index in range(header.a, len(program) if with_gradient else header.b):
        row = program[np.uint32(index)]
        code, a, b = row.code, program[row.a].value, program[row.b].value
        # fmt: off
        if code == ADD: value = a + b
        elif code == SUB: value = a - b
        elif code == MUL: value = a * b
        elif code == DIV: value = a / b
        elif code == NEG: value = -a
        elif code == SQUARE: value = a * a
        elif code == ABS: value = abs(a)
        elif code == SQRT: value = math.sqrt(a)
        elif code == SCALE: value = 0.0 if a == 0 else a * b
        elif code == WHERE: value = b if a > 0 else program[row.c].value
        elif code == LESS: value = 1.0 if a < b else 0.0
        elif code == AT_MOST: value = 1.0 if a <= b else 0.0
        elif code == SIGN: value = -1.0 if a < 0 else 1.0
        elif code == EXP: value = math.exp(a)
        elif code == LOG: value = math.log(a)
        elif code == LOG_ADD or code == LOG_SUB:
            value, gap = (a, b - a) if a > b else (b, 0.0 if a == b else a - b)
            if code == LOG_SUB: value += math.log(-math.expm1(gap))
            elif not gap < -40: value += math.log(1 + math.exp(gap))
        elif code == POW: value = a**b
        elif code == SIN: value = math.sin(a)
        elif code == COS: value = math.cos(a)
        elif code == TANH: value = math.tanh(a)
        elif code == ATAN2: value = math.atan2(a, b)
        elif code == FLOOR: value = np.floor(a)
        elif code == ERFC: value = math.erfc(a)
        elif code == LGAMMA: value = math.lgamma(a)
        else: value = _digamma(a)
        # fmt: on
        row.value = value
    log_p = program[header.c].value
    return log_p if log_p < math.inf else -math.inf


def log_density(program: Any, x: Floats) -> float:
    """log p~(x) for one point, a float64 vector: finite, or -inf outside the support. Never NaN."""
    return program.log_density_at(x)


def gradient(program: Any, x: Floats, out: Floats) -> float:
    """Write the gradient of log p~ at ``x`` into ``out``, and return log p~(x).

    ``out`` is always finite: it holds 0 outside the support and where a derivative does not exist.
    """
    return program.gradient_at(x, out)


# These allocate nothing. A call, or counting references to its arguments, costs as much as a short formula.
_UNCOUNTED: Any = {"_nrt": False, "forceinline": True}


@overload(log_density, jit_options=_UNCOUNTED)
def _compiled_log_density(program, x):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
    def implementation(program, x):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        if program[0].code == _GAUSSIAN:
            return _gaussian(program, x)[0]
        return _interpret(program, x, np.bool_(False))

    return implementation


@overload(gradient, jit_options=_UNCOUNTED)
def _compiled_gradient(program, x, out):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
    def implementation(program, x, out):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        if program[0].code == _GAUSSIAN:
            (log_p, centre), twice_a = _gaussian(program, x), 2 * program[0].value
            for axis in range(len(x)):
                out[axis] = twice_a * (x[axis] - centre) if log_p > -math.inf else 0.0
            return log_p
        log_p = _interpret(program, x, np.bool_(True))
        for axis in range(len(x)):
            slope = program[program[1 + axis].c].value
            out[axis] = slope if log_p > -math.inf and abs(slope) < math.inf else 0.0
        return log_p

    return implementation


# A kernel that imports these is compiled afresh when the interpreter changes.
log_density.fingerprint = gradient.fingerprint = _interpret.fingerprint  # type: ignore[attr-defined]
