"""Simulating a finite Markov chain, beside QuantEcon."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import mcmc_core as mc
from benchmarks.race import Race, best_times

N_STEPS = 1_000_000


def races() -> Iterator[Race]:
    import quantecon

    dense = np.random.default_rng(0).dirichlet(np.ones(100), size=100)
    for name, P in (
        ("2 states", mc.preset_chain("lecture").P),
        ("6 states", mc.preset_chain("bottleneck").P),
        ("100 states", dense),
    ):
        ours, peer = best_times(
            partial(mc.MarkovChain(P).simulate, N_STEPS, start=0, rng=0),
            partial(
                quantecon.MarkovChain(P).simulate_indices,
                N_STEPS + 1,
                init=0,
                random_state=np.random.default_rng(0),  # faster than its default generator
            ),
        )
        yield Race(f"Finite chain, {name}", "step", ours / N_STEPS, "QuantEcon", peer / N_STEPS)
