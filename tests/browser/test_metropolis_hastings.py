import numpy as np
import pytest


def test_a_click_sets_the_start(visit):
    visit.open("metropolis-hastings")
    visit.click("target", -2, 0.4)
    assert float(visit.page.get_by_role("spinbutton", name="Start").input_value()) == pytest.approx(
        -2, abs=0.1
    )


def test_uploaded_draws_get_a_verdict(visit, tmp_path):
    np.savetxt(tmp_path / "draws.csv", np.random.default_rng(0).normal(0, 1.2, 5000))
    visit.open("metropolis-hastings", view="check", target="normal")
    visit.upload(tmp_path / "draws.csv")
    assert visit.page.get_by_text("These draws do not follow the target").first.is_visible()
