"""An estimate after every draw, with its standard error."""

import math
from dataclasses import dataclass

import numpy as np

from mcmc_core.arrays import Floats
from mcmc_core.estimate import Z_95, Estimate

LEAST_SHARE_SEEN = 0.5  # a standard error below this share of the true one is a false comfort


@dataclass(frozen=True)
class RunningEstimate:
    """Entry ``n - 1`` uses the first ``n`` draws. The error is NaN wherever no honest one exists."""

    value: Floats
    standard_error: Floats

    @property
    def band(self) -> tuple[Floats, Floats]:
        """The ends of the nominal 95% interval."""
        return self.value - Z_95 * self.standard_error, self.value + Z_95 * self.standard_error

    def distance_from(self, exact: float) -> Floats:
        """The actual error."""
        return np.abs(self.value - exact)

    def with_honest_errors(self, true_sd: float | None, doubted: bool = False) -> "RunningEstimate":
        """Drop the errors that fall far short of ``true_sd/sqrt(n)``, or all of them if ``doubted``."""
        least = LEAST_SHARE_SEEN * (true_sd or 0.0) / np.sqrt(np.arange(1, len(self.value) + 1))
        honest = (self.standard_error >= least) & (not doubted)
        return RunningEstimate(self.value, np.where(honest, self.standard_error, np.nan))


def running_mean(values: Floats, weights: Floats | None = None) -> RunningEstimate:
    """``m = sum(w f)/sum(w)`` and its error ``sqrt(sum(w^2 (f - m)^2))/sum(w)``, draw by draw.

    With equal weights these are the plain mean and ``sd/sqrt(n)``.
    """
    w = np.ones(len(values)) if weights is None else weights
    n = np.arange(1, len(values) + 1)
    with np.errstate(all="ignore"):
        # Centred on a typical value and scaled, the sums of squares neither cancel nor overflow.
        centre = values[np.argmax(w)]
        scale = np.abs(values - centre).max() or 1.0
        f, total = (values - centre) / scale, np.cumsum(w)
        m = np.cumsum(w * f) / total
        squares = np.cumsum((w * f) ** 2) - 2 * m * np.cumsum(w * w * f) + m * m * np.cumsum(w * w)
        error = scale * np.sqrt(np.maximum(squares, 0) * n / (n - 1)) / total
    return RunningEstimate(centre + scale * m, np.where(np.isfinite(error), error, np.nan))


def mean_estimate(values: Floats, weights: Floats | None = None) -> Estimate:
    """``sum(w f)/sum(w)`` and its standard error; without weights, the mean and ``sd/sqrt(n)``."""
    n = len(values)
    shares = 1 / n if weights is None else weights / weights.sum()
    centre = values[np.argmax(shares)]  # so that equal values have exactly their own mean
    terms = values - centre
    mean = centre + (terms.mean() if weights is None else terms @ shares)
    np.subtract(values, mean, out=terms)
    terms *= shares
    scale = max(terms.max(), -terms.min()) or 1.0  # so that the squares neither overflow nor underflow
    terms /= scale
    error = scale * math.sqrt(terms @ terms * n / (n - 1)) if n > 1 else math.nan
    return Estimate(float(mean), float(error))


def proportion(count: int, n: int) -> Estimate:
    """A binomial share. When every trial falls the same way, they give no measure of its error."""
    return Estimate(count / n, math.sqrt(count * (n - count) / (n - 1)) / n if 0 < count < n else math.nan)
