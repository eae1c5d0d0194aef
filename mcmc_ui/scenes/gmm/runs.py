"""The page's calls to ``mcmc_core``, and the numbers that it reports."""

import math
from typing import Any

import numpy as np

import mcmc_core as mc
from mcmc_core.diagnostics.verdict import distinguishable
from mcmc_core.mixtures import summary
from mcmc_ui.scenes.table_preview import uploaded_table

MAX_PAGE_LABELS = 50_000_000  # points x sweeps x chains
NO_CLASSES = "(none)"
OWN_UNITS = ("faithful", "iris", "upload")  # in the other data sets all columns share one unit
UNSURE = 0.2  # a point is unsure if it had another label than its vote at least this often
METHODS = {
    "collapsed": "Collapsed Gibbs",
    "uncollapsed": "Uncollapsed Gibbs",
    "plugin": "The lecture's rule",
    "em": "EM",
}


def own_table(s: Any) -> Any:
    if s.file is None:
        raise mc.InputError("Upload a CSV, TSV or xlsx file in the sidebar, with one row for each point.")
    return uploaded_table(s.file, s.header, s.decimal, s.sheet)


def points_of(s: Any) -> Any:
    if s.data == "upload":
        return mc.points_from_table(own_table(s), s.columns, None if s.classes == NO_CLASSES else s.classes)
    data = mc.mixture_data(s.data, s.n_points, rng=s.seed)
    return data.plus(s.added) if s.added else data


def prior_of(s: Any, dim: int) -> Any:
    return mc.MixturePrior(alpha=s.alpha, kappa0=s.kappa, nu0=dim + s.firmness, spread=s.spread)


def fit(s: Any, data: Any, method: str, progress: Any = None) -> Any:
    n_points, n_chains = len(data.points), 1 if method == "plugin" else s.n_chains
    if n_points * s.n_sweeps * n_chains > MAX_PAGE_LABELS:
        raise mc.InputError(
            f"Points × sweeps × chains is {n_points * s.n_sweeps * n_chains:,}, and on this page may be "
            f"at most {MAX_PAGE_LABELS:,}. Take fewer sweeps or fewer chains."
        )
    if method == "em":
        return mc.gmm_em(data.points, s.n_components, s.n_sweeps, n_chains, s.seed, names=data.names)
    from_random = s.start == "auto" and s.data != "upload" and n_points <= 5000
    run = mc.gmm_gibbs(
        data.points,
        s.n_components,
        s.n_sweeps,
        n_chains,
        s.seed,
        method=method,
        prior=prior_of(s, len(data.names)),
        burn_in=s.n_sweeps * s.burn_in // 100,
        start="random" if from_random else s.start,
        same_units=method == "plugin" and s.data not in OWN_UNITS,
        names=data.names,
        progress=progress,
    )
    if s.chain and s.chain not in map(str, range(1, n_chains + 1)):
        raise mc.InputError(f"“Chain shown” must be one of the {n_chains} chains. Choose another.")
    return run.following(int(s.chain) - 1) if s.chain else run


def accuracy_of(label: str, data: Any, run: Any) -> Any:
    accuracy, n_known = float(mc.label_accuracy(run.vote, data.classes)), (data.classes >= 0).sum()
    best = data.truth.best_accuracy if data.truth else "not known"
    help = f"of the {n_known:,} points whose class is known" if n_known < len(data.points) else ""
    return mc.Comparison(label, accuracy, best, "best possible on average", percent=True, help=help)


def cluster(s: Any, progress: Any = None) -> Any:
    data = points_of(s)
    return data, fit(s, data, s.method, progress)


