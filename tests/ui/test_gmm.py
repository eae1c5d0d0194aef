import numpy as np
import pytest

import mcmc_core as mc
from mcmc_ui.scenes.gmm import report
from mcmc_ui.scenes.gmm.timeline import Kind, timeline
from mcmc_ui.settings import Upload


def survey(dim=3):
    """Two far groups, as a German Excel saves them, with a title and one missing cell."""
    values = np.random.default_rng(0).normal(size=(60, dim)) + 8 * (np.arange(60) % 2)[:, None]
    rows = [
        [f"P{i}", *(f"{v:.2f}".replace(".", ",") for v in row), "ab"[i % 2]] for i, row in enumerate(values)
    ]
    rows[4][1] = ""
    lines = [["Umfrage"], ["Name", *(f"Größe {j}" for j in range(dim)), "Group"], *rows]
    return Upload.of("survey.csv", "\r\n".join(map(";".join, lines)).encode("cp1252"))


@pytest.mark.parametrize("dim", [1, 2, 10])
@pytest.mark.parametrize("view", ["labels", "switching", "methods"])
def test_an_upload_is_clustered_in_every_view(result_of, view, dim):
    result = result_of("gmm", view=view, data="upload", file=survey(dim), n_sweeps=30)
    data, run = result.run
    run = run["collapsed"] if view == "methods" else run
    assert data.points.shape == (59, dim)
    assert mc.label_accuracy(run.vote, data.classes) == 1
    assert any("Left out 1 of 60 rows" in note.text for note in result.notes)


def test_the_download_holds_every_own_row(result_of):
    result = result_of("gmm", data="upload", file=survey(), columns=["Größe 0", "Größe 2"], n_sweeps=30)
    rows = report.labelled_rows(result.settings, result.run)
    assert rows["Name"].tolist() == [f"P{i}" for i in range(60)]
    assert rows["cluster"].isna().tolist() == [i == 4 for i in range(60)]
    assert rows.groupby("Group")["cluster"].nunique().tolist() == [1, 1]


@pytest.mark.parametrize("method", ["collapsed", "uncollapsed", "plugin"])
def test_the_replay_changes_one_point_a_step_and_ends_on_the_vote(result_of, method):
    _, run = result_of("gmm", method=method, n_points=100, n_sweeps=10).run
    steps = timeline(run, detail=3)
    at_points = np.flatnonzero(steps.kinds == Kind.POINT)
    assert at_points.tolist() == list(range(3, 43))
    for point, step in enumerate(at_points):
        assert set(np.flatnonzero(steps.labels[step] != steps.labels[step - 1])) <= {point}
    assert np.array_equal(steps.labels[steps.kinds == Kind.SWEEP], run.labels)
    assert np.array_equal(steps.labels[-1], run.vote)


def test_added_points_are_clustered_but_not_scored(result_of):
    result = result_of("gmm", n_points=100, n_sweeps=20, added=[[3, -3], [1, 2]])
    data, run = result.run
    assert len(run.vote) == 102
    assert result.numbers["accuracy"].measured == mc.label_accuracy(run.vote[:100], data.classes[:100])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"data": "upload"}, "Upload a CSV"),
        ({"data": "upload", "file": survey(), "columns": ["Name"]}, "no column of numbers called"),
        ({"data": "upload", "file": survey(), "classes": "gone"}, "no column “gone”"),
        ({"data": "iris", "across": "gone"}, "not among the clustered columns"),
        ({"added": [[1]]}, "needs 2 coordinate"),
        ({"chain": "9"}, "one of the 4 chains"),
        ({"n_points": 50_000, "n_sweeps": 2000}, "at most 50,000,000"),
    ],
)
def test_settings_that_cannot_run_say_why(result_of, settings, cause):
    with pytest.raises(mc.InputError, match=cause):
        result_of("gmm", **settings)


def test_the_default_run_is_trusted(result_of):
    assert [note.kind for note in result_of("gmm").notes] == ["good"]


def test_iris_says_which_species_were_merged_and_its_button_parts_them(result_of):
    iris = {"data": "iris", "n_components": 3}
    note = result_of("gmm", **iris).notes[1]
    assert "versicolor" in note.text and "virginica" in note.text
    tighter = result_of("gmm", **iris, **note.button.changes)
    assert tighter.numbers["accuracy"].measured > 0.95
    assert len(tighter.notes) == 1
    assert result_of("gmm", data="iris").notes[1].button.changes == {"n_components": 3}
