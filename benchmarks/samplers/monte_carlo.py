"""Independent draws: plain Monte Carlo, rejection, importance sampling and resampling, beside SciPy.

Each peer gets NumPy's Generator, which is quicker than the RandomState that SciPy makes from a seed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace

import numpy as np

import mcmc_core as mc
from benchmarks.race import Race, best_times
from mcmc_core.arrays import Floats
from mcmc_core.monte_carlo.proposals import Proposal

LONG, SHORT = 1_000_000, 2_000  # the pages open with 2,000 draws


@dataclass(frozen=True)
class Example:
    """One density, as typed for us and as written for the peer."""

    name: str
    formula: str
    density: Callable[[Floats], Floats]

    @property
    def target(self) -> mc.Target:
        return mc.Target.from_formula(self.formula)


HILLS = Example(
    "two hills",
    "0.3*exp(-0.2*x^2) + 0.7*exp(-0.2*(x-10)^2)",
    lambda x: 0.3 * np.exp(-0.2 * x**2) + 0.7 * np.exp(-0.2 * (x - 10) ** 2),
)
RIPPLED = Example(
    "rippled bell", "exp(-x^2/2)*(1 + sin(3x)^2)", lambda x: np.exp(-(x**2) / 2) * (1 + np.sin(3 * x) ** 2)
)
UNTUNED = Example(
    "an untuned formula",
    "(2 + cos(5x)) / (1 + (x - 3)^6)",
    lambda x: (2 + np.cos(5 * x)) / (1 + np.square(x - 3) ** 3),
)


def races() -> Iterator[Race]:
    wide, two_bells = mc.Normal(5, 6), mc.Mixture([mc.Normal(0, 2), mc.Normal(10, 2)], [0.3, 0.7])
    cauchy = mc.fitted_proposal(UNTUNED.target, "cauchy")
    yield _plain(HILLS, LONG)
    yield _plain(UNTUNED, LONG)
    yield _rejection(HILLS, wide, "normal proposal")
    yield _rejection(HILLS, two_bells, "mixture proposal")
    yield _rejection(RIPPLED, mc.Normal(), "normal proposal")
    yield _rejection(UNTUNED, cauchy, "Cauchy proposal")
    yield _rejection(HILLS, wide, f"{SHORT:,} darts, k given", n_darts=SHORT, k_given=True)
    yield _rejection(HILLS, wide, f"{SHORT:,} darts and the search for k", n_darts=SHORT)
    yield _importance(HILLS, wide, LONG)
    yield _importance(UNTUNED, cauchy, LONG)
    yield _importance(HILLS, wide, SHORT)
    yield _resampling(LONG)
    yield _resampling(SHORT)


def _rounds(n: int) -> int:
    return 50 if n <= SHORT else 5


def _plain(example: Example, n: int) -> Race:
    """Draws by inversion, and the mean of x^2 with its error. Neither side's table is timed."""
    from scipy.stats.sampling import NumericalInversePolynomial

    target, rng = example.target, np.random.default_rng(0)
    inverse = NumericalInversePolynomial(
        SimpleNamespace(pdf=example.density), center=3, domain=(-100, 100), random_state=rng
    )

    def with_scipy() -> tuple[float, float]:
        values = inverse.rvs(n) ** 2
        return values.mean(), values.std(ddof=1) / np.sqrt(n)

    ours, peer = best_times(lambda: mc.plain_monte_carlo(target, "x^2", n, rng=rng).nominal, with_scipy)
    task = f"Plain Monte Carlo: {example.name}"
    return Race(task, "draw", ours / n, "SciPy NumericalInversePolynomial", peer / n)


def _rejection(
    example: Example, q: Proposal, case: str, n_darts: int | None = None, k_given: bool = False
) -> Race:
    """The peer is handed its smallest rectangle, at its best shift. Unless k is given, we search for it."""
    from scipy.stats.sampling import RatioUniforms

    target, rng = example.target, np.random.default_rng(0)
    trial = mc.rejection_sample(target, q, 1)
    n_darts = n_darts or round(LONG / trial.z_over_k)
    n_kept, k = round(n_darts * trial.z_over_k), trial.k if k_given else None
    x = np.linspace(-20, 30, 50_001)
    root = np.sqrt(example.density(x))
    shift = min(np.linspace(-5, 15, 201), key=lambda c: float(np.ptp((x - c) * root)))
    v = (x - shift) * root
    rival = RatioUniforms(
        example.density, umax=root.max(), vmin=v.min(), vmax=v.max(), c=shift, random_state=rng
    )
    ours, peer = best_times(
        lambda: mc.rejection_sample(target, q, n_darts, k, rng=rng).samples,
        partial(rival.rvs, n_kept),
        rounds=_rounds(n_darts),
    )
    task = f"Rejection: {example.name}, {case}"
    return Race(task, "accepted draw", ours / n_kept, "SciPy RatioUniforms", peer / n_kept)


def _importance(example: Example, q: Proposal, n: int) -> Race:
    """Draws, normalised weights, the ESS and the mean."""
    from scipy import special, stats

    assert isinstance(q, mc.Normal | mc.Cauchy)
    target, rng = example.target, np.random.default_rng(0)
    their_q = (stats.norm if isinstance(q, mc.Normal) else stats.cauchy)(q.loc, q.scale)

    def with_us() -> tuple[float, float]:
        run = mc.importance_sample(target, q, n, rng=rng)
        return float(run.weights @ run.draws), run.ess

    def with_scipy() -> tuple[float, float]:
        x = their_q.rvs(n, random_state=rng)
        weights = special.softmax(np.log(example.density(x)) - their_q.logpdf(x))
        return weights @ x, 1 / (weights @ weights)

    ours, peer = best_times(with_us, with_scipy, rounds=_rounds(n))
    return Race(
        f"Importance: {example.name}, {n:,} draws", "draw", ours / n, "scipy.stats, by hand", peer / n
    )


def _resampling(n: int) -> Race:
    """As many picks as draws, with each side's table. The quickest of three peers counts."""
    from scipy.stats.sampling import DiscreteAliasUrn, DiscreteGuideTable

    rng = np.random.default_rng(0)
    run = mc.importance_sample(HILLS.target, mc.Normal(5, 6), n, rng=rng)
    peers = {
        "NumPy choice": lambda: rng.choice(run.draws, n, p=run.weights),
        "SciPy DiscreteGuideTable": lambda: run.draws[
            DiscreteGuideTable(run.weights, random_state=rng).rvs(n)
        ],
        "SciPy DiscreteAliasUrn": lambda: run.draws[DiscreteAliasUrn(run.weights, random_state=rng).rvs(n)],
    }
    ours, *others = best_times(partial(run.resample, n, rng=rng), *peers.values(), rounds=_rounds(n))
    peer, name = min(zip(others, peers, strict=True))
    return Race(f"Resampling: {n:,} draws", "pick", ours / n, name, peer / n)
