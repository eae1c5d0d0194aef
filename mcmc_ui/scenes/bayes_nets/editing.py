"""Changing the evidence by clicks, and a node's table by typing."""

import math
from typing import Any

import numpy as np
import pandas as pd

import mcmc_core as mc
from mcmc_core.categorical import probability_text
from mcmc_core.readers.cells import parse_number
from mcmc_ui.scenes.bayes_nets.runs import EXAMPLES, build_network, findings, read_evidence
from mcmc_ui.topic import Button

MAX_EDITED_ROWS = 100  # the edits travel in the link
MAX_TABLE_ROWS = 2_000
UNDO = Button("Undo my edits", {"edits": []}, when=lambda s: bool(s.edits))


def evidence_options(s: Any) -> dict[str, str]:
    """What has been seen, and every state of the nodes that have not."""
    net = build_network(s)
    seen = read_evidence(s, net)
    options = {
        entry: (", ".join(findings(s)) or "none") if entry == "example" else entry for entry in s.evidence
    }
    for name, states in zip(net.names, net.states, strict=True):
        options |= {f"{name} = {state}": f"{name} = {state}" for state in states if name not in seen}
    return options


def example_evidence(s: Any) -> dict[str, Any]:
    return {"evidence": EXAMPLES[s.network][0] if s.network in EXAMPLES else []}


def observe_next_state(s: Any, net: mc.BayesNet, node: int) -> dict[str, Any]:
    """A click takes a node through its states, and then back to being unobserved."""
    evidence, name = read_evidence(s, net), net.names[node]
    cycle = [None, *net.states[node], None]
    if (following := cycle[cycle.index(evidence.get(name)) + 1]) is None:
        del evidence[name]
    else:
        evidence[name] = following
    changes: dict[str, Any] = {"evidence": [f"{name} = {state}" for name, state in evidence.items()]}
    return changes | {"method": "rejection"} if s.method == "ancestral" else changes


def _edited_node(s: Any, net: mc.BayesNet) -> int:
    return net.number(s.table) if s.table else len(net) - 1


def table_options(s: Any) -> dict[str, str]:
    net = build_network(s)
    labels = {
        name: f"P({name}{' | ' * bool(parents)}{', '.join(net.names[parent] for parent in parents)})"
        for name, parents in zip(net.names, net.parents, strict=True)
    }
    last = net.names[-1]
    return {name if name != last or s.table == last else "": label for name, label in labels.items()}


def table(s: Any) -> pd.DataFrame:
    """The node's table without its last state, which takes what is left, so that each edit is valid."""
    net = build_network(s)
    node = _edited_node(s, net)
    rows = net.tables[node].reshape(-1, net.sizes[node])[:MAX_TABLE_ROWS, :-1]
    return pd.DataFrame(
        [[probability_text(p) for p in row] for row in rows],
        columns=[f"P({net.names[node]} = {state})" for state in net.states[node][:-1]],
        index=pd.Index([net.row_condition(node, row) or "always" for row in range(len(rows))], name="given"),
    )


def with_edits(s: Any, edited: pd.DataFrame) -> list[list[str]]:
    """The stored edits, with each row that the user has just changed."""
    net = build_network(s)
    name = net.names[_edited_node(s, net)]
    edits = {(node, row): entries for node, row, *entries in s.edits}
    for row in np.flatnonzero((edited.to_numpy() != table(s).to_numpy()).any(axis=1)):
        entries = [parse_number(cell) for cell in edited.iloc[row]]
        if any(math.isnan(p) or p < 0 for p in entries) or sum(entries) > 1 + 1e-9:
            raise mc.InputError(
                f"In the row for {edited.index[row]}, type probabilities such as 0.25 or 1/4, "
                "with a sum of at most 1."
            )
        rest = 1 - sum(entries)
        edits[name, str(row)] = [probability_text(p) for p in (*entries, rest if rest > 1e-15 else 0)]
    return [[*place, *entries] for place, entries in edits.items()]


def remedy(s: Any, error: mc.InputError) -> Button | None:
    if isinstance(error, mc.TooLargeError):
        return Button("Go to Sampling", {"view": "sampling"})
    if "samples" in str(error):
        return Button("Draw 1,000 samples", {"n_samples": 1_000})
    if "evidence" in str(error) or "has no" in str(error):
        return Button("Clear the evidence", {"evidence": [], "watch": ""})
    return None
