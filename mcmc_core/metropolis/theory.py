"""What Metropolis-Hastings does in the long run, by quadrature and with no chain, in one dimension.

All of it follows from the flow ``p(x) q(x' | x) A(x, x')``, the rate of moves from ``x`` to ``x'``.

- Its integral is the acceptance rate.
- The autocorrelation time of ``x`` is ``2 max_g [2 cov(x, g) - D(g)] / var(x) - 1``, where ``D(g)`` is half
  the integral of ``(g(x') - g(x))^2`` under the flow. A chain that seldom crosses a valley lets ``g`` jump
  there at little cost, which makes the time long. Here ``g`` is piecewise linear.
"""

import itertools
import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mcmc_core.accept import acceptance_probability
from mcmc_core.arrays import Floats
from mcmc_core.errors import InputError
from mcmc_core.lazy import cached_property
from mcmc_core.metropolis.proposals import Proposal, log_hastings, move
from mcmc_core.metropolis.sampler import check_pair
from mcmc_core.targets.cache import per_target
from mcmc_core.targets.target import Target

# Two Fibonacci numbers in a row give the most even lattice of points in a square.
_N_NODES, _STRIDE = 10_946, 6_765
_N_KNOTS = 240
_FAR = 1e-7  # the mass beyond the outermost knots
_ENDLESS = 1e12  # a longer time is lost in rounding
_SETTLED = 0.03  # how closely a coarse and a fine answer must agree


@dataclass(frozen=True)
class LongRun:
    """The behaviour of a correct chain that has forgotten its start."""

    target: Target
    proposal: Proposal

    @cached_property
    def acceptance_rate(self) -> float:
        return min(float(_flow(self.target, self.proposal)[2].sum()), 1.0)

    @cached_property
    def autocorrelation_time(self) -> float:
        """That of ``x``; NaN if it is infinite, or if a coarser quadrature does not confirm it."""
        if not math.isfinite(self.target.exact.variance):
            return math.nan
        nodes = np.sort(_nodes(self.target)[0])
        knots = np.unique(nodes[np.linspace(0, len(nodes) - 1, _N_KNOTS).astype(int)])
        cost, covariance = _quadratic(self.target, self.proposal, knots)
        low, high = self.target.exact.quantile(np.array([100 * _FAR, 1 - 100 * _FAR]))
        fewer = knots[(knots >= low) & (knots <= high)][::2]
        coarsen = np.array([np.interp(knots, fewer, hat) for hat in np.eye(len(fewer))])
        fine = _maximum(cost, covariance)
        coarse = _maximum(coarsen @ cost @ coarsen.T, coarsen @ covariance)
        return fine if abs(coarse - fine) < _SETTLED * fine else math.nan


def long_run(target: Target, proposal: Proposal) -> LongRun:
    """The exact acceptance rate and autocorrelation time, each computed when first asked for."""
    check_one_dimension(target, proposal)
    return _remembered(target, proposal)


_remembered = per_target(LongRun)


def check_one_dimension(target: Target, proposal: Proposal) -> None:
    check_pair(target, proposal)
    if target.dim != 1:
        raise InputError("Exact answers about a chain are computed for one-dimensional targets only.")


def moves_from(
    target: Target, proposal: Proposal, x: Floats, v: Floats, y: Floats
) -> tuple[Floats, Floats, Floats]:
    """Nodes ``x'`` for integrating over proposals from ``x``: the points, their weights, and their ``A``.

    The first axis of each holds two sets of nodes: the proposal's quantiles at levels ``v``, which resolve a
    short step, and the target's quantiles ``y``, which resolve a long one. Weights ``q / (q + p)`` share the
    work between them, and are 0 outside the support.
    """
    (sigma,), (shift,) = proposal.parameters(1)
    with np.errstate(all="ignore"):
        stepped = move(proposal.kind, x, proposal.noise_quantile(v), sigma, shift)
        proposed = np.stack(np.broadcast_arrays(stepped, y, x)[:2])
        log_p = target.log_density(proposed)
        log_q = proposal.log_density(proposed[..., None], x[..., None])
        weights = np.nan_to_num(1 / (1 + np.exp(log_p - target.exact.log_z - log_q))) * np.isfinite(log_p)
        log_ratio = log_p - target.log_density(x) + log_hastings(proposal.kind, x, proposed, sigma, shift)
    return proposed, weights, acceptance_probability(log_ratio)


