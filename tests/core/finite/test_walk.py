import numpy as np
import pytest

import mcmc_core as mc
from mcmc_core.finite.presets import CHAIN_PRESETS
from mcmc_core.finite.walk import visit_variance


@pytest.mark.parametrize("n", [1, 2, 7, 300])
def test_each_recorded_u_reproduces_its_move(n):
    rng = np.random.default_rng(n)
    P = rng.random((n, n)) ** 8 * (rng.random((n, n)) < 0.6) + 1e-3 * np.eye(n, k=0)[::-1]
    chain = mc.MarkovChain(P / P.sum(axis=1, keepdims=True))
    walk = chain.simulate(2_000, n_walkers=2, rng=0)
    ends = chain.P.cumsum(axis=1)[walk.states[:, :-1]]
    np.testing.assert_array_equal(walk.states[:, 1:], (ends <= walk.u[:, :, None]).sum(axis=2))
    low, high = walk.stretches.T
    assert ((low <= walk.u[0]) & (walk.u[0] < high)).all()
    np.testing.assert_allclose(high - low, chain.P[walk.states[0, :-1], walk.states[0, 1:]], atol=1e-12)


def test_a_longer_or_larger_run_begins_like_the_smaller():
    chain = mc.preset_chain("random-walk")
    small, large = (chain.simulate(n, [0.2] * 5, n_walkers=n // 10, rng=3).states for n in (50, 80))
    np.testing.assert_array_equal(small, large[:5, :51])


@pytest.mark.parametrize("name", CHAIN_PRESETS)
def test_a_crowd_follows_pi_t_and_one_walker_visits_in_proportion_to_pi(name):
    chain = mc.preset_chain(name)
    pi_t = chain.evolve(6).distributions
    crowd = chain.simulate(6, n_walkers=2_000, rng=0)
    assert np.abs(crowd.crowd - pi_t).max() < 4 * 0.5 / np.sqrt(2_000)
    assert not any(
        e.disagrees_with(p) for e, p in zip(crowd.crowd_estimates(pi_t[-1]), pi_t[-1], strict=True)
    )
    walk = chain.simulate(200_000, rng=0)
    for estimate, exact in zip(walk.visit_frequencies, walk.long_run, strict=True):
        assert 0 < estimate.standard_error < 0.01
        assert not estimate.disagrees_with(exact)


def test_the_lectures_chain_has_autocorrelation_time_nine_elevenths():
    chain = mc.preset_chain("lecture")
    variance = visit_variance(chain.P, chain.long_run(), 10**7)
    np.testing.assert_allclose(variance * 10**7 / (7 / 11 * 4 / 11), 9 / 11, rtol=1e-6)


@pytest.mark.parametrize("n", [1, 2, 5, 12, 37])
@pytest.mark.parametrize("name", ["cycle", "periodic", "bottleneck"])
def test_the_variance_of_a_visit_frequency_is_the_sum_of_all_covariances(name, n):
    chain = mc.preset_chain(name)
    pi = chain.long_run()
    lags = [abs(s - t) for s in range(n) for t in range(n)]
    covariances = [pi * np.diag(np.linalg.matrix_power(chain.P, lag)) - pi**2 for lag in lags]
    np.testing.assert_allclose(visit_variance(chain.P, pi, n), np.mean(covariances, axis=0), atol=1e-14)


def test_a_walker_still_among_transient_states_has_no_error_bar():
    walk = mc.MarkovChain([[1 - 1e-12, 1e-12], [0, 1]]).simulate(100, rng=0)
    assert walk.arrival is None
    assert np.isnan(walk.visit_frequencies[0].standard_error)


def test_too_many_moves_are_refused():
    with pytest.raises(mc.InputError, match="Steps times walkers"):
        mc.preset_chain("lecture").simulate(10**6, n_walkers=1_000)
