"""The Gibbs sampler against closed forms, quadrature and its own record."""

import math

import numpy as np
import pytest
from scipy import stats

import mcmc_core as mc
from mcmc_core.gibbs_sampling import sampler
from mcmc_core.gibbs_sampling.efficiency import sweep_autocorrelation

NECK = "exp(-y^2/18 - y/2 - |x|*exp(-y/2))"  # a funnel in which neither conditional is normal


def is_uniform(u):
    return stats.kstest(u, "uniform").pvalue > 1e-3


@pytest.mark.parametrize("row", range(3))
def test_a_gaussian_sweep_has_autocorrelation_rho_squared(reference, row):
    truth = reference["gibbs_gaussian"]["rows"][row]
    target = mc.catalogue_target("gaussian", correlation=truth["rho"])
    run = mc.gibbs(target, 100_000, start=(0, 0), n_chains=4, rng=0)
    lag_one = mc.diagnose_lag_one(run)
    assert sweep_autocorrelation(target.exact.covariance) == pytest.approx((truth["lag1"], truth["iat"]))
    assert lag_one.estimate.errors_from(truth["lag1"]) < 4
    assert lag_one.estimate.standard_error < 0.002
    assert run.draws[..., 0].size / mc.ess(run.draws[..., 0]) == pytest.approx(truth["iat"], rel=0.15)


@pytest.mark.parametrize("scan", ["systematic", "random"])
@pytest.mark.parametrize("key", ["gaussian", "banana", "ring", "formula", "regression"])
def test_moments_are_within_four_standard_errors(key, scan):
    two_arms = "exp(-(x^2*y^2 + x^2 + y^2 - 6x - 6y)/2)"
    target = mc.Target.from_formula(two_arms) if key == "formula" else mc.catalogue_target(key)
    run = mc.gibbs(target, 6_000, n_chains=4, rng=1, scan=scan)
    for diagnosis in mc.diagnose_moments(run.kept(100), target):
        assert diagnosis.estimate.errors_from(diagnosis.exact) < 4, diagnosis.name
        assert diagnosis.ess > 100


@pytest.mark.parametrize(
    ("text", "bounds", "peer"),
    [
        ("exp(-x^2/2)", (-50, 50), stats.norm()),
        ("exp(-|x - 1e6|/1e-4)", None, stats.laplace(1e6, 1e-4)),
        ("1/(1 + x^2)", None, stats.cauchy()),
        ("x^(-0.7)*exp(-x)", (0, None), stats.gamma(0.3)),
        ("x^500*(1-x)^700", (0, 1), stats.beta(501, 701)),
        ("exp(-x - exp(-x))", None, stats.gumbel_r()),
        ("max(0, 1 - |x|)", None, stats.triang(0.5, -1, 2)),
    ],
)
def test_a_numerical_conditional_gives_independent_exact_draws(text, bounds, peer):
    target = mc.Target.from_formula(text, bounds)
    run = mc.gibbs(target, 20_000, rng=2)
    assert not run.is_normal.any()
    assert is_uniform(peer.cdf(run.draws.ravel()))
    assert run.log_areas == pytest.approx(target.exact.log_z, abs=3e-3)


def test_a_distant_needle_gets_its_share():
    target = mc.Target.from_formula("exp(-x^2/2) + 10*exp(-(x-300)^2/2e-6)")
    share = (mc.gibbs(target, 20_000, rng=0).draws > 100).mean()
    assert share == pytest.approx(0.01 / 1.01, abs=4 * math.sqrt(0.01 / 20_000))


def test_conditionals_are_right_deep_in_the_funnels_neck():
    run = mc.gibbs(mc.Target.from_formula(NECK), 1, start=(0, -30), n_chains=1_000, rng=3)
    assert is_uniform(stats.laplace(scale=math.exp(-15)).cdf(run.drawn[:, 0, 0]))


@pytest.mark.parametrize("text", [NECK, "exp(-y^2/18 - y/2 - x^2*exp(-y)/2)"])
def test_the_funnels_neck_gets_its_share(text):
    y = mc.gibbs(mc.Target.from_formula(text), 15_000, n_chains=4, rng=4).draws[..., 1]
    neck = mc.diagnose(y < -5, stats.norm(0, 3).cdf(-5))
    assert neck.estimate.errors_from(neck.exact) < 4
    assert neck.estimate.standard_error < 0.004


def test_both_arcs_of_a_very_thin_ring_are_drawn_from():
    run = mc.gibbs(mc.Target.from_formula("|(x-5)^2 + y^2 - 1| < 0.001"), 2_000, rng=0)
    switches = np.diff(run.draws[0, :, 0] > 5).mean()
    assert switches == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("scan", ["systematic", "random"])
