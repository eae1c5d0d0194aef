"""The Export tab. Each file is built only when its button is pressed."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from mcmc_ui.course import CHAPTERS, LECTURES_SCRIPT
from mcmc_ui.exports.link import MAX_LINK_CHARS, MAX_QR_CHARS, is_private, link, qr_code
from mcmc_ui.exports.page import run_page
from mcmc_ui.exports.script import notebook, script
from mcmc_ui.lessons.draft import current_draft, keep_in_browser
from mcmc_ui.lessons.lesson import LessonScene
from mcmc_ui.report import show_note
from mcmc_ui.result import Result
from mcmc_ui.safe_text import csv_bytes, plain
from mcmc_ui.settings import Upload
from mcmc_ui.state import STEP, PageState
from mcmc_ui.topic import Note


def show_export(state: PageState, result: Result, playhead: int | None) -> None:
    step = playhead if playhead is not None and 0 <= playhead < result.n_steps else None
    _add_to_lecture(state, step)
    _files(state, result, step, ready=playhead is not None)
    _link(state, result, step)


def download(label: str, name: str, build: Callable[[], str | bytes], help: str, ready: bool = True) -> None:
    """A rerun cancels a download that is being built, so the button waits while one is due."""
    ready = ready and current_draft().text is not None
    icon = ":material/download:"
    st.download_button(
        label, build, name, key=f"get-{name}", help=help, icon=icon, on_click="ignore", disabled=not ready
    )


def _add_to_lecture(state: PageState, step: int | None) -> None:
    topic, draft = state.topic, current_draft()
    title = f"{CHAPTERS[topic.slug].title}: {topic.view(state.settings).title}"
    scene = LessonScene(topic.slug, title, step=step, settings=topic.written(state.settings))

    def add() -> None:
        if draft.save_scenes([*draft.lesson.scene, scene]):
            st.toast(f"Added as scene {len(draft.lesson.scene)}.")

    with st.container(horizontal=True, vertical_alignment="center"):
        waiting = draft.text is None or bool(draft.unreadable)
        st.button(
            "Add this scene to my lecture",
            icon=":material/add:",
            type="primary",
            on_click=add,
            disabled=waiting,
        )
        count = len(draft.lesson.scene)
        label = f"Open my lecture ({count} scene{'' if count == 1 else 's'})"
        st.page_link(LECTURES_SCRIPT, label=label, query_params={"page": "lectures", "lecture": "mine"})
    if problem := draft.problem or draft.unreadable:
        show_note(Note(f"Your lecture was left as it was. {problem}", "bad"))
    keep_in_browser(draft)


def _files(state: PageState, result: Result, step: int | None, ready: bool) -> None:
    topic, settings = state.topic, result.settings
    view, name = topic.view(settings), topic.slug
    offer = partial(download, ready=ready)

    def take_picture() -> None:
        state.pictures += 1

    st.markdown("**Files**")
    with st.container(horizontal=True):
        offer(
            "Player (HTML)",
            f"{name}.html",
            lambda: run_page(topic, result, step),
            "One file that replays this run in any browser, offline.",
        )
        offer(
            "Python script",
            f"{name.replace('-', '_')}_run.py",
            lambda: script(topic, settings),
            "The page's own calls to mcmc_core. It prints the numbers above.",
        )
        offer("Notebook", f"{name}.ipynb", lambda: notebook(topic, settings), "The same script, for Jupyter.")
        offer(
            "Data (CSV)",
            f"{name}.csv",
            lambda: csv_bytes(view.data(settings, result.run)),
            "This run's record, as a table.",
        )
        st.button(
            "This frame (PNG)",
            icon=":material/image:",
            on_click=take_picture,
            help="1920 by 1080 pixels, for a slide.",
        )


def _link(state: PageState, result: Result, step: int | None) -> None:
    url = link(st.context.url or "", state.link() | ({} if step is None else {STEP: str(step)}))
    st.markdown("**Link** to these settings, this seed and this step")
    st.code(url, language=None, wrap_lines=len(url) <= MAX_QR_CHARS)
    for upload in (value for value in vars(result.settings).values() if isinstance(value, Upload)):
        st.warning(
            plain(
                f"The link does not carry your file “{upload.name}”. Whoever opens it is asked for that file."
            )
        )
    if len(url) > MAX_LINK_CHARS:
        st.warning(
            "This link is so long that some servers and mail programs refuse it. Share the HTML file instead."
        )
    elif is_private(url):
        st.caption(
            "This address works on this computer alone, so there is no QR code. To serve a room, start with "
            "`--server.address 0.0.0.0`, or hand out the HTML file."
        )
    elif len(url) > MAX_QR_CHARS:
        st.caption("This link is too long for a QR code that a room could read.")
    else:
        st.html(f'<img class="lab-qr" alt="QR code of the link" src="{qr_code(url)}">')
