"""Any argument gives a finite run or an InputError."""

import inspect
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mcmc_core as mc

ODD = [
    None,
    math.nan,
    math.inf,
    -1,
    0,
    1,
    2.5,
    1e-59,
    1e59,
    1e300,
    10**30,
    "x",
    [],
    [[1, 2], [3]],
    np.ones((2, 3)),
]
SAMPLERS = [
    "slice_sample",
    "adaptive_metropolis",
    "differential_evolution",
    "parallel_tempering",
    "mala",
    "hmc",
    "nuts",
]
SMALL = {
    **{name: {"n_steps": 12} for name in SAMPLERS},
    "race_samplers": {"budget": 200},
    "efficiency_by_dimension": {"dims": [2], "budget": 2_000},
    "best_acceptance": {"dims": [10], "n_steps": 500},
    "review_draws": {"draws": np.linspace(1, 2, 40).reshape(1, 20, 2)},
}


@pytest.mark.parametrize("name", SMALL)
def test_each_odd_argument_gives_a_result_or_a_message(name):
    function = getattr(mc, name)
    parameters = inspect.signature(function).parameters.keys() - {"progress"}
    usual = {"target": mc.catalogue_target("banana"), "rng": 0}
    usual = {key: value for key, value in usual.items() if key in parameters} | SMALL[name]
    for parameter in sorted(parameters):
        for value in ODD:
            try:
                result = function(**usual | {parameter: value})
            except mc.InputError as error:
                assert len(str(error)) > 20
            else:
                assert name not in SAMPLERS or np.isfinite(result.draws).all()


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
