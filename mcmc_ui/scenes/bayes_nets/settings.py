"""The settings of the page on Bayesian networks."""

from dataclasses import dataclass
from typing import Any

from mcmc_core.networks.network import MAX_NODE_STATES
from mcmc_ui.scenes.bayes_nets import editing
from mcmc_ui.scenes.bayes_nets.runs import build_network
from mcmc_ui.settings import Settings, Upload, choice, choices, mistake, number, rows, slider, upload

MAX_SAMPLES = 100_000
MAX_FINDINGS = 100
NETWORKS = {
    "sprinkler": "Sprinkler",
    "burglary": "Burglary",
    "asia": "Asia (chest clinic)",
    "file": "Upload a BIF file",
}
METHODS = {
    "ancestral": "Ancestral (no evidence)",
    "rejection": "Rejection",
    "weighting": "Likelihood weighting",
    "gibbs": "Gibbs",
}
AFRESH: dict[str, Any] = {"resets": ("edits", "watch", "table"), "then": editing.example_evidence}


def _nodes(s: Any) -> dict[str, str]:
    return {"": "automatic"} | {name: name for name in build_network(s).names}


@dataclass(frozen=True)
class NetworkSettings(Settings):
    network: str = choice(
        "sprinkler",
        NETWORKS,
        "Network",
        "Its tables stand under the picture, where you can edit them.",
        **AFRESH,
    )
    file: Upload | None = upload(
        "Your network",
        "A file in the Bayesian Interchange Format, as bnlearn, pgmpy and pyAgrum write it.",
        ("bif", "gz", "txt"),
        when=lambda s: s.network == "file",
        **AFRESH,
    )
    method: str = choice(
        "gibbs", METHODS, "Method", "Four ways to sample, from the simplest to the one that uses a chain."
    )
    # "example" stands for the textbook evidence, so that a link need only name the network.
    evidence: tuple[str, ...] = choices(
        ["example"],
        editing.evidence_options,
        "Evidence",
        "What has been seen. A click on a node in the picture also takes it through its states.",
        MAX_FINDINGS,
        placeholder="none",
        when=lambda s: s.method != "ancestral",
    )
    n_samples: int = slider(
        10_000,
        20,
        MAX_SAMPLES,
        "Samples",
        "Rejected ones count too. Gibbs shares them among four chains.",
        log=True,
    )
    single_site: bool = mistake(
        "Update tied nodes one at a time",
        "Gibbs normally redraws nodes together if their tables tie them. "
        "See what happens on Asia if it does not.",
        when=lambda s: s.method == "gibbs",
    )
    watch: str = choice(
        "", _nodes, "Node to watch", "Its estimate comes first, beside the exact answer.", display=True
    )
    replay_from: int | None = number(
        None,
        1,
        MAX_SAMPLES,
        "Replay in detail from",
        "The player shows a stretch of the run node by node, from this sample or sweep, and skims the rest.",
        whole=True,
        display=True,
    )
    table: str = choice(
        "",
        editing.table_options,
        "Table",
        "Each node has a table of its probabilities, given its parents.",
        display=True,
    )
    edits: tuple[tuple[str, ...], ...] = rows(
        "Edit the table",
        "text",
        editing.MAX_EDITED_ROWS,
        (3, MAX_NODE_STATES + 2),
        help="Double-click an entry to change it. The node's last state takes the probability that is left.",
        show=editing.table,
        keep=editing.with_edits,
    )
