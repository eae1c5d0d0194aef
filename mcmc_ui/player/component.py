"""Putting a player on a Streamlit page."""

import json
import zlib
from collections.abc import Callable
from typing import Any, Literal

import streamlit as st

from mcmc_ui.player.assets import ADDRESS
from mcmc_ui.player.scene import Scene
from mcmc_ui.player.wire import encode
from mcmc_ui.theme import COLORS


def mount(
    module: str, function: str, key: str, options: dict[str, Any], scene: bytes = b"", **events: Any
) -> Any:
    """Hand ``options`` and ``scene`` to a function of one of the player's JavaScript modules."""
    # Every page lies directly under the app's base address, so a relative address works behind a proxy too.
    loader = (
        "export default function (component) {\n"
        f'  import(new URL("{ADDRESS}/{module}", location.href)).then((lab) => lab.{function}(component));\n'
        "}"
    )
    component = st.components.v2.component(f"lab_{function}", js=loader, isolate_styles=False)
    # Bytes inside a dict would arrive as a string, so all goes in one value. JSON never holds a zero byte.
    head = json.dumps(options | {"key": key, "colors": COLORS, "digest": zlib.crc32(scene)}).encode()
    return component(key=f"lab-player-{key}", data=head + b"\0" + scene, **events)


def preload() -> None:
    """Have the browser fetch Plotly and the player while Python is still importing the page's mathematics."""
    # Streamlit takes a script of one line for a file's path.
    loader = f'export default function () {{\n  import(new URL("{ADDRESS}/streamlit.js", location.href));\n}}'
    st.components.v2.component("lab_preload", js=loader, isolate_styles=False)(key="lab-preload")


def player(
    scene: bytes,
    key: str,
    role: Literal["main", "chart"],
    on_pointer: Callable[[dict[str, Any]], None] | None = None,
    **options: Any,
) -> None:
    """Show an encoded scene. The playhead keeps its place until the option ``cue`` changes."""

    def pointed() -> None:
        if on_pointer and (event := st.session_state[f"lab-player-{key}"].get("pointer")):
            on_pointer(event)

    events = {"on_pointer_change": pointed, "on_step_change": lambda: None}
    mount("streamlit.js", "player", key, {"role": role, **options}, scene, **events)


def playhead(key: str) -> int | None:
    """The step that a player with the option ``report`` last came to rest at."""
    step = st.session_state.get(f"lab-player-{key}", {}).get("step")
    return step if isinstance(step, int) else None


def chart(scene: Scene, key: str, height: int = 300, identity: str | None = None) -> None:
    """A small picture in the player's style, for diagnostics and previews."""
    player(encode(scene), key, "chart", height=height, identity=identity)
