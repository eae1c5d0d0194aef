"""The two correlations that tell the story of a Gibbs run: between x and y, and between successive sweeps.

A correlation r is not a mean, but to first order it varies like the mean of ``a b - r (a^2 + b^2) / 2 + r``
for standardised a and b (the delta method). That series has mean r, and gives its standard error.
"""

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.arrays import Floats
from mcmc_core.diagnostics.moments import as_draws, has_moment
from mcmc_core.diagnostics.verdict import Diagnosis, diagnose
from mcmc_core.errors import InputError
from mcmc_core.gibbs_sampling.efficiency import sweep_autocorrelation
from mcmc_core.gibbs_sampling.record import GibbsRun
from mcmc_core.targets.target import Target


def diagnose_correlation(draws: ArrayLike, target: Target) -> Diagnosis:
    """The correlation of x and y in any sampler's (chain, draw, 2), beside the exact one."""
    x = as_draws(draws, target)
    if target.dim != 2:
        raise InputError("A correlation of x and y needs a target in two dimensions.")
    exact = target.exact.correlation if target.has_exact else None
    has_error = has_moment(target, 0, 4) and has_moment(target, 1, 4)
    return diagnose(_linearised(x[..., 0], x[..., 1]), exact, "the correlation", has_error)


def diagnose_lag_one(run: GibbsRun, burn_in: int = 0) -> Diagnosis:
    """The correlation of the first coordinate with itself a sweep later. It is known for a Gaussian."""
    if not isinstance(run, GibbsRun) or (x := run.kept(burn_in)[..., 0]).shape[1] < 2:
        raise InputError(
            "An autocorrelation needs a run of gibbs, with at least two sweeps after the burn-in."
        )
    is_known = run.target.source.is_quadratic(*range(run.dim)) and not run.mistake
    exact = sweep_autocorrelation(run.target.exact.covariance, run.scan)[0] if is_known else None
    series = _linearised(x[:, :-1], x[:, 1:])
    return diagnose(series, exact, "the lag-1 autocorrelation", has_moment(run.target, 0, 4))


def _linearised(a: Floats, b: Floats) -> Floats:
    if np.ptp(a) == 0 or np.ptp(b) == 0:
        return np.zeros_like(a)  # which is diagnosed as stuck
    a, b = (a - a.mean()) / a.std(), (b - b.mean()) / b.std()
    r = np.mean(a * b)
    return a * b - r * (a**2 + b**2) / 2 + r
