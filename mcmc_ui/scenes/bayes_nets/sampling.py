"""The central view: one method replayed on the network, with every marginal beside the exact posterior."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import mcmc_core as mc
from mcmc_core.networks.conditional import conditional
from mcmc_core.networks.forward import ForwardRun, draw_forward
from mcmc_core.networks.gibbs import NetworkGibbsRun
from mcmc_core.networks.sampling import MAX_NETWORK_DRAWS
from mcmc_core.networks.sweep import run_sweeps
from mcmc_ui.player import Axis, Line, Panel, Scene, hline
from mcmc_ui.player.component import chart
from mcmc_ui.report import show_note
from mcmc_ui.scenes.bayes_nets import editing, runs
from mcmc_ui.scenes.bayes_nets.captions import captions_of
from mcmc_ui.scenes.bayes_nets.layout import lay_out
from mcmc_ui.scenes.bayes_nets.panels import marginals_panel, network_panel, working_panel
from mcmc_ui.scenes.bayes_nets.settings import MAX_SAMPLES
from mcmc_ui.scenes.bayes_nets.steps import steps_of
from mcmc_ui.scenes.chain_diagnostics import show_diagnostics, verdict_note
from mcmc_ui.topic import Button, Note, Pointer, View

MAX_DIAGNOSED = 12  # marginals in the Diagnostics tab


def scene(s: Any, result: Any) -> Scene:
    run, exact, wrong = result
    replayed, layout = wrong or run, lay_out(run.net)
    steps = steps_of(replayed, s.replay_from)
    working = working_panel(replayed, steps)
    is_wide = np.ptp(layout.places[:, 0]) > 4.5
    return Scene(
        [
            network_panel(replayed, steps, layout),
            working,
            marginals_panel(run, wrong, exact, runs.watched_node(s, run), steps),
        ],
        len(steps) - 1,
        **captions_of(steps),
        grid="network working / network marginals",
        widths=(2.1 if is_wide else 1, 1),
        heights=(working.phone_height, 260),
        description="The network with the present sample, the working of the step, and the marginals so far.",
    )


def notes(s: Any, result: Any) -> list[Note]:
    run, exact, wrong = result
    found = []
    if wrong:
        found.append(
            verdict_note(
                wrong.verdict_against(exact), Button("Update tied nodes together", {"single_site": False})
            )
        )
        if wrong.blocks == run.blocks:
            found.append(
                Note(
                    "No nodes need a block here, so the switch changes nothing.",
                    button=Button("Try Asia", {"network": "asia"}),
                )
            )
    most = min(10 * s.n_samples, MAX_SAMPLES, MAX_NETWORK_DRAWS // len(run.net))
    more = Button("Draw more samples", {"n_samples": most}) if most > s.n_samples else None
    verdict = run.verdict_against(exact)
    found.append(
        verdict_note(mc.Verdict(verdict.status, "With blocks: " * bool(wrong) + verdict.sentence), more)
    )
    if exact is None:
        found.append(
            Note(
                "Exact inference on this network would be too large, "
                "so there is no exact answer to compare with.",
                "warning",
            )
        )
    if (
        isinstance(run, NetworkGibbsRun)
        and (tied := [block for block in run.blocks if len(block) > 1])
        and not wrong
    ):
        groups = "; ".join(
            ", ".join(block[:5]) + f" and {len(block) - 5} more" * (len(block) > 5) for block in tied[:4]
        )
        found.append(
            Note(
                "The tables tie some nodes, or nearly, so Gibbs draws them together: "
                f"{groups}{'; …' if len(tied) > 4 else '.'}"
            )
        )
    if rounded := run.net.rounded_rows:
        found.append(
            Note(
                f"{len(rounded):,} row(s) were off by rounding, and were scaled to sum to 1. {rounded[0]}",
                "warning",
            )
        )
    return found


def marginal_table(s: Any, result: Any) -> None:
    run, exact, _ = result
    rows = [(name, state, estimate) for name, row in run.estimates.items() for state, estimate in row.items()]
    table = pd.DataFrame([row[:2] for row in rows], columns=["node", "state"])
    if run.has_estimates:
        table["estimate"] = [estimate.value for _, _, estimate in rows]
        table["standard error"] = [estimate.standard_error for _, _, estimate in rows]
    if exact:
        table["exact"] = [exact[name][state] for name, state, _ in rows]
    numbers = {name: st.column_config.NumberColumn(format="%.4g") for name in ("estimate", "exact")}
    numbers["standard error"] = st.column_config.NumberColumn(format="%.2g")
    st.dataframe(table, hide_index=True, column_config=numbers, height=min(38 + 35 * len(table), 320))


def samples(s: Any, result: Any) -> pd.DataFrame:
    """Every counted sample of the run that the player replays."""
    run = result[2] or result[0]
    number = np.arange(len(run.samples))
    if isinstance(run, ForwardRun):
        columns = [("sample", number + 1), ("weight", np.exp(run.log_weights))]
    else:
        columns = [
            ("chain", number % len(run.draws) + 1),
            ("sweep", number // len(run.draws) + run.burn_in + 1),
        ]
    for node, (name, states) in enumerate(zip(run.net.names, run.net.states, strict=True)):
        columns.append((name, pd.Categorical.from_codes(run.samples[:, node].astype(int), states)))
    return pd.concat([pd.Series(values, name=name) for name, values in columns], axis=1)


def diagnostics(s: Any, result: Any) -> None:
    run, exact = result[2] or result[0], result[1]
    net, watched = run.net, runs.watched_node(s, run)
    if isinstance(run, NetworkGibbsRun):
        nodes = list(dict.fromkeys([watched, *run.free]))[:MAX_DIAGNOSED]
        marginals = [
            (net.names[node], net.states[node][run.frequencies[node].argmax() * (net.sizes[node] > 2)])
            for node in nodes
        ]
        diagnoses = [run.diagnosis(name, state, exact) for name, state in marginals]
        return show_diagnostics(diagnoses, draw_name="sweep", verdict=run.verdict_against(exact))
    show_note(verdict_note(run.verdict_against(exact)))
    name, state = net.names[watched], net.states[watched][0]
    counts = np.unique(np.geomspace(1, len(run.samples), 300).round().astype(int))
    layers = [Line(counts, run.running(watched, counts)[:, 0], color="accepted", name="estimate")]
    layers += [hline(exact[name][state], name="exact")] if exact else []  # type: ignore[list-item]
    panel = Panel(
        "running",
        layers,
        Axis("samples", (1, counts[-1]), log=True),
        Axis("probability", (-0.02, 1.02)),
        f"P({name} = {state})",
    )
    chart(Scene([panel]), "running", height=280)
    st.caption(
        "The samples are independent, so there is no burn-in. "
        "A late jump means that one sample held much of the weight."
    )
    return None


def click(s: Any, result: Any, pointer: Pointer) -> dict[str, Any]:
    net = result[0].net
    node = lay_out(net).node_at(pointer.x, pointer.y)
    return {} if node is None else editing.observe_next_state(s, net, node)


VIEW = View(
    key="sampling",
    title="Sampling",
    run=runs.sample,
    numbers=runs.sample_numbers,
    scene=scene,
    notes=notes,
    data=samples,
    extra=marginal_table,
    diagnostics=diagnostics,
    controls=("network", "file", "method", "evidence", "n_samples", "single_site"),
    more=("watch", "replay_from"),
    below=("table", "edits", editing.UNDO),
    on_pointer=click,
    remedy=editing.remedy,
    source=(draw_forward, conditional, run_sweeps),
)
