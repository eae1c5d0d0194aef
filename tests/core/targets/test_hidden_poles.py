"""Integrals that are infinite, although floating point makes them look finite; and their harmless kin."""

from math import exp, log, pi, sqrt

import numpy as np
import pytest

import mcmc_core as mc
from mcmc_core.targets.language.ranges import value_range
from mcmc_core.targets.language.terms import OPERATIONS, Evaluator, apply, variable

POSITIVE, UNIT = (0, None), (0, 1)


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        # switched off by a comparison whose sides round to the same number
        ("(1+x > 1)/x", UNIT),
        ("where(log(1+x) > 0, 1/log(1+x), 0)", UNIT),
        ("(cos(x) < 1)/x^2", UNIT),
        ("(1+x > 1)*(1 + 1e-40/x^2)", UNIT),
        ("tanh(x) < 1", POSITIVE),
        ("x + 1 > x", POSITIVE),
        ("(tanh(y) < 1)*exp(-x)", POSITIVE),
        # by cancellation
        ("(1 - cos(x))/x^3", UNIT),
        ("(1 - tanh(x))*exp(2x)", POSITIVE),
        ("log(1 + 1/x)", (1, None)),
        ("log(1 + 1/x^2)", None),  # in the variance only
        # by underflow or overflow
        ("x*exp(-x) > 0", POSITIVE),
        ("erfc(x)*exp(x^2)", POSITIVE),
        ("tanh(exp(x)/exp(x))", POSITIVE),
    ],
)
def test_what_rounding_decides_has_no_exact_answer(text, bounds):
    with pytest.raises(mc.ExactUnknown, match="rounding"):
        _ = mc.Target.from_formula(text, bounds).exact


def test_rounding_in_f_leaves_its_expectation_unknown():
    with pytest.raises(mc.ExactUnknown, match="rounding"):
        mc.catalogue_target("uniform").exact.expectation("(1+x > 1)/x")


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("exp(-x^2) + 1e-100", "goes to -∞"),
        ("exp(-x^2)*(1 + 1e-20/(x-1)^2)", "near x = 1"),
        ("exp(-x^2)/(x-30)^2", "near x = 30"),
        ("exp(-x^2)/cos(x/20)^2", "near x = -?31.4159"),
        ("exp(-x^2)*|tan(x/5)|", "near x = -?7.85398"),
        ("exp(-x^2)/(1 + cos(x/3))", "near x = -?9.42478"),
        ("exp(-x^2)/mod(x+10, 20)", "near x = -?10"),
        ("exp(-x^2-y^2) + 1e-60", "goes to -∞"),
        ("exp(-x^2-y^2)/cos(y/20)^2", "near y = -?31.4159"),
    ],
)
def test_a_pole_or_a_floor_is_refused_however_faint(text, where):
    with pytest.raises(mc.InputError, match=f"no finite integral.*{where}"):
        mc.Target.from_formula(text)


@pytest.mark.parametrize(
    ("text", "bounds", "z"),
    [
        ("(1 - cos(x))/x^2", None, pi),
        ("log(1 + exp(-x))", POSITIVE, pi**2 / 12),
        ("1 - sigmoid(x)", POSITIVE, log(2)),
        ("1 - erf(x)", POSITIVE, 1 / sqrt(pi)),
        ("tanh(x+3) - tanh(x-3)", None, 12),
        ("(sin(x) - x*cos(x))^2/x^6", (0, 200), pi / 15),
        ("3^floor(x)/gamma(floor(x) + 1)", POSITIVE, exp(3)),
        ("mod(floor(x), 2)", (0, 6), 3),
        ("floor(2*min(x, 1))", (0, 3), 4.5),
        ("max(x, 1) > 1", (0, 3), 2),
        ("1/sqrt(1 - x^2 - y^2)", None, 2 * pi),
    ],
)
def test_rounding_that_does_not_matter_is_let_pass(text, bounds, z):
    assert mc.Target.from_formula(text, bounds).exact.z == pytest.approx(z, rel=5e-5)


ARITY = dict.fromkeys(OPERATIONS, 1) | {"where": 3}
ARITY |= dict.fromkeys("add sub mul div scale less at_most log_add log_sub pow atan2".split(), 2)  # noqa: SIM905


@pytest.mark.parametrize("operation", OPERATIONS)
def test_every_operation_stays_within_its_range(operation):
    rng = np.random.default_rng(0)
    ends = np.sort(
        rng.normal(size=(2, 3, 500)) * 10 ** rng.uniform(-2, 1, 500) + rng.normal(size=(3, 500)), axis=0
    )
    term = apply(operation, *map(variable, range(ARITY[operation])))
    least, greatest = value_range(term, *zip(*ends, strict=True))
    inside = ends[0, :, None] + rng.random((3, 50, 500)) * (ends[1] - ends[0])[:, None]
    values = Evaluator(term).at(*inside)[0]
    assert not (values < least - 1e-12).any()
    assert not (values > greatest + 1e-12).any()
    assert np.isfinite(greatest).any() or operation == "digamma"


@pytest.mark.parametrize(("centre", "frequency"), [(-27.3, 0.3), (4.1, 5), (3000, 2)])
def test_a_wave_far_from_0_is_not_pruned_away(centre, frequency):
    target = mc.Target.from_formula(f"exp(-(x - {centre!r})^2/2)*(1 + cos({frequency!r}*(x - {centre!r})))")
    assert target.exact.z == pytest.approx(sqrt(2 * pi) * (1 + exp(-(frequency**2) / 2)), rel=1e-7)
