"""A sweep of the mixture samplers beside an iteration of scikit-learn's mixtures."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import mcmc_core as mc
from benchmarks.race import Race, best_times
from mcmc_core.arrays import Floats


def blobs(n_points: int, dim: int, n_components: int) -> Floats:
    """Clusters that overlap, so that labels keep changing."""
    rng = np.random.default_rng(0)
    centres = rng.normal(0, 3 / np.sqrt(dim), (n_components, dim))
    return centres[rng.integers(n_components, size=n_points)] + rng.normal(size=(n_points, dim))


def fit(model: Callable[..., Any], points: Floats, n_components: int, n_iterations: int) -> None:
    """With no tolerance the peer runs every iteration, and with this start it spends nothing on k-means."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model(
            n_components=n_components, max_iter=n_iterations, tol=0, init_params="random", random_state=0
        ).fit(points)


def races() -> Iterator[Race]:
    from sklearn.mixture import BayesianGaussianMixture, GaussianMixture

    for method, n_points, dim, n_components in (
        ("collapsed", 1_000, 2, 2),
        ("collapsed", 10_000, 2, 2),
        ("collapsed", 100_000, 2, 2),
        ("collapsed", 1_000, 5, 3),
        ("collapsed", 10_000, 5, 3),
        ("collapsed", 3_000, 10, 10),
        ("uncollapsed", 1_000, 2, 2),
        ("uncollapsed", 10_000, 2, 2),
    ):
        points, n_sweeps = blobs(n_points, dim, n_components), 20 if n_points > 10_000 else 100
        ours, peer = best_times(
            partial(
                mc.gmm_gibbs, points, n_components, n_sweeps, n_chains=1, rng=0, method=method, start="random"
            ),
            partial(fit, BayesianGaussianMixture, points, n_components, n_sweeps),
            rounds=3,
        )
        task = f"Mixture, {method} Gibbs: {n_points:,} points, {dim} dimensions, {n_components} components"
        yield Race(task, "sweep", ours / n_sweeps, "scikit-learn BayesianGaussianMixture", peer / n_sweeps)

    points = blobs(10_000, 2, 3)
    em = partial(mc.gmm_em, points, 3, 100, n_starts=1, rng=0)
    n_iterations = len(em().labels)
    ours, peer = best_times(em, partial(fit, GaussianMixture, points, 3, n_iterations), rounds=3)
    task = "Mixture, EM: 10,000 points, 2 dimensions, 3 components"
    yield Race(task, "iteration", ours / n_iterations, "scikit-learn GaussianMixture", peer / n_iterations)
