"""The formula language: what it reads and refuses, and that both evaluators agree with plain Python."""

import math
from math import cos, e, exp, log, pi, sin, sqrt

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from latex2mathml.converter import convert

import mcmc_core as mc
from mcmc_core.compiled import kernel
from mcmc_core.targets.densities import TermDensity
from mcmc_core.targets.language import quantity
from mcmc_core.targets.language.functions import FUNCTIONS
from mcmc_core.targets.language.tokens import MAX_FORMULA_LENGTH
from mcmc_core.targets.program import gradient, log_density
from mcmc_core.targets.target import checked_bounds

X = 0.7


@kernel
def evaluate(program, x):
    slopes = np.empty(len(x))
    return log_density(program, x), gradient(program, x, slopes), slopes


def unchecked(text, log=False):
    """A target in x and y that need not have a finite integral."""
    density = mc.Formula(text, dim=2).quantity
    return mc.Target(TermDensity(quantity.exp(density) if log else density, checked_bounds(None, 2)), 2)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("exp(-x^2/2)*(1+sin(3x)^2)", exp(-(X**2) / 2) * (1 + sin(3 * X) ** 2)),
        ("e^(-|x|)", exp(-X)),
        ("x**2 * exp(-x) * (x>0)", X**2 * exp(-X)),
        ("1/(1+x²)", 1 / (1 + X**2)),
        ("X + 2X", 3 * X),
        ("z^2", X**2),
        ("θ(1−θ)", X * (1 - X)),
        ("-x^2", -(X**2)),
        ("e^-x^2 * 2", exp(-(X**2)) * 2),
        ("2^3^2", 512),
        ("1/2x", X / 2),
        ("2e-3x", 0.002 * X),
        ("2e^x", 2 * e**X),
        ("2pix", 2 * pi * X),
        ("xexp(-x)", X * exp(-X)),
        ("(x+1)(x-1)", X**2 - 1),
        ("x⁻¹", 1 / X),
        ("||x|-1|", 1 - X),
        ("|x||x-1|", X * (1 - X)),
        ("2|x(1-|x|)|", 2 * X * (1 - X)),
        ("sin^2(x) + cos²x", 1),
        ("sin 3x cos x", sin(3 * X) * cos(X)),
        ("√(2π)·x", sqrt(2 * pi) * X),
        ("np.exp(-x) * math.pi", exp(-X) * pi),
        ("p(x) = Exp[-x]", exp(-X)),
        ("y = x^2", X**2),
        (r"\frac{1}{\sqrt{2\pi}} e^{-x^2/2}", exp(-(X**2) / 2) / sqrt(2 * pi)),
        ("0 < x <= 0.7", 1),
        ("x < 0 or x > 0.5 and x ≥ 0.8", 0),
        ("if(x > 1, 5, ln(x))", log(X)),
        ("sqrt(-x)*(x<0) + 3", 3),
        ("(-x)^3", -(X**3)),
        ("x^0 + 0^x", 1),
    ],
)
def test_what_people_type(text, value):
    formula = mc.Formula(text)
    assert formula(X) == pytest.approx(value)
    assert convert(formula.latex).startswith("<math")


PLAIN = {
    **{name: getattr(math, name) for name in FUNCTIONS if hasattr(math, name)},
    "abs": abs,
    "min": min,
    "max": max,
    "sech": lambda a: 1 / math.cosh(a),
    "sigmoid": lambda a: 1 / (1 + exp(-a)),
    "sign": np.sign,
    "mod": lambda a, b: a % b,
    "where": lambda a, b, c: b if a > 0 else c,
}


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("point", [(0.37, 1.6), (-0.37, 3.0), (-1.6, -0.3)])
def test_every_function_with_its_logarithm_and_its_derivative(name, point):
    arguments = ["x", "y", "2"][: FUNCTIONS[name].__code__.co_argcount]
    text, point = f"{name}({', '.join(arguments)})", np.array(point)
    try:
        value = PLAIN[name](*[*point, 2][: len(arguments)])
    except ValueError:
        assert np.isnan(mc.Formula(text, dim=2)(point))
        assert unchecked(text).run(evaluate, point)[0] == -math.inf
        return
    assert mc.Formula(text, dim=2)(point) == pytest.approx(value)
    assert unchecked(text).density(point) == pytest.approx(max(value, 0))
    assert unchecked(f"-{text}").density(point) == pytest.approx(max(-value, 0))
    target = unchecked(text, log=True)
    assert target.run(evaluate, point)[0] == pytest.approx(value)
    if name != "pow" or point[0] > 0:
        assert target.run(evaluate, point)[2] == pytest.approx(differences(target, point), rel=1e-6, abs=1e-6)


