"""One sentence on how far a run can be trusted.

No diagnostic proves convergence: chains that all miss the same mode agree with each other perfectly.
So wherever the exact answer is known, the run is held against that too.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats
from mcmc_core.comparison import Comparison, significant
from mcmc_core.diagnostics import convergence
from mcmc_core.diagnostics.ranks import Ranking
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.lazy import cached_property

RHAT_MIXED = 1.01  # what Vehtari et al. ask for
RHAT_UNMIXED = 1.05  # between the two, a short run of a good sampler is the usual cause
ENOUGH_ESS = 100  # with fewer effective draws, the standard error is itself a guess

Status = Literal["stuck", "unmixed", "disagrees", "unreliable", "few", "trusted"]
WORST_FIRST: tuple[Status, ...] = ("stuck", "unmixed", "disagrees", "few", "trusted")


@dataclass(frozen=True)
class Verdict:
    """A status for programs and a sentence for people."""

    status: Status
    sentence: str

    @property
    def trusted(self) -> bool:
        return self.status == "trusted"


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """The diagnostics of one quantity, whose mean over the draws is the estimate."""

    name: str  # reads well after "the estimate of"
    values: Floats  # (chain, draw)
    estimate: Estimate
    exact: float | None  # None if it is not known, NaN if it does not exist
    rhat: float
    ess: float  # bulk
    ess_mean: float
    n_frozen: int  # chains that never moved

    @property
    def autocorrelation_time(self) -> float:
        return self.values.size / self.ess_mean

    @property
    def disagrees(self) -> bool:
        return self.exact is not None and self.estimate.disagrees_with(self.exact)

    @property
    def has_few_draws(self) -> bool:
        return not self.ess >= ENOUGH_ESS

    @cached_property
    def status(self) -> Status:
        if self.values.shape[1] < convergence.MIN_DRAWS:
            return "few"
        if math.isnan(self.ess):
            return "stuck"
        if self.rhat > RHAT_UNMIXED:
            return "unmixed"
        if self.disagrees:
            return "disagrees"
        return "few" if self.has_few_draws or self.rhat > RHAT_MIXED else "trusted"

    @property
    def verdict(self) -> Verdict:
        return judge([self])

    def comparison(self, label: str, percent: bool = False) -> Comparison:
        """The estimate beside the exact answer."""
        return Comparison(
            label, self.estimate, "not known" if self.exact is None else self.exact, percent=percent
        )


def diagnose(x: ArrayLike, exact: float | None = None, name: str = "x", has_error: bool = True) -> Diagnosis:
    """Every diagnostic of the (chain, draw) values ``x``, with the burn-in already removed.

    ``exact`` is their true mean: None if unknown, NaN if it does not exist. Set ``has_error`` to False if
    their variance does not exist, since then no standard error is honest.
    """
    chains = checks.finite_array("The draws", convergence.as_chains(x))
    name, has_error = checks.text("name", name), checks.flag("has_error", has_error)
    if isinstance(exact, float) and not math.isfinite(exact):
        exact, has_error = math.nan, False
    elif exact is not None:
        exact = checks.real("The exact value", exact)

    n_frozen = int((chains == chains[:, :1]).all(axis=1).sum())
    halves = convergence.split(chains)
    rhat = ess = ess_mean = math.nan
    if convergence.moved(halves):
        ranking = Ranking(halves)
        rhat = convergence.ranked_rhat(ranking)
        # One chain may well never see a rare event. It is stuck only if the others contradict it.
        if not (n_frozen and rhat > RHAT_UNMIXED):
            ess = convergence.effective_size(ranking.scores)
            ess_mean = convergence.ess_mean(chains)
    estimate = convergence.mean_with_error(chains, ess_mean if has_error else math.nan)
    return Diagnosis(name, chains, estimate, exact, rhat, ess, ess_mean, n_frozen)


def judge(diagnoses: Sequence[Diagnosis], remedy: str = "") -> Verdict:
    """The verdict on a run: that of its worst quantity.

    ``remedy`` says what to try if the run cannot be trusted, such as "try a larger step size".
    """
    _check_diagnoses(diagnoses)
    checks.text("remedy", remedy)
    worst = min(diagnoses, key=_badness)
    if worst.status == "trusted":
        return Verdict("trusted", _reassurance(diagnoses))
    finding = {"stuck": _stuck, "unmixed": _unmixed, "disagrees": _disagrees, "few": _few}[worst.status](
        worst
    )
    if worst.status == "unmixed" and (wrong := [d for d in diagnoses if d.disagrees]):
        finding += f", and {_beside_exact(wrong[0])}"
    remedy = remedy or ("run for longer" if worst.status in ("few", "unmixed") else "")
    return Verdict(worst.status, f"{finding}; {remedy}." if remedy else f"{finding}.")


def mixing_numbers(diagnoses: Sequence[Diagnosis]) -> dict[str, Comparison]:
    """A run's lowest ESS and highest R-hat. A run with anything stuck has no ESS."""
    _check_diagnoses(diagnoses)
    missing = "stuck" if any(d.status == "stuck" for d in diagnoses) else "too few draws"
    ess = float(np.min([d.ess for d in diagnoses]))
    rhat = float(np.fmax.reduce([d.rhat for d in diagnoses]))
    worth = f"what the {diagnoses[0].values.size:,} draws are worth in independent ones"
    return {
        "ess": Comparison("Effective sample size", float(np.round(ess)), missing=missing, help=worth),
        "rhat": Comparison(
            "R-hat", rhat, missing=missing, help=f"at most {RHAT_MIXED} once the chains have mixed"
        ),
    }


