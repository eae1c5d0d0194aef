"""How near a run has come to the exact distribution: in its marginals, and in the share of each mode."""

import numpy as np

from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.starts import log_densities
from mcmc_core.targets.cache import per_target
from mcmc_core.targets.target import Target

N_LEVELS = 500  # quantiles at which the distance is measured
MISSED = 0.1  # a mode with less than this part of its due was missed
NOTICEABLE = 0.01  # a lighter mode may go unseen by chance
_MOST_AXES = 4


def running_distance(draws: Floats, target: Target, counts: Ints) -> Floats:
    """The distance from the exact distribution after each of ``counts`` steps; NaN after none.

    It is the largest gap between the draws' and the exact cumulative distribution, over the coordinates (the
    first four, if there are more): Kolmogorov's distance. 0.1 means that a probability is off by 0.1.
    """
    levels, gaps = np.arange(1, N_LEVELS) / N_LEVELS, []
    for axis in range(min(target.dim, _MOST_AXES)):
        bins = np.searchsorted(_quantiles(target, axis), draws[:, :, axis])
        below = _running_shares(bins, N_LEVELS, counts).cumsum(axis=1)[:, :-1]
        gaps.append(np.abs(below - levels).max(axis=1))
    return np.max(gaps, axis=0)


def modes_of(draws: Floats, target: Target) -> Ints:
    """(chain, draw): the mode in whose basin each draw lies."""
    if not draws.size or len(target.exact.mode_weights) == 1:
        return np.zeros(draws.shape[:2], dtype=int)
    return target.exact.mode_of(draws).reshape(draws.shape[:2])


def running_mode_shares(draws: Floats, target: Target, counts: Ints) -> Floats:
    """(count, mode): the share of the draws in each mode after each of ``counts`` steps."""
    return _running_shares(modes_of(draws, target), len(target.exact.mode_weights), counts)


def missed(shares: Floats, target: Target) -> Bools:
    """Which modes got next to none of the draws."""
    weights = target.exact.mode_weights
    return (weights >= NOTICEABLE) & (shares < MISSED * weights)


def are_islands(target: Target) -> bool:
    """Whether the density falls to 0 on the straight way from each mode to the next."""
    peaks = np.reshape(target.exact.modes, (-1, 1, target.dim))
    ways = peaks[:-1] + np.linspace(0, 1, N_LEVELS)[1:-1, None] * np.diff(peaks, axis=0)
    return len(ways) > 0 and bool(np.isinf(log_densities(target, ways)).any(axis=1).all())


@per_target
def _quantiles(target: Target, axis: int) -> Floats:
    return target.exact.marginal(axis).quantile(np.arange(1, N_LEVELS) / N_LEVELS)


def _running_shares(labels: Ints, n_labels: int, counts: Ints) -> Floats:
    """(count, label), from (chain, step) labels and rising ``counts`` of steps."""
    stage = np.searchsorted(counts, np.arange(labels.shape[1]), side="right")
    tally = np.bincount((stage * n_labels + labels).ravel(), minlength=(len(counts) + 1) * n_labels)
    tally = tally.reshape(-1, n_labels)[:-1].cumsum(axis=0)
    return tally / np.where(counts > 0, counts * len(labels), np.nan)[:, None]
