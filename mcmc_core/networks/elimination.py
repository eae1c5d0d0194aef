"""Exact inference by variable elimination, in buckets (Dechter, 1999).

To eliminate a node, multiply the factors that mention it and sum it out. The result, a message, is a new
factor on its neighbours. When no node is left, the product of the messages is P(evidence). A second pass,
in reverse, gives every marginal: each bucket's table is P(node | neighbours), and a later bucket already
holds P(neighbours). The cost is the size of the buckets' tables, which the order of elimination decides.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.errors import InputError
from mcmc_core.networks.factors import Factor, product, shares

MAX_EXACT_ENTRIES = 10_000_000  # in all the buckets' tables together


class TooLargeError(InputError):
    """Exact inference would need more than ``MAX_EXACT_ENTRIES``."""


@dataclass(frozen=True)
class Bucket:
    """One step of an elimination."""

    node: int
    neighbours: tuple[int, ...]  # the scope of its message, the next to be eliminated first
    factors: list[int]  # the given factors that it multiplies
    messages: list[int]  # the earlier buckets whose messages it multiplies


def plan(scopes: Sequence[Collection[int]], sizes: Sequence[int], budget: float) -> list[Bucket] | None:
    """Buckets that eliminate every node in the scopes, or None if their tables would exceed the budget."""
    steps = _greedy_order(scopes, sizes, budget)
    if steps is None:
        return None
    turn = {node: number for number, node in enumerate(steps)}
    buckets = [
        Bucket(node, tuple(sorted(near, key=turn.__getitem__)), [], []) for node, near in steps.items()
    ]
    for number, scope in enumerate(scopes):
        if scope:
            buckets[min(turn[node] for node in scope)].factors.append(number)
    for number, bucket in enumerate(buckets):
        if bucket.neighbours:
            buckets[turn[bucket.neighbours[0]]].messages.append(number)
    return buckets


def _greedy_order(
    scopes: Sequence[Collection[int]], sizes: Sequence[int], budget: float
) -> dict[int, set[int]] | None:
    """Each node in turn with its neighbours. Next is always the one that links the fewest new pairs."""
    near: dict[int, set[int]] = defaultdict(set)
    for scope in scopes:
        for node in scope:
            near[node] |= set(scope) - {node}

    def score(node: int) -> tuple[float, float, int]:
        if len(near[node]) > math.log2(budget):  # too many to fit, even if each has only two states
            return math.inf, math.inf, -node
        entries = sizes[node] * math.prod(sizes[other] for other in near[node])
        new_links = sum(len(near[node] - near[other]) - 1 for other in near[node])
        return (new_links if entries <= budget else math.inf), entries, -node

    scores = {node: score(node) for node in near}
    queue = sorted(scores.values())
    steps: dict[int, set[int]] = {}
    spent = 0.0
    while near:
        best = heapq.heappop(queue)
        node = -best[2]
        if node in steps or best != scores[node]:
            continue
        if (spent := spent + best[1]) > budget:
            return None
        steps[node] = near.pop(node)
        for other in steps[node]:
            near[other] |= steps[node]
            near[other] -= {node, other}
        for other in steps[node]:
            scores[other] = score(other)
            heapq.heappush(queue, scores[other])
    return steps


def _eliminate(
    factors: Sequence[Factor], sizes: Sequence[int], maximise: bool = False
) -> tuple[float, list[Factor]]:
    """The log of the sum (or maximum) of the factors' product, and each bucket's table, its node first."""
    buckets = plan([factor.scope for factor in factors], sizes, MAX_EXACT_ENTRIES)
    if buckets is None:
        raise TooLargeError(
            f"Exact inference on this network would need tables of over {MAX_EXACT_ENTRIES:,} entries. "
            "Sample from it instead."
        )
    tables: list[Factor] = []
    messages: list[Factor] = []
    for bucket in buckets:
        parts = [factors[i] for i in bucket.factors] + [messages[i] for i in bucket.messages]
        table = product(parts, (bucket.node, *bucket.neighbours), sizes)
        tables.append(table)
        if maximise:
            messages.append(Factor(bucket.neighbours, table.log_values.max(axis=0)))
        else:
            messages.append(table.summed_to(bucket.neighbours))
    return sum(float(factor.log_values) for factor in (*factors, *messages) if not factor.scope), tables


def log_total(factors: Sequence[Factor], sizes: Sequence[int]) -> float:
    """The log of the factors' product, summed over all states."""
    return _eliminate(factors, sizes)[0]


def log_maximum(factors: Sequence[Factor], sizes: Sequence[int]) -> float:
    """The log of the largest value that the factors' product takes."""
    return _eliminate(factors, sizes, maximise=True)[0]


def marginals(factors: Sequence[Factor], sizes: Sequence[int]) -> dict[int, Floats] | None:
    """Each node's marginal under the normalised product, or None if the product is zero everywhere."""
    log_z, tables = _eliminate(factors, sizes)
    if log_z == -math.inf:
        return None
    joints: dict[int, Factor] = {}
    for table in reversed(tables):
        node, *neighbours = table.scope
        if neighbours:
            log_message = np.maximum(table.summed_to(neighbours).log_values, -1e300)
            log_neighbours = joints[neighbours[0]].summed_to(neighbours).aligned(table.scope)
            table = Factor(table.scope, table.log_values - log_message + log_neighbours)
        joints[node] = table
    return {node: shares(joint.summed_to([node]).log_values) for node, joint in joints.items()}


def draw(
    factors: Sequence[Factor], sizes: Sequence[int], n: int, rng: np.random.Generator
) -> list[dict[int, int]]:
    """n joint states from the normalised product; none if it is zero everywhere."""
    log_z, tables = _eliminate(factors, sizes)
    states: list[dict[int, int]] = [{} for _ in range(n if log_z > -math.inf else 0)]
    for state in states:
        for table in reversed(tables):
            conditional = shares(table.given(state).log_values)
            state[table.scope[0]] = int(rng.choice(len(conditional), p=conditional))
    return states
