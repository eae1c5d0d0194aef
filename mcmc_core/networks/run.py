"""What every run on a network offers: marginals, their errors, and a verdict.

A marginal is the (weighted) share of the samples in which a node has a state. The usual error of a share
p is zero when p is 0 or 1, though a state that was never seen may well be possible. So, as in the interval
of Agresti and Coull, each error allows for two more independent samples on either side:

    error^2 = usual^2 + 2 (p^2 + (1 - p)^2) grain^2,    grain = the share that one such sample can hold.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from mcmc_core.arrays import Floats, Ints
from mcmc_core.diagnostics.verdict import Verdict, distinguishable
from mcmc_core.estimate import Estimate
from mcmc_core.lazy import cached_property
from mcmc_core.networks.network import BayesNet, Marginals, Observed

WRONG = (
    5.0  # standard errors; more than the usual four, because a network has many marginals to be unlucky in
)


@dataclass(frozen=True, eq=False)
class NetworkRun(ABC):
    """Samples of every node of a network, given some evidence."""

    net: BayesNet
    observed: Observed
    method: str

    @property
    @abstractmethod
    def samples(self) -> Ints:
        """(sample, node): the states, by number, of the samples that were drawn to be counted."""

    @property
    @abstractmethod
    def weights(self) -> Floats:
        """What each sample counts for, up to a constant."""

    @property
    @abstractmethod
    def verdict(self) -> Verdict:
        """How far the run can be trusted, judged without the exact answer."""

    @property
    @abstractmethod
    def ess(self) -> float:
        """How many independent samples of equal weight would do as well."""

    @abstractmethod
    def _usual_errors(self, node: int) -> tuple[Floats, float]:
        """The usual standard error of each of a node's states, and the grain."""

    @property
    def free(self) -> list[int]:
        """The nodes that are not observed."""
        return [node for node in range(len(self.net)) if node not in self.observed]

    @property
    def trusted(self) -> bool:
        return self.verdict.trusted

    @property
    def has_estimates(self) -> bool:
        """False if no sample counts, or if chains have not mixed. The marginals are then NaN."""
        return self.verdict.status not in ("stuck", "unmixed")

    @cached_property
    def frequencies(self) -> dict[int, Floats]:
        """Each free node's raw shares, whether or not they estimate anything."""
        samples, weights = self.samples, self.weights
        total = weights.sum() or math.nan
        return {i: np.bincount(samples[:, i], weights, self.net.sizes[i]) / total for i in self.free}

    @cached_property
    def estimates(self) -> dict[str, dict[str, Estimate]]:
        """P(node = state | evidence) with its standard error, for each free node."""
        estimates = {}
        for node, p in self.frequencies.items():
            row = [Estimate(math.nan)] * len(p)
            if self.has_estimates:
                usual, grain = self._usual_errors(node)
                errors = np.sqrt(usual**2 + 2 * (p**2 + (1 - p) ** 2) * min(grain, 1) ** 2).clip(max=0.5)
                row = [Estimate(float(value), float(error)) for value, error in zip(p, errors, strict=True)]
            estimates[self.net.names[node]] = dict(zip(self.net.states[node], row, strict=True))
        return estimates

    @cached_property
    def marginals(self) -> Marginals:
        """The estimates' values alone, laid out like ``BayesNet.exact``."""
        scale = 1 if self.has_estimates else math.nan
        return self.net.label({node: p * scale for node, p in self.frequencies.items()}, self.observed)

    def running(self, node: int, counts: Ints) -> Floats:
        """(count, state): a node's raw shares among the first so many samples; NaN while none counts."""
        ends, size = np.unique(counts), self.net.sizes[node]
        stretch = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0))  # of each sample, between counts
        cells = stretch * size + self.samples[: len(stretch), node]
        sums = (
            np.bincount(cells, self.weights[: len(stretch)], len(ends) * size)
            .reshape(-1, size)
            .cumsum(axis=0)
        )
        with np.errstate(invalid="ignore"):
            return (sums / sums.sum(axis=1, keepdims=True))[ends.searchsorted(counts)]

    def verdict_against(self, exact: Marginals | None) -> Verdict:
        """The verdict, made worse if an estimate is too far from the exact answer for chance."""
        if exact is None or not self.has_estimates:
            return self.verdict
        for name, row in self.estimates.items():
            for state, estimate in row.items():
                if (errors := estimate.errors_from(exact[name][state])) > WRONG:
                    ours, theirs = distinguishable(estimate.value, exact[name][state])
                    return Verdict(
                        "disagrees",
                        f"This run cannot be trusted: it puts P({name} = {state}) at {ours}, which is "
                        f"{errors:,.0f} standard errors from the exact {theirs}. "
                        "Try more samples or another method.",
                    )
        return self.verdict
