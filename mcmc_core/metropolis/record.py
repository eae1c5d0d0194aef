"""A Metropolis-Hastings run, with the numbers behind every decision."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from mcmc_core.accept import acceptance_probability
from mcmc_core.arrays import Bools, Floats
from mcmc_core.chains import Chains
from mcmc_core.diagnostics.convergence import chain_mean
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.lazy import cached_property
from mcmc_core.metropolis.proposals import Proposal
from mcmc_core.starts import log_densities
from mcmc_core.targets.target import Target

Mistake = Literal["drop_rejected", "no_hastings", "redraw", "keep_burn_in"]
MISTAKES: tuple[Mistake, ...] = get_args(Mistake)


@dataclass(frozen=True, eq=False)
class MetropolisRun(Chains):
    """Step ``t`` of chain ``c`` goes from ``current[c, t]`` to ``draws[c, t]``."""

    target: Target
    proposal: Proposal
    mistake: Mistake | None
    starts: Floats  # (chain, dim)
    proposed: Floats  # (chain, step, dim)
    log_p_proposed: Floats  # (chain, step), like all that follow
    log_ratio: Floats
    u: Floats
    accepted: Bools
    redrawn: Bools  # only ever under the mistake "redraw"

    @property
    def acceptance_rate(self) -> float:
        """The share of all proposals that were accepted, burn-in included."""
        return float(self.accepted.mean())

    def acceptance(self, burn_in: int = 0) -> Estimate:
        """The acceptance rate after the burn-in, with its Monte Carlo error."""
        return chain_mean(self.accepted[:, self._kept_steps(burn_in, 1)])

    @property
    def acceptance_probability(self) -> Floats:
        """``A`` at each step."""
        return acceptance_probability(self.log_ratio)

    @cached_property
    def current(self) -> Floats:
        """(chain, step, dim): the state before each step."""
        return np.concatenate([self.starts[:, None], self.draws[:, :-1]], axis=1)

    @cached_property
    def log_p_starts(self) -> Floats:
        return log_densities(self.target, self.starts)

    @cached_property
    def log_p_current(self) -> Floats:
        """log p~ before each step: that of the latest accepted proposal, or of the start."""
        return self._log_p[:, :-1]

    @cached_property
    def log_q_forward(self) -> Floats:
        """``log q(x' | x)``."""
        return self.proposal.log_density(self.proposed, self.current)

    @cached_property
    def log_q_backward(self) -> Floats:
        """``log q(x | x')``."""
        return self.proposal.log_density(self.current, self.proposed)

    @property
    def log_weights(self) -> tuple[Floats, Floats]:
        """The logs of ``p~(x') / q(x' | x)`` and ``p~(x) / q(x | x')``, the weights that ``A`` compares."""
        with np.errstate(invalid="ignore"):
            return self.log_p_proposed - self.log_q_forward, self.log_p_current - self.log_q_backward

    def counted(self, burn_in: int = 0, thin: int = 1) -> Bools:
        """(chain, step): which draws count towards an estimate, under this run's mistake if it has one."""
        steps = self._kept_steps(0 if self.mistake == "keep_burn_in" else burn_in, thin)
        counted = np.zeros_like(self.accepted)
        counted[:, steps] = True
        if self.mistake == "drop_rejected":
            counted &= self.accepted
            counted &= counted.cumsum(axis=1) <= counted.sum(axis=1).min()  # chains must be equally long
        return counted

    def kept(self, burn_in: int = 0, thin: int = 1) -> Floats:
        """The draws that count, as (chain, draw, dim)."""
        if self.mistake not in ("drop_rejected", "keep_burn_in"):
            return super().kept(burn_in, thin)
        draws = self.draws[self.counted(burn_in, thin)]
        if draws.size == 0:
            raise InputError(
                "A chain accepted nothing, so dropping its rejected steps leaves no draws. "
                "Use a smaller step size or more steps."
            )
        return draws.reshape(self.n_chains, -1, self.dim)

    def step_statistics(self) -> dict[str, NDArray[Any]]:
        return {
            **{f"proposed_{name}": self.proposed[:, :, i] for i, name in enumerate(self.names)},
            "acceptance_probability": self.acceptance_probability,
            "u": self.u,
            "accepted": self.accepted,
            "lp": self._log_p[:, 1:],  # ArviZ's name for the log-density of the draw
        }

    @cached_property
    def _log_p(self) -> Floats:
        candidates = np.column_stack([self.log_p_starts, self.log_p_proposed])
        taken = np.column_stack([np.ones(self.n_chains, dtype=bool), self.accepted])
        latest = np.maximum.accumulate(taken * np.arange(self.n_steps + 1), axis=1)
        return np.take_along_axis(candidates, latest, axis=1)
