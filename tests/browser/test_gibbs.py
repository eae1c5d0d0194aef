from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest


def test_a_click_on_either_plot_sets_the_start(visit):
    visit.open("gibbs")
    for panel, point in (("gibbs", (-2, 1)), ("rival", (1.5, -2))):
        visit.click(panel, *point)
        link = parse_qs(urlsplit(visit.page.url).query)
        assert (float(link["start_x"][0]), float(link["start_y"][0])) == pytest.approx(point, abs=0.1)


def test_uploaded_draws_without_their_correlation_are_caught(visit, tmp_path):
    np.savetxt(tmp_path / "draws.csv", np.random.default_rng(0).normal(size=(3000, 2)), delimiter=",")
    visit.open("gibbs", view="check")
    visit.upload(tmp_path / "draws.csv")
    assert visit.page.get_by_text("These draws do not follow the target").first.is_visible()
