"""The race is fair, and the experiments in many dimensions agree with theory."""

import math

import numpy as np
import pytest
from scipy import integrate, stats

import mcmc_core as mc
from mcmc_core.samplers.walk_optimum import exact_best_acceptance, exact_walk, walk_loop


@pytest.fixture(scope="module")
def race():
    return mc.race_samplers(mc.catalogue_target("gaussian"), list(mc.ENTRANTS), 20_000, rng=0)


def test_every_sampler_spends_the_budget_and_no_more(race):
    for lane in race.lanes.values():
        assert 19_800 < lane.spent[-1] <= 20_000
        assert lane.warm_up_cost == pytest.approx(4_000, rel=0.15)
        x = np.moveaxis(lane.kept - lane.kept.mean(axis=(0, 1)), 2, 0)
        assert lane.ess == pytest.approx(min(mc.ess(values) for values in (*x, *x**2)))
    assert race.winner in ("adaptive", "evolution")  # the cheap steps that can follow the ridge


def test_swinging_from_side_to_side_earns_no_more_than_the_draws_made(race):
    hmc = race.lanes["hmc"]
    assert mc.ess(hmc.kept[:, :, 0]) > hmc.kept.shape[1] > hmc.ess


@pytest.mark.parametrize("key", [key for key, entrant in mc.ENTRANTS.items() if entrant.is_steady])
def test_a_steady_sampler_pays_the_same_for_every_step(race, key):
    assert len(set(np.diff(race.lanes[key].spent))) == 1


def test_the_distance_is_kolmogorovs(race):
    for lane in race.lanes.values():
        for index in (99, 199):
            draws = lane.draws[:, lane.n_warm : np.searchsorted(lane.spent, race.checkpoints[index], "right")]
            exact = max(stats.kstest(draws[:, :, axis].ravel(), "norm").statistic for axis in (0, 1))
            assert lane.distance[index] == pytest.approx(exact, abs=0.002)
        assert np.isnan(lane.distance[:30]).all()


def test_a_sampler_that_missed_a_mode_does_not_win_on_ess():
    race = mc.race_samplers(mc.catalogue_target("modes"), ["nuts", "tempering"], 100_000, (-4, -2), rng=0)
    nuts, tempering = race.lanes.values()
    assert nuts.ess > 3 * tempering.ess
    assert race.winner == "tempering"
    assert nuts.mode_shares[-1] == pytest.approx([1, 0, 0])
    assert tempering.mode_shares[-1] == pytest.approx([0.5, 0.2, 0.3], abs=0.08)
    assert "NUTS missed 2 of the 3 modes" in race.verdict.sentence
    assert "50% of the mass, although R-hat is 1.00" in nuts.review.verdict().sentence


def test_nobody_wins_if_all_miss_a_mode():
    race = mc.race_samplers(mc.catalogue_target("modes"), ["hmc", "mala"], 5_000, rng=0)
    assert race.winner is None and not race.verdict.trusted


def test_finite_differences_are_paid_for_from_the_budget():
    steps = []
    for grad in (np.negative, None):
        target = mc.Target(lambda x: -x @ x / 2, 4, grad=grad)
        race = mc.race_samplers(target, ["mala", "metropolis"], 1_800, np.zeros(4), rng=0)
        steps.append(len(race.lanes["mala"].spent))
        assert "no exact answer" in race.verdict.sentence
    assert steps == [899, 199]


def test_a_budget_too_small_for_a_sampler_is_reported():
    race = mc.race_samplers(mc.gaussian_target(100), ["slice", "metropolis"], 200, rng=0)
    assert race.lanes["slice"].fault == "made too few draws"
    assert math.isnan(race.lanes["slice"].ess)


def test_efficiency_falls_with_dimension_as_theory_says():
    scaling = mc.efficiency_by_dimension(
        ["metropolis", "gibbs", "mala", "hmc", "evolution"], [5, 20, 100], rng=0
    )
    assert scaling.efficiency("metropolis")[1:] == pytest.approx([0.331 / 20, 0.331 / 100], rel=0.3)
    assert scaling.efficiency("gibbs") == pytest.approx([1 / 5, 1 / 20, 1 / 100], rel=0.2)
    for key, slope in {"metropolis": -1, "mala": -1 / 3, "hmc": -1 / 4}.items():
        assert scaling.slope(key) == pytest.approx(slope, abs=0.15)
    assert not scaling.mixed["evolution"][-1]


@pytest.mark.parametrize("rho", [0.2, 0.5, 0.9])
def test_a_run_too_short_to_see_the_slow_direction_is_not_flattered(rho):
    scaling = mc.efficiency_by_dimension(["gibbs"], [20, 100], rho, 20_000, rng=0)
    for dim, efficiency, mixed in zip(
        scaling.dims, scaling.efficiency("gibbs"), scaling.mixed["gibbs"], strict=True
    ):
        # A sweep multiplies the mean by B, so the autocovariance at lag k is B^k S.
        S = rho + (1 - rho) * np.eye(dim)
        precision = np.linalg.inv(S)
        B = -np.linalg.solve(np.tril(precision), np.triu(precision, 1))
        tau = np.diag(2 * np.linalg.solve(np.eye(dim) - B, S) - S).mean()
        assert efficiency == pytest.approx(1 / (dim * tau), rel=0.5)
        assert not (mixed and dim == 100)


@pytest.mark.parametrize(("dim", "sigma"), [(1, 2.4), (7, 0.5)])
def test_the_closed_form_of_a_walk_matches_quadrature(dim, sigma):
    def mean(power):
        def term(chi):
            return (sigma * chi) ** power * 2 * stats.norm.cdf(-sigma * chi / 2) * stats.chi.pdf(chi, dim)

        return integrate.quad(term, 0, 12)[0]

    assert exact_walk(dim, np.array(sigma)) == pytest.approx((mean(0), mean(2)))


def test_the_walks_of_the_sweep_are_metropolis_chains():
    run = mc.metropolis_hastings(mc.gaussian_target(3), mc.RandomWalk(1.5), 200, (1, 0, -1), rng=0)
    steps, A = (run.proposed - run.current)[0], run.acceptance_probability[0]
    means = walk_loop(run.starts[0], np.array([0.1, 1.5]), steps / 1.5, run.u[0])
    assert means[1] == pytest.approx([A.mean(), (A * (steps**2).sum(axis=1)).mean()])


def test_the_best_acceptance_rate_falls_from_044_towards_0234():
    assert [exact_best_acceptance(dim) for dim in (1, 10**6)] == pytest.approx([0.44, 0.234], abs=0.002)
    sweep = mc.best_acceptance((1, 5, 100), 10_000, rng=0)
    for best, exact in zip(sweep.best, sweep.exact_best, strict=True):
        assert best.standard_error < 0.02 and best.errors_from(exact) < 4
    for dim, sigmas, rates, jumps in zip(sweep.dims, sweep.sigmas, sweep.acceptance, sweep.jump, strict=True):
        assert np.array([rates, jumps]) == pytest.approx(np.array(exact_walk(dim, sigmas)), abs=0.08)
