"""The samplers against enumeration, closed forms and SciPy."""

import dataclasses

import numpy as np
import pytest
from scipy import special, stats

import mcmc_core as mc
from mcmc_core.mixtures.clusters import clusters
from mcmc_core.mixtures.collapsed import collapsed_chain
from mcmc_core.mixtures.data import standardise
from mcmc_core.mixtures.model import GaussianMixture
from mcmc_core.mixtures.plugin import plugin_chain
from mcmc_core.mixtures.replay import point_steps
from mcmc_core.mixtures.summary import pair_diagnoses
from mcmc_core.mixtures.trace import Trace

TINY = np.array([[3, -3], [4, -2], [2, -4.5], [2.5, -1], [1, 2], [0, 1], [2, 3], [1.5, 0]])
PRIOR = mc.MixturePrior(alpha=1, kappa0=0.1, nu0=4, m0=[2, -0.5], psi0=2 * np.eye(2))
WITH_FIRST = [
    1,
    0.9131026463,
    0.9235760529,
    0.7531036911,
    0.1926075259,
    0.191596886,
    0.2106723649,
    0.3688773472,
]


def test_enumeration_gives_the_reference_values():
    exact = mc.gmm_exact(TINY, 2, prior=PRIOR)
    assert exact.log_evidence == pytest.approx(-37.58378212, abs=1e-8)
    assert exact.co_clustering[0] == pytest.approx(WITH_FIRST, abs=1e-9)


@pytest.mark.parametrize("method", ["collapsed", "uncollapsed"])
def test_both_samplers_match_the_enumeration(method):
    run = mc.gmm_gibbs(TINY, 2, 4_000, 2, rng=0, method=method, prior=PRIOR, burn_in=50)
    pairs = pair_diagnoses(run, np.array([WITH_FIRST]))
    assert max(pair.estimate.standard_error for pair in pairs) < 0.025
    assert not any(pair.disagrees for pair in pairs)
    assert mc.co_clustering(run)[0, 1:] == pytest.approx([pair.estimate.value for pair in pairs])


def test_that_check_catches_a_sampler_with_the_wrong_prior():
    run = mc.gmm_gibbs(TINY, 2, 4_000, 2, rng=0, prior=dataclasses.replace(PRIOR, nu0=6), burn_in=50)
    assert any(pair.disagrees for pair in pair_diagnoses(run, np.array([WITH_FIRST])))


@pytest.mark.parametrize(("dim", "n_components"), [(1, 2), (2, 3), (5, 4), (10, 10)])
def test_collapsed_conditionals_are_ratios_of_joints(dim, n_components):
    points = np.random.default_rng(dim).normal(size=(25, dim))
    run = mc.gmm_gibbs(points, n_components, 3, 1, rng=0, prior=mc.MixturePrior(alpha=0.7, kappa0=0.3))
    for sweep in range(3):
        steps = point_steps(run, sweep)
        for i, labels in enumerate(steps.labels):
            options = np.tile(labels, (n_components, 1))
            options[:, i] = range(n_components)
            log_joint = run.prior.log_joint(clusters(run.data.standard, options, n_components))
            joint = np.exp(log_joint - log_joint.max())
            assert steps.probabilities[i] == pytest.approx(joint / joint.sum(), rel=1e-7)


def test_the_predictive_density_is_the_textbook_student_t():
    steps = point_steps(mc.gmm_gibbs(TINY, 2, 1, 1, rng=0, prior=PRIOR))
    for i, k in np.ndindex(8, 2):
        others = TINY[(steps.labels[i] == k) & (np.arange(8) != i)]
        n, mean, m0 = len(others), others.sum(axis=0) / max(len(others), 1), np.array([2, -0.5])
        kappa, v = 0.1 + n, 4 + n - 2 + 1
        psi = (
            2 * np.eye(2)
            + (others - mean).T @ (others - mean)
            + 0.1 * n / kappa * np.outer(mean - m0, mean - m0)
        )
        t = stats.multivariate_t((0.1 * m0 + n * mean) / kappa, psi * (kappa + 1) / (kappa * v), df=v)
        assert (steps.factors[i, k], steps.densities[i, k]) == pytest.approx((n + 1, t.pdf(TINY[i])))


@pytest.mark.parametrize("method", ["collapsed", "uncollapsed", "plugin"])
def test_recorded_numbers_reproduce_each_decision(method):
    run = mc.gmm_gibbs(mc.mixture_data("overlapping", 150, 0).points * [1, 50], 3, 6, 2, rng=1, method=method)
    for sweep in range(6):
        steps = point_steps(run, sweep)
        terms = steps.factors * steps.densities
        assert steps.probabilities == pytest.approx(terms / terms.sum(axis=1, keepdims=True))
        assert np.array_equal(steps.new, (steps.probabilities.cumsum(axis=1) <= steps.u[:, None]).sum(axis=1))
        assert len(steps.new) == 40


