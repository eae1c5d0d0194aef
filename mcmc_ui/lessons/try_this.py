"""The Try this tab: predict, run, explain. It has a player of its own, so the page's settings stay."""

import streamlit as st

from mcmc_ui.course import Chapter
from mcmc_ui.lessons.deck import deck
from mcmc_ui.lessons.library import try_this
from mcmc_ui.lessons.slide import slide
from mcmc_ui.safe_text import plain
from mcmc_ui.state import PageState


def show_try_this(chapter: Chapter, state: PageState) -> None:
    lesson, key = try_this(chapter), f"{state.name}-scene"

    def go(index: int | None) -> None:
        st.session_state[key] = index

    index = st.pills(
        "Pick a question. Make your prediction, then see the run.",
        range(len(lesson.scene)),
        format_func=lambda index: plain(f"{index + 1}. {lesson.scene[index].heading}"),
        key=key,
    )
    if index is None:
        return
    with st.spinner("Setting the question…"):
        shown = slide(lesson, index)
    deck(shown, "try-this", "study", go)
    scene = lesson.scene[index]

    def explore() -> None:
        state.replace(scene.page_settings)
        state.cue(scene.step, scroll=True)

    st.button("Explore this run with the page's controls", icon=":material/arrow_upward:", on_click=explore)
