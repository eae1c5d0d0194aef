"""The exact spread of an importance sampling estimate, by quadrature.

Times N, the variance of the estimate is

    plain weights:     int p^2 f^2/q - E[f]^2        (for a normalised p)
    self-normalised:   int p^2 (f - E[f])^2/q        (for large N)

Either is infinite if q falls off too fast where it matters. Owen (2013), *Monte Carlo theory, methods
and examples*, chapter 9.
"""

import math

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.monte_carlo.proposals import Proposal, log_proposal, supports
from mcmc_core.monte_carlo.questions import Question


def weighted_sd(question: Question, proposal: Proposal, self_normalised: bool) -> float | None:
    """``sqrt(N)`` times the standard error, for the normalised target. None if quadrature cannot tell."""
    if question.target.dim != 1 or (mean := question.exact) is None:
        return None
    if math.isnan(mean):
        return math.inf
    centre = mean if self_normalised else 0.0

    def log_integrand(x: Floats, log_p: Floats) -> Floats:
        # Where q is 0 this is infinite and left out: no draw falls there.
        return 2 * (log_p + question.log_distance(x, centre)) - log_proposal(proposal, x)

    second_moment = question.integral(log_integrand, supports(proposal))
    if second_moment is None or second_moment == math.inf:
        return second_moment
    variance = second_moment - (mean - centre) ** 2
    return math.sqrt(variance) if variance > 1e-7 * second_moment else 0.0


def unreached(question: Question, proposal: Proposal, self_normalised: bool) -> float | None:
    """The part of the answer that lies where q is 0, and so is missed however long the run."""
    if question.target.dim != 1 or (mean := question.exact) is None or math.isnan(mean):
        return None
    if (
        np.all(log_proposal(proposal, question.target.exact.grid) > -math.inf)
        and np.isinf(supports(proposal)).all()
    ):
        return 0.0
    centre = mean if self_normalised else 0.0

    def log_integrand(x: Floats, log_p: Floats) -> Floats:
        return np.where(
            log_proposal(proposal, x) > -math.inf, -math.inf, log_p + question.log_distance(x, centre)
        )

    return question.integral(log_integrand, supports(proposal))
