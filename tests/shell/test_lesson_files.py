import dataclasses
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcmc_core import Comparison, Estimate, InputError
from mcmc_ui.lessons.claims import Claim, fill
from mcmc_ui.lessons.file import FORMAT, MAX_LESSON_BYTES, parse_lesson, read_lesson, write_lesson
from mcmc_ui.lessons.lesson import Choice, Lesson, LessonScene, Question
from mcmc_ui.lessons.slide import slide

KEPT = Path(__file__).with_name("lessons")
GOOD = """format = 1
title = "Größe"
[[scene]]
page = "mrf"
[[scene]]
title = "Café"
page = "mrf"
controls = ["beta"]
settings = { beta = 0.5 }
[scene.question]
ask = "Déjà vu?"
[[scene.question.choice]]
text = "Yes"
right = true
[[scene.question.choice]]
text = "No"
holds = ["a > 1"]
"""


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_file_of_each_released_format_opens_whole(version):
    """These files are never edited. Each holds every field, and every view's settings in its release."""
    import tomllib

    data = (KEPT / f"format-{version}.toml").read_bytes()
    lesson = read_lesson(data)
    assert tomllib.loads(write_lesson(lesson)) == tomllib.loads(data.decode())
    assert "error" not in slide(lesson, 0).words


@given(st.text(max_size=200), st.text(min_size=1, max_size=50), st.floats(-1e9, 1e9))
def test_any_text_comes_back_from_a_file(text, short, number):
    text = text.replace("\r", "")
    questions = [
        Question(short, text, number, 0.0),
        Question(short, choice=(Choice(short, True), Choice("b"))),
    ]
    scenes = tuple(LessonScene("mrf", text, text, text, step=0, question=question) for question in questions)
    assert read_lesson(write_lesson(Lesson(text, scenes)).encode()) == Lesson(text, scenes)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_by_a_windows_editor_reads_the_same(encoding):
    assert read_lesson(GOOD.replace("\n", "\r\n").encode(encoding)) == parse_lesson(GOOD)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "", "format = 1"),
        ("format = 1", "format = 2", "later release"),
        ('title = "Café"', "title = Café", "line 6"),
        ('page = "mrf"\ncontrols', "controls", "Scene 2 .*“page” is missing"),
        ('page = "mrf"', 'page = "nowhere"', "Scene 1: field “page”"),
        ("beta = 0.5", "beta = 1e9", "Scene 2 .“Café”.: field “settings.beta”: It must be at most"),
        ("beta = 0.5", "betta = 1", "settings.betta.*no such setting"),
        ('["beta"]', '["gamma"]', "Scene 2.*“controls”"),
        ("right = true", "", "Scene 2.*“question”.*exactly one"),
        ("right = true", 'right = "yes"', "choice 1: field “right”"),
        ("a > 1", "__import__('os')", "choice 2: field “holds”.*not a comparison"),
        ("ask =", "asks =", "“asks”: There is no such field"),
        ('ask = "Déjà vu?"', 'ask = "?"\nanswer = 1', "either choices or a numeric"),
    ],
)
def test_a_fault_is_placed_by_scene_and_field(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_lesson(GOOD.replace(old, new, 1))


def test_limits_are_refused():
    with pytest.raises(InputError, match="at most"):
        read_lesson(b" " * (MAX_LESSON_BYTES + 1))
    with pytest.raises(InputError, match="at most 200"):
        parse_lesson(write_lesson(Lesson("", (LessonScene("mrf"),) * 201)))
    with pytest.raises(InputError, match="TOML"):
        parse_lesson("a = " + "[" * 50_000)


@settings(max_examples=200)
@given(
    st.integers(0, len(GOOD)),
    st.integers(0, 12),
    st.sampled_from(["", "[]", "{}", "1", "nan", "true", "\n", "[[1]]", "1979-05-27"]),
)
def test_a_damaged_file_opens_or_gets_a_message(at, length, insert):
    try:
        lesson = parse_lesson(GOOD[:at] + insert + GOOD[at + length :])
    except InputError as error:
        assert len(str(error)) > 20
    else:
        assert parse_lesson(write_lesson(lesson)) == lesson


NUMBERS = {
    "mean": Comparison("Mean", Estimate(6.5, 0.25), 7.0),
    "ess": Comparison("ESS", float("nan"), missing="stuck"),
}


def test_numbers_are_written_in_and_other_braces_stay():
    text = "{mean} ± {mean.error} of {mean.exact}; {ess}; {0, 1} {other} {mean.__class__}"
    assert fill(text, NUMBERS) == "6.5 ± 0.25 of 7; stuck; {0, 1} {other} {mean.__class__}"


@pytest.mark.parametrize(
    ("claim", "true"),
    [
        ("mean < mean.exact", True),
        ("mean.off > 1.99", True),
        ("mean.off>2.01", False),
        ("mean.gap < 3 * mean.error", True),
        ("-1e-3 > mean", False),
        ("ess is missing", True),
        ("mean is missing", False),
        ("ess > 0", False),
    ],
)
def test_claims(claim, true):
    assert Claim.parse(claim).holds(NUMBERS) == true


def test_a_scene_that_needs_an_upload_says_so_and_keeps_its_text():
    scene = LessonScene("mrf", text="Mine", settings={"picture": "upload", "file": f"{'0' * 64}:cat.png"})
    words = slide(Lesson("", (scene,)), 0).words
    assert "cat.png" in words["error"]
    assert words["text"] == "Mine"
    assert "error" not in slide(Lesson("", (dataclasses.replace(scene, settings={}),)), 0).words
