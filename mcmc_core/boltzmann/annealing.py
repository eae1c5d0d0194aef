"""Annealed importance sampling for an RBM's ``ln Z`` (Neal 2001; Salakhutdinov and Murray 2008).

A path of RBMs leads from independent units with biases ``a``, whose ``Z`` is known, to the model:

    ln p~_beta(v) = (1 - beta) a'v + beta b'v + sum_j softplus(beta (c_j + (W'v)_j))

Each chain takes one block Gibbs step at each ``beta``, and collects the ratios of ``p~`` along its way.
The mean of these importance weights is an unbiased estimate of ``Z_1 / Z_0``.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.boltzmann.layers import draw, new_noise, probabilities, theta_of, with_on_unit
from mcmc_core.boltzmann.products import product
from mcmc_core.boltzmann.units import log_sum_exp, normalised, sigmoid, softplus, softplus_sums
from mcmc_core.compiled import kernel
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.randomness import Seed, generator

MAX_AIS_CHAINS = 10_000
MAX_TEMPERATURES = 100_000
MAX_AIS_DRAWS = 2_000_000_000  # chains x temperatures x units

_TEMPERATURES = 4_000
_DEFAULT_DRAWS = 150_000_000  # a large model gets fewer temperatures by default
_PILOT_STEPS = 300
_RELIABLE_ESS = 10.0
_DRAWS_AT_ONCE = 4_000_000  # a tenth of a second at most


@dataclass(frozen=True)
class AnnealedEstimate(Estimate):
    """An estimate of ``ln Z``, with the effective number of chains behind it."""

    ess: float = math.nan

    @property
    def is_reliable(self) -> bool:
        """False when a few chains carry all the weight: ``ln Z`` is then probably too low."""
        return self.ess >= _RELIABLE_ESS


def anneal(
    W: Floats,
    b: Floats,
    c: Floats,
    n_chains: int,
    n_temperatures: int | None,
    rows: Floats | None,
    rng: Seed,
    pulse: Callable[[], object] = lambda: None,
) -> AnnealedEstimate:
    """Estimate ``ln Z``. The independent units match ``rows`` or, without them, a pilot run's draws.

    A long walk calls ``pulse`` now and then.
    """
    n_chains = checks.count("n_chains", n_chains, 2, MAX_AIS_CHAINS)
    draws_per_step = n_chains * (len(b) + len(c))
    if n_temperatures is None:
        n_temperatures = default_temperatures(draws_per_step)
    n_temperatures = checks.count("n_temperatures", n_temperatures, 2, MAX_TEMPERATURES)
    if n_temperatures * draws_per_step > MAX_AIS_DRAWS:
        raise InputError(
            f"Chains x temperatures x units is {n_temperatures * draws_per_step:,}, and the limit is "
            f"{MAX_AIS_DRAWS:,}. Use fewer chains or temperatures."
        )
    random = generator(rng)
    if rows is None:
        rows, _ = _walk(W, b, c, np.zeros_like(b), n_chains, min(_PILOT_STEPS, n_temperatures), random, pulse)
    a = log_odds(rows)
    _, log_weights = _walk(W, b, c, a, n_chains, n_temperatures, random, pulse)

    log_z_0 = softplus(a).sum() + len(c) * math.log(2)
    shares = normalised(log_weights)
    return AnnealedEstimate(
        value=float(log_z_0 + log_sum_exp(log_weights) - math.log(n_chains)),
        standard_error=float(shares.std(ddof=1) * math.sqrt(n_chains)),  # of ln(mean), by the delta method
        ess=float(1 / np.sum(shares**2)),
    )


def default_temperatures(draws_per_step: int) -> int:
    """As many as take a few seconds at most."""
    return min(_TEMPERATURES, max(2, _DEFAULT_DRAWS // draws_per_step))


def log_odds(rows: Floats) -> Floats:
    """The biases of independent units that match the rows, with one made-up 0 and 1 to keep them finite."""
    on = rows.sum(axis=0, dtype=np.float64)
    return np.log((on + 1) / (len(rows) - on + 1))


def _walk(
    W: Floats,
    b: Floats,
    c: Floats,
    a: Floats,
    n_chains: int,
    n_temperatures: int,
    rng: np.random.Generator,
    pulse: Callable[[], object],
) -> tuple[Floats, Floats]:
    """Each chain's last state and its log-weight. Only the weights need double precision."""
    theta, base = theta_of(W, b - a, c).astype(np.float32), np.append(a, 0).astype(np.float32)
    v, log_weights = with_on_unit(rng.random((n_chains, len(a))) < sigmoid(a)), np.zeros(n_chains)
    betas, noise = np.linspace(0, 1, n_temperatures), new_noise(rng)
    at_once = math.ceil(_DRAWS_AT_ONCE / (n_chains * sum(W.shape)))
    for first in range(0, n_temperatures - 1, at_once):
        if first:
            pulse()
        v = _cool(theta, base, betas[first : first + at_once + 1], v, log_weights, noise)
    return v[:, :-1], log_weights


@kernel
def _cool(theta: Floats, a: Floats, betas: Floats, v: Floats, log_weights: Floats, noise: Ints) -> Floats:
    """Take the chains from the first ``beta`` to the last. ``theta`` holds ``b - a`` in place of ``b``."""
    n_chains, n_hidden = len(v), theta.shape[1] - 1
    x_before, x_now = np.empty((n_chains, n_hidden)), np.empty((n_chains, n_hidden))
    for t in range(1, len(betas)):
        before, beta = betas[t - 1], betas[t]
        x = product(v, theta)  # c + W'v, and last (b - a)'v
        for chain in range(n_chains):
            for j in range(n_hidden):
                x_before[chain, j], x_now[chain, j] = before * x[chain, j], beta * x[chain, j]
                x[chain, j] *= np.float32(beta)
        sums_before, sums_now = softplus_sums(x_before), softplus_sums(x_now)
        for chain in range(n_chains):
            log_weights[chain] += (beta - before) * x[chain, -1] + sums_now[chain] - sums_before[chain]
        y = product(draw(probabilities(x), noise), theta.T)  # b - a + Wh
        for chain in range(n_chains):
            for i in range(len(a)):
                y[chain, i] = a[i] + np.float32(beta) * y[chain, i]
        v = draw(probabilities(y), noise)
    return v
