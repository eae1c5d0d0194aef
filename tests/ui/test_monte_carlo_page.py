import pytest

import mcmc_core as mc


@pytest.mark.parametrize(
    ("raw", "key"),
    [
        ({"view": "cauchy"}, "cauchy"),
        ({"view": "expectation", "target": "cauchy", "f": "x"}, "estimate"),
        ({"view": "expectation", "target": "student", "f": "x^3"}, "estimate"),
        ({"view": "rare", "threshold": 7}, "estimate"),
    ],
)
def test_no_false_error_bar_reaches_the_screen(result_of, raw, key):
    result = result_of("monte-carlo", **raw)
    assert result.numbers[key].error_text == ""
    assert b"95% band" not in result.scene or raw["view"] == "cauchy"  # there, the normal draws have one
    assert result.notes[0].kind == "bad"


def test_the_default_average_has_its_exact_mean_and_spread(result_of):
    numbers = result_of("monte-carlo", view="expectation").numbers
    fourth_moment = 3 * 2.5**2 + 0.7 * (10**4 + 6 * 100 * 2.5)
    assert numbers["estimate"].exact == pytest.approx(72.5)
    assert numbers["sd"].exact == pytest.approx((fourth_moment - 72.5**2) ** 0.5)


def test_an_f_that_is_undefined_says_where(result_of):
    with pytest.raises(mc.InputError, match="undefined or too large at x = -"):
        result_of("monte-carlo", view="expectation", f="sqrt(x)")