@pytest.mark.parametrize(("run_chain", "expected"), [(collapsed_chain, 0), (plugin_chain, -0.462470531)])
def test_only_collapsed_conditionals_belong_to_a_joint(run_chain, expected):
    """Round the cycle 00, 10, 11, 01 of two labels, the log odds of any joint add up to 0."""
    data = standardise(TINY, same_units=True)

    def log_odds(i, a, b):
        labels = np.roll(np.array([0, 0, 0, a, 1, 1, 1, b], dtype=np.int8), -i)
        trace = Trace.empty(1, 8, 2, 2)
        run_chain(
            np.roll(data.standard, -i, axis=0), labels, PRIOR.on(data, 2), trace, np.random.default_rng(0)
        )
        return np.diff(np.log(trace.sweeps.probabilities[0, 0]))[0]

    cycle = log_odds(3, 0, 0) + log_odds(7, 1, 0) - log_odds(3, 0, 1) - log_odds(7, 0, 0)
    assert cycle == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("method", ["collapsed", "uncollapsed", "plugin"])
@pytest.mark.parametrize("n_points", [10, 60])
def test_pausing_for_progress_changes_no_draw(method, n_points, monkeypatch):
    points, shares = mc.mixture_data("lecture", n_points, rng=0).points, []
    whole = mc.gmm_gibbs(points, 2, 30, 2, rng=0, method=method)
    monkeypatch.setattr("mcmc_core.mixtures.trace._WORK_AT_ONCE", 1)
    paused = mc.gmm_gibbs(points, 2, 30, 2, rng=0, method=method, progress=shares.append)
    assert np.array_equal(paused.all_labels, whole.all_labels)
    assert np.array_equal(paused.parameters.covariances, whole.parameters.covariances)
    assert paused.collapses == whole.collapses
    assert any(whole.collapses) == (method == "plugin" and n_points == 10)
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("dim", [1, 2, 10])
def test_log_terms_and_memberships_match_scipy(dim):
    rng = np.random.default_rng(dim)
    roots, points = rng.normal(size=(3, dim, dim + 2)), 5 * rng.normal(size=(21, dim))
    mixture = GaussianMixture(np.array([0.2, 0.3, 0.5]), rng.normal(size=(3, dim)), roots @ roots.mT)
    parts = zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    expected = np.array([np.log(w) + stats.multivariate_normal(m, c).logpdf(points) for w, m, c in parts])
    assert mixture.log_terms(points) == pytest.approx(expected, rel=1e-10)
    assert mixture.membership(points) == pytest.approx(special.softmax(expected, axis=0).T)


def test_parameter_draws_follow_their_closed_form_marginals():
    data = standardise(np.random.default_rng(0).normal(size=(9, 3)) @ np.tri(3))
    labels = np.tile([0, 0, 0, 0, 0, 0, 1, 1, 1], (20_000, 1))
    beliefs = mc.MixturePrior(kappa0=2).on(data, 2).given(clusters(data.standard, labels, 2))
    draws = beliefs.draw(*np.random.default_rng(0).spawn(2))
    kappa, nu, m, psi = (x[0, 0] for x in (beliefs.kappa, beliefs.nu, beliefs.m, beliefs.psi))
    assert stats.kstest(draws.weights[:, 0], stats.beta(7, 4).cdf).pvalue > 1e-3
    for a in (*np.eye(3), np.array([1, -2, 1])):
        scale, v = a @ psi @ a, nu - 2
        assert (
            stats.kstest(a @ draws.covariances[:, 0] @ a, stats.invgamma(v / 2, scale=scale / 2).cdf).pvalue
            > 1e-3
        )
        assert (
            stats.kstest(draws.means[:, 0] @ a, stats.t(v, m @ a, np.sqrt(scale / kappa / v)).cdf).pvalue
            > 1e-3
        )


def test_best_possible_accuracy():
    assert mc.mixture_data("lecture").truth.best_accuracy == pytest.approx(0.957333445, abs=1e-6)
    assert mc.mixture_data("unequal").truth.best_accuracy == pytest.approx(0.9746773946, abs=1e-6)


@pytest.mark.parametrize(("name", "n_components"), [("faithful", 2), ("iris", 3)])
def test_em_reaches_the_peak_that_scikit_learn_finds(name, n_components):
    from sklearn.mixture import GaussianMixture as Peer

    points = mc.mixture_data(name).points
    run = mc.gmm_em(points, n_components, 300, rng=0)
    peer = Peer(n_components, tol=1e-10, max_iter=500, n_init=3, random_state=0).fit(points)
    assert run.log_likelihood[-1] == pytest.approx(peer.score(points) * len(points), abs=1e-3)
    assert run.parameters[-1].log_likelihood(points) == pytest.approx(run.log_likelihood[-1])
    assert np.sort(run.membership) == pytest.approx(np.sort(peer.predict_proba(points)), abs=2e-3)
    assert np.diff(run.log_likelihood).min() > -1e-6
    assert mc.mixture_verdict(run).trusted
