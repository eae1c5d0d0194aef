"""The record of a mixture sampler's chains, and the vote that it leads to."""

from dataclasses import dataclass, replace

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats, Ints
from mcmc_core.lazy import cached_property
from mcmc_core.mixtures.alignment import renamings, shares
from mcmc_core.mixtures.conjugate import Belief
from mcmc_core.mixtures.data import Standardised
from mcmc_core.mixtures.model import GaussianMixture

N_SCORED = 20  # sweeps after the burn-in by which a chain is judged
FAR_BELOW = 20.0  # in score: a place that is e^20 times less probable adds nothing to any average


@dataclass(frozen=True, eq=False)
class MixtureRun:
    """Every chain's labels after every sweep, with the burn-in, under the names that the chain gave them."""

    method: str
    data: Standardised
    prior: Belief  # for the standardised points
    burn_in: int
    starts: tuple[str, ...]  # how each chain began: "random" or "spread"
    first_labels: Ints  # (chain, point)
    all_labels: Ints  # (chain, sweep, point)
    log_joint: Floats  # (chain, sweep): log p(x, z)
    parameters: GaussianMixture  # (chain, sweep, ...), in the data's units
    probabilities: Floats  # (chain, sweep, point, component), for the first points of each sweep
    uniforms: Floats  # (chain, sweep, point), likewise
    collapses: tuple[tuple[int, int] | None, ...]  # the sweep and point at which each chain broke down
    followed: int | None = None

    @property
    def n_components(self) -> int:
        return self.prior.n_components

    @property
    def n_sweeps(self) -> int:
        return self.all_labels.shape[1]

    @cached_property
    def scores(self) -> Floats:
        """How much posterior probability lies where each chain settled, as a logarithm, up to a constant.

        That is the mean log joint plus the entropy of the labels. The log joint alone would favour sharp
        clusters, since overlapping ones share their probability among many labellings.
        """
        return self._sweep_scores.mean(axis=1)

    @cached_property
    def lagging(self) -> Bools:
        """Which chains were still somewhere far less probable than the best when the burn-in ended.

        From random labels, a chain can take long to tell the clusters apart.
        """
        chains = np.arange(len(self.all_labels))
        if self.method == "plugin" or len(chains) == 1:
            return np.zeros(len(chains), dtype=bool)
        best, early = self._sweep_scores[self.chain], self._sweep_scores[:, : N_SCORED // 5].mean(axis=1)
        return (early < best.mean() - max(FAR_BELOW, 4 * best.std())) & (chains != self.chain)

    @cached_property
    def _sweep_scores(self) -> Floats:
        sweeps = np.unique(np.linspace(self.burn_in, self.n_sweeps - 1, N_SCORED).astype(int))
        points = np.asfortranarray(self.data.points)
        entropies = [
            [self.parameters[chain, sweep].label_entropy(points) for sweep in sweeps]
            for chain in range(len(self.all_labels))
        ]
        return self.log_joint[:, sweeps] + entropies

    @property
    def best_chain(self) -> int:
        """The chain with the highest score. The lecture's rule has no joint to judge by, so its first."""
        return 0 if self.method == "plugin" or len(self.all_labels) == 1 else int(self.scores.argmax())

    @property
    def chain(self) -> int:
        """The chain that ``labels``, ``vote`` and the summaries follow."""
        return self.best_chain if self.followed is None else self.followed

    def following(self, chain: int) -> "MixtureRun":
        """The same run, seen through another chain than the best. Chains count from 0."""
        return replace(self, followed=checks.count("The chain", chain, 0, len(self.all_labels) - 1))

    @property
    def labels(self) -> Ints:
        """The best chain's labels, as (sweep, point)."""
        return self.all_labels[self.chain]

    @cached_property
    def renamings(self) -> Ints:
        """What each cluster is called after aligning, as (chain, sweep, component)."""
        kept = self.labels[self.burn_in :]
        likeliest = kept[self.log_joint[self.chain, self.burn_in :].argmax()]
        first_vote = shares(kept, renamings(kept, likeliest, self.n_components)).argmax(axis=1)
        return renamings(self.all_labels, first_vote, self.n_components)

    @cached_property
    def aligned_parameters(self) -> GaussianMixture:
        chain_and_sweep = np.indices(self.renamings.shape, sparse=True)[:2]
        return self.parameters[*chain_and_sweep, self.renamings.argsort(axis=-1)]

    def shares(self, chain: int) -> Floats:
        """How often a chain gave each point each aligned label after the burn-in, as (point, component)."""
        return shares(self.all_labels[chain, self.burn_in :], self.renamings[chain, self.burn_in :])

    @cached_property
    def membership(self) -> Floats:
        """Each point's probability of each cluster, as (point, component): the best chain's shares."""
        return self.shares(self.chain)

    @cached_property
    def vote(self) -> Ints:
        """Each point's most frequent label in the best chain."""
        return self.membership.argmax(axis=1)

    @property
    def uncertainty(self) -> Floats:
        """How often each point had a label other than its vote."""
        return 1 - self.membership.max(axis=1)

    @cached_property
    def in_same_mode(self) -> Bools:
        """Which chains, from the burn-in on, sort the points as the best does, but for names and chance.

        Half the squared distance between two chains' shares is about the fraction of points that they
        firmly place apart. Points that waver add to it by chance, so these raise the bar.
        """
        best, verdicts = self.membership, []
        for chain in range(len(self.all_labels)):
            other = self.shares(chain)
            apart = ((other - best) ** 2).sum(axis=1).mean() / 2
            wavering = 1 - (other**2 + best**2).sum(axis=1).mean() / 2
            verdicts.append(apart <= 0.02 + wavering / 4)
        return np.array(verdicts) & ~self.lagging
