import os

import pytest

from benchmarks.dashboard import PROJECTOR, Server, Visit, chromium, find_chromium


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "no Chromium on PATH; install it or set CHROMIUM"
        )
    with chromium() as instance:
        yield instance


@pytest.fixture(scope="session")
def server(browser):
    with Server() as instance:
        yield instance


@pytest.fixture(scope="session")
def idle_tabs():
    """Chromium takes three times as long to load the dashboard in a new tab, so tests hand theirs on."""
    return []


def wipe(visit):
    for page in visit.context.pages[1:]:
        page.close()
    visit.page.goto("about:blank")
    storage = {"origin": visit.url, "storageTypes": "local_storage,cookies"}
    visit.context.new_cdp_session(visit.page).send("Storage.clearDataForOrigin", storage)
    visit.context.set_offline(False)
    visit.page.set_viewport_size(PROJECTOR)
    visit.problems.clear()


@pytest.fixture
def visitor(browser, server, idle_tabs):
    """Makes visitors. A console error, a traceback or a request to another host fails the test."""
    visits, ordinary = [], []

    def arrive(url=server.url, **context):
        is_ordinary = url == server.url and not context
        visit = idle_tabs.pop() if is_ordinary and idle_tabs else Visit(browser, url, **context)
        visit.context.set_default_timeout(60_000)
        visits.append(visit)
        ordinary.extend([visit] * is_ordinary)
        return visit

    yield arrive
    problems = [problem for visit in visits for problem in visit.problems]
    for visit in reversed(visits):
        if visit in ordinary:
            wipe(visit)
            idle_tabs.append(visit)
        else:
            visit.context.close()
    assert problems == []


@pytest.fixture
def visit(visitor):
    return visitor()
