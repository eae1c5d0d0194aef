"""Gibbs sampling in a Boltzmann machine, one unit at a time.

    P(x_i = 1 | the rest) = sigmoid((sum_j w_ij x_j + theta_i) / T)

Each new value is used at once. Lowering ``T`` as the chain runs is simulated annealing: it ends in a valley
of the energy, which is how the network recalls a pattern.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.boltzmann import units
from mcmc_core.boltzmann.machine import BoltzmannMachine, Clamps, checked_temperature
from mcmc_core.boltzmann.units import chance
from mcmc_core.chains import Chains
from mcmc_core.compiled import kernel
from mcmc_core.diagnostics.verdict import Diagnosis, diagnose
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.lazy import cached_property
from mcmc_core.randomness import Seed, streams

MAX_MACHINE_SWEEPS = 200_000
MAX_MACHINE_CHAINS = 200
MAX_MACHINE_UPDATES = 5_000_000  # sweeps x units x chains

_RARE = 10  # a unit expected to take its rarer value fewer times than this cannot be judged


@dataclass(frozen=True, eq=False)
class BoltzmannRun(Chains):
    """``draws`` holds the state after each sweep. The other arrays are (chain, sweep, free unit)."""

    machine: BoltzmannMachine
    clamped: dict[int, int]
    synchronous: bool
    free: Ints  # the units that a sweep visits, in order
    starts: Floats  # (chain, unit)
    temperatures: Floats  # (sweep,)
    u: Floats  # the unit comes on if u < p_on

    @cached_property
    def inputs(self) -> Floats:
        """``sum_j w_ij x_j + theta_i`` at each update."""
        after = self.state_numbers[..., None]
        before = np.concatenate([units.numbers_of(self.starts)[:, None, None], after[:, :-1]], axis=1)
        waiting = 2 ** (self.dim - self.free) - 1  # the bits of the units that the sweep has yet to visit
        seen = before if self.synchronous else (before & waiting) | (after & ~waiting)
        return input_table(self.machine.W, self.machine.theta, self.machine.states)[self.free, seen]

    @cached_property
    def p_on(self) -> Floats:
        return units.sigmoid(self.inputs / self.temperatures[:, None])

    @cached_property
    def state_numbers(self) -> Ints:
        """Each sweep's row in ``machine.states``, shape (chain, sweep)."""
        return units.numbers_of(self.draws)

    @property
    def energies(self) -> Floats:
        """``E`` after each sweep, shape (chain, sweep)."""
        return self.machine.energy(self.machine.states)[self.state_numbers]

    def step_statistics(self) -> dict[str, np.ndarray]:
        return {"energy": self.energies, "temperature": np.tile(self.temperatures, (self.n_chains, 1))}

    def states_by_update(self, chain: int = 0) -> Floats:
        """One chain's state after each single unit's update, shape (sweep x free unit, unit)."""
        after = self.draws[checks.count("chain", chain, 0, self.n_chains - 1)]
        before = np.vstack([self.starts[chain], after[:-1]])
        is_new = np.arange(self.dim) <= self.free[:, None]
        return np.where(is_new, after[:, None], before[:, None]).reshape(-1, self.dim)

    def frequencies(self, burn_in: int = 0) -> Floats:
        """The share of sweeps that ended in each state, over all chains."""
        numbers = units.numbers_of(self.kept(burn_in)).ravel()
        return np.bincount(numbers, minlength=len(self.machine.states)) / numbers.size

    def distance(self, burn_in: int = 0) -> float:
        """The total variation distance from the exact distribution at the last temperature."""
        exact = self.machine.distribution(self.temperatures[-1], self.clamped)
        return float(np.abs(self.frequencies(burn_in) - exact).sum() / 2)

    def diagnose_state(self, number: int, burn_in: int = 0) -> Diagnosis:
        """The estimate of one state's probability. ``number`` is its row in ``machine.states``."""
        number = checks.count("The state's number", number, 0, len(self.machine.states) - 1)
        exact = float(self.machine.distribution(self.temperatures[-1], self.clamped)[number])
        return diagnose(units.numbers_of(self.kept(burn_in)) == number, exact, f"P({number:0{self.dim}b})")

    def ground_state_share(self) -> Estimate:
        """The share of chains that end in a state of the lowest energy: those that recalled a pattern."""
        lowest = units.numbers_of(self.machine.ground_states(self.clamped))
        return units.share(np.isin(self.state_numbers[:, -1], lowest))

    def diagnoses(self, burn_in: int = 0) -> list[Diagnosis]:
        """The energy and each free unit, beside their exact means at the last temperature."""
        temperature, kept = self.temperatures[-1], self.kept(burn_in)
        exact = self.machine.distribution(temperature, self.clamped)
        energies = self.machine.energy(self.machine.states)
        found = []
        if np.ptp(energies[self.machine.allowed(self.clamped)]) > 0:
            found.append(
                diagnose(energies[units.numbers_of(kept)], float(exact @ energies), "the mean energy")
            )
        for i, p in zip(self.free, (exact @ self.machine.states)[self.free], strict=True):
            if min(p, 1 - p) * kept[..., i].size >= _RARE or not found or abs(kept[..., i].mean() - p) > 0.05:
                found.append(diagnose(kept[..., i], float(p), f"P(x{i + 1} = 1)"))
        return found


