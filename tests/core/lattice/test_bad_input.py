import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mcmc_core as mc

Y = mc.builtin_picture("ring", 6)
WEIGHTS = st.sampled_from([0, 1e-320, 1e-9, 0.5, 2, 1e3])
SIGNS = st.sampled_from([-1, 1])


@settings(max_examples=60)
@given(WEIGHTS, WEIGHTS, WEIGHTS, SIGNS, SIGNS)
def test_extreme_weights_give_finite_results_in_the_right_order(beta, eta, h, eta_sign, h_sign):
    model = mc.IsingMRF(Y, beta, eta_sign * eta, h_sign * h)
    least = model.graph_cut().energy
    for run in model.gibbs(2, rng=0), model.anneal(2, coldest=1e-6, rng=0), model.icm():
        assert least - 1e-8 <= run.energy[-1] < np.inf
    assert -1e-8 <= model.exact().log_z + least <= Y.size * np.log(2) + 1e-8


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mc.IsingMRF([[0, 1]]), "2 \\* x - 1"),
        (lambda: mc.IsingMRF(np.broadcast_to(1, (5000, 5000))), "limit"),
        (lambda: mc.IsingMRF(np.ones((512, 512))).gibbs(100_000), "fewer sweeps"),
        (lambda: mc.IsingMRF(np.ones((17, 17))).exact(), "exact_bounds"),
        (lambda: mc.IsingMRF(np.ones((2100, 2100), np.int8)).graph_cut(), "at most"),
        (lambda: mc.error_map(Y, Y, np.ones(50), np.ones(50), n_sweeps=1000), "fewer sweeps"),
        (lambda: mc.stroke_mask((4000, 4000), [(0, 0), (4000, 4000)] * 1000, 1), "fewer points"),
        (lambda: mc.sample_ising(0.4, 33), "even"),
    ],
)
def test_a_refusal_names_its_cause(call, cause):
    with pytest.raises(mc.InputError, match=cause):
        call()
