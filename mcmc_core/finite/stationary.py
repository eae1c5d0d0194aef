"""The long run, by state reduction (Grassmann, Taksar and Heyman, 1985).

Watch a chain only while it is outside state k, and it is still a Markov chain:

    P'[i, j] = P[i, j] + P[i, k] P[k, j] / leave_k,    leave_k = sum over j != k of P[k, j].

Nothing is subtracted, so even a link of 1e-12 between two halves of a chain keeps all its digits, where
solving pi (P - I) = 0 would lose them. The work is in logarithms, since products of such links underflow.
"""

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.categorical import log_of


def stationary_distribution(P: Floats) -> Floats:
    """The one pi with pi P = pi, for an irreducible P."""
    log_P = log_of(P)
    log_leave = np.zeros(len(P))
    for k in range(len(P) - 1, 0, -1):
        log_leave[k] = _remove_state(log_P, k)
    log_pi = np.zeros(len(P))
    for k in range(1, len(P)):  # among states 0..k, the flow into k equals the flow out of it
        log_pi[k] = np.logaddexp.reduce(log_pi[:k] + log_P[:k, k]) - log_leave[k]
    pi = np.exp(log_pi - log_pi.max())
    return pi / pi.sum()


def absorption_probabilities(P: Floats, classes: tuple[Ints, ...]) -> Floats:
    """(state, closed class): the chance that a walker from that state ends up in that class."""
    ends_in = np.zeros((len(P), len(classes)))
    for number, members in enumerate(classes):
        ends_in[members, number] = 1
    transient = np.flatnonzero(~ends_in.any(axis=1))

    # A smaller chain: one absorbing state for each class, and then the transient states.
    n_classes, size = len(classes), len(classes) + len(transient)
    merged = np.eye(size)
    merged[n_classes:] = np.hstack([P[transient] @ ends_in, P[np.ix_(transient, transient)]])
    log_P = log_of(merged)
    log_leave = {k: _remove_state(log_P, k) for k in range(size - 1, n_classes - 1, -1)}
    chances = np.eye(size, n_classes)
    for k in range(n_classes, size):
        chances[k] = np.exp(log_P[k, :k] - log_leave[k]) @ chances[:k]
    ends_in[transient] = chances[n_classes:]
    return ends_in


def _remove_state(log_P: Floats, k: int) -> float:
    """Reroute, in place, every path through k among the states before it. Returns log leave_k."""
    log_leave = np.logaddexp.reduce(log_P[k, :k])
    through_k = log_P[:k, k, None] + (log_P[k, :k] - log_leave)
    log_P[:k, :k] = np.logaddexp(log_P[:k, :k], through_k)
    return float(log_leave)
