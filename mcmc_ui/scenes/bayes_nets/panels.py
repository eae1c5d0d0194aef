"""The three pictures of a run: the network, the working of a step, and the marginals."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from mcmc_core.networks.gibbs import NetworkGibbsRun
from mcmc_core.networks.network import Marginals
from mcmc_core.networks.run import NetworkRun
from mcmc_ui.player import Axis, Layer, Panel, PerStep, Pick, Points, Rects, Segments, Text, bars
from mcmc_ui.scenes.bayes_nets.captions import texts
from mcmc_ui.scenes.bayes_nets.layout import HALF_BOX, Layout
from mcmc_ui.scenes.bayes_nets.steps import UNSET, Step

MAX_BARS = 8  # a table under the player holds every marginal
MAX_NAMED_NODES = 150


def network_panel(run: NetworkRun, steps: list[Step], layout: Layout) -> Panel:
    net, is_gibbs = run.net, isinstance(run, NetworkGibbsRun)
    strokes_of: list[list[int]] = [[] for _ in net.names]
    for stroke, owner in enumerate(layout.owners.tolist()):
        strokes_of[owner].append(stroke)
    consulted, in_use = {}, {}
    for block in {step.block for step in steps}:
        tables = net.tables_that_mention(block) if is_gibbs else block
        consulted[block] = sorted({node for i in tables for node in net.family(i)} - set(block))
        in_use[block] = [stroke for i in tables for stroke in strokes_of[i]]

    is_small = len(net) <= 15
    boxes = np.hstack([layout.places - HALF_BOX, layout.places + HALF_BOX]).astype(np.float32)
    strokes = layout.strokes.astype(np.float32)
    layers: list[Layer] = []
    used, born = _step_by_step([in_use[step.block] for step in steps])
    for has_head in (False, True):
        line: dict[str, Any] = {"arrow": has_head, "width": 2.5 if is_small else 1.2}
        own = layout.heads[used] == has_head
        layers.append(Segments(*strokes[layout.heads == has_head].T, color="muted", **line))
        layers.append(Segments(*strokes[used[own]].T, born=born[own], life=1, color="highlight", **line))
    style: dict[str, Any] = {"radius": 8 if is_small else 4, "width": 3 if is_small else 2}

    def around(nodes: Any, **look: Any) -> Rects:
        x0, y0, x1, y1 = boxes[nodes].T
        return Rects(x0, y0, x1, y1, **style | look)

    def marked(nodes: list[Sequence[int]], color: str, fill: float, name: str) -> Rects:
        items, born = _step_by_step(nodes)
        return around(items, born=born, life=1, color=color, outline=color, fill=fill, name=name)

    others = "Markov blanket" if is_gibbs else "parents"
    layers += [
        around(slice(None), color="paper", outline="muted", width=1.2),
        around(list(run.observed), color="muted", fill=0.4, name="observed" * bool(run.observed)),
        marked([consulted[step.block] for step in steps], "highlight", 0.15, others),
        marked([step.block for step in steps], "proposal", 0.4, "being drawn"),
    ]
    if len(net) <= MAX_NAMED_NODES:
        layers += _labels(run, steps, layout, 17 if is_small else 11)
    corners = np.vstack([layout.places - HALF_BOX, layout.places + HALF_BOX, layout.strokes[:, :2]])
    (left, top), (right, bottom) = corners.min(axis=0) - 0.05, corners.max(axis=0) + 0.05
    across, down = Axis(range=(left, right), hidden=True), Axis(range=(bottom, top), hidden=True)
    return Panel("network", layers, across, down, title="Click a node", pointer="click", phone_height=320)


def _step_by_step(items: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray]:
    """Every step's items in one list, and the step of each."""
    listed = np.fromiter(itertools.chain.from_iterable(items), dtype=int)
    return listed, np.repeat(np.arange(len(items)), [len(own) for own in items])


def _labels(run: NetworkRun, steps: list[Step], layout: Layout, size: float) -> list[Layer]:
    """Each node's name above its present state. An observed node yet to be drawn says what was seen."""
    net, (x, y) = run.net, layout.places.T
    words = [word for node, states in enumerate(net.states) for word in (_wanted(run, node), *states)]
    firsts = np.cumsum([0, *(size + 1 for size in net.sizes[:-1])])
    states = np.array([step.x for step in steps], dtype=int) - UNSET + firsts
    style: dict[str, Any] = {"size": size, "fit": 1.9 * HALF_BOX[0], "halo": False}
    return [
        Text(x, y - 0.13, net.names, bold=True, **style),
        Text(x, y + 0.14, Pick(words, PerStep(states)), **style),
    ]


