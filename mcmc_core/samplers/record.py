"""The records that these samplers share.

A sampler that tunes itself from its own past is not a Markov chain, and need not keep the target. So tuning
stops after ``n_adapt`` steps, and the draws made until then are left out of every estimate.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mcmc_core.accept import acceptance_probability
from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.chains import Chains
from mcmc_core.diagnostics.convergence import chain_mean
from mcmc_core.estimate import Estimate
from mcmc_core.lazy import cached_property
from mcmc_core.targets.target import Target


@dataclass(frozen=True, eq=False)
class SamplerRun(Chains):
    """Step ``t`` of chain ``c`` goes from ``current[c, t]`` to ``draws[c, t]``."""

    target: Target
    starts: Floats  # (chain, dim)
    n_adapt: int
    evaluations: Ints  # (chain, step): of the density, plus those of its gradient

    @cached_property
    def current(self) -> Floats:
        """(chain, step, dim): the state before each step."""
        return np.concatenate([self.starts[:, None], self.draws[:, :-1]], axis=1)

    @property
    def adapting(self) -> Bools:
        """(chain, step): which draws were made while the sampler was tuning itself."""
        return np.broadcast_to(np.arange(self.n_steps) < self.n_adapt, self.evaluations.shape)

    def kept(self, burn_in: int = 0, thin: int = 1) -> Floats:
        """Every ``thin``-th draw after both the burn-in and the adaptation, as (chain, draw, dim)."""
        return self.draws[:, self.counted(burn_in, thin)]

    def counted(self, burn_in: int = 0, thin: int = 1) -> slice:
        """The steps whose draws are kept."""
        steps = self._kept_steps(burn_in, thin)
        return slice(max(steps.start, self.n_adapt), None, steps.step)

    def to_arviz(self, burn_in: int = 0, thin: int = 1) -> Any:
        return super().to_arviz(self.counted(burn_in).start, thin)

    def step_statistics(self) -> dict[str, NDArray[Any]]:
        return {"adapting": self.adapting, "evaluations": self.evaluations}


@dataclass(frozen=True, eq=False)
class ProposalRun(SamplerRun):
    """A run in which each step proposes a point, and accepts it if ``u < A = min(1, exp(log_ratio))``."""

    proposed: Floats  # (chain, step, dim)
    log_ratio: Floats  # (chain, step), like all that follow
    u: Floats
    accepted: Bools
    step_sizes: Floats

    @property
    def acceptance_probability(self) -> Floats:
        """``A`` at each step."""
        return acceptance_probability(self.log_ratio)

    @property
    def acceptance_rate(self) -> float:
        """The share of proposals accepted after the adaptation."""
        return float(self.accepted[:, self.counted()].mean())

    def acceptance(self, burn_in: int = 0) -> Estimate:
        """The acceptance rate of the kept steps, with its Monte Carlo error."""
        return chain_mean(self.accepted[:, self.counted(burn_in)])

    def step_statistics(self) -> dict[str, NDArray[Any]]:
        return {
            **super().step_statistics(),
            **{f"proposed_{name}": self.proposed[:, :, i] for i, name in enumerate(self.names)},
            "step_size": self.step_sizes,
            "acceptance_probability": self.acceptance_probability,
            "u": self.u,
            "accepted": self.accepted,
        }
