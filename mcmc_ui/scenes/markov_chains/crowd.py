"""A crowd of walkers beside π_t = π_0 P^t, and how fast π_t approaches the stationary distribution."""

from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_core.finite.chain import NEGLIGIBLE, Evolution
from mcmc_core.finite.walk import Walk, walk_from
from mcmc_ui.player import Axis, Caption, Line, Panel, PerStep, Points, Scene, bars
from mcmc_ui.scenes.markov_chains import runs, words
from mcmc_ui.scenes.markov_chains.common import CHAIN_CONTROLS, MATRIX, start_at
from mcmc_ui.scenes.markov_chains.picture import Graph, levels, state_panel
from mcmc_ui.topic import Button, Note, View

MAX_DOTS = 300
MAX_TERMS = 4  # of a sum that is written out
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def crowd_scene(s: Any, run: tuple[Walk, Evolution]) -> Scene:
    walkers, evolution = run
    chain, pi = walkers.chain, evolution.distributions
    n, shares = len(chain.states), walkers.crowd
    graph = Graph.of(chain, radius=0.26)
    arrows, labels = graph.arrows(chain.P)
    # Each walker has a spot of its own within a state, as seeds have in a sunflower.
    states = walkers.states[:MAX_DOTS].T
    rank = np.arange(states.shape[1])
    spots = 0.9 * graph.radius * np.sqrt((rank + 0.5) / len(rank)) * np.exp(1j * GOLDEN_ANGLE * rank)
    x, y = (
        PerStep(v.astype(np.float32)) for v in (graph.x[states] + spots.real, graph.y[states] + spots.imag)
    )
    shown = "walkers" if s.n_walkers <= MAX_DOTS else f"the first {MAX_DOTS} walkers"
    dots = Points(x, y, size=0.013, scaled=True, color="accepted", name=shown)
    layers = [
        bars(np.arange(n) - 0.2, PerStep(shares), 0.38, color="accepted", name="the crowd"),
        bars(np.arange(n) + 0.2, PerStep(pi), 0.38, color="target", name="πₜ = π₀Pᵗ"),
        levels(evolution.stationary, n, name="stationary π"),
    ]
    watched = int(evolution.stationary.argmax())
    senders = np.flatnonzero(chain.P[:, watched])
    terms = [rf"<<from{k}:4>> \times <<p{k}>>" for k in range(min(len(senders), MAX_TERMS))]
    formula = (
        r"\pi_{<<step>>}(<<state>>) = \Sigma_i \, \pi_{<<before>>}(i) \, P(i \to <<state>>)",
        "= " + " + ".join(terms) + r" + \cdots" * (len(senders) > MAX_TERMS),
        "= <<pi:4>>",
    )
    slots: dict[str, Any] = {
        "state": chain.states[watched],
        "before": PerStep(np.arange(s.n_moves)),
        "pi": PerStep(pi[:, watched]),
        "share": PerStep(shares[:, watched]),
    }
    for k, sender in enumerate(senders[:MAX_TERMS]):
        slots |= {f"from{k}": PerStep(pi[:-1, sender]), f"p{k}": chain.P[sender, watched]}
    return Scene(
        [
            graph.panel([arrows, graph.states("paper"), dots, *graph.names(halo=True), *labels], "The chain"),
            state_panel(chain, layers, "share", max(pi[1:].max(), shares[1:].max(), 2 / n)),
        ],
        s.n_moves,
        captions=[
            Caption(f"{s.n_walkers:,} walkers take their places, <<share:%>> of them in <<state>>."),
            Caption(
                "All the walkers moved once. <<share:%>> are now in <<state>>, where πₜ expects <<pi:%>>.",
                formula,
                "accepted",
            ),
        ],
        caption=np.minimum(np.arange(s.n_moves + 1), 1),
        slots=slots,
        grid="graph / bars" if graph.is_flat else "graph bars",
        widths=() if graph.is_flat else (1.6, 1),
        description="A crowd on the graph of states, beside its shares and the exact distribution.",
    )


