"""Samplers that draw each node after its parents, so that every sample is independent of the last.

- Ancestral sampling draws x_i from P(x_i | parents). A marginal just ignores the other nodes.
- Rejection does the same, and throws away every sample that contradicts the evidence.
- Likelihood weighting sets the observed nodes instead of drawing them, and makes up for that with the
  weight w = product over observed nodes of P(e_i | parents). The mean weight estimates P(evidence).
"""

import math
from dataclasses import dataclass

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.categorical import cumulative, log_of
from mcmc_core.diagnostics.verdict import ENOUGH_ESS, Verdict
from mcmc_core.lazy import cached_property
from mcmc_core.monte_carlo.weights import effective_size
from mcmc_core.networks import elimination
from mcmc_core.networks.factors import shares
from mcmc_core.networks.network import BayesNet, Observed
from mcmc_core.networks.run import NetworkRun
from mcmc_core.randomness import Seed, generator

COARSE = 0.05  # a grain above this leaves the error bars too wide to be of use


def draw_forward(net: BayesNet, clamped: Observed, u: Floats) -> tuple[Ints, Floats]:
    """(sample, node) states and each sample's log weight, from (sample, node) uniforms."""
    x = np.zeros(u.shape[::-1], dtype=np.uint8)
    log_weights = np.zeros(len(u))
    for node, table in enumerate(net.tables):
        table = table.reshape(-1, net.sizes[node])
        rows = np.zeros(len(u), dtype=np.intp)  # the row of the table that each sample's parents select
        for parent in net.parents[node]:
            rows *= net.sizes[parent]
            rows += x[parent]
        if node in clamped:
            x[node] = clamped[node]
            log_weights += log_of(table[:, clamped[node]]).take(rows)
        else:
            own_u = np.ascontiguousarray(u[:, node])
            for end in cumulative(table).T[:-1]:
                x[node] += own_u >= end.take(rows)
    return x.T, log_weights


@dataclass(frozen=True, eq=False)
class ForwardRun(NetworkRun):
    """Independent samples, with the uniform number behind each node's state."""

    draws: Ints  # (sample, node), rejected samples included
    u: Floats  # (sample, node); unused where a node is set to its evidence
    log_weights: Floats  # minus infinity for a rejected sample

    @property
    def samples(self) -> Ints:
        return self.draws

    @cached_property
    def weights(self) -> Floats:
        return shares(self.log_weights)

    @property
    def n_kept(self) -> int:
        """How many samples have a weight above 0."""
        return int((self.log_weights > -np.inf).sum())

    @property
    def ess(self) -> float:
        return effective_size(self.weights) if self.n_kept else 0.0

    @property
    def evidence_probability(self) -> float:
        """The estimate of P(evidence): the mean weight, or the share that was kept."""
        return float(np.exp(self.log_weights).mean())

    def table_row(self, sample: int, node: int) -> Floats:
        """P(node | parents) as one sample met it."""
        return self.net.tables[node][tuple(self.draws[sample, parent] for parent in self.net.parents[node])]

    def stretch(self, sample: int, node: int) -> tuple[float, float]:
        """The stretch of [0, 1) that belongs to the state that the node took."""
        ends, state = cumulative(self.table_row(sample, node)), self.draws[sample, node]
        return float(ends[state - 1]) if state else 0.0, float(ends[state])

    @cached_property
    def grain(self) -> float:
        """The share that one sample of the greatest possible weight would hold.

        The greatest weight seen would not do: a rare cause that explains the evidence far better than the
        rest may never have been drawn, and then nothing in the run betrays it.
        """
        log_heaviest = 0.0
        if self.method == "weighting":
            factors = self.net.factors(self.observed)
            likelihoods = [factors[node] for node in self.observed]
            try:
                log_heaviest = elimination.log_maximum(likelihoods, self.net.sizes)
            except elimination.TooLargeError:
                log_heaviest = sum(float(factor.log_values.max()) for factor in likelihoods)
        return math.exp(min(log_heaviest - self.log_weights.max(), 700)) * float(self.weights.max())

    @cached_property
    def verdict(self) -> Verdict:
        n = len(self.draws)
        worth = f"the {n:,} samples are independent"
        remedy = "Draw more samples."
        if self.method == "rejection":
            worth = f"{self.n_kept:,} of the {n:,} samples agree with the evidence"
            remedy = "Draw more samples, or use likelihood weighting."
        elif self.method == "weighting":
            worth = f"the {n:,} weighted samples are worth {self.ess:,.0f} of equal weight"
            remedy = "Draw more samples, or use Gibbs sampling."
        if self.n_kept == 0:
            return Verdict(
                "stuck", f"There is no estimate: none of the {n:,} samples fits the evidence. {remedy}"
            )
        if self.ess < ENOUGH_ESS - 1e-6:
            return Verdict(
                "few", f"This run is too small to trust: {worth}, and {ENOUGH_ESS} are wanted. {remedy}"
            )
        if self.grain > COARSE:
            return Verdict(
                "few",
                "This run cannot be trusted: some rare states explain the evidence so well that drawing "
                f"one more of them could change the estimates a great deal. {remedy}",
            )
        return Verdict("trusted", f"Nothing looks wrong: {worth}.")

    def _usual_errors(self, node: int) -> tuple[Floats, float]:
        """By the delta method, the variance of a weighted share p is the sum of w^2 (indicator - p)^2."""
        p = self.frequencies[node]
        inside = np.bincount(self.draws[:, node], self.weights**2, len(p))
        return np.sqrt(inside * (1 - p) ** 2 + (inside.sum() - inside) * p**2), self.grain


def sample_forward(net: BayesNet, observed: Observed, method: str, n_samples: int, rng: Seed) -> ForwardRun:
    """Ancestral sampling, rejection or likelihood weighting."""
    u = generator(rng).random((n_samples, len(net)))
    draws, log_weights = draw_forward(net, observed if method == "weighting" else {}, u)
    for node, state in observed.items():
        log_weights[draws[:, node] != state] = -np.inf
    return ForwardRun(net, observed, method, draws, u, log_weights)
