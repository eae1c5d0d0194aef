import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import mcmc_core as mc

BIMODAL = "0.3*exp(-0.2*x^2) + 0.7*exp(-0.2*(x-10)^2)"
NORMAL = "exp(-x^2/2)"
ROOT_2PI = math.sqrt(2 * math.pi)


def target(text):
    return mc.Target.from_formula(text)


@pytest.mark.parametrize("proposal", [mc.Normal(5, 6), stats.norm(5, 6), stats.Normal(mu=5, sigma=6)])
def test_the_lectures_envelope(proposal):
    envelope = mc.tight_envelope(target(BIMODAL), proposal)
    assert envelope.k == pytest.approx(15.28936345, rel=1e-8)
    assert envelope.touch == pytest.approx(10.37313426, abs=1e-5)


CLOSED_FORMS = [
    (NORMAL, mc.Normal(), ROOT_2PI),  # the ratio is constant: only rounding varies
    (NORMAL, mc.Cauchy(), 2 * math.pi * math.exp(-0.5)),
    (NORMAL, stats.laplace(), 2 * math.exp(0.5)),
    (NORMAL, mc.Normal(1, 1.01), 1.01 * ROOT_2PI * math.exp(0.5 / (1.01**2 - 1))),  # touches at -50
    ("exp(-x^2/2)*(1+sin(3x)^2)", mc.Normal(), 2 * ROOT_2PI),  # ripples for ever
    ("1/(1+x^2)", mc.Cauchy(0, 0.5), 2 * math.pi),  # touches only at infinity
    ("1/(1+x^2)", stats.cauchy(1, 1), math.pi * (3 + math.sqrt(5)) / 2),
    ("exp(-|x|)", stats.laplace(), 2.0),  # SciPy's logpdf underflows at 745
    ("exp(-|x|)", stats.logistic(), 4.0),  # a cusp
    ("exp(-|x|^0.5)", mc.StudentT(1, 0, 100), 100 * math.pi),
    ("exp(-x)*(x>0)", stats.expon(scale=2), 2.0),  # at an edge
    ("exp(-x)*(x>0)*(x<12)", stats.expon(scale=0.5), 0.5 * math.exp(12)),  # lighter tails, cut off in time
    ("x^2*exp(-x)*(x>0)", stats.expon(scale=3), 27 * math.exp(-2)),
    ("x^2*exp(-x)*(x>0)", stats.gamma(3), 2.0),
    ("x^(-0.5)*exp(-x)*(x>0)", stats.gamma(0.5, scale=2), math.sqrt(2 * math.pi)),  # matching poles
    ("(|x|<1)/sqrt(1-x^2)", stats.arcsine(-1, 2), math.pi),
    ("(x>0.1)*(x<0.8)", stats.uniform(0.1, 0.7), 0.7),  # 0.1 + 0.7 rounds to below 0.8
    ("(x>0)*(x<1)*(1+9*(x>0.3)*(x<0.301))", mc.Uniform(), 10.0),
    ("exp(-x^2/2) + 5*exp(-(x-1)^2/1e-8)", mc.Normal(), ROOT_2PI * (1 + 5 * math.exp(0.5))),  # a needle
    ("(x>0)*(x<1) + (x>2)*(x<3)", mc.Mixture([mc.Uniform(0, 1), mc.Uniform(2, 3)], [1, 3]), 4.0),
    ("|x|<pi", stats.vonmises(1, 2), 1 / stats.vonmises(1).pdf(math.pi)),
    ("x^2*exp(-|x|)", stats.dgamma(3), 4.0),  # both are 0 at 0
]


@pytest.mark.parametrize(("text", "proposal", "k"), CLOSED_FORMS)
def test_the_tight_k_matches_its_closed_form(text, proposal, k):
    assert mc.tight_envelope(target(text), proposal).k == pytest.approx(k, rel=1e-6)


