import io
import re

import numpy as np
from PIL import Image


def test_a_refusal_offers_a_proposal_and_a_click_moves_it(visit):
    visit.open("rejection", target="laplace")
    assert visit.page.get_by_text("No k is large enough").is_visible()
    visit.page.get_by_role("button", name="Use a Cauchy proposal").click()
    visit.page.get_by_text("Acceptance rate").wait_for()
    visit.settle().click("board", 2, 0.5)
    visit.page.wait_for_url(re.compile(r"proposal=cauchy.*centre=(2\.[01]|1\.9)"), timeout=30_000)


def test_a_great_crowd_of_darts_is_drawn_and_can_be_rewound(visit):
    def share_thrown_away():
        pixels = np.asarray(Image.open(io.BytesIO(visit.player.screenshot())).convert("RGB"), dtype=int)
        return np.mean(pixels[..., 0] - pixels[..., 1] > 70)

    visit.open("rejection", n_darts=40_000)
    at_the_end = share_thrown_away()
    visit.seek(400)
    assert at_the_end > 0.03 and share_thrown_away() < at_the_end / 5
