"""Presenting a lecture: one slide fills the window, with the scene's chosen controls beside it."""

from collections.abc import Callable

import streamlit as st

from mcmc_ui import controls
from mcmc_ui.lessons.deck import deck
from mcmc_ui.lessons.lesson import Lesson
from mcmc_ui.lessons.slide import slide
from mcmc_ui.progress import progress_meter
from mcmc_ui.settings import Upload
from mcmc_ui.state import PageState, with_uploads


def present(lesson: Lesson, index: int, go: Callable[[int | None], None]) -> None:
    scene = lesson.scene[index]
    if st.session_state.get("presented") != (index, scene):
        visit = st.session_state["scenes-presented"] = st.session_state.get("scenes-presented", 0) + 1
        st.session_state["presented"] = index, scene
        st.session_state["presenting"] = PageState(
            scene.topic, with_uploads(scene.page_settings), f"scene{visit}"
        )
    state = st.session_state["presenting"]
    written = with_uploads(scene.page_settings)
    # A lesson only names its files, so a scene that lacks one shows the control that takes it.
    lacking = [
        name for name, value in vars(written).items() if isinstance(value, Upload) and value.data is None
    ]
    if shown := list(dict.fromkeys([*lacking, *scene.controls])):
        with st.sidebar:
            controls.show(state, shown)
            controls.show_refusals(state)
    with st.container(key="lab-busy"), progress_meter() as progress:
        current = slide(lesson, index, written, state.settings, progress)
    deck(current, "lecture", "present", go, bool(shown))
    if index + 1 < len(lesson.scene):
        slide(lesson, index + 1)  # while the lecturer talks, so that the next click finds it in the cache
