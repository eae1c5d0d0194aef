import math

import numpy as np
import pytest
from scipy import stats

import mcmc_core as mc

NORMAL = mc.Target.from_formula("exp(-x^2/2)")
CAUCHY = mc.Target.from_formula("1/(1+x^2)")


def test_darts_give_pi_with_honest_intervals():
    run = mc.darts_for_pi(1000, rng=0)
    np.testing.assert_array_equal(run.inside, np.hypot(*run.points.T) <= 1)
    assert run.running.value[-1] == pytest.approx(run.estimate.value)
    assert run.running.standard_error[-1] == pytest.approx(stats.sem(4.0 * run.inside))
    repeats = mc.repeat_average(run, 2000, rng=1)
    assert not repeats.is_biased and 0.93 < repeats.coverage < 0.97
    assert repeats.sd == pytest.approx(run.true_errors[-1], rel=0.07)


@pytest.mark.parametrize(
    ("text", "f", "mean", "sd"),
    [
        ("exp(-x^2/2)", "x^2", 1, math.sqrt(2)),
        ("exp(-x^2/2)", np.cos, math.exp(-0.5), (1 - math.exp(-1)) / math.sqrt(2)),
        ("exp(-((x-1e6)/1e-3)^2/2)", None, 1e6, 1e-3),
        ("exp(-x/1e-6)*(x>0)", None, 1e-6, 1e-6),
        ("x^(-0.5)*(x>0)*(x<1)", None, 1 / 3, math.sqrt(4 / 45)),
        ("1/(1+x^2)", "atan(x)", 0, math.pi / math.sqrt(12)),
        ("1/(1+x^2)", "x>1", 0.25, math.sqrt(3) / 4),
    ],
)
def test_averages_agree_with_closed_forms(text, f, mean, sd):
    run = mc.plain_monte_carlo(mc.Target.from_formula(text), f, 10_000, rng=0)
    assert run.estimate.errors_from(mean) < 4 and run.verdict.trusted
    assert run.true_errors[-1] == pytest.approx(sd / 100, rel=1e-4)
    assert run.estimate.standard_error == pytest.approx(stats.sem(run.values), rel=1e-6)
    assert run.running.standard_error[99] == pytest.approx(stats.sem(run.values[:100]), rel=1e-6)


@pytest.mark.parametrize(
    ("text", "f", "why"),
    [
        ("1/(1+x^2)", "x", "does not exist"),
        ("exp(-x^2/2)", "1/x", "does not exist"),
        ("exp(-x^2/2)", "exp(x^2/2)", "does not exist"),
        ("(1+x^2/2)^(-1.5)", "x", "variance of this estimate is infinite"),
        ("(1+x^2/3)^(-2)", "x^2", "variance of this estimate is infinite"),
        ("(x>0)*(x<1)", "x^(-0.5)", "variance of this estimate is infinite"),
        ("exp(-x^2/2)", "exp(0.3*x^2)", "variance of this estimate is infinite"),
        ("exp(-x^2/2)", "x>6", "not met the rare draws"),
        ("exp(-x^2/2)", "exp(5x)", "not met the rare draws"),
        ("exp(-x^2/2) + 1e-6*exp(-(x-1e5)^2/2)", "x", "not met the rare draws"),
    ],
)
def test_no_false_error_bar(text, f, why):
    run = mc.plain_monte_carlo(mc.Target.from_formula(text), f, rng=0)
    assert math.isnan(run.estimate.standard_error) and np.isnan(run.running.standard_error).all()
    assert why in run.verdict.sentence


def test_a_constant_has_no_error():
    run = mc.plain_monte_carlo(NORMAL, "0.1", rng=0)
    assert run.estimate == mc.Estimate(0.1, 0.0) and run.verdict.trusted


def test_most_runs_miss_the_rare_event():
    event = mc.RareEvent(4)
    assert event.chance_of_none(10_000) == pytest.approx(0.7285, abs=1e-4)
    repeats = mc.repeat_average(mc.plain_monte_carlo(event.target, event.f, rng=0), rng=1)
    assert np.mean(repeats.values == 0) == pytest.approx(0.7285, abs=4 * 0.0315)
    assert repeats.coverage < 0.45


def test_the_mean_of_cauchy_draws_is_as_wild_as_one_draw():
    repeats = mc.repeat_average(mc.plain_monte_carlo(CAUCHY, n_draws=2000, rng=0), 500, rng=1)
    assert stats.kstest(repeats.values, stats.cauchy.cdf).pvalue > 1e-3
    assert np.isnan(repeats.standard_errors).all()


@pytest.mark.parametrize("f", ["log(x)", math.sin, lambda x: x[:3], 3])
def test_an_unusable_f_is_refused(f):
    with pytest.raises(mc.InputError, match=r"^f "):
        mc.plain_monte_carlo(NORMAL, f, rng=0)