def convergence_scene(s: Any, run: tuple[mc.MarkovChain, Evolution]) -> Scene:
    chain, evolution = run
    pi, distance, rate = evolution.distributions, evolution.distance, evolution.eigenvalue_rate
    n, steps = len(chain.states), np.arange(s.n_moves + 1)
    visible = distance > NEGLIGIBLE
    curve = np.where(visible, distance, np.nan)
    layers = [
        Line(steps, np.maximum(rate, NEGLIGIBLE / 100), color="exact", dash="dash", name="falling as |λ₂|ᵗ"),
        Line(steps, curve, born=steps, color="target", name="distance"),
        Points(PerStep(steps), PerStep(curve), size=6, color="target"),
    ]
    floor = min(0.05, max(distance.min() / 3, NEGLIGIBLE))
    shares = [
        bars(np.arange(n), PerStep(pi), 0.7, color="target", name="πₜ = π₀Pᵗ"),
        levels(evolution.stationary, n, name="stationary π"),
    ]
    terms = [f"|<<now{k}:4>> - <<limit{k}:4>>|" for k in range(min(n, MAX_TERMS - 1))]
    formula = (
        r"d_{<<step>>} = \frac12 \Sigma_i \, |\pi_{<<step>>}(i) - \pi(i)|",
        r"= \frac12 (" + " + ".join(terms) + r" + \cdots" * (n > len(terms)) + ")",
    )
    slots: dict[str, Any] = {
        "d": PerStep(distance),
        "ratio": PerStep(distance[1:] / np.maximum(distance[:-1], NEGLIGIBLE)),
        "rate": chain.second_eigenvalue,
    }
    for k in range(len(terms)):
        slots |= {f"now{k}": PerStep(pi[:, k]), f"limit{k}": evolution.stationary[k]}
    return Scene(
        [
            state_panel(chain, shares, "probability", max(pi[1:].max(), 2 / n)),
            Panel(
                "distance",
                layers,
                Axis("step t", (0, 1.02 * s.n_moves)),
                Axis("distance to π", (floor, 1.5), log=True),
            ),
        ],
        s.n_moves,
        captions=[
            Caption(
                "The start lies at a distance of <<d>> from the stationary distribution.",
                (*formula, "= <<d>>"),
            ),
            Caption(
                "The distance is <<ratio>> times what it was. The second eigenvalue has size <<rate>>.",
                (*formula, "= <<d>>"),
                "target",
            ),
            Caption(
                "πₜ equals the stationary distribution to twelve decimals.",
                (*formula, r"\approx 0"),
                "target",
            ),
        ],
        caption=np.where(visible, np.minimum(steps, 1), 2),
        slots=slots,
        widths=(1, 1.2),
        description="The distribution after each step, and its distance to the stationary one.",
    )


def _verdict(s: Any, chain: mc.MarkovChain, evolution: Evolution) -> Note:
    distance = evolution.distance[-1]
    if distance <= 0.01:
        if len(chain.closed_classes) > 1:
            return Note("πₜ has settled, but where it settles depends on the start. Try another.", "warning")
        if chain.is_periodic:
            return Note(
                "πₜ is stationary from this start, but from a single state it would cycle for ever.",
                "warning",
            )
        return Note(f"After {s.n_moves:,} steps πₜ is within 0.01 of the stationary distribution.", "good")
    if chain.is_periodic and evolution.measured_rate > 1 - 1e-6:
        return Note(
            "πₜ keeps cycling, and does not settle, although a stationary distribution exists.", "warning"
        )
    longer = Button("Take 1,000 steps", {"n_moves": 1_000}) if s.n_moves < 1_000 else None
    return Note(
        f"πₜ has not settled: after {s.n_moves:,} steps it is still {distance:.2g} from π.", "warning", longer
    )


def _notes(s: Any, chain: mc.MarkovChain, evolution: Evolution) -> list[Note]:
    return [_verdict(s, chain, evolution), *words.chain_notes(s, chain)]


def _by_step(chain: mc.MarkovChain, **columns: np.ndarray) -> pd.DataFrame:
    """A row for each step and state."""
    step, state = np.indices(columns["probability"].shape).reshape(2, -1)
    names = np.array(chain.states, dtype=object)[state]
    return pd.DataFrame({"step": step, "state": names} | {name: v.ravel() for name, v in columns.items()})


def _crowd_table(s: Any, run: tuple[Walk, Evolution]) -> None:
    walkers, pi_t = run[0], run[1].distributions[-1]
    words.show_all_states(
        walkers.chain, words.estimate_columns("share of the crowd", walkers.crowd_estimates(pi_t), pi_t)
    )


CROWD = View(
    key="crowd",
    title="A crowd",
    run=runs.crowd,
    numbers=runs.crowd_numbers,
    scene=crowd_scene,
    notes=lambda s, run: _notes(s, run[0].chain, run[1]),
    data=lambda s, run: _by_step(run[0].chain, crowd=run[0].crowd, probability=run[1].distributions),
    extra=_crowd_table,
    controls=(*CHAIN_CONTROLS, "start", "n_moves", "n_walkers"),
    on_pointer=lambda s, run, click: start_at(run[0].chain, click),
    source=(walk_from, mc.MarkovChain.evolve),
    **MATRIX,
)
CONVERGENCE = View(
    key="convergence",
    title="Convergence",
    run=runs.evolve,
    numbers=runs.evolution_numbers,
    scene=convergence_scene,
    notes=lambda s, run: _notes(s, *run),
    data=lambda s, run: _by_step(run[0], probability=run[1].distributions),
    extra=lambda s, run: words.show_all_states(run[0], {"πₜ": run[1].distributions[-1]}),
    controls=(*CHAIN_CONTROLS, "start", "n_moves"),
    seeded=False,
    source=(mc.MarkovChain.evolve,),
    **MATRIX,
)
