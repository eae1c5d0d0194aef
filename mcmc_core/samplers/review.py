"""How far a run can be trusted, from its moments, the modes that it found and its divergences."""

from dataclasses import dataclass

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.chains import MAX_RECORDED
from mcmc_core.diagnostics.moments import as_draws, diagnose_moments
from mcmc_core.diagnostics.verdict import Diagnosis, Verdict, diagnose, judge
from mcmc_core.samplers.accuracy import NOTICEABLE, missed, modes_of
from mcmc_core.targets.target import Target


@dataclass(frozen=True, eq=False)
class Review:
    moments: list[Diagnosis]
    modes: list[Diagnosis]  # of each mode's share; empty unless several modes are known
    n_missed: int
    missed_mass: float
    n_divergent: int

    @property
    def noticeable_modes(self) -> list[Diagnosis]:
        """A very light mode may go unseen by chance, and would then read as stuck."""
        return [d for d in self.modes if NOTICEABLE <= (d.exact or 0) <= 1 - NOTICEABLE]

    @property
    def diagnoses(self) -> list[Diagnosis]:
        """Those that count."""
        return self.moments + self.noticeable_modes

    @property
    def missed_text(self) -> str:
        return f"missed {self.n_missed} of the {len(self.modes)} modes"

    def verdict(self, remedy: str = "") -> Verdict:
        """``remedy`` says what to try if the run cannot be trusted."""
        verdict, advice = judge(self.diagnoses, remedy), f"; {remedy}." if remedy else "."
        if self.n_missed and judge(self.moments).status != "stuck":
            rhat = np.fmax.reduce([d.rhat for d in self.moments])
            unwarned = f", although R-hat is {rhat:.2f}" if rhat < 1.05 else ""
            return Verdict(
                "disagrees",
                f"This run {self.missed_text}, or {self.missed_mass:.0%} of the mass{unwarned}{advice}",
            )
        if self.n_divergent and verdict.trusted and all(d.exact is None for d in self.moments):
            return Verdict(
                "unreliable",
                f"{self.n_divergent:,} paths diverged, so part of the target may be missing{advice}",
            )
        return verdict


def review_draws(draws: Floats, target: Target, n_divergent: int = 0) -> Review:
    """Review the kept (chain, draw, dim) ``draws`` of a run."""
    draws = as_draws(draws, target)
    n_divergent = checks.count("The number of divergences", n_divergent, 0, MAX_RECORDED)
    moments = diagnose_moments(draws, target)
    if not target.has_exact or len(weights := target.exact.mode_weights) == 1:
        return Review(moments, [], 0, 0.0, n_divergent)
    labels = modes_of(draws, target)
    modes = [diagnose(labels == k, float(w), f"the share of mode {k + 1}") for k, w in enumerate(weights)]
    lost = missed(np.array([d.estimate.value for d in modes]), target)
    return Review(moments, modes, int(lost.sum()), float(weights[lost].sum()), n_divergent)
