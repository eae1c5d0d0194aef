import math

import numpy as np
import pytest
from scipy import stats

import mcmc_core as mc

BIMODAL = mc.Target.from_formula("0.3*exp(-0.2*x^2) + 0.7*exp(-0.2*(x-10)^2)")
NORMAL = mc.RareEvent().target
Z = math.sqrt(5 * math.pi)


@pytest.fixture(scope="module")
def run():
    return mc.importance_sample(BIMODAL, stats.norm(5, 6), n_draws=100_000, rng=0)


def test_the_lectures_example(run):
    assert run.estimate().errors_from(7) < 4
    assert run.estimate(lambda x: x**2).errors_from(72.5) < 4
    assert run.z.errors_from(Z) < 4
    assert run.exact_ess == pytest.approx(44055.57883, rel=1e-6)
    assert run.ess == pytest.approx(44055.57883, rel=0.02)
    assert run.tail_index < 0.5 and run.average().verdict.trusted


def test_plain_weights_with_an_unnormalised_target_give_z_times_the_answer(run):
    plain = run.average(self_normalised=False)
    assert plain.estimate.errors_from(27.74329108) < 4 < plain.estimate.errors_from(7)
    assert "normalised" in plain.verdict.sentence and not plain.verdict.trusted


@pytest.mark.parametrize("self_normalised", [True, False])
def test_the_running_estimate_is_that_of_a_shorter_run(run, self_normalised):
    short = mc.importance_sample(BIMODAL, stats.norm(5, 6), 500, rng=0)
    w = BIMODAL.density(short.draws) / stats.norm(5, 6).pdf(short.draws)
    running = run.average("x^2", self_normalised).running
    assert running.value[499] == pytest.approx(w @ short.draws**2 / (w.sum() if self_normalised else 500))
    assert running.standard_error[499] == pytest.approx(short.estimate("x^2", self_normalised).standard_error)


def test_log_weights_near_minus_1000():
    faint = mc.Target.from_formula("-1000 - (x-3)^2/2", log=True)
    run = mc.importance_sample(faint, mc.Normal(2, 2), rng=0)
    assert run.estimate().errors_from(3) < 4
    assert run.log_z == pytest.approx(-1000 + math.log(2 * math.pi) / 2, abs=0.04)


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_any_scale(scale):
    run = mc.importance_sample(
        mc.Target.from_formula(f"exp(-x/{scale})", bounds=(0, None)), mc.Cauchy(scale, scale), rng=0
    )
    assert run.estimate().errors_from(scale) < 4 and run.z.errors_from(scale) < 4
    assert run.estimate("log(x)").errors_from(math.log(scale) - np.euler_gamma) < 4


def test_a_density_that_is_infinite_at_an_edge():
    spike = mc.Target.from_formula("x^(-0.5)*exp(-x)", bounds=(0, None))
    assert mc.importance_sample(spike, stats.gamma(0.4, scale=2), rng=0).estimate().errors_from(0.5) < 4
    assert mc.importance_sample(spike, stats.expon(), rng=0).average().sd == math.inf


@pytest.mark.parametrize(
    ("target", "proposal", "why"),
    [
        (BIMODAL, mc.Normal(10, 1.6), "not met the rare draws|too large|infinite"),
        (NORMAL, mc.Normal(0, 0.7), "variance of this estimate is infinite"),
        (NORMAL, mc.Normal(5, 1), "not met the rare draws"),
        (NORMAL, mc.Uniform(-1, 3), "never reaches"),
        (mc.Target.from_formula("1/(1+x^2)"), mc.Cauchy(), "does not exist"),
        (mc.Target(lambda x: -x @ x / 2, dim=30), stats.multivariate_normal(np.zeros(30), 9), "degenerated"),
    ],
)
def test_no_false_error_bar(target, proposal, why):
    average = mc.importance_sample(target, proposal, 2000, rng=0).average()
    assert math.isnan(average.estimate.standard_error) and np.isnan(average.running.standard_error).all()
    assert average.verdict.status == "unreliable"
    assert any(part in average.verdict.sentence for part in why.split("|"))


