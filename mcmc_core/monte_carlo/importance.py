"""Importance sampling: draw from q, and make up for it with the weights ``w = p~/q``.

    plain:            E[f] ~ mean(w f)          right only if p~ is normalised
    self-normalised:  E[f] ~ sum(w f)/sum(w)    Z cancels; the default
    Z ~ mean(w),      ESS = sum(w)^2/sum(w^2)

Bishop (2006), sections 11.1.4 and 11.1.5.
"""

import math
from dataclasses import dataclass

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.categorical import cumulative
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.guide_table import stretches_of
from mcmc_core.lazy import cached_property
from mcmc_core.monte_carlo.limits import CHUNK, MAX_DRAWS
from mcmc_core.monte_carlo.pareto import pareto_tail_index
from mcmc_core.monte_carlo.proposals import Proposal, as_proposal, draw, log_proposal
from mcmc_core.monte_carlo.questions import Function, Question, ask
from mcmc_core.monte_carlo.running import mean_estimate
from mcmc_core.monte_carlo.weighted import WeightedAverage
from mcmc_core.monte_carlo.weights import effective_size, normalise
from mcmc_core.randomness import Seed, streams
from mcmc_core.targets.target import Target, checked_target


def weigh_draws(target: Target, proposal: Proposal, n: int, rng: Seed) -> tuple[Floats, Floats]:
    """Draws from q, and the logarithms of their weights."""
    x = draw(proposal, n, target.dim, streams(rng, 1)[0])
    log_w = target.log_density(x)
    with np.errstate(invalid="ignore"):
        for start in range(0, n, CHUNK):
            log_w[start : start + CHUNK] -= log_proposal(proposal, x[start : start + CHUNK])
    # A draw can round onto a point where q is 0 or undefined. It stands for no mass.
    log_w[~(log_w < math.inf)] = -math.inf
    return x, log_w


@dataclass(frozen=True, eq=False)
class Resample:
    """Draws picked again, with replacement, in proportion to their weights."""

    picks: Ints  # which of the weighted draws each one is
    samples: Floats

    @cached_property
    def is_new(self) -> Bools:
        """Whether each pick is the first of its draw."""
        first = np.zeros(len(self.picks), dtype=bool)
        first[np.unique(self.picks, return_index=True)[1]] = True
        return first

    @property
    def n_distinct(self) -> int:
        return int(self.is_new.sum())

    def estimate(self, weighted: WeightedAverage) -> Estimate:
        """The plain mean of f over the picks. The noise of picking adds to that of the weighted average."""
        picked = mean_estimate(weighted.values[self.picks])
        return Estimate(
            picked.value, float(np.hypot(picked.standard_error, weighted.estimate.standard_error))
        )


@dataclass(frozen=True, eq=False)
class ImportanceRun:
    """Weighted draws."""

    target: Target
    proposal: Proposal
    draws: Floats  # (draw,), or (draw, dim) in more than one dimension
    log_weights: Floats  # log p~ - log q
    weights: Floats  # shares that sum to 1
    log_z: float  # log mean(w)

    @property
    def ess(self) -> float:
        """The effective sample size. It can look healthy when the largest weights have not been met yet."""
        return effective_size(self.weights)

    @property
    def largest_weight(self) -> float:
        """The share of the total weight held by one draw."""
        return float(self.weights.max())

    @cached_property
    def tail_index(self) -> float:
        """The Pareto tail index of the weights. Above 0.7 they cannot be relied on."""
        return pareto_tail_index(self.weights)

    @property
    def exact_ess(self) -> float | None:
        """``N/E[(p/q)^2]``, the ESS of a long run scaled to this one; None if quadrature cannot tell."""
        sd = self._mean_weight.sd
        return None if sd is None else len(self.draws) / (1 + sd * sd)

    @property
    def z(self) -> Estimate:
        """The mean weight, which estimates Z. Use ``log_z`` where Z underflows or overflows."""
        return self._mean_weight.estimate

    def average(self, f: Function | Question = None, self_normalised: bool = True) -> WeightedAverage:
        """The weighted average of f, with its diagnostics."""
        self_normalised = checks.flag("self_normalised", self_normalised)
        question = ask(self.target, f)
        counts = self.weights > 0  # f need not be defined where the target is 0
        values = np.zeros(len(self.draws))
        values[counts] = question.values(self.draws[counts])
        return WeightedAverage(question, self.proposal, values, self.weights, self.log_z, self_normalised)

    def estimate(self, f: Function = None, self_normalised: bool = True) -> Estimate:
        """E[f], by default the mean. The standard error is NaN where it would mislead."""
        return self.average(f, self_normalised).estimate

    def resample(self, n_samples: int | None = None, *, rng: Seed = None) -> Resample:
        """Sampling-importance-resampling: unweighted draws that follow the target more closely as N grows."""
        n = len(self.draws) if n_samples is None else n_samples
        n = checks.count("n_samples", n, high=MAX_DRAWS // self.target.dim)
        # A stream apart, so that the seed that made the draws can be used again here.
        picks = stretches_of(streams(rng, 2)[1].random(n), cumulative(self.weights))
        return Resample(picks, self.draws.take(picks, axis=0))

    @cached_property
    def _mean_weight(self) -> WeightedAverage:
        return self.average("1" if self.target.dim == 1 else lambda x: 1.0, self_normalised=False)


def importance_sample(
    target: Target, proposal: Proposal, n_draws: int = 10_000, *, rng: Seed = None
) -> ImportanceRun:
    """Draw ``n_draws`` points from the proposal, and weigh them."""
    proposal = as_proposal(proposal, checked_target(target).dim)
    n_draws = checks.count("n_draws", n_draws, high=MAX_DRAWS // target.dim)
    draws, log_weights = weigh_draws(target, proposal, n_draws, rng)
    if log_weights.max() == -math.inf:
        raise InputError(
            "Every draw fell where the target is 0, so every weight is 0. "
            "Move the proposal onto the target, or take more draws."
        )
    return ImportanceRun(target, proposal, draws, log_weights, *normalise(log_weights))
