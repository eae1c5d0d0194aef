"""Walkers on a finite chain.

From state i, draw a uniform u and move to the first j with u < P[i, 0] + ... + P[i, j]. The share of its
time that one walker spends in a state tends to pi, even where pi_t itself never settles.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.categorical import cumulative
from mcmc_core.compiled import kernel
from mcmc_core.diagnostics.verdict import Diagnosis, diagnose
from mcmc_core.estimate import Estimate
from mcmc_core.lazy import cached_property
from mcmc_core.randomness import Seed, streams

if TYPE_CHECKING:
    from mcmc_core.finite.chain import MarkovChain

MAX_WALK_MOVES = 20_000_000  # steps times walkers
MAX_WALKERS = 10_000
GUIDE = 256  # a power of two, so that u * GUIDE is exact


@kernel
def walk_from(ends: Floats, guide: Ints, u: Floats, states: Ints) -> None:
    """``ends[i]`` holds the running sums of row i of P, and ``guide`` a state at or before the right one."""
    state = np.uint64(states[0])  # unsigned, which spares a test for negative indices at each look-up
    for t in range(len(u)):
        row = state
        state = np.uint64(guide[np.uint64(np.int64(u[t] * GUIDE)), row])
        while u[t] >= ends[row, state]:
            state += np.uint64(1)
        states[t + 1] = state


def _guide(ends: Floats) -> Ints:
    """(k, row): the state on which u = k/GUIDE falls, so that a search starts at or near its end."""
    grid = np.arange(GUIDE) / GUIDE
    return np.column_stack([row.searchsorted(grid, side="right") for row in ends]).astype(np.uint16)


@dataclass(frozen=True, eq=False)
class Walk:
    """Every walker's path, with the uniform number that decided each move."""

    chain: "MarkovChain"
    states: Ints  # (walker, step + 1), beginning with the start
    u: Floats  # (walker, step)

    @property
    def stretches(self) -> Floats:
        """(step, 2): the stretch of [0, 1) that the first walker's u fell in."""
        edges = np.pad(cumulative(self.chain.P), ((0, 0), (1, 0)))
        source, destination = self.states[0, :-1], self.states[0, 1:]
        return np.column_stack([edges[source, destination], edges[source, destination + 1]])

    @property
    def crowd(self) -> Floats:
        """(step + 1, state): the share of the walkers in each state, which estimates pi_t."""
        n_walkers, n_times = self.states.shape
        checks.count("Steps times states", n_times * len(self.chain.P), high=MAX_WALK_MOVES)
        cells = self.states + len(self.chain.P) * np.arange(n_times)
        counts = np.bincount(cells.ravel(), minlength=n_times * len(self.chain.P))
        return counts.reshape(n_times, -1) / n_walkers

    def crowd_estimates(self, exact: Floats) -> list[Estimate]:
        """The last step's shares, with the binomial error that they have if pi_t is ``exact``."""
        n_walkers = len(self.states)
        shares = np.bincount(self.states[:, -1], minlength=len(exact)) / n_walkers
        return _estimates(shares, exact * (1 - exact) / n_walkers, n_walkers)

    @cached_property
    def arrival(self) -> int | None:
        """The step at which the first walker enters a closed class, or None if it never does."""
        inside = ~np.isin(self.states[0], self.chain.transient_states)
        return int(inside.argmax()) if inside[-1] else None

    @property
    def long_run(self) -> Floats:
        """What the first walker's visit frequencies tend to, given where it has got to."""
        return self.chain.long_run(int(self.states[0, -1]))

    @property
    def visit_frequencies(self) -> list[Estimate]:
        """The first walker's share of time in each state, from its ``arrival`` on.

        The errors are those of a chain that starts in its stationary distribution, worked out from P.
        """
        path = self.states[0, self.arrival :]
        shares = np.bincount(path, minlength=len(self.chain.P)) / len(path)
        if self.arrival is None:
            return [Estimate(float(share)) for share in shares]
        return _estimates(shares, visit_variance(self.chain.P, self.long_run, len(path)), len(path))

    def diagnosis(self, state: int) -> Diagnosis:
        """The diagnostics of all the walkers' time in one state. Its exact share needs a unique pi."""
        pi = self.chain.stationary_distributions
        exact = float(pi[0, state]) if len(pi) == 1 else None
        return diagnose(self.states[:, 1:] == state, exact, f"the share of {self.chain.states[state]}")


def simulate(chain: "MarkovChain", pi_0: Floats, n_steps: int, n_walkers: int, rng: Seed) -> Walk:
    """Walkers that start from ``pi_0``, each with a stream of its own."""
    n_steps = checks.count("n_steps", n_steps)
    n_walkers = checks.count("n_walkers", n_walkers, high=MAX_WALKERS)
    checks.count("Steps times walkers", float(n_steps) * n_walkers, high=MAX_WALK_MOVES)
    ends = cumulative(chain.P)
    guide = _guide(ends)
    states = np.empty((n_walkers, n_steps + 1), dtype=np.int16)
    u = np.empty((n_walkers, n_steps))
    start_stream, *walker_streams = streams(rng, 1 + n_walkers)
    states[:, 0] = cumulative(pi_0).searchsorted(start_stream.random(n_walkers), side="right")
    for walker, stream in enumerate(walker_streams):
        walk_from(ends, guide, stream.random(out=u[walker]), states[walker])
    return Walk(chain, states, u)


def visit_variance(P: Floats, pi: Floats, n: int) -> Floats:
    """The variance of each state's share of n successive states of a stationary chain.

    With D = P - 1 pi, it is pi_i (n (1 - pi_i) + 2 sum_{t=1}^{n-1} (n - t) D^t[i, i]) / n^2.
    """
    D = P - pi
    # For m = 1, and then for ever more of n's binary digits: D^m, sum_{t<m} D^t and sum_{t<m} (m - t) D^t.
    m, power, plain, tapered = 1, D, np.eye(len(P)), np.eye(len(P))
    for digit in f"{n:b}"[1:]:
        tapered = tapered + m * plain + power @ tapered
        m, power, plain = 2 * m, power @ power, plain + power @ plain
        if digit == "1":
            m, power, plain = m + 1, power @ D, plain + power
            tapered = tapered + plain
    return pi * (n * (1 - pi) + 2 * (np.diag(tapered) - n)) / n**2


def _estimates(shares: Floats, variances: Floats, n: int) -> list[Estimate]:
    """No error is below 1/n, the smallest amount by which a share of n can change."""
    errors = np.sqrt(np.maximum(variances, 1 / n**2))
    return [Estimate(float(share), float(error)) for share, error in zip(shares, errors, strict=True)]