def test_a_proposal_on_one_mode_is_wrong_while_its_ess_looks_healthy():
    runs = [mc.importance_sample(BIMODAL, mc.Normal(10, 1.6), 2000, rng=seed) for seed in range(11)]
    assert np.median([run.ess for run in runs]) > 1900
    assert np.median([run.estimate().value for run in runs]) > 9.5
    assert not any(run.average().verdict.trusted for run in runs)


def test_a_box_that_misses_nothing_of_note_is_fine():
    assert mc.importance_sample(NORMAL, mc.Uniform(-8, 8), rng=0).average().verdict.trusted


def test_a_perfect_proposal():
    run = mc.importance_sample(NORMAL, mc.Normal(), rng=0)
    assert run.ess == pytest.approx(10_000) and run.z.errors_from(1) == 0
    assert run.average().verdict.trusted and run.average().variance_gain == pytest.approx(1)


@pytest.mark.parametrize("threshold", [2, 4, 8])
def test_a_shifted_proposal_rescues_a_rare_event(threshold):
    event = mc.RareEvent(threshold)
    p = stats.norm.sf(threshold)
    variance = math.exp(threshold**2) * stats.norm.sf(2 * threshold) - p**2
    run = mc.importance_sample(event.target, mc.Normal(threshold, 1), rng=0)
    plain = run.average(event.f, self_normalised=False)
    assert event.probability == pytest.approx(p, rel=1e-12) and plain.exact == pytest.approx(
        p, rel=1e-6, abs=0
    )
    assert plain.estimate.errors_from(p) < 4 and plain.verdict.trusted and plain.tail_index < 0.5
    assert plain.variance_gain == pytest.approx(p * (1 - p) / variance, rel=1e-5)


def test_self_normalising_spoils_the_rare_event():
    event = mc.RareEvent(4)
    run = mc.importance_sample(event.target, mc.Normal(4, 1), rng=0)
    plain, normalised = (mc.repeat_importance(run, event.f, self_normalised=s, rng=1) for s in (False, True))
    assert plain.sd / event.probability == pytest.approx(0.021, abs=0.004) and not plain.is_biased
    assert normalised.mean.errors_from(1.9 * event.probability) < 4 and normalised.is_biased
    assert math.isnan(run.estimate(event.f).standard_error)


def test_intervals_cover_the_truth():
    repeats = mc.repeat_importance(
        mc.importance_sample(BIMODAL, mc.Normal(5, 6), 1000, rng=0), None, 2000, rng=1
    )
    assert 0.93 < repeats.coverage < 0.97


def test_resampling_gives_the_target(run):
    resample = run.resample(3000, rng=0)
    np.testing.assert_array_equal(resample.samples, run.draws[resample.picks])
    assert stats.kstest(resample.samples, BIMODAL.exact.cdf).pvalue > 1e-3
    assert resample.estimate(run.average()).standard_error == pytest.approx(math.sqrt(23.5 / 3000), rel=0.05)
    assert 2700 < resample.n_distinct < 3000


def test_three_dimensions():
    bell = mc.Target(lambda x: -(x - 1) @ (x - 1) / 2, dim=3)
    run = mc.importance_sample(bell, stats.multivariate_t(np.zeros(3), 2, df=5), rng=0)
    assert run.estimate(lambda x: x.sum(axis=1)).errors_from(3) < 4
    assert run.z.errors_from((2 * math.pi) ** 1.5) < 4


def test_a_proposal_that_misses_altogether_is_refused():
    with pytest.raises(mc.InputError, match="every weight is 0"):
        mc.importance_sample(mc.Target.from_formula("1", bounds=(0, 1)), mc.Uniform(2, 3), rng=0)
