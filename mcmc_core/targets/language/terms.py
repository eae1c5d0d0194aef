"""Terms: arithmetic as a graph of elementary operations, in which equal parts are shared.

A term is built with ordinary operators, simplified as it is built, and evaluated on arrays with NumPy.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.exponential import log_add_arrays
from mcmc_core.targets.language.work import spend

_MANY = 10_000  # points; fewer are not worth loading a kernel for


def _log_add(a: Floats, b: Floats) -> Floats:
    """log(e^a + e^b), several times faster than ``np.logaddexp``. ``fmax`` absorbs inf - inf."""
    if max(np.size(a), np.size(b)) >= _MANY:
        return log_add_arrays(a, b)
    return np.maximum(a, b) + np.log1p(np.exp(np.fmax(-np.abs(a - b), -np.inf)))


def _log_sub(a: Floats, b: Floats) -> Floats:
    """log |e^a - e^b|."""
    return np.maximum(a, b) + np.log(-np.expm1(np.fmax(-np.abs(a - b), -700.0)))


def _special(name: str) -> Callable[[Floats], Floats]:
    def function(a: Floats) -> Floats:
        import scipy.special  # slow to import, and few formulas need it

        return getattr(scipy.special, name)(a)

    return function


def _wave(function: Callable[[Floats], Floats]) -> Callable[[Floats], Floats]:
    def charged(a: Floats) -> Floats:
        spend(55 * int(np.count_nonzero(np.abs(a) > 1e8)))  # so large an angle is slow to reduce
        return function(a)

    return charged


def _digamma(a: Floats) -> Floats:
    """By reflection and recurrence, since SciPy takes fifty times as long near the function's zeros."""
    b = np.where(a < 0, 1 - a, a)
    return _special("digamma")(b + 2) - 1 / b - 1 / (b + 1) - np.where(a < 0, np.pi / np.tan(np.pi * a), 0)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "neg": np.negative,
    "square": np.square,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "scale": lambda a, b: np.where(a == 0, 0.0, a * b),  # a product in which 0 times anything is 0
    "where": lambda a, b, c: np.where(a > 0, b, c),
    "less": lambda a, b: np.less(a, b).astype(float),
    "at_most": lambda a, b: np.less_equal(a, b).astype(float),
    "sign": lambda a: np.where(a < 0, -1.0, 1.0),
    "exp": np.exp,
    "log": np.log,
    "log_add": _log_add,
    "log_sub": _log_sub,
    "pow": np.power,
    "sin": _wave(np.sin),
    "cos": _wave(np.cos),
    "tanh": np.tanh,
    "atan2": np.arctan2,
    "floor": np.floor,
    "erfc": _special("erfc"),
    "lgamma": _special("gammaln"),
    "digamma": _digamma,
}
# What the slower operations cost at one point, in additions.
_COSTS = dict.fromkeys(("scale", "where", "sign"), 2) | {"exp": 7, "log": 5, "tanh": 10, "digamma": 80}
_COSTS |= dict.fromkeys(("log_sub", "pow", "atan2", "sin", "cos", "erfc"), 15) | {"log_add": 9, "lgamma": 25}
_CALL_COST = 1_500  # of asking NumPy for anything at all


@dataclass(frozen=True, eq=False, repr=False)
class Term:
    """An operation on other terms; or a "constant", ``number``; or the "variable" of index ``number``."""

    operation: str
    operands: tuple["Term", ...] = ()
    number: float = 0.0
    axes: frozenset[int] = frozenset()  # the variables that it depends on

    def __add__(self, other: "Term | float") -> "Term":
        return apply("add", self, other)

    def __sub__(self, other: "Term | float") -> "Term":
        return apply("sub", self, other)

    def __mul__(self, other: "Term | float") -> "Term":
        return apply("mul", self, other)

    def __truediv__(self, other: "Term | float") -> "Term":
        return apply("div", self, other)

    def __neg__(self) -> "Term":
        return apply("neg", self)


_shared: WeakValueDictionary[object, Term] = WeakValueDictionary()


def constant(number: float) -> Term:
    return _shared.setdefault(repr(float(number) + 0.0), Term("constant", number=float(number) + 0.0))


def variable(axis: int) -> Term:
    return _shared.setdefault(axis, Term("variable", number=axis, axes=frozenset([axis])))


ZERO, ONE, MINUS_ONE = constant(0), constant(1), constant(-1)


def apply(operation: str, *arguments: Term | float) -> Term:
    """The term for an operation, with constants worked out and idle steps left out."""
    operands = tuple(a if isinstance(a, Term) else constant(a) for a in arguments)
    axes = frozenset().union(*(operand.axes for operand in operands))
    if not axes:
        with np.errstate(all="ignore"):
            return constant(OPERATIONS[operation](*(np.float64(operand.number) for operand in operands)))
    key = (operation, *map(id, operands))  # a term keeps its operands alive, so their ids stay theirs
    return _simpler(operation, *operands) or _shared.setdefault(key, Term(operation, operands, axes=axes))


