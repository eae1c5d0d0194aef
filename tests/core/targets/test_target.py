"""Targets: bounds, callables, the catalogue, and bad arguments."""

import contextlib
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from latex2mathml.converter import convert

import mcmc_core as mc
from mcmc_core.targets.relief import relief


@pytest.mark.parametrize("key", mc.CATALOGUE)
def test_every_built_in_target_is_ready_to_use(key):
    target = mc.catalogue_target(key)
    assert target.dim == mc.CATALOGUE[key].dim
    assert target.is_compiled
    assert target.has_exact
    assert np.isfinite(target.log_density(target.start)).all()
    assert ((target.plot_range[:, 0] < target.start) & (target.start < target.plot_range[:, 1])).all()
    assert convert(target.latex).startswith("<math")


def test_bounds_are_part_of_the_support_and_a_pole_is_not():
    target = mc.Target.from_formula("-x", bounds=(0, None), log=True)
    assert list(target.log_density([-1e-9, 0, 2, np.nan, np.inf])) == [-np.inf, 0, -2, -np.inf, -np.inf]
    assert list(target.gradient([-1, 2])) == [0, -1]
    assert mc.catalogue_target("beta").log_density(0) == -np.inf


def test_each_variable_may_have_its_own_bounds():
    target = mc.Target.from_formula("exp(-y^2)", bounds=[(1, 3), None])
    assert target.exact.z == pytest.approx(2 * math.sqrt(math.pi))


def test_a_formula_is_worked_out_once():
    assert mc.Target.from_formula("exp(-x^6)", [None, 2]) is mc.Target.from_formula(
        "exp(-x^6)", (-np.inf, 2.0)
    )


def test_a_callable_gets_finite_differences_unless_it_brings_a_gradient():
    def log_p(x):
        value = -np.sum(x**4)
        x[:] = 0  # which must not reach the caller
        return value

    point = np.array([0.5, -2.0, 0.0])
    plain, given_one = mc.Target(log_p, dim=3), mc.Target(log_p, dim=3, grad=lambda x: -4 * x**3)
    assert plain.gradient(point) == pytest.approx([-0.5, 32, 0], abs=1e-6)
    assert list(given_one.gradient(point)) == [-0.5, 32, 0]
    assert (plain.gradient_cost, given_one.gradient_cost) == (6, 1)


def test_a_difference_at_the_edge_of_the_support_is_one_sided():
    assert mc.Target(lambda x: -3 * x[0], bounds=(0, None)).gradient(0) == pytest.approx(-3)


def test_a_start_is_found_for_a_callable():
    target = mc.Target(lambda x: 0 if (x > 50).all() else -math.inf, dim=3)
    assert (target.start > 50).all()
    with pytest.raises(mc.InputError, match="Give a start"):
        _ = mc.Target(lambda x: -math.inf, dim=3).start


@pytest.mark.parametrize("result", [None, "1", [1, 2], 1j])
def test_a_callable_must_return_one_number(result):
    with pytest.raises(mc.InputError, match="must return 1 real number"):
        mc.Target(lambda x: result).log_density(0)


def test_contours_enclose_their_share_of_the_mass():
    target = mc.catalogue_target("gaussian", correlation=0.0)
    x, y, heights = relief(target, np.array([[-5, 5], [-5, 5]]))
    assert heights == pytest.approx(np.exp(-(x**2 + y[:, None] ** 2) / 2), abs=0.02)


NUMBERS = [math.nan, math.inf, -1, 0, 2, 0.5, 1e308, 10**400, 1j]
PAIRS = [(1, 1), (2, 1), (0, 1), (math.nan, 1), (0, 1e308), (1, 1 + 1e-15), [-math.inf, math.inf]]
OTHERS = [None, "a", (), [], {}, [[1, 2], [3]], [[1, 2]], np.zeros((2, 0)), np.ones((2, 2, 2))]
ODD = st.sampled_from(NUMBERS + PAIRS + OTHERS)


@given(ODD, ODD)
def test_odd_arguments_give_a_result_or_a_message(a, b):
    calls = [
        lambda: mc.Target.from_formula("exp(-x^2)", a),
        lambda: mc.Target.from_formula(a, dim=b),
        lambda: mc.Target(sum, a, bounds=b),
        lambda: mc.Target(a, grad=b),
        lambda: mc.catalogue_target(a),
        lambda: mc.catalogue_target("gaussian", correlation=a, other=b),
        lambda: mc.coin_posterior(a, b),
        lambda: mc.regression_posterior(a, 1, b),
        lambda: mc.gaussian_target(a, b),
    ]
    for target in map(mc.catalogue_target, ("normal", "gaussian", "banana")):
        exact, marginal = target.exact, target.exact.marginal(0)
        methods = [
            target.log_density,
            target.density,
            target.gradient,
            exact.pdf,
            exact.mode_of,
            exact.marginal,
        ]
        methods += [exact.expectation, marginal.cdf, marginal.quantile, marginal.bin_masses, marginal.pdf]
        calls += [lambda method=method: method(a) for method in methods]
    for call in calls:
        with contextlib.suppress(mc.InputError):
            result = call()
            assert not (isinstance(result, float | np.ndarray) and np.isnan(result).any())
