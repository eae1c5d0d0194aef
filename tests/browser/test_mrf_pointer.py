import numpy as np
from PIL import Image

import mcmc_core as mc


def test_an_upload_is_denoised_and_downloaded(visit, tmp_path):
    clean = mc.builtin_picture("shapes", 160)[:120]
    Image.fromarray(mc.flip_pixels(clean, 0.1, 1) < 0).save(tmp_path / "mine.bmp")
    visit.open("mrf", picture="upload", already_noisy="true")
    visit.upload(tmp_path / "mine.bmp")
    visit.click("sample", 100.5, 30.5)
    assert "pixel (30, 100)" in visit.player.inner_text()
    with visit.page.expect_download() as download:
        visit.page.get_by_role("button", name="Result as PNG").click()
    assert np.mean(mc.read_image(download.value.path()) == clean) > 0.99
    assert visit.problems == []


def test_a_stroke_erases_and_can_be_undone(visit):
    visit.open("mrf", view="draw")
    visit.draw("canvas", [(20, 80), (60, 90), (90, 80)])
    assert "erased pixels" in visit.player.inner_text()
    visit.page.get_by_role("button", name="Undo").click()
    assert "erased pixels" not in visit.settle().player.inner_text()
    assert visit.problems == []