def _check_diagnoses(given: object) -> None:
    if not (isinstance(given, Sequence) and given and all(isinstance(d, Diagnosis) for d in given)):
        raise InputError("There is nothing to judge. Give a list of one or more results of diagnose.")


def _badness(diagnosis: Diagnosis) -> tuple[int, float]:
    """Sorts the worst first. Among disagreements the first listed leads, as the chief estimate."""
    within = {"unmixed": -diagnosis.rhat, "few": diagnosis.ess}.get(diagnosis.status, 0.0)
    return WORST_FIRST.index(diagnosis.status), within


def _stuck(d: Diagnosis) -> str:
    n_chains = len(d.values)
    who = "The chain is" if n_chains == 1 else "The chains are"
    if 0 < d.n_frozen < n_chains:
        who = f"{d.n_frozen} of the {n_chains} chains {'is' if d.n_frozen == 1 else 'are'}"
    how = "never" if d.n_frozen else "hardly ever"
    return f"{who} stuck: {d.name} {how} changed, so there is no effective sample size and no error bar"


def _unmixed(d: Diagnosis) -> str:
    who = (
        "The chain has not mixed: its two halves" if len(d.values) == 1 else "The chains have not mixed: they"
    )
    return f"{who} disagree about {d.name} (R-hat {d.rhat:.2f}, where at most {RHAT_MIXED} is wanted)"


def _disagrees(d: Diagnosis) -> str:
    unwarned = f"although R-hat is {d.rhat:.2f} for this estimate"
    return f"This run disagrees with the exact answer, {unwarned}: {_beside_exact(d)}"


def _few(d: Diagnosis) -> str:
    if math.isnan(d.ess):
        return f"There are too few draws to judge: each chain needs at least {convergence.MIN_DRAWS}"
    if d.has_few_draws:
        return (
            f"There are too few effective draws: for {d.name}, {d.values.size:,} draws are worth only about "
            f"{d.ess:,.0f} independent ones, where at least {ENOUGH_ESS} are wanted"
        )
    return f"The estimates are still rough: R-hat for {d.name} is {d.rhat:.3f}, a little above {RHAT_MIXED}"


def _reassurance(diagnoses: Sequence[Diagnosis]) -> str:
    least = min(diagnoses, key=lambda d: d.ess)
    worth = (
        f"R-hat is {max(d.rhat for d in diagnoses):.2f} and the {least.values.size:,} draws are worth "
        f"about {float(f'{least.ess:.2g}'):,.0f} independent ones"
    )
    if missing := [d.name for d in diagnoses if d.exact is not None and math.isnan(d.exact)]:
        return (
            f"Nothing looks wrong: {worth}, but {missing[0]} does not exist, so its estimate never settles."
        )
    if any(d.exact is not None and math.isfinite(d.estimate.errors_from(d.exact)) for d in diagnoses):
        sentence = f"This run can be trusted: it agrees with the exact answer within its error, {worth}."
        if unchecked := [d.name for d in diagnoses if math.isnan(d.estimate.standard_error)]:
            sentence += (
                f" The exception is {unchecked[0]}: the tails are too heavy for it to have an error bar."
            )
        return sentence
    return (
        f"Nothing looks wrong: {worth}, though with no exact answer to compare, a missed mode would not show."
    )


def _beside_exact(d: Diagnosis) -> str:
    assert d.exact is not None
    return f"its estimate of {describe_gap(d.name, d.estimate, d.exact)}"


def describe_gap(name: str, estimate: Estimate, exact: float) -> str:
    value, truth = distinguishable(estimate.value, exact)
    errors = significant(estimate.errors_from(exact), 2)
    return f"{name} is {value}, which is {errors} standard errors from the exact {truth}"


def distinguishable(a: float, b: float) -> tuple[str, str]:
    """Two numbers in three significant figures, or in as many as it takes to show how they differ."""
    with np.errstate(all="ignore"):
        shared = np.log10(np.divide(max(abs(a), abs(b)), abs(a - b)))
    digits = int(np.clip(np.nan_to_num(shared, posinf=0) + 2, 3, 15))
    return significant(a, digits), significant(b, digits)
