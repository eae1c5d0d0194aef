"""Detailed balance: the two flows of each pair of states, one pair at a step."""

from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_core.finite.metropolis import metropolis_chain
from mcmc_core.finite.stationary import stationary_distribution
from mcmc_ui.player import Axis, Caption, Panel, PerStep, Pick, Scene, bars, span
from mcmc_ui.scenes.markov_chains import runs, words
from mcmc_ui.scenes.markov_chains.common import CHAIN_CONTROLS, MATRIX
from mcmc_ui.scenes.markov_chains.picture import Graph
from mcmc_ui.topic import Note, View

FORMULA = (
    r"\pi(<<a>>) \, P(<<a>> \to <<b>>) = <<pi_a:4>> \times <<p_ab:4>> = <<there:4>>",
    r"\qquad \pi(<<b>>) \, P(<<b>> \to <<a>>) = <<pi_b:4>> \times <<p_ba:4>> = <<back:4>>",
)


def _pairs(chain: mc.MarkovChain) -> tuple[np.ndarray, ...]:
    flows = chain.flows()
    return np.nonzero(np.triu(flows + flows.T > 0, k=1))


def scene(s: Any, chain: mc.MarkovChain) -> Scene:
    flows, (a, b) = chain.flows(), _pairs(chain)
    pi, n_pairs, names = flows.sum(axis=1), len(a), chain.states
    unbalanced = np.zeros(flows.shape, dtype=bool)
    unbalanced[tuple(chain.unbalanced_pairs.T)] = True
    graph = Graph.of(chain)
    arrows, labels = graph.arrows(flows, widest=7)
    present = [
        graph.arrow(
            i,
            j,
            PerStep,
            color=color,
            width=PerStep(2 + 7 * flows[i, j] / flows.max()),
            shown=PerStep(flows[i, j] > 0),
        )
        for i, j, color in ((a, b, "series0"), (b, a, "series1"))
    ]
    at = np.arange(n_pairs)
    layers = [
        span(PerStep(at - 0.5), PerStep(at + 0.5)),
        bars(at - 0.2, flows[a, b], 0.38, born=at + 1, color="series0", name="first to second"),
        bars(at + 0.2, flows[b, a], 0.38, born=at + 1, color="series1", name="second to first"),
    ]
    ticks = {float(k): f"{names[a[k]][:8]}–{names[b[k]][:8]}" for k in at[:: n_pairs // 9 + 1]}
    top = 1.3 * np.maximum(flows[a, b], flows[b, a]).max(initial=0) or 1.0
    opening = "A flow is the long-run share of all moves that take one arrow. Compare them pair by pair."
    return Scene(
        [
            graph.panel(
                [arrows, *present, graph.states(), *graph.names(), *labels],
                "Flows π(i) P(i → j)",
                clickable=False,
            ),
            Panel(
                "pairs",
                layers,
                Axis("pair of states", (-0.6, max(n_pairs, 1) - 0.4), ticks=ticks),
                Axis("flow", (0, top)),
            ),
        ],
        n_pairs,
        captions=[
            Caption(
                opening
                if n_pairs
                else "In the long run nothing moves between states: there is no pair to compare."
            ),
            Caption(
                "As much flows from <<a>> to <<b>> as flows back: this pair is in balance.",
                FORMULA,
                "accepted",
            ),
            Caption(
                "The flows between <<a>> and <<b>> differ by <<gap>>: this pair is not in balance.",
                FORMULA,
                "rejected",
            ),
        ],
        caption=np.r_[0, 1 + unbalanced[a, b]],
        slots={
            "a": Pick(names, PerStep(a)),
            "b": Pick(names, PerStep(b)),
            "pi_a": PerStep(pi[a]),
            "pi_b": PerStep(pi[b]),
            "p_ab": PerStep(chain.P[a, b]),
            "p_ba": PerStep(chain.P[b, a]),
            "there": PerStep(flows[a, b]),
            "back": PerStep(flows[b, a]),
            "gap": PerStep(np.abs(flows - flows.T)[a, b]),
        },
        grid="graph / pairs" if graph.is_flat else "graph pairs",
        widths=() if graph.is_flat else (1.6, 1),
        step_name="pair",
        description="Arrows as wide as their flows, beside the two flows of each pair of states.",
    )


def notes(s: Any, chain: mc.MarkovChain) -> list[Note]:
    verdict = (
        Note(
            "Detailed balance holds: every pair is in balance, which is enough to make π stationary.", "good"
        )
        if chain.is_reversible
        else Note(
            "Detailed balance fails, yet π is stationary: each state still receives as much as it sends."
        )
    )
    several = [Note("The flows shown weigh the stationary distributions alike.")] * (
        len(chain.closed_classes) > 1
    )
    return [verdict, *words.chain_notes(s, chain), *several]


def pair_table(s: Any, chain: mc.MarkovChain) -> pd.DataFrame:
    i, j = np.nonzero(chain.P)
    names = np.array(chain.states, dtype=object)
    return pd.DataFrame(
        {"from": names[i], "to": names[j], "probability": chain.P[i, j], "flow": chain.flows()[i, j]}
    )


VIEW = View(
    key="balance",
    title="Detailed balance",
    run=runs.build_chain,
    numbers=runs.balance_numbers,
    scene=scene,
    notes=notes,
    data=pair_table,
    extra=lambda s, chain: words.show_all_states(chain, {}),
    controls=CHAIN_CONTROLS,
    seeded=False,
    source=(metropolis_chain, stationary_distribution),
    **MATRIX,
)
