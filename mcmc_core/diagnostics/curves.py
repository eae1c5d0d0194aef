"""The diagnostics that are read as pictures. Each takes ``x`` as (chain, draw)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.diagnostics.convergence import (
    MAX_DRAWS,
    as_chains,
    autocorrelation_time,
    autocovariance,
    moved,
    rhat,
    standardised,
)
from mcmc_core.estimate import Z_95

MAX_RANK_BINS = 200
MAX_RHAT_POINTS = 200


def autocorrelation(x: ArrayLike, max_lag: int | None = None) -> Floats:
    """``rho_k``, the correlation of draws ``k`` steps apart within a chain, for ``k = 0 ... max_lag``."""
    chains = as_chains(x)
    n_lags = chains.shape[1]
    if max_lag is not None:
        n_lags = min(n_lags, checks.count("max_lag", max_lag, low=0) + 1)
    if not moved(chains):
        return np.full(n_lags, np.nan)
    covariance = autocovariance(standardised(chains / 2 - chains[:, :1] / 2)[0])
    return covariance[:n_lags] / covariance[0]


@dataclass(frozen=True, eq=False)
class RunningMean:
    """The estimate as it would have stood had the run stopped earlier."""

    n_draws: Ints  # (point,) draws so far in each chain
    by_chain: Floats  # (chain, point)
    mean: Floats  # (point,) of all chains
    standard_error: Floats  # (point,) NaN for chains that never moved

    @property
    def interval(self) -> tuple[Floats, Floats]:
        """The nominal 95% band."""
        return self.mean - Z_95 * self.standard_error, self.mean + Z_95 * self.standard_error


def running_mean(x: ArrayLike, n_points: int = 400) -> RunningMean:
    """The mean of the first ``n`` draws, with error ``sd sqrt(tau / n)``, at up to ``n_points`` values of n.

    The whole run supplies ``sd`` and ``tau``: a short stretch would flatter itself on both.
    """
    chains = checks.finite_array("The draws", as_chains(x))
    n_chains, n = chains.shape
    n_points = min(checks.count("n_points", n_points, high=MAX_DRAWS), n)
    n_draws = np.linspace(n, 1, n_points).round().astype(np.int64)[::-1]
    z, centre, unit = standardised(chains)
    by_chain = np.cumsum(z, axis=1)[:, n_draws - 1] / n_draws
    sd = z.std(ddof=1) if z.size > 1 else np.nan
    error = sd * np.sqrt(autocorrelation_time(chains) / (n_chains * n_draws))
    with np.errstate(over="ignore"):
        return RunningMean(
            n_draws, centre + unit * by_chain, centre + unit * by_chain.mean(axis=0), unit * error
        )


def running_rhat(x: ArrayLike, n_points: int = 40) -> tuple[Ints, Floats]:
    """Numbers of draws ``n``, evenly spread, and the R-hat of the first ``n`` draws of each chain."""
    chains = as_chains(x)
    n_points = checks.count("n_points", n_points, high=MAX_RHAT_POINTS)
    n_draws = np.unique(np.ceil(np.linspace(chains.shape[1], 0, n_points, endpoint=False)).astype(np.int64))
    return n_draws, np.array([rhat(chains[:, :n]) for n in n_draws])


def rank_histogram(x: ArrayLike, n_bins: int = 20) -> Floats:
    """(chain, bin): the share of each chain's draws in each slice of the pooled ranks.

    Chains that have mixed give ``1 / n_bins`` everywhere. Tied draws are spread evenly over the ranks that
    they share, so that this holds for a discrete quantity too.
    """
    chains = checks.finite_array("The draws", as_chains(x))
    n_bins = checks.count("n_bins", n_bins, high=MAX_RANK_BINS)
    _, level, ties = np.unique(chains, return_inverse=True, return_counts=True)
    ranks = np.concatenate([[0], np.cumsum(ties)])
    edges = np.linspace(0, chains.size, n_bins + 1)
    below = [
        np.interp(edges, ranks, np.concatenate([[0], np.cumsum(np.bincount(row, minlength=ties.size))]))
        for row in level.reshape(chains.shape)
    ]
    return np.diff(below, axis=1) / chains.shape[1]
