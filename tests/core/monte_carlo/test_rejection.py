import math

import numpy as np
import pytest
from scipy import integrate, stats

import mcmc_core as mc

BIMODAL = mc.Target.from_formula("0.3*exp(-0.2*x^2) + 0.7*exp(-0.2*(x-10)^2)")


def density(z):
    return 0.3 * np.exp(-0.2 * z**2) + 0.7 * np.exp(-0.2 * (z - 10) ** 2)


def cdf(z):
    return 0.3 * stats.norm.cdf(z, 0, 2.5**0.5) + 0.7 * stats.norm.cdf(z, 10, 2.5**0.5)


def test_the_lectures_example():
    run = mc.rejection_sample(BIMODAL, stats.norm(5, 6), n_proposals=100_000, rng=0)
    assert run.k == pytest.approx(15.28936345, rel=1e-8)
    assert run.z_over_k == run.exact_acceptance == pytest.approx(0.2592212103, rel=1e-8)
    assert run.acceptance.errors_from(0.2592212103) < 4
    assert run.estimate().errors_from(7) < 4
    assert run.estimate("(x-7)^2").errors_from(23.5) < 4
    assert run.covers and run.uncovered_mass == 0 and run.verdict().trusted


def test_the_recorded_numbers_reproduce_each_decision():
    run = mc.rejection_sample(BIMODAL, mc.Normal(5, 6), 20_000, k=9, rng=1)
    u = run.heights * 9 * stats.norm(5, 6).pdf(run.proposals)
    np.testing.assert_array_equal(run.accepted, u <= density(run.proposals))
    np.testing.assert_array_equal(run.samples, run.proposals[run.accepted])


@pytest.mark.parametrize(
    "proposal",
    [
        mc.StudentT(3, 5, 5),
        mc.Cauchy(5, 5),
        mc.Mixture([mc.Normal(0, 2), mc.Normal(10, 2)], [3, 7]),
        stats.laplace(7, 5),
        stats.logistic(7, 3),
        stats.skewnorm(-1, 10, 9),
        stats.hypsecant(5, 5),
        stats.gennorm(1.5, 5, 8),
        stats.multivariate_normal(5, 36),
        stats.Mixture([stats.Normal(mu=0, sigma=3), stats.Normal(mu=10, sigma=3)]),
    ],
)
def test_every_proposal_gives_the_target(proposal):
    run = mc.rejection_sample(BIMODAL, proposal, 40_000, rng=0)
    assert stats.kstest(run.samples, cdf).pvalue > 1e-3
    assert run.acceptance.errors_from(math.sqrt(5 * math.pi) / run.k) < 4


def test_too_small_a_k_samples_the_lower_curve():
    run = mc.rejection_sample(BIMODAL, mc.Normal(5, 6), 100_000, k_factor=0.3, rng=0)

    def moment(power):
        def lower(z):
            return z**power * min(density(z), 0.3 * 15.28936345 * stats.norm.pdf(z, 5, 6))

        return integrate.quad(lower, -15, 25, limit=200, epsrel=1e-7)[0]

    area, first = moment(0), moment(1)
    assert not run.covers and run.verdict().status == "unreliable"
    assert stats.kstest(run.samples, cdf).pvalue < 1e-9
    assert run.sampled.mean == pytest.approx(first / area, rel=1e-5)
    assert run.estimate().errors_from(first / area) < 4 < run.estimate().errors_from(7)
    assert run.exact_acceptance == pytest.approx(area / run.k, rel=1e-5)
    assert run.acceptance.errors_from(run.exact_acceptance) < 4
    assert run.uncovered_mass == pytest.approx(1 - area / math.sqrt(5 * math.pi), rel=1e-4)


@pytest.mark.parametrize("k_factor", [1, 0.4])
@pytest.mark.parametrize(
    ("text", "proposal"),
    [
        ("exp(-x^2/2)*(1 + sin(3x)^2)", mc.Normal()),
        ("exp(-x^2/2)*(1 + sin(300x)^2)", mc.Cauchy()),
        ("(2 + cos(5x)) / (1 + (x - 3)^4)", mc.Cauchy(3, 0.6)),
        ("exp(-x^2/2) + 1e-3*exp(-(x-40)^2/1e-4)", mc.Cauchy()),
        ("exp(-x^2/2) + 3*exp(-(x-1)^2/1e-8)", mc.Normal(0, 2)),
        ("exp(-x^2/2)*(|x - 0.3| > 1e-4)", mc.StudentT(0.5)),
        ("floor(20x)*(x>0)*(x<1)", mc.Mixture([mc.Uniform(), mc.Normal(0.5, 1e-5)], [99, 1])),
        ("x^(-0.5)*exp(-x)*(x>0)", stats.gamma(0.5, scale=2)),
        ("exp(-((x-1e6)/1e-3)^2)", mc.Cauchy(1e6, 1e-3)),
    ],
)
def test_the_squeeze_changes_no_decision(text, proposal, k_factor):
    target = mc.Target.from_formula(text)
    run = mc.rejection_sample(target, proposal, 200_000, k_factor=k_factor, rng=0)
    chance = np.exp(target.log_density(run.proposals) - proposal.logpdf(run.proposals) - run.log_k)
    np.testing.assert_array_equal(run.accepted, run.heights < chance)


def test_a_given_k_is_checked_even_where_no_dart_fell():
    run = mc.rejection_sample(mc.Target.from_formula("1/(1+x^2)"), mc.Uniform(-5, 5), 1000, k=10, rng=0)
    assert run.n_uncovered == 0 and not run.covers and run.tight is None
    assert run.uncovered_mass == pytest.approx(2 * stats.cauchy.sf(5), rel=1e-6)


def test_a_density_that_underflows():
    coin = mc.Target.from_formula("x^500*(1-x)^700", bounds=(0, 1))
    run = mc.rejection_sample(coin, mc.Uniform(), 100_000, rng=0)
    assert run.log_k == pytest.approx(500 * math.log(5 / 12) + 700 * math.log(7 / 12), abs=1e-8)
    assert stats.kstest(run.samples, stats.beta(501, 701).cdf).pvalue > 1e-3


def test_two_dimensions():
    bell = mc.Target.from_formula("exp(-(x^2+y^2)/2)")
    run = mc.rejection_sample(bell, stats.multivariate_normal([0, 0], 4), 20_000, rng=0)
    assert run.acceptance.errors_from(1 / 4) < 4
    assert stats.kstest((run.samples**2).sum(axis=1), stats.chi2(2).cdf).pvalue > 1e-3


def test_a_longer_run_begins_like_a_shorter_one():
    short, long = (mc.rejection_sample(BIMODAL, mc.Cauchy(5, 5), n, rng=3) for n in (500, 40_000))
    np.testing.assert_array_equal(short.samples, long.samples[: len(short.samples)])


def test_a_run_that_keeps_nothing_says_so():
    run = mc.rejection_sample(BIMODAL, mc.Normal(5, 6), 100, k=1e12, rng=0)
    assert run.samples.shape == (0,) and "No dart was kept" in run.verdict().sentence
    with pytest.raises(mc.InputError, match="No dart was kept"):
        run.estimate()


def test_repeats_tell_the_bias_of_a_small_k_from_noise():
    right, wrong = (
        mc.repeat_rejection(
            mc.rejection_sample(BIMODAL, mc.Normal(5, 6), 2000, k_factor=factor, rng=0), n_repeats=n, rng=1
        )
        for factor, n in ((1, 2000), (0.3, 200))
    )
    assert not right.is_biased and 0.93 < right.coverage < 0.97
    assert wrong.is_biased and wrong.coverage < 0.1
