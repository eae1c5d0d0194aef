"""Quadrature in one dimension against closed forms."""

import math
from math import exp, gamma, lgamma, log, nan, pi, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

import mcmc_core as mc

ROOT_2PI = sqrt(2 * pi)
POSITIVE, UNIT = (0, None), (0, 1)


def beta(a, b):
    return special.betaln(a, b), a / (a + b), a * b / ((a + b) ** 2 * (a + b + 1))


def normals(*parts):
    """log Z, mean and variance of a sum of height * exp(-(x - mean)^2 / (2 sd^2))."""
    height, mean, sd = np.array(parts, dtype=float).T
    weight = height * sd / (height @ sd)
    return log(ROOT_2PI * (height @ sd)), weight @ mean, weight @ (sd**2 + (mean - weight @ mean) ** 2)


def comb(start, end, period):
    """log Z, mean and variance of exp(-x^2/2) on the teeth (start, end) + k period, for k from 0 up."""
    a, b = start + period * np.arange(40), end + period * np.arange(40)
    mass, at_a, at_b = np.sum(stats.norm.sf(a) - stats.norm.sf(b)), stats.norm.pdf(a), stats.norm.pdf(b)
    mean = np.sum(at_a - at_b) / mass
    return log(ROOT_2PI * mass), mean, 1 + np.sum(a * at_a - b * at_b) / mass - mean**2


def gamma_ratio():
    """log Z, mean and variance of 1 / ((x+1)(x+2)(x+3)(x+4)) from 0 up, by partial fractions."""
    roots, residues = -np.arange(1.0, 5), np.array([1, -3, 3, -1]) / 6
    z, first, second = (-(residues * roots**k) @ np.log(-roots) for k in range(3))
    return log(z), first / z, second / z - (first / z) ** 2


