"""Rejection sampling.

With ``kq(z) >= p~(z)`` everywhere, draw ``z ~ q`` and a height ``u ~ U[0, kq(z)]``, and keep z if
``u <= p~(z)``. The darts ``(z, u)`` fall evenly under the envelope, so those kept fall evenly under p~:
they are exact, independent draws, and their share is ``Z/k``. With too small a k they fall evenly under
``min(p~, kq)`` instead. Bishop (2006), section 11.1.2.
"""

import math
from dataclasses import dataclass

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats
from mcmc_core.diagnostics.verdict import Verdict
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.lazy import cached_property
from mcmc_core.monte_carlo.envelope import Envelope, NoEnvelopeError, search
from mcmc_core.monte_carlo.integration import Average
from mcmc_core.monte_carlo.limits import CHUNK, MAX_DRAWS
from mcmc_core.monte_carlo.proposals import Proposal, as_proposal, draw, log_proposal, supports
from mcmc_core.monte_carlo.questions import Function, Question, ask
from mcmc_core.monte_carlo.ratio import LogRatio
from mcmc_core.monte_carlo.running import RunningEstimate, proportion, running_mean
from mcmc_core.monte_carlo.squeeze import squeeze
from mcmc_core.randomness import Seed, streams
from mcmc_core.targets.exact_1d import Exact1D
from mcmc_core.targets.target import Target, checked_target

ROUNDED_K = 1e-6  # a k this little below the tight one is the tight one, rounded


def throw_darts(
    target: Target, proposal: Proposal, log_k: float, n: int, rng: Seed
) -> tuple[Floats, Floats, Bools, Floats]:
    """Each dart's z, its height u/kq(z) and whether it is kept; and the z at which p~ stood above kq."""

    def chance(z: Floats) -> Floats:
        """p~(z)/kq(z)."""
        with np.errstate(over="ignore", invalid="ignore"):
            return np.exp(target.log_density(z) - log_proposal(proposal, z) - log_k)

    along, up = streams(rng, 2)
    z = draw(proposal, n, target.dim, along)  # z ~ q
    heights = up.random(n)  # u ~ U[0, kq(z)], as a share of kq(z)
    kept, unsure = squeeze(chance, z, heights, target, proposal)  # in a long run, a table settles most darts
    chances = chance(undecided := z[unsure])
    kept[unsure] = heights[unsure] < chances  # keep z if u < p~(z)
    return z, heights, kept, undecided[chances > 1 + ROUNDED_K]


def kept_darts(z: Floats, kept: Bools) -> Floats:
    """``z[kept]``, which NumPy is slow to pick out when ``kept`` has no pattern."""
    samples, n = np.empty((np.count_nonzero(kept), *z.shape[1:])), 0
    for start in range(0, len(z), 4 * CHUNK):
        places = np.flatnonzero(kept[start : start + 4 * CHUNK])
        z[start:].take(places, axis=0, out=samples[n : n + len(places)], mode="clip")
        n += len(places)
    return samples


