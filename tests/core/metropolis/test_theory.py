import math

import numpy as np
import pytest
from scipy import stats

import mcmc_core as mc

# sigma: acceptance by nested quadrature, and autocorrelation time by the fundamental matrix on a fine grid
BIMODAL = {
    0.1: (0.9799984787, 98384.4),
    1: (0.8066504648, 1244.69),
    2.4: (0.596847357, 121.798),
    5: (0.4183396886, 16.5042),
    10: (0.2912557439, 8.71307),
    20: (0.1695037388, 11.9975),
    100: (0.03594009367, 55.8282),
}


def target(key):
    formulas = {"normal": "exp(-x^2/2)", "gamma": "x^2*exp(-x)*(x>0)", "exponential": "exp(-x)*(x>0)"}
    return mc.Target.from_formula(formulas[key]) if key in formulas else mc.catalogue_target(key)


@pytest.mark.parametrize("sigma", [1e-4, 0.1, 1, 2.4, 10, 100, 1e5])
def test_acceptance_on_a_normal_has_its_closed_form(sigma):
    rate = mc.long_run(target("normal"), mc.RandomWalk(sigma)).acceptance_rate
    assert rate == pytest.approx(2 / math.pi * math.atan(2 / sigma), rel=2e-4)


@pytest.mark.parametrize("sigma", BIMODAL)
def test_exact_answers_on_the_bimodal_target(sigma):
    limit = mc.long_run(target("bimodal"), mc.RandomWalk(sigma))
    assert limit.acceptance_rate == pytest.approx(BIMODAL[sigma][0], rel=2e-4)
    assert limit.autocorrelation_time == pytest.approx(BIMODAL[sigma][1], rel=0.01)


@pytest.mark.parametrize("sigma", [2.4, 5, 10, 20, 100])
def test_measured_acceptance_and_autocorrelation_time(sigma):
    run = mc.metropolis_hastings(target("bimodal"), mc.RandomWalk(sigma), 150_000, n_chains=4, rng=0)
    assert not run.acceptance(1000).disagrees_with(BIMODAL[sigma][0])
    assert mc.autocorrelation_time(run.kept(1000)) == pytest.approx(BIMODAL[sigma][1], rel=0.15)


@pytest.mark.parametrize(
    "proposal",
    [mc.UniformWalk(4), mc.CauchyWalk(2), mc.DriftingWalk(4, 1), mc.Independence(6, 4), mc.LogNormalWalk(1)],
    ids=lambda p: type(p).__name__,
)
def test_quadrature_and_simulation_agree_for_every_proposal(proposal):
    run = mc.metropolis_hastings(target("gamma"), proposal, 200_000, rng=0)
    limit = mc.long_run(target("gamma"), proposal)
    assert not run.acceptance(100).disagrees_with(limit.acceptance_rate)
    assert mc.autocorrelation_time(run.kept(100)) == pytest.approx(limit.autocorrelation_time, rel=0.15)


@pytest.mark.parametrize(
    ("formula", "proposal"),
    [
        ("1/(1+x^2)", mc.RandomWalk(1)),
        ("(1+x^2/3)^-2", mc.RandomWalk(1)),
        ("exp(-x^2/2)", mc.Independence(0.5)),
        ("(abs(x)>2)*(abs(x)<3)", mc.UniformWalk(1)),
    ],
)
def test_an_infinite_autocorrelation_time_is_not_given_a_number(formula, proposal):
    assert math.isnan(mc.long_run(mc.Target.from_formula(formula), proposal).autocorrelation_time)


@pytest.mark.parametrize(
    ("key", "proposal", "mistake", "moment", "wrong"),
    [
        ("normal", mc.RandomWalk(2.4), "drop_rejected", "variance", 1.133),
        ("gamma", mc.LogNormalWalk(1), "no_hastings", "mean", 2),
        ("exponential", mc.RandomWalk(1), "redraw", "mean", 1.180),
        ("normal", mc.DriftingWalk(2, drift=1), "no_hastings", "mean", 0.5),
        ("normal", mc.Independence(2), "no_hastings", "variance", 0.8),
    ],
)
def test_each_mistake_gives_its_known_wrong_value(key, proposal, mistake, moment, wrong):
    predicted = mc.mistaken_distribution(target(key), proposal, mistake)
    assert getattr(predicted, moment) == pytest.approx(wrong, abs=1e-3)
    for made in (None, mistake):
        run = mc.metropolis_hastings(target(key), proposal, 50_000, n_chains=4, rng=0, mistake=made)
        diagnosis = mc.diagnose_moments(run.kept(500), target(key))[moment == "variance"]
        assert diagnosis.rhat < 1.005
        assert diagnosis.status == ("disagrees" if made else "trusted")
        assert diagnosis.estimate.disagrees_with(wrong) == (made is None)


