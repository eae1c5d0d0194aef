"""Possible states, far apart, for chains to start from."""

import numpy as np

from mcmc_core.arrays import Ints
from mcmc_core.errors import InputError
from mcmc_core.networks import elimination
from mcmc_core.networks.forward import draw_forward
from mcmc_core.networks.network import BayesNet, Observed

N_CANDIDATES = 1_000


def starting_states(net: BayesNet, observed: Observed, n_chains: int, rng: np.random.Generator) -> Ints:
    """(chain, node). Each start is the candidate that differs in the most nodes from the earlier ones."""
    u = rng.random((N_CANDIDATES, len(net)))
    draws, log_weights = draw_forward(net, observed, u)
    candidates = draws[log_weights > -np.inf]
    if len(candidates) == 0:
        try:
            settled = explanations(net, observed, 8, rng)
        except elimination.TooLargeError:
            raise InputError(
                f"No state that fits this evidence turned up in {N_CANDIDATES:,} tries, and the network is "
                "too large to search. The evidence may be impossible: remove some of it."
            ) from None
        candidates = np.vstack([draw_forward(net, {**observed, **some}, u[:1])[0] for some in settled])
    starts = [candidates[0]]
    while len(starts) < n_chains:
        nearest = np.min([(candidates != start).sum(axis=1) for start in starts], axis=0)
        starts.append(candidates[nearest.argmax()])
    return np.array(starts)


def explanations(net: BayesNet, observed: Observed, n: int, rng: np.random.Generator) -> list[Observed]:
    """States of the evidence's ancestors that meet no zero in any table. Impossible evidence is refused."""
    ancestors = set(observed)
    for node in reversed(range(len(net))):
        if node in ancestors:
            ancestors.update(net.parents[node])
    factors = net.factors(observed)
    zeros = [factors[node].support for node in sorted(ancestors) if factors[node].has_zeros]
    if found := elimination.draw(zeros, net.sizes, n, rng):
        return found
    raise net.impossible(observed)