def _wanted(run: NetworkRun, node: int) -> str:
    return f"seen: {run.net.states[node][run.observed[node]]}" if node in run.observed else "?"


def working_panel(run: NetworkRun, steps: list[Step]) -> Panel:
    """The states that the step could draw, with their probabilities, the drawn one marked."""
    n_lines = max(2, *(len(step.options) for step in steps))
    lines = [[""] * n_lines for _ in steps]
    chances, taken = np.full((len(steps), n_lines), np.nan), np.zeros((len(steps), n_lines), dtype=bool)
    for number, step in enumerate(steps):
        for line, option in enumerate(step.options):
            lines[number][line] = "▸ " * option.is_taken + option.text
            chances[number, line], taken[number, line] = option.probability, option.is_taken
    at, is_blank = np.arange(n_lines), np.array([not step.options for step in steps])
    layers = [
        bars(
            at,
            PerStep(chances),
            0.85,
            horizontal=True,
            color=Pick(("muted", "accepted"), PerStep(taken)),
            opacity=0.35,
        ),
        Text(0.01, at, texts(lines), align="left", fit=0.82, size=16, halo=False),
        Text(
            0.99,
            at,
            "<<p:%>>",
            {"p": PerStep(chances)},
            align="right",
            size=16,
            bold=True,
            halo=False,
            shown=PerStep(~np.isnan(chances)),
        ),
        Text(
            0.5,
            (n_lines - 1) / 2,
            "Press Play, or step, to see each node drawn.",
            color="muted",
            shown=PerStep(is_blank),
        ),
    ]
    title = (
        "Product of table entries, and its share"
        if isinstance(run, NetworkGibbsRun)
        else "The row of the table"
    )
    across, down = Axis(range=(0, 1), hidden=True), Axis(range=(n_lines - 0.5, -0.5), hidden=True)
    return Panel("working", layers, across, down, title, phone_height=50 + 28 * n_lines)


def marginals_panel(
    run: NetworkRun, wrong: NetworkGibbsRun | None, exact: Marginals | None, watched: int, steps: list[Step]
) -> Panel:
    """Running estimates beside the exact posterior. Chains that have not mixed show as marks, not as bars."""
    net, counts = run.net, np.array([step.n_counted for step in steps])
    nodes = [watched, *(node for node in run.free if node != watched)]
    shown = [(node, k) for node in nodes for k in range(1 if net.sizes[node] == 2 else net.sizes[node])][
        :MAX_BARS
    ]
    named = [(net.names[node], net.states[node][k]) for node, k in shown]
    at, layers = np.arange(len(shown)), list[Layer]()
    if run.has_estimates:
        running = {node: run.running(node, counts) for node in dict(shown)}
        shares = np.column_stack([running[node][:, k] for node, k in shown])
        low, high = np.clip([run.estimates[name][state].interval for name, state in named], 0, 1).T
        layers.append(
            bars(at, PerStep(shares), 0.66, horizontal=True, color="accepted", opacity=0.6, name="estimate")
        )
        layers.append(Segments(low, at, high, at, color="ink", born=np.full(len(at), len(steps) - 1)))
    apart = wrong or (run if isinstance(run, NetworkGibbsRun) and not run.has_estimates else None)
    if apart:
        n_chains = len(apart.draws)
        by_chain = np.hstack([apart.chain_running(node, k, counts // n_chains) for node, k in shown])
        heights = (at[:, None] + np.linspace(-0.24, 0.24, n_chains)).ravel()
        name = "each wrong chain" if wrong else "each chain"
        layers.append(Points(PerStep(by_chain), heights, size=4.5, shape="diamond", color="wrong", name=name))
    if exact:
        truth = np.array([exact[name][state] for name, state in named])
        layers.append(
            Segments(truth, at - 0.46, truth, at + 0.46, color="exact", dash="dash", width=3, name="exact")
        )
    ticks = {float(row): f"{name[:14]} = {state[:10]}" for row, (name, state) in enumerate(named)}
    label = "probability given the evidence" if run.observed else "probability"
    return Panel(
        "marginals", layers, Axis(label, (-0.02, 1.02)), Axis(range=(len(at) - 0.5, -0.5), ticks=ticks)
    )
