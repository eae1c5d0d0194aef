import io

import numpy as np
import pytest
from PIL import Image

import mcmc_core as mc
from mcmc_ui.scenes.mrf import blanket, denoise, draw, error_map, verdict
from mcmc_ui.scenes.mrf.settings import MrfSettings
from mcmc_ui.settings import Upload
from mcmc_ui.topic import Pointer

CAT = mc.builtin_picture("cat", 64)


def own(image):
    return {"picture": "upload", "file": Upload.of("mine.png", mc.png_bytes(image))}


def value(result, name):
    return result.numbers[name].estimate.value


def words(result):
    return " ".join(note.text for note in result.notes)


def test_the_horse_comes_back_with_default_settings(result_of, shared_data):
    horse = Upload.of("horse.png", (shared_data / "horse.png").read_bytes())
    result = result_of("mrf", picture="upload", file=horse)
    assert value(result, "noisy_error") == 13_303 / (328 * 400)
    assert value(result, "error") <= 0.003
    assert [note.kind for note in result.notes] == ["good"]


@pytest.mark.parametrize("view", ["denoise", "draw", "methods"])
def test_an_already_noisy_picture_gets_no_noise_and_no_accuracy(result_of, view):
    noisy = mc.flip_pixels(CAT, 0.1, 5)
    result = result_of("mrf", view=view, already_noisy=True, **own(noisy))
    assert np.array_equal(result.run.problem.model.observed, noisy)
    assert all(np.isnan(value(result, name)) for name in result.numbers if "error" in name)


def test_a_large_picture_is_scaled_down_and_the_page_says_so(result_of):
    file = io.BytesIO()
    Image.fromarray(CAT < 0).resize((1200, 900)).save(file, "PNG")
    result = result_of("mrf", picture="upload", file=Upload.of("a.png", file.getvalue()), max_side=128)
    assert "from 1,200 × 900 to 128 × 96" in words(result)


def test_lost_strokes_are_reported_even_when_few_pixels_are_wrong(result_of):
    page = -np.ones((64, 64))
    page[10:60:20, 5:60] = 1
    result = result_of("mrf", **own(page))
    assert value(result, "error") < 0.05
    assert "of the ink is lost" in words(result)


def test_a_stuck_run_is_not_called_settled(result_of):
    assert "has not settled" in words(result_of("mrf", beta=3, start="light", size=64))


def test_the_tiny_picture_has_an_exact_answer_that_the_chain_meets(result_of):
    result = result_of("mrf", picture="tiny", beta=0.4, n_sweeps=1000, watch_row=4, watch_column=5)
    shown = result.numbers["p_dark"]
    assert shown.exact == pytest.approx(result.run.problem.model.exact().p_plus[4, 5])
    assert shown.estimate.errors_from(shown.exact) < 4


@pytest.mark.parametrize("scan", ["checkerboard", "raster", "random"])
@pytest.mark.parametrize("pixel", [(0, 0), (11, 4), (5, 11)])
def test_the_formula_on_screen_adds_up(result_of, scan, pixel):
    found = result_of("mrf", picture="tiny", h=0.2, scan=scan, watch_row=pixel[0], watch_column=pixel[1]).run
    shown, outcome = (
        blanket.slots(found.problem.model, found.run),
        blanket.caption_of_each_sweep(found.run)[1:],
    )
    field = shown["h"] + shown["beta"] * shown["total"].values + shown["eta"] * shown["y"]
    assert shown["p"].values == pytest.approx(1 / (1 + np.exp(-2 * field)), abs=1e-9)
    assert np.array_equal(outcome[outcome < 3] == 2, (shown["u"].values < shown["p"].values)[outcome < 3])


def test_clicks_land_on_pixels_and_cells(result_of):
    page, grid = result_of("mrf", size=32), result_of("mrf", view="map", size=32)
    corner = denoise.magnify(page.settings, page.run, Pointer("noisy", np.array([[32.0, 3.9]])))
    assert corner == {"watch_row": 3, "watch_column": 31}
    cell = error_map.choose(grid.settings, grid.run, Pointer("map", np.array([[0.43, 1.65]])))
    assert value(result_of("mrf", view="map", size=32, **cell), "error") == grid.run[1].errors[5, 2]


@pytest.mark.parametrize(("tool", "tone"), [("dark", 1), ("light", -1), ("erase", 0)])
def test_a_stroke_marks_the_pixels_under_it(result_of, tool, tone):
    before = result_of("mrf", view="draw", size=64, tool=tool)
    path = np.r_[np.linspace((2, 40.5), (30, 40.5)), np.linspace((30, 40.5), (30, 60))]
    changes = draw.add_stroke(before.settings, before.run, Pointer("canvas", path))
    assert len(changes["strokes"][0]) == 2 + 3 * 2  # its two ends and its corner
    after = result_of("mrf", view="draw", size=64, **changes).run.problem
    drawn = np.where(after.erased, 0, after.clean)
    assert (drawn[39:42, 3:30] == tone).all()
    assert np.array_equal(drawn[:38], CAT[:38])


@pytest.mark.parametrize(
    "settings",
    [
        {"strokes": [[7, 50, 1, 1]]},
        {"strokes": [[0, 50, 1, 1, 1]]},
        {"strokes": [[0, 50, 10**12, 1]]},
        {"strokes": [[0, 50] + [1] * 600] * 2},
        {"size": 512, "n_sweeps": 1000},
        {"watch_row": 500},
        {"picture": "upload"},
    ],
)
def test_a_refusal_comes_with_a_button_that_cures_it(result_of, settings):
    with pytest.raises(mc.InputError) as refusal:
        result_of("mrf", **settings)
    button = denoise.VIEW.remedy(MrfSettings(**settings), refusal.value)
    assert result_of("mrf", **{**settings, **button.changes}).n_steps == 100


def test_the_diagnostics_trust_the_default_vote_and_not_a_frozen_one(result_of):
    default, frozen = result_of("mrf"), result_of("mrf", beta=3, noise=0.4)
    diagnoses, found = verdict.diagnose_chains(default.settings, default.run)
    assert found.trusted
    assert diagnoses[1].values.shape == (4, 80)
    assert diagnoses[1].values[0].mean() == pytest.approx(value(default, "p_dark"))
    assert not verdict.diagnose_chains(frozen.settings, frozen.run)[1].trusted
