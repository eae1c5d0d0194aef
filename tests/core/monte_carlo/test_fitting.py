import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcmc_core as mc

BIMODAL = mc.catalogue_target("bimodal")


def test_the_lectures_target_gets_the_lectures_proposal():
    assert mc.fitted_proposal(BIMODAL) == mc.Normal(5, 6)
    assert mc.fitted_bells(BIMODAL).tolist() == [[0.3, 0, 2], [0.7, 10, 2]]


def test_what_is_given_is_kept():
    assert mc.fitted_proposal(BIMODAL, "student", centre=1, scale=2, stretch=3) == mc.StudentT(3, 1, 6)
    assert mc.fitted_proposal(BIMODAL, "uniform", centre=1, scale=2) == mc.Uniform(-1, 3)


@given(st.floats(-6, 6), st.floats(-1000, 1000), st.sampled_from(["normal", "student", "cauchy", "mixture"]))
def test_a_fitted_proposal_is_efficient_at_any_scale(exponent, place, family):
    sd = 10**exponent
    bell = mc.Target.from_formula(f"exp(-((x - ({place * sd!r}))/{sd!r})^2/2)")
    assert mc.rejection_sample(bell, mc.fitted_proposal(bell, family), 1).z_over_k > 0.4


def test_a_uniform_fits_a_bounded_target_exactly():
    assert mc.fitted_proposal(mc.Target.from_formula("x", bounds=(0.1, 0.8)), "uniform") == mc.Uniform(
        0.1, 0.8
    )


@pytest.mark.parametrize(
    "arguments",
    [
        {"family": "gamma"},
        {"scale": 0},
        {"stretch": -1},
        {"family": "mixture", "bells": [[1, 0]]},
        {"centre": "a"},
    ],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(mc.InputError):
        mc.fitted_proposal(BIMODAL, **arguments)
