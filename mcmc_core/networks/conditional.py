"""The working behind one Gibbs update, as a student would write it out.

For each state of the block, multiply the entries that it selects in the tables that mention the block.
Every other table is the same for all of them, and cancels.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.categorical import log_of
from mcmc_core.networks.factors import log_sum, shares
from mcmc_core.networks.network import BayesNet

MAX_LISTED_STATES = 256


@dataclass(frozen=True, eq=False)
class Conditional:
    """P(block | the rest). A block with too many joint states to list has only its present one."""

    options: Ints  # (option, node of the block)
    entries: Floats  # (option, table), in the order of ``net.tables_that_mention(block)``
    present: int  # the option that the block is in
    is_complete: bool

    @property
    def log_products(self) -> Floats:
        return log_of(self.entries).sum(axis=1)

    @property
    def log_total(self) -> float:
        return log_sum(self.log_products, 0).item() if self.is_complete else math.nan

    @property
    def probabilities(self) -> Floats:
        return shares(self.log_products) if self.is_complete else np.array([math.nan])


def conditional(net: BayesNet, block: Sequence[int], x: Ints) -> Conditional:
    """The block's conditional when the nodes are in the states ``x``."""
    nodes, sizes = list(block), [net.sizes[node] for node in block]
    is_complete = math.prod(sizes) <= MAX_LISTED_STATES
    options = np.array(list(itertools.product(*map(range, sizes))) if is_complete else [x[nodes]])
    column = dict(zip(nodes, options.T, strict=True))
    entries = [
        net.tables[i][tuple(column.get(node, x[node]) for node in net.family(i))]
        for i in net.tables_that_mention(block)
    ]
    present = int((options == x[nodes]).all(axis=1).argmax())
    return Conditional(options, np.transpose(entries), present, is_complete)
