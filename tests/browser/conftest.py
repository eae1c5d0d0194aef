import os

import pytest

from benchmarks.dashboard import Server, Visit, chromium, find_chromium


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


@pytest.fixture
def visitor(browser, server):
    """Makes visitors. A console error, a traceback or a request to another host fails the test."""
    visits = []

    def arrive(url=server.url, **context):
        visits.append(Visit(browser, url, **context))
        visits[-1].context.set_default_timeout(60_000)
        return visits[-1]

    yield arrive
    for visit in visits:
        visit.context.close()
    assert [problem for visit in visits for problem in visit.problems] == []


@pytest.fixture
def visit(visitor):
    return visitor()
