"""Extreme targets, starts and sizes give a finite run or an InputError."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mcmc_core as mc

SAMPLERS = [
    "slice_sample",
    "adaptive_metropolis",
    "differential_evolution",
    "parallel_tempering",
    "mala",
    "hmc",
    "nuts",
]


@settings(max_examples=100)
@given(
    name=st.sampled_from(SAMPLERS),
    key=st.sampled_from(["funnel", "cauchy", "beta", "uniform", "islands", "gamma"]),
    start=st.sampled_from([None, 0.5, 1e-300, 1.0, 600.0, 1e100]),
    step_size=st.one_of(st.none(), st.floats(1e-60, 1e60)),
)
def test_extreme_starts_and_step_sizes_stay_in_the_support(name, key, start, step_size):
    target = mc.catalogue_target(key)
    try:
        run = getattr(mc, name)(target, 30, start, rng=0, step_size=step_size)
    except mc.InputError as error:
        assert "at the start" in str(error)
    else:
        assert np.isfinite(target.log_density(run.draws)).all()


@pytest.mark.parametrize("name", SAMPLERS)
def test_a_flat_callable_with_no_integral_does_not_hang(name):
    options = {"max_depth": 3} if name == "nuts" else {}
    run = getattr(mc, name)(mc.Target(lambda x: 0.0, grad=np.zeros_like), 200, 0.0, rng=0, **options)
    assert np.isfinite(run.draws).all()


def test_work_past_the_limits_is_refused():
    target = mc.gaussian_target(100)
    with pytest.raises(mc.InputError, match="Leapfrog steps"):
        mc.hmc(target, 100_000, n_leapfrog=10_000)
    with pytest.raises(mc.InputError, match="at least 102 chains"):
        mc.differential_evolution(target, n_chains=4)
    with pytest.raises(mc.InputError, match="budget"):
        mc.race_samplers(target, budget=1_000_000)