def differences(target, point, step=1e-6):
    moves = step * np.eye(2)
    return (target.log_density(point + moves) - target.log_density(point - moves)) / (2 * step)


def _combined(parts):
    """Pairs of a formula and the same thing in plain Python."""
    unary = {"exp": exp, "sin": sin, "tanh": math.tanh, "cosh": math.cosh, "-": lambda a: -a, "abs": abs}
    binary = {"+": float.__add__, "-": float.__sub__, "*": float.__mul__, "/": float.__truediv__}
    return st.one_of(
        st.builds(
            lambda f, a: (f"({f}({a[0]}))", lambda p: unary[f](a[1](p))), st.sampled_from(list(unary)), parts
        ),
        st.builds(
            lambda a, k: (f"({a[0]}^{k})", lambda p: a[1](p) ** k), parts, st.sampled_from([2, 3, 5, -1, -2])
        ),
        st.builds(
            lambda op, a, b: (f"({a[0]}{op}{b[0]})", lambda p: binary[op](a[1](p), b[1](p))),
            st.sampled_from(list(binary)),
            parts,
            parts,
        ),
    )


LEAVES = [("x", lambda p: p[0]), ("y", lambda p: p[1]), ("2", lambda p: 2.0), ("0.3", lambda p: 0.3)]
EXPRESSIONS = st.recursive(st.sampled_from(LEAVES), _combined, max_leaves=8)
POINTS = st.sampled_from([(0.613, -1.171), (-0.829, 0.457), (1.377, 0.911), (-1.093, -0.541)])


@settings(max_examples=200)
@given(EXPRESSIONS, POINTS)
def test_random_formulas_and_their_gradients(expression, point):
    text, plain = expression
    try:
        value = plain(point)
    except (OverflowError, ZeroDivisionError):
        assume(False)
    assume(1e-4 < abs(value) < 1e4)
    target, point = unchecked(text if value > 0 else f"-{text}"), np.array(point)
    assert mc.Formula(text, dim=2)(point) == pytest.approx(value)
    compiled, again, slopes = target.run(evaluate, point)
    assert [compiled, again, target.log_density(point)] == pytest.approx([log(abs(value))] * 3, abs=1e-9)
    assert slopes == pytest.approx(target.gradient(point), abs=1e-9)
    assert slopes == pytest.approx(differences(target, point), rel=1e-4, abs=1e-5)


