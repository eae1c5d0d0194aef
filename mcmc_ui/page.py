"""The anatomy that every topic page shares: title, player, numbers, tabs."""

import contextlib
import inspect
import textwrap
from collections.abc import Callable
from typing import Any

import streamlit as st

from mcmc_core import InputError, checks
from mcmc_ui import controls
from mcmc_ui.course import CHAPTERS, Chapter
from mcmc_ui.exports.tab import show_export
from mcmc_ui.lessons.try_this import show_try_this
from mcmc_ui.player.component import player, playhead
from mcmc_ui.progress import progress_meter
from mcmc_ui.report import show_note, show_numbers, show_title
from mcmc_ui.result import Result, compute
from mcmc_ui.state import PageState, page_state
from mcmc_ui.topic import Note, Pointer, Topic, View

_PARTS = ("messages", "busy", "stage", "report", "below", "tabs")


def show(topic: Topic) -> None:
    chapter, state = CHAPTERS[topic.slug], page_state(topic)
    state.read_address()
    show_title(chapter.title, chapter.sentence)
    # Each part has its own container, so the player keeps its place in the page whatever is around it.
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
        controls.show_refusals(state)
    try:
        with busy, progress_meter() as progress:
            result = compute(topic, state.settings, progress)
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


def _player(state: PageState, view: View, result: Result) -> None:
    def pointed(event: dict[str, Any]) -> None:
        def changes() -> Any:
            assert view.on_pointer
            pointer = Pointer(str(event["panel"]), checks.finite_array("The click", event["path"], ndim=2))
            return view.on_pointer(result.settings, result.run, pointer)

        controls.guarded(state, "The picture", changes)

    options = {
        "cue": f"{state.name} {state.cues}",
        "step": state.step,
        "scroll": state.scroll,
        "name": state.name,
        "pictures": state.pictures,
    }
    if st.session_state.get(f"{state.name}-tab") == "Export":
        options |= {"report": True, "reported": playhead("main")}
    player(result.scene, "main", "main", pointed if view.on_pointer else None, **options)


def _report(state: PageState, view: View, result: Result) -> None:
    for index, note in enumerate(result.notes):
        show_note(note)
        if note.button:
            controls.button(state, note.button, f"note{index}")
    show_numbers(result.numbers.values())
    if view.extra:
        _safely(view.extra, result)


def _safely(draw: Callable[[Any, Any], object], result: Result) -> None:
    try:
        draw(result.settings, result.run)
    except InputError as error:
        show_note(Note(str(error), "bad"))


def _tabs(state: PageState, chapter: Chapter, view: View, result: Result) -> None:
    """Only the open tab is drawn."""
    tabs: dict[str, Callable[[], None]] = {"Try this": lambda: show_try_this(chapter, state)}
    if diagnostics := view.diagnostics:
        tabs["Diagnostics"] = lambda: _safely(diagnostics, result)
    tabs["How it works"] = lambda: _how_it_works(chapter, view, result)
    tabs["Export"] = lambda: show_export(state, result, playhead("main"))
    for tab, draw in zip(
        st.tabs(list(tabs), key=f"{state.name}-tab", on_change="rerun"), tabs.values(), strict=True
    ):
        if tab.open:
            with tab:
                draw()


def _how_it_works(chapter: Chapter, view: View, result: Result) -> None:
    st.markdown((chapter.folder / "how.md").read_text(encoding="utf-8"))
    if view.source:
        st.markdown("#### The code that ran")
    for function in view.source(result.settings) if callable(view.source) else view.source:
        function = getattr(function, "py_func", function)
        st.caption(f"From `{function.__module__}`")
        st.code(textwrap.dedent(inspect.getsource(function)), language="python")


def _next_chapter(chapter: Chapter) -> None:
    chapters = list(CHAPTERS.values())
    for following in chapters[chapters.index(chapter) + 1 :][:1]:
        with st.container(key="lab-next", horizontal=True, vertical_alignment="center"):
            st.markdown(chapter.leads_on, width="content")
            st.page_link(following.script, label=f"**{following.title}**", icon=":material/arrow_forward:")
