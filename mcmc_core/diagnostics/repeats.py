"""Many independent runs of one estimator, which tell bias from noise.

One run's error is bias plus noise. Over ``R`` runs the noise averages out as ``sd / sqrt(R)`` and the bias
stays. An honest 95% interval covers the exact answer in 95% of the runs.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Bools, Floats
from mcmc_core.comparison import Comparison, significant
from mcmc_core.diagnostics.convergence import mean_with_error, standardised
from mcmc_core.diagnostics.verdict import distinguishable
from mcmc_core.errors import InputError
from mcmc_core.estimate import SURPRISING, Z_95, Estimate
from mcmc_core.randomness import Seed, streams

N_REPEATS = 200
MAX_REPEATS = 100_000


@dataclass(frozen=True, eq=False)
class Repeats:
    """The estimates of independent runs, beside the exact answer (NaN if there is none)."""

    values: Floats  # (run,)
    standard_errors: Floats  # (run,) NaN where a run gave none
    exact: float
    n_failed: int = 0  # runs that gave no estimate at all, and are left out

    @property
    def mean(self) -> Estimate:
        """The average estimate."""
        return mean_with_error(self.values, self.values.size)

    @property
    def bias(self) -> Estimate:
        """How far the average estimate lies above the exact answer."""
        return Estimate(self.mean.value - self.exact, self.mean.standard_error)

    @property
    def sd(self) -> float:
        """The noise: the standard deviation of the estimates."""
        z, _, unit = standardised(self.values)
        return unit * float(z.std(ddof=1))

    @property
    def is_biased(self) -> bool:
        return self.mean.disagrees_with(self.exact)

    @property
    def intervals(self) -> tuple[Floats, Floats]:
        """Each run's nominal 95% interval."""
        return self.values - Z_95 * self.standard_errors, self.values + Z_95 * self.standard_errors

    @property
    def covers(self) -> Bools:
        """Whether each run's interval holds the exact answer. A run without an interval does not cover."""
        pairs = zip(self.values.tolist(), self.standard_errors.tolist(), strict=True)
        return np.array([Estimate(*pair).errors_from(self.exact) <= Z_95 for pair in pairs])

    @property
    def coverage(self) -> float:
        """The share of runs that cover; NaN if there is no exact answer, or no run has an interval."""
        if math.isnan(self.exact) or np.isnan(self.standard_errors).all():
            return math.nan
        return float(self.covers.mean())

    @property
    def covers_too_rarely(self) -> bool:
        """Whether the coverage falls short of 95% by more than chance explains."""
        return self.coverage < 0.95 - SURPRISING * math.sqrt(0.95 * 0.05 / self.values.size)

    def comparisons(self, suffix: str = "", remark: str = "") -> dict[str, Comparison]:
        """The summary as reported numbers. ``suffix`` ends each key, and ``remark`` each label."""
        exact = "none to compare with" if math.isnan(self.exact) else self.exact
        numbers = {
            "average": Comparison(f"Average estimate{remark}", self.mean, exact),
            "bias": Comparison(f"Bias{remark}", self.bias, help="average minus exact"),
            "sd": Comparison(f"Standard deviation{remark}", self.sd, help="the noise of one run"),
            "coverage": Comparison(
                f"Coverage{remark}",
                self.coverage,
                0.95,
                "promised",
                True,
                help="intervals that hold the exact value",
            ),
        }
        return {key + suffix: number for key, number in numbers.items()}

    @property
    def sentence(self) -> str:
        """What the runs show, in words."""
        runs = f"the {self.values.size:,} estimates"
        if math.isnan(self.exact):
            spread = significant(self.sd, 2)
            return f"There is no exact value to compare with: {runs} have standard deviation {spread}."
        mean, exact = distinguishable(self.mean.value, self.exact)
        if self.is_biased:
            finding = (
                f"Bias, not just noise: {runs} average {mean}, too far from the exact {exact} for chance"
            )
        else:
            finding = (
                f"Noise, with no sign of bias: {runs} average {mean}, within chance of the exact {exact}"
            )
        if math.isnan(self.coverage):
            return f"{finding}. No run has an honest error bar."
        only = "Only " if self.covers_too_rarely else ""
        return f"{finding}. {only}{self.coverage:.0%} of their 95% intervals cover the exact value."


def summarise_repeats(estimates: Sequence[Estimate], exact: float | None) -> Repeats:
    """Gather the estimates of independent runs."""
    estimates = checks.sequence("estimates", estimates, MAX_REPEATS)
    if not all(isinstance(estimate, Estimate) for estimate in estimates):
        raise InputError("Each run must give an Estimate(value, standard_error).")
    usable = [estimate for estimate in estimates if math.isfinite(estimate.value)]
    if len(usable) < 2:
        raise InputError("Fewer than two runs gave an estimate. Repeat more often, or make each run longer.")
    known = not (exact is None or (isinstance(exact, float) and not math.isfinite(exact)))
    return Repeats(
        values=np.array([estimate.value for estimate in usable], dtype=float),
        standard_errors=np.array([estimate.standard_error for estimate in usable], dtype=float),
        exact=checks.real("The exact value", exact) if known else math.nan,
        n_failed=len(estimates) - len(usable),
    )


def repeat(
    run: Callable[[np.random.Generator], Estimate],
    exact: float | None,
    n_repeats: int = N_REPEATS,
    rng: Seed = None,
) -> Repeats:
    """Call ``run`` once with each of ``n_repeats`` independent Generators."""
    checks.function("run", run)
    n_repeats = checks.count("The number of repeats", n_repeats, low=2, high=MAX_REPEATS)
    return summarise_repeats([run(stream) for stream in streams(rng, n_repeats)], exact)
