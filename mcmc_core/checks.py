"""Checks of arguments, made once at each public entry so that the kernels can trust theirs."""

import itertools
import math
import numbers
import reprlib
from collections.abc import Collection
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats
from mcmc_core.errors import InputError

MAX_NUMBERS = 200_000_000  # in any one array that a caller hands in

T = TypeVar("T")


def real(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> float:
    """A finite number from ``low`` to ``high``, inclusive."""
    if not isinstance(value, numbers.Real) or isinstance(value, bool) or not abs(value) < 1e308:  # type: ignore[operator]
        raise InputError(f"{name} must be a finite number, not {reprlib.repr(value)}.")
    number = float(value)
    if number < low:
        raise InputError(f"{name} must be at least {low:,.12g}, not {number:,.12g}.")
    if number > high:
        raise InputError(f"{name} must be at most {high:,.12g}, not {number:,.12g}.")
    return number


def positive(name: str, value: object, high: float = math.inf) -> float:
    """A finite number above 0."""
    number = real(name, value, high=high)
    if number <= 0:
        raise InputError(f"{name} must be above 0, not {number:g}.")
    return number


def count(name: str, value: object, low: int = 1, high: float = math.inf) -> int:
    """A whole number from ``low`` to ``high``, inclusive. ``1e4`` counts as whole."""
    number = real(name, value, low, high)
    if not number.is_integer():
        raise InputError(f"{name} must be a whole number, not {number:g}.")
    return int(number)


def one_of(name: str, value: T, options: Collection[T]) -> T:
    """One of a fixed set of options."""
    if not any(isinstance(value, type(option)) and value == option for option in options):
        raise InputError(f"{name} must be one of {', '.join(map(repr, options))}, not {reprlib.repr(value)}.")
    return value


def flag(name: str, value: object) -> bool:
    """True or False. Text is refused, since "false" would count as true."""
    if not isinstance(value, numbers.Integral | np.bool_) or value not in (0, 1):
        raise InputError(f"{name} must be True or False, not {reprlib.repr(value)}.")
    return bool(value)


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text, not {reprlib.repr(value)}.")
    return value


def function(name: str, value: T, optional: bool = False) -> T:
    """Something that can be called, or None if it is ``optional``."""
    if not callable(value) and not (optional and value is None):
        raise InputError(f"{name} must be a function, not {reprlib.repr(value)}.")
    return value


def sequence(name: str, value: Any, most: int) -> list[Any]:
    """A list of at most ``most`` entries. A longer one is refused without being read to its end."""
    if isinstance(value, str | bytes) or not np.iterable(value):
        raise InputError(f"{name} must be a list, not {reprlib.repr(value)}.")
    entries = list(itertools.islice(value, most + 1))
    if len(entries) > most:
        raise InputError(f"{name} may have at most {most:,} entries. Use fewer.")
    return entries


def within_size(name: str, value: T, most: int = MAX_NUMBERS) -> T:
    """Anything that will make an array of at most ``most`` numbers. Ask before NumPy copies it."""
    if getattr(value, "size", 0) > most or (isinstance(value, range) and value[most:]):
        raise InputError(f"{name} holds more than {most:,} numbers. Use a part of it.")
    return value


def real_array(name: str, value: ArrayLike, most: int = MAX_NUMBERS) -> Floats:
    """A float64 array, which may be the caller's own and may hold NaN or infinity."""
    within_size(name, value, most)
    try:
        if value is None or np.iscomplexobj(value):
            raise TypeError
        array = np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must hold real numbers only, in rows of equal length.") from None
    return within_size(name, array, most)


def finite_array(name: str, value: ArrayLike, ndim: int | None = None, most: int = MAX_NUMBERS) -> Floats:
    """A non-empty, C-ordered float64 copy with no NaN or infinity."""
    array = real_array(name, value, most)
    if ndim is not None and array.ndim != ndim:
        raise InputError(f"{name} must have {ndim} dimension(s), but its shape is {array.shape}.")
    if array.size == 0:
        raise InputError(f"{name} is empty. Give it at least one number.")
    if not np.isfinite(array).all():
        raise InputError(f"{name} holds NaN or infinity. Remove or replace those values.")
    return array.copy(order="C")
