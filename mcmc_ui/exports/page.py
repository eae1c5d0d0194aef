"""One HTML file with the working player, for a run or a whole lecture. It needs no network and no Python."""

import base64
import functools
import gzip
import json
import re
import time
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from mcmc_ui.course import CHAPTERS
from mcmc_ui.lessons.slide import Slide
from mcmc_ui.player.assets import ASSETS, WEB
from mcmc_ui.report import numbers_html
from mcmc_ui.result import Result
from mcmc_ui.settings import as_text, controls
from mcmc_ui.theme import COLORS
from mcmc_ui.topic import Topic

MAX_LECTURE_BYTES = 200_000_000  # of all the scenes' pictures, before they are packed
MAX_LECTURE_SECONDS = 600  # a download goes on being built even when its visitor has left

_STYLE = """
:root { color-scheme: light dark; }
body { margin: 0.6rem 1.2rem 2rem; font-family: "Source Sans 3", system-ui, sans-serif;
       color: light-dark(#1b1f27, #f2f4f8); background: light-dark(#fff, #0e1117); }
* { box-sizing: border-box; }
h1 { margin: 0 0 0.3rem; font-size: 1.5rem; }
h1 small { font-size: 1rem; font-weight: 400; }
main > p { overflow-wrap: anywhere; }
"""


def run_page(topic: Topic, result: Result, step: int | None) -> bytes:
    chapter, known = CHAPTERS[topic.slug], controls(result.settings)
    written = topic.written(result.settings)
    settings = "; ".join(
        f"{known[name].label}: {as_text(value)[:200]}"
        for name, value in written.items()
        if value not in ("", ())
    )
    above = f"<h1>{escape(chapter.title)} <small>{escape(chapter.sentence)}</small></h1>"
    below = "".join(f"<p>{escape(note.text)}</p>" for note in result.notes)
    below += numbers_html(result.numbers.values()) + f'<p class="lab-key">{escape(settings)}</p>'
    return _document(chapter.title, {"step": step}, [result.scene], above, below)


def lecture_page(title: str, slides: Iterable[Slide]) -> bytes:
    """``slides`` are run one by one. Past a limit, the file holds only the reason, which cannot be missed."""
    kept: list[Slide] = []
    size, deadline = 0, time.monotonic() + MAX_LECTURE_SECONDS
    for slide in slides:
        size += len(slide.scene)
        if size > MAX_LECTURE_BYTES or time.monotonic() > deadline:
            reason = (
                f"One file may hold {MAX_LECTURE_BYTES // 10**6} MB of runs that take "
                f"{MAX_LECTURE_SECONDS // 60} minutes to compute, and this lecture passes that at scene "
                f"{len(kept) + 1}. Split the lecture, or shorten its longest runs."
            )
            return f"{_head(title)}</head><body><h1>Not exported</h1><p>{reason}</p></body></html>".encode()
        kept.append(slide)
    return _document(title, {"slides": [slide.words for slide in kept]}, [slide.scene for slide in kept])


def _head(title: str) -> str:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{escape(title)} · MCMC Lab</title>"
    )


def _document(
    title: str, contents: dict[str, Any], scenes: Sequence[bytes], above: str = "", below: str = ""
) -> bytes:
    # Users' text is either escaped or packed, so none of it can end a tag.
    parts = [_packed("contents", json.dumps(contents | {"colors": COLORS}).encode())]
    parts += [_packed(f"scene{index}", scene) for index, scene in enumerate(scenes)]
    return (
        f"{_head(title)}{_player()}</head><body>"
        f'<main>{above}<div id="player" class="lab-main">Loading…</div>{below}</main>'
        f"{''.join(parts)}</body></html>"
    ).encode()


@functools.cache
def _player() -> str:
    """The player's styles, modules, Plotly and font, as tags."""
    styles = _STYLE + "".join(path.read_text(encoding="utf-8") for path in sorted(WEB.glob("*.css")))
    # A module that is loaded from a data: address has no folder, so the imports go through a map.
    modules = {
        path.name: re.sub(rb'from "\./', b'from "', path.read_bytes()) for path in sorted(WEB.glob("*.js"))
    }
    imports = {
        name: f"data:text/javascript;base64,{base64.b64encode(code).decode()}"
        for name, code in modules.items()
    }
    return (
        f'<style>{styles}</style><script type="importmap">{json.dumps({"imports": imports})}</script>'
        + _packed("plotly", ASSETS["plotly.min.js"].read_bytes())
        + _packed("font", ASSETS["math.ttf"].read_bytes())
        + '<script type="module">import "standalone.js";</script>'
    )


def _packed(name: str, data: bytes) -> str:
    text = base64.b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()
    return f'<script type="application/gzip" id="{name}">{text}</script>'
