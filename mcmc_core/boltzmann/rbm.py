"""The restricted Boltzmann machine: visible units ``v`` and hidden units ``h``, linked only across.

    E(v, h) = -v'Wh - b'v - c'h        P(v, h) = exp(-E) / Z

Each layer is the other's Markov blanket, so its units are independent given the other layer.
See Fischer and Igel (2012), *An Introduction to Restricted Boltzmann Machines*.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.boltzmann import enumeration, units
from mcmc_core.boltzmann.annealing import AnnealedEstimate, anneal
from mcmc_core.errors import InputError
from mcmc_core.lazy import cached_property
from mcmc_core.randomness import Seed

MAX_VISIBLE = 4_096
MAX_HIDDEN = 1_024
MAX_NAME_LENGTH = 200


@dataclass(frozen=True, eq=False)
class Gradient:
    """The derivative of the mean log-likelihood by each parameter."""

    W: Floats
    b: Floats
    c: Floats


class RBM:
    """Weights ``W`` (visible, hidden), visible biases ``b`` and hidden biases ``c``, all read-only.

    ``names`` label the visible units, and ``image_shape`` (height, width) says that they are pixels.
    Methods take one row, or a table with one row per case.
    """

    def __init__(
        self,
        W: ArrayLike,
        b: ArrayLike,
        c: ArrayLike,
        *,
        names: Sequence[str] | None = None,
        image_shape: tuple[int, int] | None = None,
    ) -> None:
        self.W = units.parameters("W", W, ndim=2)
        self.b = units.parameters("b", b, ndim=1)
        self.c = units.parameters("c", c, ndim=1)
        if self.W.shape != (len(self.b), len(self.c)):
            raise InputError(
                f"W has shape {self.W.shape}, but there are {len(self.b)} visible biases b and "
                f"{len(self.c)} hidden biases c. Give W one row per visible unit, one column per hidden unit."
            )
        self.n_visible = checks.count("The number of visible units", len(self.b), high=MAX_VISIBLE)
        self.n_hidden = checks.count("The number of hidden units", len(self.c), high=MAX_HIDDEN)
        self.names = None if names is None else checked_names("names", names, self.n_visible, MAX_NAME_LENGTH)
        self.image_shape = None if image_shape is None else checked_image_shape(image_shape, self.n_visible)

    def __repr__(self) -> str:
        return f"RBM({self.n_visible} visible, {self.n_hidden} hidden)"

    def energy(self, v: ArrayLike, h: ArrayLike) -> Floats:
        """``E(v, h) = -v'Wh - b'v - c'h``."""
        v, h = units.binary("v", v, self.n_visible), units.binary("h", h, self.n_hidden)
        if v.ndim == h.ndim == 2 and len(v) != len(h):
            raise InputError(f"v has {len(v)} rows and h has {len(h)}. Give them the same number.")
        return -((v @ self.W) * h).sum(axis=-1) - v @ self.b - h @ self.c

    def hidden_input(self, v: ArrayLike) -> Floats:
        """``c + W'v``."""
        return self.c + units.activities("v", v, self.n_visible) @ self.W

    def visible_input(self, h: ArrayLike) -> Floats:
        """``b + Wh``."""
        return self.b + units.activities("h", h, self.n_hidden) @ self.W.T

    def p_hidden(self, v: ArrayLike) -> Floats:
        """``P(h_j = 1 | v) = sigmoid(c_j + (W'v)_j)``."""
        return units.sigmoid(self.hidden_input(v))

    def p_visible(self, h: ArrayLike) -> Floats:
        """``P(v_i = 1 | h) = sigmoid(b_i + (Wh)_i)``."""
        return units.sigmoid(self.visible_input(h))

    def free_energy(self, v: ArrayLike) -> Floats:
        """``F(v) = -b'v - sum_j softplus(c_j + (W'v)_j)``, so that ``P(v) = exp(-F(v)) / Z``."""
        return free_energies(self, units.binary("v", v, self.n_visible))

    def reconstruction_error(self, rows: ArrayLike) -> float:
        """The mean squared error of a pass up and down. It says little about the likelihood."""
        v = units.activities("rows", rows, self.n_visible)
        return squared_error(self, v) / v.size

    @property
    def is_tractable(self) -> bool:
        """Whether a layer is small enough for ``Z`` to be summed exactly."""
        return min(self.W.shape) <= enumeration.MAX_EXACT_UNITS

    def log_partition(self) -> float:
        """The exact ``ln Z``."""
        return self._log_z

    @cached_property
    def _log_z(self) -> float:
        return enumeration.log_partition(self.W, self.b, self.c)

    def log_probability(self, v: ArrayLike) -> Floats:
        """The exact ``ln P(v)`` of each row."""
        return -self.free_energy(v) - self.log_partition()

    def log_likelihood(self, rows: ArrayLike) -> float:
        """The exact mean of ``ln P(v)`` over the rows."""
        return float(np.mean(self.log_probability(rows)))

    def gradient(self, rows: ArrayLike) -> Gradient:
        """The exact gradient of ``log_likelihood``: ``<v P(h|v)'>_data - <v h'>_model`` for ``W``."""
        v = units.binary_rows("rows", rows, self.n_visible)
        h = self.p_hidden(v)
        model_vh, model_v, model_h = enumeration.model_means(self.W, self.b, self.c)
        return Gradient(v.T @ h / len(v) - model_vh, v.mean(axis=0) - model_v, h.mean(axis=0) - model_h)

    def ais_log_partition(
        self,
        *,
        n_chains: int = 100,
        n_temperatures: int | None = None,
        rows: ArrayLike | None = None,
        rng: Seed = None,
    ) -> AnnealedEstimate:
        """``ln Z`` by annealed importance sampling. The training ``rows`` give it a better start."""
        data = None if rows is None else units.binary_rows("rows", rows, self.n_visible)
        return anneal(self.W, self.b, self.c, n_chains, n_temperatures, data, rng)


def free_energies(model: RBM, v: Floats) -> Floats:
    """``RBM.free_energy`` for rows that are already checked."""
    inputs = np.atleast_2d(model.c + v @ model.W)
    return -(v @ model.b) - units.softplus_sums(inputs).reshape(v.shape[:-1])


def squared_error(model: RBM, v: Floats) -> float:
    """Summed over checked rows, after a pass up and down."""
    h = units.sigmoid_in_place(model.c + v @ model.W)
    gaps = h @ model.W.T
    gaps += model.b
    units.sigmoid_in_place(gaps)
    gaps -= v
    return float(np.vdot(gaps, gaps))


def checked_names(what: str, names: Sequence[str], n: int, longest: int | None = None) -> tuple[str, ...]:
    entries = checks.sequence(what, names, n)
    if len(entries) != n:
        raise InputError(f"{what} must be a list of {n:,} names, not of {len(entries):,}.")
    return tuple(str(name)[:longest] for name in entries)


def checked_image_shape(shape: tuple[int, int], n_visible: int) -> tuple[int, int]:
    sides = [
        checks.count("A side of the image", side) for side in checks.finite_array("image_shape", shape, 1)
    ]
    if len(sides) != 2 or math.prod(sides) != n_visible:
        raise InputError(f"image_shape must be a height and a width whose product is {n_visible}.")
    return sides[0], sides[1]
