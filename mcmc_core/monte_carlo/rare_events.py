"""The chance that a standard normal Z exceeds a high threshold.

Plain sampling needs about ``1/P`` draws to see the event once. A proposal shifted to the threshold sees it
on every second draw, and plain weights undo the shift. Self-normalising would spoil this, since
``sum(w)`` then rests on the few draws that land back near 0.
"""

import math
from dataclasses import dataclass

from mcmc_core import checks
from mcmc_core.monte_carlo.limits import MAX_DRAWS
from mcmc_core.targets.target import Target

MAX_THRESHOLD = 8.0


@dataclass(frozen=True)
class RareEvent:
    """The event ``Z > threshold``, as a target and a function f for the samplers."""

    threshold: float = 4.0

    def __post_init__(self) -> None:
        checks.real("The threshold", self.threshold, 0, MAX_THRESHOLD)

    @property
    def target(self) -> Target:
        """The standard normal, normalised, so that plain weights are right."""
        return Target.from_formula("exp(-x^2/2)/sqrt(2*pi)")

    @property
    def f(self) -> str:
        return f"x > {self.threshold:.12f}".rstrip("0").rstrip(".")

    @property
    def probability(self) -> float:
        return math.erfc(self.threshold / math.sqrt(2)) / 2

    def chance_of_none(self, n_draws: int) -> float:
        """The chance that ``n_draws`` plain draws never see the event."""
        return math.exp(checks.count("n_draws", n_draws, high=MAX_DRAWS) * math.log1p(-self.probability))

    def draws_needed(self, relative_error: float) -> float:
        """How many plain draws give a standard error of this share of the answer."""
        return (1 / self.probability - 1) / checks.real("relative_error", relative_error, 1e-12) ** 2
