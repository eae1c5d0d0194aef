"""Quadrature in two dimensions, and Gaussians of any size, against closed forms."""

from math import exp, log, nan, pi, sqrt

import numpy as np
import pytest
from scipy import stats

import mcmc_core as mc

BOX = (0, 1)

# formula, bounds, Z, mean, (var x, cov, var y)
CLOSED_FORMS = [
    ("exp(-x^2/2 - 2*(y - x^2/2)^2)", None, pi, (0, 0.5), (1, 0, 0.75)),
    ("exp(-(x-1)^2 - 100(y - x^2)^2)", None, pi / 10, (1, 1.5), (0.5, 1, 2.505)),
    ("exp(-y^2/18 - y/2 - x^2*exp(-y)/2)", None, 6 * pi, (0, 0), (exp(4.5), 0, 9)),
    ("exp(-(sqrt(x^2+y^2) - 3)^2/2e-6)", None, 6e-3 * pi * sqrt(2 * pi), (0, 0), (4.5, 0, 4.5)),
    ("(x-500)^2 + (y+70)^2 < 0.01", None, pi / 100, (500, -70), (0.0025, 0, 0.0025)),
    ("|x+y-100| + |x-y| < 0.2", None, 0.04, (50, 50), (0.04 / 12, 0, 0.04 / 12)),
    ("0 < x < y < 1", None, 0.5, (1 / 3, 2 / 3), (1 / 18, 1 / 36, 1 / 18)),
    ("x + y", BOX, 1, (7 / 12, 7 / 12), (11 / 144, -1 / 144, 11 / 144)),
    ("1/sqrt(x*y)", BOX, 4, (1 / 3, 1 / 3), (4 / 45, 0, 4 / 45)),
    ("(x*y > 0)*exp(-x^2-y^2)", None, pi / 2, (0, 0), (0.5, 1 / pi, 0.5)),  # the slice x = 0 is empty
    ("exp(-x^2-y^2)/sqrt(x^2+y^2)", None, pi**1.5, (0, 0), (0.25, 0, 0.25)),  # and here it is infinite
    ("exp(-y)*(0<x<y)", None, 1, (1, 2), (1, 1, 2)),
    ("exp(-|x-1e4|/1e-3 - |y|/1e6)", None, 4e3, (1e4, 0), (2e-6, 0, 2e12)),
    (
        "exp(-x^2-y^2) + 1e4exp(-1e4((x+y-200)^2 + (x-y)^2)/2)",
        None,
        2 * pi,
        (50, 50),
        (2500.250025, 2500, 2500.250025),
    ),
    ("exp(-(x^2+y^2)/2)*(1 + sin(3x)*sin(3y))", None, 2 * pi, (0, 0), (1, 9 * exp(-9), 1)),
    ("(1 + (x^2+y^2)/3)^(-2.5)", None, 2 * pi, (0, 0), (3, 0, 3)),
    ("(1 + x^2 + y^2)^(-1.5)", None, 2 * pi, (nan, nan), (nan, nan, nan)),
    ("exp(-y^2/2)/(1+x^2)", None, pi * sqrt(2 * pi), (nan, 0), (nan, nan, 1)),
    ("exp(-(x-1e6)^2/2 - (y-x)^2/2e-4)", None, 0.02 * pi, (1e6, 1e6), (1, 1, 1.0001)),
]


@pytest.mark.parametrize(
    ("text", "bounds", "z", "mean", "moments"), CLOSED_FORMS, ids=[c[0] for c in CLOSED_FORMS]
)
def test_z_mean_and_covariance(text, bounds, z, mean, moments):
    target = mc.Target.from_formula(text, bounds)
    exact, sd = target.exact, np.sqrt(np.nan_to_num([moments[0], moments[2]], nan=1))
    assert exact.z == pytest.approx(z, rel=1e-5)
    assert exact.mean / sd == pytest.approx(mean / sd, abs=1e-5, nan_ok=True)
    expected = np.array([moments[:2], moments[1:]]) / np.outer(sd, sd)
    assert exact.covariance / np.outer(sd, sd) == pytest.approx(expected, abs=1e-5, nan_ok=True)
    assert np.isfinite(target.log_density(target.start))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exp(-(x-y)^2)", "no finite integral"),
        ("exp(-|x-y|)", "no finite integral"),
        ("exp(-y^2)", "no finite integral"),
        ("exp(-x^2*y^2 - x^2)", "no finite integral"),
        ("exp(-x^2-y^2)/|sinh(x) + 3y|", "no finite integral"),
        ("1/(1+x^2+y^2)", "no finite integral"),
        ("x*exp(-x^2-y^2)", "negative"),
        ("1 - x^2 - y^2", "negative"),
        ("x^2 + y^2 < -1", "zero or undefined"),
    ],
)
def test_what_is_no_density_is_refused(text, message):
    with pytest.raises(mc.InputError, match=message):
        mc.Target.from_formula(text)


