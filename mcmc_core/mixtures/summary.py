"""What a run says about the parameters and about pairs of points, and how far to trust it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.diagnostics.convergence import chain_mean
from mcmc_core.diagnostics.verdict import Diagnosis, Verdict, diagnose, judge
from mcmc_core.errors import InputError
from mcmc_core.estimate import Estimate
from mcmc_core.mixtures.alignment import confusion
from mcmc_core.mixtures.em import EMRun
from mcmc_core.mixtures.model import GaussianMixture
from mcmc_core.mixtures.points import PointSet
from mcmc_core.mixtures.run import MixtureRun

MAX_PAIRED = 500  # points in a co-clustering matrix
RHAT_DRIFTING = 1.25  # beyond this the vote itself may still change, not only the intervals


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
    return (run.aligned_parameters if align else run.parameters)[run.in_same_mode, run.burn_in :]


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


def diagnoses(run: MixtureRun) -> list[Diagnosis]:
    """The log joint and each aligned weight and mean, over every chain."""
    draws = run.aligned_parameters[:, run.burn_in :]
    named = list(quantities(draws, run.data.names))[: 1 + len(run.data.names)]
    traces = {"the log joint": run.log_joint[:, run.burn_in :].round(6)}  # renaming changes its last digits
    traces |= {f"cluster {k + 1}'s {name}": x[..., k] for k in occupied(run) for name, x in named}
    # Where clusters lie far apart no label ever changes, and that is no sign of being stuck.
    moving = {name: x for name, x in traces.items() if np.ptp(x) > 0}
    return [diagnose(x, name=name) for name, x in (moving or traces).items()]


def mixture_verdict(run: MixtureRun | EMRun) -> Verdict:
    """Whether the clusters that a run found can be relied on."""
    if isinstance(run, EMRun):
        return _em_verdict(run)
    if not isinstance(run, MixtureRun):
        raise InputError("Give the run that gmm_gibbs or gmm_em returned.")
    if run.method == "plugin":
        return _plugin_verdict(run)
    n_chains, n_apart = len(run.all_labels), int((~run.in_same_mode).sum())
    shown = f"Chain {run.chain + 1}{', the best,' if run.chain == run.best_chain else ''} is shown."
    if n_empty := run.n_components - len(occupied(run)):
        shown += f" It leaves {n_empty} of its {run.n_components} clusters without a point."
    if n_apart:
        return Verdict(
            "unmixed",
            f"The chains settled in different modes. {shown} Of the other {n_chains - 1}, {n_apart} grouped "
            "the points differently: try more sweeps, more chains or another prior.",
        )
    if n_chains == 1:
        return Verdict("few", "One chain cannot show whether a better mode exists: run several.")
    if np.median(run.uncertainty) > 0.3:
        return Verdict(
            "few",
            "Most points keep changing clusters. Either the data holds fewer clusters than you asked for, "
            "or the chains have not found them yet: try fewer components, or more sweeps.",
        )
    found = diagnoses(run)
    worst = max(found, key=lambda d: np.nan_to_num(d.rhat))
    if worst.rhat > RHAT_DRIFTING:
        return Verdict(
            "unmixed",
            f"The chains are still drifting: they disagree about {worst.name} (R-hat {worst.rhat:.2f}). "
            f"{shown} Try more sweeps.",
        )
    alike = f"All {n_chains} chains group the points alike. {shown}"
    if judge(found).trusted:
        return Verdict("trusted", alike)
    return Verdict(
        "few", f"{alike} The parameters' intervals are still rough: more sweeps will firm them up."
    )


def _plugin_verdict(run: MixtureRun) -> Verdict:
    if collapse := run.collapses[run.chain]:
        return Verdict(
            "stuck",
            f"The lecture's rule collapsed in sweep {collapse[0] + 1}, at point {collapse[1] + 1}: a cluster "
            "was left with fewer than two different points, so its variance is 0 and it has no density. "
            "Collapsed Gibbs cannot fail in this way, because its prior gives every cluster a spread.",
        )
    return Verdict(
        "unreliable",
        "The lecture's rule samples no posterior. It ignores the clusters' sizes and takes each to be round, "
        "so it does well only where they are about equal and round.",
    )


def _em_verdict(run: EMRun) -> Verdict:
    if run.degenerate:
        return Verdict(
            "unreliable",
            "A component has shrunk to a spike on a few points, where the likelihood grows without limit. "
            "Try fewer components, or Gibbs sampling, whose prior forbids spikes.",
        )
    if not run.converged:
        return Verdict("few", f"EM was still climbing after {len(run.labels)} iterations: allow it more.")
    return Verdict(
        "trusted",
        f"EM reached a peak of the likelihood in {len(run.labels)} iterations. It gives one mixture, "
        "and no measure of doubt about its parameters.",
    )
