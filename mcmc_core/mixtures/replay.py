"""The numbers behind single updates, and the clusters to draw beside any labelling."""

from dataclasses import dataclass

import numpy as np

from mcmc_core import checks
from mcmc_core.arrays import Floats, Ints
from mcmc_core.mixtures.clusters import Clusters, clusters
from mcmc_core.mixtures.model import GaussianMixture
from mcmc_core.mixtures.plugin import plugin_fit
from mcmc_core.mixtures.run import MixtureRun


@dataclass(frozen=True, eq=False)
class PointSteps:
    """The first updates of one sweep. Step i redraws point i, with probabilities ∝ factors × densities."""

    labels: Ints  # (step, point), after each step
    old: Ints  # (step,)
    new: Ints  # (step,)
    factors: Floats  # (step, component): n_k + alpha, or w_k, or 1 for the lecture's rule
    densities: Floats  # (step, component), in the data's units
    probabilities: Floats  # (step, component)
    u: Floats  # (step,)
    fits: GaussianMixture  # (step, ...): the clusters to draw

    @property
    def totals(self) -> Floats:
        """What each step's factors × densities add up to."""
        return (self.factors * self.densities).sum(axis=1)


def point_steps(run: MixtureRun, sweep: int = 0) -> PointSteps:
    """Unfold the start of a sweep of the best chain. Sweeps count from 0."""
    sweep = checks.count("The sweep", sweep, 0, run.n_sweeps - 1)
    chain, n_components, points = run.chain, run.n_components, run.data.standard
    n_steps = run.uniforms.shape[-1]
    if (collapse := run.collapses[chain]) and sweep >= collapse[0]:
        n_steps = min(n_steps, collapse[1]) if sweep == collapse[0] else 0
    before, after = run.labels[sweep - 1] if sweep else run.first_labels[chain], run.labels[sweep]
    step, point = np.arange(n_steps)[:, None], np.arange(len(points))
    labels = np.where(point <= step, after, before)

    if run.method == "uncollapsed":
        drawn = run.parameters[chain, sweep]
        fits = run.parameters[chain, np.full(n_steps, sweep)]
        factors, log_densities = fits.weights, drawn.log_densities(run.data.points[:n_steps]).T
    else:
        # Point i is left out by giving it a spare cluster of its own, which is then ignored.
        others = clusters(points, np.where(point == step, n_components, labels), n_components + 1)
        others = Clusters(*(field[:, :n_components] for field in others))
        if run.method == "collapsed":
            belief = run.prior.given(others)
            factors, log_densities = belief.alpha, belief.log_predictive(points[:n_steps])
        else:
            factors, plugged = np.ones_like(others.counts), plugin_fit(others)
            log_densities = np.array([plugged[i].log_densities(points[i : i + 1]) for i in range(n_steps)])
        log_densities = log_densities.reshape(n_steps, n_components) - np.log(run.data.scale).sum()
        fits = fit_to(run, labels)
    densities = np.exp(np.minimum(log_densities, 700))  # tiny units in many columns would overflow
    probabilities, u = run.probabilities[chain, sweep, :n_steps], run.uniforms[chain, sweep, :n_steps]
    return PointSteps(labels, before[:n_steps], after[:n_steps], factors, densities, probabilities, u, fits)


def fit_to(run: MixtureRun, labels: Ints) -> GaussianMixture:
    """The clusters that labellings (..., point) imply: posterior means, or the lecture's plug-in values."""
    seen = clusters(run.data.standard, labels, run.n_components)
    fit = plugin_fit(seen) if run.method == "plugin" else run.prior.given(seen).expected()
    return fit.mapped(np.diag(run.data.scale), run.data.centre)


def sweep_fits(run: MixtureRun) -> GaussianMixture:
    """The clusters to draw after each sweep of the best chain."""
    return fit_to(run, run.labels) if run.method == "collapsed" else run.parameters[run.chain]
