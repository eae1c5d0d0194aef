"""Annealed importance sampling for an RBM's ``ln Z`` (Neal 2001; Salakhutdinov and Murray 2008).

A path of RBMs leads from independent units with biases ``a``, whose ``Z`` is known, to the model:

    ln p~_beta(v) = (1 - beta) a'v + beta b'v + sum_j softplus(beta (c_j + (W'v)_j))

Each chain takes one block Gibbs step at each ``beta``, and collects the ratios of ``p~`` along its way.
The mean of these importance weights is an unbiased estimate of ``Z_1 / Z_0``.
"""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.boltzmann.units import draw, log_sum_exp, normalised, sigmoid_in_place, softplus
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


@dataclass(frozen=True)
class AnnealedEstimate(Estimate):
    """An estimate of ``ln Z``, with the effective number of chains behind it."""

    ess: float = math.nan

    @property
    def is_reliable(self) -> bool:
        """False when a few chains carry all the weight: ``ln Z`` is then probably too low."""
        return self.ess >= _RELIABLE_ESS


def anneal(
    W: Floats, b: Floats, c: Floats, n_chains: int, n_temperatures: int | None, rows: Floats | None, rng: Seed
) -> AnnealedEstimate:
    """Estimate ``ln Z``. The independent units match ``rows`` or, without them, a pilot run's draws."""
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
        rows, _ = _walk(W, b, c, np.zeros_like(b), n_chains, min(_PILOT_STEPS, n_temperatures), random)
    a = log_odds(rows)
    _, log_weights = _walk(W, b, c, a, n_chains, n_temperatures, random)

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
    W: Floats, b: Floats, c: Floats, a: Floats, n_chains: int, n_temperatures: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Each chain's last state and its log-weight. Only the weights need double precision."""
    W, b, c, a = (array.astype(np.float32) for array in (W, b, c, a))
    betas = np.linspace(0, 1, n_temperatures).tolist()
    v = draw(sigmoid_in_place(np.tile(a, (n_chains, 1))), rng)
    log_weights = np.zeros(n_chains)
    for before, beta in pairwise(betas):
        x = c + v @ W
        log_weights += (beta - before) * (v @ (b - a)) + (softplus(beta * x) - softplus(before * x)).sum(
            axis=1
        )
        h = draw(sigmoid_in_place(beta * x), rng)
        v = draw(sigmoid_in_place(h @ (beta * W.T) + (beta * b + (1 - beta) * a)), rng)
    return v, log_weights
