import pytest


def test_a_click_sets_the_start(visit):
    visit.open("samplers", sampler="slice", n_steps=100)
    visit.click("main", 2, 3)
    visit.seek(0)
    words = visit.page.locator(".lab-words").first.inner_text()
    start = words[words.index("(") + 1 : words.index(")")].split(", ")
    assert [float(value) for value in start] == pytest.approx([2, 3], abs=0.1)


def test_a_divergence_can_be_watched_from_its_flick(visit):
    visit.open("samplers", target="funnel", tuned="false", step_size=1)
    visit.page.get_by_role("button", name="Watch the first divergence").click()
    visit.page.get_by_text("flick the puck").first.wait_for()
    for _ in range(11):
        visit.page.get_by_role("button", name="Step forward").first.click()
        if "diverged at" in (words := visit.page.locator(".lab-words").first.inner_text()):
            break
    assert "diverged at" in words
