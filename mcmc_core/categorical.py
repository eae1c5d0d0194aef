"""Rows of probabilities over named states, as in a transition matrix or a network's tables.

To draw from a row, lay its entries end to end on [0, 1) and take the state on which a uniform u falls.
"""

import math
import reprlib
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats
from mcmc_core.errors import InputError

MAX_NAMES = 10_000
MAX_NAME_LENGTH = 100
MAX_ROUNDING = 0.05  # no row further than this from summing to 1 is put down to rounding
UNNOTICED = 1e-6  # what single precision loses; not worth telling anyone about


def distinct_names(what: str, names: Iterable[object]) -> tuple[str, ...]:
    """The names as text, checked to be short, filled in and all different."""
    texts = tuple(str(name) for name in checks.sequence(what, names, MAX_NAMES))
    for text, times in Counter(texts).items():
        if not text.strip() or len(text) > MAX_NAME_LENGTH:
            raise InputError(
                f"{what} must have names of 1 to {MAX_NAME_LENGTH} characters, not {reprlib.repr(text)}."
            )
        if times > 1:
            raise InputError(f"{what} must have different names, but {text!r} appears {times} times.")
    return texts


def sums_to_one(rows: Floats) -> Bools:
    """Which rows sum to 1, up to the rounding of entries written with two decimals or more."""
    slack = np.zeros_like(rows)
    for decimals in range(6, 1, -1):
        slack[(rows > 0) & (np.abs(rows - rows.round(decimals)) < 1e-12)] = 0.5 * 10.0**-decimals
    return np.abs(rows.sum(axis=1) - 1) <= np.minimum(slack.sum(axis=1), MAX_ROUNDING) + UNNOTICED


def normalise_rows(rows: Floats, name_row: Callable[[int], str]) -> tuple[Floats, dict[int, float]]:
    """The rows scaled to sum to 1, and the old sum of each that rounding had put visibly off.

    Any other fault is refused under the name that ``name_row`` gives the row.
    """
    outside = (rows < 0) | (rows > 1 + UNNOTICED)
    if outside.any():
        row, column = np.argwhere(outside)[0]
        raise InputError(f"{name_row(row)} holds {rows[row, column]:g}. A probability lies between 0 and 1.")
    totals = rows.sum(axis=1)
    for row in np.flatnonzero(~sums_to_one(rows)).tolist():
        raise InputError(
            f"{name_row(row)} sums to {totals[row]:.7g}. Change its entries so that they sum to 1."
        )
    rounded = {int(row): float(totals[row]) for row in np.flatnonzero(np.abs(totals - 1) > UNNOTICED)}
    return rows / totals[:, None], rounded


def cumulative(rows: Floats) -> Floats:
    """Where each state's stretch of [0, 1) ends. The last possible state ends at exactly 1."""
    ends = np.cumsum(rows, axis=-1)
    return ends / ends[..., -1:]


def log_of(probabilities: Floats) -> Floats:
    """The logarithm, which is minus infinity for an impossible state."""
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def probability_text(p: float) -> str:
    """A probability as someone would type it, to twelve digits: 0.25, 1/3 or 0.123456789012."""
    if len(decimal := f"{p:.12g}") <= 8:
        return decimal
    fraction = Fraction(p).limit_denominator(1_000)
    return str(fraction) if math.isclose(fraction, p, rel_tol=1e-12) else decimal
