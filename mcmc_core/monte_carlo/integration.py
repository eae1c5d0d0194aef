"""Plain Monte Carlo: ``E[f] ~ mean f(x_s)`` over N independent draws, with standard error ``sd/sqrt(N)``."""

import math
from dataclasses import dataclass

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.diagnostics.verdict import Verdict
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.lazy import cached_property
from mcmc_core.monte_carlo.limits import MAX_DRAWS
from mcmc_core.monte_carlo.pareto import FINITE_VARIANCE, pareto_tail_index
from mcmc_core.monte_carlo.questions import (
    Function,
    Question,
    against_exact,
    ask,
    doubt_about_error,
)
from mcmc_core.monte_carlo.running import RunningEstimate, mean_estimate, running_mean
from mcmc_core.randomness import Seed, streams
from mcmc_core.targets.target import Target, checked_target


@dataclass(frozen=True, eq=False)
class Average:
    """The average of f over independent draws from a target."""

    question: Question
    draws: Floats
    values: Floats  # f at each draw

    @property
    def exact(self) -> float | None:
        """E[f]: NaN if it does not exist, and None if it is not known."""
        return self.question.exact

    @cached_property
    def nominal(self) -> Estimate:
        """The mean with ``sd/sqrt(N)``, whether or not that can be believed."""
        return mean_estimate(self.values)

    @property
    def estimate(self) -> Estimate:
        """The mean. Its standard error is NaN where it would mislead; ``verdict`` says why."""
        return Estimate(self.nominal.value) if self._doubt else self.nominal

    @property
    def true_errors(self) -> Floats:
        """``sd/sqrt(n)`` for n = 1 ... N, from the exact sd; NaN if that is infinite or unknown."""
        sd = self.question.sd
        return (math.nan if sd in (None, math.inf) else sd) / np.sqrt(np.arange(1, len(self.values) + 1))

    @cached_property
    def running(self) -> RunningEstimate:
        """The estimate after each draw."""
        return running_mean(self.values).with_honest_errors(self.question.sd, bool(self._doubt))

    @property
    def running_sd(self) -> Floats:
        """The standard deviation of f after each draw. If the variance is infinite, it keeps jumping up."""
        return running_mean(self.values).standard_error * np.sqrt(np.arange(1, len(self.values) + 1))

    @property
    def verdict(self) -> Verdict:
        if self._doubt:
            return Verdict("unreliable", f"{self._doubt}. No error bar would be honest.")
        # An indicator's error rests on the rarer of its two outcomes.
        n_others = int(np.count_nonzero(self.values != np.median(self.values)))
        return against_exact(self.nominal, self.exact, n_others or len(self.values))

    @cached_property
    def _doubt(self) -> str:
        sd = self.question.sd
        doubt = doubt_about_error(self.nominal, self.exact, sd and sd / math.sqrt(len(self.values)))
        if doubt or sd is not None:
            return doubt
        if self.nominal.standard_error == 0:
            return "Every draw gave the same f, which may only mean that the others are rare"
        if (index := pareto_tail_index(self.values - np.median(self.values))) > FINITE_VARIANCE:
            return (
                f"The tail index of f is {index:.2f}, above {FINITE_VARIANCE}, so its variance looks infinite"
            )
        return ""


def plain_monte_carlo(
    target: Target, f: Function = None, n_draws: int = 10_000, *, rng: Seed = None
) -> Average:
    """Estimate E[f] from exact draws of a one-dimensional target, made by inverting its cdf."""
    n_draws = checks.count("n_draws", n_draws, high=MAX_DRAWS)
    return average(ask(checked_target(target), f), n_draws, streams(rng, 1)[0])


def average(question: Question, n_draws: int, rng: np.random.Generator) -> Average:
    if question.target.dim != 1:
        raise InputError("Exact draws need a target in one variable. In more, use importance_sample.")
    draws = question.target.exact.quantile(rng.random(n_draws))
    return Average(question, draws, question.values(draws))
