import itertools

import numpy as np
import pytest

import mcmc_core as mc


def test_the_grid_error_is_that_of_the_whole_grid():
    contest = mc.grid_against_monte_carlo([1, 2, 3, 4, 9, 10], 1000, rng=0)
    assert contest.points_per_axis.tolist() == [1000, 31, 10, 5, 2, 1]
    for dim, m, error in zip(contest.dims, contest.points_per_axis, contest.grid_error, strict=True):
        grid = np.array(list(itertools.product((np.arange(m) + 0.5) / m, repeat=dim)))
        assert error == pytest.approx(abs((grid**2).sum(axis=1).mean() - dim / 3) / dim**0.5, rel=1e-6)


def test_monte_carlo_error_ignores_dimension_and_overtakes_the_grid():
    contest = mc.grid_against_monte_carlo([1, 2, 8, 12], 1000, n_runs=400, rng=0)
    np.testing.assert_allclose(contest.monte_carlo_error, contest.expected_error, rtol=4 / np.sqrt(800))
    assert (contest.grid_error < contest.monte_carlo_error).tolist() == [True, True, False, False]


def test_acceptance_falls_exponentially():
    n = 1_000_000
    run = mc.rejection_by_dimension([1, 10, 100, 1000], 1.01, n, rng=0)
    exact = np.array([0.9900990099, 0.9052869547, 0.3697112123, 4.771184571e-05])
    np.testing.assert_allclose(run.exact, exact, rtol=1e-9)
    np.testing.assert_allclose(np.exp(run.log_k), [1.01, 1.104622125, 2.704813829, 20959.15564], rtol=1e-9)
    assert np.all(np.abs(run.acceptance_rate - exact) < 4 * np.sqrt(exact * (1 - exact) / n))


def test_a_narrower_proposal_has_no_envelope():
    with pytest.raises(mc.InputError, match="no finite k"):
        mc.rejection_by_dimension(scale=0.99)


def test_weights_degenerate():
    run = mc.importance_by_dimension([1, 10, 1000], 1.2, 100_000, rng=0)
    x = np.random.default_rng(1).normal(0, 1.2, (100_000, 10))  # the same experiment, on whole vectors
    w = np.exp(-(x**2).sum(axis=1) / 2 * (1 - 1 / 1.44))
    assert run.ess[1] == pytest.approx(w.sum() ** 2 / (w @ w), rel=0.02)
    np.testing.assert_allclose(run.ess[:2], run.exact_ess[:2], rtol=0.02)
    np.testing.assert_allclose(run.z[:2], 1, atol=0.01)
    assert run.ess[2] < 20 and run.largest_weight[2] > 0.1
    assert run.tail_index[1] < 0.5 and run.tail_index[2] > 0.7
    assert mc.importance_by_dimension([3], 0.7, rng=0).exact_ess[0] == 0
