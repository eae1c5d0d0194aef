import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mcmc_core as mc

Y = mc.builtin_picture("ring", 6)
MODEL = mc.IsingMRF(Y)
RUN = MODEL.gibbs(5, rng=0)
ODD = [None, "a", b"", -1, 0, 2, 0.5, 1e-320, 1e3, 1e300, 10**400, np.nan, np.inf, 1j, True, {}]
ODD += [
    [],
    [[]],
    [1, -1],
    (0, 99),
    [[1, -1], [1]],
    [[np.nan]],
    [[0, 1]],
    [["a"]],
    np.ones((2, 2, 2)),
    Y,
    Y > 0,
]


def denoise(noisy, beta, eta, h, erased):
    model = mc.IsingMRF(noisy, beta, eta, h, erased=erased)
    runs = model.gibbs(2, rng=0), model.anneal(2, coldest=1e-6, rng=0), model.icm()
    return [*(run.energy[-1] for run in runs), model.graph_cut().energy, model.exact().log_z]


CALLS = [
    (denoise, {"noisy": Y, "beta": 1, "eta": 1, "h": 0, "erased": None}),
    (MODEL.energy, {"image": Y}),
    (MODEL.conditional, {"image": Y}),
    (MODEL.exact_bounds, {"pixel": (0, 0)}),
    (MODEL.gibbs, {"n_sweeps": 3, "burn_in": 1, "scan": "raster", "start": Y, "watch": (0, 0), "rng": 0}),
    (MODEL.anneal, {"n_sweeps": 3, "hottest": 2, "coldest": 1}),
    (RUN.image, {"frame": 0}),
    (RUN.errors, {"clean": Y}),
    (RUN.vote_errors, {"clean": Y}),
    (mc.flip_pixels, {"image": Y, "rate": 0.1, "rng": 0}),
    (mc.pixel_error, {"image": Y, "clean": Y, "where": None}),
    (mc.contested_pixel, {"image": Y}),
    (mc.matched_eta, {"rate": 0.1}),
    (mc.implied_flip_rate, {"eta": 1}),
    (mc.onsager_energy, {"beta": 1}),
    (mc.onsager_magnetisation, {"beta": 1}),
    (mc.sample_ising, {"beta": 1, "size": 4, "n_sweeps": 2, "start": "dark"}),
    (mc.error_map, {"noisy": Y, "clean": Y, "betas": [1], "etas": [1], "h": 0, "n_sweeps": 2}),
    (mc.stroke_mask, {"shape": (4, 4), "points": [(1, 1)], "radius": 1}),
    (mc.builtin_picture, {"name": "ring", "side": 8}),
    (lambda image: len(mc.png_bytes(image)), {"image": Y}),
]


@pytest.mark.parametrize(("function", "arguments"), CALLS)
@settings(max_examples=120)
@given(st.data())
def test_an_odd_argument_gives_a_finite_result_or_a_message(function, arguments, data):
    name, value = data.draw(st.sampled_from(list(arguments))), data.draw(st.sampled_from(ODD))
    try:
        result = function(**{**arguments, name: value})
    except mc.InputError:
        return
    assert np.isfinite(getattr(result, "energy", getattr(result, "errors", result))).all()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mc.IsingMRF([[0, 1]]), "2 \\* x - 1"),
        (lambda: mc.IsingMRF(np.broadcast_to(1, (10**5, 10**5))), "limit"),
        (lambda: mc.IsingMRF(np.ones((512, 512))).gibbs(100_000), "fewer sweeps"),
        (lambda: mc.IsingMRF(np.ones((17, 17))).exact(), "exact_bounds"),
        (lambda: mc.IsingMRF(np.ones((2100, 2100), np.int8)).graph_cut(), "at most"),
        (lambda: mc.error_map(Y, Y, np.ones(50), np.ones(50), n_sweeps=1000), "fewer sweeps"),
        (lambda: mc.sample_ising(0.4, 33), "even"),
    ],
)
def test_a_refusal_names_its_cause(call, cause):
    with pytest.raises(mc.InputError, match=cause):
        call()
