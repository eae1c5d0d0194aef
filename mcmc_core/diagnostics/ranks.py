"""Ranks in place of values, which make a diagnostic work whatever the target's tails.

The draws of all chains are ranked together, and rank ``r`` of ``S`` becomes the normal score
``Phi^-1((r - 3/8) / (S + 1/4))``. Tied draws, which every rejection makes, share their mean rank.
"""

from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from mcmc_core.arrays import Floats, Ints
from mcmc_core.lazy import cached_property

_LARGEST_KEPT = 1_000_000  # draws; the table for more is too large to keep


class Ranking:
    """Draws sorted once, for every diagnostic that needs their order.

    A stay at one point is sorted as a single value with a length, which saves most of the work for a chain
    that often rejects.
    """

    def __init__(self, x: Floats) -> None:
        self._shape, self._n = x.shape, x.size
        stays = x.ravel()
        self._lengths = None
        if (edges := _edges(stays)) is not None:
            stays, self._lengths = stays[edges[:-1]], edges[1:] - edges[:-1]
        self._order = np.argsort(stays)
        self._sorted = stays[self._order]

    @cached_property
    def scores(self) -> Floats:
        """The normal score of each draw."""
        return self._scores(self._sorted, self._order, self._n_below)

    @cached_property
    def folded_scores(self) -> Floats:
        """The normal score of each draw's distance from the median, which tells spreads apart."""
        lower, upper = np.searchsorted(self._n_below, [(self._n - 1) // 2, self._n // 2], side="right") - 1
        median = self._sorted[lower] / 2 + self._sorted[upper] / 2
        distance = np.abs(self._sorted / 2 - median / 2)  # halved, so that it cannot overflow
        distance[:upper] = distance[:upper][::-1]
        merged = np.argsort(distance, kind="stable")  # two rising runs, which this sort merges in one pass
        order = np.concatenate([self._order[:upper][::-1], self._order[upper:]])[merged]
        return self._scores(distance[merged], order, self._count(order))

    @cached_property
    def _n_below(self) -> Ints:
        return self._count(self._order)

    def _count(self, order: Ints) -> Ints:
        """How many draws come before each stay in this order, and last, how many there are."""
        if self._lengths is None:
            return np.arange(self._n + 1)
        return np.concatenate([[0], np.cumsum(self._lengths[order])])

    def _scores(self, ascending: Floats, order: Ints, n_below: Ints) -> Floats:
        table = _score_table(self._n) if self._n <= _LARGEST_KEPT else _score_table.__wrapped__(self._n)
        ties = _edges(ascending)
        bounds = n_below if ties is None else n_below[ties]
        distinct = table[bounds[:-1] + bounds[1:] - 1]
        scores = np.empty(len(order))
        scores[order] = distinct if ties is None else np.repeat(distinct, ties[1:] - ties[:-1])
        return (scores if self._lengths is None else np.repeat(scores, self._lengths)).reshape(self._shape)


def _edges(values: Floats) -> Ints | None:
    """Where each stretch of equal values begins and the last one ends; None if no value repeats."""
    is_edge = np.ones(values.size + 1, dtype=bool)
    np.not_equal(values[1:], values[:-1], out=is_edge[1:-1])
    return None if is_edge.all() else np.flatnonzero(is_edge)


@lru_cache(maxsize=3)
def _score_table(n: int) -> Floats:
    """The scores of the ranks 1, 1.5, 2, ... ``n``, which every quantity of a run shares."""
    lower = ndtri((np.arange(2, n + 1) / 2 - 3 / 8) / (n + 1 / 4))
    return np.concatenate([lower, [0.0], -lower[::-1]])
