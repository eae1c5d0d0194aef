"""Editing the visitor's own lecture: its order, its words and its questions."""

import dataclasses
from collections.abc import Callable
from typing import Any

import streamlit as st

from mcmc_core import InputError
from mcmc_ui.course import CHAPTERS
from mcmc_ui.exports.tab import download
from mcmc_ui.lessons.draft import Draft
from mcmc_ui.lessons.file import MAX_CHOICES, MAX_LESSON_TEXT, read_lesson
from mcmc_ui.lessons.lesson import Choice, LessonScene, Question
from mcmc_ui.report import show_note
from mcmc_ui.result import compute
from mcmc_ui.safe_text import plain
from mcmc_ui.settings import Rows, as_text, controls
from mcmc_ui.state import PAGE_TAG, STEP, with_uploads
from mcmc_ui.topic import Note

_OPEN = "open-scene"


def edit(draft: Draft, present_from: Callable[[int], None]) -> None:
    if draft.unreadable:
        show_note(Note(f"The lecture in this browser cannot be opened. {draft.unreadable}", "bad"))
        download(
            "Download it to repair",
            "my-lecture.toml",
            lambda: draft.text or "",
            "Then open the repaired file below.",
        )
        return
    key = f"lecture-title-{draft.revision}"

    def retitle() -> None:
        draft.save(dataclasses.replace(draft.lesson, title=st.session_state[key]))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Title of the lecture", draft.lesson.title, 200, key, on_change=retitle)
        st.button("Undo", icon=":material/undo:", on_click=draft.undo, disabled=not draft.earlier)
    if draft.problem:
        show_note(Note(f"That change was not kept. {draft.problem}", "bad"))
    if not draft.lesson.scene:
        st.info(
            "To add a scene, set up any page, open its **Export** tab and press "
            "**Add this scene to my lecture**. Or copy a ready lecture, or open a file."
        )
    for index, scene in enumerate(draft.lesson.scene):
        with st.container(border=True, gap="xsmall"):
            _row(draft, index, scene, present_from)
            if st.session_state.get(_OPEN) == index:
                _fields(draft, index, scene)


def _row(draft: Draft, index: int, scene: LessonScene, present_from: Callable[[int], None]) -> None:
    def move(to: int | None) -> None:
        scenes = list(draft.lesson.scene)
        del scenes[index]
        if to is not None:
            scenes.insert(to, scene)
        draft.save_scenes(scenes)
        draft.revision += 1
        st.session_state.pop(_OPEN, None)

    def toggle() -> None:
        st.session_state[_OPEN] = None if st.session_state.get(_OPEN) == index else index

    last = len(draft.lesson.scene) - 1
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**{index + 1}. {plain(scene.heading)}**", width="stretch")
        st.button(
            "Close" if st.session_state.get(_OPEN) == index else "Edit", f"edit-{index}", on_click=toggle
        )
        st.button("Show", f"show-{index}", on_click=present_from, args=(index,))
        st.button("Up", f"up-{index}", on_click=move, args=(index - 1,), disabled=index == 0)
        st.button("Down", f"down-{index}", on_click=move, args=(index + 1,), disabled=index == last)
        st.button("Delete", f"delete-{index}", on_click=move, args=(None,))


def _fields(draft: Draft, index: int, scene: LessonScene) -> None:
    """Each field is saved as soon as it changes."""

    def replace(**changes: Any) -> None:
        scenes = list(draft.lesson.scene)
        scenes[index] = dataclasses.replace(scenes[index], **changes)
        draft.save_scenes(scenes)

    def bound(name: str, convert: Callable[[Any], Any] = lambda value: value) -> dict[str, Any]:
        key = f"{name}-{index}-{draft.revision}"
        return {"key": key, "on_change": lambda: replace(**{name: convert(st.session_state[key])})}

    settings, known = with_uploads(scene.page_settings), controls(scene.page_settings)
    try:
        numbers = compute(scene.topic, settings).numbers
        hint = "; ".join(f"{{{name}}} is {number.value_text}" for name, number in numbers.items())
    except InputError as error:
        hint = str(error)
    st.text_input("Title", scene.title, MAX_LESSON_TEXT, **bound("title"))
    left, right = st.columns(2)
    left.text_area("Text on the slide", scene.text, max_chars=MAX_LESSON_TEXT, **bound("text"))
    right.text_area("Speaker notes", scene.notes, max_chars=MAX_LESSON_TEXT, **bound("notes"))
    st.caption(plain(f"Any text can quote the run: {hint}"))
    offered = [
        name for name in scene.topic.active(settings) if name != "view" and not isinstance(known[name], Rows)
    ]
    with st.container(horizontal=True):
        st.multiselect(
            "Controls in view",
            list(dict.fromkeys([*offered, *scene.controls])),
            scene.controls,
            lambda name: known[name].label,
            **bound("controls", tuple),
        )
        start = bound("step")
        st.session_state.setdefault(start["key"], scene.step)
        st.number_input("Start at step", 0, 10**9, None, placeholder="the end", width=140, **start)
        st.number_input(
            "Single steps",
            0,
            100,
            scene.clicks,
            help="How many steps the clicker takes before it shows the finished run.",
            width=140,
            **bound("clicks"),
        )
        st.number_input(
            "Minutes",
            0.0,
            600.0,
            scene.minutes or 0.0,
            1.0,
            "%g",
            width=140,
            **bound("minutes", lambda value: value or None),
        )
    _question(f"{index}-{draft.revision}", scene.question, lambda question: replace(question=question))
    query = {PAGE_TAG: scene.page} | {
        name: as_text(value) for name, value in scene.topic.written(settings).items()
    }
    query |= {} if scene.step is None else {STEP: str(scene.step)}
    st.page_link(
        CHAPTERS[scene.page].script,
        label="Open these settings on their page",
        icon=":material/tune:",
        query_params=query,
    )