@lru_cache(maxsize=8)
def _nodes(target: Target) -> tuple[Floats, Floats, Floats, Floats]:
    """Points ``x`` with their masses, and for each a level ``v`` and the target's quantile at that level.

    Half of the points follow the target and half are evenly spaced, so that valleys and tails get some too.
    """
    exact = target.exact
    u = (np.arange(_N_NODES) + 0.5) / _N_NODES
    quantiles = exact.quantile(u)
    low, high = exact.quantile(np.array([_FAR, 1 - _FAR]))
    x = np.concatenate([quantiles, low + (high - low) * u])
    with np.errstate(divide="ignore", over="ignore"):
        mass = 1 / (1 + 1 / ((high - low) * exact.pdf(x)))
    pair = np.arange(_N_NODES) * _STRIDE % _N_NODES
    pair = np.concatenate([pair, _N_NODES - 1 - pair])  # mirrored, so that the two halves' errors cancel
    return x, mass / mass.sum(), u[pair], quantiles[pair]


@lru_cache(maxsize=2)
def _flow(target: Target, proposal: Proposal) -> tuple[Floats, Floats, Floats]:
    """Moves ``x -> x'``, and the probability that a step of the stationary chain is each of them."""
    x, mass, v, y = _nodes(target)
    proposed, weights, acceptance = moves_from(target, proposal, x, v, y)
    flow = mass * weights * acceptance
    used = flow > 0
    return np.broadcast_to(x, flow.shape)[used], proposed[used], flow[used]


def _hats(x: Floats, knots: Floats) -> list[tuple[np.ndarray, Floats]]:
    """For the knot on each side of ``x``: its index, and its share in a linear interpolation."""
    position = np.interp(x, knots, np.arange(len(knots)))
    left = np.minimum(position.astype(np.intp), len(knots) - 2)
    return [(left, left + 1 - position), (left + 1, position - left)]


def _quadratic(target: Target, proposal: Proposal, knots: Floats) -> tuple[Floats, Floats]:
    """``D(g) = g' cost g`` and ``cov(x, g) / sd(x) = covariance' g``, for the values ``g`` at the knots."""
    n = len(knots)
    x, proposed, flow = _flow(target, proposal)
    change = _hats(proposed, knots) + [(i, -share) for i, share in _hats(x, knots)]  # g(x') - g(x)
    cost, covariance = np.zeros(n * n), np.zeros(n)
    for (i, a), (j, b) in itertools.product(change, repeat=2):
        cost += np.bincount(i * n + j, flow * a * b, n * n)
    points, mass, _, _ = _nodes(target)
    for i, share in _hats(points, knots):
        covariance += np.bincount(i, mass * share * (points - mass @ points) / target.exact.sd, n)
    return cost.reshape(n, n) / 2, covariance


def _maximum(cost: Floats, covariance: Floats) -> float:
    # Adding a constant to g changes nothing, so hold g at 0 on one knot. Knots in a gap play no part.
    free = (cost.diagonal() > 0) | (covariance != 0)
    free[cost.diagonal().argmax()] = False
    try:
        g = np.linalg.solve(cost[np.ix_(free, free)], covariance[free])
    except np.linalg.LinAlgError:  # some part of the target is never reached
        return math.nan
    time = 2 * float(covariance[free] @ g) - 1
    return time if 0 < time < _ENDLESS else math.nan
