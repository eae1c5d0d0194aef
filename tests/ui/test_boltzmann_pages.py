"""What the Boltzmann machine, RBM and DBN pages do with clicks, edits, presets and uploads."""

import numpy as np
import pytest

import mcmc_core as mc
from mcmc_ui.course import CHAPTERS
from mcmc_ui.player.wire import encode
from mcmc_ui.result import compute
from mcmc_ui.scenes.rbm.settings import PRESETS
from mcmc_ui.settings import Upload, controls
from mcmc_ui.topic import Pointer

RBM_VIEWS = [view.key for view in CHAPTERS["rbm"].topic.views]


def clicked(slug, result, panel, *path):
    view = CHAPTERS[slug].topic.view(result.settings)
    return view.on_pointer(result.settings, result.run, Pointer(panel, np.array(path, dtype=float)))


def table_file(n_rows, n_columns):
    rng = np.random.default_rng(0)
    answers = (rng.random((n_rows, 1)) < 0.5) ^ (rng.random((n_rows, n_columns)) < 0.1)
    lines = [["who", *(f"<b>q{j}" for j in range(n_columns))]]
    lines += [[f"p{i}", *np.where(row, "yes", "no")] for i, row in enumerate(answers)]
    return Upload.of("answers.csv", "\n".join(map(";".join, lines)).encode())


@pytest.mark.parametrize("shape", [(2, 1), (60, 11), (8, 23)])
@pytest.mark.parametrize("view", RBM_VIEWS)
def test_every_view_takes_a_table_of_any_shape(result_of, view, shape):
    result = result_of("rbm", view=view, data="upload", file=table_file(*shape), n_epochs=20, n_steps=20)
    assert result.n_steps > 0
    assert ("held_out" in result.numbers) == (view == "train" and shape[0] >= 50)


def test_a_saved_model_gives_the_same_recommendations(result_of):
    trained = result_of("rbm", view="complete")
    file = Upload.of("rbm.npz", mc.rbm_bytes(trained.run.model))
    assert result_of("rbm", view="complete", source="file", model_file=file).numbers == trained.numbers


def test_a_large_hidden_layer_is_labelled_as_an_estimate(result_of):
    result = result_of("rbm", data="upload", file=table_file(60, 21), n_hidden=21, n_epochs=1)
    assert "estimate" in result.numbers["log_likelihood"].help
    assert result.numbers["log_likelihood"].estimate.standard_error > 0


def test_the_presets_show_what_they_promise(result_of):
    falling, race = (result_of("rbm", **preset.changes) for preset in PRESETS)
    assert "made the model worse" in falling.notes[0].text
    assert race.numbers["pcd"].measured > race.numbers["cd"].measured + 0.5


def test_training_shows_its_curves_as_it_goes():
    topic, pictures = CHAPTERS["rbm"].topic, []
    compute(topic, topic.parse({"n_epochs": 7, "seed": 4321})[0], lambda _, picture: pictures.append(picture))
    assert len({encode(picture()) for picture in pictures}) == len(pictures) > 3


def test_clicks_mark_the_unit_under_them(result_of):
    assert clicked("rbm", result_of("rbm", view="complete"), "known", (0.46, 0.1)) == {"known": "1??1??"}
    assert clicked("rbm", result_of("rbm", view="experts", experts="10"), "switches", (0.9, 4)) == {
        "experts": "11"
    }
    bars = {"data": "bars", "n_hidden": 4, "n_epochs": 10}
    blank = result_of("rbm", view="complete", damage="all", n_steps=10, **bars)
    assert clicked("rbm", blank, "known", (0.5, 1.5), (3.5, 1.5)) == {"known": "????1111????????"}
    silent = result_of("rbm", view="experts", experts="0000", **bars)
    assert clicked("rbm", silent, "switches", (1, 7)) == {"experts": "0010"}
    assert clicked("boltzmann", result_of("boltzmann"), "network", (0.7, 0.7)) == {"clamps": "?1??"}
    recall = result_of("boltzmann", view="recall")
    assert clicked("boltzmann", recall, "stored", (5.5, 1.5)) == {"patterns": "111010010010111110100111"}
    assert clicked("boltzmann", recall, "cue", (2.5, 3.5)) == {"cue": "?1??1??????1"}


def test_an_edited_weight_moves_its_mirror_image(result_of):
    settings = result_of("boltzmann", network="pair").settings
    control = controls(settings)["weights"]
    table = control.show(settings)
    table.iloc[1, 0], table.iloc[0, 2] = -1.0, 0.5
    assert control.keep(settings, table) == [[0, -1, 0.5], [-1, 0, -2]]
    table.iloc[0, 0] = 1.0
    with pytest.raises(mc.InputError, match="no link to itself"):
        control.keep(settings, table)


@pytest.mark.parametrize(
    ("slug", "raw"),
    [
        ("rbm", {"view": "complete", "known": "1?"}),
        ("rbm", {"view": "experts", "experts": "1x"}),
        ("boltzmann", {"weights": [[0, 1, 0], [1, 0, 0, 0]]}),
        ("boltzmann", {"clamps": "1111"}),
    ],
)
def test_marks_that_do_not_fit_are_refused(result_of, slug, raw):
    with pytest.raises(mc.InputError):
        result_of(slug, **raw)


def test_a_comparison_that_is_too_long_is_refused_before_any_training():
    from mcmc_ui.scenes.rbm import TOPIC
    from mcmc_ui.scenes.rbm.runs import compare

    sizes = {"n_hidden": 64, "k": 10, "n_epochs": 50_000, "n_chains": 2000}
    reports = []
    with pytest.raises(mc.InputError):
        compare(TOPIC.parse({"view": "compare"} | sizes)[0], lambda *report: reports.append(report))
    assert reports == []


@pytest.mark.parametrize("seed", range(4))
def test_the_default_recommendations_can_be_trusted(result_of, seed):
    assert result_of("rbm", view="complete", seed=seed).notes[0].kind == "good"
