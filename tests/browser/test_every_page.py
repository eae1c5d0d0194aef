"""Each page in a real browser: it opens from its address, plays, and travels as a link and as a file."""

import pytest

from benchmarks.dashboard import PHONE
from mcmc_ui.course import CHAPTERS

PICTURE = "({ player }) => player.stage.canvas.toDataURL()"


def shown(visit):
    return visit.step, visit.player.locator(".lab-caption").text_content()


def cards(visit):
    return visit.page.locator(".lab-cards").first.text_content()


@pytest.mark.parametrize("slug", CHAPTERS)
def test_a_page_plays_and_travels(slug, visitor, tmp_path):
    visit = visitor().open(slug, seed=3)
    page, last = visit.page, visit.step
    box = visit.player.bounding_box()
    assert last > 2
    assert box["y"] + box["height"] <= 720
    finished = visit.player.evaluate(PICTURE), shown(visit)

    visit.press("Play")
    page.wait_for_function(
        f"![0, {last}].includes(Number(document.querySelector('.lab-player').dataset.step))"
    )
    visit.press("Pause")
    visit.press("Restart")
    start = visit.player.evaluate(PICTURE), shown(visit)
    visit.press("Step forward")
    assert visit.step == 1
    assert shown(visit)[1] != start[1][1]
    visit.press("Step back")
    assert (visit.player.evaluate(PICTURE), shown(visit)) == start
    assert start[0] != finished[0]
    visit.seek(last)
    assert shown(visit) == finished[1]

    visit.seek(2)
    for tab in page.get_by_role("tab").all_inner_texts()[1:]:
        visit.tab(tab)
    link = page.locator("code", has_text="step=2").inner_text()
    with page.expect_download() as download:
        page.get_by_role("button", name="Player (HTML)").click()
    download.value.save_as(tmp_path / "run.html")

    friend = visitor()
    friend.page.goto(link)
    friend.page.wait_for_selector(".lab-cards")
    friend.settle()
    assert (shown(friend), cards(friend)) == (shown(visit), cards(visit))

    student = visitor()
    student.context.set_offline(True)
    student.page.goto((tmp_path / "run.html").as_uri())
    student.page.wait_for_selector("[data-step]")
    assert (shown(student), cards(student)) == (shown(visit), cards(visit))
    student.press("Step forward")
    assert student.step == 3

    # Every other view draws at every kind of step, and fits a phone.
    for view in CHAPTERS[slug].topic.views[1:]:
        page.get_by_role("radio", name=view.title, exact=True).click()
        visit.settle().player.evaluate(
            "({ player }) => [0, 1, 2, 50, Infinity].forEach((at) => player.seek(at))"
        )
    page.set_viewport_size(PHONE)
    page.wait_for_selector(".lab-narrow")
    assert page.get_by_test_id("stMain").evaluate("(main) => main.scrollWidth <= main.clientWidth")


def test_the_home_page_leads_to_every_topic(visit):
    page = visit.open().page
    assert page.locator("[class*=st-key-lab-card-] a").all_inner_texts() == [
        c.title for c in CHAPTERS.values()
    ]
    page.wait_for_function("[...document.images].every((image) => image.complete)")
    assert page.evaluate("[...document.images].filter((image) => image.naturalWidth > 100).length") == len(
        CHAPTERS
    )
    page.locator(".st-key-lab-card-mrf").click()
    page.wait_for_selector("[data-step]")
    assert "/mrf" in page.url
