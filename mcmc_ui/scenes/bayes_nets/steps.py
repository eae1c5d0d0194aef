"""A run on a network as the player's steps: some samples node by node, and the rest at a glance."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from mcmc_core.comparison import significant
from mcmc_core.networks.conditional import conditional
from mcmc_core.networks.forward import ForwardRun
from mcmc_core.networks.gibbs import NetworkGibbsRun
from mcmc_core.networks.network import BayesNet
from mcmc_core.networks.run import NetworkRun

N_DETAILED_STEPS = 300
N_DETAILED_LINKS = 10_000  # nodes consulted in all those steps, which is many in a dense network
N_GLANCES = 150
MAX_OPTIONS = 5  # states that a step lists
MAX_FACTORS = 6  # factors of a product that are written out
UNSET = -1  # the state of a node that has not been drawn yet


class Option(NamedTuple):
    """One line of a step's working: a state that could have been drawn."""

    text: str
    probability: float
    is_taken: bool


@dataclass(frozen=True)
class Step:
    kind: str  # names its caption
    x: np.ndarray  # every node's state
    n_counted: int  # samples so far that the estimates rest on
    block: tuple[int, ...] = ()  # the nodes in hand
    options: tuple[Option, ...] = ()
    slots: dict[str, Any] = field(default_factory=dict)


def steps_of(run: NetworkRun, replay_from: int | None) -> list[Step]:
    """``replay_from`` counts samples, or sweeps, from 1."""
    if isinstance(run, NetworkGibbsRun):
        return list(_gibbs_steps(run, replay_from))
    assert isinstance(run, ForwardRun)
    return list(_forward_steps(run, replay_from))


