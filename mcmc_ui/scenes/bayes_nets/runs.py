"""What each view of the Bayesian networks computes, and the numbers that it reports."""

import math
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.networks.forward import ForwardRun
from mcmc_core.networks.gibbs import NetworkGibbsRun
from mcmc_core.networks.network import Marginals
from mcmc_core.networks.run import NetworkRun
from mcmc_core.networks.sampling import ErrorCurves
from mcmc_core.readers.cells import parse_number
from mcmc_ui.cache import cached

# For each built-in network: the evidence of its textbook example, and the node that the example asks about.
EXAMPLES = {
    "sprinkler": (["wet grass = yes"], "rain"),
    "burglary": (["John calls = yes", "Mary calls = yes"], "burglary"),
    "asia": (["xray = yes", "dysp = yes"], "lung"),
}
METHOD_NAMES = {
    "ancestral": "ancestral sampling",
    "rejection": "rejection",
    "weighting": "likelihood weighting",
    "gibbs": "Gibbs",
    "single-site": "single-site Gibbs (wrong)",
}
N_CARDS = 4  # states of the watched node that stand under the player; a table holds every marginal


@cached
def uploaded_network(file: Any) -> mc.BayesNet:
    return mc.read_bif(file.read_bytes())


def build_network(s: Any) -> mc.BayesNet:
    """The chosen network with its edits, each of which is a node, a row, and that row's new entries."""
    if s.network == "file" and s.file is None:
        raise mc.InputError("Upload a network as a BIF file, such as those of the bnlearn repository.")
    net = uploaded_network(s.file) if s.network == "file" else mc.preset_network(s.network)
    tables: dict[str, np.ndarray] = {}
    for name, row, *entries in s.edits:
        node = net.number(name)
        table = tables.setdefault(name, net.tables[node].reshape(-1, net.sizes[node]).copy())
        if not (row.isdecimal() and int(row) < len(table) and len(entries) == net.sizes[node]):
            raise mc.InputError(f"An edit does not fit the table of {name!r}. Undo the edits.")
        table[int(row)] = [parse_number(entry) for entry in entries]
    return net.with_tables(tables) if tables else net


def findings(s: Any) -> list[str]:
    """The evidence as a list of "node = state"."""
    example = EXAMPLES[s.network][0] if s.network in EXAMPLES else []
    listed = [finding for entry in s.evidence for finding in (example if entry == "example" else [entry])]
    return [] if s.method == "ancestral" else listed


def read_evidence(s: Any, net: mc.BayesNet) -> dict[str, str]:
    evidence: dict[str, str] = {}
    for finding in findings(s):
        name = max((name for name in net.names if finding.startswith(f"{name} = ")), key=len, default="")
        name, state = (
            (name, finding[len(name) + 3 :]) if name else map(str.strip, finding.partition("=")[::2])
        )
        if evidence.setdefault(name, state) != state:
            raise mc.InputError(f"The evidence gives {name!r} two states. Remove one of them.")
    return evidence


def watched_node(s: Any, run: NetworkRun) -> int:
    """The chosen node, or else the example's. An observed node gives way to the first that is free."""
    name = s.watch or (EXAMPLES[s.network][1] if s.network in EXAMPLES else run.net.names[0])
    return run.net.number(name) if run.net.number(name) in run.free else run.free[0]


def sample(s: Any, progress: Any = None) -> tuple[NetworkRun, Marginals | None, NetworkGibbsRun | None]:
    """The run, the exact posterior if it can be had, and the mistaken run if it is asked for."""
    net = build_network(s)
    evidence = read_evidence(s, net)
    run = mc.sample_network(net, evidence, s.method, s.n_samples, rng=s.seed, progress=progress)
    if not run.free:
        raise mc.InputError("Every node is observed, so there is nothing to infer. Remove some evidence.")
    wrong: Any = None
    if s.single_site:
        wrong = mc.sample_network(net, evidence, "gibbs", s.n_samples, rng=s.seed, block_ties=False)
    try:
        return run, net.exact(evidence), wrong
    except mc.TooLargeError:
        return run, None, wrong


def sample_numbers(s: Any, result: Any) -> dict[str, mc.Comparison]:
    run, exact, wrong = result
    node = watched_node(s, run)
    name, states = run.net.names[node], run.net.states[node]
    missing = "not mixed" if s.method == "gibbs" else "no sample kept"
    numbers = {}
    for number, state in enumerate(states[: 1 if len(states) == 2 else N_CARDS], 1):
        label = f"P({name} = {state}{' | evidence' if findings(s) else ''})"
        truth = exact[name][state] if exact else "too large to compute"
        numbers[f"p_{number}"] = mc.Comparison(label, run.estimates[name][state], truth, missing=missing)
    if isinstance(run, ForwardRun) and findings(s):
        truth = run.net.evidence_probability(read_evidence(s, run.net)) if exact else "too large to compute"
        label = "Share of samples kept" if s.method == "rejection" else "Mean weight"
        numbers["evidence"] = mc.Comparison(
            label, run.evidence_probability, truth, help="estimates P(evidence)"
        )
    ess = round(run.ess) if run.has_estimates else math.nan
    worth = f"what the {s.n_samples:,} samples are worth in independent ones"
    numbers["ess"] = mc.Comparison("Effective sample size", ess, missing=missing, help=worth)
    if wrong:
        shares = wrong.chain_frequencies(node)[:, 0]
        label, first = "Wrong: one node at a time", numbers["p_1"]
        numbers["wrong"] = mc.Comparison(
            label, wrong.estimates[name][states[0]], first.exact, missing=missing
        )
        numbers["lowest_chain"] = mc.Comparison("Wrong: the lowest chain's share", shares.min())
        numbers["highest_chain"] = mc.Comparison("Wrong: the highest chain's share", shares.max())
    return numbers


def compare(s: Any) -> ErrorCurves:
    net = build_network(s)
    n_repeats = min(max(1_000_000 // (s.n_samples * len(net)), 1), 10)
    return mc.error_curves(
        net, read_evidence(s, net), s.n_samples, n_repeats, s.seed, single_site=s.single_site
    )


def error_numbers(s: Any, curves: ErrorCurves) -> dict[str, mc.Comparison]:
    return {
        method.replace("-", "_"): mc.Comparison(
            f"Error of {METHOD_NAMES[method]}", errors[-1], missing="no sample kept"
        )
        for method, errors in curves.errors.items()
    }
