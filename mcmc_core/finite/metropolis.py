"""Building a chain that has a chosen stationary distribution.

Propose j from i with a symmetric probability Q[i, j], and accept with min(1, w_j / w_i); otherwise stay.
Then w_i P[i, j] = Q[i, j] min(w_i, w_j) is symmetric too, so detailed balance holds for pi = w / sum(w),
and the sum is never needed.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.errors import InputError
from mcmc_core.finite.chain import MAX_STATES, MarkovChain

PROPOSALS = ("neighbours", "ring", "any")


def metropolis_chain(
    weights: ArrayLike, proposal: str = "neighbours", states: Iterable[object] | None = None
) -> MarkovChain:
    """The Metropolis chain whose stationary distribution is proportional to ``weights``.

    ``proposal`` is "neighbours" (a step left or right; one off the end is rejected), "ring" (the ends
    are joined) or "any" (every state alike).
    """
    w = checks.finite_array("The weights", weights, ndim=1)
    checks.count("The number of weights", len(w), high=MAX_STATES)
    if w.min() < 0 or w.max() == 0:
        raise InputError("The weights must be 0 or more, and at least one must be above 0.")
    Q = _proposal_matrix(len(w), checks.one_of("proposal", proposal, PROPOSALS))
    acceptance = np.divide(w, w[:, None], out=np.ones_like(Q), where=w < w[:, None])
    P = Q * acceptance + np.diag((Q * (1 - acceptance)).sum(axis=1))
    return MarkovChain(P, states)


def _proposal_matrix(n: int, proposal: str) -> Floats:
    if proposal == "any":
        return np.full((n, n), 1 / n)
    here = np.arange(n)
    Q = np.zeros((n, n))
    for there in (here - 1, here + 1):
        Q[here, there % n if proposal == "ring" else there.clip(0, n - 1)] += 0.5
    return Q
