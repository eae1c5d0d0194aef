"""Lessons in a real browser: Try this, building a lecture, and giving one."""

import tomllib

from axe_playwright_python.sync_playwright import Axe

from mcmc_ui.course import CHAPTERS
from mcmc_ui.lessons.library import LECTURES, built_in, try_this

ATTACK = "<img src=x onerror=alert(1)> ![a](http://example.org/a.png) $x$"


def serious_violations(page):
    ours = ".lab-player, .lab-cards, .lab-title, .lab-key, .lab-sentence"
    found = Axe().run(page, context=ours).response["violations"]
    return [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]


def click_through(page, lesson):
    """Give a lecture with Page Down alone."""
    deck = page.locator(".lab-deck")
    for index, scene in enumerate(lesson.scene):
        page.wait_for_selector(f".lab-deck[data-scene='{index}']")
        assert deck.locator("h2").inner_text() == scene.heading
        if scene.question:
            assert not deck.locator(".lab-stage").is_visible()
            page.keyboard.press("PageDown")
        assert deck.locator(".lab-stage").bounding_box()["height"] > 300, scene.title
        last, steps = deck.evaluate("({ player }) => player.scene.nSteps"), []
        while (step := int(deck.get_attribute("data-step"))) < last:
            steps.append(step)
            page.keyboard.press("PageDown")
        assert len(steps) == (scene.clicks + 1 if scene.clicks or scene.step is not None else 0), scene.title
        if scene.question:
            assert "Answer:" not in deck.locator(".lab-text").inner_text()
            page.keyboard.press("PageDown")
            assert "Answer:" in deck.locator(".lab-text").inner_text()
        page.keyboard.press("PageDown")


def test_a_whole_lecture_is_given_with_page_down_live_and_from_a_file(visit, tmp_path):
    name = next(iter(LECTURES))
    lesson, page = built_in(LECTURES[name]), visit.open("lectures", lecture=name).page
    with page.expect_download() as download:
        page.get_by_role("button", name="For students").click()
    download.value.save_as(tmp_path / "lecture.html")
    page.get_by_role("button", name="Present").click()
    click_through(page, lesson)
    assert serious_violations(page) == []
    page.reload()
    page.wait_for_selector(f".lab-deck[data-scene='{len(lesson.scene) - 1}']")
    page.get_by_role("button", name="Stop presenting").click()
    page.wait_for_selector(".lab-deck", state="detached")

    visit.context.set_offline(True)
    page.goto((tmp_path / "lecture.html").as_uri())
    click_through(page, lesson)


def test_a_student_predicts_before_the_run_is_shown(visitor):
    visit = visitor(reduced_motion="reduce", color_scheme="dark").open("metropolis-hastings", seed=5)
    scenes = try_this(CHAPTERS["metropolis-hastings"]).scene
    scene = next(scene for scene in scenes if scene.question.choice)
    page, deck = visit.page, visit.page.locator(".lab-deck")
    page.get_by_role("radio", name=f"{scenes.index(scene) + 1}.").click()
    deck.locator(".lab-question").wait_for()
    deck.scroll_into_view_if_needed()
    page.keyboard.press("PageDown")
    assert not deck.locator(".lab-stage").is_visible()
    assert serious_violations(page) == []
    wrong = next(at for at, choice in enumerate(scene.question.choice) if not choice.right)
    deck.locator(".lab-choices button").nth(wrong).click()
    assert deck.locator(".lab-stage").is_visible()
    assert scene.question.choice[wrong].feedback.split("{")[0] in deck.locator(".lab-text").inner_text()
    assert "You said" in deck.locator(".lab-text").inner_text()
    assert serious_violations(page) == []
    assert "seed=5" in page.url


def test_a_lecture_is_built_kept_through_a_reload_and_opened_again(visitor, tmp_path):
    visit = visitor()
    page = visit.page
    for slug, settings in [("metropolis-hastings", {"sigma": 0.5, "step": 7}), ("markov-chains", {})]:
        visit.open(slug, **settings).tab("Export")
        page.get_by_role("button", name="Add this scene").click()
        visit.settle()
    page.get_by_role("link", name="Open my lecture (2 scenes)").click()
    page.get_by_role("button", name="Down", exact=True).first.click()
    visit.settle()
    page.get_by_role("button", name="Edit").last.click()
    page.get_by_role("textbox", name="Title", exact=True).fill(ATTACK)
    page.keyboard.press("Enter")
    visit.settle()
    page.get_by_text("A number", exact=True).click()
    page.get_by_role("textbox", name="Ask, before").fill("How many?")
    page.get_by_role("button", name="Save the question").click()
    visit.settle()

    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="Lesson file").click()
    download.value.save_as(tmp_path / "mine.toml")
    first, second = tomllib.loads((tmp_path / "mine.toml").read_text(encoding="utf-8"))["scene"]
    assert (first["page"], second["title"], second["step"]) == ("markov-chains", ATTACK, 7)
    assert (second["settings"]["sigma"], second["question"]["ask"]) == (0.5, "How many?")

    colleague = visitor().open("lectures", lecture="mine")
    assert colleague.page.get_by_role("button", name="Edit").count() == 0
    colleague.page.locator("input[type=file]").set_input_files(tmp_path / "mine.toml")
    colleague.page.get_by_role("button", name="Show").last.click()
    assert colleague.page.locator(".lab-deck h2").inner_text() == ATTACK
    colleague.page.get_by_role("spinbutton", name="Your prediction").fill("3")
    colleague.page.keyboard.press("Enter")
    assert "too high" in colleague.page.locator(".lab-text").inner_text()
    assert colleague.step == 7


def test_two_tabs_add_to_one_lecture(visit):
    visit.open("markov-chains").tab("Export")
    other = visit.context.new_page()
    other.goto(f"{visit.url}/rejection")
    other.get_by_role("tab", name="Export").click()
    other.get_by_role("button", name="Add this scene").click()
    visit.page.get_by_role("link", name="(1 scene)").wait_for()
    visit.page.get_by_role("button", name="Add this scene").click()
    other.get_by_role("link", name="(2 scenes)").wait_for()
    assert other.evaluate("localStorage['mcmc-lab lecture']").count("[[scene]]") == 2
