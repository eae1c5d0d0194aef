"""Do these draws come from this target? A check for a sampler that someone else wrote.

A textbook test such as Kolmogorov-Smirnov assumes independent draws, and so fails every correct Markov
chain. Here several averages are held against their exact values, each with an error ``sd / sqrt(ESS)``
that allows for its own autocorrelation. ``sd`` is the larger of the measured and the exact one: a chain
that has not yet visited a tail underrates both an average and its spread. It also overrates its ESS there,
since the long stays that it missed are what makes it slow. So the shares below each quantile, and under
heavy tails the height score too, are credited only with the ESS of the run's slowest average.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.comparison import Comparison
from mcmc_core.diagnostics.convergence import ess_mean
from mcmc_core.diagnostics.moments import as_draws, diagnose_moments, has_moment
from mcmc_core.diagnostics.verdict import Diagnosis, Verdict, describe_gap, distinguishable, judge
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.starts import log_densities
from mcmc_core.targets.cache import per_target
from mcmc_core.targets.target import Target

LEVELS = (0.05, 0.25, 0.5, 0.75, 0.95)
_HEIGHT = "the height score"
_NEVER = 1e-4  # the chance that a correct run, however correlated, holds any draw this far out
_ROUNDING = 0.01  # the share of draws that may lie on an edge of the support because they were rounded


@dataclass(frozen=True, eq=False)
class DrawsCheck:
    """The verdict on someone's draws, and the evidence for it."""

    target: Target
    draws: Floats  # (chain, draw, dim), after the burn-in
    verdict: Verdict
    comparisons: list[Comparison]
    diagnoses: list[Diagnosis]
    hints: list[str]  # what the draws suggest about the code that made them

    @property
    def passed(self) -> bool:
        return self.verdict.trusted

    @property
    def gaps(self) -> Floats:
        """How many standard errors each estimate lies above its exact value."""
        return np.array(
            [
                math.copysign(c.estimate.errors_from(c.exact_value), c.estimate.value - c.exact_value)
                for c in self.comparisons
            ]
        )


@dataclass(frozen=True)
class _Statistic:
    name: str
    of: Callable[[Floats], Floats]  # (chain, draw, dim) -> (chain, draw)
    exact: float
    variance: float  # exact, or 0 where it is not worth computing
    feels_tails: bool = False  # a missed tail would shift it, and leave no trace in its own ESS


def check_draws(draws: ArrayLike, target: Target, burn_in: int = 0) -> DrawsCheck:
    """Judge draws, shaped (chain, draw, dim), against a target in one or two dimensions."""
    x = as_draws(draws, target)
    if target.dim > 2 or not target.has_exact:
        raise InputError("Draws can be checked only against a target with exact answers, in x or in x and y.")
    x = x[:, checks.count("The burn-in", burn_in, low=0, high=x.shape[1] - 1) :]

    # The way in from a far start would inflate the errors, and so hide itself.
    n_early = _way_in(x, target)
    settled = x[:, n_early:]
    diagnoses = diagnose_moments(settled, target)
    comparisons, later = _compare(_statistics(target), x, n_early, diagnoses)

    verdict = _outside(x, target) or _verdict(comparisons, later, diagnoses, int(burn_in) + n_early)
    hints = list(_hints(x, target, verdict, int(burn_in) + n_early if n_early else 0))
    return DrawsCheck(target, x, verdict, comparisons, diagnoses, hints)


@per_target
def _statistics(target: Target) -> list[_Statistic]:
    statistics = [statistic for axis in range(target.dim) for statistic in _of_one_coordinate(target, axis)]
    if scores := _scores(target):
        is_heavy = not all(has_moment(target, axis, 2) for axis in range(target.dim))
        values = target.exact.smooth_expectations(*scores.values())
        for (name, of), exact in zip(scores.items(), values, strict=True):
            statistics.append(_Statistic(name, of, exact, 0.0, is_heavy and name == _HEIGHT))
    return statistics


