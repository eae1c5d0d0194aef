"""What every sampler does before its loop: check the arguments, place the chains, and lay out the record."""

from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.chains import check_size
from mcmc_core.randomness import Seed, streams
from mcmc_core.starts import starting_points
from mcmc_core.targets.target import Target, checked_target

USUAL_ADAPTATION = 500  # steps

Record: TypeAlias = dict[str, Any]  # a run's tables, by the names of its fields


def dimension_of(target: Target) -> int:
    """The dimension of what must be a Target."""
    return checked_target(target).dim


@dataclass(frozen=True, eq=False)
class Plan:
    target: Target
    n_steps: int
    n_adapt: int
    starts: Floats  # (chain, dim)
    rngs: list[np.random.Generator]

    @classmethod
    def checked(
        cls,
        target: Target,
        n_steps: int,
        start: ArrayLike | None,
        n_chains: int,
        rng: Seed,
        n_adapt: int | None,
        usual_n_adapt: int,
        width: int = 0,
    ) -> Self:
        """``width`` is how many dimensions' worth each step records, if more than the target has."""
        n_steps, n_chains = check_size(n_steps, n_chains, max(dimension_of(target), width))
        if n_adapt is None:
            n_adapt = min(usual_n_adapt, n_steps // 2)
        n_adapt = checks.count("The number of adapting steps", n_adapt, low=0, high=n_steps - 1)
        return cls(target, n_steps, n_adapt, starting_points(target, start, n_chains), streams(rng, n_chains))

    def table(self, *shape: int, dtype: Any = float) -> NDArray[Any]:
        """Zeros, as (chain, step, *shape)."""
        return np.zeros((len(self.starts), self.n_steps, *shape), dtype)

    def proposal_record(self, *shape: int) -> Record:
        """Tables for ``shape`` Metropolis decisions at each step, in the order that the loops unpack."""
        return {
            "draws": self.table(*shape, self.target.dim),
            "proposed": self.table(*shape, self.target.dim),
            "log_ratio": self.table(*shape),
            "u": self.table(*shape),
            "accepted": self.table(*shape, dtype=bool),
            "step_sizes": self.table(*shape),
        }

    def run(self, loop: Any, record: Record, *settings: Any) -> None:
        """Call ``loop(target, x, rng, n_adapt, *settings, record)`` on each chain's rows of the record."""
        for c, (x, rng) in enumerate(zip(self.starts, self.rngs, strict=True)):
            rows = tuple(table[c] for table in record.values())
            self.target.run(loop, x.copy(), rng, self.n_adapt, *settings, rows)

    def fields(self, cost: Ints | int, setup: Ints | int) -> dict[str, Any]:
        """The fields that all runs share, given each step's evaluations and those made before the first."""
        evaluations = self.table(dtype=np.int64) + cost
        evaluations[:, 0] += setup
        return {
            "names": self.target.variables,
            "target": self.target,
            "starts": self.starts,
            "n_adapt": self.n_adapt,
            "evaluations": evaluations,
        }
