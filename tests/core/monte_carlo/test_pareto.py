import math

import numpy as np
import pytest
from arviz_stats.base import array_stats
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import mcmc_core as mc


@pytest.mark.parametrize("shape", [-0.5, 0.0, 0.3, 0.7, 1.5])
def test_recovers_the_shape_of_a_pareto_sample(shape):
    values = stats.genpareto(shape).rvs(1_000_000, random_state=0)
    assert mc.pareto_tail_index(values) == pytest.approx(shape, abs=4 * (1 + abs(shape)) / math.sqrt(3000))


@pytest.mark.parametrize("n", [100, 1000, 20_000])
def test_agrees_with_arviz(n):
    values = np.exp(2 * np.random.default_rng(n).normal(size=n))
    peer = array_stats.pareto_khat(values[None], r_eff=1, tail="right")
    assert mc.pareto_tail_index(values) == pytest.approx(float(peer), abs=1e-9)


def test_ties_mean_no_tail_and_too_few_values_no_answer():
    assert mc.pareto_tail_index(np.ones(1000)) == -math.inf
    assert mc.pareto_tail_index(np.r_[np.ones(1000), np.full(20, 3.0)]) == -math.inf
    assert math.isnan(mc.pareto_tail_index(np.arange(24.0)))
    assert math.isnan(mc.pareto_tail_index(np.r_[np.zeros(1000), 1, 2]))


@given(st.integers(0, 1000), st.floats(-250, 250))
def test_does_not_depend_on_units(seed, exponent):
    values = np.random.default_rng(seed).lognormal(size=300)
    assert mc.pareto_tail_index(values * 10**exponent) == pytest.approx(
        mc.pareto_tail_index(values), abs=1e-6
    )
