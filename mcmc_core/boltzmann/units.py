"""What all networks of 0/1 units share: the sigmoid, the list of states, and checks of their input."""

import math

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.compiled import jitable, kernel
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.exponential import exp

MAX_WEIGHT = 10_000.0  # far past the point where every conditional is 0 or 1
MAX_CELLS = 20_000_000  # rows times columns of a table


def sigmoid(a: Floats) -> Floats:
    """``1 / (1 + exp(-a))``, to full relative precision in both tails."""
    return np.exp(-softplus(-a))


def softplus(a: Floats) -> Floats:
    """``ln(1 + exp(a))``, which never overflows."""
    return np.maximum(a, 0) + np.log1p(np.exp(-np.abs(a)))


@kernel
def softplus_sums(a: Floats) -> Floats:
    """The sum of ``softplus`` along each row of at most 1,024 numbers, with one logarithm for a row."""
    sums, factors = np.empty(len(a)), np.empty(a.shape[1])
    for row in range(len(a)):
        for j in range(len(factors)):
            factors[j] = 1 + exp(-abs(a[row, j]))
        positive, product = 0.0, 0.5  # as 1,024 factors of 2 would just overflow
        for j in range(len(factors)):
            positive, product = positive + max(a[row, j], 0.0), product * factors[j]
        sums[row] = positive + math.log(product) + math.log(2)
    return sums


@jitable
def chance(a: float) -> float:
    """The sigmoid within 1e-16, which is as good for drawing a unit."""
    return 1 - 1 / (1 + exp(a))


def sigmoid_in_place(a: Floats) -> Floats:
    """Overwrite a C-ordered array with each number's ``chance``: several times faster than ``sigmoid``."""
    _chances(a.reshape(-1, copy=False))
    return a


@kernel
def _chances(a: Floats) -> None:
    for i in range(len(a)):
        a[i] = chance(a[i])


def draw(p: Floats, rng: np.random.Generator) -> Floats:
    """Switch each unit on if a uniform number falls below its probability."""
    return (rng.random(p.shape, dtype=p.dtype) < p).astype(p.dtype)


def log_sum_exp(a: Floats) -> float:
    """``ln(sum(exp(a)))``, which never overflows."""
    top = a.max()
    return float(top + np.log(np.exp(a - top).sum()))


def normalised(log_weights: Floats) -> Floats:
    """Probabilities in proportion to ``exp(log_weights)``."""
    weights = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def share(hits: Bools) -> Estimate:
    """The share of independent trials that hit, with a standard error that stays above 0 at 0% and 100%."""
    p = (hits.sum() + 1) / (hits.size + 2)
    return Estimate(float(hits.mean()), math.sqrt(p * (1 - p) / hits.size))


def all_states(n_units: int) -> Floats:
    """Every state, counting in binary: 00, 01, 10, 11. Shape (2^n, n)."""
    return states_of(np.arange(2**n_units), n_units)


def states_of(numbers: Ints, n_units: int) -> Floats:
    """The rows of ``all_states`` with these numbers."""
    return ((numbers[..., None] >> np.arange(n_units)[::-1]) & 1).astype(np.float64)


def numbers_of(states: Floats) -> Ints:
    """Each state's row in ``all_states``."""
    return states.astype(np.int64) @ (1 << np.arange(states.shape[-1])[::-1])


def row_keys(states: Floats | Bools) -> np.ndarray:
    """One sortable value for each state, however many units it has."""
    packed = np.ascontiguousarray(np.packbits(states == 1, axis=-1))
    return packed.view(f"V{packed.shape[-1]}")[..., 0]


def entropy(p: Floats) -> Floats:
    """The uncertainty, in bits, of each row of independent units that are on with probabilities ``p``."""
    both = np.stack([p, 1 - p])
    return -(both * np.log2(np.where(both > 0, both, 1))).sum(axis=(0, -1))


def check_kind(name: str, value: object, kind: type) -> None:
    """Refuse, say, a training run where its model is wanted."""
    if not isinstance(value, kind):
        raise InputError(
            f"{name} must be of type {kind.__name__}, such as a run's .model, not {type(value).__name__}."
        )


def parameters(name: str, value: ArrayLike, ndim: int) -> Floats:
    """Weights or biases: finite, within ``MAX_WEIGHT``, and read-only."""
    array = checks.finite_array(name, value, ndim)
    if np.abs(array).max() > MAX_WEIGHT:
        raise InputError(f"{name} holds {np.abs(array).max():.3g}. Keep its values within ±{MAX_WEIGHT:,g}.")
    array.flags.writeable = False
    return array


def activities(name: str, value: ArrayLike, n_units: int | None = None) -> Floats:
    """One row, or a table of rows, of numbers from 0 to 1."""
    array = _table(name, value, n_units)
    if array.min() < 0 or array.max() > 1:
        raise InputError(f"{name} must lie from 0 to 1, but runs from {array.min():g} to {array.max():g}.")
    return array


def binary(name: str, value: ArrayLike, n_units: int | None = None) -> Floats:
    """One row, or a table of rows, of 0 and 1."""
    array = _table(name, value, n_units)
    other = (array != 0) & (array != 1)
    if other.any():
        raise InputError(
            f"{name} must hold only 0 and 1, but holds {array[other][0]:g}. Choose a threshold first, "
            f"for example {name} > {array.min() / 2 + array.max() / 2:g}."
        )
    return array


def binary_rows(name: str, value: ArrayLike, n_units: int | None = None) -> Floats:
    """A table of 0 and 1, shape (row, unit). A single row becomes a table of one."""
    return np.atleast_2d(binary(name, value, n_units))


def mask(name: str, value: ArrayLike, n_units: int) -> Bools:
    """One true or false for each unit."""
    array = binary(name, value, n_units)
    if array.ndim != 1:
        raise InputError(f"{name} must be a single row of {n_units} values, but its shape is {array.shape}.")
    return array == 1


def _table(name: str, value: ArrayLike, n_units: int | None) -> Floats:
    array = checks.finite_array(name, value, most=MAX_CELLS)
    if array.ndim not in (1, 2):
        raise InputError(f"{name} must be one row or a table of rows, but its shape is {array.shape}.")
    if n_units is not None and array.shape[-1] != n_units:
        raise InputError(f"{name} has {array.shape[-1]} values in a row, but there are {n_units} units.")
    return array
