"""The log-ratio ``log p~ - log q``, as far as floating point can be trusted with it.

Far out in a tail it is the difference of two huge numbers, and beside a pole it hangs on the last bit of
x. A search for its highest value would find exactly those rounding errors, so they are taken off first.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from mcmc_core.arrays import Bools, Floats
from mcmc_core.monte_carlo.proposals import Proposal, log_proposal
from mcmc_core.targets.target import Target

ROUNDING = 4 * float(np.finfo(float).eps)
N_STRETCHES = 6
LEAST_CLIMB = 5e-3  # well above the rounding error that a trusted log-ratio may carry
SHRINKING = 0.7  # the steps of log(log(x)), which has no limit, shrink by only 0.8


@dataclass(frozen=True, eq=False)
class LogRatio:
    """Call it on points for a value that is surely not too high, or minus infinity where there is none."""

    target: Target
    proposal: Proposal

    def __call__(self, points: Floats) -> Floats:
        return self.with_parts(points)[0]

    def with_parts(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """The value, ``log p~`` and ``log q``."""
        log_p, log_q = self.target.log_density(points), log_proposal(self.proposal, points)
        with np.errstate(all="ignore"):
            wobble = np.abs(log_proposal(self.proposal, points * (1 + ROUNDING)) - log_q)
            error = ROUNDING * (np.abs(log_p) + np.abs(log_q)) + wobble
            values = log_p - log_q
            trusted = np.isfinite(values) & (error < 1e-3 * np.maximum(1, np.abs(values)))
            trusted &= ~_subnormal(log_q)
            if not self.target.is_compiled:
                trusted &= ~_subnormal(log_p)
            return np.where(trusted, values - error, -math.inf), log_p, log_q

    def limits_along(self, ladders: Floats) -> list[float]:
        """The height that the log-ratio is heading for along each ladder of points: infinite if unbounded.

        A ladder's distances are in constant proportion, leading out into a tail or in towards a point.
        """
        n_ladders, n_rungs, *dim = ladders.shape
        values, log_p, _ = self.with_parts(ladders.reshape(-1, *dim))
        rows = zip(values.reshape(n_ladders, n_rungs), log_p.reshape(n_ladders, n_rungs), strict=True)
        return [self._heading(*row) for row in rows]

    def _heading(self, values: Floats, log_p: Floats) -> float:
        trusted = np.flatnonzero(values > -math.inf)
        if len(trusted) < N_STRETCHES:
            return -math.inf
        last = trusted[-1]
        # A density computed without logarithms only seems to end, where it underflows.
        underflows = not self.target.is_compiled and -746 < log_p[last] < -500
        if last + 1 < len(values) and not underflows and (log_p[last + 1 :] == -math.inf).all():
            return -math.inf  # the target ends first, so the ratio is heading nowhere
        return _limit(values[trusted[0] : last + 1])


def _subnormal(logs: Floats) -> Bools:
    """Whether these could be logarithms of numbers so small that they had lost their digits."""
    return (logs > -746) & (logs < -715)


def _limit(values: Floats) -> float:
    """On a ladder any power of the distance climbs by equal steps, while steps towards a limit shrink."""
    # Comparing the peaks of whole stretches ignores any ripples.
    starts = [stretch * len(values) // N_STRETCHES for stretch in range(N_STRETCHES - 4, N_STRETCHES)]
    peaks = np.maximum.reduceat(values, starts).tolist()
    if -math.inf in peaks:
        return peaks[-1]
    first, before, last = (high - low for low, high in itertools.pairwise(peaks))
    if 0 < last < SHRINKING * before:
        return peaks[-1] + last * (last / (before - last))  # the rest of a geometric series
    is_soaring = last > 1 and abs(before) > LEAST_CLIMB  # after a level stretch, it is only a jump
    return math.inf if is_soaring or min(first, before, last) > LEAST_CLIMB else peaks[-1]