# formula, bounds, (log Z, mean, variance)
CLOSED_FORMS = [
    # far from 0, narrow, wide, tiny and huge
    ("exp(-(x-50)^2/2)", None, normals((1, 50, 1))),
    ("exp(-(x-1e6)^2/2)", None, normals((1, 1e6, 1))),
    ("exp(-(x+12345.678)^2/2e-12)", None, normals((1, -12345.678, 1e-6))),
    ("exp(-x^2/2e-12)", None, normals((1, 0, 1e-6))),
    ("exp(-x^2/2e12)", None, normals((1, 0, 1e6))),
    ("exp(-x^2/2e60)", None, normals((1, 0, 1e30))),
    ("exp(-x^2/2e-60)", None, normals((1, 0, 1e-30))),
    ("exp(-x^2/2 + 1000x)", None, (500_000 + log(ROOT_2PI), 1000, 1)),
    ("exp(-1000) * exp(-x^2/2)", None, (log(ROOT_2PI) - 1000, 0, 1)),
    ("10^400 * exp(-|x|)", None, (400 * log(10) + log(2), 0, 2)),
    ("x^500*(1-x)^700", UNIT, beta(501, 701)),
    ("x^500000*(1-x)^700000", UNIT, beta(500_001, 700_001)),
    ("x^999*exp(-x)", POSITIVE, (lgamma(1000), 1000, 1000)),
    ("exp(-x^2/2)", (40, None), (log(ROOT_2PI) + stats.norm.logsf(40), *stats.truncnorm(40, np.inf).stats())),
    # several distant modes
    ("exp(-x^2/2) + 1000*exp(-(x-777)^2/2e-6)", None, normals((1, 0, 1), (1000, 777, 1e-3))),
    ("exp(-x^2/2e4) + 1e6*exp(-(x-3.3)^2/2e-8)", None, normals((1, 0, 100), (1e6, 3.3, 1e-4))),
    (
        "exp(-(x+1e5)^2/2) + exp(-(x-1e5)^2/2) + exp(-(x-100030)^2/2)",
        None,
        normals((1, -1e5, 1), (1, 1e5, 1), (1, 100030, 1)),
    ),
    ("exp(-x^2/2) + exp(-x^2/2 + 200x - 20000)", None, normals((1, 0, 1), (1, 200, 1))),
    (
        "+".join(f"exp(-50(x-{k * k})^2)" for k in range(30)),
        None,
        normals(*[(1, k * k, 0.1) for k in range(30)]),
    ),
    # jumps and kinks
    ("x**2 * exp(-x) * (x>0)", None, (log(2), 3, 3)),
    ("sqrt(x) * exp(-x) * (x>0)", None, (lgamma(1.5), 1.5, 1.5)),
    ("1000 < x < 1000.001", None, (log(1e-3), 1000.0005, 1e-6 / 12)),
    ("|x - 54321| < 0.5", None, (0, 54321, 1 / 12)),
    ("x^2 - 200x + 9999 < 0", None, (log(2), 100, 1 / 3)),
    ("(0<x<1) + 3(10<x<11)", None, (log(4), 8, 1 / 12 + 18.75)),
    ("max(0, 1 - |x - 300|)", None, (0, 300, 1 / 6)),
    ("floor(x)", (0, 4), (log(6), 17 / 6, 1 / 12 + 5 / 9)),
    ("2^(-floor(x))", POSITIVE, (log(2), 1.5, 2 + 1 / 12)),
    ("where(x < 0, exp(2x), exp(-x))", None, (log(1.5), 0.5, 1.25)),
    ("sqrt(1 - x^2)", None, (log(pi / 2), 0, 0.25)),
    ("(x-1)*(x-2)", (2, 3), (log(5 / 6), 2.7, 0.05)),
    # oscillating
    (
        "exp(-x^2/2)*(1+sin(3x)^2)",
        None,
        (log(ROOT_2PI * (1.5 - exp(-18) / 2)), 0, (3 + 35 * exp(-18)) / (3 - exp(-18))),
    ),
    ("exp(-x^2/2)*sin(200x)^2", None, (log(ROOT_2PI / 2), 0, 1)),
    ("exp(-|x|)*(1 + cos(x))", None, (log(3), 0, 1)),
    ("|sin(x)|", (0, 100 * pi), (log(200), 50 * pi, (100 * pi) ** 2 / 12 + pi**2 / 6 - 2)),
    ("exp(-x^2/2)*(sin(5x) > 0)", POSITIVE, comb(0, pi / 5, 2 * pi / 5)),
    ("exp(-x^2/2)*(mod(x, 0.5) > 0.45)", POSITIVE, comb(0.45, 0.5, 0.5)),
    ("sin(x)^2/x^2", None, (log(pi), nan, nan)),
    ("(1 + cos(x))/(1 + x^2)", None, (log(pi * (1 + exp(-1))), nan, nan)),
    # heavy tails
    ("1/(1+x²)", None, (log(pi), nan, nan)),
    ("1/(1e-12 + (x-5)^2)", None, (log(pi * 1e6), nan, nan)),
    ("(1 + x^2/2)^(-1.5)", None, (log(2 * sqrt(2)), 0, nan)),
    ("(1 + x^2/3)^(-2)", None, (log(pi * sqrt(3) / 2), 0, 3)),
    ("(1 + x^2/2.1)^(-1.55)", None, (-stats.t(2.1).logpdf(0), 0, 21)),
    ("x^(-1.01)", (1, None), (log(100), nan, nan)),
    ("x^(-2.05)", (1, None), (-log(1.05), 21, nan)),
    ("exp(-1/(2x))/x^1.5", POSITIVE, (log(ROOT_2PI), nan, nan)),
    ("exp(-log(x)^2/18)/x", POSITIVE, (log(3 * ROOT_2PI), exp(4.5), (exp(9) - 1) * exp(9))),
    ("exp(-x^0.2)", POSITIVE, (log(120), gamma(10) / 24, gamma(15) / 24 - (gamma(10) / 24) ** 2)),
    # infinite at an edge, or inside
    ("1/sqrt(x*(1-x))", UNIT, beta(0.5, 0.5)),
    ("1/sqrt(1-x^2)", None, (log(pi), 0, 0.5)),
    ("1/sqrt(2-x^2)", None, (log(pi), 0, 1)),
    ("x^(-0.9)*(1-x)^(-0.9)", UNIT, beta(0.1, 0.1)),
    ("x^(-0.99)*exp(-x)", POSITIVE, (lgamma(0.01), 0.01, 0.01)),
    ("(x-1000)^(-0.5)*exp(1000-x)", None, (lgamma(0.5), 1000.5, 0.5)),
    ("exp(-|x-3|)/sqrt(|x-3|)", None, (log(2 * sqrt(pi)), 3, 0.75)),
    ("-log(x)", UNIT, (0, 1 / 4, 7 / 144)),
    # the other functions
    ("gamma(x+1)/gamma(x+5)", POSITIVE, gamma_ratio()),
    ("sech(x)", None, (log(pi), 0, pi**2 / 4)),
    ("exp(x)/(1+exp(x))^2", None, (0, 0, pi**2 / 3)),
    ("sigmoid(x)*sigmoid(-x)", None, (0, 0, pi**2 / 3)),
    ("exp(-x - exp(-x))", None, (0, np.euler_gamma, pi**2 / 6)),
    ("exp(-x) - exp(-2x)", POSITIVE, (-log(2), 1.5, 1.25)),
    ("exp(-x^2/2)*(1 + erf(x/sqrt(2)))", None, (log(ROOT_2PI), 1 / sqrt(pi), 1 - 1 / pi)),
    ("1 - tanh(x)^2", None, (log(2), 0, pi**2 / 12)),
    ("x/sinh(x)", None, (log(pi**2 / 2), 0, pi**2 / 2)),
    ("exp(-x^4)", None, (log(2 * gamma(1.25)), 0, gamma(0.75) / gamma(0.25))),
    ("exp(-x^100)", None, (log(2 * gamma(1.01)), 0, gamma(0.03) / gamma(0.01))),
    ("1/(1 + x^10)", None, (log(pi / 5 / math.sin(pi / 10)), 0, math.sin(pi / 10) / math.sin(3 * pi / 10))),
]