def _simpler(operation: str, a: Term, b: Term = ZERO, c: Term = ZERO) -> Term | None:
    match operation:
        case "add" | "sub" if b is ZERO:
            return a
        case "add" | "sub" if a is ZERO:
            return b if operation == "add" else -b
        case "add" if b.operation == "neg":
            return a - b.operands[0]
        case "scale" if ZERO in (a, b):
            return ZERO
        case "scale" if not a.axes or (not b.axes and np.isfinite(b.number)):
            return a * b
        case "mul" | "div" | "pow" if b is ONE:
            return a
        case "mul" if not b.axes:
            return b * a
        case "mul" if a in (ONE, MINUS_ONE):
            return b if a is ONE else -b
        case "mul" if not a.axes and b.operation == "neg":
            return -a * b.operands[0]
        case "mul" if not a.axes and b.operation == "mul" and 1e-50 < abs(b.operands[0].number) < 1e50:
            return b.operands[0] * a * b.operands[1] if not b.operands[0].axes else None
        case "div" if not b.axes and 1e-300 < abs(b.number) < 1e300:
            return a * (1 / b.number) if np.frexp(b.number)[0] == 0.5 else None  # exact for powers of 2
        case "neg" if a.operation == "neg":
            return a.operands[0]
        case "pow" if not b.axes and b.number in (0, 0.5, 2, 3, 4):
            square = apply("square", a)
            return {0: ONE, 0.5: apply("sqrt", a), 2: square, 3: square * a, 4: apply("square", square)}[
                b.number
            ]
        case "where" if not a.axes or b is c:
            return b if a.number > 0 else c
    return None


def in_order(outputs: Iterable[Term]) -> list[Term]:
    """Every term that the outputs need, each after its operands, and the first output's terms first."""
    done: dict[Term, None] = {}
    pending = list(outputs)[::-1]
    while pending:
        missing = [operand for operand in pending[-1].operands if operand not in done]
        if missing:
            pending.extend(missing)
        else:
            done[pending.pop()] = None
    return list(done)


def cost_of(terms: list[Term], n_points: int) -> float:
    """The work of evaluating terms at so many points, in additions."""
    return sum(_CALL_COST + n_points * _COSTS.get(term.operation, 1) for term in terms if term.operands)


class Evaluator:
    """Evaluates some terms at many points: from (point, axis) to (term, point)."""

    def __init__(self, *outputs: Term) -> None:
        self.outputs = outputs
        order = in_order(outputs)
        self._costs: Counter[frozenset[int]] = Counter()  # of a point, by the variables that are involved
        for term in order:
            self._costs[term.axes] += _COSTS.get(term.operation, 1) * bool(term.operands)
        self.cost = self._costs.total()

        # A value's slot is used again once nothing needs it, so that a long formula stays in the cache.
        last_use = {operand: term for term in order for operand in term.operands} | dict.fromkeys(outputs)
        slots = {term: slot for slot, term in enumerate(term for term in order if not term.operands)}
        self._leaves, self._n_slots = list(slots), len(slots)
        self._steps: list[tuple[Callable[..., Any], list[int], int]] = []
        free: list[int] = []
        for term in (term for term in order if term.operands):
            free += {slots[a] for a in term.operands if a.operands and last_use[a] is term}
            slots[term] = free.pop() if free else self._n_slots
            self._n_slots = max(self._n_slots, slots[term] + 1)
            self._steps.append((OPERATIONS[term.operation], [slots[a] for a in term.operands], slots[term]))
        self._results = [slots[term] for term in outputs]
        self._chunk = min(20_000, 2**22 // (self._n_slots + 1))  # points at a time

    def __call__(self, points: Floats) -> Floats:
        return self.at(*points.T)

    def at(self, *coordinates: Floats) -> Floats:
        """For an array of each variable. They broadcast, so what is fixed along a row is worked out once."""
        shape = np.broadcast_shapes(*(x.shape for x in coordinates))
        size = math.prod(shape)
        spend(
            sum(
                cost * max((coordinates[i].size for i in axes), default=0)
                for axes, cost in self._costs.items()
            )
            + 2 * len(self.outputs) * size
            + _CALL_COST * len(self._steps) * (1 + size // self._chunk)
        )
        results = np.empty((len(self.outputs), *shape))
        width = max(self._chunk // math.prod(shape[:-1]), 1)
        with np.errstate(all="ignore"):
            for first in range(0, shape[-1], width):
                chunk = (..., slice(first, first + width))
                values: list[Any] = [
                    coordinates[int(term.number)][chunk] if term.axes else term.number
                    for term in self._leaves
                ]
                values += [None] * (self._n_slots - len(values))
                for operation, operands, slot in self._steps:
                    values[slot] = operation(*[values[a] for a in operands])
                for result, slot in zip(results, self._results, strict=True):
                    result[chunk] = values[slot]
        return results