def _scores(target: Target) -> dict[str, Callable[[Floats], Floats]]:
    """Right margins can still hide a wrong shape. The height score is p~ at a draw, squashed into (0, 1),
    and the link is a squashed covariance. Both are bounded, so their errors always exist.
    """
    scores: dict[str, Callable[[Floats], Floats]] = {}
    marginals = [target.exact.marginal(i) for i in range(target.dim)]
    u = np.random.default_rng(0).random((1000, target.dim))
    log_p = log_densities(target, np.column_stack([m.quantile(u[:, i]) for i, m in enumerate(marginals)]))
    log_p = log_p[np.isfinite(log_p)]
    if log_p.size and np.ptp(log_p) > 1e-6:
        typical = np.quantile(log_p, 0.5 if target.dim == 1 else 0.8)
        scores[_HEIGHT] = lambda x: expit(target.log_density(x) - typical)
    if target.dim == 2:
        (x_low, x_mid, x_high), (y_low, y_mid, y_high) = (m.quantile([0.25, 0.5, 0.75]) for m in marginals)

        def together(x: Floats) -> Floats:
            a, b = (x[..., 0] - x_mid) / (x_high - x_low), (x[..., 1] - y_mid) / (y_high - y_low)
            return np.tanh(a) * np.tanh(b)

        scores["the link between {} and {}".format(*target.variables)] = together
    return scores


def _of_one_coordinate(target: Target, axis: int) -> Iterator[_Statistic]:
    exact, name = target.exact.marginal(axis), target.variables[axis]
    if has_moment(target, axis, 2):
        yield _Statistic(f"the mean of {name}", lambda x: x[..., axis], exact.mean, exact.variance)
    if has_moment(target, axis, 4):
        u = expit(np.linspace(-25, 25, 500))  # levels that crowd into both tails
        squares = ((exact.quantile(u) - exact.mean) / exact.sd) ** 2
        spread = float(np.average((squares - 1) ** 2, weights=u * (1 - u))) * exact.variance**2
        label = f"the variance of {name}"
        yield _Statistic(label, lambda x: (x[..., axis] - exact.mean) ** 2, exact.variance, spread)
    for level in LEVELS:
        # A quantile of 0 comes out of the quadrature as 3e-10 or so.
        cut = 0.0 if abs(exact.cdf(0.0) - level) < 1e-5 else float(exact.quantile(level))
        label = f"P({name} < {distinguishable(cut, cut + float(np.ptp(exact.quantile([0.4, 0.6]))))[0]})"
        yield _Statistic(label, _below(axis, cut), level, level * (1 - level), feels_tails=True)


def _below(axis: int, cut: float) -> Callable[[Floats], Floats]:
    return lambda x: (x[..., axis] < cut).astype(float)


def _compare(
    statistics: list[_Statistic], x: Floats, n_early: int, diagnoses: list[Diagnosis]
) -> tuple[list[Comparison], list[Comparison]]:
    """The averages over all draws, and over those after the way in, which supply the errors of both."""
    measured = []
    for statistic in statistics:
        values = statistic.of(x).reshape(x.shape[:2])
        settled = values[:, n_early:]
        with np.errstate(over="ignore"):
            variance = max(statistic.variance, float(settled.var()))
        measured.append((float(values.mean()), float(settled.mean()), variance, ess_mean(settled)))
    slowest = float(np.fmin.reduce([*(row[-1] for row in measured), *(d.ess_mean for d in diagnoses)]))
    whole, later = [], []
    for statistic, (mean, later_mean, variance, ess) in zip(statistics, measured, strict=True):
        error = math.sqrt(variance / (slowest if statistic.feels_tails or math.isnan(ess) else ess))
        whole.append(Comparison(statistic.name, Estimate(mean, error), statistic.exact))
        later.append(Comparison(statistic.name, Estimate(later_mean, error), statistic.exact))
    return whole, later