@pytest.mark.parametrize(
    ("text", "bounds", "truth"), CLOSED_FORMS, ids=[case[0][:40] for case in CLOSED_FORMS]
)
def test_z_mean_and_variance(text, bounds, truth):
    target = mc.Target.from_formula(text, bounds)
    log_z, mean, variance = truth
    tolerance = 1e-4 if text in ("sin(x)^2/x^2", "(1 + cos(x))/(1 + x^2)") else 2e-6
    assert target.exact.log_z == pytest.approx(log_z, abs=tolerance)
    scale = 1 if math.isnan(variance) else sqrt(variance)
    assert target.exact.mean == pytest.approx(mean, abs=tolerance * scale, nan_ok=True)
    assert target.exact.variance == pytest.approx(variance, rel=tolerance, abs=0, nan_ok=True)
    assert np.isfinite(target.log_density(target.start)).all()
    assert target.exact.bin_masses(target.plot_range[0])[0] > 0.9
    assert target.exact.mode_weights.sum() == pytest.approx(1)


def test_the_lectures_target(reference):
    exact, truth = mc.catalogue_target("bimodal").exact, reference["bimodal"]
    assert (exact.z, exact.mean, exact.variance) == pytest.approx((truth["Z"], 7, 23.5), rel=1e-9)
    assert exact.expectation("x > 5") == pytest.approx(truth["p_x_gt_5"], rel=1e-9)
    assert 1 - exact.cdf(5) == pytest.approx(truth["p_x_gt_5"], rel=1e-8)


@given(st.lists(st.tuples(st.floats(-3, 3), st.floats(-1e4, 1e4), st.floats(-4, 4)), min_size=1, max_size=5))
def test_any_mixture_of_normals(parts):
    parts = [(10 ** (weight - scale), mean, 10**scale) for weight, mean, scale in parts]
    text = " + ".join(f"{height!r}*exp(-((x - {mean!r})/{sd!r})^2/2)" for height, mean, sd in parts)
    exact, (log_z, mean, variance) = mc.Target.from_formula(text).exact, normals(*parts)
    assert exact.log_z == pytest.approx(log_z, abs=1e-7)
    assert exact.mean == pytest.approx(mean, abs=1e-6 * sqrt(variance))
    assert exact.variance == pytest.approx(variance, rel=1e-6)


@given(st.integers(0, 10**6), st.integers(0, 1000), st.floats(0.1, 1000), st.floats(0.1, 5))
def test_any_coin(heads, tails, a, b):
    target = mc.coin_posterior(heads, tails, a, b)
    log_beta, mean, variance = beta(a + heads, b + tails)
    assert target.exact.log_z == pytest.approx(log_beta - special.betaln(a, b), abs=2e-5)
    assert target.exact.mean == pytest.approx(mean, abs=1e-4 * sqrt(variance))
    assert target.exact.variance == pytest.approx(variance, rel=1e-4)
    factors = target.prior.log_density(0.3) + target.likelihood.log_density(0.3)
    assert target.log_density(0.3) == pytest.approx(factors)


