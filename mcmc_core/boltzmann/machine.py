"""The Boltzmann machine: units of 0 and 1, each linked to every other.

    E(x) = -x'Wx/2 - theta'x        P(x) = exp(-E(x) / T) / Z

``W`` is symmetric with a zero diagonal, and the half makes each link count once. Of all distributions with
the same mean energy, this one has the greatest entropy. See Ackley, Hinton and Sejnowski (1985).
"""

from collections.abc import Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats
from mcmc_core.boltzmann import units
from mcmc_core.errors import InputError

MAX_UNITS = 12  # 4,096 states, few enough to list and to draw
MAX_EXACT_SWEEPS = 2_000
MIN_TEMPERATURE = 0.001
MAX_TEMPERATURE = 1_000.0

Clamps: TypeAlias = Mapping[int, int] | None  # unit (from 0): its value


class BoltzmannMachine:
    """Weights ``W`` and biases ``theta``, both read-only. ``states`` lists 00, 01, 10, 11."""

    def __init__(self, W: ArrayLike, theta: ArrayLike) -> None:
        self.W = units.parameters("W", W, ndim=2)
        self.theta = units.parameters("theta", theta, ndim=1)
        self.n_units = checks.count("The number of units", len(self.theta), 2, MAX_UNITS)
        if self.W.shape != (self.n_units, self.n_units):
            raise InputError(f"W has shape {self.W.shape}. Give it a row and column per bias.")
        if self.W.diagonal().any():
            raise InputError("A unit has no link to itself: set W's diagonal to 0, and use theta instead.")
        if (uneven := np.argwhere(self.W != self.W.T)).size:
            i, j = uneven[0]
            raise InputError(
                f"W must be symmetric, but the link between units {i + 1} and {j + 1} is "
                f"{self.W[i, j]:g} one way and {self.W[j, i]:g} the other. Make them equal."
            )
        self.states = units.all_states(self.n_units)

    @classmethod
    def storing(cls, patterns: ArrayLike) -> "BoltzmannMachine":
        """Hebb's rule, which digs a valley of energy at each row of ``patterns``, and at its negative.

        For spins ``s = 2x - 1`` the couplings are ``J = mean(s s')``; here they are rewritten for 0 and 1.
        """
        spins = 2 * units.binary_rows("patterns", patterns) - 1
        checks.count("The number of units", spins.shape[1], 2, MAX_UNITS)
        J = spins.T @ spins / len(spins)
        np.fill_diagonal(J, 0)
        return cls(4 * J, -2 * J.sum(axis=1))

    def __repr__(self) -> str:
        return f"BoltzmannMachine({self.n_units} units)"

    def energy(self, x: ArrayLike) -> Floats:
        """``E(x)`` of one state, or of each row."""
        x = units.binary("x", x, self.n_units)
        return -((x @ self.W) * x).sum(axis=-1) / 2 - x @ self.theta

    def p_on(self, x: ArrayLike, temperature: float = 1.0) -> Floats:
        """``P(x_i = 1 | the rest) = sigmoid((sum_j w_ij x_j + theta_i) / T)``, for each unit."""
        return units.sigmoid(
            (units.binary("x", x, self.n_units) @ self.W + self.theta) / checked_temperature(temperature)
        )

    def log_partition(self, temperature: float = 1.0) -> float:
        """The exact ``ln Z``."""
        return units.log_sum_exp(-self.energy(self.states) / checked_temperature(temperature))

    def distribution(self, temperature: float = 1.0, clamped: Clamps = None) -> Floats:
        """The exact probability of each state, given the ``clamped`` units."""
        log_weights = -self.energy(self.states) / checked_temperature(temperature)
        return units.normalised(np.where(self.allowed(clamped), log_weights, -np.inf))

    def synchronous_distribution(self, temperature: float = 1.0, clamped: Clamps = None) -> Floats:
        """What updating all units at once samples instead (Peretto 1984): the ``P(v)`` of an RBM whose
        hidden layer is the next state."""
        temperature = checked_temperature(temperature)
        held, values = self.clamps(clamped)
        bias = (self.theta + values @ self.W)[~held]
        inputs = (self.states @ self.W + self.theta)[:, ~held]
        log_weights = self.states[:, ~held] @ bias / temperature + units.softplus(inputs / temperature).sum(
            axis=1
        )
        return units.normalised(np.where(self.allowed(clamped), log_weights, -np.inf))

    def distribution_after(self, temperatures: ArrayLike, clamped: Clamps = None) -> Floats:
        """The exact distribution after one Gibbs sweep at each temperature, from a random start."""
        schedule = checks.finite_array("temperatures", temperatures, ndim=1)
        checks.count("The number of temperatures", len(schedule), high=MAX_EXACT_SWEEPS)
        held, allowed = self.clamps(clamped)[0], self.allowed(clamped)
        p = allowed / allowed.sum()
        inputs = (self.states @ self.W + self.theta).T.copy()
        for temperature in map(checked_temperature, schedule):
            for i in np.flatnonzero(~held):
                pairs = p.reshape(2**i, 2, -1)  # the middle axis is unit i
                both = pairs[:, 0] + pairs[:, 1]
                pairs[:, 1] = both * units.sigmoid_in_place(
                    inputs[i].reshape(pairs.shape)[:, 0] / temperature
                )
                pairs[:, 0] = both - pairs[:, 1]
        return p

    def marginals(self, temperature: float = 1.0, clamped: Clamps = None) -> Floats:
        """The exact ``P(x_i = 1)`` of each unit."""
        return self.distribution(temperature, clamped) @ self.states

    def mean_energy(self, temperature: float = 1.0, clamped: Clamps = None) -> float:
        """The exact mean of ``E``."""
        return float(self.distribution(temperature, clamped) @ self.energy(self.states))

    def ground_states(self, clamped: Clamps = None) -> Floats:
        """The states of lowest energy, one in each row."""
        energies = np.where(self.allowed(clamped), self.energy(self.states), np.inf)
        return self.states[energies <= energies.min() + 1e-9]

    def allowed(self, clamped: Clamps) -> Bools:
        """Which states agree with the clamps."""
        held, values = self.clamps(clamped)
        return np.all(self.states[:, held] == values[held], axis=1)

    def clamps(self, clamped: Clamps) -> tuple[Bools, Floats]:
        """Which units are clamped, and their values (0 for the others)."""
        if clamped is not None and not isinstance(clamped, Mapping):
            raise InputError("clamped must map units to values, such as {0: 1, 3: 0}.")
        held, values = np.zeros(self.n_units, bool), np.zeros(self.n_units)
        for unit, value in (clamped or {}).items():
            i = checks.count("A clamped unit's number", unit, 0, self.n_units - 1)
            held[i], values[i] = True, units.mask("A clamped unit's value", [value], 1)[0]
        return held, values


def checked_temperature(temperature: float) -> float:
    return checks.real("The temperature", temperature, MIN_TEMPERATURE, MAX_TEMPERATURE)
