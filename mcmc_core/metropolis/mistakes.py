"""What a chain with a known mistake really samples, in one dimension.

Each mistake leaves a reversible chain, whose stationary density is the target times a tilt:

- Dropping the rejected steps counts each visit once however long it lasted. The tilt is the chance of
  accepting a move from ``x``.
- Redrawing proposals that fall outside the support makes the proposal asymmetric near an edge. The tilt is
  the chance that a proposal from ``x`` lands inside.
- Leaving out the Hastings term leaves the proposal's own lean in place.

Keeping the burn-in tilts nothing: its bias fades as the run grows.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import expit

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.metropolis.proposals import Proposal, log_hastings
from mcmc_core.metropolis.record import MISTAKES, Mistake
from mcmc_core.metropolis.theory import check_one_dimension, moves_from
from mcmc_core.targets.target import Target

_N_POINTS, _N_LEVELS = 200, 500


def mistaken_distribution(target: Target, proposal: Proposal, mistake: Mistake) -> Any:
    """The exact answers (``mean``, ``variance``, ``pdf``, ...) that the mistaken chain converges to.

    Raises ``NotIntegrable`` if it converges to nothing, but drifts away for ever.
    """
    check_one_dimension(target, proposal)
    return _distribution(target, proposal, checks.one_of("mistake", mistake, MISTAKES))


@lru_cache(maxsize=8)
def _distribution(target: Target, proposal: Proposal, mistake: Mistake) -> Any:
    if mistake == "keep_burn_in" or (mistake == "no_hastings" and proposal.symmetric):
        return target.exact
    log_tilt = _lean(target, proposal) if mistake == "no_hastings" else _chance(target, proposal, mistake)

    def log_density(x: Floats) -> Floats:
        log_p = target.log_density(x)
        with np.errstate(all="ignore"):
            return np.nan_to_num(log_p + log_tilt(x), nan=-np.inf, posinf=-np.inf, neginf=-np.inf)

    return target.exact.derived(log_density)


def _lean(target: Target, proposal: Proposal) -> Callable[[Floats], Floats]:
    (sigma,), (shift,) = proposal.parameters(1)
    median = float(target.exact.quantile(0.5))
    return lambda x: log_hastings(proposal.kind, x, median, sigma, shift)


def _chance(target: Target, proposal: Proposal, mistake: Mistake) -> Callable[[Floats], Floats]:
    """The log of the chance that a proposal from ``x`` is accepted, or lands inside the support."""
    exact = target.exact
    levels = np.concatenate([expit(np.linspace(-18, 18, _N_POINTS // 2)), np.linspace(0, 1, _N_POINTS)[1:-1]])
    x = np.unique(exact.quantile(levels))
    x = x[np.isfinite(target.log_density(x))]
    v = (np.arange(_N_LEVELS) + 0.5) / _N_LEVELS
    _, weights, acceptance = moves_from(target, proposal, x[:, None], v, exact.quantile(v))
    chance = (weights * acceptance if mistake == "drop_rejected" else weights).sum(axis=0).mean(axis=1)
    return lambda points: np.log(np.interp(points, x, chance))