NO_ENVELOPE = [
    ("1/(1+x^2)", mc.Normal(0, 100), "tails"),
    ("1/(1+x^2)", mc.StudentT(1.05, 0, 10), "tails"),
    ("1/(1+x^2)", stats.laplace(0, 50), "tails"),
    ("log(2+x^2)/(1+x^2)", mc.Cauchy(), "tails"),  # unbounded only like a logarithm
    (NORMAL, mc.Normal(0, 0.999), "tails"),
    (NORMAL, mc.Normal(0.001, 1), "tails"),
    (BIMODAL, mc.Normal(5, 1.5), "tails"),
    ("exp(-|x|)", mc.Normal(0, 1000), "tails"),  # the ratio falls until x = 1e6
    ("exp(-x^2/2) + 1e-12/(1+x^2)", mc.Normal(0, 5), "tails"),
    ("x^0.1*exp(-x)*(x>0)", stats.laplace(), "tails"),
    ("exp(-log(x)^2/2)/x*(x>0)", stats.expon(scale=20), "tails"),
    (NORMAL, stats.gumbel_r(0, 5), "tails"),
    (NORMAL, mc.Uniform(-50, 50), "support"),
    (NORMAL, stats.expon(-3, 5), "support"),
    (NORMAL, stats.vonmises(1), "support"),  # its logpdf repeats beyond the turn that it draws from
    ("x^3*exp(-x)*(x>0)", stats.exponpow(2.7), "support"),  # even log q overflows
    ("(x>0)*(x<1)", mc.Uniform(0, 0.999999), "support"),
    ("(x>0)*(x<1)", mc.Mixture([mc.Uniform(0, 0.3), mc.Uniform(0.3000001, 1)]), "support"),
    ("(x>0)*(x<3)", stats.rv_histogram(([1, 0, 1], [0, 1, 2, 3]), density=True)(), "support"),
    ("x^(-0.5)*exp(-x)*(x>0)", mc.Cauchy(), "pole"),
    ("x^(-0.01)*(x>0)*(x<1)", mc.Uniform(), "pole"),
    ("(1-x)^(-0.2)*(x>0)*(x<1)", mc.Uniform(), "pole"),
    ("-log(x)*(x>0)*(x<1)", mc.Uniform(), "pole"),
    ("|x-1.234|^(-0.1)*exp(-x^2/2)", mc.Cauchy(), "pole"),
    ("exp(-x)*(x>0)", stats.gamma(1.1, scale=2), "pole"),
    ("exp(-x)*(x>0)", stats.lognorm(2), "pole"),
    ("(x>0)*(x<1)", stats.triang(0.5), "pole"),
    (NORMAL, stats.dgamma(2, loc=0.7), "pole"),
]


@pytest.mark.parametrize(("text", "proposal", "cause"), NO_ENVELOPE)
def test_an_unbounded_ratio_is_refused(text, proposal, cause):
    with pytest.raises(mc.NoEnvelopeError, match="No k is large enough") as refusal:
        mc.rejection_sample(target(text), proposal, rng=0)
    assert refusal.value.cause == cause


@given(
    st.floats(-6, 6), st.floats(-1000, 1000), st.floats(-3, 3), st.floats(1.05, 30), st.floats(-1000, 1000)
)
def test_any_two_normals_at_any_scale(exponent, place, shift, ratio, log_height):
    sd = 10**exponent
    mean = place * sd
    bell = mc.Target.from_formula(f"({log_height!r}) - ((x - ({mean!r}))/{sd!r})^2/2", log=True)
    log_k = log_height + math.log(ratio * sd * ROOT_2PI) + shift**2 / (2 * (ratio**2 - 1))
    assert mc.tight_envelope(bell, mc.Normal(mean + shift * sd, ratio * sd)).log_k == pytest.approx(
        log_k, abs=1e-7
    )
    with pytest.raises(mc.NoEnvelopeError):
        mc.tight_envelope(bell, mc.Normal(mean + shift * sd, sd / ratio))


@given(st.floats(0.5, 3), st.floats(0.9, 1.1), st.floats(-6, 6))
def test_a_jump_is_not_a_pole(middle, share, exponent):
    unit = 10**exponent
    t = f"((x - {middle * unit!r})/{middle * share * unit!r})"  # its left edge is blurred by rounding
    ledge = target(f"(|{t}| < 1)*(2 - {t}) + 0.01*exp(-{t}^2)")
    proposal = mc.Cauchy(2 * middle * unit, middle * unit)
    k = (3 + 0.01 / math.e) * math.pi * middle * unit * (1 + (1 + share) ** 2)
    assert mc.tight_envelope(ledge, proposal).k == pytest.approx(k, rel=1e-6)


def test_a_callable_that_underflows_is_judged_by_its_trend():
    bell = mc.Target(lambda x: np.log(np.exp(-(x[0] ** 2) / 2)))
    assert mc.tight_envelope(bell, mc.Normal()).k == pytest.approx(ROOT_2PI, rel=1e-6)
    with pytest.raises(mc.NoEnvelopeError, match="tails"):
        mc.tight_envelope(bell, mc.Normal(0, 0.99))


def test_several_dimensions():
    bell = mc.Target(lambda x: -x @ x / 2, dim=3)
    envelope = mc.tight_envelope(bell, stats.multivariate_normal([1, 0, 0], 4))
    assert envelope.k == pytest.approx((2 * ROOT_2PI) ** 3 * math.exp(1 / 6), rel=1e-6)
    too_narrow_on_a_diagonal = stats.multivariate_normal([0, 0], [[9, 8.05], [8.05, 9]])
    with pytest.raises(mc.NoEnvelopeError, match="tails"):
        mc.tight_envelope(target("exp(-(x^2+y^2)/2)"), too_narrow_on_a_diagonal)
