"""Ranks in place of values, which make a diagnostic work whatever the target's tails.

The draws of all chains are ranked together, and rank ``r`` of ``S`` becomes the normal score
``Phi^-1((r - 3/8) / (S + 1/4))``. Tied draws, which every rejection makes, share their mean rank.
"""

from functools import cached_property, lru_cache

import numpy as np
from scipy.special import ndtri

from mcmc_core.arrays import Floats, Ints

_LARGEST_KEPT = 1_000_000  # draws; the table for more is too large to keep


class Ranking:
    """Draws sorted once, for every diagnostic that needs their order."""

    def __init__(self, x: Floats) -> None:
        self._shape = x.shape
        flat = x.ravel()
        self._order = np.argsort(flat)
        self._sorted = flat[self._order]

    @cached_property
    def scores(self) -> Floats:
        """The normal score of each draw."""
        return self._unsort(_normal_scores(self._sorted), self._order)

    @cached_property
    def folded_scores(self) -> Floats:
        """The normal score of each draw's distance from the median, which tells spreads apart."""
        n = self._sorted.size
        median = self._sorted[(n - 1) // 2] / 2 + self._sorted[n // 2] / 2
        distance = np.abs(self._sorted / 2 - median / 2)  # halved, so that it cannot overflow
        distance[: n // 2] = distance[: n // 2][::-1]
        order = np.concatenate([self._order[: n // 2][::-1], self._order[n // 2 :]])
        merged = np.argsort(distance, kind="stable")  # two rising runs, which this sort merges in one pass
        return self._unsort(_normal_scores(distance[merged]), order[merged])

    def _unsort(self, values: Floats, order: Ints) -> Floats:
        result = np.empty(values.size)
        result[order] = values
        return result.reshape(self._shape)


def _normal_scores(ascending: Floats) -> Floats:
    n = ascending.size
    table = _score_table(n) if n <= _LARGEST_KEPT else _score_table.__wrapped__(n)
    is_edge = np.ones(n + 1, dtype=bool)
    np.not_equal(ascending[1:], ascending[:-1], out=is_edge[1:-1])
    if is_edge.all():
        return table[::2]
    edges = np.flatnonzero(is_edge)  # of each stretch of equal values
    return np.repeat(table[edges[:-1] + edges[1:] - 1], edges[1:] - edges[:-1])


@lru_cache(maxsize=3)
def _score_table(n: int) -> Floats:
    """The scores of the ranks 1, 1.5, 2, ... ``n``, which every quantity of a run shares."""
    lower = ndtri((np.arange(2, n + 1) / 2 - 3 / 8) / (n + 1 / 4))
    return np.concatenate([lower, [0.0], -lower[::-1]])