@pytest.mark.parametrize(
    ("text", "bounds", "peer"),
    [
        ("exp(-(x-1000)^2/8)", None, stats.norm(1000, 2)),
        ("1/(1+x^2)", None, stats.cauchy()),
        ("x^2*exp(-x)*(x>0)", None, stats.gamma(3)),
        ("1/sqrt(x*(1-x))", UNIT, stats.beta(0.5, 0.5)),
        ("x^(-0.9)*exp(-x)", POSITIVE, stats.gamma(0.1)),
        ("x^500*(1-x)^700", UNIT, stats.beta(501, 701)),
        ("2 < x < 5", None, stats.uniform(2, 3)),
    ],
)
def test_cdf_quantiles_and_density_agree_with_scipy(text, bounds, peer):
    exact = mc.Target.from_formula(text, bounds).exact
    u = np.linspace(0.001, 0.999, 500)
    assert exact.cdf(peer.ppf(u)) == pytest.approx(u, abs=1e-6)
    assert peer.cdf(exact.quantile(u)) == pytest.approx(u, abs=1e-6)
    assert exact.pdf(peer.ppf(u)) == pytest.approx(peer.pdf(peer.ppf(u)), rel=1e-6)
    assert peer.cdf(exact.quantile(1e-5)) == pytest.approx(1e-5, rel=1e-3)
    assert exact.cdf([-np.inf, np.inf]) == pytest.approx([0, 1])


@pytest.mark.parametrize(
    ("key", "f", "truth"),
    [
        ("normal", "x^4", 3),
        ("normal", "x^3", 0),
        ("normal", "cos(x)", exp(-0.5)),
        ("normal", "x > 4", stats.norm.sf(4)),
        ("normal", "x > 20", stats.norm.sf(20)),
        ("normal", "exp(15x)", exp(112.5)),
        ("normal", "log|x|", -(np.euler_gamma + log(2)) / 2),
        ("normal", "-2", -2),
        ("normal", "1/x", nan),
        ("normal", "exp(x^2/2)", nan),
        ("normal", lambda x: x > 6, stats.norm.sf(6)),
        ("normal", np.exp, exp(0.5)),
        ("normal", lambda x: np.exp(x**2), nan),
        ("laplace", np.exp, nan),
        ("cauchy", "sqrt(|x|)", sqrt(2)),
        ("cauchy", "x", nan),
        ("cauchy", lambda x: x**10, nan),
        ("student", "x^4", 25),
        ("student", "x^5", nan),
        ("gamma", "log(x)", special.digamma(3)),
        ("gamma", "1/x^3", nan),
    ],
)
def test_expectations(key, f, truth):
    assert mc.catalogue_target(key).exact.expectation(f) == pytest.approx(truth, rel=1e-7, abs=0, nan_ok=True)


@pytest.mark.parametrize("root", [1, 0.9999999999999999, 16])
def test_a_zero_that_falls_on_a_rung_hides_no_mass(root):
    target = mc.Target.from_formula(f"exp(-(x/{root})^2/2)")
    weighted = target.exact.derived(lambda x: target.log_density(x) + 2 * np.log(np.abs((x / root) ** 2 - 1)))
    assert weighted.z / target.exact.z == pytest.approx(2)


def test_a_part_of_f_that_the_target_never_reaches_does_not_make_it_unknown():
    assert mc.Target.from_formula("exp(-((x-1e6)/1e-3)^2)").exact.expectation("x") == pytest.approx(1e6)


def test_an_f_that_is_undefined_on_the_target_is_refused():
    with pytest.raises(mc.InputError, match="undefined"):
        mc.catalogue_target("normal").exact.expectation("log(x)")


