"""Rejection sampling beside SciPy's ratio of uniforms, and importance sampling beside SciPy's densities."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import mcmc_core as mc
from benchmarks.race import Race, best_times
from mcmc_core.arrays import Floats
from mcmc_core.monte_carlo.proposals import Proposal

N_KEPT = 1_000_000
N_DRAWS = 1_000_000
BIMODAL = "0.3*exp(-0.2*x^2) + 0.7*exp(-0.2*(x-10)^2)"


def _bimodal(x: Floats) -> Floats:
    return 0.3 * np.exp(-0.2 * x**2) + 0.7 * np.exp(-0.2 * (x - 10) ** 2)


def _rippled(x: Floats) -> Floats:
    return np.exp(-(x**2) / 2) * (1 + np.sin(3 * x) ** 2)


def races() -> Iterator[Race]:
    two_bells = mc.Mixture([mc.Normal(0, 2), mc.Normal(10, 2)], [0.3, 0.7])
    yield _rejection("two hills, normal proposal", BIMODAL, _bimodal, mc.Normal(5, 6))
    yield _rejection("two hills, mixture proposal", BIMODAL, _bimodal, two_bells)
    yield _rejection("rippled bell", "exp(-x^2/2)*(1 + sin(3x)^2)", _rippled, mc.Normal())
    yield _importance()


def _rejection(name: str, formula: str, density: Callable[[Floats], Floats], proposal: Proposal) -> Race:
    """Our time includes the search for k. The peer is handed its smallest rectangle, at its best shift."""
    from scipy.stats.sampling import RatioUniforms

    target = mc.Target.from_formula(formula)
    n_proposals = round(N_KEPT / mc.rejection_sample(target, proposal, 1).z_over_k)
    x = np.linspace(-20, 30, 50_001)
    root = np.sqrt(density(x))
    shift = min(np.linspace(-5, 15, 201), key=lambda c: float(np.ptp((x - c) * root)))
    v = (x - shift) * root
    rival = RatioUniforms(density, umax=root.max(), vmin=v.min(), vmax=v.max(), c=shift, random_state=0)
    ours, peer = best_times(
        lambda: mc.rejection_sample(target, proposal, n_proposals, rng=0).samples, partial(rival.rvs, N_KEPT)
    )
    return Race(f"Rejection: {name}", "accepted draw", ours / N_KEPT, "SciPy RatioUniforms", peer / N_KEPT)


def _importance() -> Race:
    """Draws, normalised weights, the ESS and the mean."""
    from scipy import special, stats

    target, q = mc.Target.from_formula(BIMODAL), stats.norm(5, 6)

    def with_us() -> tuple[float, float]:
        run = mc.importance_sample(target, mc.Normal(5, 6), N_DRAWS, rng=0)
        return float(run.weights @ run.draws), run.ess

    def with_scipy() -> tuple[float, float]:
        x = q.rvs(N_DRAWS, random_state=np.random.default_rng(0))
        weights = special.softmax(np.log(_bimodal(x)) - q.logpdf(x))
        return weights @ x, 1 / (weights @ weights)

    ours, peer = best_times(with_us, with_scipy)
    return Race("Importance: two hills", "draw", ours / N_DRAWS, "scipy.stats, by hand", peer / N_DRAWS)
