"""Showing that a long run is under way."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from mcmc_ui.player import Scene
from mcmc_ui.player.component import chart

REPORT_EVERY = 0.6  # seconds


@contextmanager
def progress_meter() -> Iterator[Callable[..., None]]:
    """A spinner, and a function ``progress(share, picture=None)`` that turns it into a bar.

    Streamlit stops a script at its next element once a setting changes, so a report is also where an
    outdated run ends.
    """
    spinner, meter, last_report = st.empty(), st.empty(), time.monotonic()

    def progress(share: float, picture: Callable[[], Scene] | None = None) -> None:
        nonlocal last_report
        if time.monotonic() - last_report < REPORT_EVERY:
            return
        spinner.empty()
        # A key may be used only once in a script, so the browser is told separately that these are one chart.
        with meter.container(key=f"lab-progress-{last_report}"):
            st.progress(min(max(share, 0.0), 1.0), f"Working: {share:.0%}. Changing a setting stops it.")
            if picture:
                chart(picture(), f"progress-{last_report}", height=280, identity="progress")
        last_report = time.monotonic()

    try:
        with spinner, st.spinner("Working…"):
            yield progress
    finally:
        meter.empty()
