"""Every built-in scene runs, and the answer marked right is the one that the run shows."""

import re

import pytest

from mcmc_ui.course import CHAPTERS
from mcmc_ui.lessons.claims import MENTION, Claim, measured
from mcmc_ui.lessons.library import LECTURES, built_in, try_this
from mcmc_ui.lessons.slide import slide
from mcmc_ui.result import compute

PATHS = {slug: chapter.folder / "lesson.toml" for slug, chapter in CHAPTERS.items()}
PATHS |= {f"lecture-{name}": path for name, path in LECTURES.items()}


def texts_of(words):
    if isinstance(words, str):
        yield words
    elif isinstance(words, dict | list):
        for part in words.values() if isinstance(words, dict) else words:
            yield from texts_of(part)


@pytest.mark.parametrize("name", PATHS)
def test_each_scene_runs_and_bears_out_its_answer(name):
    lesson = built_in(PATHS[name])
    for index, scene in enumerate(lesson.scene):
        words = slide(lesson, index).words
        assert "error" not in words, scene.title
        for text in texts_of(words):
            assert not MENTION.search(text), f"{scene.title}: the run has no such number: {text}"
            assert not re.search(r"\bnan\b", text, re.IGNORECASE), text
        result = compute(scene.topic, scene.page_settings)
        active = scene.topic.active(scene.page_settings)
        assert {*scene.controls, *scene.settings} <= set(active), f"{scene.title}: a setting has no effect"
        assert (scene.step or 0) + scene.clicks <= result.n_steps, scene.title
        if (question := scene.question) is None:
            continue
        assert question.explain, scene.title
        for choice in question.choice:
            assert choice.holds and choice.feedback, f"{scene.title}: {choice.text}"
            borne_out = all(Claim.parse(claim).holds(result.numbers) for claim in choice.holds)
            assert borne_out == choice.right, f"{scene.title}: {choice.text}: {words['numbers']}"
        if not question.choice:
            assert question.too_low and question.too_high, scene.title
            value = measured(question.measure, result.numbers)
            assert value == pytest.approx(question.answer, abs=question.tolerance), scene.title


@pytest.mark.parametrize("slug", CHAPTERS)
def test_each_topic_asks_three_to_five_questions_about_itself(slug):
    scenes = try_this(CHAPTERS[slug]).scene
    assert 3 <= len(scenes) <= 5
    assert all(scene.page == slug and scene.title and scene.question for scene in scenes)


@pytest.mark.parametrize("name", LECTURES)
def test_each_lecture_fills_fifty_minutes_and_has_notes(name):
    lecture = built_in(LECTURES[name])
    assert lecture.minutes == 50
    assert all(scene.notes and scene.minutes and scene.text for scene in lecture.scene)
