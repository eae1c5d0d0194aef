"""The anatomy that every topic page shares: title, player, numbers, tabs."""

import contextlib
import inspect
import textwrap
import time
from collections.abc import Callable
from html import escape
from typing import Any

import streamlit as st

from mcmc_core import InputError, checks
from mcmc_ui import controls
from mcmc_ui.course import CHAPTERS, Chapter
from mcmc_ui.player import Scene
from mcmc_ui.player.component import chart, player
from mcmc_ui.report import show_note, show_numbers
from mcmc_ui.result import Result, compute
from mcmc_ui.settings import controls as controls_of
from mcmc_ui.state import PageState, page_state
from mcmc_ui.topic import Note, Pointer, Topic, View

PROGRESS_AFTER = 0.5  # seconds between two reports of a long run


def show(topic: Topic) -> None:
    chapter, state = CHAPTERS[topic.slug], page_state(topic)
    state.read_address()
    st.html(f'<div class="lab-title"><h1>{escape(chapter.title)}</h1><p>{escape(chapter.sentence)}</p></div>')
    # Each part has a container of its own, so that the player keeps its place in the page whatever is around it.
    with st.container(key="lab-views"):
        _view_selector(state)
    messages, busy, stage, report, below, tabs = (st.container(key=f"lab-{part}") for part in _PARTS)
    view = topic.view(state.settings)
    controls.sidebar(state)
    with below:
        controls.show(state, view.below)
        _preview(state, view)
    state.write_address()
    with messages:
        _refusals(state)
    try:
        with busy:
            result = _compute(state)
    except InputError as error:
        with stage:
            show_note(Note(str(error), "bad"))
            if view.remedy and (offer := view.remedy(topic.effective(state.settings), error)):
                controls.button(state, offer, "remedy")
        return
    with stage:
        _player(state, view, result)
    with report:
        _report(state, view, result)
    with tabs:
        _tabs(state, chapter, view, result)
        _next_chapter(chapter)


_PARTS = ("messages", "busy", "stage", "report", "below", "tabs")


def _view_selector(state: PageState) -> None:
    titles, key = {view.key: view.title for view in state.topic.views}, state.key("view")
    if len(titles) > 1:
        st.segmented_control(
            "View",
            list(titles),
            default=state.settings.view,
            required=True,
            format_func=titles.__getitem__,
            key=key,
            on_change=lambda: state.change({"view": st.session_state[key]}, by_widget="view"),
            label_visibility="collapsed",
        )


def _preview(state: PageState, view: View) -> None:
    if view.preview:
        with contextlib.suppress(InputError):  # the run meets the same fault, and reports it
            view.preview(state.topic.effective(state.settings))


def _refusals(state: PageState) -> None:
    known = controls_of(state.settings)
    for name, reason in list(state.refused.items())[:5]:
        label = known[name].label if name in known else name[:40]
        if state.refused_in == "link":
            show_note(
                Note(
                    f"The link's value for “{label}” was not used, so this may be another run. {reason}",
                    "warning",
                )
            )
        else:
            show_note(Note(f"“{label}” was left as it was. {reason}", "warning"))


def _compute(state: PageState) -> Result:
    """The page's result, with a spinner or progress bar if it takes long.

    Streamlit stops a script at its next element once a setting changes, so a report of progress is
    also where an outdated run ends.
    """
    meter, last_report = st.empty(), time.monotonic()

    def progress(share: float, picture: Callable[[], Scene] | None = None) -> None:
        nonlocal last_report
        if time.monotonic() - last_report < PROGRESS_AFTER:
            return
        with meter.container(key=f"lab-progress-{last_report}"):
            st.progress(min(max(share, 0.0), 1.0), f"Working: {share:.0%}. Changing a setting stops it.")
            if picture:
                chart(picture(), f"progress-{last_report}", height=260)
        last_report = time.monotonic()

    try:
        with st.spinner("Working…"):
            return compute(state.topic, state.settings, progress)
    finally:
        meter.empty()


def _player(state: PageState, view: View, result: Result) -> None:
    def pointed(event: dict[str, Any]) -> None:
        def changes() -> Any:
            assert view.on_pointer
            pointer = Pointer(str(event["panel"]), checks.finite_array("The click", event["path"], ndim=2))
            return view.on_pointer(result.settings, result.run, pointer)

        controls.guarded(state, "The picture", changes)

    cue = f"{state.name} {state.cues}"
    player(result.scene, "main", "main", pointed if view.on_pointer else None, cue=cue, step=state.step)


def _report(state: PageState, view: View, result: Result) -> None:
    for index, note in enumerate(result.notes):
        show_note(note)
        if note.button:
            controls.button(state, note.button, f"note{index}")
    show_numbers(result.numbers.values())
    if view.extra:
        _safely(view.extra, result)


def _safely(draw: Callable[[Any, Any], None], result: Result) -> None:
    try:
        draw(result.settings, result.run)
    except InputError as error:
        show_note(Note(str(error), "bad"))


def _tabs(state: PageState, chapter: Chapter, view: View, result: Result) -> None:
    """Only the open tab is drawn."""
    tabs: dict[str, Callable[[], None]] = {}
    tabs["How it works"] = lambda: _how_it_works(chapter, view)
    if diagnostics := view.diagnostics:
        tabs["Diagnostics"] = lambda: _safely(diagnostics, result)
    for tab, draw in zip(
        st.tabs(list(tabs), key=f"{state.name}-tab", on_change="rerun"), tabs.values(), strict=True
    ):
        if tab.open:
            with tab:
                draw()


def _how_it_works(chapter: Chapter, view: View) -> None:
    st.markdown((chapter.folder / "how.md").read_text(encoding="utf-8"))
    if view.source:
        st.markdown("#### The code that ran")
    for function in view.source:
        function = getattr(function, "py_func", function)
        st.caption(f"From `{function.__module__}`")
        st.code(textwrap.dedent(inspect.getsource(function)), language="python")


def _next_chapter(chapter: Chapter) -> None:
    chapters = list(CHAPTERS.values())
    for following in chapters[chapters.index(chapter) + 1 :][:1]:
        with st.container(key="lab-next", horizontal=True, vertical_alignment="center"):
            st.markdown(chapter.leads_on, width="content")
            st.page_link(following.script, label=f"**{following.title}**", icon=":material/arrow_forward:")
