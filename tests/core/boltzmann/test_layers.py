"""The compiled pieces against NumPy and SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from mcmc_core.boltzmann import layers, units
from mcmc_core.boltzmann.products import product


@given(
    st.integers(13, 60), st.integers(200, 900), st.integers(200, 400), st.sampled_from([0, 0.01, 0.2, 0.9])
)
def test_skipping_zeros_gives_the_full_product(n_rows, n_units, width, share):
    rng = np.random.default_rng(n_rows)
    states = rng.random((n_rows, n_units)) * (rng.random((n_rows, n_units)) < share)
    weights = rng.normal(size=(n_units, width))
    assert np.abs(product(states, weights) - states @ weights).max() < 1e-11


def test_units_are_drawn_with_the_bits_of_numpys_sfc64():
    p = np.random.default_rng(0).random((33, 7), dtype=np.float32)
    bits = np.random.SFC64(5)
    noise = bits.state["state"]["state"].copy()
    for _ in range(3):
        words = bits.random_raw(116)
        u = (np.column_stack([words % 2**32, words >> 32]).ravel()[: p.size] >> 8) / 2**24
        assert np.array_equal(layers.draw(p, noise), u.reshape(p.shape) < p)


def test_the_fast_sigmoids_are_right_and_reach_both_ends():
    inputs = np.r_[-np.inf, -1e6, np.linspace(-100, 100, 2001), 1e6, np.inf][None]
    single, double = layers.probabilities(inputs.astype(np.float32)), units.sigmoid_in_place(inputs.copy())
    assert np.abs(single - expit(inputs)).max() < 2e-7
    assert np.abs(double - expit(inputs)).max() < 4e-16
    assert single[0, [0, 1, -2]].tolist() == double[0, [0, 1, -2]].tolist() == [0, 0, 1]


@pytest.mark.parametrize("scale", [0, 1, 1e4])
def test_softplus_sums_over_the_widest_layer(scale):
    inputs = scale * np.random.default_rng(0).normal(size=(3, 1024))
    assert units.softplus_sums(inputs) == pytest.approx(np.logaddexp(0, inputs).sum(axis=1), rel=1e-13)