def _schedule(n: int, first: int, steps_each: int, links_each: int) -> list[tuple[int, bool]]:
    """The samples to show, and whether in detail. Unless one is very long, the first and the last are."""
    first, n_detailed = min(first, n - 1), min(N_DETAILED_STEPS // steps_each, N_DETAILED_LINKS // links_each)
    detailed = {0, n - 1, *range(first, min(first + n_detailed, n))} if n_detailed else {first}
    glanced = np.geomspace(first + 1, n, N_GLANCES).round().astype(int) - 1
    return [(sample, sample in detailed) for sample in sorted({0, *detailed, *glanced.tolist()})]


def _forward_steps(run: ForwardRun, replay_from: int | None) -> Iterator[Step]:
    net = run.net
    n_links = sum(len(net.family(node)) for node in range(len(net)))
    n_kept = np.cumsum(run.log_weights > -np.inf)
    yield Step("begin", np.full(len(net), UNSET), 0)
    for sample, in_detail in _schedule(len(run.draws), (replay_from or 1) - 1, len(net) + 1, n_links):
        x, log_weight = np.full(len(net), UNSET, np.int16), 0.0
        tally: dict[str, Any] = {"number": sample + 1, "kept": int(n_kept[sample])}
        for node in range(len(net) if in_detail else 0):
            x = x.copy()
            state = x[node] = int(run.draws[sample, node])
            row, (low, high) = run.table_row(sample, node), run.stretch(sample, node)
            given = net.describe({parent: x[parent] for parent in net.parents[node]})
            outcome = net.describe({node: state})
            slots = tally | {"outcome": outcome, "entry": f"P({outcome}{' | ' * bool(given)}{given})"}
            slots |= {"p": row[state], "u": run.u[sample, node], "low": low, "high": high}
            kind = "draw"
            if node in run.observed and run.method == "weighting":
                slots["before"] = log_weight
                log_weight += math.log(row[state]) if row[state] else -math.inf
                kind, slots["weight"] = "weigh", log_weight
            elif node in run.observed:
                kind = "match" if state == run.observed[node] else "reject"
            options = tuple(
                Option(net.describe({node: k}), row[k], k == state) for k in _likeliest(row, state)
            )
            yield Step(kind, x, sample, (node,), options, slots)
            if kind == "reject":
                break
        if not in_detail or kind != "reject" or sample == len(run.draws) - 1:
            kind = (
                run.method if run.log_weights[sample] > -np.inf or run.method == "weighting" else "rejected"
            )
            slots = tally | {"weight": run.log_weights[sample]}
            yield Step(kind, x if in_detail else run.draws[sample], sample + 1, slots=slots)


def _gibbs_steps(run: NetworkGibbsRun, replay_from: int | None) -> Iterator[Step]:
    """The first chain's updates. The count of samples takes in every chain."""
    net, blocks = run.net, run.blocking.blocks
    n_chains, n_sweeps, _ = run.draws.shape
    workings: dict[tuple[Any, ...], tuple[tuple[Option, ...], dict[str, Any]]] = {}
    blankets = {block: net.blanket(block) for block in blocks}
    yield Step("start", run.starts[0], 0)
    n_links = sum(len(net.family(i)) for block in blocks for i in net.tables_that_mention(block))
    first = replay_from - 1 if replay_from else run.burn_in
    for sweep, in_detail in _schedule(n_sweeps, first, len(blocks), n_links):
        before, after = (max(done - run.burn_in, 0) * n_chains for done in (sweep, sweep + 1))
        tally = {"number": sweep + 1, "kept": after, "phase": " (burn-in)" * (sweep < run.burn_in)}
        if not in_detail:
            yield Step("sweep", run.draws[0, sweep], after, slots=tally)
            continue
        x = run.draws[0, sweep - 1] if sweep else run.starts[0]
        (stretches,) = run.stretches(1, first=sweep)
        for block in blocks:
            nodes, x = list(block), x.copy()
            x[nodes] = run.draws[0, sweep, nodes]
            low, high = stretches[nodes].T
            key = (block, x[nodes + blankets[block]].tobytes())
            if key not in workings:
                workings[key] = _working(net, block, x, float(np.prod(high - low)))
            options, slots = workings[key]
            slots = tally | slots | {"u": run.u[0, sweep, block[0]], "low": low[0], "high": high[0]}
            kind = "site" if len(block) == 1 else "large block" if math.isnan(slots["total"]) else "block"
            yield Step(kind, x, after if block == blocks[-1] else before, block, options, slots)


def _working(
    net: BayesNet, block: tuple[int, ...], x: np.ndarray, chance: float
) -> tuple[tuple[Option, ...], dict[str, Any]]:
    """The product of table entries behind each state of the block."""
    working = conditional(net, block, x)
    probabilities = working.probabilities if working.is_complete else np.array([chance])
    options = []
    for k in _likeliest(probabilities, working.present, keep_impossible=len(block) == 1):
        states = _joined(
            (net.states[node][state] for node, state in zip(block, working.options[k], strict=True)), ", "
        )
        product = _joined(map(significant, working.entries[k]), " × ")
        text = f"{states}:  {product}" if working.is_complete else "the states that were drawn"
        options.append(Option(text, probabilities[k], k == working.present))
    tables = (
        f"P({net.names[i]}{' | ' * bool(net.parents[i])}{', '.join(net.names[j] for j in net.parents[i])})"
        for i in net.tables_that_mention(block)
    )
    return tuple(options), {
        "nodes": _joined((net.names[node] for node in block), ", ", 4),
        "size": len(block),
        "outcome": _joined((net.describe({node: x[node]}) for node in block), ", ", 4),
        "tables": _joined(tables, " ", 3),
        "product": working.log_products[working.present],
        "total": working.log_total,
        "p": chance,
    }


def _likeliest(probabilities: np.ndarray, taken: int, keep_impossible: bool = True) -> list[int]:
    """The state that was taken and the likeliest others, in their own order."""
    others = [
        int(k)
        for k in np.argsort(-probabilities, kind="stable")
        if k != taken and (keep_impossible or probabilities[k])
    ]
    return sorted([taken, *others[: MAX_OPTIONS - 1]])


def _joined(parts: Iterable[str], between: str, most: int = MAX_FACTORS) -> str:
    first = list(itertools.islice(parts, most + 1))
    return between.join(first if len(first) <= most else [*first[:most], "…"])