def test_a_chain_that_drifts_away_has_no_limit():
    with pytest.raises(mc.InputError):
        mc.mistaken_distribution(target("exponential"), mc.LogNormalWalk(1), "no_hastings")


def test_keeping_the_burn_in_has_the_bias_of_the_transition_matrix():
    x = np.linspace(-6, 14, 401)
    steps = (
        stats.norm.pdf(x - x[:, None]) * (x[1] - x[0]) * np.exp(np.minimum((x[:, None] ** 2 - x**2) / 2, 0))
    )
    steps += np.diag(1 - steps.sum(axis=1))
    state, means = np.isclose(x, 10).astype(float), []
    for _ in range(500):
        state = state @ steps
        means.append(state @ x)

    settings = {"n_steps": 500, "burn_in": 100, "start": 10, "rng": 0}
    kept = mc.repeat_metropolis(target("normal"), mc.RandomWalk(1), mistake="keep_burn_in", **settings)
    assert kept.is_biased
    assert not kept.mean.disagrees_with(np.mean(means))
    assert not mc.repeat_metropolis(target("normal"), mc.RandomWalk(1), **settings).is_biased


def test_thinning_is_not_wrong_but_gains_nothing():
    settings = {"n_steps": 2000, "burn_in": 100, "rng": 0}
    whole, thinned = (
        mc.repeat_metropolis(target("normal"), mc.RandomWalk(2.4), thin=thin, **settings) for thin in (1, 10)
    )
    assert not thinned.is_biased
    assert thinned.sd > 1.2 * whole.sd


def test_intervals_cover_the_truth_as_often_as_they_claim():
    repeats = mc.repeat_metropolis(target("bimodal"), mc.RandomWalk(10), 5000, 500, n_repeats=2000, rng=0)
    assert 0.92 <= repeats.coverage <= 0.98
    assert not repeats.is_biased


def test_the_sweep_finds_the_best_step_size_and_matches_the_race():
    sigmas = [0.1, 1, 10, 100]
    sweep = mc.sweep_step_size(target("bimodal"), mc.RandomWalk(), sigmas, 5000, rng=0)
    race = mc.race_step_sizes(target("bimodal"), mc.RandomWalk(), sigmas, 5000, rng=0)
    assert sweep.sigmas[sweep.best] == 10
    assert sweep.acceptance_rate.tolist() == [run.acceptance_rate for run in race]
    assert sweep.exact_ess == pytest.approx([5000 / BIMODAL[sigma][1] for sigma in sigmas], rel=0.01)


def test_a_chain_trapped_in_one_mode_does_not_win_the_sweep():
    far_apart = mc.Target.from_formula("exp(-x^2) + 2*exp(-(x-100)^2)")
    sweep = mc.sweep_step_size(far_apart, mc.RandomWalk(), [1.7, 100], 5000, rng=0)
    assert sweep.ess[0] > 10 * sweep.ess[1]
    assert sweep.best == 1


def test_racers_share_their_random_numbers():
    a, b = mc.race_step_sizes(target("normal"), mc.RandomWalk(), [1, 5], 100, rng=np.random.default_rng(0))
    assert (a.u == b.u).all()
    assert b.proposed - b.current == pytest.approx(5 * (a.proposed - a.current))


def test_huge_experiments_are_refused():
    with pytest.raises(mc.InputError, match="limit"):
        mc.repeat_metropolis(target("normal"), mc.RandomWalk(), 10**7)
    with pytest.raises(mc.InputError, match="fewer"):
        mc.race_step_sizes(target("normal"), mc.RandomWalk(), [1, 2, 3], 10**7)