@pytest.mark.parametrize(
    ("text", "bounds", "message"),
    [
        ("1", None, "no finite integral"),
        ("exp(-x)", None, "x goes to -∞"),
        ("exp(x^2)", None, "finite integral"),
        ("exp(exp(x))", POSITIVE, "finite integral"),
        ("1/x", (1, None), r"x goes to \+∞"),
        ("1/x", UNIT, "near x = 0"),
        ("1/(1-x)", UNIT, "near x = 1"),
        ("exp(1/x)", UNIT, "finite integral"),
        ("exp(-x^2)/(x-3)^2", None, "near x = 3"),
        ("1/sqrt(1+x^2)", None, "no finite integral"),
        ("sin(x)^2", None, "no finite integral"),
        ("exp(-x^2) + 1e-9", None, "no finite integral"),
        ("x^500*(1-x)^700", None, "no finite integral"),
        ("x*exp(-x^2)", None, "negative at x = -"),
        ("sin(x)", (0, 4), "negative at x = 3"),
        ("x*exp(-x)", None, "negative at x = -"),
        ("-x^2/2", None, "negative.*logarithm"),
        ("exp(-x^2) - 0.001*exp(-(x-500)^2)", None, "negative at x = 500"),
        ("0", None, "zero or undefined everywhere"),
        ("x - x", UNIT, "zero or undefined everywhere"),
        ("(x>1)*(x<0)", None, "zero or undefined everywhere"),
        ("sqrt(-1-x^2)", None, "zero or undefined everywhere"),
        ("(x>100) > 100x^x", None, "zero or undefined everywhere"),
        ("x > 2", UNIT, "zero or undefined everywhere"),
    ],
)
def test_what_is_no_density_is_refused_with_the_reason(text, bounds, message):
    with pytest.raises(mc.InputError, match=message):
        mc.Target.from_formula(text, bounds)


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("exp(-x^2)*sin(1e7x)^2", None),
        ("exp(-(x-1e9)^2/1e-12)", None),
        ("1/(x*log(x)^2)", (2, None)),
        ("1/log(1+x)", UNIT),
    ],
)
def test_what_is_beyond_quadrature_is_called_unknown_and_can_still_be_sampled(text, bounds):
    target = mc.Target.from_formula(text, bounds)
    assert not target.has_exact
    with pytest.raises(mc.ExactUnknown):
        _ = target.exact
    assert np.isfinite(target.log_density(target.start)).all()
    assert np.diff(target.plot_range) > 0


@pytest.mark.parametrize(
    ("text", "modes", "weights"),
    [
        ("exp(-x^2)", [0], [1]),
        ("1/(1+(x-7)^2)", [7], [1]),
        ("exp(-x^2) + 0.8exp(-(x-2)^2)", [0.03], [1]),
        ("exp(-(x+50)^2) + 3exp(-(x-9000)^2)", [-50, 9000], [0.25, 0.75]),
        ("exp(-x^2/2) + 10*exp(-200*(x-6)^2)", [0, 6], [2 / 3, 1 / 3]),
    ],
)
def test_modes_and_their_weights(text, modes, weights):
    target = mc.Target.from_formula(text)
    assert target.exact.modes[:, 0] == pytest.approx(modes, abs=0.01)
    assert target.exact.mode_weights == pytest.approx(weights, abs=1e-6)
    assert list(target.exact.mode_of(modes)) == list(range(len(modes)))
    assert target.plot_range[0, 0] < modes[0] <= modes[-1] < target.plot_range[0, 1]


@pytest.mark.parametrize(
    ("text", "support"),
    [("exp(-x^2)", [-np.inf, np.inf]), ("exp(-x)*(x>0)", [0, np.inf]), ("sqrt(4-(x-9)^2)", [7, 11])],
)
def test_support(text, support):
    assert mc.Target.from_formula(text).support[0] == pytest.approx(support)


def test_a_python_callable_has_exact_answers_too():
    narrow = mc.Target(lambda x: -((x[0] - 300) ** 2) / 2e-6)
    assert (narrow.exact.mean, narrow.exact.variance) == pytest.approx((300, 1e-6))
    underflowing = mc.Target(lambda x: math.log(math.exp(-(x[0] ** 2))))
    assert underflowing.exact.variance == pytest.approx(0.5)
    edged = mc.Target(lambda x: 2 * math.log(x[0] - 5) - x[0] if x[0] > 5 else -math.inf)
    assert (edged.exact.mean, edged.exact.variance) == pytest.approx((8, 3))
