"""The Metropolis-Hastings sampler.

From ``x``, propose ``x' ~ q(x' | x)`` and accept it with probability

    A = min(1, [p~(x') / q(x' | x)] / [p~(x) / q(x | x')]),

a ratio of two importance weights in which the unknown ``Z`` cancels. Otherwise repeat ``x``. This gives
detailed balance, ``p(x) T(x' | x) = p(x') T(x | x')``, so ``p`` is the chain's stationary distribution.

Metropolis, Rosenbluth, Rosenbluth, Teller and Teller (1953); Hastings (1970).
"""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.accept import accepts
from mcmc_core.arrays import Bools, Floats
from mcmc_core.chains import MAX_RECORDED, check_size
from mcmc_core.compiled import kernel
from mcmc_core.errors import InputError
from mcmc_core.metropolis.proposals import MULTIPLY, Proposal, RandomWalk, log_hastings, move
from mcmc_core.metropolis.record import MISTAKES, MetropolisRun, Mistake
from mcmc_core.randomness import Seed, streams
from mcmc_core.starts import starting_points
from mcmc_core.targets.program import log_density
from mcmc_core.targets.target import Target, checked_target

MAX_REDRAWS = 30  # for each step, on average, under the mistake "redraw"


@kernel
def metropolis_loop(
    target: Any,
    x: Floats,
    q: tuple[int, Floats, Floats],
    randomness: tuple[Floats, Floats, Floats],
    with_hastings: bool,
    record: tuple[Floats, Floats, Floats, Floats, Bools, Bools],
) -> bool:
    """Run one chain from ``x``. False if it ran out of ``spare`` noise, which only a mistake uses."""
    kind, sigma, shift = q
    noise, u, spare = randomness
    draws, proposals, log_p_proposals, log_ratios, accepted, redrawn = record
    proposed, log_p = np.empty(len(x)), log_density(target, x)
    n_redrawn = 0
    for t in range(len(u)):
        for i in range(len(x)):
            proposed[i] = move(kind, x[i], noise[t, i], sigma[i], shift[i])
        log_p_proposed = log_density(target, proposed)

        while log_p_proposed == -math.inf and len(spare) > 0:  # WRONG: such a proposal must be rejected
            if n_redrawn == len(spare):
                return False
            for i in range(len(x)):
                proposed[i] = move(kind, x[i], spare[n_redrawn, i], sigma[i], shift[i])
            log_p_proposed, n_redrawn, redrawn[t] = log_density(target, proposed), n_redrawn + 1, True

        log_ratio = log_p_proposed - log_p
        for i in range(len(x) if with_hastings else 0):
            log_ratio += log_hastings(kind, x[i], proposed[i], sigma[i], shift[i])

        accepted[t] = accepts(log_ratio, u[t])
        if accepted[t]:
            log_p = log_p_proposed
        for i in range(len(x)):
            if accepted[t]:
                x[i] = proposed[i]
            draws[t, i], proposals[t, i] = x[i], proposed[i]  # a rejection records x again
        log_p_proposals[t], log_ratios[t] = log_p_proposed, log_ratio
    return True


def metropolis_hastings(
    target: Target,
    proposal: Proposal | None = None,
    n_steps: int = 10_000,
    start: ArrayLike | None = None,
    n_chains: int = 1,
    rng: Seed = None,
    mistake: Mistake | None = None,
) -> MetropolisRun:
    """Run Metropolis-Hastings and record every decision.

    ``start`` is one point, one point for each chain, or None to spread the chains out. ``mistake`` makes a
    known error on purpose, with the same random numbers as the correct run.
    """
    proposal = RandomWalk() if proposal is None else proposal
    check_pair(target, proposal)
    checks.one_of("mistake", mistake, (None, *MISTAKES))
    n_steps, n_chains = check_size(n_steps, n_chains, target.dim)
    starts = starting_points(target, start, n_chains)
    if proposal.kind == MULTIPLY and (starts <= 0).any():
        raise InputError("Log-normal steps multiply x, so the chain must start above 0.")

    q = (proposal.kind, *proposal.parameters(target.dim))
    with_hastings = not proposal.symmetric and mistake != "no_hastings"
    draws, proposed = (np.empty((n_chains, n_steps, target.dim)) for _ in range(2))
    u, log_p_proposed, log_ratio = (np.empty((n_chains, n_steps)) for _ in range(3))
    accepted, redrawn = (np.zeros((n_chains, n_steps), dtype=bool) for _ in range(2))

    for c, chain_rng in enumerate(streams(rng, n_chains)):
        noise_rng, u_rng = chain_rng.spawn(2)
        noise = proposal.draw_noise(noise_rng, (n_steps, target.dim))
        u_rng.random(out=u[c])
        spare = proposal.draw_noise(chain_rng, (n_steps if mistake == "redraw" else 0, target.dim))
        record = (draws[c], proposed[c], log_p_proposed[c], log_ratio[c], accepted[c], redrawn[c])
        with np.errstate(all="ignore"):
            while not target.run(
                metropolis_loop, starts[c].copy(), q, (noise, u[c], spare), with_hastings, record
            ):
                spare = _more_noise(proposal, spare, n_steps, chain_rng)

    return MetropolisRun(
        draws=draws,
        names=target.variables,
        target=target,
        proposal=proposal,
        mistake=mistake,
        starts=starts,
        proposed=proposed,
        log_p_proposed=log_p_proposed,
        log_ratio=log_ratio,
        u=u,
        accepted=accepted,
        redrawn=redrawn,
    )


def check_pair(target: Target, proposal: Proposal) -> None:
    """Refuse a proposal that can never reach part of the target."""
    checked_target(target)
    if not isinstance(proposal, Proposal):
        raise InputError("The proposal must be one of this library's, such as RandomWalk(sigma=1).")
    if proposal.kind == MULTIPLY and (target.bounds[:, 0] < 0).any() and target.has_exact:
        below = max(float(target.exact.marginal(i).cdf(0.0)) for i in range(target.dim))
        if below > 1e-9:
            raise InputError(
                f"Log-normal steps never go below 0, where this target has {100 * below:.3g}% of its mass. "
                "Choose a target on the positive numbers, or another proposal."
            )


def _more_noise(proposal: Proposal, spare: Floats, n_steps: int, rng: np.random.Generator) -> Floats:
    n_more = min(3 * len(spare), min(MAX_REDRAWS * n_steps, MAX_RECORDED // spare.shape[1]) - len(spare))
    if n_more <= 0:
        raise InputError(
            "Nearly every proposal falls outside the support, so redrawing takes too long. "
            "Use a smaller step size or fewer steps."
        )
    return np.concatenate([spare, proposal.draw_noise(rng, (n_more, spare.shape[1]))])
