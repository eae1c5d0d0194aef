import numba
import numpy as np

from mcmc_core.exponential import exp, exp32, log_add_arrays


def compiled(function, x):
    @numba.njit
    def each(x, y):
        for i in range(len(x)):
            y[i] = function(x[i])
        return y

    return each(x, np.empty_like(x))


def test_exp_is_right_to_the_last_digits_and_safe_at_the_ends():
    x = np.r_[np.random.default_rng(0).uniform(-708, 709, 100_000), np.linspace(-1, 1, 1001)]
    y = compiled(exp, np.r_[x, 0, -709, -np.inf, np.inf])
    assert np.abs(y[:-4] / np.exp(x) - 1).max() < 5e-16
    assert y[-4:-1].tolist() == [1, 0, 0]
    assert 1e307 < y[-1] < np.inf


def test_exp32_is_as_exact_as_its_argument():
    x = np.linspace(-80, 80, 100_001, dtype=np.float32)
    assert (np.abs(compiled(exp32, x) / np.exp(x.astype(float)) - 1) < 3e-7 + 1.2e-7 * np.abs(x)).all()


def test_log_add_is_numpys_logaddexp():
    a = np.r_[np.linspace(-40, 40, 20_001), np.geomspace(-700, -40, 100)]
    np.testing.assert_allclose(log_add_arrays(a, 0.0), np.logaddexp(a, 0), rtol=1e-15)
    odd = np.array([np.inf, -np.inf, np.nan, 0, 1e308, -800])
    with np.errstate(invalid="ignore"):
        np.testing.assert_allclose(log_add_arrays(odd, odd[:, None]), np.logaddexp(odd, odd[:, None]), 1e-15)