def cluster_numbers(s: Any, result: Any) -> dict[str, Any]:
    data, run = result
    numbers = {} if data.classes is None else {"accuracy": accuracy_of("Labels right", data, run)}
    if data.truth:
        knowing = mc.label_accuracy(data.truth.membership(data.points).argmax(axis=1), data.classes)
        help = "what the true mixture scores on these very points"
        numbers["oracle"] = mc.Comparison("Right, knowing all", float(knowing), percent=True, help=help)
    largest = np.bincount(run.vote).max() / len(run.vote)
    true_largest = float(data.truth.weights.max()) if data.truth else "not known"
    numbers["largest"] = mc.Comparison("Largest cluster", float(largest), true_largest, "true weight", True)
    unsure, help = np.mean(run.uncertainty >= UNSURE), f"at most {1 - UNSURE:.0%} sure of their cluster"
    numbers["unsure"] = mc.Comparison("Unsure points", float(unsure), percent=True, help=help)
    if s.method == "em":
        numbers["log_likelihood"] = mc.Comparison("Log-likelihood", float(run.log_likelihood[-1]))
    elif s.method == "plugin":
        sweep = run.collapses[0][0] + 1 if run.collapses[0] else math.nan
        numbers["collapse"] = mc.Comparison("Collapsed in sweep", sweep, missing="never")
    else:
        help = f"of {s.n_chains} group the points as the one shown does"
        numbers["agreeing"] = mc.Comparison("Chains that agree", int(run.in_same_mode.sum()), help=help)
    return numbers


def sample_chains(s: Any, progress: Any = None) -> Any:
    data = points_of(s)
    return data, fit(s, data, s.sampler, progress)


def switching_numbers(s: Any, result: Any) -> dict[str, Any]:
    data, run = result
    name = f"mean of {data.names[summary.most_separating_column(run)]}"
    truths, numbers = summary.true_values(run, data), {}
    for key, align in [("mean", True)] + [("unaligned", False)] * s.unaligned:
        rows = [row for row in mc.credible_intervals(run, align) if row.quantity == name]
        for place, row in enumerate(rows[:3], 1):
            label = f"Cluster {row.cluster + 1}, {name}" + ("" if align else ", not aligned")
            truth = truths.get((row.cluster, name), "not known")
            # The ± is the Monte Carlo error. The doubt that the data leaves is far larger.
            help = "95% credible interval: {} to {}".format(*distinguishable(row.low, row.high))
            numbers[f"{key}_{place}"] = mc.Comparison(label, row.estimate, truth, "true value", help=help)
        gap = float(np.ptp([row.estimate.value for row in rows]))
        label = "Gap between the outermost means" + ("" if align else ", not aligned")
        numbers["gap" if align else "gap_unaligned"] = mc.Comparison(label, gap)
    n_namings, n_changes = summary.n_switches(run)
    numbers["namings"] = mc.Comparison(
        "Namings in use", n_namings, help="ways of numbering the same clusters"
    )
    numbers["switches"] = mc.Comparison("Switches within chains", n_changes, help="after the burn-in")
    return numbers


def every_method(s: Any, progress: Any = None) -> Any:
    data, runs = points_of(s), {}
    for method in METHODS:
        runs[method] = fit(s, data, method)
        if progress:
            progress(len(runs) / len(METHODS))
    return data, runs


def method_numbers(s: Any, result: Any) -> dict[str, Any]:
    data, runs = result
    if data.classes is not None:
        return {method: accuracy_of(f"{METHODS[method]}: right", data, run) for method, run in runs.items()}
    help, votes = "of the points are grouped as by collapsed Gibbs", runs["collapsed"].vote
    return {
        method: mc.Comparison(
            METHODS[method], float(mc.label_accuracy(run.vote, votes)), percent=True, help=help
        )
        for method, run in runs.items()
        if method != "collapsed"
    }


def beside_enumeration(s: Any, progress: Any = None) -> Any:
    data = mc.mixture_data("eight").plus(s.extra) if s.extra else mc.mixture_data("eight")
    prior = prior_of(s, 2)
    run = mc.gmm_gibbs(
        data.points,
        2,
        s.n_long,
        4,
        s.seed,
        method=s.sampler,
        prior=prior,
        burn_in=20,
        names=data.names,
        progress=progress,
    )
    exact = mc.gmm_exact(data.points, 2, prior=prior)
    return data, run, exact, summary.pair_diagnoses(run, exact.co_clustering)


def exact_numbers(s: Any, result: Any) -> dict[str, Any]:
    return {
        f"pair_{i}": pair.comparison(f"Points 1 and {i} together", percent=True)
        for i, pair in enumerate(result[3], 2)
    }
