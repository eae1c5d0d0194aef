import re


def test_a_refusal_offers_a_proposal_and_a_click_moves_it(visit):
    visit.open("rejection", target="laplace")
    assert visit.page.get_by_text("No k is large enough").is_visible()
    visit.page.get_by_role("button", name="Use a Cauchy proposal").click()
    visit.page.get_by_text("Acceptance rate").wait_for()
    visit.settle().click("board", 2, 0.5)
    visit.page.wait_for_url(re.compile(r"proposal=cauchy.*centre=(2\.[01]|1\.9)"), timeout=30_000)
