"""Sampling a Bayesian network, beside pyAgrum.

The network is Alarm if the environment variable ``ALARM_BIF`` or a copy beside the repository supplies it,
and otherwise a random network with as many nodes and arrows.
"""

import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import mcmc_core as mc
from benchmarks.race import Race, best_times

ALARM = Path(os.environ.get("ALARM_BIF", Path(__file__).resolve().parents[3] / "shared/data/alarm.bif"))
N_OURS, N_PEER = 50_000, 2_000


def races() -> Iterator[Race]:
    import pyagrum

    with tempfile.TemporaryDirectory() as folder:
        name, path, evidence = "Alarm", ALARM, {"BP": "LOW", "HRBP": "HIGH", "SAO2": "LOW"}
        if not ALARM.exists():
            name, path = "37 random nodes", Path(folder) / "random.bif"
            pyagrum.initRandom(1)
            pyagrum.saveBN(pyagrum.randomBN(n=37, ratio_arc=46 / 37, domain_size=4), str(path))
        net, peer_net = mc.read_bif(path), pyagrum.loadBN(str(path))
    if path != ALARM:
        evidence = {net.names[node]: net.states[node][0] for node in (-1, -2, -3)}

    def ours(method: str) -> object:
        return mc.sample_network(net, evidence, method, N_OURS, rng=0, block_ties=False).frequencies

    def peer(sampler: Any) -> None:
        engine = sampler(peer_net)
        engine.setEvidence(evidence)
        engine.setEpsilon(0)
        engine.setMinEpsilonRate(0)
        engine.setMaxTime(60)
        engine.setMaxIter(N_PEER)
        engine.setPeriodSize(N_PEER)  # no time spent on tests of convergence
        if sampler is pyagrum.GibbsSampling:  # one of its iterations is then one of our sweeps
            engine.setBurnIn(0)
            engine.setDrawnAtRandom(False)
            engine.setNbrDrawnVar(len(net) - len(evidence))
        engine.makeInference()
        assert engine.nbrIterations() == N_PEER

    generator = pyagrum.BNDatabaseGenerator(peer_net)  # far quicker than its MonteCarloSampling
    for task, unit, method, given in (
        ("Ancestral sampling", "sample", "ancestral", {}),
        ("Rejection", "kept sample", "rejection", evidence),
    ):
        sample = partial(mc.sample_network, net, given, method, N_OURS, rng=0)
        our_time, peer_time = best_times(sample, partial(generator.drawSamples, N_PEER, given), rounds=3)
        n_kept = np.count_nonzero(sample().weights)
        yield Race(f"{task}, {name}", unit, our_time / n_kept, "pyAgrum", peer_time / N_PEER)

    for task, unit, method, sampler in (
        ("Single-site Gibbs", "sweep", "gibbs", pyagrum.GibbsSampling),
        ("Likelihood weighting", "sample", "weighting", pyagrum.WeightedSampling),
    ):
        our_time, peer_time = best_times(partial(ours, method), partial(peer, sampler), rounds=3)
        yield Race(f"{task}, {name}", unit, our_time / N_OURS, "pyAgrum", peer_time / N_PEER, goal=50)
