"""Each sampler draws from its target."""

import numpy as np
import pytest
from scipy import stats

import mcmc_core as mc

# Long enough for many trips up the banana's arms: before that, a variance's error bar is itself too small.
SAMPLERS = {
    "slice_sample": 30_000,
    "adaptive_metropolis": 200_000,
    "differential_evolution": 80_000,
    "parallel_tempering": 40_000,
    "mala": 200_000,
    "hmc": 30_000,
    "nuts": 20_000,
}
every_sampler = pytest.mark.parametrize("name", SAMPLERS)

# Means and variances in closed form. The box holds a Beta(3, 2) beside an exponential.
TARGETS = {
    "gaussian": (lambda: mc.catalogue_target("gaussian", correlation=0.9), (0, 0), (1, 1), 0.9),
    "banana": (lambda: mc.catalogue_target("banana"), (0, 0.5), (1, 0.75), 0),
    "box": (lambda: mc.Target.from_formula("x^2*(1-x)*exp(-y)", [(0, 1), (0, None)]), (0.6, 1), (0.04, 1), 0),
}


@every_sampler
@pytest.mark.parametrize("key", TARGETS)
def test_moments_are_within_four_standard_errors(name, key):
    build, means, variances, covariance = TARGETS[key]
    chains = 10 if name == "differential_evolution" else 4
    draws = getattr(mc, name)(build(), SAMPLERS[name], n_chains=chains, rng=0).kept(
        500, SAMPLERS[name] // 10_000
    )
    x, y = np.moveaxis(draws - means, 2, 0)
    for values, exact in zip((x, y, x**2, y**2, x * y), (0, 0, *variances, covariance), strict=True):
        assert mc.ess_mean(values) > 400
        assert mc.chain_mean(values).errors_from(exact) < 4


def banana_draws(rng, n):
    x = rng.standard_normal(n)
    return np.column_stack([x, x**2 / 2 + rng.standard_normal(n) / 2])


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("slice_sample", {"step_size": 0.02}),  # so narrow that the limit on stepping out binds
        ("slice_sample", {"step_size": 5}),
        ("differential_evolution", {}),
        ("mala", {"step_size": 1.0}),  # so long that the drift is often cut
        ("hmc", {"step_size": 0.7, "n_leapfrog": 3}),
        ("nuts", {"step_size": 0.7}),  # so long that the weights differ and paths diverge
        ("nuts", {"step_size": 0.3, "max_depth": 3}),
    ],
)
def test_exact_draws_stay_exact_even_with_a_poor_step_size(name, options):
    rng, target = np.random.default_rng(0), mc.catalogue_target("banana")
    runs = [getattr(mc, name)(target, 12, banana_draws(rng, 1000), 1000, rng, **options) for _ in range(4)]
    assert np.mean([(run.draws[:, -1] != run.starts).all(axis=1) for run in runs]) > 0.7
    x, y = np.concatenate([run.draws[:, -1] for run in runs]).T
    assert stats.kstest(x**2 + (2 * y - x**2) ** 2, stats.chi2(2).cdf).pvalue > 1e-3
    assert stats.kstest(x, "norm").pvalue > 1e-3


@pytest.mark.parametrize("name", ["hmc", "nuts"])
@pytest.mark.parametrize(("key", "exact"), [("exponential", stats.expon()), ("beta", stats.beta(0.5, 0.5))])
def test_bouncing_off_the_bounds_keeps_the_target(name, key, exact):
    rng = np.random.default_rng(0)
    starts = exact.rvs(1000, random_state=rng)
    run = getattr(mc, name)(mc.catalogue_target(key), 10, starts, 1000, rng, step_size=0.4)
    assert (run.draws[:, -1, 0] != starts).mean() > 0.8
    assert stats.kstest(run.draws[:, -1, 0], exact.cdf).pvalue > 1e-3


def test_tempering_weighs_separated_modes_and_nuts_finds_one():
    target = mc.catalogue_target("modes")

    def shares(run):
        x = run.kept()[:, :, 0]
        return [np.mean(x < -2), np.mean(np.abs(x) <= 2), np.mean(x > 2)]

    tempered = mc.parallel_tempering(target, 40_000, (-4, -2), 4, rng=0)
    assert shares(tempered) == pytest.approx([0.5, 0.2, 0.3], abs=0.03)
    assert shares(mc.nuts(target, 3_000, (-4, -2), rng=0))[0] > 0.999


def test_each_rung_samples_its_own_temperature():
    run = mc.parallel_tempering(mc.catalogue_target("normal"), 20_000, rng=0, n_rungs=4, hottest=27)
    for rung, variance in enumerate((1, 3, 9, 27)):
        assert mc.chain_mean(run.ladder[:, 500:, rung, 0] ** 2).errors_from(variance) < 4


@every_sampler
@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_tuning_finds_any_scale(name, scale):
    target = mc.Target.from_formula(f"exp(-(x/{scale} - 3)^2/2)")
    x = getattr(mc, name)(target, 4_000, rng=0).kept(500)[:, :, 0] / scale - 3
    assert mc.ess_mean(x) > 200
    assert mc.chain_mean(x).errors_from(0) < 4 and mc.chain_mean(x**2).errors_from(1) < 4


def test_nuts_learns_scales_that_differ_a_thousandfold():
    run = mc.nuts(mc.Target.from_formula("exp(-(x/0.01)^2/2 - (y/10)^2/2)"), 1_500, rng=0)
    assert run.scales[0, -1] == pytest.approx([0.01, 10], rel=0.3)
    assert run.n_leapfrog[:, 500:].mean() < 10


@every_sampler
def test_every_catalogue_target_is_sampled_within_its_support(name):
    for key in mc.CATALOGUE:
        target = mc.catalogue_target(key)
        draws = getattr(mc, name)(target, 400, rng=0).kept()
        assert np.isfinite(target.log_density(draws)).all(), key
        assert len(np.unique(draws[0, :, 0])) > 5, key


def test_the_funnel_diverges_in_its_neck_and_reparameterising_cures_it():
    funnel, cured = (
        mc.hmc(mc.catalogue_target(key), 5_000, (0, 0), rng=0, step_size=0.6, jitter=0)
        for key in ("funnel", "funnel_reparameterised")
    )
    steps, where = funnel.divergences(funnel.paths())
    assert len(steps) == funnel.n_divergent > 20
    assert -5 < np.median(where[:, 1]) < -1  # unstable where 0.6 > 2 exp(y / 2)
    assert cured.n_divergent == 0
