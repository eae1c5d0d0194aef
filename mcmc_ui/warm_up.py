"""Compiling every page's kernels ahead of its first visitor.

Compiling holds Python's interpreter lock for seconds on end, so it happens in a second process of low
priority, which fills numba's cache on disk and ends.
"""

import os
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import mcmc_core
from mcmc_core import InputError
from mcmc_ui.course import CHAPTERS
from mcmc_ui.loading import start_loading
from mcmc_ui.result import compute
from mcmc_ui.settings import Choice, controls

_CORE = Path(mcmc_core.__file__).parent
_CACHE = Path(os.environ.get("NUMBA_CACHE_DIR") or _CORE / "__pycache__")
_DONE = _CACHE / f"warm.{sys.implementation.cache_tag}"


def _is_needed() -> bool:
    if os.environ.get("MCMC_LAB_WARM_UP") == "0":
        return False
    return not _DONE.exists() or any(
        path.stat().st_mtime > _DONE.stat().st_mtime for path in _CORE.rglob("*.py")
    )


@asynccontextmanager
async def warming_up(app: object) -> AsyncIterator[None]:
    """The server's lifespan. The second process ends with it."""
    start_loading()
    if not _is_needed():
        yield
        return
    with subprocess.Popen(
        [sys.executable, "-m", __name__],
        cwd=_CORE.parent,
        stdout=subprocess.PIPE,
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
    ) as process:
        try:
            yield
        finally:
            process.terminate()


def _server_is_alive() -> bool:
    """The server holds the other end of standard output, which closes however the server ends.

    A thread that waited on standard input instead would make Windows hang on importing SciPy.
    """
    try:
        return bool(os.write(sys.stdout.fileno(), b"."))
    except OSError:
        return False


def _compile_all() -> None:
    if hasattr(os, "nice"):
        os.nice(19)
    topics = [chapter.topic for chapter in CHAPTERS.values()]
    # What a visitor meets first comes first: each page, then its other views, then its methods and targets.
    jobs: list[tuple[Any, dict[str, str]]] = [(topic, {}) for topic in topics]
    jobs += [(topic, {"view": view.key}) for topic in topics for view in topic.views[1:]]
    for topic in topics:
        for name, control in controls(topic.settings).items():
            if isinstance(control, Choice) and not callable(control.options):
                jobs += [(topic, {name: option}) for option in control.options]
    for topic, raw in jobs:
        if not _server_is_alive():
            return
        with suppress(InputError):  # such as the option that waits for an upload
            compute(topic, topic.parse(raw)[0])
    with suppress(OSError):  # a read-only install keeps its cache elsewhere, and checks it at each start
        _CACHE.mkdir(exist_ok=True)
        _DONE.touch()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):  # Ctrl+C in the server's terminal reaches this process too
        _compile_all()