def _question(key: str, question: Question | None, keep: Callable[[Question | None], None]) -> None:
    """A question is valid only as a whole, so it is a form."""
    kinds = ("No question", "Choices", "A number")
    present = kinds[0 if question is None else 1 if question.choice else 2]
    kind = st.radio("Question", kinds, kinds.index(present), horizontal=True, key=f"kind-{key}")
    if kind == kinds[0]:
        if question:
            st.button("Remove the question", on_click=keep, args=(None,))
        return
    old = question or Question("")
    choices = [*old.choice, *[Choice("")] * MAX_CHOICES][: max(4, min(len(old.choice) + 1, MAX_CHOICES))]

    def typed(name: str) -> Any:
        return st.session_state[f"{name}-{key}"]

    def text(label: str, name: str, value: str, **options: Any) -> None:
        st.text_input(label, value, MAX_LESSON_TEXT, f"{name}-{key}", **options)

    def submit() -> None:
        if kind == kinds[1]:
            edited = (
                dataclasses.replace(
                    choice,
                    text=typed(f"choice{at}"),
                    feedback=typed(f"feedback{at}"),
                    right=typed("right") == at,
                )
                for at, choice in enumerate(choices)
            )
            keep(
                Question(
                    typed("ask"), typed("explain"), choice=tuple(choice for choice in edited if choice.text)
                )
            )
        else:
            parts = {
                name: typed(name) for name in ("ask", "explain", "answer", "tolerance", "too_low", "too_high")
            }
            keep(Question(measure=old.measure, **parts))

    with st.form(f"question-{key}", border=False):
        text("Ask, before the run is shown", "ask", old.ask)
        if kind == kinds[1]:
            for at, choice in enumerate(choices):
                with st.container(horizontal=True):
                    text(f"Choice {'ABCDEF'[at]}", f"choice{at}", choice.text)
                    text(f"Feedback on {'ABCDEF'[at]}", f"feedback{at}", choice.feedback)
            right = next((at for at, choice in enumerate(choices) if choice.right), 0)
            st.radio(
                "The right choice",
                range(len(choices)),
                right,
                "ABCDEF".__getitem__,
                f"right-{key}",
                horizontal=True,
            )
        else:
            with st.container(horizontal=True):
                st.number_input("Answer", value=old.answer or 0.0, format="%g", key=f"answer-{key}")
                st.number_input(
                    "Tolerance", 0.0, value=old.tolerance or 0.0, format="%g", key=f"tolerance-{key}"
                )
            with st.container(horizontal=True):
                text("Feedback if too low", "too_low", old.too_low)
                text("Feedback if too high", "too_high", old.too_high)
        text("Explain, afterwards", "explain", old.explain)
        st.form_submit_button("Save the question", type="primary", on_click=submit)


def open_file(draft: Draft) -> None:
    """Opening a file never replaces a lecture without asking."""
    file = st.file_uploader("Open a lesson file", ["toml", "txt"], key=f"lesson-file-{draft.revision}")
    if file is None:
        return
    try:
        lesson = read_lesson(file.getvalue())
    except InputError as error:
        show_note(Note(str(error), "bad"))
        return
    with st.container(horizontal=True):
        occupied = bool(draft.lesson.scene or draft.unreadable)
        if not occupied or st.button("Replace my lecture with it"):
            draft.save(lesson)
        elif draft.lesson.scene and st.button("Add its scenes to my lecture"):
            draft.save_scenes([*draft.lesson.scene, *lesson.scene])
        else:
            return
    draft.revision += 1
    st.rerun()
