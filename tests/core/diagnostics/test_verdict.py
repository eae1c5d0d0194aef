import math

import numpy as np
import pytest
from scipy.signal import lfilter

import mcmc_core as mc

NOISE = np.random.default_rng(0).normal(size=(4, 1000))


def test_a_good_run_is_trusted_and_says_whether_it_was_compared():
    assert "agrees with the exact answer" in mc.diagnose(NOISE, 0.0).verdict.sentence
    verdict = mc.diagnose(NOISE).verdict
    assert verdict.trusted
    assert "no exact answer" in verdict.sentence


def test_frozen_chains_are_stuck_even_on_the_exact_answer():
    diagnosis = mc.diagnose(np.zeros((4, 100)), 0.0)
    assert diagnosis.status == "stuck"
    assert math.isnan(diagnosis.ess)


def test_one_frozen_chain_among_moving_ones_is_named():
    diagnosis = mc.diagnose(np.vstack([NOISE[:3], np.full(1000, 2.0)]))
    assert "1 of the 4 chains is stuck" in diagnosis.verdict.sentence
    assert math.isnan(diagnosis.ess)


def test_a_chain_that_misses_a_rare_event_is_not_stuck():
    hits = NOISE > 2.7
    hits[0] = False
    assert mc.diagnose(hits, 0.0035).status == "trusted"


def test_chains_apart_have_not_mixed():
    verdict = mc.judge([mc.diagnose(NOISE), mc.diagnose(NOISE + np.arange(4)[:, None], name="y")], "wait")
    assert verdict.status == "unmixed"
    assert "about y" in verdict.sentence
    assert verdict.sentence.endswith("; wait.")


def test_a_wrong_answer_is_reported_although_rhat_is_one():
    verdict = mc.diagnose(NOISE + 1e6, 1e6 + 0.5).verdict
    assert verdict.status == "disagrees"
    assert "R-hat is 1.00" in verdict.sentence
    assert "1,000,000.5" in verdict.sentence


def test_few_effective_draws():
    assert mc.diagnose(lfilter([1], [1, -0.5], NOISE[0, :150])).status == "few"
    assert "at least 4" in mc.diagnose([1.0, 2.0]).verdict.sentence


def test_a_mean_that_does_not_exist_gets_no_error_bar():
    assert math.isnan(mc.diagnose(NOISE, math.nan).estimate.standard_error)
    assert "x does not exist" in mc.diagnose(NOISE, math.nan).verdict.sentence
    assert math.isnan(mc.diagnose(NOISE, 0.0, has_error=False).estimate.standard_error)


@pytest.mark.parametrize(
    ("freedom", "errors"), [(2, [False, False]), (3, [True, False]), (4, [True, False]), (5, [True, True])]
)
def test_student_t_moments_get_an_error_bar_only_if_they_have_one(freedom, errors):
    target = mc.Target.from_formula(f"(1 + x^2/{freedom})^(-{freedom + 1}/2)")
    diagnoses = mc.diagnose_moments(np.random.default_rng(0).standard_t(freedom, (2, 500)), target)
    assert [math.isfinite(d.estimate.standard_error) for d in diagnoses[:2]] == errors


def normal_mean(offset=0.0, error_factor=1.0):
    return lambda rng: mc.Estimate(offset + rng.normal(), error_factor)


def test_repeats_tell_bias_from_noise():
    honest = mc.repeat(normal_mean(), 0.0, 2000, rng=0)
    assert not honest.is_biased
    assert not honest.covers_too_rarely
    assert honest.sd == pytest.approx(1, abs=0.06)
    assert honest.coverage == pytest.approx(0.95, abs=0.02)

    biased = mc.repeat(normal_mean(offset=0.5), 0.0, rng=0)
    assert biased.is_biased
    assert not biased.bias.disagrees_with(0.5)
    assert biased.sentence.startswith("Bias")

    overconfident = mc.repeat(normal_mean(error_factor=0.5), 0.0, rng=0)
    assert overconfident.covers_too_rarely
    assert not overconfident.is_biased


def test_repeats_without_values_errors_or_an_exact_answer():
    estimates = [mc.Estimate(1.0), mc.Estimate(math.nan), mc.Estimate(2.0)]
    for exact in (None, math.nan, 1.5):
        repeats = mc.summarise_repeats(estimates, exact)
        assert repeats.n_failed == 1
        assert math.isnan(repeats.coverage)
        assert "nan" not in repeats.sentence
    with pytest.raises(mc.InputError, match="Fewer than two"):
        mc.summarise_repeats(estimates[:2], 0.0)


@pytest.mark.parametrize("function", [mc.judge, mc.mixing_numbers])
@pytest.mark.parametrize("given", [[], None, [1.0], np.ones((2, 5))])
def test_only_diagnoses_can_be_judged(function, given):
    with pytest.raises(mc.InputError, match="results of diagnose"):
        function(given)


def test_a_variance_without_an_error_bar_is_not_said_to_agree():
    draws = np.random.default_rng(0).standard_t(3, size=5000)
    verdict = mc.judge(mc.diagnose_moments(draws, mc.Target.from_formula("(1+x^2/3)^-2")))
    assert "The exception is the variance of x" in verdict.sentence
