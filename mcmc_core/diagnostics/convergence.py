"""R-hat, the effective sample size and the Monte Carlo standard error.

``N`` dependent draws estimate a mean as well as ``ESS = N / tau`` independent ones, where the
autocorrelation time is ``tau = 1 + 2 sum_k rho_k``. So the mean's standard error is ``sd / sqrt(ESS)``.
R-hat compares the spread of all draws with the spread inside one chain, and nears 1 as the chains mix.
Each chain is first split in two, so that a chain that drifts disagrees with itself.

Every function takes ``x`` as (chain, draw), or (draw,) for one chain, and gives NaN where its answer is
undefined: for fewer than four draws, for NaN or infinite draws, and for chains that never moved.

Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), "Rank-normalization, folding, and localization".
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.diagnostics.ranks import Ranking
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate

MIN_DRAWS = 4  # in each chain: two for each half
MAX_DRAWS = 50_000_000  # in all chains together


def ess(x: ArrayLike) -> float:
    """The bulk effective sample size: that of the draws' normal scores."""
    halves = split(as_chains(x))
    return effective_size(Ranking(halves).scores) if moved(halves) else math.nan


def rhat(x: ArrayLike) -> float:
    """The rank-normalised split R-hat. For one chain it compares the two halves."""
    halves = split(as_chains(x))
    return ranked_rhat(Ranking(halves)) if moved(halves) else math.nan


def ess_mean(x: ArrayLike) -> float:
    """The effective sample size of the draws themselves, which sets the error of their mean."""
    halves = split(as_chains(x))
    return effective_size(standardised(halves)[0]) if moved(halves) else math.nan


def autocorrelation_time(x: ArrayLike) -> float:
    """``tau``: how many draws are worth one independent draw."""
    chains = as_chains(x)
    return chains.size / ess_mean(chains)


def mcse(x: ArrayLike) -> float:
    """The Monte Carlo standard error of the mean."""
    return chain_mean(x).standard_error


def chain_mean(x: ArrayLike) -> Estimate:
    """The mean of all draws, with a standard error that allows for autocorrelation."""
    chains = as_chains(x)
    return mean_with_error(chains, ess_mean(chains))


def as_chains(x: ArrayLike) -> Floats:
    """``x`` as a (chain, draw) array of floats."""
    chains = checks.real_array("The array of draws", x, MAX_DRAWS)
    if chains.ndim == 3 and chains.shape[2] == 1:  # the draws of a one-dimensional run
        chains = chains[:, :, 0]
    if chains.ndim not in (1, 2) or chains.size == 0:
        raise InputError(
            f"The draws must be a non-empty (chain, draw) array, but their shape is {chains.shape}. "
            "Take one coordinate of a run with run.draws[:, :, 0]."
        )
    return np.atleast_2d(chains)


def split(chains: Floats) -> Floats:
    """Each chain's two halves as chains of their own. The middle draw of an odd number is left out."""
    n = chains.shape[1]
    even = np.delete(chains, n // 2, axis=1) if n % 2 else chains
    return even.reshape(2 * len(chains), n // 2)


def moved(chains: Floats) -> bool:
    """Whether the draws are finite and some chain holds two different values."""
    return bool((chains != chains[:, :1]).any() and np.isfinite(chains).all())


def standardised(x: Floats) -> tuple[Floats, float, float]:
    """``(z, centre, unit)`` with ``x = centre + unit z`` and ``|z| <= 1``, so ``z`` is safe to square."""
    low, high = float(x.min()), float(x.max())
    centre = low / 2 + high / 2
    unit = max(high - centre, centre - low) or 1.0
    return (x - centre) / unit, centre, unit


def mean_with_error(chains: Floats, n_effective: float) -> Estimate:
    """The mean, and ``sd / sqrt(ESS)``."""
    if not np.isfinite(chains).all():
        return Estimate(math.nan)
    z, centre, unit = standardised(chains)
    error = math.nan if math.isnan(n_effective) else unit * (float(z.std(ddof=1)) / math.sqrt(n_effective))
    return Estimate(centre + unit * float(z.mean()), error)


def ranked_rhat(ranking: Ranking) -> float:
    """The worse of two R-hats: one that sees different locations, and one that sees different spreads."""
    return float(np.fmax(plain_rhat(ranking.scores), plain_rhat(ranking.folded_scores)))


def plain_rhat(chains: Floats) -> float:
    """The root of the variance of all draws over the variance within a chain."""
    if not moved(chains):  # two values, equally far from their median, fold into one
        return math.nan
    n_chains, n = chains.shape
    means = chains.mean(axis=1)
    centred = (chains - means[:, None]).ravel()
    within = np.einsum("i,i", centred, centred) / (n_chains * (n - 1))
    between = means.var(ddof=1)
    return math.sqrt((n - 1) / n + between / within)


def autocovariance(chains: Floats) -> Floats:
    """The autocovariance at each lag, averaged over chains: the Fourier transform of the power spectrum."""
    n = chains.shape[1]
    size = fft.next_fast_len(2 * n, real=True)  # padded, so that the end does not wrap round to the start
    spectrum = fft.rfft(chains - chains.mean(axis=1, keepdims=True), size)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=0)
    return fft.irfft(power, size)[:n] / n


def effective_size(halves: Floats) -> float:
    """``N / tau``, with the sum in ``tau`` cut off where noise takes over (Geyer, 1992).

    For a reversible chain the pairs ``rho_2k + rho_2k+1`` are positive and falling. So the sum stops at
    the first pair that is not positive, and no pair may count for more than the one before.
    """
    n = halves.shape[1]
    covariance = autocovariance(halves)
    within = covariance[0] * n / (n - 1)
    total = covariance[0] + halves.mean(axis=1).var(ddof=1)
    rho = 1 - (within - covariance) / total  # chains that disagree keep this high at every lag
    rho[0] = 1.0

    n_pairs = max((n - 1) // 2, 1)
    pairs = rho[0 : 2 * n_pairs : 2] + rho[1 : 2 * n_pairs : 2]
    stop = int(np.argmax(pairs <= 0)) if pairs.min() <= 0 else n_pairs - 1
    last = rho[2 * stop] if pairs[stop] >= 0 else max(rho[2 * stop], 0.0)
    tau = -1 + 2 * np.minimum.accumulate(pairs[:stop]).sum() + last
    return halves.size / max(float(tau), 1 / math.log10(halves.size))