def boltzmann_gibbs(
    machine: BoltzmannMachine,
    n_sweeps: int = 1_000,
    *,
    temperature: float = 1.0,
    cool_to: float | None = None,
    clamped: Clamps = None,
    start: ArrayLike | None = None,
    n_chains: int = 4,
    synchronous: bool = False,
    rng: Seed = None,
) -> BoltzmannRun:
    """Sweep over the units that are not clamped. Without ``start``, each chain starts at random.

    With ``cool_to``, the temperature falls to it by the same factor at every sweep. ``synchronous`` is a
    mistake, for comparison: every unit is updated from the state before the sweep.
    """
    units.check_kind("machine", machine, BoltzmannMachine)
    n_sweeps = checks.count("n_sweeps", n_sweeps, high=MAX_MACHINE_SWEEPS)
    n_chains = checks.count("n_chains", n_chains, high=MAX_MACHINE_CHAINS)
    if n_sweeps * n_chains * machine.n_units > MAX_MACHINE_UPDATES:
        raise InputError(
            f"Sweeps x units x chains passes {MAX_MACHINE_UPDATES:,}. Use fewer sweeps or chains."
        )
    temperatures = np.full(n_sweeps, checked_temperature(temperature))
    if cool_to is not None:
        temperatures = np.geomspace(checked_temperature(cool_to), temperature, n_sweeps)[::-1].copy()
    synchronous = checks.flag("synchronous", synchronous)
    held, values = machine.clamps(clamped)
    free = np.flatnonzero(~held)
    if not free.size:
        raise InputError("Every unit is clamped, so there is nothing to sample. Free at least one.")

    randoms = streams(rng, n_chains)
    starts = np.array([random.random(machine.n_units) < 0.5 for random in randoms])
    if start is not None:
        starts[:] = units.mask("start", start, machine.n_units)
    starts = np.where(held, values, starts)
    u = np.empty((n_chains, n_sweeps, len(free)))
    for random, uniforms in zip(randoms, u, strict=True):
        random.random(out=uniforms)
    numbers = run_chains(
        machine.W, machine.theta, machine.states, units.numbers_of(starts), free, temperatures, u, synchronous
    )
    return BoltzmannRun(
        draws=machine.states.take(numbers, axis=0),
        names=tuple(f"x{i + 1}" for i in range(machine.n_units)),
        machine=machine,
        clamped={int(i): int(values[i]) for i in np.flatnonzero(held)},
        synchronous=synchronous,
        free=free,
        starts=starts,
        temperatures=temperatures,
        u=u,
    )


def input_table(W: Floats, theta: Floats, states: Floats) -> Floats:
    """``sum_j w_ij x_j + theta_i`` as (unit, state). So few units have few enough states to list."""
    inputs = W @ states.T
    inputs += theta[:, None]
    return inputs


def run_chains(
    W: Floats,
    theta: Floats,
    states: Floats,
    starts: Ints,
    free: Ints,
    temperatures: Floats,
    u: Floats,
    synchronous: bool,
) -> Ints:
    """Each chain's state after each sweep, by its number. At one temperature, ``p`` is listed too."""
    is_steady = bool((temperatures == temperatures[0]).all())
    if is_steady:
        table = units.sigmoid_in_place(input_table(W / temperatures[0], theta / temperatures[0], states))
    else:
        table = input_table(W, theta, states)
    numbers = np.empty(u.shape[:2], np.int64)
    sweeps(table, is_steady, starts.copy(), free, temperatures, u, synchronous, numbers)
    return numbers


@kernel
def sweeps(
    table: Floats,  # (unit, state): P(x_i = 1 | the rest) if is_steady, and otherwise the unit's input
    is_steady: bool,
    x: Ints,  # each chain's state, as a number whose binary digits are the units
    free: Ints,
    temperatures: Floats,
    u: Floats,
    synchronous: bool,
    numbers: Ints,
) -> None:
    p = np.empty(len(x))
    for sweep in range(len(temperatures)):
        for chain in range(len(x)):
            numbers[chain, sweep] = x[chain]
        seen = numbers[:, sweep] if synchronous else x  # the mistake: no unit sees another's new value
        for turn, i in enumerate(free):
            digit = 1 << (len(table) - 1 - i)
            if not is_steady:
                for chain in range(len(x)):
                    p[chain] = table[i, seen[chain]]
                for chain in range(len(x)):
                    p[chain] = chance(p[chain] * (1 / temperatures[sweep]))
            for chain in range(len(x)):
                is_on = u[chain, sweep, turn] < (table[i, seen[chain]] if is_steady else p[chain])
                x[chain] = x[chain] & ~digit | digit * is_on
        for chain in range(len(x)):
            numbers[chain, sweep] = x[chain]
