"""A visitor's settings for one page, kept in step with the address bar.

They live in the session, so they survive a visit to another page, and in the address, so they survive
a reload. Uploads live in the session alone.
"""

import dataclasses
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mcmc_core import InputError
from mcmc_ui.settings import Changes, Number, Upload, as_text, controls
from mcmc_ui.topic import Topic

PAGE_TAG = "page"  # names the page that an address's settings are for
STEP = "step"  # the playhead, which the player writes
_PLAYHEAD = Number(label="Step", low=0, high=1e9, whole=True, optional=True)


@dataclass
class PageState:
    topic: Topic
    settings: Any
    name: str  # begins every widget's key
    # A widget keeps its own value, so a change from elsewhere gives it a new key, and so a new start.
    revisions: Counter[str] = field(default_factory=Counter)
    refused: dict[str, str] = field(default_factory=dict)
    refused_in: str = ""
    address: dict[str, str] | None = None
    cues: int = 0
    step: int | None = None
    scroll: bool = False
    pictures: int = 0  # how many the visitor has asked the player to save

    def key(self, name: str) -> str:
        return f"{self.name}-{name}-{self.revisions[name]}"

    def change(self, changes: Changes, by_widget: str = "") -> None:
        """Apply changes, and those that follow from them. ``by_widget`` names the widget that made them."""
        known, defaults = controls(self.settings), self.topic.settings()
        changes = dict(changes)
        step = changes.pop(STEP, None)
        settings, self.refused = self.topic.parse(changes, self.settings)
        self.refused_in = "change"
        for name in changes.keys() - self.refused.keys():
            if getattr(settings, name) != getattr(self.settings, name):
                following = {
                    other: getattr(defaults, other) for other in known[name].resets if other not in changes
                }
                settings = dataclasses.replace(settings, **following)
                if then := known[name].then:
                    following = {
                        other: value for other, value in then(settings).items() if other not in changes
                    }
                    settings, refused = self.topic.parse(following, settings)
                    self.refused |= refused
        self.replace(settings, untouched=by_widget if by_widget not in self.refused else "")
        self.revisions.update(self.refused.keys())
        if step is not None:
            self.cue(int(step), scroll=True)

    def replace(self, settings: Any, untouched: str = "") -> None:
        changed = [name for name, value in vars(settings).items() if value != getattr(self.settings, name)]
        self.revisions.update(name for name in changed if name != untouched)
        if "view" in changed:
            self.cue(None)
        self.settings = with_uploads(settings)

    def cue(self, step: int | None, scroll: bool = False) -> None:
        """Move the playhead. None is the finished run."""
        self.cues, self.step, self.scroll = self.cues + 1, step, scroll

    def link(self) -> dict[str, str]:
        """The settings that apply, as an address holds them."""
        written = self.topic.written(self.settings)
        return {PAGE_TAG: self.topic.slug} | {name: as_text(value) for name, value in written.items()}

    def read_address(self) -> None:
        """Take the settings from the address if it is for this page and is not the one last written."""
        raw = st.query_params.to_dict()
        step = raw.pop(STEP, None)
        if raw.get(PAGE_TAG, self.topic.slug) != self.topic.slug or raw == self.address:
            return
        if not raw and (step is None or self.address is not None):
            return
        raw.pop(PAGE_TAG, None)
        settings, self.refused = self.topic.parse(raw)
        self.refused_in = "link"
        self.replace(settings)
        try:
            self.cue(_PLAYHEAD.read(step))  # type: ignore[arg-type]
        except InputError as error:
            self.refused[STEP] = str(error)

    def write_address(self) -> None:
        """Write the settings that apply, and those of other views that the visitor has changed."""
        defaults, known = self.topic.settings(), controls(self.settings)
        changed = {
            name: value for name, value in vars(self.settings).items() if value != getattr(defaults, name)
        }
        self.address = self.link() | {
            name: as_text(known[name].write(value)) for name, value in changed.items()
        }
        if {name: value for name, value in st.query_params.items() if name != STEP} != self.address:
            st.query_params.from_dict(self.address)


def page_state(topic: Topic) -> PageState:
    key = f"state-{topic.slug}"
    if (
        key not in st.session_state or st.session_state[key].topic is not topic
    ):  # the topic's code was reloaded
        st.session_state[key] = PageState(topic, topic.parse({})[0], topic.slug)
    return st.session_state[key]


def with_uploads(settings: Any) -> Any:
    """The settings with the bytes of each file that this visitor has uploaded, on any page."""
    states = [state for state in st.session_state.values() if isinstance(state, PageState)]
    held = (value for state in states for value in vars(state.settings).values())
    known = {value.digest: value for value in held if isinstance(value, Upload) and value.data is not None}
    wanted = {
        name: value
        for name, value in vars(settings).items()
        if isinstance(value, Upload) and value.data is None
    }
    return dataclasses.replace(
        settings, **{name: known.get(value.digest, value) for name, value in wanted.items()}
    )
