"""The samplers that can enter a race, and how each is held to a budget of evaluations.

One evaluation is one value of the density or one gradient. A gradient by finite differences is charged as the
densities that it takes. Every entrant spends about a fifth of the budget warming up, whether it tunes or not.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.arrays import Floats, Ints
from mcmc_core.targets.target import Target

WARM_UP = 0.2  # of the budget
_FIRST_TRY = 8  # steps


@dataclass(frozen=True)
class Entrant:
    title: str
    sampler: str  # its public name, so that only the samplers that race are loaded
    adapts: bool = True
    is_steady: bool = False  # whether all of its steps cost the same
    options: Mapping[str, Any] = field(default_factory=dict)

    def run(self, target: Target, n_steps: int, n_warm: int, start: Floats, seed: int) -> Any:
        options = {**self.options, "n_adapt": n_warm} if self.adapts else self.options
        return getattr(mc, self.sampler)(target, n_steps, start=start, rng=seed, **options)


ENTRANTS = {
    "metropolis": Entrant(
        "Random walk", "adaptive_metropolis", is_steady=True, options={"learn_shape": False}
    ),
    "gibbs": Entrant("Gibbs", "gibbs", adapts=False),
    "slice": Entrant("Slice sampling", "slice_sample"),
    "adaptive": Entrant("Adaptive Metropolis", "adaptive_metropolis", is_steady=True),
    "evolution": Entrant("Differential evolution", "differential_evolution", adapts=False, is_steady=True),
    "tempering": Entrant("Parallel tempering", "parallel_tempering", is_steady=True),
    "mala": Entrant("MALA", "mala", is_steady=True),
    "hmc": Entrant("HMC", "hmc"),
    "nuts": Entrant("NUTS", "nuts"),
}


@dataclass(frozen=True, eq=False)
class Spending:
    """The part of a run that the budget paid for."""

    draws: Floats  # (chain, step, dim); only a population has more than one chain
    spent: Ints  # (step,): evaluations by the end of each step
    n_warm: int  # steps
    divergent: Ints  # the steps that diverged after the warm-up

    @property
    def kept(self) -> Floats:
        return self.draws[:, self.n_warm :]

    @property
    def warm_up_cost(self) -> int:
        return int(self.spent[: self.n_warm].max(initial=0))


def spend(entrant: Entrant, target: Target, budget: int, start: Floats, seed: int) -> Spending:
    """Run for as many steps as the budget allows.

    Unless all steps cost the same, their cost is not known beforehand. So trial runs find the length of the
    warm-up, and then the run is lengthened until it overspends, and cut back. A longer run begins like a
    shorter one.
    """

    def trial(n_steps: int, n_warm: int) -> tuple[Any, Ints]:
        run = entrant.run(target, n_steps, n_warm, start, seed)
        return run, run.evaluations.sum(axis=0).cumsum()

    if entrant.is_steady:
        first, each = np.diff(trial(2, 1)[1], prepend=0).tolist()  # the first step also pays for the set-up
        n_warm, _ = _warm_up(lambda n: first + (n - 1) * each, budget)
        n_steps = (budget - first) // each + 2
    else:
        n_warm, cost = _warm_up(lambda n: int(trial(n + 1, n)[1][n - 1]), budget)
        n_steps = math.ceil(1.05 * n_warm * budget / cost) + n_warm // 50 + 1

    run, spent = trial(max(n_steps, n_warm + 1), n_warm)
    while spent[-1] < budget:
        rate = (spent[-1] - spent[n_warm - 1]) / (len(spent) - n_warm)
        run, spent = trial(len(spent) + math.ceil(1.2 * (budget - spent[-1]) / rate), n_warm)

    n = int(np.searchsorted(spent, budget, side="right"))
    diverged = np.flatnonzero(run.divergent[0, :n]) if hasattr(run, "divergent") else np.zeros(0, dtype=int)
    return Spending(run.draws[:, :n], spent[:n], min(n_warm, n), diverged[diverged >= n_warm])


def _warm_up(cost_of: Callable[[int], int], budget: int) -> tuple[int, int]:
    """The length of a warm-up that takes about its share of the budget, and its cost."""
    n, goal = _FIRST_TRY, WARM_UP * budget
    costs: dict[int, int] = {}
    while n not in costs and len(costs) < 10:
        costs[n] = cost_of(n)
        if not 0.95 < costs[n] / goal < 1.05:
            n = max(round(n * min(goal / costs[n], 20)), 1)
    return min(costs.items(), key=lambda tried: abs(tried[1] - goal))
