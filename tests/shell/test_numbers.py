import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mcmc_core import Comparison, Estimate
from mcmc_core.comparison import significant


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (0.05123, "0.0512"),
        (-3.6, "−3.6"),
        (12345.6, "12,346"),
        (3.167e-5, "3.17×10⁻⁵"),
        (999.96, "1,000"),
        (1e12, "1×10¹²"),
        (-0.0, "0"),
        (100, "100"),
    ],
)
def test_numbers_as_people_write_them(number, text):
    assert significant(number) == text


@given(st.floats(-1e300, 1e300, allow_subnormal=False), st.integers(1, 9))
def test_the_written_number_is_the_number(number, digits):
    text = (
        significant(number, digits)
        .translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ","))
        .replace("×10", "e")
    )
    assert float(text) == pytest.approx(number, rel=0.51 * 10.0 ** (1 - digits), abs=0)


@pytest.mark.parametrize(
    ("comparison", "text"),
    [
        (
            Comparison("Mean", Estimate(1000000.0123, 0.002), 1e6),
            "Mean: 1,000,000.012 ± 0.002 (exact: 1,000,000)",
        ),
        (Comparison("Mean", 2.0, math.nan), "Mean: 2 (exact: does not exist)"),
        (Comparison("Rate", Estimate(0.25, 0.01), 0.2592, percent=True), "Rate: 25% ± 1% (exact: 25.92%)"),
        (Comparison("Rate", 0.999998), "Rate: 0.999998"),
        (Comparison("ESS", math.nan, missing="stuck"), "ESS: stuck"),
    ],
)
def test_a_comparison_in_words(comparison, text):
    assert str(comparison) == text


def test_only_a_gap_of_many_standard_errors_is_a_disagreement():
    assert Comparison("", Estimate(1.0, 0.1), 1.5).disagrees
    assert not Comparison("", Estimate(1.0, 0.1), 1.3).disagrees
    assert not Comparison("", Estimate(1.0), 9.0).disagrees
    assert not Comparison("", Estimate(1.0, 0.1), 9.0, "upper bound").disagrees
    assert Estimate(0.0, 0.0).disagrees_with(3e-5)
    assert not Estimate(0.1 + 0.2, 0.0).disagrees_with(0.3)
