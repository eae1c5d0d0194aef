"""Which nodes Gibbs sampling must update together.

A zero in a table can tie its nodes: if `either` is `lung OR tub`, none of the three can change alone in a
way that changes `either`. When every table with zeros lies inside one block, the blocks constrain each other
no further, and the sampler can reach every possible state.

Two nodes are nearly tied if their odds ratio f(a, b) f(a', b') / (f(a, b') f(a', b)) is large. Whatever
the rest of the network does, a small odds ratio leaves one free to move while the other stands still.
Many modest ratios around one node pin it just as well.

A small group is let off if single-site updates provably mix well in it, for every state of its blanket.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.networks.elimination import plan
from mcmc_core.networks.factors import Factor, product, shares

NEARLY_TIED = math.log(100)  # the log odds ratio of one pair
PINNED = math.log(100_000)  # the log odds ratios around one node, summed
QUICK_SWEEPS = 20  # a relaxation time up to this needs no block
MAX_TIED_BLOCK_ENTRIES = 20_000  # table entries for one draw of a block that zeros call for
MAX_ENTRIES_PER_NODE = 200  # the same for each node of a block that is only nearly tied
MAX_SEARCHED_STATES = 2**16  # joint states that are searched for islands

Group = tuple[int, ...]


@dataclass(frozen=True)
class Blocking:
    """The blocks of one sweep, and the ties that they leave cut."""

    blocks: list[Group]
    trapped: list[Group]  # zeros split these nodes' states into islands that no update can cross
    unproven: list[Group]  # tied by zeros, and too many to search for islands
    loose: list[int]  # nodes in a tie that no block holds whole


def choose_blocks(factors: Sequence[Factor], sizes: Sequence[int], block_ties: bool) -> Blocking:
    """Blocks that hold the ties as far as is affordable, or else one block for each node."""
    nodes = sorted({node for factor in factors for node in factor.scope})
    touching: dict[int, list[Factor]] = defaultdict(list)
    for factor in factors:
        for node in factor.scope:
            touching[node].append(factor)

    def around(group: Iterable[int]) -> list[Factor]:
        return list(dict.fromkeys(factor for node in group for factor in touching[node]))

    def fits(group: Collection[int], budget: float) -> bool:
        inside = set(group)
        return plan([inside.intersection(f.scope) for f in around(group)], sizes, budget) is not None

    def affordable(units: Sequence[Group]) -> list[Group]:
        """The units as one block if it is cheap enough, and otherwise each half of them likewise."""
        group = tuple(sorted(itertools.chain(*units)))
        per_node = min(MAX_ENTRIES_PER_NODE, MAX_TIED_BLOCK_ENTRIES / len(nodes))  # less in a large network
        budget = per_node * len(group) + MAX_TIED_BLOCK_ENTRIES * (len(units) == 1)
        if len(group) == 1 or fits(group, budget):
            return [group]
        units = units if len(units) > 1 else [(node,) for node in group]
        return affordable(units[: len(units) // 2]) + affordable(units[len(units) // 2 :])

    zero_ties = [factor.scope for factor in factors if factor.has_zeros]
    zero_groups = _connected(nodes, zero_ties)
    blocks: list[Group] = []
    loose: list[int] = []
    for group in _connected(nodes, zero_ties + _near_ties(factors)):
        parts: list[Group] = [(node,) for node in group]
        if len(group) > 1 and _relaxation_time(group, around(group), sizes) > QUICK_SWEEPS:
            if block_ties:
                members = set(group)
                parts = affordable([unit for unit in zero_groups if unit[0] in members])
            loose += group if len(parts) > 1 else ()
        blocks += parts

    block_of = {node: block for block in blocks for node in block}
    cut = [group for group in zero_groups if not set(group) <= set(block_of[group[0]])]
    small = [group for group in cut if math.prod(sizes[node] for node in group) <= MAX_SEARCHED_STATES]
    trapped = [group for group in small if _has_islands(group, around(group), sizes)]
    return Blocking(sorted(blocks), trapped, [group for group in cut if group not in small], loose)


def _connected(nodes: Sequence[int], ties: Iterable[Sequence[int]]) -> list[Group]:
    """The groups into which the ties join the nodes."""
    group_of = {node: {node} for node in nodes}
    for tie in ties:
        for pair in itertools.pairwise(tie):
            smaller, larger = sorted((group_of[node] for node in pair), key=len)
            if smaller is not larger:
                larger |= smaller
                group_of.update(dict.fromkeys(smaller, larger))
    return sorted(
        tuple(sorted(group)) for group in {id(group): group for group in group_of.values()}.values()
    )


def _near_ties(factors: Sequence[Factor]) -> list[Group]:
    """The pairs with a large odds ratio, and every pair around a pinned node."""
    strength: dict[Group, float] = defaultdict(float)
    alike: dict[tuple[int, ...], list[Factor]] = defaultdict(list)
    for factor in factors:
        alike[factor.log_values.shape].append(factor)
    for shape, group in alike.items():
        log_values = np.maximum(np.stack([factor.log_values for factor in group], axis=-1), -1e3)
        for a, b in itertools.combinations(range(len(shape)), 2):
            ratios = _log_odds_ratios(np.moveaxis(log_values, (a, b), (0, 1)))
            for factor, ratio in zip(group, ratios.tolist(), strict=True):
                strength[tuple(sorted((factor.scope[a], factor.scope[b])))] += ratio
    pull: dict[int, float] = defaultdict(float)
    for pair, value in strength.items():
        for node in pair:
            pull[node] += value if value <= NEARLY_TIED else 0
    pinned = {node for node, value in pull.items() if value > PINNED}
    return [pair for pair, value in strength.items() if value > NEARLY_TIED or pinned.intersection(pair)]


def _log_odds_ratios(log_values: Floats) -> Floats:
    """For each table (the last axis), the largest between the first two axes, or enough for a near tie."""
    largest = np.zeros(log_values.shape[-1])
    for a in range(1, len(log_values)):
        ratios = np.ptp(log_values[:a] - log_values[a], axis=1)
        largest = np.maximum(largest, ratios.reshape(-1, len(largest)).max(axis=0))
        if largest.min() > NEARLY_TIED:
            break
    return largest


def _relaxation_time(group: Group, factors: Sequence[Factor], sizes: Sequence[int]) -> float:
    """Sweeps of single-site updates for the group to forget its state, under the worst state of its blanket.

    It is 1 / (1 - lambda_2) of the random-scan chain, and counts as infinite if the group is not small.
    """
    blanket = sorted({node for factor in factors for node in factor.scope} - set(group))
    shape = [sizes[node] for node in group]
    n = math.prod(shape)
    if n > 64 or n * math.prod(sizes[node] for node in blanket) > 1024:
        return math.inf
    log_joint = product(factors, (*blanket, *group), sizes).log_values.reshape(-1, *shape)
    coordinates = np.indices(shape).reshape(len(group), n)
    differ = coordinates[:, :, None] != coordinates[:, None, :]
    symmetric = np.zeros((len(log_joint), n, n))  # has the eigenvalues of the sum of the updates
    for axis in range(len(group)):
        root = np.sqrt(shares(log_joint, axis + 1)).reshape(-1, n)
        symmetric += root[:, :, None] * root[:, None, :] * ~np.delete(differ, axis, axis=0).any(axis=0)
    gap = len(group) - np.linalg.eigvalsh(symmetric)[:, -2].max()
    return float(1 / max(gap, 1e-12))


def _has_islands(group: Group, factors: Sequence[Factor], sizes: Sequence[int]) -> bool:
    """Whether changing one node at a time fails to lead from one possible state to all the others."""
    possible = product([factor for factor in factors if factor.has_zeros], group, sizes).log_values > -np.inf
    reached = np.zeros_like(possible)
    reached.flat[possible.argmax()] = True
    n_before = 0
    while reached.sum() > n_before:
        n_before = reached.sum()
        for axis in range(len(group)):
            reached = possible & reached.any(axis=axis, keepdims=True)
    return bool((possible & ~reached).any())
