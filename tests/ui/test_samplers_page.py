"""The replays show the run's own numbers, frame by frame."""

import numpy as np
import pytest

from mcmc_ui.scenes.samplers import replay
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
