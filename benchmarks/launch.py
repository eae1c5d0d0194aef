"""From typing the command to the first plot, with the kernels compiled before and for the very first time."""

import tempfile
import time
from collections.abc import Collection, Iterator, Sequence

from playwright.sync_api import Browser

from benchmarks.dashboard import Server, Visit, chromium


def first_plot(browser: Browser, slug: str, env: dict[str, str]) -> float:
    visit, started = Visit(browser, ""), time.perf_counter()
    with Server(env=env) as server:
        visit.page.goto(f"{server.url}/{slug}")
        visit.page.wait_for_selector("[data-step]")
        seconds = time.perf_counter() - started
        visit.context.close()
    return seconds


def rows(slugs: Collection[str]) -> Iterator[Sequence[str]]:
    yield "Launch to first plot", "The very first time", "Later"
    with chromium() as browser:
        for slug in slugs:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
                first = first_plot(browser, slug, {"NUMBA_CACHE_DIR": cache, "MCMC_LAB_WARM_UP": "1"})
                later = first_plot(browser, slug, {"NUMBA_CACHE_DIR": cache})
            yield f"/{slug}", f"{first:.1f} s", f"{later:.1f} s"
