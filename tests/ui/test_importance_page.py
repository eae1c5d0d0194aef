import math

import pytest

from mcmc_ui.result import compute
from mcmc_ui.scenes.importance import TOPIC

# (settings, exact mean)
AWKWARD = [
    ({"formula": "x^500*(1-x)^700", "low": 0, "high": 1}, 501 / 1202),
    ({"formula": "1000 - (x-3)^2", "log_density": True}, 3),
    ({"formula": "exp(-((x-1e6)/1e-3)^2)"}, 1e6),
    ({"formula": "exp(-x/1e-6)*(x>0)"}, 1e-6),
    ({"formula": "exp(-|x|/1e6)"}, 0),
    ({"formula": "(x>0)*(x<1) + (x>20)*(x<21)"}, 10.5),
    ({"formula": "sin(x)^2*exp(-x/5)*(x>0)"}, (25 + 3.96 / 4.04**2) / (5 - 0.2 / 4.04)),
]


@pytest.mark.parametrize(("raw", "mean"), AWKWARD)
@pytest.mark.parametrize(
    ("slug", "key", "more"),
    [
        ("importance", "estimate", {"proposal": "cauchy"}),
        ("importance", "mean", {"proposal": "student", "view": "resample"}),
        ("rejection", "mean", {"proposal": "cauchy"}),
        ("monte-carlo", "estimate", {"view": "expectation", "f": "x"}),
    ],
)
def test_awkward_targets_give_the_right_mean_on_all_three_pages(result_of, slug, key, more, raw, mean):
    result = result_of(slug, target="formula", **raw, **more)
    assert result.numbers[key].estimate.errors_from(mean) < 4
    assert result.numbers[key].exact == pytest.approx(mean, rel=1e-7)
    assert result.notes[0].kind == "good"


@pytest.mark.parametrize("raw", [{}, {"small_k": True}, {"view": "weights"}, {"view": "resample"}])
def test_a_target_beyond_quadrature_is_still_sampled(result_of, raw):
    slug = "importance" if "view" in raw else "rejection"
    result = result_of(slug, target="formula", formula="exp(-x^2)*(1+sin(1e5x))", **raw)
    mean = result.numbers.get("mean") or result.numbers["estimate"]
    assert not result.run.run.target.has_exact and math.isnan(mean.exact_value)
    assert mean.estimate.errors_from(0) < 4


def test_plain_weights_give_z_times_the_mean(result_of):
    numbers = result_of("importance", plain=True, repeat=True).numbers
    assert numbers["average"].estimate.errors_from(27.74329108) < 4
    assert numbers["average_correct"].estimate.errors_from(7) < 4


def test_a_narrow_proposal_gets_no_error_bar_and_an_offer_that_works(result_of):
    result = result_of("importance", width=0.2)
    assert math.isnan(result.numbers["estimate"].estimate.standard_error) and result.notes[0].kind == "bad"
    assert result_of("importance", **result.notes[0].button.changes).notes[0].kind == "good"


def test_the_rare_event_is_rescued_by_plain_weights_alone(result_of):
    rescued, spoiled = (result_of("importance", view="rare", normalise=on) for on in (False, True))
    estimate = rescued.numbers["estimate"]
    assert estimate.estimate.standard_error / estimate.exact == pytest.approx(0.021, abs=0.002)
    assert [result.notes[0].kind for result in (rescued, spoiled)] == ["good", "bad"]
    assert spoiled.numbers["gain"].measured < 1 < 6900 < rescued.numbers["gain"].measured


@pytest.mark.parametrize("n_picks", [1000, 10_000])
def test_picks_are_called_copies_only_if_most_are(n_picks):
    result = compute(TOPIC, TOPIC.settings(view="resample", target="cauchy", n_picks=n_picks))
    are_copies = result.numbers["distinct"].measured < n_picks / 2
    assert are_copies == (n_picks == 10_000) == any("copies" in note.text for note in result.notes)
