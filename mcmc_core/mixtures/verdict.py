"""How far a mixture run can be trusted. Its vote settles long before its parameters' intervals do."""

import numpy as np

from mcmc_core.diagnostics.verdict import Diagnosis, Verdict, diagnose, judge
from mcmc_core.errors import InputError
from mcmc_core.mixtures.em import EMRun
from mcmc_core.mixtures.run import MixtureRun
from mcmc_core.mixtures.summary import occupied, quantities

RHAT_DRIFTING = 1.25  # beyond this the vote itself may still change, not only the intervals
UNDECIDED = 0.3  # if the median point is this unsure, no clusters have formed
ENOUGH_VOTERS = 20  # effective sweeps: a majority of these is wrong only for a point that is unsure anyway


def diagnoses(run: MixtureRun) -> list[Diagnosis]:
    """The log joint and each aligned weight and mean, over every chain that is not lagging."""
    draws = run.aligned_parameters[~run.lagging, run.burn_in :]
    named = list(quantities(draws, run.data.names))[: 1 + len(run.data.names)]
    log_joint = run.log_joint[~run.lagging, run.burn_in :]
    traces = {"the log joint": log_joint.round(6)}  # renaming changes its last digits
    traces |= {f"cluster {k + 1}'s {name}": x[..., k] for k in occupied(run) for name, x in named}
    # Where clusters lie far apart no label ever changes, and that is no sign of being stuck.
    moving = {name: x for name, x in traces.items() if np.ptp(x) > 0}
    return [diagnose(x, name=name) for name, x in (moving or traces).items()]


def mixture_verdict(run: MixtureRun | EMRun) -> Verdict:
    """Whether the clusters that a run found, its vote, can be relied on."""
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
    # A minority that is somewhere far less probable says nothing against the rest.
    if n_apart > run.lagging.sum() or 2 * n_apart >= n_chains:
        return Verdict(
            "unmixed",
            f"The chains settled in different modes. {shown} Of the other {n_chains - 1}, {n_apart} grouped "
            "the points differently: try more sweeps, more chains or another prior.",
        )
    if n_chains == 1:
        return Verdict("few", "One chain cannot show whether a better mode exists: run several.")
    alike = f"All {n_chains} chains group the points alike. {shown}"
    if n_apart:
        others = "Left out: " + ("one chain that was" if n_apart == 1 else f"{n_apart} chains that were")
        alike = (
            f"{n_chains - n_apart} of the {n_chains} chains group the points alike. {shown} {others} still "
            "in a far less probable mode when the burn-in ended."
        )
    if np.median(run.uncertainty) > UNDECIDED:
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
    if all(d.ess >= ENOUGH_VOTERS for d in found):
        return Verdict("trusted", f"The vote has settled. {alike}")
    return Verdict("few", f"{alike} But the vote rests on few independent sweeps: run more.")


def interval_verdict(run: MixtureRun) -> Verdict:
    """Whether the credible intervals can be relied on, which asks more of a run than its vote does."""
    if not (of_vote := mixture_verdict(run)).trusted:
        return of_vote
    found = diagnoses(run)
    if (verdict := judge(found)).trusted:
        return verdict
    slowest = min(found, key=lambda d: d.ess)
    return Verdict(
        "few",
        f"The parameters' intervals need more sweeps than the vote, and are still rough: for {slowest.name}, "
        f"{slowest.values.size:,} draws are worth about {slowest.ess:,.0f} independent ones, "
        f"and the highest R-hat is {max(d.rhat for d in found):.2f}.",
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
