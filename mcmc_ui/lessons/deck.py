"""Putting a slide on a Streamlit page."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from mcmc_ui.lessons.slide import Slide
from mcmc_ui.player.component import mount


def deck(
    slide: Slide,
    key: str,
    mode: Literal["study", "present"],
    go: Callable[[int | None], None],
    has_controls: bool = False,
) -> None:
    """Show a slide. ``go`` is called with the index of the scene that is wanted next, or None to leave."""

    def moved() -> None:
        if event := st.session_state[f"lab-player-{key}"].get("go"):
            index = event.get("index")
            go(index if index in range(slide.words["count"]) else None)

    mount(
        "streamlit.js",
        "deck",
        key,
        {"mode": mode, "slide": slide.words | {"hasControls": has_controls}},
        slide.scene,
        on_go_change=moved,
    )
