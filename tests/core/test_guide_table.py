import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import mcmc_core as mc
from mcmc_core.categorical import cumulative
from mcmc_core.guide_table import stretches_of


@given(st.lists(st.sampled_from([0, 1e-300, 1e-9, 0.25, 1, 3]), max_size=70), st.integers(0, 70))
def test_it_finds_what_a_binary_search_finds(weights, place):
    ends = cumulative(np.array([*weights[:place], 1.0, *weights[place:]]))
    u = np.r_[np.arange(256) / 256, ends[ends < 1], np.nextafter(ends, 0)]
    np.testing.assert_array_equal(stretches_of(u, ends), ends.searchsorted(u, side="right"))


def test_many_quantiles_at_once_are_those_of_a_few():
    exact = mc.Target.from_formula("exp(-x^2/2)").exact
    u = np.r_[0, 1, np.random.default_rng(0).random(50_000)]
    np.testing.assert_allclose(exact.quantile(u)[:5000], exact.quantile(u[:5000]), rtol=1e-14)


def test_resampling_picks_what_numpy_picks():
    run = mc.importance_sample(mc.Target.from_formula("exp(-x)*(x>0)"), mc.Normal(0, 3), 1000, rng=0)
    expected = np.random.default_rng(1).spawn(2)[1].choice(1000, 5000, p=run.weights)
    np.testing.assert_array_equal(run.resample(5000, rng=1).picks, expected)