def _way_in(x: Floats, target: Target) -> int:
    """How many draws the chains took to reach the bulk of the target, if one started impossibly far out."""
    tail = max(_NEVER / (x.shape[0] * x.shape[1]), 1e-12)
    levels = np.array([tail, 0.1, 0.9, 1 - tail])
    lowest, low, high, highest = np.transpose(
        [target.exact.marginal(i).quantile(levels) for i in range(target.dim)]
    )
    far = ((x[:, 0] < lowest) | (x[:, 0] > highest)).any(axis=1)
    arrival = ((x[far] >= low) & (x[far] <= high)).all(axis=2).argmax(axis=1).max(initial=0)
    return int(arrival) if arrival <= x.shape[1] // 2 else 0


def _outside(x: Floats, target: Target) -> Verdict | None:
    impossible = ~np.isfinite(log_densities(target, x))
    low, high = target.support.T
    slack = 1e-3 * np.array(
        [np.ptp(target.exact.marginal(i).quantile([0.25, 0.75])) for i in range(target.dim)]
    )
    beyond = ((x < low - slack) | (x > high + slack)).any(axis=2)
    on_edge = ((x <= low + slack) | (x >= high - slack)).any(axis=2)
    wrong = beyond if (impossible & ~on_edge).mean() <= _ROUNDING else impossible
    if not wrong.any():
        return None
    example = ", ".join(f"{value:.4g}" for value in x[wrong][0])
    return Verdict(
        "disagrees",
        f"These draws are not from this target: its density is 0 at {int(wrong.sum()):,} of them, such as "
        f"({example}). Check that this is the target you sampled, and that you reject such proposals.",
    )


def _verdict(
    comparisons: list[Comparison], later: list[Comparison], diagnoses: list[Diagnosis], burn_in: int
) -> Verdict:
    mixing = [d for d in diagnoses if d.status in ("stuck", "unmixed")]
    if mixing:
        return judge(mixing, "run for longer, drop a burn-in, or change the step size")
    if wrong := [c for c in comparisons if c.disagrees]:
        gap = describe_gap(wrong[0].label, wrong[0].estimate, wrong[0].exact_value)
        if not any(c.disagrees for c in later):
            return Verdict(
                "disagrees", f"The burn-in was kept: {gap}. Drop the first {burn_in:,} draws or more."
            )
        return Verdict(
            "disagrees", f"These draws do not follow the target: {gap}, allowing for autocorrelation."
        )
    if few := [d for d in diagnoses if d.has_few_draws]:
        worth = (
            ""
            if math.isnan(few[0].ess)
            else f" are worth about {min(d.ess for d in few):,.0f} independent ones and"
        )
        return Verdict("few", f"No fault shows, but these draws{worth} are too few to tell. Run for longer.")
    return Verdict(
        "trusted",
        f"These draws pass: all {len(comparisons)} comparisons with the exact target agree within their "
        "error, allowing for autocorrelation. A fault smaller than that error would not show.",
    )


def _hints(x: Floats, target: Target, verdict: Verdict, burn_in: int) -> Iterator[str]:
    if burn_in and verdict.trusted:
        yield f"The first {burn_in:,} draws are the way in from a far start. It is better to drop them."
    if verdict.status != "disagrees" or burn_in:
        return
    if not (x[:, 1:] == x[:, :-1]).all(axis=2).any():
        yield (
            "No draw repeats the one before. If this is Metropolis-Hastings without thinning, the rejected "
            "steps were dropped: a rejection must record the current point again."
        )
        if target.dim == 2:
            yield "If this is Gibbs, check that each update uses the other coordinate's newest value."
        return
    yield "If your proposal is not symmetric, A needs the Hastings term q(x | x′) / q(x′ | x)."
    if np.isfinite(target.support).any():
        yield "A proposal outside the support must be rejected, not drawn again or moved to the edge."
