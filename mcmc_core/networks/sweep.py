"""The loop of Gibbs sampling on a network.

    P(x_i | rest)  is proportional to  P(x_i | parents) * product over children c of P(x_c | parents(c))

A block of nodes is drawn jointly by variable elimination: sum its nodes out one by one, then draw them in
reverse, each given those drawn before it. A block of one node has nothing to sum out, which leaves exactly
the formula above.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.compiled import kernel
from mcmc_core.networks.elimination import plan
from mcmc_core.networks.factors import Factor


class Schedule(NamedTuple):
    """One sweep as flat arrays. The rows of each table point into the next one."""

    # node, number of states, first term, last term + 1, then what to do: DRAW, or how to sum the node out,
    # with the message's first link, last link + 1, offset in ``values`` and length.
    steps: Ints
    terms: Ints  # a factor or message to multiply: its offset in ``values``, first link, last link + 1
    links: Ints  # one of a term's other axes: node, stride. The step's own node always has stride 1.
    values: Floats  # the logarithms of all the factors, and room for the messages

    @property
    def work(self) -> int:
        """Table look-ups in one sweep."""
        _, size, first, last, action, _, _, _, length = self.steps.astype(np.int64).T
        return int((size * (last - first) * length)[action != SUM_ONCE].sum())


DRAW, SUM, SUM_ONCE = 0, 1, 2  # SUM_ONCE: the message does not depend on the blanket, so it never changes
ANY_BUDGET = 2.0**60  # blocks were chosen to be affordable, but a finite budget spares scoring a huge hub


@kernel
def run_sweeps(
    steps: Ints, terms: Ints, links: Ints, values: Floats, x: Ints, u: Floats, draws: Ints, stretches: Floats
) -> None:
    """Fill ``draws`` (sweep, node), and for as many sweeps as it holds, the stretch that each u fell in."""
    p = np.empty(256)
    for sweep in range(len(u)):
        for s in range(len(steps)):
            node, size, action = steps[s, 0], steps[s, 1], steps[s, 4]
            if action == SUM_ONCE and sweep > 0:
                continue
            for entry in range(steps[s, 8]):
                # A message has an entry for each state of its nodes. They are about to be redrawn anyway.
                rest = entry
                for link in range(steps[s, 5], steps[s, 6]):
                    x[links[link, 0]] = rest // links[link, 1]
                    rest %= links[link, 1]

                for state in range(size):
                    p[state] = 0.0
                for term in range(steps[s, 2], steps[s, 3]):
                    row = terms[term, 0]
                    for link in range(terms[term, 1], terms[term, 2]):
                        row += x[links[link, 0]] * links[link, 1]
                    for state in range(size):
                        p[state] += values[row + state]
                top = -1e300
                for state in range(size):
                    top = max(top, p[state])
                total = 0.0
                for state in range(size):
                    total += math.exp(p[state] - top)
                    p[state] = total

                if action != DRAW:
                    values[steps[s, 7] + entry] = top + math.log(total) if total > 0 else -math.inf
                    continue
                chosen = 0
                for state in range(size - 1):
                    chosen += u[sweep, node] >= p[state] / total
                x[node] = chosen
                if sweep < len(stretches):
                    stretches[sweep, node, 0] = p[chosen - 1] / total if chosen else 0.0
                    stretches[sweep, node, 1] = p[chosen] / total
        for i in range(len(x)):
            draws[sweep, i] = x[i]


def schedule(blocks: Sequence[tuple[Sequence[int], Sequence[Factor]]], sizes: Sequence[int]) -> Schedule:
    """The sweep that draws each block in turn, given the block's nodes and the factors that mention them."""
    steps: list[tuple[int, ...]] = []
    terms: list[tuple[int, ...]] = []
    links: list[tuple[int, int]] = []
    values: list[Floats] = [np.zeros(0)]
    n_values = 0

    def store(nodes: Sequence[int], entries: Floats) -> tuple[int, int, int]:
        """Lay out a table whose axes are ``nodes``. Returns its offset and its range of links."""
        nonlocal n_values
        first_link, stride = len(links), entries.size
        for node in nodes:
            stride //= sizes[node]
            links.append((node, stride))
        values.append(entries.ravel())
        n_values += entries.size
        return n_values - entries.size, first_link, len(links)

    for block, factors in blocks:
        inside = set(block)
        buckets = plan([inside.intersection(factor.scope) for factor in factors], sizes, ANY_BUDGET)
        assert buckets is not None
        messages: dict[int, tuple[int, int, int]] = {}
        fixed: list[bool] = []
        draws = []
        for number, bucket in enumerate(buckets):
            own = [factors[i] for i in bucket.factors]
            tables = [messages[i] for i in bucket.messages]
            for factor in own:
                axes = [*(node for node in factor.scope if node != bucket.node), bucket.node]
                tables.append(store(axes, factor.aligned(axes)))
            head = (bucket.node, sizes[bucket.node], len(terms), len(terms) + len(tables))
            terms += [(offset, first, last - 1) for offset, first, last in tables]
            draws.append((*head, DRAW, 0, 0, 0, 1))
            fixed.append(
                all(inside.issuperset(f.scope) for f in own) and all(fixed[i] for i in bucket.messages)
            )
            if bucket.neighbours:
                length = math.prod(sizes[node] for node in bucket.neighbours)
                offset, first, last = messages[number] = store(bucket.neighbours[::-1], np.zeros(length))
                steps.append((*head, SUM_ONCE if fixed[-1] else SUM, first, last, offset, length))
        steps += reversed(draws)

    def table(rows: Sequence[Sequence[int]], width: int) -> Ints:
        return np.array(rows, dtype=np.uint32).reshape(-1, width)

    return Schedule(table(steps, 9), table(terms, 3), table(links, 2), np.concatenate(values))