@pytest.mark.parametrize(
    ("text", "x", "log_p", "slope"),
    [
        ("exp(-(x-50)^2/2)", 0, -1250, 50),
        ("0.3*exp(-x^2) + 0.7*exp(-(x-10)^2)", 100, log(0.7) - 8100, -180),
        ("x^500*(1-x)^700", 0.01, 500 * log(0.01) + 700 * log(0.99), 50_000 - 700 / 0.99),
        ("exp(-x) - exp(-2x)", 1000, -1000, -1),
        ("1/cosh(x)", -2000, log(2) - 2000, 1),
        ("exp(-x^2)*(1 + sin(3x)^2)", 0, 0, 0),
        ("sqrt(x)*(x>0) + exp(x)", -3, -3, 1),
        ("exp(log(exp(-x^2) + exp(-x^4)))", 100, -10_000, -200),
    ],
)
def test_the_logarithm_is_taken_structurally(text, x, log_p, slope):
    target, point = unchecked(text), np.array([x, 0.0])
    compiled, _, slopes = target.run(evaluate, point)
    assert (compiled, target.log_density(point), slopes[0]) == pytest.approx((log_p, log_p, slope))


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("e^(-|x|)", r"{e}^{-\left|x\right|}"),
        ("1/2x", r"\frac{1}{2}\,x"),
        ("(x+1)/(x-1)", r"\frac{x + 1}{x - 1}"),
        ("(-x)^2", r"{\left(-x\right)}^{2}"),
        ("(x^2)^3", r"{\left({x}^{2}\right)}^{3}"),
        ("1-(x-2)", r"1 - \left(x - 2\right)"),
        ("x*-2*3", r"x\,\left(-2\right) \cdot 3"),
        ("2*(1/3)", r"2 \cdot \frac{1}{3}"),
        ("x/2/3", r"\frac{\frac{x}{2}}{3}"),
        ("2e-6^2", r"{\left(2\times 10^{-6}\right)}^{2}"),
    ],
)
def test_typesetting_keeps_the_meaning(text, latex):
    assert mc.Formula(text).latex == latex


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("exp(-x^2", "character 4 .*never closed"),
        ("exp(-x))", "character 8 .*no matching"),
        ("x +* 2", "character 4 .*missing"),
        ("x^", "At the end"),
        ("x2", "character 2 .*operator is missing"),
        ("0,3*exp(-x)", "character 2 .*decimals with a point"),
        ("exp(-0,5x)", "decimals with a point"),
        ("exp(-x/sigma)", "character 8 .*“sigma” is not a known name"),
        ("exp^(-x)", "argument in brackets"),
        ("sin^-1(x)", "argument in brackets"),
        ("sin⁻¹(x)", "ambiguous"),
        ("x + z", "both x and z"),
        ("1e999*x", "too large"),
        ("9^9^9^9", "infinite or undefined"),
        ("x/0", "divides by zero"),
        ("__import__('os').getcwd()", "not a known name"),
        ("x.real", "no meaning"),
        ("(" * 200 + "x" + ")" * 200, "nested"),
        ("sin " * 200 + "x", "brackets"),
        ("x" + "^x" * 400, "nested"),
        ("x" * (MAX_FORMULA_LENGTH + 1), "longer than"),
        (None, "must be text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_formula_is_told_where_and_why(text, message):
    with pytest.raises(mc.InputError, match=message):
        mc.Formula(text)


PIECES = [
    *"xxxx+-*/^()|,<>. 0129eπ²",
    "exp(",
    "log(",
    "sin(",
    "sqrt(",
    "1e300",
    "exp(-x^2)",
    "(x>0)",
    "gamma(",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=10), st.booleans())
def test_any_text_gives_a_usable_target_or_a_message(text, log):
    try:
        target = mc.Target.from_formula(text, (-2, 3), log=log)
    except mc.InputError:
        return
    assert np.isfinite(target.log_density(target.start)).all()
    assert np.isfinite(target.plot_range).all()


@pytest.mark.parametrize("joint", ["+", "*", "<", "/"])
def test_the_longest_formulas_need_no_deep_recursion(joint):
    assert np.isfinite(unchecked(joint.join("x" * 500), log=True).run(evaluate, np.ones(2))[0])


@pytest.mark.parametrize("text", ["e^-x^2/2", "2e^-2x * (x>0)", "e^3x", "1/2pi * exp(-x^2/2)"])
def test_what_people_mean_in_two_ways_is_not_guessed(text):
    with pytest.raises(mc.InputError, match="unclear"):
        mc.Formula(text)


def test_a_bare_condition_is_typeset_as_an_indicator():
    assert mc.Formula("0 < x < 1").latex.startswith(r"\mathbf{1}\left[")
