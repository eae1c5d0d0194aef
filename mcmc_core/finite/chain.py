"""A finite Markov chain, and everything about it that can be worked out exactly.

P[i, j] is the probability of moving from i to j, so each row sums to 1 and pi_t = pi_0 P^t. A distribution
is stationary if pi P = pi. One closed class makes pi unique; if that class is also aperiodic, every start
converges to pi, in the end at the rate |lambda_2|^t. Detailed balance, pi_i P_ij = pi_j P_ji, is enough
for stationarity but is not needed for it.
"""

import math
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.categorical import UNNOTICED, distinct_names, normalise_rows, sums_to_one
from mcmc_core.errors import InputError
from mcmc_core.finite import structure
from mcmc_core.finite.stationary import absorption_probabilities, stationary_distribution
from mcmc_core.finite.walk import Walk, simulate
from mcmc_core.lazy import cached_property
from mcmc_core.randomness import Seed

MAX_STATES = 300
MAX_EVOLUTION_STEPS = 10_000
NEGLIGIBLE = 1e-12  # a smaller distance is lost in rounding

Start: TypeAlias = int | str | Sequence[float] | Floats  # a state's number or name, or a distribution


@dataclass(frozen=True, eq=False)
class Evolution:
    """pi_t = pi_0 P^t, beside the stationary distribution that belongs to this start."""

    distributions: Floats  # (step, state), beginning with pi_0
    stationary: Floats
    second_eigenvalue: float

    @property
    def distance(self) -> Floats:
        """The total variation distance from each pi_t to the stationary distribution."""
        return total_variation(self.distributions, self.stationary)

    @property
    def eigenvalue_rate(self) -> Floats:
        """The first distance times |lambda_2|^t: the slope that ``distance`` ends up with, at worst."""
        return self.distance[0] * self.second_eigenvalue ** np.arange(len(self.distributions))

    @property
    def measured_rate(self) -> float:
        """The factor by which the distance shrank per step, late in the run but above rounding noise."""
        distance = self.distance
        last = int(np.flatnonzero(distance > NEGLIGIBLE).max(initial=0))
        has_dropped_to_zero = last < len(distance) - 1 and distance[last] > math.sqrt(NEGLIGIBLE)
        if last == 0 or has_dropped_to_zero:
            return 0.0 if distance[0] > NEGLIGIBLE else math.nan
        return float((distance[last] / distance[last // 2]) ** (1 / (last - last // 2)))

    def steps_to_within(self, distance: float) -> int | None:
        """The first step that is this close to stationarity, or None if there is none."""
        close = np.flatnonzero(self.distance <= checks.positive("distance", distance))
        return int(close[0]) if close.size else None


class MarkovChain:
    """The chain with transition matrix ``P[from][to]``. States are named 0, 1, ... unless given names.

    Rows that are off by rounding are normalised; ``rounded_rows`` maps their states to their old sums.
    """

    def __init__(self, P: ArrayLike, states: Iterable[object] | None = None) -> None:
        matrix = checks.finite_array("The transition matrix", P, ndim=2)
        n_rows, n_columns = matrix.shape
        if n_rows != n_columns:
            raise InputError(
                f"The transition matrix has {n_rows} rows and {n_columns} columns. "
                "It needs one row and one column for each state."
            )
        checks.count("The number of states", n_rows, high=MAX_STATES)
        self.states = distinct_names("The states", range(n_rows) if states is None else states)
        if len(self.states) != n_rows:
            raise InputError(f"There are {len(self.states)} names for {n_rows} states. Give each one name.")
        _refuse_transposed(matrix)
        self.P, rounded = normalise_rows(matrix, lambda row: f"The row of state {self.states[row]!r}")
        self.P.flags.writeable = False
        self.rounded_rows = {self.states[row]: total for row, total in rounded.items()}

    def __repr__(self) -> str:
        return f"MarkovChain(states={reprlib.repr(self.states)})"

    @cached_property
    def closed_classes(self) -> tuple[Ints, ...]:
        """The sets of states that a walker never leaves, and within which it can go anywhere."""
        return structure.closed_classes(self.P)

    @property
    def transient_states(self) -> Ints:
        """The states that a walker sooner or later leaves for good."""
        return np.setdiff1d(np.arange(len(self.P)), np.concatenate(self.closed_classes))

    @property
    def is_irreducible(self) -> bool:
        return len(self.closed_classes[0]) == len(self.P)

    @cached_property
    def periods(self) -> tuple[int, ...]:
        """The period of each closed class."""
        return tuple(structure.period(self._within(members)) for members in self.closed_classes)

    @property
    def is_periodic(self) -> bool:
        return max(self.periods) > 1

    @cached_property
    def stationary_distributions(self) -> Floats:
        """(closed class, state). The stationary distributions are these rows and their mixtures."""
        rows = np.zeros((len(self.closed_classes), len(self.P)))
        for row, members in zip(rows, self.closed_classes, strict=True):
            row[members] = stationary_distribution(self._within(members))
        return rows

    def flows(self, start: Start | None = None) -> Floats:
        """pi_i P_ij, under the long run from ``start``, or with each closed class weighted alike."""
        pi = self.stationary_distributions.mean(axis=0) if start is None else self.long_run(start)
        return pi[:, None] * self.P

    @property
    def unbalanced_pairs(self) -> Ints:
        """The pairs i < j whose flows differ, the largest difference first."""
        flows = self.flows()
        difference = np.abs(flows - flows.T)
        pairs = np.argwhere(np.triu(difference > 1e-9 * (flows + flows.T) + 1e-300))
        return pairs[np.argsort(-difference[pairs[:, 0], pairs[:, 1]].round(12), kind="stable")]

    @property
    def is_reversible(self) -> bool:
        """Whether detailed balance holds under every stationary distribution."""
        return len(self.unbalanced_pairs) == 0

    @cached_property
    def second_eigenvalue(self) -> float:
        """|lambda_2|: the largest modulus left once each closed class's eigenvalue 1 is set aside."""
        if self.is_periodic:
            return 1.0
        if self.is_irreducible and self.is_reversible:  # a symmetric twin has the same eigenvalues, stably
            moduli = np.abs(np.linalg.eigvalsh(np.sqrt(self.P * self.P.T))[:-1])
        else:
            moduli = np.abs(np.linalg.eigvals(self.P - self._long_runs))
        modulus = moduli.max(initial=0)
        return 0.0 if modulus < 1e-14 else min(float(modulus), 1.0)

    def start_distribution(self, start: Start) -> Floats:
        """pi_0, from a state's number, a state's name, or a probability for each state."""
        if isinstance(start, str):
            start = self.states.index(checks.one_of("start", start, self.states))
        if not isinstance(start, Iterable):
            return np.eye(len(self.P))[checks.count("start", start, 0, len(self.P) - 1)]
        pi_0 = checks.finite_array("start", start, ndim=1)
        if len(pi_0) != len(self.P):
            raise InputError(f"start has {len(pi_0)} probabilities, but there are {len(self.P)} states.")
        return normalise_rows(pi_0[None], lambda _: "start")[0][0]

    def long_run(self, start: Start = 0) -> Floats:
        """The stationary distribution that the average of pi_0, ..., pi_t approaches from this start."""
        return self.start_distribution(start) @ self._long_runs

    def evolve(self, n_steps: int, start: Start = 0) -> Evolution:
        """pi_0, pi_0 P, ..., pi_0 P^n_steps."""
        n_steps = checks.count("n_steps", n_steps, high=MAX_EVOLUTION_STEPS)
        pi = np.empty((n_steps + 1, len(self.P)))
        pi[0] = self.start_distribution(start)
        for t in range(n_steps):
            pi[t + 1] = pi[t] @ self.P
        return Evolution(pi, self.long_run(start), self.second_eigenvalue)

    def simulate(self, n_steps: int, start: Start = 0, n_walkers: int = 1, rng: Seed = None) -> Walk:
        """Independent walkers, each making ``n_steps`` moves."""
        return simulate(self, self.start_distribution(start), n_steps, n_walkers, rng)

    @cached_property
    def _long_runs(self) -> Floats:
        return absorption_probabilities(self.P, self.closed_classes) @ self.stationary_distributions

    def _within(self, members: Ints) -> Floats:
        return self.P[np.ix_(members, members)]


def total_variation(p: Floats, q: Floats) -> Floats:
    """Half the summed difference along the last axis: the most that p and q disagree on any event."""
    return np.abs(p - q).sum(axis=-1) / 2


def _refuse_transposed(matrix: Floats) -> None:
    if matrix.min() < 0 or matrix.max() > 1:
        return
    rows_off, columns_off = (np.abs(matrix.sum(axis=axis) - 1).max() for axis in (1, 0))
    only_columns_are_exact = columns_off <= UNNOTICED < rows_off
    if only_columns_are_exact or (sums_to_one(matrix.T).all() and not sums_to_one(matrix).all()):
        raise InputError(
            "The columns of this matrix sum to 1, but its rows do not. Here row i holds the probabilities "
            "of moving from state i, so transpose the matrix."
        )
