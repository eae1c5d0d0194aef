import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcmc_core as mc

NORMAL = mc.Target.from_formula("exp(-x^2/2)")
WIDE = mc.Normal(0, 2)
ODD = [None, "", "a", [], [[1, 2], [3]], [math.nan], np.ones((2, 2)), math.nan, math.inf, -1, 0, 1, 2.5]
ODD += [1e-300, 1e300, 10**400, 1j, True, range(10**12), object()]

CALLS = [
    (mc.rejection_sample, {"target": NORMAL, "proposal": WIDE, "n_proposals": 50, "k": None, "rng": 0}),
    (mc.rejection_sample, {"target": NORMAL, "proposal": WIDE, "log_k": 2.0, "k_factor": 1.0}),
    (mc.importance_sample, {"target": NORMAL, "proposal": WIDE, "n_draws": 50, "rng": 0}),
    (mc.plain_monte_carlo, {"target": NORMAL, "f": "x", "n_draws": 50, "rng": 0}),
    (mc.tight_envelope, {"target": NORMAL, "proposal": WIDE}),
    (mc.darts_for_pi, {"n_darts": 50, "rng": 0}),
    (mc.grid_against_monte_carlo, {"dims": [1, 2], "n_points": 50, "n_runs": 2}),
    (mc.rejection_by_dimension, {"dims": [1, 2], "scale": 1.1, "n_proposals": 50}),
    (mc.importance_by_dimension, {"dims": [1, 2], "scale": 1.1, "n_draws": 50}),
    (mc.repeat_average, {"run": mc.darts_for_pi(50, rng=0), "n_repeats": 5}),
    (mc.repeat_rejection, {"run": mc.rejection_sample(NORMAL, WIDE, 50, rng=0), "f": "x", "n_repeats": 5}),
    (mc.repeat_importance, {"run": mc.importance_sample(NORMAL, WIDE, 50, rng=0), "f": "x", "n_repeats": 5}),
    (mc.importance_sample(NORMAL, WIDE, 50, rng=0).resample, {"n_samples": 5}),
    (mc.pareto_tail_index, {"values": np.arange(50)}),
    (mc.StudentT, {"df": 3, "loc": 0, "scale": 1}),
    (mc.Uniform, {"low": 0, "high": 1}),
    (mc.Mixture, {"components": [WIDE], "weights": [1]}),
    (mc.RareEvent, {"threshold": 4}),
]


@pytest.mark.parametrize(("function", "arguments"), CALLS)
def test_odd_arguments_give_a_result_or_an_input_error(function, arguments):
    function(**arguments)
    n_refused = 0
    for name in arguments:
        for odd in ODD:
            if isinstance(odd, range) and name not in ("dims", "components"):
                continue
            try:
                function(**{**arguments, name: odd})
            except mc.InputError:
                n_refused += 1
    assert n_refused >= 10 * len(arguments)


@given(st.floats(-1e6, 1e6), st.floats(-6, 6), st.sampled_from([mc.Normal, mc.Cauchy]), st.integers(1, 300))
def test_any_proposal_gives_finite_numbers_and_a_verdict(centre, exponent, family, n):
    run = mc.importance_sample(NORMAL, family(centre, 10**exponent), n, rng=0)
    average = run.average()
    assert math.isfinite(average.estimate.value) and 1 - 1e-9 <= run.ess <= n + 1e-9
    assert "nan" not in average.verdict.sentence
    assert not (average.verdict.trusted and average.estimate.errors_from(0) > 4)
