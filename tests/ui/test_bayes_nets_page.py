import itertools
import math

import numpy as np
import pytest

import mcmc_core as mc
from mcmc_ui.player.scene import Scene
from mcmc_ui.player.wire import encode
from mcmc_ui.scenes.bayes_nets import TOPIC, editing
from mcmc_ui.scenes.bayes_nets.layout import HALF_BOX, lay_out
from mcmc_ui.scenes.bayes_nets.panels import network_panel
from mcmc_ui.scenes.bayes_nets.runs import build_network
from mcmc_ui.scenes.bayes_nets.steps import steps_of
from mcmc_ui.settings import Upload


def test_asia_is_right_by_default_and_the_mistake_gives_no_estimate(result_of):
    result = result_of("bayes-nets", network="asia", single_site=True)
    assert result.numbers["p_1"].exact == pytest.approx(0.6212528)
    assert result.numbers["p_1"].estimate.errors_from(0.6212528) < 4
    assert result.numbers["wrong"].value_text == "not mixed"
    assert "has not mixed" in result.notes[0].text


def test_a_gibbs_step_shows_the_product_behind_its_conditional():
    run = mc.sample_network(mc.preset_network("sprinkler"), {"wet grass": "yes"}, n_samples=400, rng=0)
    cloudy_and_dry = [
        step for step in steps_of(run, None) if step.block == (2,) and list(step.x[:2]) == [0, 0]
    ]
    yes, no = cloudy_and_dry[0].options
    assert (yes.text, no.text) == ("yes:  0.8 × 0.99", "no:  0.2 × 0.9")
    assert yes.probability == pytest.approx(0.792 / 0.972)


@pytest.mark.parametrize("method", ["rejection", "weighting", "gibbs"])
def test_any_stretch_can_be_replayed_and_its_numbers_reproduce_its_draws(method):
    run = mc.sample_network(mc.preset_network("asia"), {"xray": "yes"}, method, 8_000, rng=0)
    steps = steps_of(run, 1_234)
    draws = [step for step in steps if step.kind in ("draw", "match", "reject", "site")]
    assert 1_234 in {step.slots["number"] for step in draws}
    for step in draws:
        assert step.slots["low"] <= step.slots["u"] < step.slots["high"]
        taken = next(option for option in step.options if option.is_taken)
        assert taken.probability == pytest.approx(step.slots["high"] - step.slots["low"])
    for step in (step for step in steps if step.kind == "weighting"):
        assert math.exp(step.slots["weight"]) == pytest.approx([0.98, 0.05][step.x[run.net.number("either")]])
    assert steps[-1].n_counted == 8_000


def test_clicks_take_a_node_through_its_states_and_back():
    settings, _ = TOPIC.parse({"method": "ancestral"})
    seen = []
    for _ in range(3):
        settings, _ = TOPIC.parse(editing.observe_next_state(settings, build_network(settings), 2), settings)
        seen.append(settings.evidence)
    assert seen == [("rain = yes",), ("rain = no",), ()]
    assert settings.method == "rejection"


def test_an_edit_changes_the_table_and_the_last_state_takes_the_rest():
    settings, _ = TOPIC.parse({"table": "rain"})
    frame = editing.table(settings)
    frame.iloc[1, 0] = "1/3"
    edited, _ = TOPIC.parse({"edits": editing.with_edits(settings, frame)}, settings)
    np.testing.assert_allclose(build_network(edited).tables[2], [[0.8, 0.2], [1 / 3, 2 / 3]])
    frame.iloc[1, 0] = "1.5"
    with pytest.raises(mc.InputError, match="cloudy = no"):
        editing.with_edits(settings, frame)


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        (["wet grass = yes", "rain = no", "sprinkler = no"], "impossible"),
        (["snow = yes"], "no node 'snow'"),
        (["rain = hard"], "no state 'hard'"),
        (["rain = yes", "rain = no"], "two states"),
    ],
)
def test_bad_evidence_gets_its_cause_and_a_way_out(result_of, evidence, message):
    with pytest.raises(mc.InputError, match=message) as caught:
        result_of("bayes-nets", evidence=evidence)
    assert editing.remedy(None, caught.value).changes["evidence"] == []


@pytest.mark.parametrize(("name", "evidence"), [("alarm", "BP = LOW"), ("child", "CO2Report = >=7.5")])
def test_published_files_are_sampled_and_laid_out_without_overlap(result_of, shared_data, name, evidence):
    file = Upload.of(name, (shared_data / f"{name}.bif").read_bytes())
    result = result_of("bayes-nets", network="file", file=file, evidence=[evidence])
    assert result.notes[0].kind == "good"
    for a, b in itertools.combinations(lay_out(result.run[0].net).places, 2):
        assert (np.abs(a - b) > 2 * HALF_BOX).any()


def test_a_network_too_large_for_exact_inference_still_samples(result_of):
    text = "".join(f"variable n{i} {{ type discrete [2] {{ a, b }}; }}\n" for i in range(625))
    for i in range(625):
        parents = [f"n{j}" for j in (i - 25, i - 1 if i % 25 else -1) if j >= 0]
        text += f"probability (n{i} | {', '.join(parents)}) {{ default 0.3, 0.7; }}\n"
    result = result_of("bayes-nets", network="file", file=Upload.of("grid", text.encode()), n_samples=1_000)
    assert result.numbers["p_1"].exact == "too large to compute"
    assert result.numbers["p_1"].estimate.errors_from(0.3) < 4
    assert any("too large" in note.text for note in result.notes)


def test_a_sweep_replayed_alone_has_the_stretches_of_the_whole_run():
    run = mc.sample_network(mc.preset_network("asia"), {"xray": "yes"}, n_samples=200, rng=0)
    assert run.stretches(2, chain=1, first=30) == pytest.approx(run.stretches(32, chain=1)[30:])


def test_each_step_marks_its_node_and_that_nodes_blanket():
    net = mc.preset_network("sprinkler")
    run = mc.sample_network(net, {"wet grass": "yes"}, n_samples=40, rng=0)
    steps, layout = steps_of(run, None), lay_out(net)
    layers = {layer.name: layer for layer in network_panel(run, steps, layout).layers}

    def marked(name, step):
        boxes = layers[name]
        centres = zip((boxes.x0 + boxes.x1) / 2, (boxes.y0 + boxes.y1) / 2, boxes.born, strict=True)
        return {net.names[layout.node_at(x, y)] for x, y, born in centres if born == step}

    assert marked("being drawn", 0) == marked("Markov blanket", 0) == set()
    assert (marked("being drawn", 1), marked("Markov blanket", 1)) == ({"cloudy"}, {"sprinkler", "rain"})
    assert marked("Markov blanket", 3) == {"cloudy", "sprinkler", "wet grass"}


def test_the_picture_of_a_long_network_grows_in_step_with_it():
    def payload(n):
        links = [mc.Node(f"n{i}", ["a", "b"], [f"n{i - 1}"], [[0.6, 0.4], [0.4, 0.6]]) for i in range(1, n)]
        net = mc.BayesNet([mc.Node("n0", ["a", "b"], [], [0.5, 0.5]), *links])
        run = mc.sample_network(net, None, "ancestral", 20, rng=0)
        steps = steps_of(run, 7)
        assert [step.block for step in steps if step.block] == [(node,) for node in range(n)]
        assert steps[-1].n_counted == 20
        return len(encode(Scene([network_panel(run, steps, lay_out(net))], len(steps) - 1)))

    assert payload(620) < 2.2 * payload(310)
