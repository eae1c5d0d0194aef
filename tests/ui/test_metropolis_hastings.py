import dataclasses

import numpy as np
import pytest

import mcmc_core as mc
from mcmc_ui.player import Histogram
from mcmc_ui.scenes.metropolis_hastings import TOPIC
from mcmc_ui.scenes.metropolis_hastings.settings import EXAMPLES
from mcmc_ui.settings import Upload
from mcmc_ui.state import PageState
from mcmc_ui.topic import Pointer


@pytest.fixture
def page(result_of):
    return lambda **settings: result_of("metropolis-hastings", **settings)


def scene_of(result):
    return TOPIC.view(result.settings).scene(result.settings, result.run)


def after(*changes):
    """The settings once a user has made these changes, one after another."""
    state = PageState(TOPIC, TOPIC.parse({})[0], "test")
    for change in changes:
        state.change(change)
    return dataclasses.asdict(state.settings)


def test_the_default_run_stands_beside_the_exact_answers(page):
    result = page()
    exact = {key: result.numbers[key].exact for key in ("acceptance", "mean", "variance", "tau")}
    assert exact == pytest.approx({"acceptance": 0.41834, "mean": 7, "variance": 23.5, "tau": 16.5}, rel=1e-4)
    assert result.notes[0].kind == "good"


@pytest.mark.parametrize("proposal", ["normal", "lognormal", "independence", "drift"])
def test_each_caption_tells_the_truth_about_its_step(page, proposal):
    scene = scene_of(page(target="gamma", proposal=proposal, sigma=2, n_steps=500, burn_in=50))
    slot = {name: value.values for name, value in scene.slots.items() if name != "remark"}
    log_ratio = slot["p_new"] - slot["p_now"][1:]
    if proposal != "normal":
        log_ratio = log_ratio - slot["q_there"] + slot["q_back"]
    assert np.exp(slot["A"]) == pytest.approx(np.exp(np.minimum(log_ratio, 0)), abs=1e-4)
    says_accepted = np.array(["accepted" in scene.captions[index].words for index in scene.caption[1:]])
    assert (says_accepted == (slot["u"] < np.exp(slot["A"]))).all()
    assert (says_accepted == (np.diff(slot["x"]) != 0)).all()


def test_the_histogram_holds_the_draws_after_the_burn_in(page):
    result = page(n_steps=1000, burn_in=100)
    layer = next(
        x for x in scene_of(result).panels[0].layers if isinstance(x, Histogram) and x.name == "draws"
    )
    counts = np.histogram(result.run[0].draws[0, 100:], layer.edges)[0]
    assert np.bincount(layer.bins, minlength=len(counts)).tolist() == counts.tolist()
    assert layer.born[0] == 101
    assert layer.area == pytest.approx(np.sqrt(5 * np.pi))


@pytest.mark.parametrize(
    ("mistake", "limit"),
    [("drop_rejected", 1.133), ("no_hastings", 2), ("redraw", 1.18), ("keep_burn_in", 0)],
)
def test_each_switch_sets_up_an_example_on_which_it_shows(page, mistake, limit):
    settings = after({"view": "mistakes"}, {"redraw": True}, {mistake: True})
    assert {name: settings[name] for name in EXAMPLES[mistake]} == EXAMPLES[mistake]
    result = page(**settings)
    assert result.numbers["limit"].measured == pytest.approx(limit, abs=1e-3)
    assert not result.numbers[settings["moment"]].disagrees
    # A kept burn-in widens its own error bar, so one run shows it only as too few effective draws.
    assert result.notes[0].kind == ("warning" if mistake == "keep_burn_in" else "bad")


def test_a_switch_leaves_a_users_own_problem_alone(page):
    settings = after({"view": "mistakes"}, {"target": "laplace"}, {"no_hastings": True})
    assert settings["target"] == "laplace"
    assert any("nothing changes" in note.text and note.button for note in page(**settings).notes)


@pytest.mark.parametrize(
    "formula", ["exp(-((x-5)/1e-6)^2/2)", "exp(-(x/1e6)^2/2)", "x^500*(1-x)^700*(x>0)*(x<1)"]
)
def test_a_typed_target_of_any_scale_gets_a_fitting_step(page, formula):
    result = page(**after({"target": "formula"}, {"formula": formula}))
    assert result.numbers["acceptance"].exact == pytest.approx(0.44, abs=0.02)
    assert not result.numbers["variance"].disagrees


def test_a_cauchy_mean_is_shown_as_not_existing(page):
    mean = page(target="cauchy").numbers["mean"]
    assert (mean.exact_text, mean.error_text) == ("does not exist", "")


def test_a_stuck_chain_gets_no_ess_and_a_way_out(page):
    settings = {"target": "coin", "sigma": 1000, "n_steps": 200, "burn_in": 10}
    result = page(**settings)
    assert result.numbers["ess"].value_text == "stuck"
    assert page(**settings | result.notes[0].button.changes(result.settings)).numbers["ess"].measured > 20


def test_a_click_outside_the_support_is_refused(page):
    result = page(target="exponential")
    click = TOPIC.view(result.settings).on_pointer
    assert click(result.settings, result.run, Pointer("target", np.array([[2.00004, 0.1]]))) == {"start": 2.0}
    with pytest.raises(mc.InputError, match="density is 0"):
        click(result.settings, result.run, Pointer("target", np.array([[-0.2, 0.1]])))


@pytest.mark.parametrize(("mistake", "kind"), [(None, "good"), ("redraw", "bad")])
def test_uploaded_draws_are_judged(page, mistake, kind):
    run = mc.metropolis_hastings(
        mc.catalogue_target("exponential"), n_steps=10_000, n_chains=2, rng=0, mistake=mistake
    )
    file = Upload.of("draws.csv", run.to_dataframe()[["chain", "x"]].to_csv(sep=";", decimal=",").encode())
    result = page(view="check", target="exponential", draws_file=file)
    assert result.notes[0].kind == kind
    assert "2 chains of 10,000 draws" in result.notes[-1].text


def test_a_mistake_that_hides_in_the_noise_is_not_called_trustworthy(result_of):
    hidden = result_of("metropolis-hastings", view="mistakes", keep_burn_in=True).notes
    assert [note.kind for note in hidden[:2]] == ["warning", "good"]
    edgeless = {"target": "formula", "formula": "exp(-x^2/2)", "redraw": True}
    assert "nothing changed" in result_of("metropolis-hastings", view="mistakes", **edgeless).notes[2].text
