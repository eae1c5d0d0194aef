"""The Lectures page: the ready lectures, the visitor's own, and presenting either."""

import dataclasses

import streamlit as st

from mcmc_ui.course import CHAPTERS
from mcmc_ui.exports.page import lecture_page
from mcmc_ui.exports.tab import download
from mcmc_ui.lessons.draft import Draft, current_draft, keep_in_browser
from mcmc_ui.lessons.editor import edit, open_file
from mcmc_ui.lessons.file import write_lesson
from mcmc_ui.lessons.lesson import Lesson
from mcmc_ui.lessons.library import LECTURES, built_in
from mcmc_ui.lessons.presenter import present
from mcmc_ui.lessons.slide import slide
from mcmc_ui.report import show_note, show_title
from mcmc_ui.safe_text import plain
from mcmc_ui.state import PAGE_TAG, with_uploads
from mcmc_ui.topic import Note

SLUG, MINE = "lectures", "mine"


def go(lecture: str, index: int | None = None) -> None:
    """The address holds the lecture and the scene, so a reload comes back to them."""
    st.query_params.from_dict(
        {PAGE_TAG: SLUG, "lecture": lecture} | ({} if index is None else {"scene": str(index + 1)})
    )
    st.session_state.pop("presented", None)


def show_lectures() -> None:
    query = st.query_params.to_dict() if st.query_params.get(PAGE_TAG, SLUG) == SLUG else {}
    draft = current_draft()
    show_title("Lectures", "Give a ready lecture with a clicker, or build your own from any page.")
    body = st.container()
    name = query.get("lecture", next(iter(LECTURES)))
    with body:
        if name not in (*LECTURES, MINE):
            show_note(Note(f"The link names a lecture, “{name[:60]}”, that is not here.", "warning"))
            name, query = next(iter(LECTURES)), {}
        lesson = draft.lesson if name == MINE else built_in(LECTURES[name])
        indices = {str(index + 1): index for index in range(len(lesson.scene))}
        if name == MINE and draft.text is None:
            st.caption("Fetching your lecture from this browser…")
        elif query.get("scene") in indices:
            present(lesson, indices[query["scene"]], lambda index: go(name, index))
        else:
            if "scene" in query:
                show_note(Note(f"This lecture has no scene “{query['scene'][:20]}”.", "warning"))
            _overview(name, lesson, draft)
    keep_in_browser(draft)


def _overview(name: str, lesson: Lesson, draft: Draft) -> None:
    labels = {
        key: plain(f"{number}. {built_in(path).title}")
        for number, (key, path) in enumerate(LECTURES.items(), 1)
    }
    key = f"lecture-{name}"

    def chosen() -> None:
        go(st.session_state[key])

    labels[MINE] = "My lecture"
    st.segmented_control(
        "Lecture",
        list(labels),
        default=name,
        required=True,
        format_func=labels.__getitem__,
        key=key,
        on_change=chosen,
        label_visibility="collapsed",
        wrap=True,
    )
    if lesson.scene:
        _actions(name, lesson, draft)
    if name == MINE:
        edit(draft, lambda index: go(MINE, index))
        open_file(draft)
    else:
        _outline(name, lesson)


def _actions(name: str, lesson: Lesson, draft: Draft) -> None:
    settings = [with_uploads(scene.page_settings) for scene in lesson.scene]

    def html() -> bytes:
        return lecture_page(
            lesson.title, (slide(lesson, index, written) for index, written in enumerate(settings))
        )

    def copy() -> None:
        kept = draft.lesson.scene
        # The copy spells out every setting, so that a later release's defaults cannot change it.
        copies = (
            dataclasses.replace(one, settings=one.topic.written(one.page_settings)) for one in lesson.scene
        )
        draft.save(Lesson(draft.lesson.title if kept else lesson.title, (*kept, *copies)))
        draft.revision += 1
        go(MINE)

    stem = "my-lecture" if name == MINE else name
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Present", type="primary", icon=":material/play_arrow:", on_click=go, args=(name, 0))
        download(
            "Lesson file",
            f"{stem}.toml",
            lambda: write_lesson(lesson),
            "The lecture as text, to keep, edit or open again.",
        )
        download(
            "For students (HTML)",
            f"{stem}.html",
            html,
            "One file with every scene, question and note. It plays offline.",
        )
        if name != MINE:
            st.button(
                "Copy into my lecture",
                icon=":material/content_copy:",
                on_click=copy,
                disabled=draft.text is None or bool(draft.unreadable),
            )
    length = f", {lesson.minutes:g} minutes" if lesson.minutes else ""
    st.caption(
        f"{len(lesson.scene)} scene{'s' * (len(lesson.scene) > 1)}{length}. "
        "While presenting, Page Down goes on, F is fullscreen, and ? lists the keys."
    )


def _outline(name: str, lesson: Lesson) -> None:
    for index, scene in enumerate(lesson.scene):
        label = (
            f"**{index + 1}. {plain(scene.heading)}** · {CHAPTERS[scene.page].title} · {scene.minutes:g} min"
        )
        box = st.expander(label, key=f"outline-{name}-{index}", on_change="rerun")
        if not box.open:
            continue
        with box:
            with st.spinner("Running the scene…"):
                words = slide(lesson, index).words
            st.markdown(plain(words["text"]))
            if question := words.get("question"):
                st.markdown(f"**Question.** {plain(question['ask'])} **Answer.** {plain(question['answer'])}")
            st.markdown(f"**Speaker notes.** {plain(words['notes'])}")
            st.button("Present from here", key=f"from-{index}", on_click=go, args=(name, index))
