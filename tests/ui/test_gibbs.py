import numpy as np
import pytest

from mcmc_ui.course import CHAPTERS
from mcmc_ui.scenes.gibbs.side_by_side import VIEW
from mcmc_ui.topic import Pointer


def test_both_samplers_agree_with_the_exact_correlation(result_of):
    numbers = result_of("gibbs", correlation=-0.7).numbers
    for key, exact in (("correlation", -0.7), ("correlation_metropolis", -0.7), ("lag_one", 0.49)):
        assert numbers[key].exact == pytest.approx(exact)
        assert numbers[key].estimate.errors_from(exact) < 4


@pytest.mark.parametrize("target", ["gaussian", "ring"])
def test_the_mistake_is_called_wrong_even_where_the_correlation_cannot_show_it(result_of, target):
    correct, mistaken = result_of("gibbs", target=target, simultaneous=True).notes
    assert (correct.kind, mistaken.kind) == ("good", "bad")


def test_one_chain_on_an_island_is_not_trusted(result_of):
    verdict = result_of("gibbs", target="islands").notes[0]
    assert verdict.kind == "bad"
    assert "several chains" in verdict.text


def test_a_click_in_the_sea_starts_on_the_nearest_shore(result_of):
    settings, _ = CHAPTERS["gibbs"].topic.parse({"target": "islands"})
    run = result_of("gibbs", target="islands").run
    changes = VIEW.on_pointer(settings, run, Pointer("gibbs", np.array([[1.1, -0.3]])))
    assert (changes["start_x"], changes["start_y"]) == pytest.approx((1.1, 0.1), abs=0.15)
    assert result_of("gibbs", target="islands", **changes).run[1][0].starts[0, 1] == changes["start_y"]


def test_edited_data_move_the_regression_posterior(result_of):
    data = [[t, 5 - 2 * t] for t in range(-3, 4)]
    assert result_of("gibbs", target="regression", data=data).numbers["mean"].exact == pytest.approx(
        5, abs=0.01
    )


def test_a_formula_without_an_exact_answer_is_still_sampled(result_of):
    result = result_of("gibbs", target="formula", formula="exp(-|x-1e9|*1e4 - y^4)", n_sweeps=20)
    assert result.numbers["mean"].exact == "not known"


@pytest.mark.parametrize(("example", "kind"), [("correct", "good"), ("faulty", "bad")])
def test_check_my_draws_tells_the_examples_apart(result_of, example, kind):
    assert result_of("gibbs", view="check", example=example).notes[0].kind == kind
