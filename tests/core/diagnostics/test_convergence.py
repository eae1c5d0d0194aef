import math

import numpy as np
import pytest
from arviz_stats.base import array_stats as arviz
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.signal import lfilter

import mcmc_core as mc

STATISTICS = [mc.ess, mc.ess_mean, mc.rhat, mc.mcse, mc.autocorrelation_time]


def ar1(rho, shape, seed=0):
    return lfilter([math.sqrt(1 - rho**2)], [1, -rho], np.random.default_rng(seed).normal(size=shape))


CASES = {
    "independent": ar1(0, (4, 1000)),
    "autocorrelated": ar1(0.95, (4, 2001)),
    "antithetic": ar1(-0.7, (2, 1000)),
    "heavy-tailed": ar1(0.5, (4, 1000)) / ar1(0.5, (4, 1000), seed=1),
    "different means": ar1(0.5, (4, 500)) + np.arange(4)[:, None],
    "different spreads": ar1(0.5, (4, 500)) * np.arange(1, 5)[:, None],
    "tied": np.round(ar1(0.8, (3, 777))),
    "indicator": (ar1(0.8, (4, 500)) > 1).astype(float),
    "repeating": np.repeat(ar1(0.5, 1500), np.resize([1, 4, 2, 1], 1500)).reshape(3, -1),
    "short": ar1(0.3, (2, 9)),
}


def assert_matches_arviz(x):
    assert mc.ess(x) == pytest.approx(arviz.ess(x), rel=1e-6)
    assert mc.ess_mean(x) == pytest.approx(arviz.ess(x, method="mean"), rel=1e-6)
    assert mc.rhat(x) == pytest.approx(arviz.rhat(x), rel=1e-6)
    assert mc.mcse(x) == pytest.approx(arviz.mcse(x), rel=1e-6)


@pytest.mark.parametrize("case", CASES)
def test_agrees_with_arviz(case):
    assert_matches_arviz(CASES[case])


@given(st.floats(-0.95, 0.999), st.integers(2, 6), st.integers(4, 200), st.integers(0, 1000))
def test_agrees_with_arviz_at_any_shape(rho, n_chains, n_draws, seed):
    assert_matches_arviz(ar1(rho, (n_chains, n_draws), seed))


@given(st.integers(2, 4), st.integers(20, 60), st.integers(0, 1000))
def test_agrees_with_arviz_on_chains_that_reject(n_chains, n_draws, seed):
    target = mc.Target.from_formula("exp(-x^2/2)")
    assert_matches_arviz(
        mc.metropolis_hastings(target, mc.RandomWalk(2), n_draws, 0, n_chains, seed).draws[..., 0]
    )


def test_an_autoregression_has_its_known_autocorrelation():
    x = ar1(0.8, (4, 50_000))
    assert mc.autocorrelation(x, 10) == pytest.approx(0.8 ** np.arange(11), abs=0.02)
    assert mc.autocorrelation_time(x) == pytest.approx(1.8 / 0.2, rel=0.06)


@pytest.mark.parametrize("scale", [1e-300, 1e-20, 1e6, 1e300])
def test_units_do_not_matter(scale):
    x = CASES["autocorrelated"]
    assert mc.ess_mean(x * scale) == pytest.approx(mc.ess_mean(x))
    assert mc.mcse(x * scale) / scale == pytest.approx(mc.mcse(x))
    assert mc.autocorrelation(x * scale, 5) == pytest.approx(mc.autocorrelation(x, 5))


@pytest.mark.parametrize("statistic", STATISTICS)
@pytest.mark.parametrize(
    "x",
    [
        np.full((4, 100), 0.1),
        np.repeat([[0.1], [0.7]], 100, axis=1),
        [1.0, 2.0, 3.0],
        [1, 2, np.nan, 4, 5, 6],
    ],
    ids=["frozen", "frozen apart", "three draws", "NaN"],
)
def test_undefined_statistics_are_nan(statistic, x):
    assert math.isnan(statistic(x))


def test_one_drifting_chain_disagrees_with_itself():
    assert mc.rhat(ar1(0, 1000) + np.linspace(0, 3, 1000)) > 1.2
    assert mc.rhat(ar1(0, 1000)) < 1.01


def test_running_mean_ends_at_the_estimate():
    x = CASES["autocorrelated"]
    running = mc.running_mean(x, 50)
    assert running.mean == pytest.approx([x[:, :n].mean() for n in running.n_draws])
    assert running.by_chain[:, -1] == pytest.approx(x.mean(axis=1))
    assert running.standard_error[-1] == pytest.approx(mc.mcse(x))


def test_running_rhat_is_that_of_the_draws_so_far():
    x = CASES["autocorrelated"]
    n_draws, rhat = mc.running_rhat(x, 4)
    assert n_draws[-1] == x.shape[1]
    assert rhat == pytest.approx([float(arviz.rhat(x[:, :n])) for n in n_draws])


def test_rank_histogram_counts_ranks_and_spreads_ties():
    assert mc.rank_histogram([[1, 2, 3, 7], [4, 5, 6, 8]], 2).tolist() == [[0.75, 0.25], [0.25, 0.75]]
    assert mc.rank_histogram([[0, 1, 0, 0], [0, 0, 1, 0]], 5) == pytest.approx(np.full((2, 5), 0.2))


@given(arrays(float, array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=9)))
def test_any_array_gives_a_result_or_a_message(x):
    for function in [*STATISTICS, mc.autocorrelation, mc.running_mean, mc.running_rhat, mc.rank_histogram]:
        try:
            function(x)
        except mc.InputError as error:
            assert "draws" in str(error)
    try:
        sentence = mc.diagnose(x, 0.0).verdict.sentence
    except mc.InputError:
        return
    assert "nan" not in sentence


@pytest.mark.parametrize(
    "x", ["text", [[1, 2], [3]], [1j, 2], np.broadcast_to(0.0, (10**6, 10**6)), [10**400]]
)
def test_what_is_not_an_array_of_draws_is_refused(x):
    with pytest.raises(mc.InputError):
        mc.ess(x)
