"""The four ways to sample a network behind one call, and how fast the error of each falls."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.errors import InputError
from mcmc_core.networks.elimination import TooLargeError
from mcmc_core.networks.forward import sample_forward
from mcmc_core.networks.gibbs import sample_gibbs
from mcmc_core.networks.network import BayesNet, Evidence
from mcmc_core.networks.run import NetworkRun
from mcmc_core.networks.starts import explanations
from mcmc_core.randomness import Seed, generator, streams

METHODS = ("ancestral", "rejection", "weighting", "gibbs")
MAX_NETWORK_DRAWS = 20_000_000  # samples times nodes
MAX_NETWORK_CHAINS = 16
MAX_ERROR_REPEATS = 50


def sample_network(
    net: BayesNet,
    evidence: Evidence | None = None,
    method: str = "gibbs",
    n_samples: int = 10_000,
    rng: Seed = None,
    *,
    n_chains: int = 4,
    block_ties: bool = True,
    progress: Callable[[float], object] | None = None,
) -> NetworkRun:
    """Estimate every node's marginal given the evidence, by one of ``METHODS``.

    Gibbs shares the samples among ``n_chains``. With ``block_ties=False`` it updates one node at a time even
    where the tables tie nodes together, which is a mistake on networks such as Asia. It tells ``progress``
    the share of its chains that are done.
    """
    n_samples = _checked_size(net, n_samples)
    observed = net.observe(evidence)
    checks.function("progress", progress, optional=True)
    if checks.one_of("method", method, METHODS) == "gibbs":
        n_chains = checks.count("n_chains", n_chains, high=MAX_NETWORK_CHAINS)
        block_ties = checks.flag("block_ties", block_ties)
        return sample_gibbs(net, observed, n_samples, n_chains, block_ties, rng, progress)
    if method == "ancestral" and evidence:
        raise InputError("Ancestral sampling cannot use evidence. Choose rejection, weighting or gibbs.")
    run = sample_forward(net, observed, method, n_samples, rng)
    if run.n_kept == 0:  # the evidence is rare, or else impossible, which this refuses
        with contextlib.suppress(TooLargeError):
            explanations(net, observed, 1, generator(0))
    return run


@dataclass(frozen=True, eq=False)
class ErrorCurves:
    """The root-mean-square error of the marginals, over all free nodes and several runs."""

    n_samples: Ints
    errors: dict[str, Floats]  # by method; NaN while some run has no sample that counts
    n_repeats: int


def error_curves(
    net: BayesNet,
    evidence: Evidence | None = None,
    n_samples: int = 10_000,
    n_repeats: int = 5,
    rng: Seed = None,
    *,
    single_site: bool = False,
) -> ErrorCurves:
    """Each method's error against the number of samples, counting rejected samples too.

    Without evidence the three forward methods are one. ``single_site`` adds Gibbs without blocks.
    """
    n_samples = _checked_size(net, n_samples)
    n_repeats = checks.count("n_repeats", n_repeats, high=MAX_ERROR_REPEATS)
    checks.count(
        "Samples times nodes times repeats", n_samples * len(net) * n_repeats, high=MAX_NETWORK_DRAWS
    )
    single_site = checks.flag("single_site", single_site)
    exact = net.exact(evidence)
    if len(net.observe(evidence)) == len(net):
        raise InputError("Every node is observed, so there is nothing to estimate. Remove some evidence.")
    counts = np.unique(np.geomspace(min(10, n_samples), n_samples, 25).round().astype(int))
    methods = {method: method for method in (METHODS[1:] if evidence else ("ancestral", "gibbs"))}
    if single_site:
        methods["single-site"] = "gibbs"
    errors = {}
    for (label, method), method_stream in zip(methods.items(), streams(rng, len(methods)), strict=True):
        squares = []
        for stream in streams(method_stream, n_repeats):
            run = sample_network(net, evidence, method, n_samples, stream, block_ties=label != "single-site")
            for node in run.free:
                truth = np.array(list(exact[net.names[node]].values()))
                squares.append(((run.running(node, counts) - truth) ** 2).mean(axis=1))
        errors[label] = np.sqrt(np.mean(squares, axis=0))
    return ErrorCurves(counts, errors, n_repeats)


def _checked_size(net: BayesNet, n_samples: int) -> int:
    if not isinstance(net, BayesNet):
        raise InputError("net must be a BayesNet, such as read_bif or preset_network returns.")
    return checks.count(f"n_samples, for {len(net):,} nodes,", n_samples, high=MAX_NETWORK_DRAWS // len(net))