@pytest.mark.parametrize("key", ["gaussian", "banana", "funnel", "islands"])
def test_the_record_reproduces_every_update(key, scan):
    target = mc.catalogue_target(key)
    run = mc.gibbs(target, 6, n_chains=2, rng=5, scan=scan)
    updates = run.updates(chain=1)
    assert np.array_equal(updates.path[2::2], run.draws[1])
    assert np.array_equal(updates.path[1:], updates.proposed)
    assert ((updates.proposed != updates.given) == (updates.axis[:, None] == [0, 1])).all()
    # The conditional, by independent quadrature, is the joint divided by the recorded area.
    for u, axis in enumerate(updates.axis):
        t = np.linspace(*(updates.extent[u] + np.ptp(updates.extent[u]) * np.array([-1, 1])), 20_001)
        points = np.where(np.arange(2) == axis, t[:, None], updates.given[u])
        area = np.trapezoid(target.density(points), t)
        assert np.exp(updates.log_q[1, u]) == pytest.approx(
            target.density(updates.proposed[u]) / area, rel=3e-3
        )
    curves = updates.conditionals(updates.extent, 2_000)
    assert curves.mean(axis=1) * np.ptp(updates.extent, axis=1) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("options", [{}, {"scan": "random"}, {"mistake": "simultaneous"}])
def test_a_gaussians_own_loop_makes_the_run_that_the_general_loop_would(monkeypatch, options):
    target = mc.catalogue_target("regression")
    ours = mc.gibbs(target, 50, n_chains=2, rng=9, **options)
    monkeypatch.setattr(sampler, "regressions", lambda target: None)
    general = mc.gibbs(target, 50, n_chains=2, rng=9, **options)
    for name in ("draws", "axes", "drawn", "log_areas", "extents", "evaluations"):
        assert getattr(ours, name) == pytest.approx(getattr(general, name)), name


def test_updating_both_at_once_keeps_the_marginals_and_destroys_the_correlation():
    target = mc.catalogue_target("gaussian", correlation=0.9)
    right, wrong = (mc.gibbs(target, 20_000, n_chains=2, rng=6, mistake=m) for m in (None, "simultaneous"))
    assert not mc.diagnose_correlation(right.draws, target).disagrees
    correlation = mc.diagnose_correlation(wrong.draws, target)
    assert correlation.disagrees
    assert correlation.estimate.errors_from(0) < 4
    assert not any(d.disagrees for d in mc.diagnose_moments(wrong.draws, target)[:4])
    assert np.array_equal(wrong.updates().given[2::2], wrong.draws[0, :-1])
    assert np.array_equal(wrong.updates().given[3::2], wrong.draws[0, :-1])


def test_the_correlations_error_bar_is_that_of_the_textbook():
    target = mc.catalogue_target("gaussian", correlation=0.6)
    draws = np.random.default_rng(0).multivariate_normal([0, 0], target.exact.covariance, 40_000)
    estimate = mc.diagnose_correlation(draws, target).estimate
    assert estimate.value == pytest.approx(np.corrcoef(draws.T)[0, 1])
    assert estimate.standard_error == pytest.approx((1 - 0.6**2) / 200, rel=0.05)


def test_gibbs_never_crosses_between_the_islands():
    run = mc.gibbs(mc.catalogue_target("islands"), 2_000, start=[(-1, -1), (1, 1)], n_chains=2, rng=0)
    assert (run.draws[0] < 0).all()
    assert (run.draws[1] > 0).all()


def test_a_start_far_from_the_mass_finds_it():
    run = mc.gibbs(mc.catalogue_target("ring"), 5, start=(1e4, -1e4), rng=0)
    assert np.hypot(*run.draws[0, -1]) == pytest.approx(3, abs=1)


def test_a_python_callable_in_three_dimensions():
    target = mc.Target(
        lambda x: -abs(x[0] - 40) / 0.01 - abs(x[1]) - x[2], dim=3, bounds=[None, None, (0, None)]
    )
    x = mc.gibbs(target, 400, start=(0, 0, 1), rng=7).draws[0]
    for column, peer in zip(x.T, (stats.laplace(40, 0.01), stats.laplace(), stats.expon()), strict=True):
        assert is_uniform(peer.cdf(column))


@pytest.mark.parametrize("scan", ["systematic", "random"])
def test_a_longer_run_with_more_chains_begins_like_a_shorter_one(scan):
    target = mc.catalogue_target("banana")
    short, long = (mc.gibbs(target, n, (0, 0), c, rng=8, scan=scan) for n, c in ((20, 1), (50, 3)))
    assert np.array_equal(short.draws[0], long.draws[0, :20])


@pytest.mark.parametrize("scan", ["systematic", "random"])
def test_measured_efficiency_follows_the_exact_curve(scan):
    run = mc.gibbs_efficiency([2, 2, 5, 10], [0, 0.8, 0.5, 0.3], 30_000, scan, rng=0)
    assert run.gibbs == pytest.approx(run.exact, rel=0.15)
    assert (run.metropolis < run.gibbs).all()
    # A random sweep of two leaves a coordinate alone one time in four.
    assert run.exact[0] == pytest.approx(1 if scan == "systematic" else (1 - 1 / 4) / (1 + 1 / 4))


def test_too_large_a_run_is_refused():
    with pytest.raises(mc.InputError, match="at most"):
        mc.gibbs(mc.gaussian_target(100), 100_000)