def test_strips_too_narrow_to_find_make_the_answer_unknown_not_wrong():
    assert not mc.Target.from_formula("exp(-x^2-y^2)*(mod(x+y, 0.5) < 0.02)").has_exact


def test_a_marginal_of_the_funnel():
    exact, y = mc.catalogue_target("funnel").exact, np.linspace(-9, 9, 41)
    assert exact.marginal(1).cdf(y) == pytest.approx(stats.norm(0, 3).cdf(y), abs=1e-6)
    assert exact.marginal(1).pdf(y) == pytest.approx(stats.norm(0, 3).pdf(y), rel=1e-3)
    assert exact.marginal(1).expectation("x^4") == pytest.approx(3 * 3**4, rel=1e-6)
    assert exact.marginal(1).expectation("cos(x/3)") == pytest.approx(exp(-0.5), rel=1e-5)


def test_expectations():
    banana = mc.catalogue_target("banana").exact
    assert banana.expectation("x^2*y") == pytest.approx(1.5, rel=1e-6)
    assert np.isnan(banana.expectation("exp(x^2)"))
    quadrant = mc.catalogue_target("gaussian", correlation=0.5).exact.expectation("x > 0 and y > 0")
    assert quadrant == pytest.approx(1 / 3, rel=1e-6)
    assert banana.expectation(lambda points: points[:, 1] ** 2) == pytest.approx(1, rel=1e-6)


@pytest.mark.parametrize("text", ["exp(-(x^2 - x*y + y^2)/1.5)", "exp(-(x^2 - x*y + y^2)/1.5)*(|x| < 50)"])
def test_smooth_expectations_fall_back_on_quadrature_for_a_jump(text):
    exact = mc.Target.from_formula(text).exact  # standard normals with correlation 0.5
    wave, jump = exact.smooth_expectations(lambda p: np.cos(p[:, 0] + p[:, 1]), lambda p: 1.0 * (p[:, 0] > 1))
    assert (wave, jump) == pytest.approx((exp(-1.5), stats.norm.sf(1)), abs=1e-5)


@pytest.mark.parametrize(
    ("key", "weights"),
    [("modes", [0.5, 0.2, 0.3]), ("islands", [0.5, 0.5]), ("ring", [1]), ("funnel", [1]), ("banana", [1])],
)
def test_mode_weights(key, weights):
    exact = mc.catalogue_target(key).exact
    assert exact.mode_weights == pytest.approx(weights, abs=1e-5)
    assert list(exact.mode_of(exact.modes)) == list(range(len(weights)))


@pytest.mark.parametrize(("dim", "rho"), [(1, 0), (2, -0.9999), (10, 0.9), (100, 0), (100, 0.5)])
def test_gaussians_of_any_size(dim, rho):
    target, covariance = mc.gaussian_target(dim, rho), rho + (1 - rho) * np.eye(dim)
    x = np.random.default_rng(0).normal(size=(5, dim))
    assert target.exact.covariance == pytest.approx(covariance, abs=1e-9)
    peer = stats.multivariate_normal(cov=covariance).logpdf(x)
    assert target.log_density(x).ravel() - target.exact.log_z == pytest.approx(peer)
    assert target.exact.marginal(dim - 1).cdf(1) == pytest.approx(stats.norm.cdf(1))


@pytest.mark.parametrize("offset", [0, 2000])
def test_the_regression_posterior_is_the_conjugate_one(offset):
    t, v = np.arange(8.0) + offset, np.random.default_rng(1).normal(size=8) - 3
    design = np.stack([np.ones(8), t], axis=1)
    covariance = np.linalg.inv(design.T @ design / 0.5**2 + np.eye(2) / 4**2)
    exact = mc.regression_posterior(np.stack([t, v], axis=1), noise=0.5, prior_sd=4).exact
    assert exact.covariance == pytest.approx(covariance, rel=1e-7)
    assert exact.mean == pytest.approx(covariance @ design.T @ v / 0.5**2, rel=1e-7)


def test_a_callable_in_three_dimensions_has_no_exact_answer():
    target = mc.Target(lambda x: -x @ x / 2 + log(2), dim=3)
    assert not target.has_exact
    with pytest.raises(mc.ExactUnknown, match="one or two dimensions"):
        _ = target.exact
