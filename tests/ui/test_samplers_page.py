"""The replays show the run's own numbers, frame by frame."""

import numpy as np
import pytest

from mcmc_ui.scenes.samplers import race, replay
from mcmc_ui.scenes.samplers.film import Film
from mcmc_ui.scenes.samplers.settings import SAMPLERS


def slots_of(result):
    scene = replay.scene(result.settings, result.run)
    values = {name: np.asarray(slot.values) for name, slot in scene.slots.items() if hasattr(slot, "values")}
    return values, np.array([caption.words for caption in scene.captions])[scene.caption[1:]]


def test_slow_steps_get_a_frame_for_each_phase_and_others_their_last():
    film = Film(np.array([3, 100, 30, 5]), slow_from=2)
    assert film.ends.tolist() == [1, 101, 131, 132]
    assert film.phase.tolist() == [2, *range(100), *range(30), 4]


@pytest.mark.parametrize("sampler", SAMPLERS)
@pytest.mark.parametrize("target", ["funnel", "gamma", "islands"])
@pytest.mark.parametrize("step_size", [0.001, 100])
def test_every_replay_survives_a_hopeless_step_size(result_of, sampler, target, step_size):
    result = result_of(
        "samplers", sampler=sampler, target=target, tuned=False, step_size=step_size, n_steps=40
    )
    assert result.n_steps >= 40
    assert result.notes[0].kind != "good"


@pytest.mark.parametrize("sampler", ["adaptive", "evolution", "tempering", "mala", "hmc"])
def test_each_decision_on_screen_follows_from_its_formula(result_of, sampler):
    slots, words = slots_of(result_of("samplers", sampler=sampler, n_steps=300, slow_from=100))
    is_decision = np.char.find(words, "A = <<A>>") >= 0
    assert ((slots["u"] < slots["A"]) == (np.char.find(words, "<<u>> < A") >= 0))[is_decision].all()
    log_ratio = (
        slots["gain"] if sampler == "hmc" else slots["new_p"] - slots["old_p"] + slots.get("hastings", 0)
    )
    if sampler == "tempering":
        log_ratio *= np.where(np.char.find(words, "swap") >= 0, 1 / slots["cold"] - 1 / slots["hot"], 1)
    assert is_decision.sum() > 250  # a divergent path has a caption of its own
    assert slots["A"][is_decision] == pytest.approx(np.exp(np.minimum(log_ratio, 0))[is_decision])


def test_estimates_leave_out_the_warm_up(result_of):
    result = result_of("samplers", sampler="nuts", n_steps=600, warm_up=200)
    run = result.run[0]
    assert run.n_adapt == 200
    assert result.numbers["mean_y"].estimate.value == pytest.approx(run.draws[0, 200:, 1].mean())


def test_a_missed_mode_is_named_and_tempering_offered(result_of):
    note = result_of("samplers", sampler="nuts", target="modes").notes[0]
    assert note.kind == "bad" and "missed 2 of the 3 modes" in note.text
    cured = result_of("samplers", target="modes", n_steps=10_000, **note.button.changes)
    assert cured.numbers["mode_2"].estimate.value == pytest.approx(0.2, abs=0.06)


@pytest.mark.parametrize("sampler", ["nuts", "slice"])
def test_between_islands_a_population_is_offered_since_heat_does_nothing(result_of, sampler):
    note = result_of("samplers", sampler=sampler, target="islands").notes[0]
    assert "missed 1 of the 2 modes" in note.text and "tempering" not in note.text
    cured = result_of("samplers", target="islands", **note.button.changes)
    assert cured.numbers["mode_1"].estimate.value == pytest.approx(0.5, abs=0.1)


def banana(x, y):
    return -(x**2) / 2 - 2 * (y - x**2 / 2) ** 2


def test_the_slices_height_and_comparisons_are_as_written(result_of):
    slots, words = slots_of(result_of("samplers", sampler="slice", n_steps=60, slow_from=20))
    is_height = np.char.find(words, "draw a height") >= 0
    is_off = np.char.find(words, "off the slice") >= 0
    assert is_height.any() and is_off.any()
    assert ((slots["p"] < slots["h"]) == is_off)[~is_height].all()
    assert slots["top"][is_height] == pytest.approx(banana(slots["here_0"], slots["here_1"])[1:][is_height])
    assert (slots["share"] < 0).all()


@pytest.mark.parametrize("sampler", ["hmc", "nuts"])
def test_the_flick_shows_the_energy_of_its_point_and_momentum(result_of, sampler):
    slots, _ = slots_of(result_of("samplers", sampler=sampler, n_steps=60))
    kinetic = (slots["r_0"] ** 2 + slots["r_1"] ** 2) / 2
    assert slots["H"] == pytest.approx(kinetic - banana(slots["old_0"], slots["old_1"]))


def test_nuts_names_a_u_turn_exactly_when_a_product_on_screen_is_negative(result_of):
    slots, words = slots_of(result_of("samplers", sampler="nuts", n_steps=300, slow_from=200))
    has_turned = np.minimum(slots["minus"], slots["plus"]) < 0
    says_so, goes_on = (np.char.find(words, text) >= 0 for text in ("U-turn", "move apart"))
    assert has_turned[says_so].all() and goes_on.any() and not has_turned[goes_on].any()


def test_the_winners_fraction_equals_its_result_and_no_axis_moves_with_the_budget(result_of):
    results = [result_of("samplers", view="race", budget=budget) for budget in (1_000, 3_000)]
    short, long = (race.scene(result.settings, result.run) for result in results)
    assert short.slots[f"ess_{results[0].run.winner}"] / 1_000 == short.slots["best"]
    assert [(p.x, p.y) for p in short.panels] == [(p.x, p.y) for p in long.panels]
