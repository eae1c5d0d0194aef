"""How much a sweep is worth on a Gaussian, as its correlation or its dimension rises.

There a sweep is linear, ``E[x after | x] = B x``, so its autocorrelations are known exactly (Roberts and
Sahu, 1997). In two dimensions a systematic sweep has lag-1 autocorrelation ``rho^2``.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.diagnostics.convergence import ess_mean
from mcmc_core.errors import InputError
from mcmc_core.gibbs_sampling.record import SCANS, Scan
from mcmc_core.gibbs_sampling.sampler import MAX_UPDATES, gibbs
from mcmc_core.metropolis.proposals import RandomWalk
from mcmc_core.metropolis.sampler import metropolis_hastings
from mcmc_core.randomness import Seed, streams
from mcmc_core.targets.models import gaussian_target

MAX_CASES = 50


@dataclass(frozen=True, eq=False)
class GibbsEfficiency:
    """Each case's effective draws of x per sweep. Metropolis gets ``dim`` steps for a sweep."""

    dims: Ints
    correlations: Floats
    n_sweeps: int
    gibbs: Floats
    metropolis: Floats
    exact: Floats  # for Gibbs
    traces: Floats  # (case, sweep): Gibbs's first coordinate


def sweep_autocorrelation(covariance: Floats, scan: Scan = "systematic") -> tuple[float, float]:
    """The first coordinate's exact lag-1 autocorrelation and autocorrelation time, in sweeps."""
    dim, scale = len(covariance), np.sqrt(np.diag(covariance))
    correlation = covariance / np.outer(scale, scale)
    precision, identity = np.linalg.inv(correlation), np.eye(dim)
    if checks.one_of("scan", scan, SCANS) == "systematic":
        B = -np.linalg.solve(np.tril(precision), np.triu(precision, 1))
    else:
        B = np.linalg.matrix_power(identity - precision / np.diag(precision)[:, None] / dim, dim)
    all_lags = np.linalg.solve(identity - B, B @ correlation)  # (B + B^2 + ...) times the correlation
    return float((B @ correlation)[0, 0]), float(1 + 2 * all_lags[0, 0])


def gibbs_efficiency(
    dims: ArrayLike,
    correlations: ArrayLike,
    n_sweeps: int = 5_000,
    scan: Scan = "systematic",
    rng: Seed = None,
) -> GibbsEfficiency:
    """Run Gibbs and a well-tuned random walk on Gaussians. Either of the first two may be a list."""
    try:
        sizes, rhos = np.broadcast_arrays(
            checks.finite_array("dims", dims).ravel(),
            checks.finite_array("correlations", correlations).ravel(),
        )
    except InputError:
        raise
    except ValueError:
        raise InputError("Give one dimension for each correlation, or one for all.") from None
    checks.count("The number of cases", len(sizes), high=MAX_CASES)
    targets = [gaussian_target(dim, rho) for dim, rho in zip(sizes.tolist(), rhos.tolist(), strict=True)]
    most = min(MAX_UPDATES / sizes.sum(), 4 * MAX_UPDATES / sizes.max() ** 2)
    n_sweeps = checks.count("The number of sweeps", n_sweeps, low=20, high=int(most))

    rows, traces = [], []
    for target, stream in zip(targets, streams(rng, len(targets)), strict=True):
        covariance = target.exact.covariance
        start = np.linalg.cholesky(covariance) @ stream.standard_normal(target.dim)  # so no burn-in is needed
        # The step size that is best in high dimensions (Roberts, Gelman and Gilks, 1997).
        walk = RandomWalk(2.38 / np.sqrt(np.trace(np.linalg.inv(covariance))))
        ours = gibbs(target, n_sweeps, start, 1, stream, scan).draws
        theirs = metropolis_hastings(target, walk, n_sweeps * target.dim, start, 1, stream).draws
        measured = [ess_mean(x[:, :, 0]) / n_sweeps for x in (ours, theirs[:, :: target.dim])]
        traces.append(ours[0, :, 0])
        rows.append([*measured, 1 / sweep_autocorrelation(covariance, scan)[1]])
    of_gibbs, of_walk, exact = np.array(rows).T
    return GibbsEfficiency(
        sizes.astype(int), rhos.copy(), n_sweeps, of_gibbs, of_walk, exact, np.array(traces)
    )
