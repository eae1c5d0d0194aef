"""A fair race: one target, one start, and the same budget of evaluations for every sampler.

The winner has the most effective draws for its evaluations. But ESS is measured from the draws alone, and a
chain that stays in one mode looks excellent. So a sampler that missed a mode, or whose means are further
from the exact answers than its own ESS allows, cannot win.
"""

import math
import reprlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.comparison import significant
from mcmc_core.diagnostics.convergence import MIN_DRAWS
from mcmc_core.diagnostics.verdict import ENOUGH_ESS, Verdict
from mcmc_core.errors import InputError
from mcmc_core.lazy import cached_property
from mcmc_core.randomness import Seed, generator
from mcmc_core.samplers.accuracy import running_distance, running_mode_shares
from mcmc_core.samplers.entrants import ENTRANTS, Spending, spend
from mcmc_core.samplers.review import Review, review_draws
from mcmc_core.starts import starting_points
from mcmc_core.targets.target import Target

MIN_BUDGET = 200
MAX_BUDGET = 4_000_000
MAX_RACE_SIZE = 15_000_000  # evaluations x dimensions
N_CHECKPOINTS = 200
CLOSE = 1.25  # ESS is itself an estimate, so a smaller lead than this could go either way


@dataclass(frozen=True, eq=False)
class Lane(Spending):
    """One sampler's race. Curves have a value for each checkpoint, and count the draws after the warm-up."""

    key: str
    budget: int
    review: Review | None  # None if the budget bought too few draws
    distance: Floats  # NaN where there are no draws yet, or no exact answer
    mode_shares: Floats  # (checkpoint, mode); no modes if there is no exact answer

    @property
    def title(self) -> str:
        return ENTRANTS[self.key].title

    @cached_property
    def ess(self) -> float:
        """The lowest bulk ESS of any mean or variance; NaN if the sampler is stuck.

        Means alone would flatter a chain that swings from side to side, and learns little of the spread.
        """
        moments = self.review.moments[: 2 * self.draws.shape[2]] if self.review else []
        return float(np.min([d.ess for d in moments])) if moments else math.nan

    @property
    def ess_per_evaluation(self) -> float:
        """Over the whole budget: the warm-up is paid for too."""
        return self.ess / self.budget

    @cached_property
    def fault(self) -> str:
        """Why this sampler cannot win, in words that follow its name; empty if it can."""
        if self.review is None:
            return "made too few draws"
        if math.isnan(self.ess):
            return "got stuck"
        if self.review.n_missed:
            return self.review.missed_text
        # Not the variances: in a short run their own error bars are too often too small.
        tested = self.review.diagnoses[: self.draws.shape[2]] + self.review.modes
        return "disagreed with the exact answer" if any(d.disagrees for d in tested) else ""


@dataclass(frozen=True, eq=False)
class SamplerRace:
    target: Target
    start: Floats
    checkpoints: Ints  # evaluations spent, rising to the budget
    lanes: dict[str, Lane]

    @property
    def ranking(self) -> list[Lane]:
        """The samplers that can win, best first."""
        return sorted((lane for lane in self.lanes.values() if not lane.fault), key=lambda lane: -lane.ess)

    @property
    def winner(self) -> str | None:
        return self.ranking[0].key if self.ranking else None

    @property
    def verdict(self) -> Verdict:
        culprits: dict[str, list[str]] = {}
        for lane in self.lanes.values():
            culprits.setdefault(lane.fault, []).append(lane.title)
        faults = "; ".join(f"{_listed(titles)} {fault}" for fault, titles in culprits.items() if fault)
        if not self.ranking:
            return Verdict("unreliable", f"No sampler wins: {faults}. Try a larger budget or other samplers.")
        best, *rest = self.ranking
        rate = significant(1000 * best.ess_per_evaluation)
        sentence = f"{best.title} wins, with {rate} effective draws for every 1,000 evaluations"
        if rest and best.ess < CLOSE * rest[0].ess:
            sentence += f", though {rest[0].title} is so close that another seed may reverse them"
        elif rest:
            sentence += f": {best.ess / rest[0].ess:,.1f} times as many as {rest[0].title}"
        sentence += f". Out of the running, whatever the ESS: {faults}." if faults else "."
        if not self.target.has_exact:
            sentence += " With no exact answer to compare, a missed mode would not show."
        if best.ess < ENOUGH_ESS:
            return Verdict(
                "few", f"{sentence} With so few effective draws the result is rough: raise the budget."
            )
        return Verdict("trusted", sentence)


def race_samplers(
    target: Target,
    samplers: Sequence[str] = ("metropolis", "adaptive", "hmc", "nuts"),
    budget: int = 20_000,
    start: ArrayLike | None = None,
    rng: Seed = None,
) -> SamplerRace:
    """Give each of ``samplers``, which are keys of ``ENTRANTS``, the same ``budget`` of evaluations."""
    keys = checked_entrants(samplers, least=2)
    point = starting_points(target, start, 1)[0]
    budget = checks.count("The budget", budget, MIN_BUDGET, min(MAX_BUDGET, MAX_RACE_SIZE // target.dim))
    seed = int(generator(rng).integers(2**63))
    checkpoints = np.arange(1, N_CHECKPOINTS + 1) * budget // N_CHECKPOINTS
    lanes = {key: _lane(key, target, point, checkpoints, seed) for key in keys}
    return SamplerRace(target, point, checkpoints, lanes)


def checked_entrants(samplers: Sequence[str], least: int) -> list[str]:
    if not isinstance(samplers, list | tuple):
        raise InputError(
            f"The samplers must be a list such as ['hmc', 'nuts'], not {reprlib.repr(samplers)}."
        )
    keys = list(dict.fromkeys(checks.one_of("A sampler", key, ENTRANTS) for key in samplers))
    if len(keys) < least:
        raise InputError(
            "A race needs at least two samplers. Pick another."
            if least > 1
            else "There is nothing to measure. Pick a sampler."
        )
    return keys


def _listed(titles: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(titles[:-1]), titles[-1]]))


def _lane(key: str, target: Target, start: Floats, checkpoints: Ints, seed: int) -> Lane:
    budget = int(checkpoints[-1])
    run = spend(ENTRANTS[key], target, budget, start, seed)
    counts = np.searchsorted(run.spent[run.n_warm :], checkpoints, side="right")
    distance: Floats = np.full(len(counts), np.nan)
    shares: Floats = np.zeros((len(counts), 0))
    if target.has_exact:
        distance = running_distance(run.kept, target, counts)
        shares = running_mode_shares(run.kept, target, counts)
    judged = review_draws(run.kept, target, len(run.divergent)) if counts[-1] >= MIN_DRAWS else None
    return Lane(**vars(run), key=key, budget=budget, review=judged, distance=distance, mode_shares=shares)
