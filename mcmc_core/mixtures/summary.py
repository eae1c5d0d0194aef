"""What a run says about the parameters and about pairs of points."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.diagnostics.convergence import chain_mean
from mcmc_core.diagnostics.verdict import Diagnosis, diagnose
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.mixtures.alignment import confusion
from mcmc_core.mixtures.em import EMRun
from mcmc_core.mixtures.model import GaussianMixture
from mcmc_core.mixtures.points import PointSet
from mcmc_core.mixtures.run import MixtureRun

MAX_PAIRED = 500  # points in a co-clustering matrix


@dataclass(frozen=True)
class CredibleInterval:
    """One parameter's posterior mean, with its Monte Carlo error, and its central 95% interval."""

    cluster: int
    quantity: str
    estimate: Estimate
    low: float
    high: float


def quantities(mixture: GaussianMixture, names: tuple[str, ...]) -> Iterator[tuple[str, Floats]]:
    """Each kind of parameter by name, with its values as (..., component)."""
    yield "weight", mixture.weights
    for kind, values in (("mean", mixture.means), ("sd", mixture.sds)):
        for column, name in enumerate(names):
            yield f"{kind} of {name}", values[..., column]


def occupied(run: MixtureRun | EMRun) -> Ints:
    """The clusters that win some point's vote. The parameters of the others only repeat the prior."""
    return np.flatnonzero(np.bincount(run.vote))


def kept_parameters(run: MixtureRun, align: bool = True) -> GaussianMixture:
    """The draws after the burn-in of the chains that share the best mode, as (chain, draw, ...)."""
    draws = run.aligned_parameters if checks.flag("align", align) else run.parameters
    return draws[run.in_same_mode, run.burn_in :]


def average(run: MixtureRun, align: bool = True) -> GaussianMixture:
    """The posterior mean of each parameter. ``align=False`` is a mistake: it averages unlike clusters."""
    return kept_parameters(run, align).mean(axis=(0, 1))


def chain_average(run: MixtureRun) -> GaussianMixture:
    """The same from the best chain alone, to go with its vote."""
    return run.aligned_parameters[run.chain, run.burn_in :].mean()


def most_separating_column(run: MixtureRun) -> int:
    """The column along which the clusters lie farthest apart, for its own spread."""
    means = chain_average(run).means[occupied(run)]
    return int((np.ptp(means, axis=0) / run.data.points.std(axis=0)).argmax())


def credible_intervals(run: MixtureRun, align: bool = True) -> list[CredibleInterval]:
    """The weight, means and standard deviations of each occupied cluster. See ``average`` for ``align``."""
    if not isinstance(run, MixtureRun) or run.method == "plugin":
        raise InputError(
            "Only collapsed and uncollapsed Gibbs sample a posterior, so only they give intervals."
        )
    named = list(quantities(kept_parameters(run, align), run.data.names))
    return [
        CredibleInterval(
            int(k), name, chain_mean(x[..., k]), *np.quantile(x[..., k], [0.025, 0.975]).tolist()
        )
        for k in occupied(run)
        for name, x in named
    ]


def true_values(run: MixtureRun, data: PointSet) -> dict[tuple[int, str], float]:
    """The parameters that the points were drawn with, by the cluster and quantity that estimate them."""
    if data.truth is None or data.classes is None:
        return {}
    cluster_of = confusion(run.vote, data.classes).cluster_of
    named = quantities(data.truth, run.data.names)
    return {(int(k), name): float(x[true]) for name, x in named for true, k in enumerate(cluster_of)}


def n_switches(run: MixtureRun) -> tuple[int, int]:
    """After the burn-in, among the chains in the best mode: how many different namings of the occupied
    clusters occur, and how often the naming changes from one sweep to the next."""
    namings = run.renamings[run.in_same_mode, run.burn_in :].argsort(axis=-1)[..., occupied(run)]
    n_namings = len(np.unique(namings.reshape(-1, namings.shape[-1]), axis=0))
    return n_namings, int((namings[:, 1:] != namings[:, :-1]).any(axis=-1).sum())


def co_clustering(run: MixtureRun, points: ArrayLike | None = None) -> Floats:
    """How often each pair of the chosen points shared a cluster, in the chains of the best mode."""
    if not isinstance(run, MixtureRun):
        raise InputError("Give the run that gmm_gibbs returned.")
    n_points = len(run.data.points)
    chosen = np.arange(n_points) if points is None else checks.finite_array("The chosen points", points, 1)
    if len(chosen) > MAX_PAIRED or not np.isin(chosen, np.arange(n_points)).all():
        raise InputError(f"Choose at most {MAX_PAIRED} points, by their positions from 0 to {n_points - 1}.")
    labels = run.all_labels[:, run.burn_in :, chosen.astype(int)][run.in_same_mode].reshape(-1, len(chosen))
    members = ((labels == k).astype(np.float32) for k in range(run.n_components))
    return np.array([member.T @ member for member in members], dtype=float).sum(axis=0) / len(labels)


def sorted_sample(run: MixtureRun, size: int) -> Ints:
    """Up to ``size`` points, cluster by cluster, from the surest of each to the least sure."""
    order = np.lexsort((run.uncertainty, run.vote))
    return order[np.linspace(0, len(order) - 1, min(size, len(order))).round().astype(int)]


def pair_diagnoses(run: MixtureRun, exact: Floats) -> list[Diagnosis]:
    """Whether each point shares the first one's cluster, against the exact co-clustering matrix."""
    kept = run.all_labels[:, run.burn_in :]
    return [
        diagnose(kept[..., i] == kept[..., 0], float(exact[0, i]), f"P(points 1 and {i + 1} share a cluster)")
        for i in range(1, kept.shape[-1])
    ]


def running_pairs(run: MixtureRun) -> Floats:
    """The estimates of ``pair_diagnoses`` after each sweep, as (sweep, point); NaN during the burn-in."""
    kept = run.all_labels[:, run.burn_in :]
    so_far = (kept[..., 1:] == kept[..., :1]).mean(axis=0).cumsum(axis=0) / np.arange(1, kept.shape[1] + 1)[
        :, None
    ]
    return np.pad(so_far, ((run.burn_in, 0), (0, 0)), constant_values=np.nan)