@dataclass(frozen=True, eq=False)
class RejectionRun:
    """Every dart of a run."""

    target: Target
    proposal: Proposal
    log_k: float
    proposals: Floats  # (dart,), or (dart, dim) in more than one dimension
    heights: Floats  # u/kq(z), uniform on (0, 1)
    accepted: Bools
    n_uncovered: int  # darts that met p~ above the envelope

    @cached_property
    def samples(self) -> Floats:
        """The darts that were kept."""
        return kept_darts(self.proposals, self.accepted)

    @property
    def k(self) -> float:
        """``exp(log_k)``, which underflows or overflows if p~ does."""
        with np.errstate(over="ignore"):
            return float(np.exp(self.log_k))

    @property
    def acceptance(self) -> Estimate:
        """The share of darts kept, with its standard error."""
        return proportion(int(np.count_nonzero(self.accepted)), len(self.accepted))

    @property
    def acceptance_rate(self) -> float:
        return self.acceptance.value

    @property
    def running_acceptance(self) -> RunningEstimate:
        """The share kept after each dart."""
        running = running_mean(self.accepted.astype(float))
        return RunningEstimate(
            running.value, np.where(running.standard_error > 0, running.standard_error, np.nan)
        )

    def log_envelope(self, z: Floats) -> Floats:
        """``log kq(z)``."""
        return self.log_k + log_proposal(self.proposal, z)

    @cached_property
    def tight(self) -> Envelope | None:
        """The tight envelope for this proposal, or None if no k is large enough."""
        try:
            return search(LogRatio(self.target, self.proposal))
        except NoEnvelopeError:
            return None

    @property
    def covers(self) -> bool:
        """Whether ``kq >= p~`` everywhere, so that the samples really come from the target."""
        return not self.n_uncovered and self.tight is not None and self.log_k > self.tight.log_k - ROUNDED_K

    @cached_property
    def sampled(self) -> Exact1D:
        """The distribution that a one-dimensional run really draws from: ``min(p~, kq)``, normalised."""
        if self.target.dim != 1:
            raise InputError("What is really sampled can be worked out for a target in one variable only.")
        if self.covers:
            return self.target.exact
        return self.target.exact.derived(
            lambda z: np.minimum(self.target.log_density(z), self.log_envelope(z)), supports(self.proposal)
        )

    @property
    def z_over_k(self) -> float:
        """The exact acceptance rate, provided that the envelope covers the target."""
        return math.exp(min(self.target.exact.log_z - self.log_k, 700))

    @property
    def exact_acceptance(self) -> float:
        """The exact acceptance rate, whether or not the envelope covers the target."""
        return self.z_over_k if self.covers else math.exp(self.sampled.log_z - self.log_k)

    @property
    def uncovered_mass(self) -> float:
        """The share of the target that lies above the envelope."""
        return 0.0 if self.covers else max(0.0, -math.expm1(self.sampled.log_z - self.target.exact.log_z))

    def average(self, f: Function | Question = None) -> Average:
        """The average of f over the samples."""
        if not len(self.samples):
            raise InputError(_NONE_KEPT)
        question = ask(self.target, f)
        return Average(question, self.samples, question.values(self.samples))

    def estimate(self, f: Function = None) -> Estimate:
        """E[f] from the samples; by default their mean."""
        return self.average(f).estimate

    def verdict(self, f: Function = None) -> Verdict:
        """How far the estimate of E[f] can be trusted."""
        if not self.covers:
            remedy = "Raise k to the tight value" if self.tight else "No k is enough: change the proposal"
            return Verdict(
                "unreliable",
                "The envelope dips below the target, so the kept darts follow min(p̃, kq) and not the "
                f"target. More darts will not help. {remedy}.",
            )
        return self.average(f).verdict if len(self.samples) else Verdict("few", _NONE_KEPT)


_NONE_KEPT = "No dart was kept. Throw more darts, lower k, or make the proposal more like the target."


def rejection_sample(
    target: Target,
    proposal: Proposal,
    n_proposals: int = 10_000,
    k: float | None = None,
    *,
    log_k: float | None = None,
    k_factor: float = 1.0,
    rng: Seed = None,
) -> RejectionRun:
    """Throw ``n_proposals`` darts under the envelope ``k_factor * k * q``.

    Without ``k`` or ``log_k`` the tight k is found, and ``NoEnvelopeError`` is raised if there is none.
    A k that is given is used as it is; ``run.covers`` says whether it was large enough.
    """
    proposal = as_proposal(proposal, checked_target(target).dim)
    n = checks.count("n_proposals", n_proposals, high=MAX_DRAWS // target.dim)
    log_factor = math.log(checks.positive("k_factor", k_factor))
    if k is not None and log_k is not None:
        raise InputError("Give k or log_k, not both.")
    if k is not None:
        log_k = math.log(checks.positive("k", k))
    if log_k is not None:
        log_k = checks.real("log_k", log_k) + log_factor
        z, heights, kept, uncovered = throw_darts(target, proposal, log_k, n, rng)
        return RejectionRun(target, proposal, log_k, z, heights, kept, len(uncovered))

    ratio = LogRatio(target, proposal)
    tight = search(ratio)
    z, heights, kept, uncovered = throw_darts(target, proposal, tight.log_k + log_factor, n, rng)
    if len(uncovered) and k_factor >= 1:  # the darts found a peak that the search had missed
        tight = search(ratio, hints=uncovered[:10_000])
        z, heights, kept, uncovered = throw_darts(target, proposal, tight.log_k + log_factor, n, rng)
    run = RejectionRun(target, proposal, tight.log_k + log_factor, z, heights, kept, len(uncovered))
    vars(run)["tight"] = tight  # saves a second search
    return run
