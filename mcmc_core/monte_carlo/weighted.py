"""One weighted average from an importance sample, and how far it can be trusted."""

import math
from dataclasses import dataclass

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.diagnostics.verdict import Verdict
from mcmc_core.estimate import Estimate
from mcmc_core.lazy import cached_property
from mcmc_core.monte_carlo import spread
from mcmc_core.monte_carlo.pareto import RELIABLE, pareto_tail_index
from mcmc_core.monte_carlo.proposals import Proposal
from mcmc_core.monte_carlo.questions import FEW, Question, against_exact, doubt_about_error
from mcmc_core.monte_carlo.running import RunningEstimate, mean_estimate, running_mean
from mcmc_core.monte_carlo.weights import effective_size

_NORMALISED = 1e-3  # a Z this near to 1 is 1, with the constant typed to a few digits
_REMEDY = "Try a proposal that is wider, has heavier tails, or sits where |f| p is large."


@dataclass(frozen=True, eq=False)
class WeightedAverage:
    """``sum(w f)/sum(w)`` if self-normalised, and otherwise ``mean(w f)``."""

    question: Question
    proposal: Proposal
    values: Floats  # f at each draw; 0 where the weight is 0
    weights: Floats  # shares that sum to 1
    log_mean_weight: float
    self_normalised: bool

    @property
    def exact(self) -> float | None:
        """E[f]: NaN if it does not exist, and None if it is not known."""
        return self.question.exact

    @cached_property
    def nominal(self) -> Estimate:
        """The estimate with the textbook's standard error, whether or not that can be believed."""
        if self.self_normalised:
            return mean_estimate(self.values, self.weights)
        relative = mean_estimate(self._terms)
        return Estimate(*(float(x) for x in self._in_full([relative.value, relative.standard_error])))

    @property
    def estimate(self) -> Estimate:
        """The estimate. Its standard error is NaN where it would mislead; ``verdict`` says why."""
        return Estimate(self.nominal.value) if self._doubt else self.nominal

    @cached_property
    def running(self) -> RunningEstimate:
        """The estimate after each draw."""
        if self.self_normalised:
            running = running_mean(self.values, self.weights)
        else:
            relative = running_mean(self._terms)
            running = RunningEstimate(self._in_full(relative.value), self._in_full(relative.standard_error))
        return running.with_honest_errors(None if self.sd is None else self._true_sd, bool(self._doubt))

    @cached_property
    def sd(self) -> float | None:
        """``sqrt(N)`` times the true standard error, for the normalised target; None if it is not known."""
        return spread.weighted_sd(self.question, self.proposal, self.self_normalised)

    @property
    def variance_gain(self) -> float:
        """How many plain Monte Carlo draws one weighted draw is worth, exactly; NaN if that is not known."""
        if self.question.sd is None or self.sd is None or self._is_cut_off:
            return math.nan
        with np.errstate(all="ignore"):
            return float((np.float64(self.question.sd) / self.sd) ** 2)

    @property
    def ess(self) -> float:
        """The ESS of what this estimate sums: w if self-normalised, and otherwise ``|f| w``."""
        return effective_size(self._sizes / self._sizes.max()) if self._sizes.any() else 0.0

    @property
    def largest_share(self) -> float:
        """The share of that sum held by one draw; NaN if the sum is empty."""
        return float(self.shares.max()) if self._sizes.any() else math.nan

    @property
    def shares(self) -> Floats:
        """Each draw's share of that sum."""
        return self._sizes / (self._sizes.sum() or 1.0)

    @cached_property
    def tail_index(self) -> float:
        """The Pareto tail index of the same terms."""
        return pareto_tail_index(self._sizes)

    @property
    def verdict(self) -> Verdict:
        if not self.self_normalised and abs(self._log_z or 0.0) > _NORMALISED:
            return Verdict(
                "disagrees",
                "Plain weights need a normalised target, and this one's Z is not 1: the estimate tends to Z "
                "times the answer. Divide by the sum of the weights, so that Z cancels.",
            )
        if self._doubt:
            remedy = "" if self.exact is not None and math.isnan(self.exact) else _REMEDY
            return Verdict("unreliable", f"{self._doubt}. No error bar would be honest. {remedy}".strip())
        verdict = against_exact(self.nominal, self.exact, self.ess)
        if not verdict.trusted:
            return verdict
        weights = f"The weights are usable, with an ESS of {self.ess:,.0f} from {len(self.values):,} draws."
        if self.tail_index > RELIABLE:
            weights = f"The tail index is above {RELIABLE}, but quadrature shows that the error bar is fair."
        return Verdict("trusted", f"{weights} {verdict.sentence}")

    @cached_property
    def _doubt(self) -> str:
        if self._is_cut_off:
            return "The proposal never reaches part of the target, so the estimate is biased"
        true_error = None if self.sd is None else self._true_sd / math.sqrt(len(self.values))
        doubt = doubt_about_error(self.nominal, self.exact, true_error)
        if doubt or self.sd is not None:
            return doubt
        if self.ess < FEW:
            return f"The weights have degenerated: the draws are worth only {self.ess:.0f}"
        index = np.fmax(self.tail_index, pareto_tail_index(self._terms))
        return f"The tail index is {index:.2f}, above {RELIABLE}" if index > RELIABLE else ""

    @cached_property
    def _is_cut_off(self) -> bool:
        """Whether q misses enough of the answer to matter beside the Monte Carlo error."""
        missed = spread.unreached(self.question, self.proposal, self.self_normalised)
        if not missed or self.sd is None:
            return False
        return missed > 0.25 * self.sd / math.sqrt(len(self.values)) + 1e-9 * abs(self.exact or 0.0)

    @property
    def _log_z(self) -> float | None:
        target = self.question.target
        return target.exact.log_z if target.has_exact else None

    @property
    def _true_sd(self) -> float:
        sd = math.nan if self.sd is None else self.sd
        return sd if self.self_normalised else float(_times_exp(sd, self._log_z or 0.0))

    @cached_property
    def _terms(self) -> Floats:
        """``w f``, in units of the mean weight."""
        return len(self.weights) * self.weights * self.values

    @cached_property
    def _sizes(self) -> Floats:
        return self.weights if self.self_normalised else np.abs(self._terms)

    def _in_full(self, relative: Floats | list[float]) -> Floats:
        return _times_exp(relative, self.log_mean_weight)


def _times_exp(x: Floats | list[float] | float, log_factor: float) -> Floats:
    """``x * exp(log_factor)``, where the factor alone may overflow."""
    with np.errstate(all="ignore"):
        return np.sign(x) * np.exp(np.log(np.abs(x)) + log_factor)
