"""The lecture that a visitor is building. The browser holds it, so it outlives a reload and the server."""

import dataclasses
from dataclasses import dataclass, field

import streamlit as st

from mcmc_core import InputError
from mcmc_ui.lessons.file import parse_lesson, write_lesson
from mcmc_ui.lessons.lesson import Lesson, LessonScene
from mcmc_ui.player.component import mount

MAX_UNDO = 20


@dataclass
class Draft:
    text: str | None = None  # None until the browser has sent what it holds
    token: str = ""  # names the browser's version that ``text`` grew from; the browser accepts no other
    lesson: Lesson = field(default_factory=Lesson)
    unreadable: str = ""  # why ``text`` is not a lesson
    unsaved: bool = False
    problem: str = ""
    earlier: list[str] = field(default_factory=list)
    revision: int = 0  # part of the editor's widget keys

    def load(self, text: str) -> None:
        self.text, self.revision = text, self.revision + 1
        try:
            self.lesson, self.unreadable = parse_lesson(text) if text else Lesson(), ""
        except InputError as error:
            self.lesson, self.unreadable = Lesson(), str(error)

    def save(self, lesson: Lesson) -> bool:
        """Keep ``lesson`` if its file would open again; otherwise say why not in ``problem``."""
        text = write_lesson(lesson)
        try:
            parse_lesson(text)
        except InputError as error:
            self.problem = str(error)
            return False
        self.earlier = [*self.earlier, self.text or ""][-MAX_UNDO:]
        self.text, self.lesson, self.problem, self.unreadable = text, lesson, "", ""
        return True

    def save_scenes(self, scenes: list[LessonScene]) -> bool:
        return self.save(dataclasses.replace(self.lesson, scene=tuple(scenes)))

    def undo(self) -> None:
        if self.earlier:
            self.load(self.earlier.pop())


def current_draft() -> Draft:
    """The draft. Call ``keep_in_browser`` on the same page, after any change."""
    return st.session_state.setdefault("draft", Draft())


def keep_in_browser(draft: Draft) -> None:
    def heard() -> None:
        if event := st.session_state["lab-player-draft"].get("held"):
            draft.unsaved = bool(event.get("unsaved"))
            if "text" in event:
                draft.token, draft.earlier = str(event["token"]), []
                draft.load(str(event["text"]))

    options = {"text": draft.text, "token": draft.token, "unsaved": draft.unsaved}
    mount("storage.js", "keep", "draft", options, on_held_change=heard)
    if draft.unsaved:
        st.warning("This browser will not store your lecture. Download it before you close the page.")
